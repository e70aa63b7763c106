//! Exact odds for any small game, and the best play in it.
//!
//! | Module | Its job |
//! |---|---|
//! | `stops`, `probe` | find every stop that the rules can reach, unless there are far too many |
//! | `secrets` | unfolds those by what each player knows |
//! | `graph`, `chain`, `linear`, `odds` | work out where one way of playing ends up |
//! | `stakes` | says what each ending is worth |
//! | `search`, `node`, `matrix`, `regret` | look for the best play |
//! | `answer` | finds the best answer to a play, which checks it |
//! | `play`, `facts`, `thresholds`, `advice` | put it so that a person can follow it |

mod advice;
mod answer;
mod chain;
mod facts;
mod graph;
mod linear;
mod matrix;
mod node;
mod odds;
mod play;
mod probe;
mod regret;
mod search;
mod secrets;
mod solution;
mod stakes;
mod stops;
mod thresholds;

pub use advice::{Bound, Hint};
pub use facts::Fact;
pub use odds::{Exact, Odds};
pub use play::{Decision, Play};
pub use solution::{Best, BestPlay, Question, Solution, Solved};
pub use thresholds::{Switch, Thresholds};
