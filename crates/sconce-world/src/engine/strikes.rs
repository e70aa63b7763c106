//! A *strike* is an exchange that nobody attends and no rule steps into, made in a loop of its own.
//!
//! This restates `attack` and `exchange` for the usual case, and leaves any other to those clauses.
//! Who wins and who falls is as good as random, so no branch depends on either.

use std::hint::select_unpredictable;

use prefetch_index::prefetch_index;
use sconce_rules::combat::{Edge, damage};
use sconce_rules::luck::Dice;
use sconce_rules::{Halves, Permit, Settings};

use super::columns::{Fighters, Writable};
use super::shapes::{Outline, Shape};
use super::turns::Turns;
use crate::clauses::death::{self, Harming};
use crate::state::*;

/// The most exchanges that are made before the deaths in them are dealt with.
pub const MOST: usize = 128;

/// The loser and the winner of each fatal exchange, by their rows.
pub struct Fallen {
    pairs: [[u32; 2]; MOST],
    count: usize,
}

impl Default for Fallen {
    fn default() -> Self {
        Self { pairs: [[0; 2]; MOST], count: 0 }
    }
}

impl Fallen {
    #[inline(always)]
    fn prefetch(&self, ledger: &[Ledger]) {
        self.pairs[..self.count]
            .as_flattened()
            .iter()
            .for_each(|&row| prefetch_index(ledger, row as usize));
    }

    /// Plays the rest of each death, which no Attack or exchange in between can have noticed.
    #[inline(always)]
    fn die(&mut self, game: &mut View<impl Harming>, shift: u32) {
        for pair in &self.pairs[..std::mem::take(&mut self.count)] {
            let [loser, winner] = pair.map(|row| Seat(row.wrapping_sub(shift)));
            death::die(game, loser, Some(winner));
        }
    }
}

/// The columns that an exchange needs. With one length, a row is checked once for all of them.
struct Duellists<'a> {
    vitals: &'a mut [Vitals],
    modifiers: &'a [Modifiers],
    settings: &'a Settings,
}

impl Duellists<'_> {
    /// The dice of a player to whose Strength formulas add `more`.
    #[inline(always)]
    fn dice(&self, row: usize, more: i32) -> Dice {
        let edge = self.modifiers[row].edge;
        Edge { strength: edge.strength + more, ..edge }.dice(self.vitals[row].health, self.settings)
    }

    /// How far the first player's roll is ahead, unless the dice need more luck than a word each.
    #[inline(always)]
    fn lead(&self, [first, second]: [usize; 2], more: [i32; 2], words: [u32; 2]) -> Option<i32> {
        let dice = [self.dice(first, more[0]), self.dice(second, more[1])];
        let largest = Dice { sides: dice[0].sides.max(dice[1].sides), ..dice[0] };
        largest.is_narrow().then_some(())?;
        let bonus = self.modifiers[first].edge.roll_bonus - self.modifiers[second].edge.roll_bonus;
        Some(dice[0].read(words[0], drop) - dice[1].read(words[1], drop) + bonus)
    }

    /// The loser takes the damage, and is dead at once if that is the last of their Health.
    #[inline(always)]
    fn wound(&mut self, [first, second]: [usize; 2], lead: i32, fallen: &mut Fallen) {
        let winner = select_unpredictable(lead > 0, first, second);
        let loser = first + second - winner;
        let traits =
            [self.modifiers[winner].edge.damage_dealt, self.modifiers[loser].edge.damage_taken];
        let lost = damage(Halves::whole(lead.abs()), traits[0], traits[1]);
        let vitals = &mut self.vitals[loser];
        let left = vitals.health.value - select_unpredictable(lead != 0, lost, Halves::ZERO);
        let falls = left <= Halves::ZERO;
        vitals.health.value = left.max(Halves::ZERO);
        vitals.condition = select_unpredictable(falls, Condition::Dead, vitals.condition);
        fallen.pairs[fallen.count % MOST] = [loser as u32, winner as u32];
        fallen.count += usize::from(falls);
    }
}

/// Does `work` under the settings. It is compiled once more for the usual number of dice.
macro_rules! under_settings {
    ($of_game:expr, |$settings:ident| $work:expr) => {
        match &$of_game {
            settings @ Settings { dice: 3, .. } => {
                let $settings = &Settings { dice: 3, ..*settings };
                $work
            }
            $settings => $work,
        }
    };
}

/// [`Duellists::lead`], for one pair of players, to whose Strength formulas add `more`.
#[inline(always)]
pub fn lead<const BARE: bool>(
    game: &mut View<Writable<BARE>>,
    pair: [Seat; 2],
    more: [i32; 2],
    words: [u32; 2],
) -> Option<i32> {
    let rows = [game.players.row(pair[0]), game.players.row(pair[1])];
    let Writable { vitals, modifiers, .. } = &mut game.players;
    let modifiers = &modifiers[..vitals.len()];
    under_settings!(game.globals.settings, |settings| Duellists { vitals, modifiers, settings }
        .lead(rows, more, words))
}

