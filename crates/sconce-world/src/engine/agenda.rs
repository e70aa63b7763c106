//! Rounds whose order matters: the turns are listed first, and then played in the order of their luck.
//!
//! Where deeds keep to their rooms, a few rooms at a time are sorted and played while their players
//! are in the cache, and the result is that of one order over the whole House.

use std::ops::Range;

use prefetch_index::prefetch_index;
use sconce_rules::{PlayerId, TurnOrder};

use super::batches::{BATCH, RunOfRooms, runs_of_rooms};
use super::columns::{Readable, Writable};
use super::order::Order;
use super::parts::{draw_for_seats, each_wanted, in_parallel, in_parts, in_runs, keep};
use super::trials::{Scratch, Tools};
use crate::clauses::combat::link::other_end;
use crate::clauses::period::{self, Round, Turn};
use crate::clauses::policy::Earlier;
use crate::clauses::reach::Spread;
use crate::state::*;

/// The players of more turns than this do not stay in the cache.
const CACHED: usize = 4_096;

/// A turn, with its luck.
#[derive(Clone, Copy, Debug, Default)]
pub struct Entry {
    pub turn: Turn,
    /// Turns are played from the lowest of these to the highest.
    pub order: u32,
    /// The words of an Attack.
    pub luck: [u32; 2],
}

impl Entry {
    pub fn rank(&self) -> (u32, u32, Seat) {
        (self.order, self.turn.pick.line, self.turn.seat)
    }
}

#[derive(Default)]
pub struct Agenda(Vec<Part>);

/// The turns in a run of rooms.
#[derive(Default)]
struct Part {
    rooms: RunOfRooms,
    entries: Vec<Entry>,
    batch_ends: Vec<usize>,
    /// The turns in rooms that have players outside those seats.
    put_off: Vec<Entry>,
}

/// Lists the turns of the players in some rooms, which are given by their places in the index.
pub trait Lister<const BARE: bool>:
    Fn(&View<Readable<BARE>>, Range<usize>, &mut Scratch, &mut Vec<Entry>) + Sync
{
}

impl<F, const BARE: bool> Lister<BARE> for F where
    F: Fn(&View<Readable<BARE>>, Range<usize>, &mut Scratch, &mut Vec<Entry>) + Sync
{
}

/// Lists the turns of a round. It only reads the game, so any threads can share it.
#[inline(always)]
pub fn list<const BARE: bool>(
    game: &mut View<Readable<BARE>>,
    Tools { parts, room_index, agenda, scratch, .. }: &mut Tools,
    lister: impl Lister<BARE>,
) {
    let (parts, index, players) = (*parts, *room_index, game.seats.len());
    agenda.0.resize_with(parts, Part::default);
    if let [whole] = &mut agenda.0[..] {
        whole.rooms = RunOfRooms { places: index.places(), seats: game.seats.clone() };
        return whole.list(game, index, scratch, &lister);
    }
    let runs =
        agenda.0.iter_mut().zip(runs_of_rooms(index, players, parts)).map(|(part, rooms)| {
            part.rooms = rooms;
            (game.seats.clone(), game.players, part)
        });
    let runs = runs.collect();
    in_parallel(game.through(|players| *players), runs, &|game, scratch, part| {
        part.list(game, index, scratch, &lister)
    });
}

impl Part {
    #[inline(always)]
    fn list<const BARE: bool>(
        &mut self,
        game: &View<Readable<BARE>>,
        index: &RoomIndex,
        scratch: &mut Scratch,
        lister: &impl Lister<BARE>,
    ) {
        self.entries.clear();
        self.batch_ends.clear();
        self.put_off.clear();
        for (places, is_own) in self.rooms.batches(index, game.seats.len()) {
            lister(
                game,
                places,
                scratch,
                if is_own { &mut self.entries } else { &mut self.put_off },
            );
            self.batch_ends.push(self.entries.len());
        }
    }
}

