//! Rounds whose order matters: the turns are listed first, and then played in the order of their luck.
//!
//! Where deeds keep to their rooms, a few rooms at a time are sorted and played while their players
//! are in the cache, and the result is that of one order over the whole House.

use std::ops::Range;

use prefetch_index::prefetch_index;
use sconce_rules::{PlayerId, TurnOrder};

use super::columns::{Readable, Writable};
use super::parts::{draw_for_seats, each_wanted, in_parallel, in_parts, in_runs, keep};
use super::trials::{Scratch, Tools};
use crate::clauses::combat::link::other_end;
use crate::clauses::period::{self, Round, Turn};
use crate::clauses::policy::Earlier;
use crate::clauses::reach::Spread;
use crate::state::*;

/// A batch takes rooms until it has this many players, which keeps it in the fastest cache.
const BATCH: usize = 320;
/// In a batch too large for the cache, memory is asked for this many turns ahead.
const AHEAD: usize = 8;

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
    /// The places of its rooms in the index, and the seats in which their players began.
    places: Range<usize>,
    seats: Range<u32>,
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
        (whole.places, whole.seats) = (index.places(), game.seats.clone());
        return whole.list(game, index, scratch, &lister);
    }
    let cut = |part: usize| index.rooms_holding(players * part / parts);
    let runs = agenda.0.iter_mut().enumerate().map(|(at, part)| {
        part.places = cut(at)..cut(at + 1);
        part.seats = index.players_before(part.places.start) as u32
            ..index.players_before(part.places.end) as u32;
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
        let is_whole = self.seats == game.seats;
        let straddles = |place: usize| {
            let seats = index.seats(place..place + 1);
            ![seats[0], seats[seats.len() - 1]].iter().all(|seat| self.seats.contains(&seat.0))
        };
        let mut start = self.places.start;
        while start < self.places.end {
            let full = index.players_before(start) + BATCH;
            let is_last = |&place: &usize| {
                index.players_before(place) >= full || (!is_whole && straddles(place))
            };
            let end = match index.players_before(self.places.end) <= full && is_whole {
                true => self.places.end,
                false => (start..self.places.end).find(is_last).unwrap_or(self.places.end),
            };
            let (places, entries) = if end > start {
                (start..end, &mut self.entries)
            } else {
                (start..start + 1, &mut self.put_off)
            };
            start = places.end;
            lister(game, places, scratch, entries);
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
    play: impl Fn(&mut View<Writable<BARE>>, &Entry) + Sync,
) {
    // Turns go in a drawn order, in which the processor cannot guess what memory comes next. So each
    // asks for that of one of the `following` batch, or in a large batch of a later turn.
    let in_order = |game: &mut View<Writable<BARE>>,
                    scratch: &mut Scratch,
                    entries: &[Entry],
                    following: &[Entry]| {
        let order = scratch.order.sort(entries, game.settings().order == TurnOrder::Drawn);
        let is_large = entries.len() > 16 * BATCH;
        let place = |turn: usize| order.get(turn).map(|&key| key as u32 as usize);
        for (turn, &key) in order.iter().enumerate() {
            // Only a rule can end a game.
            if !BARE && game.is_over() {
                break;
            }
            if let Some(later) = following.get(turn) {
                game.players.prefetch(later.turn.seat);
            } else if is_large
                && let Some((soon, later)) = place(turn + AHEAD).zip(place(turn + 3 * AHEAD))
            {
                prefetch_index(entries, later);
                game.players.prefetch(entries[soon].turn.seat);
                game.players.prefetch(Seat(entries[soon].turn.pick.object));
            }
            play(game, &entries[key as u32 as usize]);
        }
    };
    let by_batches = |game: &mut View<Writable<BARE>>, scratch: &mut Scratch, part: &mut Part| {
        part.batch_ends.iter().fold(0, |start, &end| {
            let following = if end - start > 16 * BATCH { &[] } else { &part.entries[end..] };
            in_order(game, scratch, &part.entries[start..end], following);
            end
        });
    };
    // A story is told in the one order that the rules describe.
    let goes_by_room = spread == Spread::Room && !game.is_heard();
    match &mut tools.agenda.0[..] {
        [whole] if goes_by_room => by_batches(game, tools.scratch, whole),
        [whole] => in_order(game, tools.scratch, &whole.entries, &[]),
        parts => {
            if goes_by_room {
                let runs = parts.iter_mut().map(|part| (Seat(part.seats.end), part));
                in_runs(game.through(Writable::lend), runs, &by_batches);
            }
            let left = parts.iter().flat_map(|part| {
                part.put_off.iter().chain(if goes_by_room { &[] } else { &part.entries[..] })
            });
            in_order(game, tools.scratch, &left.copied().collect::<Vec<_>>(), &[]);
        }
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
    play(game, tools, spread, |game, entry| play_any_turn(game, round, entry.turn, earlier));
}
