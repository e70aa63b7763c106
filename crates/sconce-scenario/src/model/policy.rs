//! Policies: how players act without a script.

use super::{Action, Expression, Slot, Type};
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

/// How a policy or a script gives an argument (M7.3, M7.4).
#[derive(Clone, Debug, PartialEq)]
pub enum Argument {
    /// An expression and its type. Where copies are wanted it may give kinds, which stand for the first ones.
    Given(Expression, Type),
    /// `best by` a score, or without one `random`. Both expressions call the member by the argument's slot.
    Chosen { score: Option<Expression>, filter: Option<Expression> },
}

/// `ACTION [where FILTER] [with (AMOUNT)] [if CONDITION]`.
#[derive(Clone, Debug)]
pub struct Line {
    /// `None` is `wait`, unless the line has a `choice_of_thing`.
    pub action: Option<Action<(), ()>>,
    pub aim: Aim,
    pub filter: Option<Expression>,
    pub amount: Option<Expression>,
    /// One for each argument that the action takes.
    pub arguments: Vec<Argument>,
    /// How `use random` and `use best by` choose. Both expressions have the kind of thing in `slot::DETAIL`.
    pub choice_of_thing: Option<Argument>,
    /// It may read the arguments, and is then tested once they are chosen, as for `reads_target`.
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
        let arguments =
            self.arguments.iter().chain(&self.choice_of_thing).flat_map(
                |argument| match argument {
                    Argument::Given(value, _) => [Some(value), None],
                    Argument::Chosen { score, filter } => [score.as_ref(), filter.as_ref()],
                },
            );
        aim.into_iter()
            .chain(&self.filter)
            .chain(&self.amount)
            .chain(arguments.flatten())
            .chain(&self.condition)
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
