//! Attacks and exchanges that nobody attends, in a scenario with a [`SimpleCombat`].
//!
//! This restates `exchange` and `damage::deal` for those, and leaves any other to the clauses. The
//! exchange is the last part of its deed, so a trigger that it cannot notice need not be queued.

mod steps;

use std::hint::select_unpredictable;

use sconce_rules::combat::Edge;
use sconce_rules::luck::Lot;
use sconce_rules::{Halves, Trait, limits};
use sconce_scenario::{CombatTrait, Gauge, Hook, SimpleCombat, Steps, Verb, Watched};

use super::columns::Writable;
use super::simple_steps;
use super::strikes::{self, Rolling, Scene, Verdict};
use super::turns::Entry;
use crate::clauses::death;
use crate::clauses::hooks::{self, formula_traits};
use crate::clauses::language::hosts::held;
use crate::state::*;
use steps::{Happening, raise, replaced};

impl<const BARE: bool> Hastens for Writable<'_, BARE> {
    #[inline(always)]
    fn play_first_steps(
        game: &mut View<Self>,
        list: &Steps,
        own: (Seat, Cause),
        given: &mut Given,
    ) -> Progress {
        simple_steps::play_first(game, list, own, given)
    }

    #[inline(always)]
    fn make_exchange(
        game: &mut View<Self>,
        pair: [Seat; 2],
        lots: [Lot; 2],
        opening: bool,
    ) -> bool {
        let words = [lots[0].bits, lots[1].bits];
        simple_combat(game).is_some_and(|rules| {
            game.journal.deed.lists == 0
                && are_idle(game, pair)
                && exchange(game, rules, pair, words, opening).is_some()
        })
    }
}

#[inline(always)]
fn are_idle<const BARE: bool>(game: &View<Writable<BARE>>, pair: [Seat; 2]) -> bool {
    game.players.activity.is_empty() || pair.iter().all(|&it| game.get::<Activity>(it).0.is_none())
}

/// Tells whether it has made the exchange of a link, as a period opens.
#[inline(always)]
pub fn fight_on(
    game: &mut View<Writable>,
    rules: &SimpleCombat,
    pair: [Seat; 2],
    words: [u32; 2],
) -> bool {
    are_idle(game, pair) && exchange(game, rules, pair, words, false).is_some()
}

#[inline(always)]
pub fn simple_combat<'a, P: Storage>(game: &View<'a, P>) -> Option<&'a SimpleCombat> {
    let is_usual = P::HAS_RULES
        && !game.journal.is_attended()
        && game.settings().roll.or(game.settings().damage).is_none();
    game.scenario.rulebook.simple_combat.as_ref().filter(|_| is_usual)
}

/// The rules of an Attack's exchange, if no rule has to do with the rest of it.
#[inline(always)]
pub fn rules_of_attacks<'a, P: Storage>(game: &View<'a, P>) -> Option<&'a SimpleCombat> {
    let has = |hook| hooks::has(game, hook);
    simple_combat(game)
        .filter(|_| !(has(Hook::Action(Verb::Attack)) || has(Hook::Attacked) || has(Hook::Awaken)))
}

/// Carries out a pick to Attack, or changes nothing and returns `None`.
#[inline(always)]
pub fn attack<const BARE: bool>(
    game: &mut View<Writable<BARE>>,
    rules: &SimpleCombat,
    entry: &Entry,
) -> Option<()> {
    let (scene, vitals, link) = Scene::of(&mut game.players);
    match scene.judge(vitals, link, entry, game.globals.settings.reattack) {
        Verdict::Unusual => return None,
        Verdict::Dropped => game.journal.tally.dropped += 1,
        Verdict::Usual(_) => {
            scene.engage(vitals, link, entry.pair());
            if exchange(game, rules, entry.pair(), entry.luck, true).is_none() {
                strikes::exchange_plainly(game, entry.pair(), Some(entry.luck));
            }
        }
    }
    game.journal.tally.picks += 1;
    Some(())
}