/// Carries out the first of at most [`MOST`] picks, for as long as they are usual Attacks. Returns
/// how many those are.
#[inline(never)]
pub fn attack<const BARE: bool>(
    game: &mut View<Writable<BARE>>,
    turns: Turns,
    outlines: &[Outline],
    fallen: &mut Fallen,
) -> usize {
    let players = &mut game.players;
    let [picks, dropped] = under_settings!(game.globals.settings, |settings| attack_under(
        settings, players, turns, outlines, fallen
    ));
    let tally = &mut game.journal.tally;
    (tally.picks, tally.dropped) = (tally.picks + picks, tally.dropped + dropped);
    tally.exchanges += picks - dropped;
    fallen.prefetch(game.players.ledger);
    fallen.die(game, game.players.shift);
    picks as usize
}

/// Returns how many picks it has dealt with, and how many of those it has dropped.
#[inline(always)]
fn attack_under<const BARE: bool>(
    settings: &Settings,
    players: &mut Writable<BARE>,
    turns: Turns,
    outlines: &[Outline],
    fallen: &mut Fallen,
) -> [u64; 2] {
    let Writable { shift, vitals, link, modifiers, location, activity, .. } = players;
    let (shift, rows) = (*shift, vitals.len());
    let (link, location) = (&mut link[..rows], &location[..rows]);
    let mut all = Duellists { vitals, modifiers: &modifiers[..rows], settings };
    let (mut picks, mut dropped) = (0, 0);
    for entry in turns.iter() {
        let (attacker, defender) = (entry.turn.seat, Seat(entry.turn.pick.object));
        let pair @ [own, other] =
            [attacker, defender].map(|seat| seat.0.wrapping_add(shift) as usize);
        if !matches!(outlines[entry.turn.pick.line as usize].shape, Shape::Attack(_)) {
            break;
        }
        let is_free = !link[own].exists();
        let is_possible = (all.vitals[own].condition == Condition::Awake)
            & !all.vitals[own].has_attacked
            & all.vitals[other].is_alive()
            & (location[own] == location[other]);
        if is_free & is_possible {
            let is_busy = !activity.is_empty() && activity[own].0.or(activity[other].0).is_some();
            let Some(lead) = all.lead(pair, [0; 2], entry.luck).filter(|_| !is_busy) else { break };
            all.vitals[own].has_attacked = true;
            all.vitals[other].condition = Condition::Awake;
            link[link[other].other_end(defender).0.wrapping_add(shift) as usize] = Link::NONE;
            (link[own], link[other]) =
                (Link::to(defender).with(Link::ATTACKER, true), Link::to(attacker));
            all.wound(pair, lead + settings.opening_bonus, fallen);
        } else if settings.reattack || all.modifiers[own].permits.allow(Permit::Attack) {
            break;
        } else {
            dropped += 1;
        }
        picks += 1;
    }
    [picks, dropped]
}

/// Makes the exchanges of at most [`MOST`] `attackers`, each with two words of luck. Any that is not
/// usual, or whose other end is out of view, is `left` undone.
#[inline(never)]
pub fn exchange<const BARE: bool>(
    game: &mut View<Fighters<BARE>>,
    attackers: &[Seat],
    words: [&[u32]; 2],
    fallen: &mut Fallen,
    left: &mut Vec<Seat>,
) {
    let (players, left_before) = (&mut game.players, left.len());
    under_settings!(game.globals.settings, |settings| exchange_under(
        settings, players, attackers, words, fallen, left
    ));
    game.journal.tally.exchanges += (attackers.len() + left_before - left.len()) as u64;
    fallen.prefetch(game.players.ledger);
    fallen.die(game, game.players.shift);
}

#[inline(always)]
fn exchange_under<const BARE: bool>(
    settings: &Settings,
    Fighters { shift, vitals, link, modifiers, .. }: &mut Fighters<BARE>,
    attackers: &[Seat],
    [first_words, second_words]: [&[u32]; 2],
    fallen: &mut Fallen,
    left: &mut Vec<Seat>,
) {
    let (shift, rows) = (*shift, vitals.len());
    let link = &link[..rows];
    let mut all = Duellists { vitals, modifiers: &modifiers[..rows], settings };
    for (&seat, (&first, &second)) in attackers.iter().zip(first_words.iter().zip(second_words)) {
        let own = seat.0.wrapping_add(shift) as usize;
        let pair = [own, link[own].other_end(seat).0.wrapping_add(shift) as usize];
        for row in pair {
            prefetch_index(all.modifiers, row + 2 * MOST);
            prefetch_index(&*all.vitals, row + 2 * MOST);
        }
        match if pair[1] < rows { all.lead(pair, [0; 2], [first, second]) } else { None } {
            Some(lead) => all.wound(pair, lead, fallen),
            None => left.push(seat),
        }
    }
}
