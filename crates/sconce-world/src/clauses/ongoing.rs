//! Ongoing Ordinances, and the exits that they open (4.7, 4.8).

use sconce_machine::Field;
use sconce_rules::{OrdinanceId, Permit, RoomId};
use sconce_scenario::Ordinance;

use super::combat::link;
use super::players;
use crate::machine::*;
use crate::state::*;

/// The Ordinance that a player keeps up, or [`NOBODY`].
#[inline(always)]
pub fn activity<M: Machine>(game: &View<M>, seat: Int<M>) -> Int<M> {
    if game.plan.layout.has_activity { game.get(Activity::ORDINANCE, seat) } else { NOBODY.into() }
}

#[inline(always)]
fn of_ordinance<M: Machine>(
    game: &View<M>,
    ordinance: Int<M>,
    fact: impl Fn(OrdinanceId, &Ordinance) -> i64,
) -> Int<M> {
    let all = &game.scenario.ordinances;
    game.look_up(ordinance, all.len(), |id| fact(OrdinanceId(id), &all[id as usize]))
}

#[inline(always)]
fn keeps_up<M: Machine>(
    game: &View<M>,
    seat: Int<M>,
    ordinance: OrdinanceId,
    room: Int<M>,
) -> Flag<M> {
    game.and(activity(game, seat).is(ordinance.0), || game.get(Activity::ROOM, seat).is(room))
}

/// A player keeps up one Ordinance at most.
pub fn begin<M: Machine>(game: &View<M>, seat: Int<M>, ordinance: OrdinanceId, room: Int<M>) {
    game.when(!keeps_up(game, seat, ordinance, room), || {
        stop(game, seat, false);
        game.set(Activity::ORDINANCE, seat, ordinance.0);
        game.set(Activity::ROOM, seat, room);
        count_keeper(game, seat, 1);
        game.tell(|| Event::Began { player: game.id(seat), ordinance });
    });
    // Its own effects may already have made it impossible.
    interrupt(game, seat);
}

pub fn stop<M: Machine>(game: &View<M>, seat: Int<M>, interrupted: bool) {
    let ordinance = activity(game, seat);
    game.when(ordinance.at_least(0), || {
        count_keeper(game, seat, -1);
        game.set(Activity::ORDINANCE, seat, NOBODY);
        game.set(Activity::ROOM, seat, 0);
        game.tell(|| Event::Stopped {
            player: game.id(seat),
            ordinance: OrdinanceId(ordinance.get() as u32),
            interrupted,
        });
    });
}

/// The place of how many players keep an Ordinance up in a room, if it opens an exit there.
#[inline(always)]
fn keepers<M: Machine>(game: &View<M>, ordinance: Int<M>, room: Int<M>) -> (Field, Int<M>) {
    let layout = &game.plan.layout;
    let offset = of_ordinance(game, ordinance, |id, it| {
        i64::from(layout.first_keeper(id)) - i64::from(it.rooms.start)
    });
    let place = (offset + room).clamp(0, layout.width(Keepers::COLUMN) - 1);
    game.nth(layout.count(Keepers::COLUMN, 0), game.trial, place).unwrap_or_else(|word| word)
}

/// Counts a player among those who keep up their Ordinance, or no longer.
pub fn count_keeper<M: Machine>(game: &View<M>, seat: Int<M>, change: i32) {
    if !game.plan.openers.is_empty() {
        let ordinance = activity(game, seat);
        game.when(
            ordinance.at_least(0)
                & of_ordinance(game, ordinance, |_, it| it.opens.is_some().into()).is_not(0),
            || {
                let (field, row) = keepers(game, ordinance, game.get(Activity::ROOM, seat));
                game.store(field, row, game.load(field, row) + change);
            },
        );
    }
}

/// Whether a player is awake, in their Ordinance's room, and free of combat or excepted.
pub fn can_keep_up<M: Machine>(game: &View<M>, seat: Int<M>) -> Flag<M> {
    let exception =
        of_ordinance(game, activity(game, seat), |_, it| it.procedure.in_combat.into()).is_not(0);
    players::is(game, seat, condition::AWAKE)
        & players::room(game, seat).is(game.get(Activity::ROOM, seat))
        & link::unless_free_to(game, seat, Permit::Ordinances, exception).is_empty()
}

/// Stops an Ordinance that can no longer be kept up.
#[inline(always)]
pub fn interrupt<M: Machine>(game: &View<M>, seat: Int<M>) {
    game.rarely(activity(game, seat).at_least(0), || {
        game.when(!can_keep_up(game, seat), || stop(game, seat, true));
    });
}

/// Shows `visit` the exits that Ordinances could open from a player's room, and whether others keep each open.
#[inline(always)]
pub fn each_opened_exit<M: Machine>(
    game: &View<M>,
    seat: Int<M>,
    mut visit: impl FnMut(usize, RoomId, Flag<M>),
) {
    let room = players::room(game, seat);
    for (number, &id) in game.plan.openers.iter().enumerate() {
        let ordinance = &game.scenario.ordinances[id as usize];
        let is_open = game.and(room.is_among(&ordinance.rooms), || {
            let (field, row) = keepers(game, id.into(), room);
            game.load(field, row).above(keeps_up(game, seat, OrdinanceId(id), room).count())
        });
        ordinance.opens.into_iter().for_each(|exit| visit(number, exit, is_open));
    }
}
