//! Recovery: sleep, rest, respawning and income (step 5 of a period).

use sconce_rules::{Death, Halves};
use sconce_scenario::Gauge;

use crate::house::{Seat, Table};
use crate::meters::Condition;
use crate::{Cause, Event, House, Phase};

pub(crate) fn recover(mut table: Table) {
    table.each_trial(Phase::Recovery, |seated| {
        seated.house().in_parts(|part, _| {
            // Rest comes before respawning, so whoever lives again does not also heal.
            if part.settings().rest_heal > Halves::ZERO {
                part.rest();
            }
            part.sift(
                |part, seat| part.condition(seat) != Condition::Awake,
                |part, seats| seats.iter().for_each(|&seat| part.rouse(seat)),
            );
            part.pay_income();
        });
    });
}

impl House<'_> {
    fn rest(&mut self) {
        let heal = self.settings().rest_heal.into();
        self.sift(
            |house, seat| house.is_alive(seat) & !house.in_combat(seat),
            |house, seats| {
                seats
                    .iter()
                    .for_each(|&seat| house.shift(seat, Gauge::Health, heal, Cause::Rest, None))
            },
        );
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
