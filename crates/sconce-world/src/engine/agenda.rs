//! Rounds whose order matters: the turns are listed first, and then played in the order of their luck.
//!
//! Where deeds keep to their rooms, a few rooms at a time are sorted and played while their players
//! are in the cache, and the result is that of one order over the whole House.

use std::ops::Range;

use sconce_rules::{PlayerId, TurnOrder};

use super::batches::{BATCH, RunOfRooms, first_seats, runs_of_rooms};
use super::columns::{Column, Readable, Writable};
use super::masks::{each_masked_ahead, keep, mask, mask_one_by_one};
use super::parts::{draw_for_seats, in_parallel, in_parts, in_runs};
use super::shortcuts::Shortcuts;
use super::sieve::{self, Lines};
use super::trials::{Scratch, Tools};
use super::turns::{Entry, Playing, Turns, play_in_turn};
use super::waves;
use crate::clauses::combat::link::other_end;
use crate::clauses::period::{self, Round, Turn};
use crate::clauses::policy::Earlier;
use crate::clauses::reach::Spread;
use crate::state::*;

#[derive(Default)]
pub struct Agenda(Vec<Part>);

/// The turns in a run of rooms.
#[derive(Default)]
struct Part {
    rooms: RunOfRooms,
    entries: Vec<Entry>,
    /// Where each batch ends among the entries, and the seats in which its players began.
    batches: Vec<(usize, Range<u32>)>,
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
    if agenda.0.len() != parts {
        agenda.0.resize_with(parts, Part::default);
    }
    if let [whole] = &mut agenda.0[..] {
        if players <= BATCH {
            whole.entries.clear();
            return lister(game, index.places(), scratch, &mut whole.entries);
        }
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
        self.batches.clear();
        self.put_off.clear();
        for (places, is_own) in self.rooms.batches::<BARE>(index, game.seats.len()) {
            lister(
                game,
                places.clone(),
                scratch,
                if is_own { &mut self.entries } else { &mut self.put_off },
            );
            self.batches.push((self.entries.len(), first_seats(index, &places)));
        }
    }
}

/// Plays the turns that have been listed.
#[inline(always)]
pub fn play<const BARE: bool>(
    game: &mut View<Writable<BARE>>,
    tools: &mut Tools,
    spread: Spread,
    play: &impl Playing<BARE>,
) {
    let shortcuts = &tools.setup.shortcuts;
    let by_batches = |game: &mut View<Writable<BARE>>, scratch: &mut Scratch, part: &mut Part| {
        part.batches.iter().fold(0, |start, (end, seats)| {
            play_batch(
                game,
                scratch,
                (&part.entries[start..*end], seats.clone()),
                (shortcuts, play),
            );
            *end
        });
    };
    let in_order = |game: &mut View<Writable<BARE>>, scratch: &mut Scratch, entries: &[Entry]| {
        play_in_turn(game, scratch, (entries, 0..0), play)
    };
    // A story is told in the one order that the rules describe.
    let goes_by_room = spread == Spread::Room && !game.is_heard();
    match &mut tools.agenda.0[..] {
        [whole] if goes_by_room && game.seats.len() > BATCH => {
            by_batches(game, tools.scratch, whole)
        }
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
    play: &impl Playing<BARE>,
) {
    let (index, players) = (tools.room_index, game.seats.len());
    let shortcuts = &tools.setup.shortcuts;
    let play_rooms = |game: &mut View<Writable<BARE>>, scratch: &mut Scratch, places| {
        // In a bare round the choosing has just brought these players in, and more requests gain nothing.
        let seats = if BARE { 0..0 } else { first_seats(index, &places) };
        let mut entries = std::mem::take(&mut scratch.entries);
        entries.clear();
        lister(&game.through(Writable::readable), places, scratch, &mut entries);
        play_batch(game, scratch, (&entries, seats), (shortcuts, play));
        scratch.entries = entries;
    };
    let play_run = |game: &mut View<Writable<BARE>>,
                    scratch: &mut Scratch,
                    (rooms, put_off): &mut (RunOfRooms, Vec<_>)| {
        for (places, is_own) in rooms.batches::<BARE>(index, players) {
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

/// Plays the turns of a few rooms, where deeds keep to their rooms.
#[inline(always)]
fn play_batch<const BARE: bool>(
    game: &mut View<Writable<BARE>>,
    scratch: &mut Scratch,
    (entries, seats): (&[Entry], Range<u32>),
    (shortcuts, play): (&Shortcuts, &impl Playing<BARE>),
) {
    if !(BARE && waves::play(game, scratch, (entries, seats.clone()), (shortcuts, play))) {
        play_in_turn(game, scratch, (entries, seats), play);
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
    let (shortcuts, kept) = (&tools.setup.shortcuts, tools.lines);
    let is_whole = tools.parts == 1;
    if game.seats.len() <= 64
        && may_have_deeds(game, (round, shortcuts, kept), game.seats.clone()) == 0
    {
        return;
    }
    let put_off = in_parts(
        game.through(Writable::lend),
        tools,
        #[inline(always)]
        move |part, _, put_off| {
            each_masked_ahead(
                part,
                |part, seats| may_have_deeds(part, (round, shortcuts, kept), seats),
                |players, seat| players.prefetch_turn(seat, round),
                #[inline(never)]
                |part, seat| {
                    // A deed can break a link, which writes to both its ends.
                    match period::turn(part, round, seat)
                        .filter(|_| is_whole || part.seats.contains(&other_end(part, seat).0))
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

/// A bit for each of these seats whose turn may come to anything, where no turn bears on another.
/// `kept` is from the sieve.
#[inline(always)]
fn may_have_deeds<const BARE: bool>(
    game: &View<Writable<BARE>>,
    (round, shortcuts, kept): (Round, &Shortcuts, &[Lines]),
    seats: Range<u32>,
) -> u64 {
    match (round, shortcuts.holds_needed(round)) {
        (_, Some(holds)) => {
            mask(game.players.run_and_prefetch(&seats), |it: &Modifiers| it.holds & holds)
        }
        (Round::RoomEffects, _) => mask_one_by_one(game.players.run(&seats), |it: &Location| {
            shortcuts.has_effects[it.0.index()]
        }),
        (Round::Business, _) => sieve::have_lines(kept, seats),
        _ => mask_one_by_one(seats, |seat| period::turn(game, round, Seat(seat)).is_some()),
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
            let has_turn = |&seat: &Seat| (seat, period::turn(game, round, seat).is_some());
            keep(index.seats(places).iter().map(has_turn), &mut scratch.seats);
            let (draw, word) = round.order_draw(PlayerId(0), game.globals.period);
            draw_for_seats(game, draw, scratch);
            let turns = scratch.seats.iter().filter_map(|&seat| period::turn(game, round, seat));
            let words = order_words(game, &scratch.players, scratch.blocks.column(word));
            entries.extend(turns.zip(words).map(|(turn, &order)| Entry {
                turn,
                order,
                ..Entry::default()
            }));
        },
    );
    play(game, tools, spread, &|game: &mut View<Writable>, turns: Turns, _: &mut _| {
        for entry in turns.iter() {
            if !game.is_over() {
                play_any_turn(game, round, entry.turn, earlier);
            }
        }
    });
}
