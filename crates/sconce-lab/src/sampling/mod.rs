//! Plays the trials of every cell on all threads or workers, until there are enough.

mod blocks;
mod experiment;
mod pieces;
mod rounds;

pub(crate) use experiment::{Experiment, Grain, Halt, Piece, Totals, batches};
pub(crate) use pieces::in_pieces;
pub(crate) use rounds::FIRST_LOOK;
pub use rounds::{Goal, Round, Sampled};
