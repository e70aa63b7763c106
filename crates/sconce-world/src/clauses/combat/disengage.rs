//! Standing Down, and the end of links (3.8 to 3.10).

use std::hint::select_unpredictable;

use sconce_rules::{Refusal, Refusals, Settings, StandDownLasts};

use super::link::{break_link, end_link, in_combat, other_end};
use crate::clauses::sleep;
use crate::state::*;

const BOTH_STOOD_DOWN: u32 = Link::STOOD_DOWN | Link::OPPONENT_STOOD_DOWN;

/// A living, awake player In Combat may Stand Down (3.8).
#[inline(always)]
pub fn refusals(game: &View<impl Reads<Vitals> + Reads<Link>>, seat: Seat) -> Refusals {
    sleep::unless_awake(game, seat) | Refusal::NotInCombat.when(!in_combat(game, seat))
}

#[inline(always)]
pub fn stand_down(game: &mut View<impl Reads<Identity> + Writes<Link>>, seat: Seat) {
    for (end, flag) in
        [(seat, Link::STOOD_DOWN), (other_end(game, seat), Link::OPPONENT_STOOD_DOWN)]
    {
        let link = game.get_mut::<Link>(end);
        *link = link.with(flag, true);
    }
    game.tell(|| Event::StoodDown(game.id(seat)));
}

#[inline(always)]
fn ends(link: Link) -> bool {
    link.has(Link::BROKEN) | link.has(BOTH_STOOD_DOWN)
}

/// Broken links end, and so do those where both Stood Down. Stand Downs lapse (3.9). Each end of a
/// link knows enough to do this without the other.
#[inline(always)]
pub fn after_the_period(link: Link, settings: &Settings) -> Link {
    let lapsing = match settings.stand_down_lasts {
        StandDownLasts::Period => BOTH_STOOD_DOWN,
        StandDownLasts::Combat => 0,
    };
    select_unpredictable(ends(link), Link::NONE, link.without(lapsing))
}

/// Tells of the links that are about to end.
pub fn tell_of_endings(game: &View<impl Reads<Identity> + Reads<Link>>) {
    for seat in game.seats() {
        let link = *game.get::<Link>(seat);
        if link.has(Link::ATTACKER) && ends(link) {
            let players = [seat, link.other_end(seat)].map(|end| game.id(end));
            game.tell(|| Event::Disengaged { players, broken: link.has(Link::BROKEN) });
        }
    }
}

/// The step `disengage`: breaks a player's link, or ends it `now` (L4).
pub fn part(
    game: &mut View<impl Reads<Identity> + Writes<Link>>,
    seat: Seat,
    now: bool,
    cause: Cause,
) {
    let link = *game.get::<Link>(seat);
    if let Some(opponent) = link.opponent().filter(|_| now || !link.has(Link::BROKEN)) {
        game.tell(|| Event::Parted { players: [game.id(seat), game.id(opponent)], now, cause });
        if now { end_link(game, seat) } else { break_link(game, seat) }
    }
}
