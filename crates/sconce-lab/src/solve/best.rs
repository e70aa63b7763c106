//! The best picks for one player, by Howard's policy iteration.
//!
//! Picks that end equally well are told apart by what they gather on the way. Without that, a player
//! would never find that going round for ever can beat every ending.

use sconce_world::TooMany;

use super::chain::{Chain, expected};
use super::graph::{Graph, Strategy};

/// A pick must be better than this, as a share of the values at stake, to count as better.
const NOISE: f64 = 1e-12;
pub const MOST_ROUNDS: usize = 1_000;

pub struct Best {
    pub strategy: Strategy,
    /// What each state is worth with it.
    pub worth: Vec<f64>,
    /// A difference in worth that means nothing.
    pub noise: f64,
}

/// The strategy under which the game ends with the highest expected `merit`.
pub fn best(graph: &Graph, merit: &[f64], most_rounds: usize) -> Result<Best, TooMany> {
    let (mut strategy, noise) = (graph.as_written(), noise_in(merit));
    for _ in 0..most_rounds {
        let chain = graph.chain(&strategy);
        let worth = chain.in_the_end(|state| vec![merit[state]])?.concat();
        if improve(graph, &chain, &mut strategy, &worth, |_, _| true) {
            continue;
        }
        let gathered = chain.on_the_way(|state| merit[state] - worth[state])?;
        let is_as_good = |state: usize, option: usize| {
            expected(&graph.states[state].options[option].row, |to| worth[to])
                >= worth[state] - noise
        };
        if !improve(graph, &chain, &mut strategy, &gathered, is_as_good) {
            return Ok(Best { strategy, worth, noise });
        }
    }
    Err(TooMany)
}

fn noise_in(values: &[f64]) -> f64 {
    NOISE * values.iter().fold(f64::MIN_POSITIVE, |most, value| value.abs().max(most))
}

/// Switches each state to the allowed option with the highest `values` after it, and tells whether any changed.
fn improve(
    graph: &Graph,
    chain: &Chain,
    strategy: &mut Strategy,
    values: &[f64],
    is_allowed: impl Fn(usize, usize) -> bool,
) -> bool {
    let (noise, mut has_changed) = (noise_in(values), false);
    for (at, state) in graph.states.iter().enumerate().filter(|(_, state)| state.options.len() > 1)
    {
        let mut highest = expected(&chain.rows[at], |to| values[to]);
        for (option, pick) in state.options.iter().enumerate() {
            let value = expected(&pick.row, |to| values[to]);
            if value > highest + noise && is_allowed(at, option) {
                (highest, strategy[at], has_changed) = (value, Some(option), true);
            }
        }
    }
    has_changed
}
