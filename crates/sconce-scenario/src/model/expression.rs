//! The small language of `expect`, policies and measures.

use std::ops::Range;

use sconce_rules::{PlayerId, ProposalId, ThingId, keywords};

/// The type of a value. Every value is carried as an `f64`: a flag as 0 or 1, a name as its
/// number, `none` as [`NONE`], and a value that does not exist as NaN.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Type {
    Number,
    Flag,
    Player,
    Room,
    Ordinance,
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
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Property {
    Field(Field),
    Owns(ThingId),
}

/// Whose property is read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Subject {
    Own,
    Opponent,
    Target,
    Player(PlayerId),
}

keywords! {
    pub enum Aggregate {
        Sum = "sum",
        Mean = "mean",
        Min = "min",
        Max = "max",
    }
}

keywords! {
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
    }
}

impl Operator {
    /// Numbers this close are equal, so that 1.1 - 1 is 0.1 as it is on paper.
    const CLOSE: f64 = 1e-9;

    /// Every comparison with a value that does not exist is false.
    #[inline(always)]
    pub fn apply(self, left: f64, right: f64) -> f64 {
        let gap = left - right;
        match self {
            Self::Or => ((left == 1.0) | (right == 1.0)).into(),
            Self::And => ((left == 1.0) & (right == 1.0)).into(),
            Self::Equal => (gap.abs() <= Self::CLOSE).into(),
            Self::Unequal => (gap.abs() > Self::CLOSE).into(),
            Self::AtMost => (gap <= Self::CLOSE).into(),
            Self::AtLeast => (gap >= -Self::CLOSE).into(),
            Self::Less => (gap < -Self::CLOSE).into(),
            Self::More => (gap > Self::CLOSE).into(),
            Self::Add => left + right,
            Self::Subtract => gap,
            Self::Multiply => left * right,
            Self::Divide if right == 0.0 => f64::NAN,
            Self::Divide => left / right,
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Expression {
    Constant(f64),
    Period,
    Passed(ProposalId),
    Read(Subject, Property),
    /// Over a range of player numbers.
    Aggregate(Aggregate, Range<u32>, Property),
    Not(Box<Expression>),
    Binary(Operator, Box<[Expression; 2]>),
}

impl Expression {
    /// Shows `visit` every part that has no parts of its own.
    pub fn leaves<'a>(&'a self, visit: &mut impl FnMut(&'a Expression)) {
        match self {
            Self::Not(inner) => inner.leaves(visit),
            Self::Binary(_, sides) => sides.iter().for_each(|side| side.leaves(visit)),
            leaf => visit(leaf),
        }
    }
}
