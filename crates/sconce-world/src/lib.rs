//! The game on `bevy_ecs`: a player is an entity, and a period is a schedule.
//!
//! Each layer imports only from those below it:
//!
//! | Layer | What it holds |
//! |---|---|
//! | `game` | a world with its schedule, and what can be asked of it |
//! | `systems` | the systems of a period |
//! | `engine` | how clauses are run: columns, threads and batches |
//! | `clauses` | what happens: a function for each clause of the rules |
//! | `machine` | what a clause is written against: the interpreter and the compiler |
//! | `plan` | what is worked out from a scenario before it is played |
//! | `state` | components and resources: data alone |
//!
//! `chances` plays the same clauses one deed at a time, for the exact solver, and `search` plays them on
//! copies of a game, for players who have no lines.
//!
//! This crate is a part of `sconce`, not a public API.

mod amending;
mod chances;
mod clauses;
mod engine;
mod game;
mod inspect;
mod invariants;
mod machine;
mod plan;
mod routines;
mod script;
mod search;
mod state;
mod stored;
mod systems;

pub use chances::{
    Chances, Effort, Found, Kind, Label, Onlooker, Orders, Outcome, Posing, Shelf, TooMany,
};
pub use engine::trials::set_compiling;
pub use game::{Game, Watcher};
pub use inspect::{GameView, Move};
pub use sconce_machine::{CAN_COMPILE, Compiling};
pub use script::{Failure, Fault, Strictness};
pub use search::people::{Chooser, Offer, PASS};
pub use state::{
    Account, Book, Books, Cause, Decision, Detail, Event, Exchange, Having, Keeper, PileAt,
    Position, Question, Rating, Reading, Reason, Roll, Shown, Side, Standing, Tally, Thought,
    Unfit, Written,
};
pub use stored::StateHash;
pub use systems::schedule::{Clock, Phase};
