//! Levels and Abilities (5.1, 5.2).

use sconce_rules::{Refusal, Refusals, ThingId, limits};
use sconce_scenario::{Gauge, Hook, Watched};

use super::hooks::{self, Names};
use super::{gauges, things};
use crate::state::*;

/// Going up one Level costs `level_cost` × (Level + 1) points (5.1).
#[inline(always)]
pub fn refusals_to_level_up(
    game: &View<impl Reads<Character> + Reads<Ledger>>,
    seat: Seat,
) -> Refusals {
    let level = game.get::<Character>(seat).level;
    Refusal::CannotAfford.when(game.settings().level_price(level) > game.get::<Ledger>(seat).points)
        | Refusal::OutOfRange.when(i64::from(level) >= limits::LEVEL)
}

pub fn level_up(game: &mut View<impl WritesAll>, seat: Seat) {
    let before = game.get::<Character>(seat).level;
    let (level, paid) = (before + 1, game.settings().level_price(before));
    game.tell(|| Event::LevelledUp { player: game.id(seat), level, paid });
    gauges::earn(game, seat, Gauge::Points, -paid, Cause::LevelUp);
    set_level(game, seat, level);
}

pub fn set_level(game: &mut View<impl WritesAll>, seat: Seat, level: u16) {
    let before = std::mem::replace(&mut game.get_mut::<Character>(seat).level, level);
    if level != before {
        hooks::raise(game, seat, Hook::Change(Watched::Level), Names::NONE.amount(before.into()));
        things::destroy_excess(game, seat);
    }
}

/// A player with fewer Abilities than their Level may create one of any type (5.2).
#[inline(always)]
pub fn refusals_to_create(game: &View<impl ReadsAll>, seat: Seat, ability: ThingId) -> Refusals {
    if game.get::<Modifiers>(seat).abilities >= game.get::<Character>(seat).level {
        return Refusal::NoSlot.when(true);
    }
    things::refusals_to_make(game, seat, ability)
}

pub fn create(game: &mut View<impl WritesAll>, seat: Seat, ability: ThingId) {
    game.tell(|| Event::Created { player: game.id(seat), ability });
    things::gain(game, seat, ability, 1);
}
