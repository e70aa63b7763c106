//! How a round is spread over threads.
//!
//! Each thread gets a run of seats to itself. Work that reaches outside its run is put off and done
//! afterwards on the whole House, so the result never depends on where the cuts fall.

use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use rayon::prelude::*;

use super::columns::{Columns, Writable};
use super::trials::{Scratch, Tools};
use crate::state::*;

/// Does `work` on equal runs of seats in parallel, and returns the seats that it put off.
#[inline(always)]
pub fn in_parts<C: Columns>(
    mut game: View<C>,
    tools: &mut Tools,
    work: impl Fn(&mut View<C>, &mut Scratch, &mut Vec<Seat>) + Sync + Copy,
) -> Vec<Seat> {
    if tools.parts > 1 {
        // Lending a copy leaves the compiler free to keep what the original holds in registers.
        return in_equal_parts(View { ..game }, tools.parts, &{ work });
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
    runs: Vec<(Range<u32>, C, &mut T)>,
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

/// A bit for each of at most 64 `items`, which is set if it is `wanted`.
#[inline(always)]
pub fn mask<T>(
    items: impl IntoIterator<Item = T, IntoIter: ExactSizeIterator>,
    wanted: impl Fn(T) -> bool,
) -> u64 {
    let items = items.into_iter();
    let unused = u64::BITS - items.len() as u32;
    let backwards = items.fold(0, |bits, item| 2 * bits + u64::from(wanted(item)));
    backwards.reverse_bits().unbounded_shr(unused)
}

/// Has `play` take each seat that `mask` has set a bit for. It is asked for 64 at a time, so that
/// no branch depends on one player's state.
#[inline(always)]
pub fn each_masked<C: Storage>(
    game: &mut View<C>,
    mask: impl Fn(&View<C>, Range<u32>) -> u64,
    mut play: impl FnMut(&mut View<C>, Seat),
) {
    let (mut start, end) = (game.seats.start, game.seats.end);
    while start < end {
        let mut bits = mask(game, start..end.min(start + u64::BITS));
        while bits != 0 {
            play(game, Seat(start + bits.trailing_zeros()));
            bits &= bits - 1;
        }
        start += u64::BITS;
    }
}

/// The same where no turn bears on the bits of another. Each seat's memory is asked for a while before its turn.
#[inline(always)]
pub fn each_masked_ahead<const BARE: bool>(
    game: &mut View<Writable<BARE>>,
    mask: impl Fn(&View<Writable<BARE>>, Range<u32>) -> u64,
    mut play: impl FnMut(&mut View<Writable<BARE>>, Seat),
) {
    const AHEAD: usize = 8;
    let (mut waiting, mut count) = ([Seat(0); AHEAD], 0);
    each_masked(game, mask, |game, seat| {
        game.players.prefetch_player(seat);
        let due = std::mem::replace(&mut waiting[count % AHEAD], seat);
        count += 1;
        if count > AHEAD {
            play(game, due);
        }
    });
    (count.saturating_sub(AHEAD)..count).for_each(|at| play(game, waiting[at % AHEAD]));
}

/// Fills `kept` with the seats that come with `true`. It takes no branch on them: who is In Combat or
/// dead is as good as random, and a mispredicted branch costs more than an exchange.
#[inline(always)]
pub fn keep(seats: impl ExactSizeIterator<Item = (Seat, bool)>, kept: &mut Vec<Seat>) {
    kept.resize(seats.len(), Seat(0));
    let count = keep_in(seats, kept);
    kept.truncate(count);
}

/// As an argument, `slots` is known to overlap nothing that `seats` reads, which can then stay in
/// registers. Inlining this early would lose that.
#[inline(never)]
fn keep_in(seats: impl Iterator<Item = (Seat, bool)>, slots: &mut [Seat]) -> usize {
    seats.fold(0, |count, (seat, is_wanted)| {
        slots[count] = seat;
        count + usize::from(is_wanted)
    })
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
