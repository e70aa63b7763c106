//! Being In Combat (3.2, 3.6, 3.10).

use sconce_rules::{Permit, Refusal, Refusals};

use crate::state::*;

#[inline(always)]
pub fn in_combat(game: &View<impl Reads<Link>>, seat: Seat) -> bool {
    game.get::<Link>(seat).exists()
}

/// The opponent, or the player themselves if they have none.
#[inline(always)]
pub fn other_end(game: &View<impl Reads<Link>>, seat: Seat) -> Seat {
    game.get::<Link>(seat).other_end(seat)
}

/// In Combat, a player may do only what a trait or the thing itself makes an exception of (3.6).
#[inline(always)]
pub fn unless_free_to(
    game: &View<impl Reads<Link> + Reads<Modifiers>>,
    seat: Seat,
    permit: Permit,
    exception: bool,
) -> Refusals {
    let permitted = game.get::<Modifiers>(seat).permits.allow(permit);
    Refusal::InCombat.when(in_combat(game, seat) & !permitted & !exception)
}

/// A broken link ends with the period, even if its cause is undone first (3.10).
#[inline(always)]
pub fn break_link(game: &mut View<impl Writes<Link>>, seat: Seat) {
    let linked = in_combat(game, seat);
    for end in [seat, other_end(game, seat)] {
        let link = game.get_mut::<Link>(end);
        *link = link.with(Link::BROKEN, linked);
    }
}

/// Ends a player's link at once, which frees their opponent.
#[inline(always)]
pub fn end_link(game: &mut View<impl Writes<Link>>, seat: Seat) {
    for end in [other_end(game, seat), seat] {
        *game.get_mut::<Link>(end) = Link::NONE;
    }
}
