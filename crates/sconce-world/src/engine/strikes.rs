//! A *strike* is an exchange that nobody attends and no rule steps into, made in a loop of its own.
//!
//! This restates `attack` and `exchange` for the usual case, and leaves any other to those clauses.
//! Who wins and who falls is as good as random, so no branch depends on either.

use std::hint::select_unpredictable;

use prefetch_index::prefetch_index;
use sconce_rules::combat::{Edge, damage};
use sconce_rules::luck::Sums;
use sconce_rules::{Halves, Permit, Settings};

use super::columns::{Fighters, Writable};
use super::shapes::Shape;
use super::turns::{Entry, Turns};
use crate::clauses::death::{self, Harming};
use crate::state::*;

/// The most exchanges that are made before the deaths in them are dealt with.
pub const MOST: usize = 256;

/// The fatal exchanges whose deaths are yet to be played in full. No usual Attack or exchange can
/// notice that, and meanwhile their memory arrives.
pub struct Fallen {
    /// The pair of each, and how far the first of them was ahead.
    exchanges: [([Seat; 2], i32); MOST],
    count: usize,
}

impl Default for Fallen {
    fn default() -> Self {
        Self { exchanges: [Default::default(); MOST], count: 0 }
    }
}

impl Fallen {
    #[inline(always)]
    pub fn die(&mut self, game: &mut View<impl Harming>) {
        if self.count > 0 {
            self.die_each(game);
        }
    }

    #[inline(never)]
    fn die_each(&mut self, game: &mut View<impl Harming>) {
        for &([first, second], lead) in &self.exchanges[..std::mem::take(&mut self.count)] {
            let (loser, winner) = select_unpredictable(lead > 0, (second, first), (first, second));
            death::die(game, loser, Some(winner));
        }
    }

    /// Counts some more, and asks for their memory.
    #[inline(always)]
    fn grow_to(&mut self, count: usize, ledger: &[Ledger], shift: u32) {
        for (pair, _) in &self.exchanges[std::mem::replace(&mut self.count, count)..count] {
            pair.iter()
                .for_each(|seat| prefetch_index(ledger, seat.0.wrapping_add(shift) as usize));
        }
    }
}

/// The dice of a game.
#[derive(Clone, Copy)]
pub struct Rolling<'a> {
    settings: &'a Settings,
    sums: &'static Sums,
}

impl<'a> Rolling<'a> {
    #[inline(always)]
    pub fn under(settings: &'a Settings) -> Self {
        Self { settings, sums: Sums::of(settings.dice) }
    }

    /// A player's roll with their bonus, unless their dice are too large to look up.
    #[inline(always)]
    pub fn total(self, edge: &Edge, vitals: &Vitals, word: u32) -> Option<i32> {
        Some(self.sums.read(edge.dice(vitals.health, self.settings).sides, word)? + edge.roll_bonus)
    }
}

/// The damage to whoever is behind, and none after a tie.
#[inline(always)]
pub fn loss(lead: i32, [first, second]: [&Edge; 2]) -> Halves {
    let traits = select_unpredictable(
        lead > 0,
        first.damage_dealt + second.damage_taken,
        second.damage_dealt + first.damage_taken,
    );
    let lost = damage(Halves::whole(lead.abs()), traits, Halves::ZERO);
    select_unpredictable(lead != 0, lost, Halves::ZERO)
}

/// The loser takes the damage, and is dead at once if that is the last of their Health. Tells whether it is.
#[inline(always)]
fn wound([first, second]: [&mut Vitals; 2], edges: [&Edge; 2], lead: i32) -> bool {
    let vitals = select_unpredictable(lead > 0, second, first);
    let left = vitals.health.value - loss(lead, edges);
    let falls = left <= Halves::ZERO;
    vitals.health.value = left.max(Halves::ZERO);
    vitals.condition = select_unpredictable(falls, Condition::Dead, vitals.condition);
    falls
}

/// What becomes of a pick to Attack.
pub enum Verdict {
    /// It starts a fight between these rows, and stops no Ordinance.
    Usual([usize; 2]),
    Dropped,
    /// It is left to the clause.
    Unusual,
}

/// The columns that an Attack only reads.
#[derive(Clone, Copy)]
pub struct Scene<'a> {
    shift: u32,
    modifiers: &'a [Modifiers],
    location: &'a [Location],
    activity: &'a [Activity],
}

impl<'a> Scene<'a> {
    /// Also gives the columns that an Attack writes.
    #[inline(always)]
    pub fn of<const BARE: bool>(
        players: &'a mut Writable<BARE>,
    ) -> (Self, &'a mut [Vitals], &'a mut [Link]) {
        let Writable { shift, vitals, link, modifiers, location, activity, .. } = players;
        (Self { shift: *shift, modifiers, location, activity }, vitals, link)
    }

    #[inline(always)]
    fn row(self, seat: Seat) -> usize {
        seat.0.wrapping_add(self.shift) as usize
    }

    #[inline(always)]
    pub fn judge(self, vitals: &[Vitals], link: &[Link], entry: &Entry, reattack: bool) -> Verdict {
        let [own, other] = entry.pair().map(|seat| self.row(seat));
        if !link[own].exists()
            && vitals[other].is_alive()
            && vitals[own].condition == Condition::Awake
            && !vitals[own].has_attacked
            && self.location[own] == self.location[other]
        {
            let is_busy = !self.activity.is_empty()
                && self.activity[own].0.or(self.activity[other].0).is_some();
            if is_busy { Verdict::Unusual } else { Verdict::Usual([own, other]) }
        } else if reattack || self.modifiers[own].permits.allow(Permit::Attack) {
            Verdict::Unusual
        } else {
            Verdict::Dropped
        }
    }

