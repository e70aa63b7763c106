//! The players, rooms and amounts that a step needs. A step is skipped if one of them has no value (L4).

use sconce_rules::{grouped, limits};
use sconce_scenario::{Expression, Problem, in_units, is_infinite};

use super::evaluate::{name, value};
use super::frame::Frame;
use crate::clauses::{players, rooms};
use crate::machine::*;

#[inline(always)]
pub fn player<M: Machine>(game: &View<M>, player: &Expression, frame: &Frame<M>) -> Flow<Int<M>> {
    let player = name(game, player, frame);
    game.require(player.at_least(0) & (game.plan.players() > 0))?;
    Ok(players::seated(game, player))
}

#[inline]
pub fn room<M: Machine>(game: &View<M>, room: &Expression, frame: &Frame<M>) -> Flow<Int<M>> {
    let room = name(game, room, frame);
    game.require(room.at_least(0))?;
    Ok(rooms::built(game, room))
}

/// An amount in units of which `parts` make one.
#[inline(always)]
pub fn amount<M: Machine>(
    game: &View<M>,
    amount: &Expression,
    parts: i64,
    frame: &Frame<M>,
) -> Flow<Int<M>> {
    /// Past every range, yet safe to add to.
    const HUGE: i64 = 1 << 60;
    let amount = value(game, amount, frame);
    frame.fail_if(game, is_infinite(amount), |_| runaway("this number"))?;
    game.require(amount.exists())?;
    Ok(in_units(amount, parts).clamp(-HUGE, HUGE))
}

#[cold]
pub fn runaway(what: &str) -> Problem {
    Problem::new(format!(
        "{what} has run away: the limit on numbers is {}",
        grouped(limits::WEALTH)
    ))
    .fix("give the stat a `min` and a `max`, or hold the number down with `min(…)`")
}
