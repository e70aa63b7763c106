//! An exchange that nobody attends, under rules that add to its numbers or follow from its damage.
//!
//! This restates `exchange` and `damage::deal` for those, and leaves any other to the clauses. The
//! exchange is the last part of its deed, so its own triggers can run without a turn in the queue.

use std::hint::select_unpredictable;

use sconce_rules::luck::{Dice, Lot};
use sconce_rules::{Halves, RoomId, Trait, combat};
use sconce_scenario::{Gauge, Hook, Steps, Watched};

use super::columns::Writable;
use super::simple_steps;
use crate::clauses::damage::halves;
use crate::clauses::hooks::{self, Names, formula_traits};
use crate::clauses::language::hosts::held;
use crate::clauses::language::steps::{self, Occasion};
use crate::clauses::{death, modifiers};
use crate::state::*;

/// The most lists that are played this way at one moment.
const MOST_LISTS: usize = 8;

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
        !BARE && exchange(game, pair, lots, opening).is_some()
    }
}

/// Makes the exchange, or changes nothing and returns `None`.
#[inline(always)]
pub fn exchange<const BARE: bool>(
    game: &mut View<Writable<BARE>>,
    pair @ [first, second]: [Seat; 2],
    lots: [Lot; 2],
    opening: bool,
) -> Option<()> {
    is_usual(game, pair).then_some(())?;
    let opening_bonus = if opening { game.settings().opening_bonus } else { 0 };
    let lead = total(game, first, lots[0]) + opening_bonus - total(game, second, lots[1]);
    let (winner, loser) = select_unpredictable(lead > 0, (first, second), (second, first));
    let (mut amount, mut lists) = (Halves::ZERO, 0);
    if lead != 0 {
        let dealt = game.get::<Modifiers>(winner).edge.damage_dealt
            + Halves(formula_traits(game, winner, Trait::DamageDealt));
        let taken = game.get::<Modifiers>(loser).edge.damage_taken
            + Halves(formula_traits(game, loser, Trait::DamageTaken));
        amount = combat::damage(Halves::whole(lead.abs()), dealt, taken);
        amount = replaced(game, Hook::WouldDealDamage, [winner, loser], amount, &mut lists)?;
        amount = replaced(game, Hook::WouldTakeDamage, [loser, winner], amount, &mut lists)?;
    }
    game.journal.tally.exchanges += 1;
    game.journal.deed.lists = lists;
    if amount > Halves::ZERO {
        wound(game, [winner, loser], amount);
    }
    Some(())
}

#[inline(always)]
fn is_usual<const BARE: bool>(game: &View<Writable<BARE>>, pair: [Seat; 2]) -> bool {
    let (settings, book) = (game.settings(), &game.scenario.rulebook);
    let steps_in = hooks::has(game, Hook::WouldRoll)
        | hooks::has(game, Hook::WouldDie)
        | hooks::has(game, Hook::Change(Watched::Gauge(Gauge::Health)));
    !(steps_in || game.journal.is_attended() || settings.roll.or(settings.damage).is_some())
        && game.journal.deed.lists == 0
        && book.most_at_one_moment <= MOST_LISTS
        && game.get::<Activity>(pair[0]).0.is_none()
        && game.get::<Activity>(pair[1]).0.is_none()
}

#[inline(always)]
fn total(game: &View<impl ReadsAll>, seat: Seat, lot: Lot) -> i32 {
    let dice = Dice { count: game.settings().dice, sides: modifiers::strength(game, seat) as u32 };
    game.globals.luck.roll(lot, dice, drop)
        + game.get::<Modifiers>(seat).edge.roll_bonus
        + formula_traits(game, seat, Trait::RollBonus)
}

/// What a player's replacements leave of some damage. `None` if any does more than work that out.
#[inline(always)]
fn replaced(
    game: &View<impl ReadsAll>,
    hook: Hook,
    [own, other]: [Seat; 2],
    amount: Halves,
    lists: &mut usize,
) -> Option<Halves> {
    if !hooks::has(game, hook) || amount <= Halves::ZERO {
        return Some(amount);
    }
    let (book, mut left) = (&game.scenario.rulebook, amount.to_f64());
    for &(host, list) in book.at(hook) {
        if let Some(copies) = held(game, own, host) {
            let names = Names::NONE.flag(true).other(other).amount(left).copies(copies);
            left = simple_steps::amount_after(game, &book.lists[list], own, names.0)?;
            *lists += 1;
        }
    }
    Some(halves((left * f64::from(Halves::PARTS)) as i64))
}

/// The triggers are those of the hosts that each has as the blow falls (L6.1). What they raise, and
/// what a death does, joins the queue behind them.
#[inline(always)]
fn wound(game: &mut View<impl WritesAll>, [winner, loser]: [Seat; 2], amount: Halves) {
    let (room, dealing, taking) = (
        game.room(winner),
        due(game, winner, Hook::DealDamage),
        due(game, loser, Hook::TakeDamage),
    );
    let health = &mut game.get_mut::<Vitals>(loser).health.value;
    *health = (*health - amount).max(Halves::ZERO);
    if *health == Halves::ZERO {
        death::die(game, loser, Some(winner));
    }
    let names = Names::NONE.flag(true).amount(amount.to_f64());
    run(game, (Hook::DealDamage, &dealing), (winner, room), names.other(loser));
    run(game, (Hook::TakeDamage, &taking), (loser, room), names.other(winner));
}

#[inline(always)]
fn run(
    game: &mut View<impl WritesAll>,
    (hook, due): (Hook, &[u32]),
    (own, room): (Seat, RoomId),
    names: Names,
) {
    let book = &game.scenario.rulebook;
    for (&(host, list), &copies) in book.at(hook).iter().zip(due) {
        if copies > 0 && !game.journal.has_failed() {
            let (cause, names) = (Cause::Rule(host.source(room)), names.copies(copies));
            steps::run(
                game,
                &book.lists[list],
                Occasion { own: Some(own), cause, names, may_redirect: false },
            );
        }
    }
}

/// How many copies a player has of the host of each list at a moment. The lists are counted.
#[inline(always)]
fn due(game: &mut View<impl WritesAll>, seat: Seat, hook: Hook) -> [u32; MOST_LISTS] {
    let mut due = [0; MOST_LISTS];
    for (copies, &(host, _)) in due.iter_mut().zip(game.scenario.rulebook.at(hook)) {
        *copies = held(game, seat, host).unwrap_or(0);
        game.journal.deed.lists += usize::from(*copies > 0);
    }
    due
}
