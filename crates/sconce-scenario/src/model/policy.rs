//! Policies: how players act without a script.

use std::ops::Range;
use std::sync::Arc;

use sconce_rules::{Keyword, PolicyId};

use super::*;
use crate::{Place, quoted};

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
    /// How a policy that has no lines chooses among all legal actions.
    pub mind: Option<Mind>,
}

#[derive(Clone, Debug, Default)]
pub struct Mind {
    /// The playouts for each choice. With none it draws a lot.
    pub playouts: u32,
    /// In place of the setting.
    pub goal: Option<Formula>,
    pub never: Vec<Ban>,
    /// The policy that is followed in playouts, in place of lots.
    pub playout: Option<PolicyId>,
    /// The periods to look ahead.
    pub horizon: Option<u32>,
    /// Whether a person or a program makes its choices.
    pub is_outside: bool,
}

/// A verb, with the number of its thing, Ordinance or proposal unless all are meant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Ban(pub Verb, pub Option<u32>);

impl Ban {
    /// The narrowest one that bars an action.
    pub fn of(action: Action<(), ()>) -> Self {
        let thing = match action {
            Action::Use(Usable::Thing(thing), ..) | Action::Create(thing) | Action::Buy(thing) => {
                Some(thing.0)
            }
            Action::Use(Usable::Ordinance(ordinance), ..) => Some(ordinance.0),
            Action::Vote(proposal, _) => Some(proposal.0),
            _ => None,
        };
        Self(action.verb(), thing)
    }

    /// As `never` would list it.
    pub fn words(self, Scenario { names, .. }: &Scenario) -> String {
        let names = match self.0 {
            Verb::Perform => &names.ordinances,
            Verb::Vote => &names.proposals,
            _ => &names.things,
        };
        self.1.map_or(self.0.word().to_owned(), |thing| {
            format!("{} {}", self.0.word(), quoted(&names.name(thing)))
        })
    }
}

impl Mind {
    pub const USUAL_PLAYOUTS: u32 = 1_000;
    /// The policies that every file has, with their playouts.
    pub const BUILT_IN: [(&str, u32); 2] = [("random", 0), ("search", Self::USUAL_PLAYOUTS)];

    pub fn allows(&self, action: Action<(), ()>) -> bool {
        !self.never.iter().any(|&ban| ban == Ban(action.verb(), None) || ban == Ban::of(action))
    }
}

impl Scenario {
    /// Whether any stat, pile or action is hidden from anyone (M11).
    pub fn has_secrets(&self) -> bool {
        let seen_by =
            self.stats.iter().map(|it| it.seen_by).chain(self.piles.iter().map(|it| it.seen_by));
        seen_by.into_iter().any(|it| it != SeenBy::All)
            || self.usables().any(|it| self.procedure(it).is_secret)
    }

    /// Whether a verb exists in this game, or may come to.
    pub fn may_have(&self, verb: Verb) -> bool {
        self.history.amendments > 0
            || self.can_have(Setting::Actions, |settings| verb.exists_under(settings))
    }

    /// Has each of these players follow a policy without lines, now and after each statement of the script.
    pub fn let_think(&mut self, players: &[u32], mind: &Mind) {
        self.names.policies.define_again(&format!("search {}", self.policies.len()));
        self.policies.push(Policy { mind: Some(mind.clone()), ..Policy::default() });
        let policy = Some(PolicyId(self.policies.len() as u32 - 1));
        players.iter().for_each(|&it| self.set_policy(it..it + 1, policy));
        for statement in &mut self.script {
            if let Command::Amend(amendment) = &mut statement.command {
                Arc::make_mut(amendment)
                    .kept
                    .iter_mut()
                    .for_each(|it| Arc::make_mut(it).let_think(players, mind));
            }
        }
    }

    /// Of the players who are there at the start.
    pub(super) fn set_policy(&mut self, players: Range<u32>, policy: Option<PolicyId>) {
        let split = |cohort: &Cohort| {
            let [start, end] = [players.start, players.end]
                .map(|it| it.clamp(cohort.players.start, cohort.players.end));
            match start < end && cohort.policy != policy {
                true => [
                    cohort.part(cohort.players.start..start),
                    Cohort { policy, ..cohort.part(start..end) },
                    cohort.part(end..cohort.players.end),
                ]
                .into_iter()
                .filter(|it| !it.players.is_empty())
                .collect(),
                false => vec![cohort.clone()],
            }
        };
        self.cohorts = self.cohorts.iter().flat_map(split).collect();
    }
}

impl Policy {
    /// Every line, in the order of the file.
    pub fn lines(&self) -> Vec<&Line> {
        let mut lines: Vec<_> = self.business.iter().chain(&self.picks).collect();
        lines.sort_by_key(|line| line.number);
        lines
    }
}
