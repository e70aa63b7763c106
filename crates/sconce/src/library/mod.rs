//! The short way in, for a Rust program. It shows no type of the inner crates.

mod duel;
mod environment;
mod game;
mod player;
mod scenario;
pub(crate) mod sitting;
mod study;

pub use duel::{Duel, Odds};
pub use environment::{Environment, Outcome, TurnEnvironment};
pub use game::Game;
pub use player::Player;
pub use scenario::Scenario;
pub use study::{Estimate, Study};
