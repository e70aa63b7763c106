use std::ops::BitOr;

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
    pub fn when(self, applies: bool) -> Refusals {
        Refusals(u32::from(applies) << self as u32)
    }
}

/// Every reason to refuse an action.
///
/// A set rather than an early return: precedence is then stated once, by the order of
/// [`Refusal`], and testing a million players takes no branch.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[must_use]
pub struct Refusals(u32);

impl Refusals {
    pub const NONE: Refusals = Refusals(0);

    #[inline(always)]
    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// These, or if there are none those that `later` finds, which all rank after these.
    #[inline(always)]
    pub fn or_else(self, later: impl FnOnce() -> Refusals) -> Refusals {
        if self.is_empty() { later() } else { self }
    }

    /// Fails with the first reason that applies.
    #[inline(always)]
    pub fn check(self) -> Result<(), Refusal> {
        if self.is_empty() {
            return Ok(());
        }
        Err(Refusal::ALL[self.0.trailing_zeros() as usize])
    }
}

impl BitOr for Refusals {
    type Output = Refusals;

    #[inline(always)]
    fn bitor(self, other: Refusals) -> Refusals {
        Refusals(self.0 | other.0)
    }
}
