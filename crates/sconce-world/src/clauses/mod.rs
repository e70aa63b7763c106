//! What happens: a module for each part of the rules, and in it a function for each clause.
//!
//! Numbers like 3.4 are those of `docs/rules.md`, and numbers like L6 those of `docs/language.md`.
//! Each clause is written once, for any [`Machine`](crate::machine::Machine), and knows nothing of
//! threads or `bevy_ecs`. A player is their seat.

pub mod actions;
pub mod arguments;
pub mod choices;
pub mod combat;
pub mod copies;
pub mod counts;
pub mod damage;
pub mod death;
pub mod dice;
pub mod effects;
pub mod exits;
mod faces;
pub mod fields;
pub mod gauges;
pub mod goals;
pub mod hooks;
pub mod kept_luck;
pub mod knowing;
pub mod language;
pub mod levels;
pub mod luck;
pub mod membership;
mod merging;
pub mod minds;
pub mod modifiers;
pub mod moving;
pub mod one_by_one;
pub mod ongoing;
mod order;
pub mod period;
pub mod players;
pub mod policies;
pub mod questions;
pub mod recovery;
pub mod referee;
pub mod rooms;
mod runaway;
pub mod sleep;
pub mod spending;
pub mod stats;
pub mod statutes;
pub mod targets;
pub mod things;
pub mod turns;
pub mod usage;
pub mod views;
pub mod votes;
pub mod writing;
