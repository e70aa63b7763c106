//! Which Abilities to take: in duels, exactly, or in a season, by Monte Carlo.

mod arena;
mod equilibrium;
mod order;
mod season;

pub use crate::build::Build;
pub use arena::{Arena, Ban, Class};
pub use season::{Entrant, Question, Season};
