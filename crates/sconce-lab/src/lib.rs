//! Asks questions of the rules: exact duels, Monte Carlo studies, best builds and small amendments.
//!
//! No result here depends on the number of threads, or on how the work was cut up.
//! `docs/statistics.md` gives the methods.
//!
//! This crate is a part of `sconce`, not a public API.

pub mod bench;
pub mod builds;
mod cells;
mod control;
pub mod duel;
mod sampling;
pub mod sim;
pub mod stats;
pub mod tune;

pub use control::Control;
pub use sampling::{Goal, Sampled};
