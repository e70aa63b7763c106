//! The steps `give`, `take` and `transfer` (L4, M6).

use sconce_rules::{ThingId, limits};
use sconce_scenario::{End, Expression, Goods, Holder, Instruction, Problem, ThingKind};

use super::evaluate::name;
use super::frame::Frame;
use super::operands::{amount, holder};
use super::writes::held_in_range;
use crate::clauses::copies::handing::Way;
use crate::clauses::copies::{piles, table, unordered};
use crate::clauses::{counts, dice, merging, recovery, rooms, stats, things};
use crate::machine::*;
use crate::state::*;

/// `N THING`.
fn counted<M: Machine>(
    game: &View<M>,
    [copies, thing]: [&Expression; 2],
    frame: &Frame<M>,
) -> Flow<[Int<M>; 2]> {
    let (copies, thing) =
        (amount(game, copies, 1, frame)?.clamp(0, u32::MAX), name(game, thing, frame));
    game.require(thing.at_least(0))?;
    Ok([counts::defined(game, thing), copies])
}

/// How many more copies a holder has room for. Only Talismans lie in rooms and piles.
fn room_for<M: Machine>(game: &View<M>, holder: counts::Holder<M>, thing: Int<M>) -> Int<M> {
    let is_talisman = things::is(game, thing, ThingKind::Talisman);
    match holder {
        Keeper::Player(seat) => things::room_for(game, seat, thing),
        Keeper::Room(room) => {
            is_talisman.pick((-counts::lying(game, room, thing) + limits::HELD).max(0), 0)
        }
        Keeper::Pile(_) => is_talisman.pick(limits::HELD, 0),
    }
}

pub fn give<M: Machine>(game: &View<M>, give: &Instruction, frame: &Frame<M>) -> Flow {
    let Instruction::Give { to, copies, thing, stops_at_limit, under, values, periods } = give
    else {
        unreachable!("it is a `give`")
    };
    let (to, [thing, copies]) = (holder(game, to, frame)?, counted(game, [copies, thing], frame)?);
    let mut given = Vec::new();
    for (stat, value) in values {
        let value =
            stats::to_stored(game, game.scenario.stat(*stat), amount(game, value, 1, frame)?);
        given.push((game.scenario.stat(*stat), held_in_range(game, *stat, value, frame)?));
    }
    let periods = periods.as_ref().map(|periods| amount(game, periods, 1, frame)).transpose()?;
    game.require(copies.above(0))?;
    let copies = match to {
        Keeper::Player(seat) => copies.min(things::room_in_stack(game, seat, thing)),
        Keeper::Room(_) | Keeper::Pile(_) => {
            things::is(game, thing, ThingKind::Talisman).pick(copies, 0)
        }
    };
    let room = room_for(game, to, thing);
    game.rarely(copies.above(room) & !*stops_at_limit, || {
        frame.fail(game, [thing, room + counts::held(game, to, thing)], |game, [thing, most]| {
            let what = format!(
                "copies of `{}` for one holder",
                game.scenario.names.thing(ThingId(thing as u32))
            );
            Problem::past_limit(&what, most).fix("`give` fewer, or count them in a stat")
        });
        Err(Exit::Done)
    })?;
    let prepare = |row| {
        given.iter().for_each(|&(stat, value)| {
            stats::Value { stat, owner: row, place: 0.into() }.set(game, value)
        })
    };
    hand_over(
        game,
        [thing, copies.min(room)],
        Way { from: None, to: Some(to), under: *under },
        frame,
        &prepare,
    );
    if let Keeper::Player(seat) = to {
        recovery::wind_timer(game, seat, thing, periods);
    }
    Ok(())
}

/// Takes copies, as far as there are any. With a holder to receive them, it is a `transfer`.
pub fn take<M: Machine>(
    game: &View<M>,
    from: &Holder,
    goods: &Goods,
    (to, under): (Option<&Holder>, bool),
    frame: &Frame<M>,
) -> Flow {
    let (from, talismans) =
        (holder(game, from, frame)?, game.scenario.things_of(ThingKind::Talisman));
    let way = || {
        let to = to.map(|to| holder(game, to, frame)).transpose()?;
        if let (Some(Keeper::Player(to)), Keeper::Player(from))
        | (Some(Keeper::Room(to)), Keeper::Room(from)) = (to, from)
        {
            game.require(to.is_not(from))?;
        }
        Ok(Way { from: Some(from), to, under })
    };
    match goods {
        Goods::Copies { copies, thing } => {
            let [thing, copies] = counted(game, [copies, thing], frame)?;
            take_kind(game, thing, copies, way()?, frame);
        }
        Goods::Copy(copy) => {
            let copy = name(game, copy, frame);
            game.require(copy.at_least(0))?;
            let way = way()?;
            if !table::is_kept(game) {
                take_kind(game, counts::defined(game, table::kind_of(copy)), 1.into(), way, frame);
                return Ok(());
            }
            game.require(table::place(game, table::row_of(copy)).is(table::place_of(game, from)))?;
            take_copy(game, table::row_of(copy), way, frame);
        }
        Goods::EveryTalisman if matches!(from, Keeper::Pile(_)) => {
            let (way, place) = (way()?, table::place_of(game, from));
            game.repeat(0, table::count(game, place), |_| {
                unordered::fix_end(game, place, false, || frame.values());
                take_copy(game, table::top(game, place), way, frame)
            });
        }
        Goods::EveryTalisman => {
            let way = way()?;
            counts::each_held(game, from, talismans, |thing, copies| {
                game.when(copies.above(0), || take_kind(game, thing, copies, way, frame))
            });
        }
        Goods::From(end, most) => {
            let most =
                amount(game, most, 1, frame)?.clamp(0, u32::MAX).min(count_talismans(game, from));
            game.require(most.above(0))?;
            // The first is drawn before the holder to receive it is worked out.
            let is_one = matches!(goods, Goods::From(_, Expression::Constant(1.0)));
            let first = is_one.then(|| place_from(game, from, *end, frame));
            let (way, span) = (way()?, merging::begin(game));
            game.repeat(0, if is_one { 1.into() } else { most }, |done| {
                merging::on_state(game, (span, 0), || [done.get() as f64]);
                let above = first
                    .unwrap_or_else(|| frame.in_a_loop(|| place_from(game, from, *end, frame)));
                if let (Keeper::Pile(place), End::Top | End::Bottom) = (from, end) {
                    unordered::fix_end(game, place, *end == End::Bottom, || frame.values());
                }
                match (table::is_kept(game).then(|| table::place_of(game, from)), end) {
                    (Some(place), End::Bottom) => {
                        take_copy(game, table::previous(game, place), way, frame)
                    }
                    (Some(place), End::Top) => take_copy(game, table::top(game, place), way, frame),
                    (Some(place), _) => take_copy(game, table::nth(game, place, above), way, frame),
                    (None, _) => take_kind(
                        game,
                        things::copy_at(game, from, talismans.clone(), above),
                        1.into(),
                        way,
                        frame,
                    ),
                }
            });
        }
    }
    if let Keeper::Pile(place) = from {
        unordered::fix_top(game, place, || frame.values());
    }
    Ok(())
}

