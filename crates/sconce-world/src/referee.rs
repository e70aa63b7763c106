//! What the referee can do: `set`, `adjust` and `transfer`.

use std::ops::RangeInclusive;

use sconce_rules::{Bars, Halves, Refusal, ThingId, limits};
use sconce_scenario::{Edit, Gauge, Order};

use crate::house::Seat;
use crate::meters::Condition;
use crate::{Cause, Event, House};

fn within(value: i64, range: RangeInclusive<i64>) -> Result<(), Refusal> {
    Refusal::OutOfRange.when(!range.contains(&value)).check()
}

impl House<'_> {
    /// Carries out an order from a script, or refuses it and changes nothing.
    pub(crate) fn obey(&mut self, seat: Seat, order: Order) -> Result<(), Refusal> {
        match order {
            Order::Act(action) => {
                self.act(seat, action.map(|target| self.seat_of(target), |room| room), None)
            }
            Order::Set(edit) => self.set(seat, edit),
            Order::Adjust(gauge, amount) => self.adjust(seat, gauge, amount),
            Order::Transfer(thing, owner) => {
                self.transfer(seat, thing, owner.map(|owner| self.seat_of(owner)))
            }
        }
    }

    fn set(&mut self, seat: Seat, edit: Edit) -> Result<(), Refusal> {
        match edit {
            Edit::Gauge(gauge, value) => within(value, 0..=self.ceiling(seat, gauge))?,
            Edit::Attribute(_, value) => within(value, 1..=limits::ATTRIBUTE)?,
            Edit::Level(level) => within(level, 0..=limits::LEVEL)?,
            Edit::Room(_) => {}
        }
        self.tell(|house| Event::Set { player: house.id(seat), edit });
        match edit {
            Edit::Gauge(gauge, value) => self.write(seat, gauge, value),
            Edit::Attribute(attribute, value) => {
                self.players.attributes[seat].base[attribute as usize] = value as u16;
                self.refresh(seat);
            }
            Edit::Level(level) => {
                self.players.level[seat].reached = level as u16;
                self.destroy_excess(seat);
            }
            Edit::Room(room) => self.relocate(seat, room, Some(Cause::Referee)),
        }
        Ok(())
    }

    fn ceiling(&self, seat: Seat, gauge: Gauge) -> i64 {
        match gauge {
            Gauge::Health => self.players.health[seat].0.maximum.into(),
            Gauge::Calm => self.players.mind[seat].calm.maximum.into(),
            Gauge::Alertness => self.players.mind[seat].alertness.maximum.into(),
            Gauge::Points | Gauge::Macks => limits::WEALTH,
        }
    }

    /// Unlike an effect, this touches the dead, and Health revives them.
    fn write(&mut self, seat: Seat, gauge: Gauge, value: i64) {
        match gauge {
            Gauge::Health => self.players.health[seat].0.value = Halves(value as i32),
            Gauge::Calm => self.players.mind[seat].calm.value = value as i32,
            Gauge::Alertness => self.players.mind[seat].alertness.value = value as i32,
            Gauge::Points => self.players.ledger[seat].points = value,
            Gauge::Macks => self.players.ledger[seat].macks = value,
        }
        if gauge == Gauge::Health && value > 0 && !self.is_alive(seat) {
            self.players.status[seat].condition = Condition::Awake;
            self.tell(|house| Event::Respawned {
                player: house.id(seat),
                health: Halves(value as i32),
            });
        }
        self.follow_up(seat, gauge, true, None);
    }

    fn adjust(&mut self, seat: Seat, gauge: Gauge, amount: i64) -> Result<(), Refusal> {
        let is_wealth = matches!(gauge, Gauge::Points | Gauge::Macks) && self.is_alive(seat);
        let held = if is_wealth { self.gauge(seat, gauge) } else { 0 };
        within(amount, -limits::WEALTH..=limits::WEALTH - held)?;
        self.shift(seat, gauge, amount, Cause::Referee, None);
        Ok(())
    }

    /// An Ability arrives before any is destroyed, so it may be the one (5.4).
    fn transfer(&mut self, seat: Seat, thing: ThingId, owner: Option<Seat>) -> Result<(), Refusal> {
        let receiver = owner.filter(|&owner| owner != seat);
        (self.owns(seat, thing)
            | receiver.map_or(Bars::NONE, |receiver| self.can_hold(receiver, thing)))
        .check()?;
        self.tell(|house| Event::Transferred {
            thing,
            from: house.id(seat),
            to: owner.map(|owner| house.id(owner)),
        });
        if owner != Some(seat) {
            self.lose(seat, thing);
        }
        if let Some(receiver) = receiver {
            self.gain(receiver, thing);
            self.destroy_excess(receiver);
        }
        Ok(())
    }
}
