//! The players, rooms and amounts that a step needs. A step is skipped if one of them has no value (L4).

use sconce_rules::{grouped, limits};
use sconce_scenario::{
    Expression, Holder, Problem, StatValue, ThingKind, Whose, in_units, is_infinite,
};

use super::evaluate::{name, value};
use super::frame::Frame;
use crate::clauses::copies::table;
use crate::clauses::{counts, players, rooms, stats};
use crate::machine::*;
use crate::state::Keeper;

#[inline(always)]
pub fn player<M: Machine>(game: &View<M>, player: &Expression, frame: &Frame<M>) -> Flow<Int<M>> {
    let player = name(game, player, frame);
    game.require(player.at_least(0) & (game.plan.players() > 0))?;
    Ok(players::seated(game, player))
}

/// A holder, and whether it is one. If not, it may be read all the same.
pub fn holder_if_any<M: Machine>(
    game: &View<M>,
    holder: &Holder,
    frame: &Frame<M>,
) -> (counts::Holder<M>, Flag<M>) {
    let named = name(game, holder.expression(), frame);
    match holder {
        Holder::Player(_) => (
            Keeper::Player(players::seated(game, named)),
            named.at_least(0) & (game.plan.players() > 0),
        ),
        Holder::Room(_) => (Keeper::Room(rooms::built(game, named)), named.at_least(0)),
        Holder::Pile(_) => (
            Keeper::Pile(named.max(0).within(0, table::layout(game).places.into())),
            named.at_least(0),
        ),
    }
}

pub fn holder<M: Machine>(
    game: &View<M>,
    holder: &Holder,
    frame: &Frame<M>,
) -> Flow<counts::Holder<M>> {
    let (holder, is_there) = holder_if_any(game, holder, frame);
    game.require(is_there).map(|()| holder)
}

/// The seat, the room, the row of a copy or the kind that has a stat, and whether there is one.
pub fn owner_if_any<M: Machine>(
    game: &View<M>,
    whose: &Whose,
    frame: &Frame<M>,
) -> (Int<M>, Flag<M>) {
    let named = whose.expression().map_or(0.into(), |whose| name(game, whose, frame));
    match whose {
        Whose::Game => (named, true.into()),
        Whose::Player(_) => {
            (players::seated(game, named), named.at_least(0) & (game.plan.players() > 0))
        }
        Whose::Room(_) => (rooms::built(game, named), named.at_least(0)),
        Whose::Copy(_) => (table::row_of(named), named.at_least(0)),
        Whose::Kind(_) => {
            let kinds = game.scenario.things_of(ThingKind::Talisman);
            (named.clamp(kinds.start, kinds.end.max(kinds.start + 1) - 1), named.is_among(&kinds))
        }
    }
}

pub fn stat_if_any<'a, M: Machine>(
    game: &View<'a, M>,
    read: &StatValue,
    frame: &Frame<M>,
) -> (stats::Value<'a, M>, Flag<M>) {
    let (stat, (owner, has_owner)) =
        (game.scenario.stat(read.stat), owner_if_any(game, &read.whose, frame));
    let (place, has_place) = read.index.as_ref().map_or((0.into(), true.into()), |index| {
        stats::place_for(game, stat, value(game, index, frame))
    });
    (stats::Value { stat, owner, place }, has_owner & has_place & (stat.width > 0))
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