fn count_talismans<M: Machine>(game: &View<M>, holder: counts::Holder<M>) -> Int<M> {
    if table::is_kept(game) {
        return table::count(game, table::place_of(game, holder));
    }
    let count = game.variable(0);
    counts::each_held(game, holder, game.scenario.things_of(ThingKind::Talisman), |_, copies| {
        count.set(count.get() + copies)
    });
    count.get().clamp(0, u32::MAX)
}

/// How many copies are above the one to be taken, from a holder who has some.
fn place_from<M: Machine>(
    game: &View<M>,
    holder: counts::Holder<M>,
    end: End,
    frame: &Frame<M>,
) -> Int<M> {
    match end {
        End::Top => 0.into(),
        End::Bottom => count_talismans(game, holder) - 1,
        End::Random(draw) => {
            if let Keeper::Pile(place) = holder
                && let Some(above) = unordered::draw_any(game, place, || frame.values())
            {
                return above;
            }
            dice::choose(game, frame.lot(game, draw), count_talismans(game, holder).max(1))
        }
    }
}

fn take_kind<M: Machine>(
    game: &View<M>,
    thing: Int<M>,
    copies: Int<M>,
    way: Way<M>,
    frame: &Frame<M>,
) {
    let room = way.to.map_or(copies, |to| {
        things::is(game, thing, ThingKind::Status).pick(0, room_for(game, to, thing))
    });
    let held = way.from.map_or(copies, |from| counts::held(game, from, thing));
    hand_over(game, [thing, copies.min(held).min(room)], way, frame, &drop);
}

fn take_copy<M: Machine>(game: &View<M>, row: Int<M>, way: Way<M>, frame: &Frame<M>) {
    let kind = table::kind(game, row);
    let has_room = match way.to {
        Some(Keeper::Pile(_)) | None => true.into(),
        Some(to) => room_for(game, to, kind).above(0),
    };
    game.when(has_room, || {
        tell(game, [kind, 1.into()], way, frame);
        way.hand_copy(game, row);
    });
}

fn hand_over<M: Machine>(
    game: &View<M>,
    [thing, copies]: [Int<M>; 2],
    way: Way<M>,
    frame: &Frame<M>,
    prepare: &dyn Fn(Int<M>),
) {
    // Abilities arrive one at a time, so a great many are as much work as a large set.
    let is_allowed = || {
        let is_ability = things::is(game, thing, ThingKind::Ability);
        game.or(!is_ability, || rooms::may_look_at(game, copies * 100, frame.place.get()))
    };
    game.when(game.and(copies.above(0), is_allowed), || {
        let copies = copies.within(1, u32::MAX.into());
        tell(game, [thing, copies], way, frame);
        way.hand(game, thing, copies, prepare);
    });
}

fn tell<M: Machine>(game: &View<M>, [thing, copies]: [Int<M>; 2], way: Way<M>, frame: &Frame<M>) {
    let Some(listener) = game.listener() else { return };
    let (thing, copies, cause) =
        (ThingId(thing.get() as u32), copies.get() as u32, Cause::of(frame.cause));
    let [from, to] = [way.from, way.to].map(|holder| holder.map(|it| piles::told(game, it)));
    if ![from, to].iter().any(|it| matches!(it, Some(Keeper::Pile(_)))) {
        return game.tell(|| Event::Handed { thing, copies, from, to, cause });
    }
    let (events, more) =
        (&mut listener.journal().lock().events, std::iter::repeat_n(thing, copies as usize));
    match events.last_mut() {
        Some(Event::Dealt { kinds, from: a, to: b, under, cause: c })
            if (*a, *b, *under, *c) == (from, to, way.under, cause) =>
        {
            kinds.extend(more)
        }
        _ => events.push(Event::Dealt { kinds: more.collect(), from, to, under: way.under, cause }),
    }
}
