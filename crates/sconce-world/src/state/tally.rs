//! How often things have happened in a trial.

use std::mem::offset_of;
use std::ops::AddAssign;

use bevy_ecs::prelude::*;
use sconce_machine::{Field, Region, Width};
use sconce_rules::{Keyword, Refusal};
use zerocopy::{FromBytes, Immutable, IntoBytes, KnownLayout};

use super::components::{ANY_I64, InColumn, Row};

/// Counts of what has happened. They are not part of the state.
#[derive(
    Component, Clone, Debug, Default, PartialEq, Eq, FromBytes, IntoBytes, Immutable, KnownLayout,
)]
#[repr(C)]
pub struct Tally {
    pub exchanges: u64,
    pub deaths: u64,
    /// Refused statements, indexed by [`Refusal`].
    pub(crate) refused: [u64; Refusal::ALL.len()],
    /// Picks that policies made, and those of them that had become illegal by their turn.
    pub(crate) picks: u64,
    pub dropped: u64,
    /// Above 0 if some of these counts come from format 1, which did not count picks.
    pub(crate) uncounted: u64,
    /// Times that `settle` or `next until` hit its bound.
    pub unsettled: u64,
    /// Forced rolls that did not fit their dice.
    pub misfits: u64,
    /// Actions that were drawn by lot because a player could not pass (M7.6).
    pub compelled: u64,
    /// Turns that ran out of the default number of picks (M8.3).
    pub exhausted: u64,
}

impl InColumn for Tally {
    const COLUMN: u8 = 30;
}

impl Row for Tally {}

impl Tally {
    pub(crate) const EXCHANGES: Field = Self::field(offset_of!(Self, exchanges));
    pub(crate) const DEATHS: Field = Self::field(offset_of!(Self, deaths));
    pub(crate) const REFUSED: Field = Self::field(offset_of!(Self, refused));
    pub(crate) const PICKS: Field = Self::field(offset_of!(Self, picks));
    pub(crate) const DROPPED: Field = Self::field(offset_of!(Self, dropped));
    pub(crate) const UNSETTLED: Field = Self::field(offset_of!(Self, unsettled));

    pub(crate) const COMPELLED: Field = Self::field(offset_of!(Self, compelled));
    pub(crate) const EXHAUSTED: Field = Self::field(offset_of!(Self, exhausted));

    const fn field(offset: usize) -> Field {
        let (region, stride) = (Region::Column(Self::COLUMN), size_of::<Self>() as u32);
        Field { region, stride, offset: offset as u32, width: Width::I64, range: ANY_I64 }
    }

    pub fn refuse(&mut self, reason: Refusal, times: u64) {
        self.refused[reason as usize] = self.refused[reason as usize].saturating_add(times);
    }

    /// How many picks were made, if that is known.
    pub fn picks(&self) -> Option<u64> {
        (self.uncounted == 0).then_some(self.picks)
    }

    /// Whether two tallies agree in all that both have counted.
    pub fn agrees_with(&self, other: &Tally) -> bool {
        let is_unknown = self.picks().and(other.picks()).is_none();
        self == other
            || (is_unknown
                && *self == Self { picks: self.picks, uncounted: self.uncounted, ..other.clone() })
    }

    /// Each reason for which something was refused, and how often.
    pub fn refusals(&self) -> impl Iterator<Item = (Refusal, u64)> {
        Refusal::ALL.iter().copied().zip(self.refused).filter(|&(_, count)| count > 0)
    }
}

impl AddAssign<&Tally> for Tally {
    #[inline]
    fn add_assign(&mut self, other: &Tally) {
        let add = |sum: &mut u64, more: u64| *sum = sum.saturating_add(more);
        add(&mut self.exchanges, other.exchanges);
        add(&mut self.deaths, other.deaths);
        add(&mut self.picks, other.picks);
        add(&mut self.uncounted, other.uncounted);
        add(&mut self.dropped, other.dropped);
        add(&mut self.unsettled, other.unsettled);
        add(&mut self.misfits, other.misfits);
        add(&mut self.compelled, other.compelled);
        add(&mut self.exhausted, other.exhausted);
        if other.refused != [0; _] {
            self.refused.iter_mut().zip(other.refused).for_each(|(sum, more)| add(sum, more));
        }
    }
}
