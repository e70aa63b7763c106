//! How a phase is spread over threads, and over runs of seats that fit in the cache.
//!
//! Each thread gets a run of seats to itself. Work that reaches outside its run is put off and
//! done afterwards on the whole House, so the result never depends on where the cuts fall.

use std::cell::RefCell;
use std::thread::LocalKey;

use rayon::prelude::*;

use super::{House, Log, Seat};

/// How many seats are sifted at a time.
const SIFTED: u32 = 512;

impl House<'_> {
    #[inline(always)]
    pub(crate) fn parts(&self) -> usize {
        if self.setup.parts == 1 || self.log.is_attended() { 1 } else { self.setup.parts }
    }

    /// Does `work` on equal runs of seats in parallel, and returns the seats that it put off.
    #[inline(always)]
    pub(crate) fn in_parts(
        &mut self,
        work: impl Fn(&mut House<'_>, &mut Vec<Seat>) + Sync,
    ) -> Vec<Seat> {
        if self.parts() > 1 {
            return self.lend().in_several_parts(work);
        }
        let mut put_off = Vec::new();
        work(self, &mut put_off);
        put_off
    }

    #[inline(never)]
    fn in_several_parts(
        &mut self,
        work: impl Fn(&mut House<'_>, &mut Vec<Seat>) + Sync,
    ) -> Vec<Seat> {
        let (parts, seats) = (self.parts(), self.players.len());
        let ends: Vec<usize> = (1..=parts).map(|part| seats * part / parts).collect();
        let put_off = self.in_runs(&ends, |part, _| {
            let mut put_off = Vec::new();
            work(part, &mut put_off);
            put_off.iter_mut().for_each(|seat| seat.0 += part.players.first);
            put_off
        });
        put_off.concat()
    }

    /// Does `work` in parallel on the runs of seats that end at `ends`.
    pub(crate) fn in_runs<T: Send>(
        &mut self,
        ends: &[usize],
        work: impl Fn(&mut House<'_>, usize) -> T + Sync,
    ) -> Vec<T> {
        let (scenario, setup, common) = (self.scenario, self.setup, self.common);
        let mut rest = self.players.reborrow();
        let runs: Vec<_> =
            ends.iter().map(|end| rest.split_off(end - rest.first as usize)).collect();
        let played = runs.into_par_iter().with_max_len(1).enumerate().map(|(run, players)| {
            let mut log = Log::default();
            (work(&mut House { scenario, setup, common, players, log: &mut log }, run), log)
        });
        let (results, logs): (Vec<T>, Vec<Log>) = played.unzip();
        logs.iter().for_each(|log| self.log.absorb(log));
        results
    }

    /// Has `play` take each seat that is `wanted`. They are marked in a word first, 64 at a time,
    /// so that no branch depends on one player's state.
    #[inline(always)]
    pub(crate) fn each_wanted(
        &mut self,
        wanted: impl Fn(&Self, Seat) -> bool,
        mut play: impl FnMut(&mut House<'_>, Seat),
    ) {
        let (seats, mut start) = (self.players.len() as u32, 0);
        while start < seats {
            let run = start..seats.min(start + u64::BITS);
            let mut marks = run
                .rev()
                .fold(0, |marks: u64, seat| 2 * marks + u64::from(wanted(self, Seat(seat))));
            if marks != 0 {
                let mut house = self.lend();
                while marks != 0 {
                    play(&mut house, Seat(start + marks.trailing_zeros()));
                    marks &= marks - 1;
                }
            }
            start += u64::BITS;
        }
    }

    /// Shows `play` the seats that are `wanted`, a few hundred at a time.
    #[inline(always)]
    pub(crate) fn sift(
        &mut self,
        wanted: impl Fn(&Self, Seat) -> bool,
        mut play: impl FnMut(&mut Self, &[Seat]),
    ) {
        thread_local!(static FOUND: RefCell<Vec<Seat>> = const { RefCell::new(Vec::new()) });
        with_scratch(&FOUND, |found| {
            let seats = self.players.len() as u32;
            for start in (0..seats).step_by(SIFTED as usize) {
                keep((start..seats.min(start + SIFTED)).map(Seat), found, |seat| {
                    wanted(self, seat)
                });
                if !found.is_empty() {
                    play(self, found);
                }
            }
        });
    }
}

/// Fills `kept` with the items that are `wanted`. It takes no branch on them: who is In Combat or
/// dead is as good as random, and a mispredicted branch costs more than an exchange.
#[inline(always)]
pub(crate) fn keep<T: Copy + Default>(
    items: impl ExactSizeIterator<Item = T>,
    kept: &mut Vec<T>,
    wanted: impl FnMut(T) -> bool,
) {
    kept.resize(items.len(), T::default());
    let count = keep_in(items, kept, wanted);
    kept.truncate(count);
}

/// As an argument, `slots` is known to overlap nothing that `wanted` reads, which can then stay in
/// registers. Inlining this early would lose that.
#[inline(never)]
fn keep_in<T: Copy>(
    items: impl Iterator<Item = T>,
    slots: &mut [T],
    mut wanted: impl FnMut(T) -> bool,
) -> usize {
    let mut count = 0;
    for item in items {
        slots[count] = item;
        count += usize::from(wanted(item));
    }
    count
}

/// Replaces `column` by `items`, by the same means as [`keep_in`].
#[inline(always)]
pub(crate) fn refill<T: Copy + Default>(
    column: &mut Vec<T>,
    items: impl ExactSizeIterator<Item = T>,
) {
    #[inline(never)]
    fn write<T>(slots: &mut [T], items: impl Iterator<Item = T>) {
        slots.iter_mut().zip(items).for_each(|(slot, item)| *slot = item);
    }
    column.resize(items.len(), T::default());
    write(column, items);
}

/// Lends this thread's working memory, so that no phase allocates once it is warm.
#[inline(always)]
pub(crate) fn with_scratch<T, R>(
    scratch: &'static LocalKey<RefCell<T>>,
    work: impl FnOnce(&mut T) -> R,
) -> R {
    scratch.with_borrow_mut(work)
}
