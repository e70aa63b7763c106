//! What is counted of each kind: copies of things, the time of statuses, and marks.
//!
//! Each count has a place in a table, unless the scenario has too many kinds for that.

use std::ops::Range;

use sconce_machine::Field;
use sconce_rules::{RoomId, ThingId, limits};
use sconce_scenario::{Holdings, Thing};

use super::copies::table;
use crate::machine::*;
use crate::state::*;

/// A seat, a room or the place of a pile.
pub type Holder<M> = Keeper<Int<M>, Int<M>, Int<M>>;

/// A fact about the thing with this number.
#[inline(always)]
pub fn of_thing<M: Machine, T: Into<i64>>(
    game: &View<M>,
    thing: Int<M>,
    fact: impl Fn(&Thing) -> T,
) -> Int<M> {
    let things = &game.scenario.things;
    game.look_up(thing, things.len(), |id| fact(&things[id as usize]).into())
}

/// A thing that is known to be one. For [`NOBODY`] it is some thing that may be read, and not written.
#[inline(always)]
pub fn defined<M: Machine>(game: &View<M>, thing: Int<M>) -> Int<M> {
    thing.max(0).within(0, game.scenario.things.len() as i64 - 1)
}

fn overflowing<M: Machine>(
    game: &View<M>,
    owner: Int<M>,
    id: Int<M>,
    counter: impl Fn(u32) -> Counter + Send + Sync + 'static,
) -> Int<M> {
    let read = move |game: &View<Now>, [owner, id]: [i64; 2]| {
        game.overflow(Some(owner)).get(owner as u32, counter(id as u32))
    };
    game.consult([owner, id], read).within(0, u32::MAX.into())
}

fn overflow<M: Machine>(
    game: &View<M>,
    [owner, id, value]: [Int<M>; 3],
    counter: impl Fn(u32) -> Counter + Send + Sync + 'static,
) {
    game.consult([owner, id, value], move |game, [owner, id, value]| {
        game.overflow(None).set(owner as u32, counter(id as u32), value);
        0
    });
}

#[inline(always)]
fn belongings<M: Machine>(game: &View<M>) -> Field {
    Field { range: [0, limits::HELD], ..game.plan.layout.count(Belongings::COLUMN, 0) }
}

#[inline(always)]
pub fn copies<M: Machine>(game: &View<M>, seat: Int<M>, thing: Int<M>) -> Int<M> {
    let (layout, first) = (&game.plan.layout, game.plan.layout.first_abilities);
    game.either(
        thing.below(first),
        || game.get_nth(Abilities::COPIES, seat, thing.min(first - 1)),
        || match layout.is_dense {
            true => game.get_nth(belongings(game), seat, (thing - first).max(0)),
            false => overflowing(game, seat, thing, |id| Counter::Copies(ThingId(id))),
        },
    )
}

#[inline(always)]
pub fn set_copies<M: Machine>(game: &View<M>, seat: Int<M>, thing: Int<M>, copies: Int<M>) {
    let (layout, first) = (&game.plan.layout, game.plan.layout.first_abilities);
    game.when_else(
        thing.below(first),
        || game.set_nth(Abilities::COPIES, seat, thing.min(first - 1), copies),
        || match layout.is_dense {
            true => game.set_nth(belongings(game), seat, (thing - first).max(0), copies),
            false => overflow(game, [seat, thing, copies], |id| Counter::Copies(ThingId(id))),
        },
    );
}

/// The place of a room's copies of a thing, if rooms have a table for them.
#[inline]
fn lying_at<M: Machine>(game: &View<M>, room: Int<M>, thing: Int<M>) -> Option<(Field, Int<M>)> {
    let (layout, row) = (&game.plan.layout, game.trial * game.scenario.names.rooms.count() + room);
    (layout.width(Lying::COLUMN) > 0)
        .then(|| game.nth(layout.count(Lying::COLUMN, 0), row, thing).ok())?
}

fn lying_at_start(game: &View<Now>, room: i64, thing: i64) -> (Counter, i64) {
    let (lying, thing) =
        (&game.scenario.rooms.kind(RoomId(room as u32)).talismans, ThingId(thing as u32));
    (Counter::Lying(thing), lying.copies(thing).into())
}

#[inline]
pub fn lying<M: Machine>(game: &View<M>, room: Int<M>, thing: Int<M>) -> Int<M> {
    if let Some((field, row)) = lying_at(game, room, thing) {
        return game.load(field, row);
    }
    let read = |game: &View<Now>, [room, thing]: [i64; 2]| {
        let (counter, at_start) = lying_at_start(game, room, thing);
        at_start + game.overflow(None).get(room as u32, counter)
    };
    game.consult([room, thing], read).within(0, u32::MAX.into())
}

pub fn set_lying<M: Machine>(game: &View<M>, room: Int<M>, thing: Int<M>, copies: Int<M>) {
    if let Some((field, row)) = lying_at(game, room, thing) {
        return game.store(field, row, copies);
    }
    game.consult([room, thing, copies], |game, [room, thing, copies]| {
        let (counter, at_start) = lying_at_start(game, room, thing);
        game.overflow(None).set(room as u32, counter, copies - at_start);
        0
    });
}

