//! How much memory a game takes, so that one too large is refused before it is built.

use sconce_rules::grouped;
use sconce_scenario::{Problem, Scenario, ensure_memory};

use crate::Game;
use crate::house::Player;

/// What `bevy_ecs` keeps beside a player's components (their ticks, the entity's place), and the seating.
const BOOKKEEPING: usize = 168;

impl Game {
    /// Fails if the system will not grant the memory to seat this scenario's players.
    pub fn check_memory(scenario: &Scenario) -> Result<(), Problem> {
        let players = scenario.players();
        let bytes = players.saturating_mul(size_of::<Player>() + BOOKKEEPING);
        ensure_memory(bytes, || format!("a game of {} players", grouped(players)))
    }
}
