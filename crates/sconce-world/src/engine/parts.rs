//! How a round is spread over threads.
//!
//! Each thread gets a run of seats to itself. Work that reaches outside its run is put off and done
//! afterwards on the whole House, so the result never depends on where the cuts fall.

use std::ops::Range;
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