/// Plays the turns that have been listed.
#[inline(always)]
pub fn play<const BARE: bool>(
    game: &mut View<Writable<BARE>>,
    tools: &mut Tools,
    spread: Spread,
    play: &(impl Fn(&mut View<Writable<BARE>>, &Entry) + Sync),
) {
    let in_order = |game: &mut View<Writable<BARE>>, scratch: &mut Scratch, entries: &[Entry]| {
        play_in_turn(game, &mut scratch.order, entries, play)
    };
    let by_batches = |game: &mut View<Writable<BARE>>, scratch: &mut Scratch, part: &mut Part| {
        part.batch_ends.iter().fold(0, |start, &end| {
            in_order(game, scratch, &part.entries[start..end]);
            end
        });
    };
    // A story is told in the one order that the rules describe.
    let goes_by_room = spread == Spread::Room && !game.is_heard();
    match &mut tools.agenda.0[..] {
        [whole] if goes_by_room => by_batches(game, tools.scratch, whole),
        [whole] => in_order(game, tools.scratch, &whole.entries),
        parts => {
            if goes_by_room {
                let runs = parts.iter_mut().map(|part| (Seat(part.rooms.seats.end), part));
                in_runs(game.through(Writable::lend), runs, &by_batches);
            }
            let left = parts.iter().flat_map(|part| {
                part.put_off.iter().chain(if goes_by_room { &[] } else { &part.entries[..] })
            });
            in_order(game, tools.scratch, &left.copied().collect::<Vec<_>>());
        }
    }
}

/// Lists and plays a few rooms at a time, where no turn can bear on what another room lists. Their
/// players then stay in the cache, and no list of all the turns is kept.
#[inline(always)]
pub fn list_and_play<const BARE: bool>(
    game: &mut View<Writable<BARE>>,
    tools: &mut Tools,
    lister: impl Lister<BARE>,
    play: &(impl Fn(&mut View<Writable<BARE>>, &Entry) + Sync),
) {
    let (index, players) = (tools.room_index, game.seats.len());
    let play_rooms = |game: &mut View<Writable<BARE>>, scratch: &mut Scratch, places| {
        let mut entries = std::mem::take(&mut scratch.entries);
        entries.clear();
        lister(&game.through(Writable::readable), places, scratch, &mut entries);
        play_in_turn(game, &mut scratch.order, &entries, play);
        scratch.entries = entries;
    };
    let play_run = |game: &mut View<Writable<BARE>>,
                    scratch: &mut Scratch,
                    (rooms, put_off): &mut (RunOfRooms, Vec<_>)| {
        for (places, is_own) in rooms.batches(index, players) {
            if is_own { play_rooms(game, scratch, places) } else { put_off.push(places) }
        }
    };
    let mut runs: Vec<_> =
        runs_of_rooms(index, players, tools.parts).map(|rooms| (rooms, Vec::new())).collect();
    match &mut runs[..] {
        [whole] => play_run(game, tools.scratch, whole),
        runs => in_runs(
            game.through(Writable::lend),
            runs.iter_mut().map(|run| (Seat(run.0.seats.end), run)),
            &play_run,
        ),
    }
    runs.into_iter()
        .flat_map(|run| run.1)
        .for_each(|places| play_rooms(game, tools.scratch, places));
}

