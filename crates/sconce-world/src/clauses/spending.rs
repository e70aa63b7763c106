//! Voluntary spends of macks (5.5).

use sconce_rules::{Refusal, Refusals, ThingId, Trait};
use sconce_scenario::Gauge;

use super::copies::handing::Way;
use super::{gauges, modifiers, things};
use crate::machine::*;
use crate::state::*;

/// A spend of n ≥ 1 macks costs n − `spend_discount`, and at least 1. A spend of 0 costs 0.
#[inline(always)]
pub fn real_cost<M: Machine>(game: &View<M>, seat: Int<M>, macks: i64) -> Int<M> {
    if macks == 0 {
        0.into()
    } else {
        (-modifiers::trait_of(game, seat, Trait::SpendDiscount) + macks).max(1)
    }
}

#[inline(always)]
pub fn refusals_to_pay<M: Machine>(game: &View<M>, seat: Int<M>, macks: i64) -> Refusals<M> {
    Refusal::CannotAfford.when(real_cost(game, seat, macks).above(game.get(Ledger::MACKS, seat)))
}

/// Makes a spend, and returns what it really cost.
#[inline]
pub fn pay<M: Machine>(game: &View<M>, seat: Int<M>, macks: i64, cause: Cause) -> Int<M> {
    let paid = real_cost(game, seat, macks);
    gauges::add(game, seat, Gauge::Macks, -paid, cause.code());
    paid
}

pub fn spend<M: Machine>(game: &View<M>, seat: Int<M>, macks: i64) {
    let paid = pay(game, seat, macks, Cause::Spend);
    game.tell(|| Event::Spent { player: game.id(seat), macks, paid: paid.get() });
}

#[inline]
pub fn refusals_to_buy<M: Machine>(game: &View<M>, seat: Int<M>, talisman: ThingId) -> Refusals<M> {
    let Some(price) = game.scenario.thing(talisman).price else {
        return Refusal::NotForSale.when(true.into());
    };
    game.first_of(refusals_to_pay(game, seat, price), || {
        things::refusals_to_make(game, seat, talisman)
    })
}

pub fn buy<M: Machine>(game: &View<M>, seat: Int<M>, talisman: ThingId) {
    let paid =
        pay(game, seat, game.scenario.thing(talisman).price.unwrap_or(0), Cause::Buy(talisman));
    game.tell(|| Event::Bought { player: game.id(seat), talisman, paid: paid.get() });
    Way::to(seat).hand(game, talisman.0.into(), 1.into(), &drop);
}
