//! The strikes that start a fight.

use sconce_rules::{Permit, Settings};

use super::{Fallen, MOST, Rolling, wound};
use crate::engine::columns::Writable;
use crate::engine::shapes::Shape;
use crate::engine::turns::{Entry, Turns};
use crate::state::*;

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
