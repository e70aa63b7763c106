//! Plays one step of a period in every trial. Small games go through one routine for all their
//! trials, and a large one is cut into pieces that stay in the cache and that threads can share.

use std::ops::Range;

use sconce_machine::Column;
use smallvec::SmallVec;

use super::columns::Columns;
use super::parts::Parts;
use super::trials::Trials;
use crate::clauses::combat::link;
use crate::clauses::period;
use crate::clauses::turns::with_order;
use crate::machine::scratch::{list_of, turns};
use crate::machine::*;
use crate::plan::{Plan, Spread};
use crate::state::*;

/// Where players fight, about so many are played at once while the next are prefetched. The processor drops
/// some of a longer burst of prefetches. If rules fail in several rooms, the cuts decide which is told of.
const BATCH: usize = 32;
/// And so many where each lies somewhere else in memory.
const SCATTERED_BATCH: usize = 8;
/// With no more players than this, prefetching each costs more than it spares.
const MOST_IN_CACHE: usize = 40_000;
/// In any other step, so many are played by one call.
const LARGE_BATCH: usize = 128;

impl Trials {
    pub fn play(&mut self, plan: &Plan, columns: &mut Columns, step: Step) {
        self.prepare(plan, columns, step);
        let (trials, is_whole) = (
            self.playing.len(),
            !plan.is_indexed() && self.manner.parts.is_none_or(|parts| parts == 1),
        );
        self.lend(plan, columns, |lent, spare_lists| {
            if is_whole {
                let routine = Family::EveryTrial.of(step.number());
                lent.view(0).call_for_many(
                    routine,
                    &[trials.into()],
                    trials * plan.players().max(1),
                );
                return;
            }
            for trial in self.playing.iter().map(|&trial| trial as usize) {
                lent.memory.lend(SEATS_BY_ROOM, Column::Read(lent.room_indexes[trial].seats()));
                let game = &lent.view(trial);
                if !game.is_over().get() {
                    play_in_parts(game, step, Parts::of(game, self.manner.parts, spare_lists));
                }
            }
        });
    }

    fn prepare(&mut self, plan: &Plan, columns: &mut Columns, step: Step) {
        let (rounds, looks_into_rooms) = (&plan.rounds, plan.rounds.look_into_rooms);
        match step {
            Step::Round(round) if plan.is_indexed() => {
                let is_heard = self.manner.is_heard;
                let spread = |notes: &Notes| period::spread(plan, round, notes, is_heard);
                let is_ordered = columns.rows().iter().any(|notes| spread(notes) != Spread::Alone);
                if is_ordered || (looks_into_rooms && round == Round::Business) {
                    // Picks are made as if nobody had moved yet.
                    let is_blind =
                        |notes: &Notes| round == Round::Picks && spread(notes) == Spread::Room;
                    self.index_rooms(plan, columns, true, |notes| {
                        looks_into_rooms && !is_blind(notes)
                    });
                }
            }
            Step::Setup
            | Step::MorePicks
            | Step::OneByOne
            | Step::Laws
            | Step::Votes
            | Step::Modifiers
                if looks_into_rooms =>
            {
                self.index_rooms(plan, columns, false, |_| true)
            }
            _ => {}
        }
        if step == Step::Round(Round::Business) && rounds.business_reads_others {
            self.remember_players(columns);
        }
    }
}

fn call(game: &View<Now>, routine: Routine, run: Range<usize>) {
    game.call_for_many(routine, &[run.start.into(), run.end.into()], run.len());
}

/// Exchanges reach these columns in no order that the processor can foresee.
fn prefetch(game: &View<Now>, seats: Range<usize>) {
    const WIDEST: usize = 16;
    let first = game.row(seats.start.into()).get() as usize;
    for column in [
        Identity::COLUMN,
        Modifiers::COLUMN,
        Vitals::COLUMN,
        Location::COLUMN,
        Link::COLUMN,
        Ledger::COLUMN,
        Stats::COLUMN,
        Belongings::COLUMN,
        Timers::COLUMN,
        Marks::COLUMN,
    ] {
        if let width @ 1..=WIDEST = game.plan.layout.width(column) as usize {
            game.memory().prefetch(column, width, first..first + seats.len());
        }
    }
}

