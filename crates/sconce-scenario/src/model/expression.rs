//! The expressions of `expect`, policies, measures and rules (L3).

use std::sync::{Mutex, PoisonError};

use sconce_rules::{LawId, PileId, PlayerId, ProposalId, StatId, keywords};

use super::{Bound, Search, Set, Setting, SourceKind};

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
    /// One copy of a Talisman. Its value has the number of its kind in the low [`KIND_BITS`].
    Copy,
    /// The pile of one owner.
    Pile,
    /// Its value says where its members are kept. Make one with [`Type::set_of`].
    Set(&'static Type),
}

pub const KIND_BITS: u32 = 20;

impl Type {
    /// Whether its values name something, and so may be `none`.
    pub fn is_name(self) -> bool {
        !matches!(self, Self::Number | Self::Flag | Self::Set(_))
    }

    /// There are few types, so each is kept for good, and a type stays a plain value.
    pub fn set_of(member: Self) -> Self {
        static KEPT: Mutex<Vec<&Type>> = Mutex::new(Vec::new());
        let mut kept = KEPT.lock().unwrap_or_else(PoisonError::into_inner);
        let known = kept.iter().copied().find(|&known| *known == member);
        Self::Set(known.unwrap_or_else(|| kept.push_mut(Box::leak(Box::new(member)))))
    }
}

/// The words that a choice may be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ChoiceList {
    Stat(StatId),
    /// The choices that a stat has a value for each of.
    Index(StatId),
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
    Won,
    /// A stat without `per`, with its traits if it has any.
    Stat(StatId),
    /// A stat that has traits, without them.
    BaseStat(StatId),
}

/// What can be read of a copy, besides its stats (M6).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OfCopy {
    /// It is `none` for a copy that is `none`, so a copy can stand wherever a kind can.
    Kind,
    Holder,
    /// The pile that it is in, or `none`.
    Pile,
}

/// A number that the file gives a kind of thing or a room.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fact {
    Price,
    Cost,
    /// A room's place in its grid, from 1. Any other room has none.
    X,
    Y,
}

/// Whose values of a stat are meant.
#[derive(Clone, Debug, PartialEq)]
pub enum Whose {
    Game,
    Player(Expression),
    Room(Expression),
    Copy(Expression),
    /// Those that the copies of a kind start with. They cannot be written.
    Kind(Expression),
}

impl Whose {
    pub fn expression(&self) -> Option<&Expression> {
        match self {
            Self::Game => None,
            Self::Player(one) | Self::Room(one) | Self::Copy(one) | Self::Kind(one) => Some(one),
        }
    }
}

/// One value of a stat. It has an `index` exactly when the stat has `per`.
#[derive(Clone, Debug, PartialEq)]
pub struct StatValue {
    pub whose: Whose,
    pub stat: StatId,
    pub index: Option<Expression>,
}

impl StatValue {
    pub fn expressions(&self) -> impl Iterator<Item = &Expression> {
        self.whose.expression().into_iter().chain(&self.index)
    }
}

/// The address of a roll or a lot within its rule (`luck/README.md` in `sconce-rules`).
///
/// Without a `key` it draws on the rule's own luck. A formula, a procedure, a policy, a shuffle and a
/// die that explodes each have a key of their own, so amending one shifts the dice of no other.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Draw {
    pub key: Option<u64>,
    pub number: u32,
}

/// A roll of dice (L3, M4).
#[derive(Clone, Debug, PartialEq)]
pub struct Roll {
    /// The number of dice, and their sides.
    pub dice: [Expression; 2],
    pub draw: Draw,
    /// Whose roll it is in the story and for forced dice, unless it is the `self` of the rule.
    pub roller: Option<Expression>,
    /// Whether the highest dice are kept or the lowest, and how many.
    pub keep: Option<(bool, Expression)>,
    /// For dice that explode, the key of their further throws.
    pub explodes: Option<u64>,
}

impl Roll {
    pub fn expressions(&self) -> impl Iterator<Item = &Expression> {
        self.roller.iter().chain(&self.dice).chain(self.keep.as_ref().map(|keep| &keep.1))
    }
}