#[inline(always)]
pub fn held<M: Machine>(game: &View<M>, holder: Holder<M>, thing: Int<M>) -> Int<M> {
    match holder {
        Keeper::Player(seat) => copies(game, seat, thing),
        Keeper::Room(room) => lying(game, room, thing),
        Keeper::Pile(place) => {
            let is_talisman = thing.is_among(&table::layout(game).kinds);
            game.either(is_talisman, || table::count_of(game, place, thing), || 0.into())
        }
    }
}

/// Shows `visit` each of these things that a holder may have, in their order, with its copies. It
/// need not leave out those of which they have none.
#[inline]
pub fn each_held<M: Machine>(
    game: &View<M>,
    holder: Holder<M>,
    things: Range<u32>,
    mut visit: impl FnMut(Int<M>, Int<M>),
) {
    let (layout, mut visit) = (&game.plan.layout, |thing| visit(thing, held(game, holder, thing)));
    let (owner, is_dense) = match holder {
        Keeper::Player(seat) => (seat, layout.is_dense),
        Keeper::Room(room) => (room, layout.width(Lying::COLUMN) > 0),
        Keeper::Pile(place) => (place, true),
    };
    if is_dense || things.is_empty() {
        return game.repeat(things.start, things.end, visit);
    }
    let is_room = matches!(holder, Keeper::Room(_));
    let first_from =
        |thing: Int<M>| game.consult([owner, thing], move |game, it| first_held(game, is_room, it));
    let next = game.variable(first_from(things.start.into()));
    game.repeat_while(
        || next.get().below(things.end),
        || {
            let thing = next.get().within(things.start.into(), i64::from(things.end) - 1);
            visit(thing);
            next.set(first_from(thing + 1));
        },
    );
}

/// The first thing from `from` on that a room or a player may have, where there is no table of them.
fn first_held(game: &View<Now>, is_room: bool, [owner, from]: [i64; 2]) -> i64 {
    let (from, counter) = (from as u32, if is_room { Counter::Lying } else { Counter::Copies });
    if !is_room && from < game.plan.layout.first_abilities {
        return from.into();
    }
    let key = |thing| (owner as u32, counter(ThingId(thing)));
    let counted = game
        .overflow((!is_room).then_some(owner))
        .lock()
        .range(key(from)..key(u32::MAX))
        .next()
        .map(|it| it.0.1);
    let counted = counted.map(|counter| match counter {
        Counter::Copies(thing) | Counter::Lying(thing) | Counter::Timer(thing) => thing.0,
        Counter::Mark(_) => unreachable!("it is a count of things"),
    });
    let at_start = is_room.then(|| game.scenario.rooms.kind(RoomId(owner as u32)).talismans.iter());
    let at_start = at_start.into_iter().flatten().map(|held| held.0.0).find(|&thing| thing >= from);
    counted.into_iter().chain(at_start).min().unwrap_or(u32::MAX).into()
}

/// The same for a player and some of the things, of which there may be very many.
#[inline(always)]
pub fn each_among<M: Machine>(
    game: &View<M>,
    seat: Int<M>,
    things: &[ThingId],
    mut visit: impl FnMut(Int<M>, Int<M>),
) {
    const FEW: usize = 12;
    match things {
        [first, .., last] if things.len() > FEW => {
            each_held(game, Keeper::Player(seat), first.0..last.0 + 1, visit)
        }
        _ => things
            .iter()
            .for_each(|thing| visit(thing.0.into(), copies(game, seat, thing.0.into()))),
    }
}

pub fn holdings(game: &View<Now>, holder: Holder<Now>) -> Holdings {
    let (mut holdings, things) = (Holdings::default(), 0..game.scenario.things.len() as u32);
    each_held(game, holder, things, |thing, copies| {
        if copies.get() > 0 {
            holdings.add(ThingId(thing.get() as u32), copies.get() as u32);
        }
    });
    holdings
}

/// A status's place among the timed ones, or -1.
#[inline]
fn timer_of<M: Machine>(game: &View<M>, status: Int<M>) -> (Field, Int<M>) {
    let layout = &game.plan.layout;
    let place = |id| layout.timed.binary_search(&ThingId(id)).map_or(-1, |place| place as i64);
    let field = Field { range: [0, limits::AMOUNT], ..layout.count(Timers::COLUMN, 0) };
    (field, game.look_up(status, game.scenario.things.len(), place))
}

pub fn is_timed<M: Machine>(game: &View<M>, status: Int<M>) -> Flag<M> {
    timer_of(game, status).1.at_least(0)
}

/// The periods that a status has left, or 0.
#[inline]
pub fn remaining<M: Machine>(game: &View<M>, seat: Int<M>, status: Int<M>) -> Int<M> {
    let (first, place) = timer_of(game, status);
    let read = || match game.plan.layout.is_dense {
        true => game.get_nth(first, seat, place.max(0)),
        false => overflowing(game, seat, status, |id| Counter::Timer(ThingId(id))),
    };
    game.either(place.at_least(0), read, || 0.into())
}

