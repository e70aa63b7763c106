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
    /// What they thought of each action that they tried. The first is the one that they took.
    pub ratings: Vec<Rating>,
    /// About how much the search did, where listing one choice counts 1.
    pub work: u64,
}

#[derive(Clone, Debug)]
pub struct Rating {
    /// Without one, it is passing.
    pub action: Option<Action<(), ()>>,
    /// What they expect their goal to come to after it, and the standard error of that.
    pub hope: f64,
    pub error: f64,
}
