//! Sets, and what is made of their members (L3, M3).

use std::ops::Range;

use sconce_rules::StatId;

use super::{Bindings, Draw, Expression, Holder, Roll, Slot, Whose};

/// Where members come from. They are shown one at a time, and are kept only if the set is gathered.
#[derive(Clone, Debug, PartialEq)]
pub enum Set {
    Everyone,
    Group(Range<u32>),
    Rooms(Range<u32>),
    /// Kinds of thing.
    Things(Range<u32>),
    /// Those in a room, as in `here`.
    Players(Expression),
    Exits(Expression),
    /// Both ends are members.
    Range([Expression; 2]),
    List(Vec<Expression>),
    /// A list that begins at this place among the [`Constants`].
    Constant(u32),
    /// `those(…)`, with its `of`.
    Those(Box<(Members, Option<Expression>)>),
    /// The copies that a holder has. Those of a pile have no value if the condition does not hold.
    Copies(Holder, Option<Expression>),
    /// All the values of a stat that has `per`.
    Values(Whose, StatId),
    Faces(Roll),
    /// A formula that gives a set.
    Call(Box<(Bindings, Set)>),
    /// An expression of a set's type, like a `let`.
    Gathered(Expression),
}

/// The lists whose members are all constants, one after another: each has its length, and then its
/// members. A list is known by where it begins, and that is its value as a member of another.
#[derive(Clone, Debug, Default)]
pub struct Constants(pub Vec<f64>);

/// `p in SET where FILTER`.
#[derive(Clone, Debug, PartialEq)]
pub struct Members {
    pub set: Set,
    pub slot: Slot,
    pub filter: Option<Expression>,
    pub bound: Bound,
    /// Whether one of them could be `none`, as a number, a flag or a set could not.
    pub are_names: bool,
}

/// If some values are sure to be whole numbers or to have no value, how far from 0 they can be. That is
/// at most 2^53. Compiled code then keeps them as whole numbers. No result depends on it.
pub type Bound = Option<i64>;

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
    /// Whether there is a member at all. It looks no further than the first.
    Any,
    /// One drawn by lot.
    Random(Draw),
}

impl Members {
    /// What `best` and `random` give when there is nobody.
    pub fn nothing(&self) -> f64 {
        if self.are_names { super::NONE } else { f64::NAN }
    }

    pub fn parts(&self) -> Vec<&Expression> {
        self.set.parts().into_iter().chain(&self.filter).collect()
    }
}

impl Set {
    /// The expressions directly inside it, or inside the sets that it is made of.
    pub fn parts(&self) -> Vec<&Expression> {
        match self {
            Self::Everyone
            | Self::Group(_)
            | Self::Rooms(_)
            | Self::Things(_)
            | Self::Constant(_) => Vec::new(),
            Self::Players(one) | Self::Exits(one) | Self::Gathered(one) => vec![one],
            Self::Range(ends) => ends.iter().collect(),
            Self::List(members) => members.iter().collect(),
            Self::Those(those) => those.0.parts().into_iter().chain(&those.1).collect(),
            Self::Copies(holder, seen) => [holder.expression()].into_iter().chain(seen).collect(),
            Self::Values(whose, _) => whose.expression().into_iter().collect(),
            Self::Faces(roll) => roll.expressions().collect(),
            Self::Call(call) => call.0.iter().map(|bound| &bound.1).chain(call.1.parts()).collect(),
        }
    }

    /// Whether no member can occur twice. Copies can still be alike.
    pub fn has_no_repeats(&self) -> bool {
        match self {
            Self::Everyone | Self::Group(_) | Self::Rooms(_) | Self::Things(_) => true,
            Self::Players(_) | Self::Exits(_) | Self::Range(_) | Self::Copies(..) => true,
            Self::Those(those) => those.1.is_none() && those.0.set.has_no_repeats(),
            Self::Call(call) => call.1.has_no_repeats(),
            Self::List(_)
            | Self::Constant(_)
            | Self::Values(..)
            | Self::Faces(_)
            | Self::Gathered(_) => false,
        }
    }
}