/// Plays some turns in their order, in which the processor cannot guess what memory comes next. So
/// each asks for that of the players two batches on. In a batch too large for the cache, each short
/// run of turns asks for that of the next.
#[inline(never)]
fn play_in_turn<const BARE: bool>(
    game: &mut View<Writable<BARE>>,
    order: &mut Order,
    entries: &[Entry],
    play: &impl Fn(&mut View<Writable<BARE>>, &Entry),
) {
    const RUN: usize = 32;
    let order = order.sort(entries, game.settings().order == TurnOrder::Drawn);
    let is_ahead_cold = entries.len() <= CACHED && game.seats.len() > CACHED;
    let entry = |key: &u64| &entries[*key as u32 as usize];
    for (turn, key) in order.iter().enumerate() {
        // Only a rule can end a game.
        if !BARE && game.is_over() {
            break;
        }
        if entries.len() > CACHED && turn % RUN == 0 {
            let run = |ahead: usize| order.iter().skip(turn + ahead * RUN).take(RUN);
            run(2).for_each(|key| prefetch_index(std::slice::from_ref(&entry(key).turn), 0));
            for Entry { turn, .. } in run(1).map(entry) {
                game.players.prefetch_standing(turn.seat);
                game.players.prefetch_standing(Seat(turn.pick.object));
            }
        } else if is_ahead_cold {
            game.players.prefetch(Seat(entry(key).turn.seat.0 + 2 * BATCH as u32));
        }
        play(game, entry(key));
    }
}

/// A turn's place in the order: its word of luck, or with `order = "listed"` its player's number.
#[inline(always)]
pub fn order_words<'a>(
    game: &View<impl Storage>,
    players: &'a [u32],
    drawn: &'a [u32],
) -> &'a [u32] {
    if game.settings().order == TurnOrder::Drawn { drawn } else { players }
}

/// Plays a round other than that of picks, in whichever way its spread allows.
#[inline(always)]
pub fn play_round(game: &mut View<Writable>, tools: &mut Tools, round: Round, earlier: &Earlier) {
    match tools.setup.plan.spread(game, round) {
        Spread::Alone => play_in_any_order(game, tools, round, earlier),
        spread => play_in_order(game, tools, (round, spread), earlier),
    }
}

#[inline(always)]
pub fn play_in_any_order<const BARE: bool>(
    game: &mut View<Writable<BARE>>,
    tools: &mut Tools,
    round: Round,
    earlier: &Earlier,
) {
    let put_off = in_parts(
        game.through(Writable::lend),
        tools,
        #[inline(always)]
        |part, _, put_off| {
            let has_turn =
                |part: &View<Writable<BARE>>, seat| period::turn(part, round, seat).is_some();
            each_wanted(
                part,
                has_turn,
                #[inline(always)]
                |part, seat| {
                    // A deed can break a link, which writes to both its ends.
                    match period::turn(part, round, seat)
                        .filter(|_| part.seats.contains(&other_end(part, seat).0))
                    {
                        Some(turn) => period::play_turn(part, round, turn, earlier),
                        None => put_off.push(seat),
                    }
                },
            );
        },
    );
    for seat in put_off {
        period::turn(game, round, seat)
            .into_iter()
            .for_each(|turn| period::play_turn(game, round, turn, earlier));
    }
}

#[inline(never)]
fn play_any_turn(game: &mut View<impl WritesAll>, round: Round, turn: Turn, earlier: &Earlier) {
    period::play_turn(game, round, turn, earlier);
}

#[inline(never)]
pub fn play_in_order(
    game: &mut View<Writable>,
    tools: &mut Tools,
    (round, spread): (Round, Spread),
    earlier: &Earlier,
) {
    let index = tools.room_index;
    list(
        &mut game.through(Writable::readable),
        tools,
        |game: &View<Readable>, places, scratch: &mut Scratch, entries: &mut Vec<Entry>| {
            keep(index.seats(places).iter().copied(), &mut scratch.seats, |seat| {
                period::turn(game, round, seat).is_some()
            });
            let (draw, word) = round.order_draw(PlayerId(0), game.globals.period);
            draw_for_seats(game, draw, scratch);
            let turns = scratch.seats.iter().filter_map(|&seat| period::turn(game, round, seat));
            let words = order_words(game, &scratch.players, scratch.blocks.column(word));
            entries.extend(turns.zip(words).map(|(turn, &order)| Entry {
                turn,
                order,
                luck: [0; 2],
            }));
        },
    );
    play(game, tools, spread, &|game: &mut View<Writable>, entry: &Entry| {
        play_any_turn(game, round, entry.turn, earlier)
    });
}
