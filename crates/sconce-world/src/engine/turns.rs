//! Turns with their luck, and the playing of some in their order.

use std::ops::Range;

use prefetch_index::prefetch_index;
use sconce_rules::TurnOrder;

use super::batches::BATCH;
use super::columns::{GROUP, Writable};
use super::strikes::Fallen;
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

/// Plays some turns in their order, in which the processor cannot guess what memory comes next. So
/// each run of turns asks for its share of the memory two batches on from `seats`, where these
/// players began. In a batch too large for the cache, it asks for that of the next run.
#[inline(always)]
pub fn play_in_turn<const BARE: bool>(
    game: &mut View<Writable<BARE>>,
    Scratch { order, fallen, .. }: &mut Scratch,
    (entries, seats): (&[Entry], Range<u32>),
    play: &impl Playing<BARE>,
) {
    let keys = order.sort(entries, game.settings().order == TurnOrder::Drawn);
    let is_ahead_cold = entries.len() <= CACHED && game.seats.len() > CACHED;
    // Requests are lost if too many come at once, and with rules each player has far more memory.
    let length = if is_ahead_cold && !BARE { RUN / 6 } else { RUN };
    let ahead = seats.start + 2 * BATCH as u32;
    let cold = if is_ahead_cold { seats.len().min(2 * BATCH) } else { 0 };
    let mut groups = (ahead..ahead + cold as u32).step_by(GROUP as usize);
    let share = if is_ahead_cold { (groups.len() * length).div_ceil(keys.len().max(1)) } else { 0 };
    for (number, run) in keys.chunks(length).enumerate() {
        if entries.len() > CACHED {
            prefetch_turns(game, Turns { entries, keys }.after(number * RUN));
        }
        groups.by_ref().take(share).for_each(|first| game.players.prefetch_group(Seat(first)));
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
