//! The expressions of `expect`, policies, measures and rules (L3).

use std::ops::Range;

use sconce_rules::{LawId, PlayerId, ProposalId, StatId, keywords};

use super::{Setting, SourceKind};

/// The type of a value. Every value is carried as an `f64`: a flag as 0 or 1, a name as its
/// number, `none` as [`NONE`], and a value that does not exist as NaN.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Type {
    Number,
    Flag,
    Player,
    Room,
    Ordinance,
    /// A type of Ability, a kind of Talisman or a status.
    Thing,
    /// A word out of a list, like `red`. Equal words are equal values, whichever list has them.
    Choice(ChoiceList),
    /// A host or an Ordinance: see [`SourceKind`].
    Source,
}

/// The words that a choice may be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ChoiceList {
    Stat(StatId),
    Setting(Setting),
}

pub const NONE: f64 = -1.0;

keywords! {
    /// What can be read from a player, in the order of the JSON.
    pub enum Field {
        Room = "room",
        Alive = "alive",
        Asleep = "asleep",
        Activity = "activity",
        Health = "health",
        MaxHealth = "max_health",
        Calm = "calm",
        MaxCalm = "max_calm",
        Alertness = "alertness",
        MaxAlertness = "max_alertness",
        Strength = "strength",
        Skill = "skill",
        Acuity = "acuity",
        BaseStrength = "base_strength",
        BaseSkill = "base_skill",
        BaseAcuity = "base_acuity",
        InCombat = "in_combat",
        Opponent = "opponent",
        StoodDown = "stood_down",
        Kills = "kills",
        Deaths = "deaths",
        Level = "level",
        Points = "points",
        Macks = "macks",
        VotePower = "vote_power",
    }
}

impl Field {
    pub fn kind(self) -> Type {
        match self {
            Self::Room => Type::Room,
            Self::Activity => Type::Ordinance,
            Self::Opponent => Type::Player,
            Self::Alive | Self::Asleep | Self::InCombat | Self::StoodDown => Type::Flag,
            _ => Type::Number,
        }
    }

