//! Being In Combat (3.2, 3.6, 3.10).

use sconce_rules::{Permit, Refusal, Refusals};
use sconce_scenario::Hook;

use crate::clauses::hooks::{self, Names};
use crate::clauses::players;
use crate::machine::*;
use crate::plan::Sum;
use crate::state::*;

#[inline(always)]
pub fn in_combat<M: Machine>(game: &View<M>, seat: Int<M>) -> Flag<M> {
    game.get(Link::BITS, seat).is_not(0)
}

/// Whether a player's end of their link has all these flags.
#[inline(always)]
pub fn has<M: Machine>(game: &View<M>, seat: Int<M>, flags: u32) -> Flag<M> {
    (game.get(Link::BITS, seat) & flags).is(flags)
}

/// The opponent, or `otherwise` for a player who has none.
#[inline(always)]
pub fn opponent_or<M: Machine>(
    game: &View<M>,
    seat: Int<M>,
    otherwise: impl Into<Int<M>>,
) -> Int<M> {
    let other_end = players::seated(game, game.get(Link::BITS, seat) >> Link::FLAG_BITS);
    in_combat(game, seat).pick(other_end, otherwise)
}

#[inline(always)]
pub fn is_permitted<M: Machine>(game: &View<M>, seat: Int<M>, permit: Permit) -> Flag<M> {
    match game.plan.terms(Sum::Permit(permit)).is_empty() {
        true => false.into(),
        false => (game.get(Modifiers::PERMITS, seat) & (1 << permit as u32)).is_not(0),
    }
}

/// In Combat, a player may do only what a trait or the thing itself makes an exception of (3.6).
#[inline(always)]
pub fn unless_free_to<M: Machine>(
    game: &View<M>,
    seat: Int<M>,
    permit: Permit,
    exception: impl Into<Flag<M>>,
) -> Refusals<M> {
    Refusal::InCombat
        .when(in_combat(game, seat) & !is_permitted(game, seat, permit) & !exception.into())
}

/// The two become In Combat with each other, and any other link of either ends at once (3.2).
#[inline(always)]
pub fn join<M: Machine>(game: &View<M>, attacker: Int<M>, defender: Int<M>) {
    for end in [attacker, defender] {
        game.when(in_combat(game, end), || end_link(game, end));
    }
    game.set(Link::BITS, attacker, (defender << Link::FLAG_BITS) + (Link::EXISTS | Link::ATTACKER));
    game.set(Link::BITS, defender, (attacker << Link::FLAG_BITS) + Link::EXISTS);
}

/// Gives a flag to a player's end of their link, and one to the other end.
#[inline(always)]
pub fn flag_both_ends<M: Machine>(game: &View<M>, seat: Int<M>, [own, other]: [u32; 2]) {
    for (end, flag) in [(opponent_or(game, seat, seat), other), (seat, own)] {
        game.set(Link::BITS, end, game.get(Link::BITS, end) | flag);
    }
}

/// A broken link ends with the period, even if its cause is undone first (3.10).
#[inline(always)]
pub fn break_link<M: Machine>(game: &View<M>, seat: Int<M>) {
    game.when(in_combat(game, seat), || flag_both_ends(game, seat, [Link::BROKEN; 2]));
}

/// Ends the link of a player who is In Combat at once, which frees their opponent.
#[inline(always)]
pub fn end_link<M: Machine>(game: &View<M>, seat: Int<M>) {
    let opponent = opponent_or(game, seat, seat);
    for (end, other) in [(seat, opponent), (opponent, seat)] {
        game.set(Link::BITS, end, 0);
        hooks::raise(game, end, Hook::FightEnd, || {
            Names::other(players::is_present(game, other).pick(other, NOBODY))
        });
    }
}