/// The values that a formula or a procedure is given, each with the slot that names it. Another `self` is the first.
pub type Bindings = Vec<(Slot, Expression)>;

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
        Round = "round",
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

    /// `target`, `attacker`, `victim`, `dealer`, `killer` or `doer`.
    pub const OTHER: Slot = 0;
    /// `amount`, `before` or `lead`.
    pub const AMOUNT: Slot = 1;
    /// `thing`, `source`, `destination`, `origin` or `opening`.
    pub const DETAIL: Slot = 2;
    /// `exchange` or `attacking`.
    pub const FLAG: Slot = 3;
    pub const COPIES: Slot = 4;
    /// `cause` or `lost`.
    pub const EXTRA: Slot = 5;
    /// The `attacking` of damage.
    pub const ATTACKING: Slot = 6;
    pub const THIS: Slot = 7;
    /// The arguments of an action come next, in their order, in all its keys and in a policy's line for it.
    pub const FIRST_FREE: Slot = 8;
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
    /// The `self` of the rule whose question is being answered.
    Asker,
    Passed(ProposalId),
    InForce(LawId),
    Setting(Setting),
    /// A stat of the game, of a room, of a copy or of a kind, or one of a player's that has `per`.
    Stat(Box<StatValue>),
    /// A property of `self`.
    ReadOwn(Property),
    Read(Box<Expression>, Property),
    OfCopy(Box<Expression>, OfCopy),
    Fact(Box<Expression>, Fact),
    /// A pile, and its player or room unless it is the game's.
    Pile(PileId, Option<Box<Expression>>),
    /// Whether the second of these, a player, sees what is in the first. It is true if that is `none`.
    Sees(Box<[Expression; 2]>),
    /// How many copies of a thing a holder has.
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
    Roll(Box<Roll>),
    Chance(Box<Expression>, Draw),
    /// A set as a value, whose members are worked out and kept.
    Gather(Box<Set>),
    /// `SET[i]`.
    Member(Box<(Set, Expression, Bound)>),
    /// A formula, written out where it is read (M2).
    Call(Box<(Bindings, Expression)>),
    /// A value that is no set, though sets are gathered for it. They are dropped once it is worked out.
    Brief(Box<Expression>),
    /// A part of a policy that is the same for everyone: a place in `Scenario::figures`.
    Figure(u32),
}

/// Someone or somewhere that has things.
#[derive(Clone, Debug, PartialEq)]
pub enum Holder {
    Player(Expression),
    Room(Expression),
    Pile(Expression),
}

impl Holder {
    pub fn expression(&self) -> &Expression {
        let (Self::Player(expression) | Self::Room(expression) | Self::Pile(expression)) = self;
        expression
    }
}

impl Expression {
    /// The expressions directly inside this one.
    pub fn parts(&self) -> Vec<&Expression> {
        match self {
            Self::Read(inner, _)
            | Self::OfCopy(inner, _)
            | Self::Fact(inner, _)
            | Self::Chance(inner, _)
            | Self::Brief(inner)
            | Self::AsSource(_, inner)
            | Self::Tagged(inner, _)
            | Self::Unary(_, inner) => vec![inner],
            Self::Owns(owns) => vec![owns.0.expression(), &owns.1],
            Self::Remaining(two) | Self::Binary(_, two) | Self::Sees(two) => two.iter().collect(),
            Self::Stat(value) => value.expressions().collect(),
            Self::Pile(_, owner) => owner.as_deref().into_iter().collect(),
            Self::Roll(roll) => roll.expressions().collect(),
            Self::Gather(set) => set.parts(),
            Self::Member(member) => [member.0.parts(), vec![&member.1]].concat(),
            Self::Call(call) => call.0.iter().map(|bound| &bound.1).chain([&call.1]).collect(),
            Self::If(three) => three.iter().collect(),
            Self::Search(search) => [search.members.parts(), vec![&search.value]].concat(),
            Self::Constant(_)
            | Self::Named(_)
            | Self::Own
            | Self::Player(_)
            | Self::PlayerUntilGone(_)
            | Self::Period
            | Self::Ended
            | Self::Asker
            | Self::Passed(_)
            | Self::InForce(_)
            | Self::Setting(_)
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
