//! Recovery: sleep, rest, respawning and income (step 5 of a period).

use std::hint::select_unpredictable;

use sconce_rules::combat::health_gained;
use sconce_rules::{Death, Halves};
use sconce_scenario::Gauge;

use crate::house::{Seat, Table};
use crate::meters::Condition;
use crate::{Cause, Event, House, Phase};

pub(crate) fn recover(mut table: Table) {
    table.each_trial(
        Phase::Recovery,
        #[inline(always)]
        |seated| {
            seated.house().in_parts(
                #[inline(always)]
                |part, _| {
                    // Rest comes before respawning, so whoever lives again does not also heal.
                    if part.settings().rest_heal > Halves::ZERO {
                        part.lend().rest();
                    }
                    part.each_wanted(
                        |part, seat| part.condition(seat) != Condition::Awake,
                        |part, seat| part.rouse(seat),
                    );
                    part.pay_income();
                },
            );
        },
    );
}

impl House<'_> {
    /// A gain leads to nothing else, so unless it must be told it needs no branch.
    #[inline(never)]
    fn rest(&mut self) {
        let heal = self.settings().rest_heal;
        let rests = |house: &House<'_>, seat| house.is_alive(seat) & !house.in_combat(seat);
        if self.log.listening {
            return self.each_wanted(rests, |house, seat| {
                house.shift(seat, Gauge::Health, heal.into(), Cause::Rest, None)
            });
        }
        self.players.assert_even();
        for seat in self.seats() {
            let gain = health_gained(heal, self.players.modifiers[seat].health_gain);
            let gain = select_unpredictable(rests(self, seat), gain, Halves::ZERO);
            self.players.health[seat].0.shift(gain);
        }
    }

    #[inline(always)]
    fn rouse(&mut self, seat: Seat) {
        if self.is_alive(seat) {
            self.sleep_on(seat);
        } else if self.settings().death == Death::Respawn {
            self.respawn(seat);
        }
    }

    fn sleep_on(&mut self, seat: Seat) {
        self.shift(seat, Gauge::Alertness, self.settings().sleep_gain.into(), Cause::Sleep, None);
        let alertness = self.players.mind[seat].alertness;
        if alertness.value >= self.settings().wake_at || alertness.is_full() {
            self.wake(seat, None);
        }
    }

    /// The new Health is not a gain, so no trait adds to it.
    #[inline(always)]
    fn respawn(&mut self, seat: Seat) {
        let settings = self.settings();
        if let Some(room) = settings.respawn_room {
            self.relocate(seat, room, Some(Cause::Respawn));
        }
        let health = &mut self.players.health[seat].0;
        health.value = settings.respawn_health.min(health.maximum);
        let health = health.value;
        self.players.status[seat].condition = Condition::Awake;
        self.tell(|house| Event::Respawned { player: house.id(seat), health });
    }

    #[inline(always)]
    fn pay_income(&mut self) {
        let (points, macks) = (self.settings().points_income, self.settings().macks_income);
        if points > 0 || macks > 0 {
            self.players.ledger.iter_mut().for_each(|ledger| ledger.earn(points, macks));
            self.tell(|_| Event::Income { points, macks });
        }
    }
}
