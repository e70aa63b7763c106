//! Ongoing Ordinances, and the exits that they open (4.7, 4.8).

use sconce_rules::{OrdinanceId, Permit, RoomId};

use super::combat::link;
use crate::state::*;

access! {
    /// What it takes to know whether a player can keep an Ordinance up.
    Keeping: Reads<Identity> + Reads<Vitals> + Reads<Location> + Reads<Link> + Reads<Modifiers>
}

/// A player keeps up one Ordinance at most.
pub fn begin(
    game: &mut View<impl Keeping + Writes<Activity>>,
    seat: Seat,
    activity: (OrdinanceId, RoomId),
) {
    if game.get::<Activity>(seat).0 != Some(activity) {
        stop(game, seat, false);
        game.get_mut::<Activity>(seat).0 = Some(activity);
        count_keeper(game, activity, 1);
        game.tell(|| Event::Began { player: game.id(seat), ordinance: activity.0 });
    }
    // Its own effects may already have made it impossible.
    interrupt(game, seat);
}

pub fn stop(
    game: &mut View<impl Reads<Identity> + Writes<Activity>>,
    seat: Seat,
    interrupted: bool,
) {
    if let Some(activity @ (ordinance, _)) = game.get::<Activity>(seat).0 {
        game.get_mut::<Activity>(seat).0 = None;
        count_keeper(game, activity, -1);
        game.tell(|| Event::Stopped { player: game.id(seat), ordinance, interrupted });
    }
}

pub fn count_keeper<P: Storage>(game: &View<P>, activity: (OrdinanceId, RoomId), change: i64) {
    if let Some(keepers) = game.globals.rooms.keepers(game.scenario, activity) {
        keepers.add(change);
    }
}

/// Whether a player is awake, in the Ordinance's room, and free of combat or excepted.
pub fn can_keep_up(
    game: &View<impl Keeping>,
    seat: Seat,
    (ordinance, room): (OrdinanceId, RoomId),
) -> bool {
    let exception = game.scenario.ordinances[ordinance.index()].procedure.in_combat;
    game.get::<Vitals>(seat).condition == Condition::Awake
        && game.room(seat) == room
        && link::unless_free_to(game, seat, Permit::Ordinances, exception).is_empty()
}

/// Stops an Ordinance that can no longer be kept up.
#[inline(always)]
pub fn interrupt(game: &mut View<impl Keeping + Writes<Activity>>, seat: Seat) {
    if let Some(activity) = game.get::<Activity>(seat).0
        && !can_keep_up(game, seat, activity)
    {
        stop(game, seat, true);
    }
}

/// The exits that other players keep open from this player's room.
#[inline(always)]
pub fn opened_exits(
    game: &View<impl Reads<Location> + Reads<Activity>>,
    seat: Seat,
) -> impl Iterator<Item = RoomId> {
    let room = game.room(seat);
    let kept_open = game.scenario.rooms.kind(room).openers.iter().filter(move |&&ordinance| {
        let own = game.get::<Activity>(seat).0 == Some((ordinance, room));
        let keepers = game.globals.rooms.keepers(game.scenario, (ordinance, room));
        keepers.is_some_and(|keepers| keepers.get() > i64::from(own))
    });
    kept_open.filter_map(|ordinance| game.scenario.ordinances[ordinance.index()].opens)
}