    /// All of a usual Attack but its exchange.
    #[inline(always)]
    pub fn engage(self, vitals: &mut [Vitals], link: &mut [Link], [attacker, defender]: [Seat; 2]) {
        let (own, other) = (self.row(attacker), self.row(defender));
        vitals[own].has_attacked = true;
        vitals[other].condition = Condition::Awake;
        link[self.row(link[other].other_end(defender))] = Link::NONE;
        (link[own], link[other]) =
            (Link::to(defender).with(Link::ATTACKER, true), Link::to(attacker));
    }
}

/// Carries out the first of at most [`MOST`] picks, for as long as they are usual Attacks. Returns
/// how many those are.
#[inline(always)]
pub fn attack<const BARE: bool>(
    game: &mut View<Writable<BARE>>,
    turns: Turns,
    shapes: &[Shape],
    fallen: &mut Fallen,
) -> usize {
    if fallen.count + turns.len() > MOST {
        fallen.die(game);
    }
    let (scene, vitals, link) = Scene::of(&mut game.players);
    let [picks, dropped, deaths] =
        attack_each(vitals, link, &scene, &game.globals.settings, (turns, shapes), fallen);
    let tally = &mut game.journal.tally;
    (tally.picks, tally.dropped) = (tally.picks + picks as u64, tally.dropped + dropped as u64);
    tally.exchanges += (picks - dropped) as u64;
    fallen.grow_to(deaths, game.players.ledger, game.players.shift);
    picks
}

/// Returns how many picks it has dealt with, how many of those it has dropped, and how many have now fallen.
///
/// What is written comes as arguments of its own, which the compiler knows to overlap nothing else.
#[inline(never)]
fn attack_each(
    vitals: &mut [Vitals],
    link: &mut [Link],
    scene: &Scene,
    settings: &Settings,
    (turns, shapes): (Turns, &[Shape]),
    fallen: &mut Fallen,
) -> [usize; 3] {
    // With one length, a row is checked once for all columns.
    let (rows, rolling) = (vitals.len(), Rolling::under(settings));
    let (link, modifiers) = (&mut link[..rows], &scene.modifiers[..rows]);
    let scene = Scene { modifiers, location: &scene.location[..rows], ..*scene };
    let (mut dropped, mut deaths) = (0, fallen.count);
    let stop = turns.iter().position(|entry| {
        if !matches!(shapes[entry.turn.pick.line as usize], Shape::Attack(_)) {
            return true;
        }
        let [own, other] = match scene.judge(vitals, link, entry, settings.reattack) {
            Verdict::Usual(rows) => rows,
            Verdict::Unusual => return true,
            Verdict::Dropped => {
                dropped += 1;
                return false;
            }
        };
        let edges = [&modifiers[own].edge, &modifiers[other].edge];
        let Some(first) = rolling.total(edges[0], &vitals[own], entry.luck[0]) else { return true };
        let Some(second) = rolling.total(edges[1], &vitals[other], entry.luck[1]) else {
            return true;
        };
        let lead = first + settings.opening_bonus - second;
        scene.engage(vitals, link, entry.pair());
        fallen.exchanges[deaths % MOST] = (entry.pair(), lead);
        let pair = vitals.get_disjoint_mut([own, other]).expect("nobody Attacks themselves");
        deaths += usize::from(wound(pair, edges, lead));
        false
    });
    [stop.unwrap_or(turns.len()), dropped, deaths]
}

/// Makes the first exchanges of at most [`MOST`] `attackers`, each with two words of luck, for as long
/// as they are usual and have both ends in view. Returns how many those are.
#[inline(always)]
pub fn exchange<const BARE: bool>(
    game: &mut View<Fighters<BARE>>,
    attackers: &[Seat],
    words: [&[u32]; 2],
    fallen: &mut Fallen,
) -> usize {
    fallen.die(game);
    let Fighters { shift, vitals, link, modifiers, .. } = &mut game.players;
    let (columns, settings) = ((*shift, &**link, *modifiers), &game.globals.settings);
    let [made, deaths] = exchange_each(vitals, columns, settings, attackers, words, fallen);
    game.journal.tally.exchanges += made as u64;
    fallen.grow_to(deaths, game.players.ledger, game.players.shift);
    made
}

/// Returns how many exchanges it has made, and how many have now fallen.
#[inline(never)]
fn exchange_each(
    vitals: &mut [Vitals],
    (shift, link, modifiers): (u32, &[Link], &[Modifiers]),
    settings: &Settings,
    attackers: &[Seat],
    words: [&[u32]; 2],
    fallen: &mut Fallen,
) -> [usize; 2] {
    let (rows, rolling, mut deaths) = (vitals.len(), Rolling::under(settings), fallen.count);
    let (link, modifiers) = (&link[..rows], &modifiers[..rows]);
    let words = words.map(|words| &words[..attackers.len()]);
    let mut make = |at: usize| {
        let own = attackers[at].0.wrapping_add(shift) as usize;
        let defender = link[own].opponent()?;
        let other = defender.0.wrapping_add(shift) as usize;
        for row in [own, other] {
            prefetch_index(modifiers, row + MOST);
            prefetch_index(&*vitals, row + MOST);
        }
        let pair = vitals.get_disjoint_mut([own, other]).ok()?;
        let edges = [&modifiers[own].edge, &modifiers[other].edge];
        let lead = rolling.total(edges[0], pair[0], words[0][at])?
            - rolling.total(edges[1], pair[1], words[1][at])?;
        fallen.exchanges[deaths % MOST] = ([attackers[at], defender], lead);
        deaths += usize::from(wound(pair, edges, lead));
        Some(())
    };
    let made = (0..attackers.len()).find(|&at| make(at).is_none()).unwrap_or(attackers.len());
    [made, deaths]
}
