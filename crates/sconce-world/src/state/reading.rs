//! Values with their types, for those who look on.

use sconce_rules::{OrdinanceId, PlayerId, RoomId, ThingId};
use sconce_scenario::{KIND_BITS, Owner, RuleSource, Scenario, Stat, Type};

use super::event::PileAt;

/// A value that is no set. A copy is read as its kind.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Reading {
    Number(f64),
    Flag(bool),
    Player(PlayerId),
    /// A room, a thing, an Ordinance or a law.
    Source(RuleSource),
    Choice(u32),
    Pile(PileAt),
    /// `none`, or a value that does not exist.
    Nothing,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Shown {
    One(Reading),
    Set(Vec<Shown>),
}

impl Reading {
    /// A value as a stat keeps it, where a player is their number.
    pub fn stored(value: f64, kind: Type) -> Self {
        let id = value as u32;
        match kind {
            Type::Flag => Self::Flag(value == 1.0),
            Type::Number if value.is_finite() => Self::Number(value),
            _ if value.is_nan() || value < 0.0 => Self::Nothing,
            Type::Number | Type::Pile | Type::Set(_) => Self::Nothing,
            Type::Player => Self::Player(PlayerId(id)),
            Type::Room => Self::Source(RuleSource::Room(RoomId(id))),
            Type::Ordinance => Self::Source(RuleSource::Ordinance(OrdinanceId(id))),
            Type::Thing => Self::Source(RuleSource::Thing(ThingId(id))),
            Type::Copy => Self::stored(value % f64::from(1 << KIND_BITS), Type::Thing),
            Type::Source => RuleSource::from_value(value).map_or(Self::Nothing, Self::Source),
            Type::Choice(_) => Self::Choice(id),
        }
    }

    /// It as a sentence would have it.
    pub fn in_words(self, scenario: &Scenario) -> String {
        let names = &scenario.names;
        match self {
            Self::Number(number) => ((number * 1e6).round() / 1e6 + 0.0).to_string(),
            Self::Flag(flag) => flag.to_string(),
            Self::Player(id) => names.player(id).into(),
            Self::Source(RuleSource::Thing(id)) => names.thing(id).into(),
            Self::Source(RuleSource::Law(id)) => names.law(id).into(),
            Self::Source(RuleSource::Room(id)) => names.room(id).into(),
            Self::Source(RuleSource::Ordinance(id)) => names.ordinance(id).into(),
            Self::Choice(id) => names.choices.name(id).into(),
            Self::Pile(PileAt { pile, owner }) => match scenario.pile(pile).owner {
                Owner::Player => {
                    format!("{}'s {}", names.player(PlayerId(owner)), names.pile(pile))
                }
                Owner::Room => format!("the {} of {}", names.pile(pile), names.room(RoomId(owner))),
                Owner::Game | Owner::Talisman => format!("the {}", names.pile(pile)),
            },
            Self::Nothing => "none".to_owned(),
        }
    }
}

impl Shown {
    /// The values that one owner has of a stat, as they are stored.
    pub fn of_stat(stat: &Stat, values: impl Iterator<Item = i64>) -> Self {
        let mut all = values.map(|value| Self::One(Reading::stored(value as f64, stat.kind)));
        if stat.per.is_some() {
            Self::Set(all.collect())
        } else {
            all.next().expect("it has one value")
        }
    }

    pub fn in_words(&self, scenario: &Scenario) -> String {
        match self {
            Self::One(reading) => reading.in_words(scenario),
            Self::Set(members) => {
                let words = |member: &Self| match member {
                    Self::Set(_) => format!("[{}]", member.in_words(scenario)),
                    Self::One(_) => member.in_words(scenario),
                };
                match &members.iter().map(words).collect::<Vec<_>>()[..] {
                    [] => "nothing".to_owned(),
                    [only] => only.clone(),
                    [most @ .., last] => format!("{} and {last}", most.join(", ")),
                }
            }
        }
    }
}