/// Makes the exchange, or changes nothing and returns `None`.
#[inline(never)]
fn exchange<const BARE: bool>(
    game: &mut View<Writable<BARE>>,
    rules: &SimpleCombat,
    [first, second]: [Seat; 2],
    words: [u32; 2],
    opening: bool,
) -> Option<()> {
    let mut edges = [game.get::<Modifiers>(first).edge, game.get::<Modifiers>(second).edge];
    for formula in &rules.formulas {
        let [own, other] = sums(game, [first, second], formula);
        let [own_edge, other_edge] = &mut edges;
        *trait_in(own_edge, formula.which) += own;
        *trait_in(other_edge, formula.which) += other;
    }
    let rolling = Rolling::under(game.settings());
    let lead = rolling.total(&edges[0], game.get(first), words[0])?
        + if opening { game.settings().opening_bonus } else { 0 }
        - rolling.total(&edges[1], game.get(second), words[1])?;
    let (winner, loser) = select_unpredictable(lead > 0, (first, second), (second, first));
    let (amount, mut lists) = (strikes::loss(lead, edges.each_ref()), 0);
    let amount = replaced(game, &rules.would_deal, [winner, loser], amount, &mut lists)?;
    let amount = replaced(game, &rules.would_take, [loser, winner], amount, &mut lists)?;
    game.journal.tally.exchanges += 1;
    if amount > Halves::ZERO {
        raise(game, &rules.on_dealing, Happening::of_damage([winner, loser], amount), &mut lists);
        raise(game, &rules.on_taking, Happening::of_damage([loser, winner], amount), &mut lists);
        let health = &mut game.get_mut::<Vitals>(loser).health.value;
        *health = (*health - amount).max(Halves::ZERO);
        if *health == Halves::ZERO {
            lists += die(game, rules, [loser, winner]);
        }
    }
    // The lists that were played at once count toward the limit of a deed that goes on.
    if game.journal.deed.lists > 0 {
        game.journal.deed.lists += lists;
    }
    Some(())
}

/// What a formula adds to a trait of each player's.
#[inline(always)]
fn sums(game: &View<impl ReadsAll>, [first, second]: [Seat; 2], formula: &CombatTrait) -> [i32; 2] {
    let CombatTrait { which, parts, stat } = *formula;
    let Some((host, column)) = stat else {
        return [sum_formulas(game, first, which), sum_formulas(game, second, which)];
    };
    let copies = [held(game, first, host).unwrap_or(0), held(game, second, host).unwrap_or(0)];
    let stat = |seat| game.get::<Stats>(seat).0[column].clamp(-limits::TRAIT, limits::TRAIT) as i32;
    [stat(first) * parts * copies[0] as i32, stat(second) * parts * copies[1] as i32]
}

#[inline(always)]
fn trait_in(edge: &mut Edge, which: Trait) -> &mut i32 {
    match which {
        Trait::Strength => &mut edge.strength,
        Trait::RollBonus => &mut edge.roll_bonus,
        Trait::DamageDealt => &mut edge.damage_dealt.0,
        Trait::DamageTaken => &mut edge.damage_taken.0,
        _ => unreachable!("no other trait bears on an exchange"),
    }
}

#[inline(never)]
fn sum_formulas(game: &View<impl ReadsAll>, seat: Seat, which: Trait) -> i32 {
    formula_traits(game, seat, which)
}

/// Returns how many lists were played at once.
#[inline(never)]
fn die<const BARE: bool>(
    game: &mut View<Writable<BARE>>,
    rules: &SimpleCombat,
    [loser, winner]: [Seat; 2],
) -> usize {
    let mut lists = 0;
    if hooks::has(game, Hook::Change(Watched::Gauge(Gauge::Points))) {
        death::die(game, loser, Some(winner));
    } else {
        raise(game, &rules.on_dying, Happening::of_death([loser, winner]), &mut lists);
        raise(game, &rules.on_killing, Happening::of_death([winner, loser]), &mut lists);
        death::die(&mut game.through(Writable::fighters), loser, Some(winner));
    }
    lists
}
