//! Who is in the game, and in what condition.

use crate::machine::*;
use crate::state::*;

#[inline(always)]
pub fn is<M: Machine>(game: &View<M>, seat: Int<M>, condition: i32) -> Flag<M> {
    game.get(Vitals::CONDITION, seat).is(condition)
}

#[inline(always)]
pub fn is_alive<M: Machine>(game: &View<M>, seat: Int<M>) -> Flag<M> {
    game.get(Vitals::CONDITION, seat).at_most(condition::ASLEEP)
}

/// Whether a player has not left.
#[inline(always)]
pub fn is_present<M: Machine>(game: &View<M>, seat: Int<M>) -> Flag<M> {
    if game.scenario.history.left.is_empty() {
        true.into()
    } else {
        !is(game, seat, condition::GONE)
    }
}

#[inline(always)]
pub fn room<M: Machine>(game: &View<M>, seat: Int<M>) -> Int<M> {
    game.get(Location::ROOM, seat).within(0, i64::from(game.scenario.names.rooms.count()) - 1)
}

/// A seat that is known to be one. For [`NOBODY`] it is some seat that may be read, and not written.
#[inline(always)]
pub fn seated<M: Machine>(game: &View<M>, seat: Int<M>) -> Int<M> {
    seat.max(0).within(0, game.plan.players().max(1) as i64 - 1)
}

/// The seat of the player with this number, who has one.
#[inline(always)]
pub fn seat_of<M: Machine>(game: &View<M>, player: Int<M>) -> Int<M> {
    let (seats, range) = (game.plan.seating.seats(), [0, game.plan.players() as i64 - 1]);
    let column = one_word(SEATS, range);
    let look_up = || {
        if game.plan.seating.is_by_number() {
            player.within(range[0], range[1])
        } else if !game.plan.is_indexed() {
            game.look_up(player, seats.len(), |player| seats[player as usize].into())
        } else {
            game.load(column, player)
        }
    };
    player.known().map_or_else(look_up, |player| seats[player as usize].into())
}

/// The same for any number. It is [`NOBODY`] before they have joined, and after they have left.
#[inline(always)]
pub fn with_number<M: Machine>(game: &View<M>, player: Int<M>) -> Int<M> {
    let Some(last) = game.plan.players().checked_sub(1) else { return NOBODY.into() };
    if game.plan.seating.is_by_number() && game.scenario.history.left.is_empty() {
        return (player.at_least(NOBODY) & player.at_most(last))
            .pick(player, NOBODY)
            .within(-1, last as i64);
    }
    let number = player.clamp(0, last);
    let seat = seat_of(game, number);
    (number.is(player) & is_present(game, seat)).pick(seat, NOBODY)
}

/// Runs `visit` for each seat.
#[inline(always)]
pub fn each<M: Machine>(game: &View<M>, visit: impl FnMut(Int<M>)) {
    game.repeat(0, game.plan.players(), visit);
}
