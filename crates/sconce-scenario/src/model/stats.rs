//! The fields that a scenario adds to players, to rooms and to the game (L1).

use std::ops::RangeInclusive;

use sconce_rules::keywords;

use super::{ThingKind, Type};

keywords! {
    pub enum Owner {
        Player = "player",
        Room = "room",
        Game = "game",
    }
}

keywords! {
    pub enum Holds {
        Player = "player",
        Room = "room",
        Talisman = "talisman",
        Ability = "ability",
    }
}

impl Holds {
    pub fn thing_kind(self) -> Option<ThingKind> {
        match self {
            Self::Talisman => Some(ThingKind::Talisman),
            Self::Ability => Some(ThingKind::Ability),
            Self::Player | Self::Room => None,
        }
    }
}

/// A stat's value is a whole number: a flag is 0 or 1, a name its number, and `none` is -1.
#[derive(Clone, Debug)]
pub struct Stat {
    pub owner: Owner,
    /// Its place among the stats of such an owner.
    pub column: usize,
    pub kind: Type,
    pub values: Values,
    pub start: i64,
}

/// What a stat can hold.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Values {
    /// A side without a bound of its own ends at the limit on numbers, where the run fails.
    Numbers {
        range: RangeInclusive<i64>,
        has_min: bool,
        has_max: bool,
    },
    Flag,
    Choices(Vec<i64>),
    Names(Holds),
}
