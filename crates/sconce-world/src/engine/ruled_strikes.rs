//! An exchange that nobody attends, in a scenario with a [`SimpleCombat`].
//!
//! This restates `exchange` and `damage::deal` for those, and leaves any other to the clauses. The
//! exchange is the last part of its deed, so a trigger that only changes stats need not be queued.

use std::hint::select_unpredictable;

use sconce_rules::luck::Lot;
use sconce_rules::{Halves, Trait, combat};
use sconce_scenario::{CombatStep, SimpleChange, SimpleCombat, Steps, slot};

use super::columns::Writable;
use super::simple_steps::{self, holds, write_amount, write_stat};
use super::strikes;
use crate::clauses::damage::halves;
use crate::clauses::death;
use crate::clauses::hooks::{Names, formula_traits};
use crate::clauses::language::hosts::{self, held};
use crate::state::*;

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
        let rules =
            game.scenario.rulebook.simple_combat.as_ref().filter(|_| !BARE && is_usual(game, pair));
        rules.is_some_and(
            #[inline(always)]
            |rules| exchange(game, rules, pair, [lots[0].bits, lots[1].bits], opening).is_some(),
        )
    }
}

#[inline(always)]
fn is_usual<const BARE: bool>(game: &View<Writable<BARE>>, pair: [Seat; 2]) -> bool {
    !game.journal.is_attended()
        && game.journal.deed.lists == 0
        && game.settings().roll.or(game.settings().damage).is_none()
        && game.get::<Activity>(pair[0]).0.is_none()
        && game.get::<Activity>(pair[1]).0.is_none()
}

/// Makes the exchange, or changes nothing and returns `None`.
#[inline(always)]
fn exchange<const BARE: bool>(
    game: &mut View<Writable<BARE>>,
    rules: &SimpleCombat,
    pair @ [first, second]: [Seat; 2],
    words: [u32; 2],
    opening: bool,
) -> Option<()> {
    let strengths = [
        formula_traits(game, first, Trait::Strength),
        formula_traits(game, second, Trait::Strength),
    ];
    let lead = strikes::lead(game, pair, strengths, words)?
        + if opening { game.settings().opening_bonus } else { 0 }
        + formula_traits(game, first, Trait::RollBonus)
        - formula_traits(game, second, Trait::RollBonus);
    let (winner, loser) = select_unpredictable(lead > 0, (first, second), (second, first));
    let (mut amount, mut lists) = (Halves::ZERO, 0);
    if lead != 0 {
        let dealt = game.get::<Modifiers>(winner).edge.damage_dealt
            + Halves(formula_traits(game, winner, Trait::DamageDealt));
        let taken = game.get::<Modifiers>(loser).edge.damage_taken
            + Halves(formula_traits(game, loser, Trait::DamageTaken));
        amount = combat::damage(Halves::whole(lead.abs()), dealt, taken);
        amount = replaced(game, &rules.would_deal, [winner, loser], amount, &mut lists)?;
        amount = replaced(game, &rules.would_take, [loser, winner], amount, &mut lists)?;
    }
    game.journal.tally.exchanges += 1;
    game.journal.deed.lists = lists;
    if amount > Halves::ZERO {
        raise(game, &rules.on_dealing, [winner, loser], amount);
        raise(game, &rules.on_taking, [loser, winner], amount);
        let health = &mut game.get_mut::<Vitals>(loser).health.value;
        *health = (*health - amount).max(Halves::ZERO);
        if *health == Halves::ZERO {
            death::die(game, loser, Some(winner));
        }
    }
    if game.journal.deed.triggers.is_empty() {
        game.journal.deed.lists = 0;
    }
    Some(())
}

#[inline(always)]
fn given(other: Seat, amount: Halves) -> Given {
    Names::NONE.flag(true).other(other).amount(amount.to_f64()).0
}

/// What a player's replacements leave of some damage. `None` if any does more than work that out.
#[inline(always)]
fn replaced(
    game: &View<impl ReadsAll>,
    steps: &[CombatStep],
    [own, other]: [Seat; 2],
    amount: Halves,
    lists: &mut usize,
) -> Option<Halves> {
    if steps.is_empty() || amount <= Halves::ZERO {
        return Some(amount);
    }
    let (mut given, mut is_changed) = (given(other, amount), false);
    for step in steps {
        let Some(copies) = held(game, own, step.host) else { continue };
        given[slot::COPIES as usize] = copies.into();
        *lists += usize::from(step.begins_list);
        if passes(game, own, &given, step) {
            let SimpleChange::Amount { parts, write, ref amount } = step.change else {
                return None;
            };
            write_amount(game, own, &mut given, (write, amount, parts))?;
            is_changed = true;
        }
    }
    let left = given[slot::AMOUNT as usize] * f64::from(Halves::PARTS);
    Some(if is_changed { halves(left as i64) } else { amount })
}

/// Plays a player's triggers at once, until one has to be queued. From then on they all are.
#[inline(always)]
fn raise(
    game: &mut View<impl WritesAll>,
    steps: &[CombatStep],
    [own, other]: [Seat; 2],
    amount: Halves,
) {
    let mut given = given(other, amount);
    for step in steps {
        let Some(copies) = held(game, own, step.host) else { continue };
        given[slot::COPIES as usize] = copies.into();
        let is_settled = game.journal.deed.triggers.is_empty()
            && (!passes(game, own, &given, step) || change_stat(game, own, &given, step).is_some());
        if is_settled {
            game.journal.deed.lists += usize::from(step.begins_list);
        } else if step.begins_list || game.journal.deed.triggers.is_empty() {
            queue(game, own, &given, step);
        }
    }
}

#[inline(always)]
fn passes(game: &View<impl ReadsAll>, own: Seat, given: &Given, step: &CombatStep) -> bool {
    match &step.test {
        Some(test) => holds(game, own, given, test),
        None => true,
    }
}

#[inline(always)]
fn change_stat(
    game: &mut View<impl WritesAll>,
    own: Seat,
    given: &Given,
    step: &CombatStep,
) -> Option<()> {
    let SimpleChange::Stat { column, bounds, write, ref amount } = step.change else { return None };
    write_stat(game, own, given, (column, bounds), (write, amount))
}

#[inline(never)]
fn queue(game: &mut View<impl WritesAll>, seat: Seat, given: &Given, step: &CombatStep) {
    let source = step.host.source(game.room(seat));
    hosts::queue(game, Trigger { list: step.list, seat, source, given: *given });
}
