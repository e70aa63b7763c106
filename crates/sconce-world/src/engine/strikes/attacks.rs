//! The strikes that start a fight, one after another.

use std::hint::select_unpredictable;

use sconce_rules::Settings;

use super::fallen::MOST;
use super::{Fallen, Rolling, Scene, Verdict, wound};
use crate::engine::columns::Writable;
use crate::engine::shapes::Shape;
use crate::engine::turns::Turns;
use crate::state::*;

/// Carries out the first of at most [`MOST`] picks, for as long as they are usual Attacks. Returns
/// how many those are.
#[inline(always)]
pub fn attack<const BARE: bool>(
    game: &mut View<Writable<BARE>>,
    turns: Turns,
    shapes: &[Shape],
    fallen: &mut Fallen,
) -> usize {
    fallen.make_room(game, turns.len());
    let (scene, vitals, link) = Scene::of(&mut game.players);
    let [picks, dropped, deaths] =
        attack_each(vitals, link, &scene, &game.globals.settings, (turns, shapes), fallen);
    let tally = &mut game.journal.tally;
    (tally.picks, tally.dropped) = (tally.picks + picks as u64, tally.dropped + dropped as u64);
    tally.exchanges += (picks - dropped) as u64;
    fallen.grow_to(deaths, game.players.vitals, game.players.ledger, game.players.shift);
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
    let (link, scene) = (&mut link[..vitals.len()], scene.with_length(vitals.len()));
    let rolling = Rolling::under(settings);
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
        let edges = [scene.edge(own), scene.edge(other)];
        let Some(first) = rolling.total(edges[0], &vitals[own], entry.luck[0]) else { return true };
        let Some(second) = rolling.total(edges[1], &vitals[other], entry.luck[1]) else {
            return true;
        };
        let lead = first + settings.opening_bonus - second;
        scene.engage(vitals, link, entry.pair());
        let [attacker, defender] = entry.pair().map(|seat| seat.0);
        (fallen.losers[deaths % MOST], fallen.winners[deaths % MOST]) =
            select_unpredictable(lead > 0, (defender, attacker), (attacker, defender));
        let pair = vitals.get_disjoint_mut([own, other]).expect("nobody Attacks themselves");
        deaths += usize::from(wound(pair, edges, lead));
        false
    });
    [stop.unwrap_or(turns.len()), dropped, deaths]
}
