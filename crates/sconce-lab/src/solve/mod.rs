//! Exact odds for any small game, and the best play in it.
//!
//! `graph` finds every state that the rules can reach, `chain` works out where a way of playing
//! ends up, `best` improves one player's picks, and `advice` puts those into a few lines.

mod advice;
mod best;
mod chain;
mod facts;
mod graph;
mod linear;
mod odds;
mod solution;

pub use advice::{Bound, Hint};
pub use odds::{Exact, Odds};
pub use solution::{BestPlay, Decision, Question, Solution, Solved};
