//! One Attack, fought to the death: solved exactly, or sampled by either of two engines.

mod blows;
mod endings;
mod fight;
mod in_world;
mod kernel;
mod left_out;
mod lengths;
mod sample;
mod solver;
mod study;
mod weights;

pub use fight::{Duel, Outcome};
pub use kernel::Kernel;
pub use left_out::LeftOut;
pub(crate) use left_out::held_things;
pub use lengths::Lengths;
pub use sample::{Engine, Sample, Sampling};
pub use solver::{Odds, Solution, solve, solve_fully};
pub use study::{Cell, Duels};
pub use weights::{Increase, Weight};
