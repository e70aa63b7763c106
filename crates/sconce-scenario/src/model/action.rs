//! What a player can do.

use sconce_rules::{PlayerId, ProposalId, RoomId, Settings, ThingId, keywords};

use super::Usable;

keywords! {
    pub enum Verb {
        Attack = "attack",
        StandDown = "stand-down",
        Move = "move",
        Use = "use",
        Perform = "perform",
        Stop = "stop",
        Sleep = "sleep",
        Wake = "wake",
        LevelUp = "level-up",
        Create = "create",
        Spend = "spend",
        Buy = "buy",
        Vote = "vote",
    }
}

impl Verb {
    /// Whether the setting `actions` has it.
    pub fn exists_under(self, settings: &Settings) -> bool {
        settings.missing_actions >> self as u16 & 1 == 0
    }

    /// Whether this is an action of section 5, on Levels, macks or votes.
    pub fn is_business(self) -> bool {
        matches!(self, Self::LevelUp | Self::Create | Self::Spend | Self::Buy | Self::Vote)
    }
}

/// Something a player does. `T` says how a target is given, and `R` a room.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Action<T = PlayerId, R = RoomId> {
    Attack(T),
    StandDown,
    Move(R),
    /// `use` or `perform`, with its `on` and its `with`.
    Use(Usable, Option<T>, Option<i32>),
    Stop,
    Sleep,
    Wake(T),
    LevelUp,
    Create(ThingId),
    Spend(i64),
    Buy(ThingId),
    Vote(ProposalId, bool),
}

impl<T: Copy, R: Copy> Action<T, R> {
    /// The same action with its target and its room given another way.
    #[inline(always)]
    pub fn map<U, S>(self, target: impl FnOnce(T) -> U, room: impl FnOnce(R) -> S) -> Action<U, S> {
        match self {
            Self::Attack(other) => Action::Attack(target(other)),
            Self::StandDown => Action::StandDown,
            Self::Move(to) => Action::Move(room(to)),
            Self::Use(usable, other, amount) => Action::Use(usable, other.map(target), amount),
            Self::Stop => Action::Stop,
            Self::Sleep => Action::Sleep,
            Self::Wake(other) => Action::Wake(target(other)),
            Self::LevelUp => Action::LevelUp,
            Self::Create(ability) => Action::Create(ability),
            Self::Spend(macks) => Action::Spend(macks),
            Self::Buy(talisman) => Action::Buy(talisman),
            Self::Vote(proposal, in_favour) => Action::Vote(proposal, in_favour),
        }
    }

    #[inline(always)]
    pub fn target(self) -> Option<T> {
        match self {
            Self::Attack(other) | Self::Wake(other) => Some(other),
            Self::Use(_, other, _) => other,
            _ => None,
        }
    }

    #[inline(always)]
    pub fn verb(self) -> Verb {
        match self {
            Self::Attack(_) => Verb::Attack,
            Self::StandDown => Verb::StandDown,
            Self::Move(_) => Verb::Move,
            Self::Use(Usable::Thing(_), ..) => Verb::Use,
            Self::Use(Usable::Ordinance(_), ..) => Verb::Perform,
            Self::Stop => Verb::Stop,
            Self::Sleep => Verb::Sleep,
            Self::Wake(_) => Verb::Wake,
            Self::LevelUp => Verb::LevelUp,
            Self::Create(_) => Verb::Create,
            Self::Spend(_) => Verb::Spend,
            Self::Buy(_) => Verb::Buy,
            Self::Vote(..) => Verb::Vote,
        }
    }
}
