//! Policies: how players act without a script.

use super::{Action, Expression, Slot};
use crate::Place;

/// How a policy finds its target or its exit.
#[derive(Clone, Debug, PartialEq)]
pub enum Aim {
    /// The action takes neither.
    Nothing,
    Named(Expression),
    /// The legal one that ranks first. Ties are drawn by lot.
    Ranked(Rank),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Rank {
    Random,
    Weakest,
    Strongest,
    Best(Expression),
}

/// `ACTION [where FILTER] [with (AMOUNT)] [if CONDITION]`.
#[derive(Clone, Debug)]
pub struct Line {
    /// `None` is `wait`.
    pub action: Option<Action<(), ()>>,
    pub aim: Aim,
    pub filter: Option<Expression>,
    pub amount: Option<Expression>,
    pub condition: Option<Expression>,
    /// Whether the condition can only be tested once a target or an exit is chosen.
    pub reads_target: bool,
    /// How many earlier picks of the policy do that. A target that failed a condition must not be
    /// drawn again by the same lot, so this tells the lots apart.
    pub lot: u32,
    /// How many slots its expressions need.
    pub slots: Slot,
    /// Its place among the lines of all policies.
    pub number: u32,
    pub text: String,
    pub place: Place,
}

impl Line {
    pub fn expressions(&self) -> impl Iterator<Item = &Expression> {
        let aim = match &self.aim {
            Aim::Named(expression) | Aim::Ranked(Rank::Best(expression)) => Some(expression),
            _ => None,
        };
        aim.into_iter().chain(&self.filter).chain(&self.amount).chain(&self.condition)
    }
}

#[derive(Clone, Debug, Default)]
pub struct Policy {
    /// The lines on Levels, macks and votes, each of which is done if it can be.
    pub business: Vec<Line>,
    /// The other lines, of which the first that can be done is the pick.
    pub picks: Vec<Line>,
}

impl Policy {
    /// Every line, in the order of the file.
    pub fn lines(&self) -> Vec<&Line> {
        let mut lines: Vec<_> = self.business.iter().chain(&self.picks).collect();
        lines.sort_by_key(|line| line.number);
        lines
    }
}
