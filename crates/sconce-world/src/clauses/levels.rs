//! Levels and Abilities (5.1, 5.2).

use sconce_rules::{Refusal, Refusals, ThingId, limits};
use sconce_scenario::{Gauge, Hook, Setting, Watched};

use super::hooks::{self, Names};
use super::statutes::setting;
use super::{gauges, things};
use crate::machine::*;
use crate::state::*;

/// Going up one Level costs `level_cost` × (Level + 1) points (5.1).
#[inline(always)]
fn price<M: Machine>(game: &View<M>, seat: Int<M>) -> Int<M> {
    setting(game, Setting::LevelCost) * (game.get(Character::LEVEL, seat) + 1)
}

#[inline(always)]
pub fn refusals_to_level_up<M: Machine>(game: &View<M>, seat: Int<M>) -> Refusals<M> {
    Refusal::CannotAfford.when(price(game, seat).above(game.get(Ledger::POINTS, seat)))
        | Refusal::OutOfRange.when(game.get(Character::LEVEL, seat).at_least(limits::LEVEL))
}

pub fn level_up<M: Machine>(game: &View<M>, seat: Int<M>) {
    let (level, paid) = (game.get(Character::LEVEL, seat) + 1, price(game, seat));
    game.tell(|| Event::LevelledUp {
        player: game.id(seat),
        level: level.get() as u16,
        paid: paid.get(),
    });
    gauges::add(game, seat, Gauge::Points, -paid, Cause::LevelUp.code());
    set_level(game, seat, level);
}

pub fn set_level<M: Machine>(game: &View<M>, seat: Int<M>, level: Int<M>) {
    let before = game.get(Character::LEVEL, seat);
    game.when(level.is_not(before), || {
        game.set(Character::LEVEL, seat, level);
        hooks::raise(game, seat, Hook::Change(Watched::Level), || Names::amount(before.over(1)));
        things::destroy_excess(game, seat);
    });
}

/// A player with fewer Abilities than their Level may create one of any type (5.2).
#[inline(always)]
pub fn refusals_to_create<M: Machine>(
    game: &View<M>,
    seat: Int<M>,
    ability: ThingId,
) -> Refusals<M> {
    let has_no_slot =
        game.get(Modifiers::ABILITIES, seat).at_least(game.get(Character::LEVEL, seat));
    game.first_of(Refusal::NoSlot.when(has_no_slot), || {
        things::refusals_to_make(game, seat, ability)
    })
}

pub fn create<M: Machine>(game: &View<M>, seat: Int<M>, ability: ThingId) {
    game.tell(|| Event::Created { player: game.id(seat), ability });
    things::gain(game, seat, ability.0.into(), 1.into());
}