    /// Whether traits that are formulas go into it, so that such a formula may not read it (L2.5).
    pub fn depends_on_formulas(self) -> bool {
        matches!(self, Self::Strength | Self::Skill | Self::Acuity | Self::VotePower)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Property {
    Field(Field),
    BaseMaxHealth,
    Stat(StatId),
}

keywords! {
    /// The tests come first.
    pub enum Operator {
        Or = "or",
        And = "and",
        Equal = "==",
        Unequal = "!=",
        AtMost = "<=",
        AtLeast = ">=",
        Less = "<",
        More = ">",
        Add = "+",
        Subtract = "-",
        Multiply = "*",
        Divide = "/",
        Remainder = "%",
        Min = "min",
        Max = "max",
        /// A division whose result is rounded at once. The reader chooses it.
        DivideToRound = "/, to round",
        /// With the fixed tolerance of format 2, for the rules of stored games.
        FixedRemainder = "%, as in format 2",
    }
}

keywords! {
    /// A function of one value.
    pub enum Function {
        Not = "not",
        Abs = "abs",
        Floor = "floor",
        Ceil = "ceil",
        /// Down, and toward zero, with the fixed tolerance of format 2, for the rules of stored games.
        FixedFloor = "floor, as in format 2",
        FixedCut = "cut, as in format 2",
    }
}

/// A value that a list of steps or an expression has given a name.
pub type Slot = u32;

/// The names that come with an event or an action are in the first slots.
pub mod slot {
    use super::Slot;

    /// `target`, `attacker`, `victim`, `dealer` or `killer`.
    pub const OTHER: Slot = 0;
    /// `amount`, `before` or `lead`.
    pub const AMOUNT: Slot = 1;
    /// `thing`, `source`, `destination`, `origin` or `opening`.
    pub const DETAIL: Slot = 2;
    /// `exchange` or `attacking`.
    pub const FLAG: Slot = 3;
    pub const COPIES: Slot = 4;
    pub const FIRST_FREE: Slot = 5;
}

#[derive(Clone, Debug, PartialEq)]
pub enum Expression {
    Constant(f64),
    Named(Slot),
    /// `self`.
    Own,
    /// A player by name, who is `none` while not in the game. See `History::now_called`.
    Player(PlayerId),
    /// A player who is `none` for good once they have left, as the names of format 2 were.
    PlayerUntilGone(PlayerId),
    Period,
    Ended,
    Passed(ProposalId),
    InForce(LawId),
    Setting(Setting),
    GameStat(StatId),
    /// A property of `self`.
    ReadOwn(Property),
    Read(Box<Expression>, Property),
    RoomStat(Box<Expression>, StatId),
    /// How many copies of a thing a player or a room has.
    Owns(Box<(Holder, Expression)>),
    /// The periods left to a player of a status.
    Remaining(Box<[Expression; 2]>),
    AsSource(SourceKind, Box<Expression>),
    /// Whether a source has the tag with this number.
    Tagged(Box<Expression>, u32),
    Unary(Function, Box<Expression>),
    Binary(Operator, Box<[Expression; 2]>),
    If(Box<[Expression; 3]>),
    Search(Box<Search>),
    /// The number of dice and their sides, and which of its rule's draws this is.
    Roll(Box<[Expression; 2]>, u32),
    /// A part of a policy that is the same for everyone: a place in `Scenario::figures`.
    Figure(u32),
}

/// Someone or somewhere that has things.
#[derive(Clone, Debug, PartialEq)]
pub enum Holder {
    Player(Expression),
    Room(Expression),
}

impl Holder {
    pub fn expression(&self) -> &Expression {
        let (Self::Player(expression) | Self::Room(expression)) = self;
        expression
    }
}

/// `p in SET where FILTER`.
#[derive(Clone, Debug, PartialEq)]
pub struct Members {
    pub set: Set,
    pub slot: Slot,
    pub filter: Option<Expression>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Set {
    Everyone,
    Group(Range<u32>),
    Here,
    Rooms(Range<u32>),
    Exits,
    Things(Range<u32>),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Search {
    pub members: Members,
    pub summary: Summary,
    /// What is summed or ranked.
    pub value: Expression,
}

/// What a [`Search`] makes of its members.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Summary {
    Sum,
    Mean,
    Min,
    Max,
    Best,
    /// One drawn by lot, and which of its rule's draws this is.
    Random(u32),
}

impl Expression {
    /// The expressions directly inside this one.
    pub fn parts(&self) -> Vec<&Expression> {
        match self {
            Self::Read(inner, _)
            | Self::RoomStat(inner, _)
            | Self::AsSource(_, inner)
            | Self::Tagged(inner, _)
            | Self::Unary(_, inner) => vec![inner],
            Self::Owns(owns) => vec![owns.0.expression(), &owns.1],
            Self::Remaining(two) | Self::Binary(_, two) | Self::Roll(two, _) => {
                two.iter().collect()
            }
            Self::If(three) => three.iter().collect(),
            Self::Search(search) => search.members.filter.iter().chain([&search.value]).collect(),
            Self::Constant(_)
            | Self::Named(_)
            | Self::Own
            | Self::Player(_)
            | Self::PlayerUntilGone(_)
            | Self::Period
            | Self::Ended
            | Self::Passed(_)
            | Self::InForce(_)
            | Self::Setting(_)
            | Self::GameStat(_)
            | Self::ReadOwn(_)
            | Self::Figure(_) => Vec::new(),
        }
    }

    /// Whether `test` holds of this expression or of any inside it.
    pub fn any(&self, test: &impl Fn(&Expression) -> bool) -> bool {
        test(self) || self.parts().into_iter().any(|part| part.any(test))
    }
}

/// A whole expression, ready to be worked out.
#[derive(Clone, Debug, PartialEq)]
pub struct Formula {
    pub expression: Expression,
    /// How many slots it needs.
    pub slots: Slot,
}
