//! Asks questions of the rules: exact duels, Monte Carlo studies, best builds and small amendments.
//!
//! No result here depends on the number of threads, or on how the work was cut up.
//! Nothing here opens a file, reads the system's clock or draws a seed. Bytes, seeds and a [`Clock`]
//! are handed in, and work runs on the `rayon` pool that the caller has entered, or is shared with a [`Crew`].
//! `docs/statistics.md` gives the methods.
//!
//! This crate is a part of `sconce`, not a public API.

pub mod audit;
pub mod bench;
mod build;
pub mod builds;
mod cells;
pub mod compare;
mod control;
mod crew;
pub mod duel;
pub mod exploit;
mod figure;
mod objective;
mod refused;
mod sampling;
pub mod sim;
pub mod solve;
pub mod stats;
mod subject;
pub mod tune;

pub use control::{Clock, Control};
pub use crew::{Crew, Finished, Turn};
pub use figure::parse_figure;
pub use objective::{Direction, Objective};
pub use refused::{RefusedLine, RefusedLines};
pub use sampling::{Goal, Round, Sampled};
pub use subject::Subject;
