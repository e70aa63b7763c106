//! The deaths of some strikes, which are played together.

use std::hint::select_unpredictable;

use prefetch_index::prefetch_index;

use crate::clauses::death::{self, Harming};
use crate::state::*;

/// The most exchanges that are made before the deaths in them are dealt with.
pub const MOST: usize = 256;

/// The fatal exchanges whose deaths are yet to be played in full. No usual Attack or exchange can
/// notice that, and meanwhile their memory arrives.
pub struct Fallen {
    /// The pair of each, and how far the first of them was ahead.
    pub(super) exchanges: [([Seat; 2], i32); MOST],
    pub(super) count: usize,
}

impl Default for Fallen {
    fn default() -> Self {
        Self { exchanges: [Default::default(); MOST], count: 0 }
    }
}

impl Fallen {
    #[inline(always)]
    pub fn die(&mut self, game: &mut View<impl Harming>) {
        if self.count > 0 {
            self.die_each(game);
        }
    }

    #[inline(never)]
    fn die_each(&mut self, game: &mut View<impl Harming>) {
        for &([first, second], lead) in &self.exchanges[..std::mem::take(&mut self.count)] {
            let (loser, winner) = select_unpredictable(lead > 0, (second, first), (first, second));
            death::die(game, loser, Some(winner));
        }
    }

    /// Counts some more, and asks for their memory.
    #[inline(always)]
    pub(super) fn grow_to(&mut self, count: usize, ledger: &[Ledger], shift: u32) {
        for (pair, _) in &self.exchanges[std::mem::replace(&mut self.count, count)..count] {
            pair.iter()
                .for_each(|seat| prefetch_index(ledger, seat.0.wrapping_add(shift) as usize));
        }
    }
}
