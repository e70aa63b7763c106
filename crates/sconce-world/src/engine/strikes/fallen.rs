//! The deaths of some strikes, which are played together.

use std::slice::from_ref;

use prefetch_index::prefetch_index;
use sconce_rules::luck::lanes::PADDING;

use crate::clauses::death::{self, Harming};
use crate::state::*;

/// The most deaths that can wait.
pub const MOST: usize = 256;

/// The fatal exchanges whose deaths are yet to be played in full. No usual Attack or exchange can
/// notice that, and meanwhile their memory arrives.
pub struct Fallen {
    pub(super) losers: [u32; MOST + PADDING],
    pub(super) winners: [u32; MOST + PADDING],
    pub(super) count: usize,
}

impl Default for Fallen {
    fn default() -> Self {
        Self { losers: [0; _], winners: [0; _], count: 0 }
    }
}

impl Fallen {
    #[inline(always)]
    pub fn die(&mut self, game: &mut View<impl Harming>) {
        if self.count > 0 {
            self.die_each(game);
        }
    }

    /// Plays the deaths now if those of so many more `exchanges` might not fit.
    #[inline(always)]
    pub(super) fn make_room(&mut self, game: &mut View<impl Harming>, exchanges: usize) {
        if self.count + exchanges > MOST {
            self.die_each(game);
        }
    }

    #[inline(never)]
    fn die_each(&mut self, game: &mut View<impl Harming>) {
        for (&loser, &winner) in self.losers[..self.count].iter().zip(&self.winners) {
            death::die(game, Seat(loser), Some(Seat(winner)));
        }
        self.count = 0;
    }

    /// Counts some more, marks their losers as dead, and asks for the memory of their deaths.
    #[inline(always)]
    pub(super) fn grow_to(
        &mut self,
        count: usize,
        vitals: &mut [Vitals],
        ledger: &[Ledger],
        shift: u32,
    ) {
        let row = |seat: u32| seat.wrapping_add(shift) as usize;
        let latest = std::mem::replace(&mut self.count, count)..count;
        for (&loser, &winner) in self.losers[latest.clone()].iter().zip(&self.winners[latest]) {
            vitals[row(loser)].condition = Condition::Dead;
            // A ledger can lie in two cache lines.
            prefetch_index(from_ref(&ledger[row(loser)].deaths), 0);
            prefetch_index(from_ref(&ledger[row(winner)].kills), 0);
            prefetch_index(from_ref(&ledger[row(winner)].points), 0);
        }
    }
}
