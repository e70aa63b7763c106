//! The statements of a script.

use std::sync::Arc;

use sconce_rules::{Keyword, LawId, PlayerId, Refusal, Settings, StatId, ThingId};

use super::{
    Action, Argument, Cohort, Formula, Gauge, Scenario, Setting, Slot, Steps, Type, Writable,
};
use crate::amend::Patch;
use crate::{Place, toml_key};

/// Anything that is done to or by one player, and can be refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Order {
    Act(Action),
    /// The referee writes a value, in the field's units. It may be out of range.
    Set(Writable, i64),
    /// In the units of the gauge.
    Adjust(Gauge, i64),
    Transfer(ThingId, Option<PlayerId>),
}

/// What the script says will become of an order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mark {
    GoesThrough,
    Refused(Option<Refusal>),
}

#[derive(Clone, Debug)]
pub enum Command {
    Order(PlayerId, Order, Mark, Option<Arc<Stated>>),
    /// `answer`, with the action and what is stated of it unless the player passes.
    Answer(PlayerId, Option<(Action, Option<Arc<Stated>>)>),
    NextTurn,
    Next(u32),
    /// `settle`, or `next until` with its condition, and the bound that the line gives it.
    Until(Option<Formula>, Option<u32>),
    /// `dice`, or `lot`, whose players are their [`PlayerId::lots`].
    Dice(Vec<(PlayerId, Vec<u32>)>),
    /// A condition, and the parts of it whose values explain a failure.
    Expect(Formula, Vec<Term>),
    Do(Arc<Steps>),
    Join(Arc<Newcomer>),
    Leave(PlayerId),
    Amend(Arc<Amendment>),
}

/// What a statement says of a `use` or a `perform` beyond its [`Action`] (M6.5, M7.3).
#[derive(Clone, Debug)]
pub struct Stated {
    /// The 2 of `Wand[2]`.
    pub copy: Option<u32>,
    /// One for each argument, each [`Argument::Given`] with the player as its `self`. One that is optional and left out is `none`.
    pub arguments: Vec<Argument>,
    pub slots: Slot,
    /// As it was written, from `with` on.
    pub text: String,
}

impl Command {
    /// The bound of a `settle` or a `next until` that gives none.
    pub const USUAL_BOUND: u32 = 1_000;

    pub fn is_attack(&self) -> bool {
        matches!(self, Self::Order(_, Order::Act(Action::Attack(_)), ..))
    }

    /// Whether the game has another scenario after it.
    pub fn changes_scenario(&self) -> bool {
        matches!(self, Self::Join(_) | Self::Leave(_) | Self::Amend(_))
    }
}

/// A player who joins.
#[derive(Clone, Debug)]
pub struct Newcomer {
    pub name: String,
    pub cohort: Cohort,
}

/// A change to the rules or the House, already checked.
#[derive(Clone, Debug)]
pub struct Amendment {
    /// The rules from then on. A long script cannot keep them all, and builds them again in play.
    pub(crate) kept: Option<Arc<Scenario>>,
    pub(crate) patch: Patch,
    pub(crate) place: Place,
    /// The marks of the files that an `amend from` lays down.
    pub adopts: Vec<u64>,
    /// Each key that it changes.
    pub changes: Vec<KeyChange>,
    /// What it states that play can have changed, and so is set now. The numbers are the new rules'.
    pub restates: Vec<Restated>,
}

/// A dotted key, with its values as TOML would write them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct KeyChange {
    /// The parts of the key, without quotes.
    pub path: Vec<String>,
    pub before: Option<String>,
    pub after: Option<String>,
    /// Each `KEY = VALUE` of a table that is new.
    pub contents: Vec<String>,
}

impl KeyChange {
    pub fn key(&self) -> String {
        dotted(&self.path)
    }
}

impl Amendment {
    /// What it changes in a game of `earlier`, whose `settings` proposals may have changed.
    pub fn changes_in(&self, earlier: &Scenario, settings: &Settings) -> Vec<KeyChange> {
        let mut changes = self.changes.clone();
        for change in &mut changes {
            if let [table, key] = &change.path[..]
                && let Some(setting) = Setting::from_word(key)
                && table.eq_ignore_ascii_case("rules")
            {
                change.before = Some(earlier.setting_as_toml(setting, settings));
            }
        }
        changes
    }
}

/// The parts of a key as TOML joins them.
pub fn dotted(path: &[String]) -> String {
    path.iter().map(|part| toml_key(part)).collect::<Vec<_>>().join(".")
}

#[derive(Clone, Copy, Debug)]
pub enum Restated {
    Setting(Setting),
    InForce(LawId),
    GameStat(StatId),
    /// Of the rooms at this place in `Rooms::kinds`.
    RoomStat(u32, StatId),
    RoomTalisman(u32, ThingId),
    RoomTalismans(u32),
}

/// An expression, or a part of a condition, as it was written.
#[derive(Clone, Debug)]
pub struct Term {
    pub text: String,
    pub expression: Formula,
    pub kind: Type,
}

/// One line of a script.
#[derive(Clone, Debug)]
pub struct Statement {
    pub command: Command,
    /// The line without its comment. That of an `amend from` holds the file's keys instead.
    pub text: String,
    pub place: Place,
}

impl Statement {
    /// The most periods that this statement can end.
    pub fn most_periods(&self) -> u32 {
        match self.command {
            Command::Next(periods) => periods,
            Command::NextTurn => Command::USUAL_BOUND,
            Command::Until(_, bound) => bound.unwrap_or(Command::USUAL_BOUND),
            _ => 0,
        }
    }
}
