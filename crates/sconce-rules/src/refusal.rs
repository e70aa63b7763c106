use std::ops::BitOr;

use crate::number::{Flag, Int, Word};
use crate::{Keyword, keywords};

keywords! {
    /// Why an action is refused, in order of precedence.
    pub enum Refusal {
        Ended = "ended",
        Dead = "dead",
        Asleep = "asleep",
        NotHere = "not-here",
        NotOwned = "not-owned",
        InCombat = "in-combat",
        NotInCombat = "not-in-combat",
        Already = "already",
        NoExit = "no-exit",
        BadTarget = "bad-target",
        Forbidden = "forbidden",
        NotForSale = "not-for-sale",
        CannotAfford = "cannot-afford",
        NoSlot = "no-slot",
        NoActivity = "no-activity",
        Closed = "closed",
        OutOfRange = "out-of-range",
    }
}

impl Refusal {
    #[inline(always)]
    pub fn when<W: Word>(self, applies: Flag<W>) -> Refusals<W> {
        Refusals { any: applies, bits: applies.count() << self as u32 }
    }
}

/// Every reason to refuse an action.
///
/// A set rather than an early return: precedence is then stated once, by the order of [`Refusal`].
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Refusals<W> {
    any: Flag<W>,
    /// A bit for each. Code that only asks whether there are any never works them out.
    bits: Int<W>,
}

impl<W: Word> Refusals<W> {
    #[inline(always)]
    pub fn none() -> Self {
        Refusal::Ended.when(false.into())
    }

    #[inline(always)]
    pub fn is_empty(self) -> Flag<W> {
        !self.any
    }

    /// The same reasons, with a simpler way to tell whether there are `any`.
    #[inline(always)]
    pub fn which_is(self, any: Flag<W>) -> Self {
        Self { any, ..self }
    }

    /// The first reason that applies, in code that is only ever interpreted.
    pub fn first(self) -> Option<Refusal> {
        Refusal::ALL.get(self.bits.get().trailing_zeros() as usize).copied()
    }
}

impl<W: Word> BitOr for Refusals<W> {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        Self { any: self.any | other.any, bits: self.bits | other.bits }
    }
}
