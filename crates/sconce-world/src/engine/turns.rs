//! Turns with their luck, and the playing of some in their order.

use std::iter::StepBy;
use std::ops::Range;

use prefetch_index::prefetch_index;
use sconce_rules::TurnOrder;

use super::batches::batch_size;
use super::columns::{GROUP, Writable};
use super::strikes::{Fallen, Strikes};
use super::trials::Scratch;
use crate::clauses::period::Turn;
use crate::state::*;

/// The players of more turns than this do not stay in the cache.
const CACHED: usize = 4_096;
/// How many turns are played between two requests for memory.
const RUN: usize = 32;

/// A turn, with its luck.
#[derive(Clone, Copy, Debug, Default)]
pub struct Entry {
    pub turn: Turn,
    /// Turns are played from the lowest of these to the highest.
    pub order: u32,
    /// The words of an Attack.
    pub luck: [u32; 2],
    /// The word that chooses a target or an exit.
    pub choice: u32,
}

impl Entry {
    /// The actor and their target.
    #[inline(always)]
    pub fn pair(&self) -> [Seat; 2] {
        [self.turn.seat, Seat(self.turn.pick.object)]
    }

    pub fn rank(&self) -> (u32, u32, Seat) {
        (self.order, self.turn.pick.line, self.turn.seat)
    }
}

/// Some turns, in the order in which they are played.
#[derive(Clone, Copy)]
pub struct Turns<'a> {
    entries: &'a [Entry],
    /// The index of each turn's entry, in the low half.
    keys: &'a [u64],
}

impl<'a> Turns<'a> {
    /// `keys` are the places of the `entries` that are played.
    #[inline(always)]
    pub fn new(entries: &'a [Entry], keys: &'a [u64]) -> Self {
        Self { entries, keys }
    }

    #[inline(always)]
    pub fn iter(self) -> impl Iterator<Item = &'a Entry> {
        self.keys.iter().map(|&key| &self.entries[key as u32 as usize])
    }

    #[inline(always)]
    pub fn len(self) -> usize {
        self.keys.len()
    }

    #[inline(always)]
    pub fn after(self, count: usize) -> Self {
        Self { keys: &self.keys[count..], ..self }
    }
}

/// Plays a short run of turns, or as many of them as come before the end of the game.
pub trait Playing<const BARE: bool>:
    Fn(&mut View<Writable<BARE>>, Turns, &mut Fallen) + Sync
{
}

impl<F, const BARE: bool> Playing<BARE> for F where
    F: Fn(&mut View<Writable<BARE>>, Turns, &mut Fallen) + Sync
{
}

/// The memory of the players two batches on, which is asked for a share at a time.
pub struct Ahead {
    groups: StepBy<Range<u32>>,
    share: usize,
}

impl Ahead {
    /// For a batch whose players began in these `seats`, and which is played in so many `steps`.
    #[inline(always)]
    pub fn of<const BARE: bool>(
        game: &View<Writable<BARE>>,
        seats: Range<u32>,
        steps: usize,
    ) -> Self {
        let distance = 2 * batch_size(BARE) as u32;
        let cold = if game.seats.len() > CACHED { distance.min(seats.len() as u32) } else { 0 };
        let groups =
            (seats.start + distance..seats.start + distance + cold).step_by(GROUP as usize);
        Self { share: if cold > 0 { groups.len().div_ceil(steps.max(1)) } else { 0 }, groups }
    }

    #[inline(always)]
    pub fn prefetch<const BARE: bool>(&mut self, players: &Writable<BARE>) {
        for _ in 0..self.share {
            self.groups.next().into_iter().for_each(|first| players.prefetch_group(Seat(first)));
        }
    }
}

/// Plays some turns in their order, in which the processor cannot guess what memory comes next. So
/// each run of turns asks for what is [`Ahead`] of `seats`, where these players began. In a batch too
/// large for the cache, it asks for the memory of the next run.
#[inline(always)]
pub fn play_in_turn<const BARE: bool>(
    game: &mut View<Writable<BARE>>,
    Scratch { order, strikes: Strikes { fallen, .. }, .. }: &mut Scratch,
    (entries, seats): (&[Entry], Range<u32>),
    play: &impl Playing<BARE>,
) {
    let keys = order.sort(entries, game.settings().order == TurnOrder::Drawn);
    let is_ahead_cold = entries.len() <= CACHED && game.seats.len() > CACHED;
    // Requests are lost if too many come at once, and with rules each player has far more memory.
    let length = if is_ahead_cold && !BARE { RUN / 6 } else { RUN };
    let seats = if is_ahead_cold { seats } else { 0..0 };
    let mut ahead = Ahead::of(game, seats, keys.len().div_ceil(length));
    for (number, run) in keys.chunks(length).enumerate() {
        if entries.len() > CACHED {
            prefetch_turns(game, Turns { entries, keys }.after(number * RUN));
        }
        ahead.prefetch(&game.players);
        play(game, Turns { entries, keys: run }, fallen);
    }
    if BARE {
        fallen.die(game);
    }
}

/// Asks for the players of the run after this one, and for the entries of the run after that.
#[inline(never)]
fn prefetch_turns<const BARE: bool>(game: &View<Writable<BARE>>, turns: Turns) {
    let run = |ahead: usize| turns.after(turns.keys.len().min(ahead * RUN)).iter().take(RUN);
    run(2).for_each(|entry| prefetch_index(std::slice::from_ref(entry), 0));
    for Entry { turn, .. } in run(1) {
        game.players.prefetch_standing(turn.seat);
        game.players.prefetch_standing(Seat(turn.pick.object));
    }
}
