//! What happens: a module for each part of the rules, and in it a function for each clause.
//!
//! Numbers like 3.4 are those of `docs/rules.md`, and numbers like L6 those of `docs/language.md`.
//! Nothing here knows of threads, batches or `bevy_ecs`. The engine and the plain twin both call it.

pub mod actions;
pub mod business;
pub mod combat;
pub mod damage;
pub mod death;
pub mod dice;
pub mod effects;
pub mod fields;
pub mod gauges;
pub mod hooks;
pub mod language;
pub mod levels;
pub mod membership;
mod merging;
pub mod modifiers;
pub mod moving;
pub mod ongoing;
pub mod period;
pub mod policy;
pub mod reach;
pub mod recovery;
pub mod referee;
pub mod sleep;
pub mod spending;
pub mod targets;
pub mod things;
pub mod usage;
pub mod votes;
pub mod writing;
