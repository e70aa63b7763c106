//! Falling Asleep and waking (1.10, 4.9).

use sconce_rules::{Refusal, Refusals};
use sconce_scenario::Hook;

use super::combat::link;
use super::hooks::{self, Names};
use super::{ongoing, players};
use crate::machine::*;
use crate::state::*;

/// Only the living and awake take the actions of sections 3 and 4.
#[inline(always)]
pub fn unless_awake<M: Machine>(game: &View<M>, seat: Int<M>) -> Refusals<M> {
    let reasons = Refusal::Dead.when(!players::is_alive(game, seat))
        | Refusal::Asleep.when(players::is(game, seat, condition::ASLEEP));
    reasons.which_is(!players::is(game, seat, condition::AWAKE))
}

pub fn fall_asleep<M: Machine>(game: &View<M>, seat: Int<M>, cause: Option<Int<M>>) {
    game.when(players::is(game, seat, condition::AWAKE), || {
        game.set(Vitals::CONDITION, seat, condition::ASLEEP);
        game.tell(|| Event::FellAsleep { player: game.id(seat), cause: cause.map(Cause::of) });
        hooks::raise(game, seat, Hook::FallAsleep, Names::none);
        link::break_link(game, seat);
        ongoing::interrupt(game, seat);
    });
}

pub fn wake<M: Machine>(
    game: &View<M>,
    sleeper: Int<M>,
    by: Option<Int<M>>,
    cause: Option<Int<M>>,
) {
    game.tell_if(players::is(game, sleeper, condition::ASLEEP), || Event::Woke {
        player: game.id(sleeper),
        by: by.map(|by| game.id(by)),
        cause: cause.map(Cause::of),
    });
    awaken(game, sleeper);
}

/// Makes a sleeper awake, without telling of it.
#[inline(always)]
pub fn awaken<M: Machine>(game: &View<M>, seat: Int<M>) {
    game.rarely(players::is(game, seat, condition::ASLEEP), || {
        game.set(Vitals::CONDITION, seat, condition::AWAKE);
        hooks::raise(game, seat, Hook::Awaken, Names::none);
    });
}
