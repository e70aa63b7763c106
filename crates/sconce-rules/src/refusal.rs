use std::ops::BitOr;

use crate::{Keyword, keywords};

keywords! {
    /// Why an action is refused, in order of precedence.
    pub enum Refusal {
        Dead = "dead",
        Asleep = "asleep",
        NotHere = "not-here",
        NotOwned = "not-owned",
        InCombat = "in-combat",
        NotInCombat = "not-in-combat",
        Already = "already",
        NoExit = "no-exit",
        BadTarget = "bad-target",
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
    pub fn when(self, applies: bool) -> Bars {
        Bars(u16::from(applies) << self as u16)
    }
}

/// Every reason that bars an action.
///
/// A set rather than an early return: precedence is then stated once, by the order of
/// [`Refusal`], and testing a million players takes no branch.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[must_use]
pub struct Bars(u16);

impl Bars {
    pub const NONE: Bars = Bars(0);

    #[inline(always)]
    pub fn is_clear(self) -> bool {
        self.0 == 0
    }

    /// Fails with the first reason that applies.
    #[inline(always)]
    pub fn check(self) -> Result<(), Refusal> {
        if self.is_clear() {
            return Ok(());
        }
        Err(Refusal::ALL[self.0.trailing_zeros() as usize])
    }
}

impl BitOr for Bars {
    type Output = Bars;

    #[inline(always)]
    fn bitor(self, other: Bars) -> Bars {
        Bars(self.0 | other.0)
    }
}
