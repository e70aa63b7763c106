//! Standing Down, and the end of links (3.8 to 3.10).

use sconce_rules::{Refusal, Refusals, StandDownLasts};
use sconce_scenario::{Hook, Setting};

use super::link;
use crate::clauses::statutes::setting;
use crate::clauses::{hooks, players, sleep};
use crate::machine::*;
use crate::state::*;

const BOTH_STOOD_DOWN: u32 = Link::STOOD_DOWN | Link::OPPONENT_STOOD_DOWN;

/// A living, awake player In Combat may Stand Down (3.8).
#[inline(always)]
pub fn refusals<M: Machine>(game: &View<M>, seat: Int<M>) -> Refusals<M> {
    sleep::unless_awake(game, seat) | Refusal::NotInCombat.when(!link::in_combat(game, seat))
}

#[inline]
pub fn stand_down<M: Machine>(game: &View<M>, seat: Int<M>) {
    link::flag_both_ends(game, seat, [Link::STOOD_DOWN, Link::OPPONENT_STOOD_DOWN]);
    game.tell(|| Event::StoodDown(game.id(seat)));
}

#[inline(always)]
fn ends<M: Machine>(game: &View<M>, seat: Int<M>) -> Flag<M> {
    link::has(game, seat, Link::BROKEN) | link::has(game, seat, BOTH_STOOD_DOWN)
}

pub fn began_one_that_ends<M: Machine>(game: &View<M>, seat: Int<M>) -> Flag<M> {
    link::has(game, seat, Link::ATTACKER) & ends(game, seat)
}

/// Broken links end, and so do those where both Stood Down. Stand Downs lapse (3.9). Each end of a
/// link knows enough to do this without the other.
#[inline(always)]
pub fn after_the_period<M: Machine>(game: &View<M>, seat: Int<M>) {
    let lapses = setting(game, Setting::StandDownLasts).is(StandDownLasts::Period as i32);
    let ends_here = ends(game, seat) & !hooks::has(game, Hook::FightEnd);
    let kept = ends_here.pick(0, lapses.pick(!BOTH_STOOD_DOWN, u32::MAX));
    game.set(Link::BITS, seat, game.get(Link::BITS, seat) & kept);
}

/// Where a rule hears of it, each link ends just before that, in a deed of its own (L9).
pub fn end_as_a_deed<M: Machine>(game: &View<M>, seat: Int<M>) {
    game.when(began_one_that_ends(game, seat), || {
        game.tell(|| ending(game, seat));
        link::end_link(game, seat);
    });
}

/// Tells of the links that are about to end.
pub fn tell_of_endings(game: &View<Now>) {
    players::each(game, |seat| {
        game.tell_if(began_one_that_ends(game, seat), || ending(game, seat))
    });
}

fn ending<M: Machine>(game: &View<M>, seat: Int<M>) -> Event {
    Event::Disengaged {
        players: [seat, link::opponent_or(game, seat, seat)].map(|end| game.id(end)),
        broken: link::has(game, seat, Link::BROKEN).get(),
    }
}

/// The step `disengage`: breaks a player's link, or ends it `now` (L4).
pub fn part<M: Machine>(game: &View<M>, seat: Int<M>, now: bool, cause: Int<M>) {
    game.when(link::in_combat(game, seat) & (!link::has(game, seat, Link::BROKEN) | now), || {
        game.tell(|| Event::Parted {
            players: [seat, link::opponent_or(game, seat, seat)].map(|end| game.id(end)),
            now,
            cause: Cause::of(cause),
        });
        if now { link::end_link(game, seat) } else { link::break_link(game, seat) }
    });
}
