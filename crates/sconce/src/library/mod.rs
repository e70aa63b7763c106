//! The public library. All of it is kept for good, so it shows no type of the inner crates.

mod duel;
mod game;
mod player;
mod scenario;
mod study;

use std::fmt;

use sconce_scenario::Problems;

pub use duel::{Duel, Odds};
pub use game::Game;
pub use player::Player;
pub use scenario::Scenario;
pub use study::{Estimate, Study};

/// Bad input, or a statement that failed. It displays as the command line's message.
#[derive(Clone)]
pub struct Error(String);

impl Error {
    fn of(problems: impl Into<Problems>) -> Self {
        Self(problems.into().to_string())
    }
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.0)
    }
}

/// The message again, because this is what `main` and `unwrap` print.
impl fmt::Debug for Error {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.0)
    }
}

impl std::error::Error for Error {}
