//! The strikes that start fights in many rooms at once.

use super::pairs::{MOST, Pairs};
use super::{Scene, Strikes, Verdict, exchange_plainly};
use crate::clauses::combat::link::other_end;
use crate::engine::columns::Writable;
use crate::engine::turns::Entry;
use crate::state::*;

/// Carries out the picks at no more than [`MOST`] `places`, which are Attacks in different rooms.
/// It adds to `unusual` the places of those that it must leave to the clause.
#[inline(always)]
pub fn attack_at_once<const BARE: bool>(
    game: &mut View<Writable<BARE>>,
    (entries, places): (&[Entry], &[u32]),
    has_permits: bool,
    (Strikes { pairs, fallen, unmade }, unusual): (&mut Strikes, &mut Vec<u64>),
) {
    fallen.make_room(game, places.len());
    let (settings, players) = (&game.globals.settings, &mut game.players);
    let is_sure = !has_permits && !settings.reattack && players.activity.is_empty();
    let (scene, vitals, link) = Scene::of(players);
    let (mut usual, known) = ([0; MOST], unusual.len());
    if !is_sure {
        let is_unusual = |&&place: &&u32| {
            let entry = &entries[place as usize];
            matches!(scene.judge(vitals, link, entry, settings.reattack), Verdict::Unusual)
        };
        unusual.extend(places.iter().filter(is_unusual).map(|&place| u64::from(place)));
    }
    let count = keep_usual(&mut usual, (vitals, link, &scene), entries, places);
    engage_each(vitals, link, pairs, &scene, (entries, &usual[..count]));
    let columns = (&mut *players.vitals, &*players.ledger, players.shift);
    let made = pairs.exchange(count, columns, (settings, settings.opening_bonus), (fallen, unmade));

    let (tally, picks) = (&mut game.journal.tally, places.len() - (unusual.len() - known));
    tally.picks += picks as u64;
    tally.dropped += (picks - count) as u64;
    tally.exchanges += made as u64;
    while let Some(attacker) = unmade.pop() {
        exchange_plainly(game, [attacker, other_end(game, attacker)], None);
    }
}

/// Copies to `usual` the places of the usual Attacks, without a branch on each, and counts them.
#[inline(never)]
fn keep_usual(
    usual: &mut [u32; MOST],
    (vitals, link, scene): (&[Vitals], &[Link], &Scene),
    entries: &[Entry],
    places: &[u32],
) -> usize {
    let (link, scene) = (&link[..vitals.len()], scene.with_length(vitals.len()));
    places.iter().fold(0, |count, &place| {
        let rows = scene.rows(&entries[place as usize]);
        usual[count % MOST] = place;
        count + usize::from(scene.may_start(vitals, link, rows) & !scene.is_busy(rows))
    })
}

/// Starts their fights, and puts them among the `pairs`.
#[inline(never)]
fn engage_each(
    vitals: &mut [Vitals],
    link: &mut [Link],
    pairs: &mut Pairs,
    scene: &Scene,
    (entries, places): (&[Entry], &[u32]),
) {
    let (link, scene) = (&mut link[..vitals.len()], scene.with_length(vitals.len()));
    for (at, &place) in (0..MOST).zip(places) {
        let entry = entries[place as usize];
        for (party, row) in scene.rows(&entry).into_iter().enumerate() {
            let player = (entry.pair()[party], entry.luck[party]);
            pairs.put((at, party), player, scene.edge(row), vitals[row].health);
        }
        scene.engage(vitals, link, entry.pair());
    }
}
