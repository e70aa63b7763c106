//! Voluntary spends of macks (5.5).

use sconce_rules::{Refusal, Refusals, ThingId, Trait};
use sconce_scenario::Gauge;

use super::{gauges, modifiers, things};
use crate::state::*;

/// A spend of n ≥ 1 macks costs n − `spend_discount`, and at least 1. A spend of 0 costs 0.
#[inline(always)]
pub fn real_cost(game: &View<impl ReadsAll>, seat: Seat, macks: i64) -> i64 {
    if macks == 0 {
        return 0;
    }
    (macks - i64::from(modifiers::trait_of(game, seat, Trait::SpendDiscount))).max(1)
}

#[inline(always)]
pub fn refusals_to_pay(game: &View<impl ReadsAll>, seat: Seat, macks: i64) -> Refusals {
    Refusal::CannotAfford.when(real_cost(game, seat, macks) > game.get::<Ledger>(seat).macks)
}

/// Makes a spend, and returns what it really cost.
#[inline(always)]
pub fn pay(game: &mut View<impl WritesAll>, seat: Seat, macks: i64, cause: Cause) -> i64 {
    let paid = real_cost(game, seat, macks);
    gauges::earn(game, seat, Gauge::Macks, -paid, cause);
    paid
}

pub fn spend(game: &mut View<impl WritesAll>, seat: Seat, macks: i64) {
    let paid = pay(game, seat, macks, Cause::Spend);
    game.tell(|| Event::Spent { player: game.id(seat), macks, paid });
}

#[inline]
pub fn refusals_to_buy(game: &View<impl ReadsAll>, seat: Seat, talisman: ThingId) -> Refusals {
    let Some(price) = game.scenario.thing(talisman).price else {
        return Refusal::NotForSale.when(true);
    };
    refusals_to_pay(game, seat, price).or_else(|| things::refusals_to_make(game, seat, talisman))
}

pub fn buy(game: &mut View<impl WritesAll>, seat: Seat, talisman: ThingId) {
    let paid =
        pay(game, seat, game.scenario.thing(talisman).price.unwrap_or(0), Cause::Buy(talisman));
    game.tell(|| Event::Bought { player: game.id(seat), talisman, paid });
    things::gain(game, seat, talisman, 1);
}
