//! How a round is spread over threads.
//!
//! Each thread gets a run of seats to itself. Work that reaches outside its run is put off and done
//! afterwards on the whole House, so the result never depends on where the cuts fall.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use rayon::prelude::*;

use super::columns::Columns;
use super::trials::{Scratch, Tools};
use crate::state::*;

/// Does `work` on equal runs of seats in parallel, and returns the seats that it put off.
#[inline(always)]
pub fn in_parts<C: Columns>(
    mut game: View<C>,
    tools: &mut Tools,
    work: impl Fn(&mut View<C>, &mut Scratch, &mut Vec<Seat>) + Sync,
) -> Vec<Seat> {
    if tools.parts > 1 {
        return in_equal_parts(game, tools.parts, &work);
    }
    let mut put_off = Vec::new();
    work(&mut game, tools.scratch, &mut put_off);
    put_off
}

type Work<'a, C, T> = &'a (dyn Fn(&mut View<C>, &mut Scratch, &mut T) + Sync);

#[inline(never)]
fn in_equal_parts<C: Columns>(game: View<C>, parts: usize, work: Work<C, Vec<Seat>>) -> Vec<Seat> {
    let (seats, mut put_off) = (game.seats.len(), vec![Vec::new(); parts]);
    let ends = (1..=parts).map(|part| Seat((seats * part / parts) as u32));
    in_runs(game, ends.zip(&mut put_off), work);
    put_off.concat()
}

/// Does `work` in parallel on the runs of seats that end where given, each with an item of its own.
pub fn in_runs<'t, C: Columns, T: Send + 't>(
    mut game: View<C>,
    runs: impl Iterator<Item = (Seat, &'t mut T)>,
    work: Work<C, T>,
) {
    let mut start = 0;
    let runs = runs.map(|(end, item)| {
        (std::mem::replace(&mut start, end.0)..end.0, game.players.split_off(end), item)
    });
    let runs = runs.collect();
    in_parallel(game, runs, work);
}

/// Does `work` in parallel on some seats each, through the columns that are given for them.
pub fn in_parallel<P: Storage, C: Send, T: Send>(
    game: View<P>,
    runs: Vec<(std::ops::Range<u32>, C, &mut T)>,
    work: Work<C, T>,
) {
    let View { scenario, seating, room_index, ref globals, journal, .. } = game;
    let (globals, has_failed) = (&**globals, AtomicBool::new(false));
    let runs: Vec<_> = runs.into_iter().map(|run| (run, journal.for_a_part())).collect();
    let journals = runs.into_par_iter().with_max_len(1).map_init(
        Scratch::default,
        |scratch, ((seats, players, item), mut journal)| {
            if !has_failed.load(Relaxed) {
                let globals = GlobalsAccess::Shared(globals);
                work(
                    &mut View {
                        scenario,
                        seating,
                        room_index,
                        globals,
                        journal: &mut journal,
                        seats,
                        players,
                    },
                    scratch,
                    item,
                );
                has_failed.fetch_or(journal.has_failed(), Relaxed);
            }
            journal
        },
    );
    journals.collect::<Vec<_>>().into_iter().for_each(|part| journal.absorb(part));
}

/// Has `play` take each seat that is `wanted`. They are marked in a word first, 64 at a time, so
/// that no branch depends on one player's state.
#[inline(always)]
pub fn each_wanted<C: Storage>(
    game: &mut View<C>,
    wanted: impl Fn(&View<C>, Seat) -> bool,
    mut play: impl FnMut(&mut View<C>, Seat),
) {
    let (mut start, end) = (game.seats.start, game.seats.end);
    while start < end {
        let mut marks = 0_u64;
        for seat in start..end.min(start + u64::BITS) {
            marks |= u64::from(wanted(game, Seat(seat))) << (seat - start);
        }
        while marks != 0 {
            play(game, Seat(start + marks.trailing_zeros()));
            marks &= marks - 1;
        }
        start += u64::BITS;
    }
}

/// Fills `kept` with the seats that are `wanted`. It takes no branch on them: who is In Combat or
/// dead is as good as random, and a mispredicted branch costs more than an exchange.
#[inline(always)]
pub fn keep(
    seats: impl ExactSizeIterator<Item = Seat>,
    kept: &mut Vec<Seat>,
    wanted: impl Fn(Seat) -> bool,
) {
    kept.resize(seats.len(), Seat(0));
    let count = keep_in(seats, kept, wanted);
    kept.truncate(count);
}

/// As an argument, `slots` is known to overlap nothing that `wanted` reads, which can then stay in
/// registers. Inlining this early would lose that.
#[inline(never)]
fn keep_in(
    seats: impl Iterator<Item = Seat>,
    slots: &mut [Seat],
    wanted: impl Fn(Seat) -> bool,
) -> usize {
    let mut count = 0;
    for seat in seats {
        slots[count] = seat;
        count += usize::from(wanted(seat));
    }
    count
}

/// Draws one block of luck for each of the scratch's seats, in vector lanes.
#[inline(always)]
pub fn draw_for_seats(
    game: &View<impl Reads<Identity>>,
    draw: sconce_rules::luck::Draw,
    scratch: &mut Scratch,
) {
    scratch.players.clear();
    scratch.players.extend(scratch.seats.iter().map(|&seat| game.id(seat).0));
    game.globals.luck.blocks(draw, &scratch.players, &mut scratch.blocks);
}
