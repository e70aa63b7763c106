//! The game on `bevy_ecs`: a player is an entity, and a period is a schedule.
//!
//! Start at `schedule.rs`, which reads like section 6 of the rules. Each part of the rules has a
//! module with its components, its actions and its system. All of them work through a [`House`],
//! which is a view of the components as slices. Clause numbers are those of `docs/rules.md`.
//!
//! This crate is a part of `sconce`, not a public API.

mod actions;
mod attributes;
mod combat;
mod effects;
mod event;
mod footprint;
mod game;
mod house;
mod inspect;
mod ledger;
mod levels;
mod meters;
mod policy;
mod procedures;
mod recovery;
mod referee;
mod rolls;
mod rooms;
mod schedule;
mod script;
mod stored;
mod stored_counts;
mod votes;

pub use event::*;
pub use game::Game;
pub use house::{House, Tally};
pub use inspect::{Reading, StateHash};
pub use schedule::Phase;
pub use script::{Failure, Fault, Strictness, Watcher};
pub use votes::Standing;
