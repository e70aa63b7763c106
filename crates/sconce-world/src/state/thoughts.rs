//! What searching players go by, and what they make known of their choices.

use std::sync::Arc;

use sconce_rules::PlayerId;
use sconce_scenario::{Action, Statement};

use super::steps::Step;

/// A stretch of play that can be played again from the state at its start: a statement, a step of the
/// period, or one deed of the steps that go on for as long as players pick.
#[derive(Clone, Debug)]
pub enum Stage {
    Step(Step),
    Statement(Arc<Statement>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Decision {
    Business,
    Pick,
    Answer,
}

/// One choice that a player has searched for.
#[derive(Clone, Debug)]
pub struct Thought {
    pub player: PlayerId,
    pub period: u32,
    /// Each action that was legal, and the one taken unless they passed.
    pub offered: Vec<Action<(), ()>>,
    pub taken: Option<Action<(), ()>>,
    /// What they expect their goal to come to.
    pub hope: f64,
    /// The picks, and the periods of each player, in all its playouts.
    pub work: u64,
}
