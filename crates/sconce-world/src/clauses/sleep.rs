//! Falling Asleep and waking (1.10, 4.9).

use sconce_rules::{Refusal, Refusals};
use sconce_scenario::Hook;

use super::combat::link;
use super::hooks::{self, Names, Rules};
use super::ongoing;
use crate::state::*;

/// Only the living and awake take the actions of sections 3 and 4.
#[inline(always)]
pub fn unless_awake(game: &View<impl Reads<Vitals>>, seat: Seat) -> Refusals {
    let vitals = game.get::<Vitals>(seat);
    Refusal::Dead.when(!vitals.is_alive())
        | Refusal::Asleep.when(vitals.condition == Condition::Asleep)
}

pub fn fall_asleep(game: &mut View<impl WritesAll>, seat: Seat, cause: Option<Cause>) {
    if game.get::<Vitals>(seat).condition == Condition::Awake {
        game.get_mut::<Vitals>(seat).condition = Condition::Asleep;
        game.tell(|| Event::FellAsleep { player: game.id(seat), cause });
        hooks::raise(game, seat, Hook::FallAsleep, Names::NONE);
        link::break_link(game, seat);
        ongoing::interrupt(game, seat);
    }
}

pub fn wake(
    game: &mut View<impl WritesAll>,
    sleeper: Seat,
    by: Option<Seat>,
    cause: Option<Cause>,
) {
    if game.get::<Vitals>(sleeper).condition == Condition::Asleep {
        game.tell(|| Event::Woke { player: game.id(sleeper), by: by.map(|by| game.id(by)), cause });
        awaken(game, sleeper);
    }
}

/// Makes a living player awake, without telling of it.
#[inline(always)]
pub fn awaken(game: &mut View<impl Writes<Vitals> + Rules>, seat: Seat) {
    let before = std::mem::replace(&mut game.get_mut::<Vitals>(seat).condition, Condition::Awake);
    if hooks::has(game, Hook::Awaken) && before == Condition::Asleep {
        hooks::raise(game, seat, Hook::Awaken, Names::NONE);
    }
}
