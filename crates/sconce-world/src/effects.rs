//! Effects: gains and losses that come from anything but an exchange (4.6).

use sconce_rules::combat::{damage, health_gained};
use sconce_rules::{Halves, Keyword, limits};
use sconce_scenario::{Effects, Gauge};

use crate::house::Seat;
use crate::{Cause, Event, House};

impl House<'_> {
    /// Applies `effects` in their order. `from` is the player who aims them at another.
    pub(crate) fn affect(
        &mut self,
        seat: Seat,
        effects: &Effects,
        cause: Cause,
        from: Option<Seat>,
    ) {
        for (&gauge, amount) in Gauge::ALL.iter().zip(effects.amounts) {
            self.shift(seat, gauge, amount, cause, from);
        }
        if let Some(room) = effects.move_to.filter(|_| self.is_alive(seat)) {
            self.relocate(seat, room, Some(cause));
        }
    }

    /// Applies one effect, in the steps of its gauge. None touches a dead player.
    #[inline(always)]
    pub(crate) fn shift(
        &mut self,
        seat: Seat,
        gauge: Gauge,
        amount: i64,
        cause: Cause,
        from: Option<Seat>,
    ) {
        if amount == 0 || !self.is_alive(seat) {
            return;
        }
        let before = self.gauge(seat, gauge);
        // Anything larger does the same to a meter, whatever the traits, and would not fit.
        let small = amount.clamp(-8 * limits::TRAIT_LOAD, 8 * limits::TRAIT_LOAD) as i32;
        match gauge {
            Gauge::Health => {
                let change = self.health_change(seat, Halves(small), from);
                self.players.health[seat].0.shift(change);
            }
            Gauge::Calm => self.players.mind[seat].calm.shift(small),
            Gauge::Alertness => self.players.mind[seat].alertness.shift(small),
            Gauge::Points => self.players.ledger[seat].earn(amount, 0),
            Gauge::Macks => self.players.ledger[seat].earn(0, amount),
        }
        let after = self.gauge(seat, gauge);
        if after != before || cause == Cause::Referee {
            self.tell(|house| Event::Changed {
                player: house.id(seat),
                gauge,
                before,
                after,
                cause,
            });
        }
        self.follow_up(seat, gauge, amount < 0, from);
    }

    #[inline(always)]
    fn health_change(&self, seat: Seat, amount: Halves, from: Option<Seat>) -> Halves {
        let modifiers = &self.players.modifiers;
        match from {
            _ if amount > Halves::ZERO => health_gained(amount, modifiers[seat].health_gain),
            Some(dealer) => -damage(-amount, &modifiers[dealer].edge, &modifiers[seat].edge),
            None => amount,
        }
    }

    /// What follows once a gauge has changed: death (1.9), sleep (1.10), and fresh modifiers.
    #[inline(always)]
    pub(crate) fn follow_up(
        &mut self,
        seat: Seat,
        gauge: Gauge,
        lowered: bool,
        from: Option<Seat>,
    ) {
        let emptied = lowered && self.gauge(seat, gauge) == 0 && self.is_alive(seat);
        match gauge {
            Gauge::Health if emptied => self.die(seat, from),
            Gauge::Alertness if emptied => {
                self.refresh(seat);
                self.fall_asleep(seat);
            }
            Gauge::Calm | Gauge::Alertness => self.refresh(seat),
            Gauge::Health | Gauge::Points | Gauge::Macks => {}
        }
    }

    #[inline(always)]
    pub(crate) fn gauge(&self, seat: Seat, gauge: Gauge) -> i64 {
        match gauge {
            Gauge::Health => self.players.health[seat].0.value.into(),
            Gauge::Calm => self.players.mind[seat].calm.value.into(),
            Gauge::Alertness => self.players.mind[seat].alertness.value.into(),
            Gauge::Points => self.players.ledger[seat].points,
            Gauge::Macks => self.players.ledger[seat].macks,
        }
    }
}
