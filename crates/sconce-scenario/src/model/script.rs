//! Actions, and the scripts and policies that take them.

use sconce_rules::{Attribute, OrdinanceId, PlayerId, ProposalId, Refusal, RoomId, ThingId};

use crate::{Expression, Gauge, Place, Type};

/// Something a player does. `T` says how a target is given, and `R` a room.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action<T = PlayerId, R = RoomId> {
    Attack(T),
    StandDown,
    Move(R),
    Use(ThingId, Option<T>),
    Perform(OrdinanceId, Option<T>),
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
            Self::Use(talisman, other) => Action::Use(talisman, other.map(target)),
            Self::Perform(ordinance, other) => Action::Perform(ordinance, other.map(target)),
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

    #[inline]
    pub fn target(self) -> Option<T> {
        match self {
            Self::Attack(other) | Self::Wake(other) => Some(other),
            Self::Use(_, other) | Self::Perform(_, other) => other,
            _ => None,
        }
    }

    /// Whether this is an action of section 5, on Levels, macks or votes.
    pub fn is_business(self) -> bool {
        matches!(
            self,
            Self::LevelUp | Self::Create(_) | Self::Spend(_) | Self::Buy(_) | Self::Vote(..)
        )
    }
}

/// A field that the referee writes, with its new value. The value may be out of range.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Edit {
    /// In the steps of the gauge.
    Gauge(Gauge, i64),
    Attribute(Attribute, i64),
    Level(i64),
    Room(RoomId),
}

/// Anything that is done to or by one player, and can be refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Order {
    Act(Action),
    Set(Edit),
    /// In the steps of the gauge.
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
    Order(PlayerId, Order, Mark),
    Next(u32),
    Settle(u32),
    Dice(Vec<(PlayerId, Vec<u32>)>),
    /// A condition, and the parts of it whose values explain a failure.
    Expect(Expression, Vec<Term>),
}

/// A part of a condition, as it was written.
#[derive(Clone, Debug)]
pub struct Term {
    pub text: String,
    pub expression: Expression,
    pub kind: Type,
}

/// One line of a script.
#[derive(Clone, Debug)]
pub struct Statement {
    pub command: Command,
    /// The line without its comment.
    pub text: String,
    pub place: Place,
}

impl Statement {
    /// The most periods that this statement can end.
    pub fn most_periods(&self) -> u32 {
        match self.command {
            Command::Next(periods) | Command::Settle(periods) => periods,
            _ => 0,
        }
    }
}

/// How a policy ranks the legal targets.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rank {
    Random,
    Weakest,
    Strongest,
}

/// How a policy finds its target.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Aim {
    Ranked(Rank),
    Player(PlayerId),
    Opponent,
    OpponentOf(PlayerId),
}

/// How a policy finds its exit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Way {
    Random,
    To(RoomId),
}

#[derive(Clone, Debug)]
pub struct Line {
    /// `None` is `wait`.
    pub action: Option<Action<Aim, Way>>,
    pub condition: Option<Expression>,
    /// Whether the condition can only be tested once a target is chosen.
    pub reads_target: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Policy {
    /// The lines on Levels, macks and votes, each of which is done if it can be.
    pub business: Vec<Line>,
    /// The other lines, of which the first that can be done is the pick.
    pub picks: Vec<Line>,
}