/// It does nothing for a status that is not timed.
#[inline]
pub fn set_remaining<M: Machine>(game: &View<M>, seat: Int<M>, status: Int<M>, periods: Int<M>) {
    let (first, place) = timer_of(game, status);
    game.when(place.at_least(0), || match game.plan.layout.is_dense {
        true => game.set_nth(first, seat, place.max(0), periods),
        false => overflow(game, [seat, status, periods], |id| Counter::Timer(ThingId(id))),
    });
}

/// A mark of a player's, or without one of the game's. It is 0 until it is set.
#[inline]
pub fn mark<M: Machine>(game: &View<M>, owner: Option<Int<M>>, mark: Mark) -> Int<M> {
    match (owner, place_of(game, owner, mark)) {
        (Some(seat), Some(field)) => game.get(field, seat),
        (None, Some(field)) => game.own(field),
        (Some(_), None) if game.plan.layout.is_dense && matches!(mark, Mark::Cooling(_)) => {
            0.into()
        }
        _ => overflowing(game, owner.unwrap_or(Overflow::GAME.into()), 0.into(), move |_| {
            Counter::Mark(mark)
        }),
    }
}

#[inline]
pub fn set_mark<M: Machine>(game: &View<M>, owner: Option<Int<M>>, mark: Mark, value: Int<M>) {
    match (owner, place_of(game, owner, mark)) {
        (Some(seat), Some(field)) => {
            game.set(field, seat, value);
            game.plan.layout.has_marked().into_iter().for_each(|flag| game.set(flag, seat, 1));
        }
        (None, Some(field)) => game.set_own(field, value),
        (_, None) => {
            let owner = owner.unwrap_or(Overflow::GAME.into());
            overflow(game, [owner, 0.into(), value], move |_| Counter::Mark(mark));
            game.set_own(Notes::HAS_LOOSE_MARKS, 1);
        }
    }
}

#[inline(always)]
fn place_of<M: Machine>(game: &View<M>, owner: Option<Int<M>>, mark: Mark) -> Option<Field> {
    match (owner, mark) {
        (None, Mark::Drew(key)) => game.plan.layout.game_draws(key),
        _ => game.plan.layout.mark(mark),
    }
}

/// All the marks of a player, or of the game, in their order.
pub fn marks<C: Default + Extend<(Mark, u32)> + AsMut<[(Mark, u32)]>>(
    game: &View<Now>,
    owner: Option<Int<Now>>,
) -> C {
    let (layout, mut marks) = (&game.plan.layout, C::default());
    let mut add = |mark, value: i64| {
        if value > 0 {
            marks.extend([(mark, value as u32)]);
        }
    };
    match owner {
        Some(seat) => layout.marks().for_each(|(it, field)| add(it, game.get(field, seat).get())),
        None => (layout.game_keys().iter().map(|&key| Mark::Drew(key)))
            .for_each(|it| add(it, mark(game, None, it).get())),
    }
    if game.own(Notes::HAS_LOOSE_MARKS).get() != 0 {
        for loose in game.overflow(None).of(owner.map_or(Overflow::GAME, |it| it.get() as u32)) {
            if let (Counter::Mark(mark), value) = loose {
                add(mark, value);
            }
        }
    }
    marks.as_mut().sort_unstable();
    marks
}

/// A period has opened: a player's marks are gone, but for cooldowns, which each lose a period.
#[inline(always)]
pub fn renew_marks<M: Machine>(game: &View<M>, seat: Int<M>) {
    let layout = &game.plan.layout;
    let has_any = layout.has_marked().map_or(true.into(), |flag| game.get(flag, seat).is_not(0));
    game.when(has_any, || {
        // The first are cleared two at a time, and with no loop.
        let pairs = (layout.width(Marks::COLUMN) / 2).min(24);
        (0..pairs).for_each(|pair| game.set(layout.number(Marks::COLUMN, pair), seat, 0));
        game.repeat(2 * pairs, layout.width(Marks::COLUMN), |place| {
            game.set_nth(layout.count(Marks::COLUMN, 0), seat, place, 0.into());
        });
    });
    game.repeat(0, layout.width(Cooldowns::COLUMN), |place| {
        let first = layout.count(Cooldowns::COLUMN, 0);
        game.set_nth(first, seat, place, (game.get_nth(first, seat, place) - 1).max(0));
    });
}

/// The same for the game's own marks, and for those that have no place in a table.
pub fn renew_other_marks<M: Machine>(game: &View<M>) {
    for &key in game.plan.layout.game_keys() {
        set_mark(game, None, Mark::Drew(key), 0.into());
    }
    game.rarely(game.own(Notes::HAS_LOOSE_MARKS).is_not(0), || {
        game.call_out([], |game, []| {
            let mut lasts = false;
            game.overflow(None).lock().retain(|(_, counter), value| match counter {
                Counter::Mark(Mark::Cooling(_)) if *value > 1 => {
                    (*value, lasts) = (*value - 1, true);
                    true
                }
                counter => !matches!(counter, Counter::Mark(_)),
            });
            game.set_own(Notes::HAS_LOOSE_MARKS, i32::from(lasts));
            0
        });
    });
}
