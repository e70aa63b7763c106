//! One Attack, fought to the death: solved exactly, or sampled by either of two engines.

mod blows;
mod caveats;
mod endings;
mod fight;
mod in_world;
mod kernel;
mod lengths;
mod ruled;
mod sample;
mod solver;
mod study;
mod weights;

pub use caveats::Caveat;
pub(crate) use caveats::held_things;
pub use fight::{Duel, Fight, Outcome};
pub use kernel::Kernel;
pub use lengths::Lengths;
pub use sample::{Engine, Sample, Sampling};
pub use solver::{Odds, Solution, solve, solve_fully};
pub use study::{Cell, Duels};
pub use weights::{Increase, Weight};
