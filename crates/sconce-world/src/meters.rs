//! Health, Calm and Alertness, and the sleep and death that come of them (1.2, 1.9, 1.10, 4.9).

use bevy_ecs::prelude::*;
use sconce_rules::{Bars, Halves, Meter, Refusal, Settings};

use crate::house::Seat;
use crate::ledger::Count;
use crate::{Event, House};

#[derive(Component, Clone, Copy, Debug)]
pub(crate) struct Health(pub Meter<Halves>);

#[derive(Component, Clone, Copy, Debug)]
pub(crate) struct Mind {
    pub calm: Meter,
    pub alertness: Meter,
}

impl Mind {
    #[inline]
    pub fn sway(&self, settings: &Settings) -> i32 {
        self.calm.sway(settings) + self.alertness.sway(settings)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Condition {
    Awake,
    Asleep,
    Dead,
}

/// Whether a player can act, and how much of this period they have used. A permanent component,
/// since inserting a marker would move the player to another table.
#[derive(Component, Clone, Copy, Debug)]
pub(crate) struct Status {
    pub condition: Condition,
    pub attacked: bool,
    pub moves: u16,
}

impl Status {
    pub fn at_start(health: Meter<Halves>, alertness: Meter) -> Self {
        let condition = match (health.is_empty(), alertness.is_empty()) {
            (true, _) => Condition::Dead,
            (false, true) => Condition::Asleep,
            (false, false) => Condition::Awake,
        };
        Self { condition, attacked: false, moves: 0 }
    }

    #[inline(always)]
    pub fn renew(&mut self) {
        *self = Self { condition: self.condition, attacked: false, moves: 0 };
    }
}

impl House<'_> {
    #[inline(always)]
    pub(crate) fn condition(&self, seat: Seat) -> Condition {
        self.players.status[seat].condition
    }

    #[inline(always)]
    pub(crate) fn is_alive(&self, seat: Seat) -> bool {
        self.condition(seat) != Condition::Dead
    }

    /// Only the living and awake take the actions of sections 3 and 4.
    #[inline(always)]
    pub(crate) fn able(&self, seat: Seat) -> Bars {
        let condition = self.condition(seat);
        Refusal::Dead.when(condition == Condition::Dead)
            | Refusal::Asleep.when(condition == Condition::Asleep)
    }

    /// A player whose Health has reached 0 Dies (1.9), and whoever dealt the damage scores (3.12).
    #[inline(always)]
    pub(crate) fn die(&mut self, seat: Seat, killer: Option<Seat>) {
        self.players.status[seat].condition = Condition::Dead;
        self.count(seat, Count::Deaths);
        self.log.tally.deaths += 1;
        let reward = self.settings().kill_points;
        if let Some(killer) = killer {
            self.score_kill(killer, reward);
        }
        self.tell(|house| Event::Died {
            player: house.id(seat),
            killer: killer.map(|killer| house.id(killer)),
            reward,
        });
        self.break_link(seat);
        self.interrupt(seat);
    }

    pub(crate) fn fall_asleep(&mut self, seat: Seat) {
        if self.condition(seat) == Condition::Awake {
            self.players.status[seat].condition = Condition::Asleep;
            self.tell(|house| Event::FellAsleep(house.id(seat)));
            self.break_link(seat);
            self.interrupt(seat);
        }
    }

    #[inline]
    pub(crate) fn wake(&mut self, sleeper: Seat, by: Option<Seat>) {
        self.players.status[sleeper].condition = Condition::Awake;
        self.tell(|house| Event::Woke { player: house.id(sleeper), by: by.map(|by| house.id(by)) });
    }
}
