//! Points, macks, kills and deaths (1.7, 5.5).

use bevy_ecs::prelude::*;
use sconce_rules::{Bars, Refusal, ThingId, limits};

use crate::house::Seat;
use crate::{Event, House};

#[derive(Component, Clone, Copy, Debug)]
pub(crate) struct Ledger {
    pub points: i64,
    pub macks: i64,
}

#[derive(Clone, Copy)]
pub(crate) enum Count {
    Kills,
    Deaths,
}

/// The latest of each [`Count`], which is carried into the [`Record`] when its byte is full.
/// Deaths strike all over the House, and two bytes a player stay in the cache where sixteen do not.
#[derive(Component, Clone, Copy, Debug, Default)]
pub(crate) struct Score([u8; 2]);

/// Each [`Count`], less what is still in the [`Score`].
#[derive(Component, Clone, Copy, Debug, Default)]
pub(crate) struct Record([u64; 2]);

impl Ledger {
    /// Points and macks never fall below 0, and what comes unasked stops at their limit.
    #[inline(always)]
    pub fn earn(&mut self, points: i64, macks: i64) {
        self.points = self.points.saturating_add(points).clamp(0, limits::WEALTH);
        self.macks = self.macks.saturating_add(macks).clamp(0, limits::WEALTH);
    }
}

impl House<'_> {
    #[inline]
    pub(crate) fn counted(&self, seat: Seat, count: Count) -> u64 {
        let latest = self.players.score[seat].0[count as usize];
        self.players.record[seat].0[count as usize] + u64::from(latest)
    }

    pub(crate) fn set_counts(&mut self, seat: Seat, kills: u64, deaths: u64) {
        self.players.record[seat] = Record([kills, deaths]);
        self.players.score[seat] = Score::default();
    }

    #[inline(always)]
    pub(crate) fn count(&mut self, seat: Seat, count: Count) {
        let latest = &mut self.players.score[seat].0[count as usize];
        *latest = latest.wrapping_add(1);
        if *latest == 0 {
            std::hint::cold_path();
            self.players.record[seat].0[count as usize] += 1 << u8::BITS;
        }
    }

    #[inline(always)]
    pub(crate) fn score_kill(&mut self, killer: Seat, reward: i64) {
        self.count(killer, Count::Kills);
        if reward > 0 {
            self.players.ledger[killer].earn(reward, 0);
        }
    }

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
