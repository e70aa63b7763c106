//! The game on `bevy_ecs`: a player is an entity, and a period is a schedule.
//!
//! There are four layers, and each imports only from those below it:
//!
//! | Layer | What it holds |
//! |---|---|
//! | `systems` | the systems of a period, and in `schedule.rs` their order |
//! | `engine` | how it is made fast: columns, threads, batches of luck |
//! | `clauses` | what happens: a function for each clause of the rules |
//! | `state` | components and resources: data alone |
//!
//! A [`Game`] runs the schedule. A [`Twin`] plays the same clauses one deed at a time, with no
//! engine, for the tests that hold the engine to it and for the exact solver.
//!
//! This crate is a part of `sconce`, not a public API.

mod amending;
mod chances;
mod clauses;
mod engine;
mod game;
mod inspect;
mod invariants;
mod position;
mod script;
mod state;
mod stored;
mod systems;
mod twin;

pub use chances::{Choice, Follower, Moment, Orders, Outcomes, TooMany};
pub use game::{Game, Watcher};
pub use inspect::{GameView, Reading};
pub use position::Position;
pub use script::{Failure, Fault, Strictness};
pub use state::{
    Account, Books, Cause, Detail, Event, Exchange, Keeper, Reason, Roll, Side, Standing, Tally,
    Unfit, Written,
};
pub use stored::StateHash;
pub use systems::schedule::{Clock, Phase};
pub use twin::Twin;
