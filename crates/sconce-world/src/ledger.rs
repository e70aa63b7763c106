//! Points, macks, kills and deaths (1.7, 5.5).

use bevy_ecs::prelude::*;
use sconce_rules::{Bars, Refusal, ThingId, limits};

use crate::house::Seat;
use crate::{Event, House};

#[derive(Component, Clone, Copy, Debug)]
pub(crate) struct Ledger {
    pub points: i64,
    pub macks: i64,
    pub kills: u64,
    pub deaths: u64,
}

impl Ledger {
    /// Points and macks never fall below 0, and what comes unasked stops at their limit.
    #[inline(always)]
    pub fn earn(&mut self, points: i64, macks: i64) {
        self.points = self.points.saturating_add(points).clamp(0, limits::WEALTH);
        self.macks = self.macks.saturating_add(macks).clamp(0, limits::WEALTH);
    }

    #[inline(always)]
    pub fn score_kill(&mut self, reward: i64) {
        self.kills += 1;
        self.points = (self.points + reward).min(limits::WEALTH);
    }
}

impl House<'_> {
    #[inline]
    pub(crate) fn can_pay(&self, seat: Seat, macks: i64) -> Bars {
        Refusal::CannotAfford
            .when(self.traits(seat).discounted(macks) > self.players.ledger[seat].macks)
    }

    /// Makes a voluntary spend, and returns what it really cost (5.5).
    pub(crate) fn pay(&mut self, seat: Seat, macks: i64) -> i64 {
        let paid = self.traits(seat).discounted(macks);
        self.players.ledger[seat].macks -= paid;
        paid
    }

    pub(crate) fn spend(&mut self, seat: Seat, macks: i64) {
        let paid = self.pay(seat, macks);
        self.tell(|house| Event::Spent { player: house.id(seat), macks, paid });
    }

    fn price(&self, talisman: ThingId) -> Option<i64> {
        self.scenario.thing(talisman).talisman.as_ref()?.price
    }

    pub(crate) fn can_buy(&self, seat: Seat, talisman: ThingId) -> Bars {
        let Some(price) = self.price(talisman) else { return Refusal::NotForSale.when(true) };
        self.can_pay(seat, price) | self.can_hold(seat, talisman) | self.can_be_made()
    }

    pub(crate) fn buy(&mut self, seat: Seat, talisman: ThingId) {
        let paid = self.pay(seat, self.price(talisman).unwrap_or(0));
        self.tell(|house| Event::Bought { player: house.id(seat), talisman, paid });
        self.gain(seat, talisman);
    }
}