/// What [`period::play`] does, in pieces.
fn play_in_parts(game: &View<Now>, step: Step, parts: Parts) {
    let (plan, everyone) = (game.plan, 0..game.plan.players());
    call(game, Family::BeforeSeats.of(step.number()), everyone.clone());
    let spread = |round| period::spread(plan, round, &game.own_row(), game.listener().is_some());
    match step {
        Step::Round(round) if spread(round) != Spread::Alone => {
            // A listener hears one order for the whole House.
            match game
                .room_index()
                .filter(|_| spread(round) == Spread::Room && game.listener().is_none())
            {
                Some(index) => play_by_rooms(game, round, index, parts),
                None => play_in_one_order(game, round),
            }
        }
        _ if period::has_work_for_seats(game, step).get() => {
            // Players of many parts may keep one exit open.
            let is_shared = !plan.openers.is_empty() && matches!(step, Step::Round(_));
            let parts = if is_shared { parts.joined() } else { parts };
            parts.play(game, &mut parts.runs(everyone.end, |cut| cut), |game, run| {
                let has_fights = step == Step::Round(Round::Exchanges);
                let size = match game.listener() {
                    // A listener hears some steps in an order of their own, for everyone at once.
                    Some(_) => run.len().max(1),
                    None if has_fights => BATCH,
                    None => LARGE_BATCH,
                };
                for first in run.clone().step_by(size).take_while(|_| !game.is_over().get()) {
                    let batch = first..(first + size).min(run.end);
                    if has_fights {
                        prefetch(game, batch.end..batch.end + BATCH);
                    }
                    call(game, Family::ForSeats.of(step.number()), batch);
                }
            });
        }
        _ => {}
    }
    period::after_seats(game, step);
}

/// The turns of the whole House jump about in memory, so the players of those to come are prefetched,
/// and a batch later those at whom they aim. Taking the room of a move for a seat does no harm.
fn play_in_one_order(game: &View<Now>, round: Round) {
    call(game, Family::ListTurns.of(round as u32), 0..game.plan.players());
    if game.plan.players() <= MOST_IN_CACHE {
        return call(game, Family::PlayTurns.of(round as u32), 0..game.plan.players());
    }
    let fetch = |seat: i64| prefetch(game, seat as usize..seat as usize + 1);
    with_order(game, round, |count| {
        let count = count.get() as usize;
        let batch = |first: usize| first..count.min(first + SCATTERED_BATCH);
        let of_turns = |first, field| {
            let read = move |place: usize| game.load(field, game.load(turns::ORDER, place.into()));
            SmallVec::<[_; SCATTERED_BATCH]>::from_iter(batch(first).map(|place| read(place).get()))
        };
        for first in (0..count).step_by(SCATTERED_BATCH).take_while(|_| !game.is_over().get()) {
            of_turns(first + 2 * SCATTERED_BATCH, turns::SEAT).into_iter().for_each(fetch);
            let next = first + SCATTERED_BATCH;
            match round {
                Round::Picks => of_turns(next, turns::OBJECT).into_iter().for_each(fetch),
                Round::Exchanges => of_turns(next, turns::SEAT)
                    .into_iter()
                    .for_each(|seat| fetch(link::opponent_or(game, seat.into(), seat).get())),
                _ => {}
            }
            call(game, Family::PlaySome.of(round as u32), batch(first));
        }
    });
}

fn play_by_rooms(game: &View<Now>, round: Round, index: &RoomIndex, parts: Parts) {
    let mut runs = parts.runs(game.plan.players(), |cut| index.room_start_from(cut));
    let list =
        |game: &View<Now>, run: Range<usize>| call(game, Family::ListTurns.of(round as u32), run);
    let play =
        |game: &View<Now>, run: Range<usize>| call(game, Family::PlayTurns.of(round as u32), run);
    if round != Round::Picks || game.plan.rounds.picks_keep_to_rooms {
        return parts.play(game, &mut runs, |game, run| {
            let mut has_moves = 0;
            for batch in index.batches(run.clone(), BATCH) {
                // The moves of earlier rooms are hidden, so that the index is still relied on.
                if round == Round::Picks {
                    has_moves |= game.own(Notes::HAS_MOVES).get();
                    game.set_own(Notes::HAS_MOVES, 0);
                }
                if let Some(&next) = index
                    .seats()
                    .get(batch.end)
                    .filter(|_| matches!(round, Round::Picks | Round::Exchanges))
                {
                    prefetch(game, next as usize..next as usize + BATCH);
                }
                list(game, batch.clone());
                play(game, batch);
            }
            game.set_own(Notes::HAS_MOVES, game.own(Notes::HAS_MOVES) | has_moves);
        });
    }
    // Every pick is made before any is carried out.
    let mut listed: Vec<_> = runs.into_iter().map(|run| (run, Vec::new(), 0)).collect();
    let swap = |game: &View<Now>, (_, kept, count): &mut (Range<usize>, Vec<u32>, i64)| {
        game.memory().with_list(list_of(turns::PLACE), |turns| std::mem::swap(turns, kept));
        game.set_register(
            turns::LISTED,
            std::mem::replace(count, game.register(turns::LISTED).get()),
        );
    };
    parts.play(game, &mut listed, |game, part| {
        list(game, part.0.clone());
        swap(game, part);
    });
    parts.play(game, &mut listed, |game, part| {
        swap(game, part);
        play(game, part.0.clone());
    });
}
