//! The steps `give`, `take` and `transfer` (L4).

use sconce_rules::{RoomId, ThingId, limits};
use sconce_scenario::{Expression, Goods, Holder, Problem, ThingKind};

use super::evaluate::name;
use super::frame::Frame;
use super::operands::{amount, player, room};
use crate::clauses::{counts, dice, rooms, things};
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

fn holder<M: Machine>(
    game: &View<M>,
    holder: &Holder,
    frame: &Frame<M>,
) -> Flow<counts::Holder<M>> {
    match holder {
        Holder::Player(whose) => player(game, whose, frame).map(Keeper::Player),
        Holder::Room(which) => room(game, which, frame).map(Keeper::Room),
    }
}

/// How many more copies a player or a room can hold. Only Talismans lie in rooms.
fn room_for<M: Machine>(game: &View<M>, holder: counts::Holder<M>, thing: Int<M>) -> Int<M> {
    match holder {
        Keeper::Player(seat) => things::room_for(game, seat, thing),
        Keeper::Room(room) => things::is(game, thing, ThingKind::Talisman)
            .pick((-counts::lying(game, room, thing) + limits::HELD).max(0), 0),
    }
}

pub fn give<M: Machine>(
    game: &View<M>,
    to: &Holder,
    goods: [&Expression; 2],
    stops_at_limit: bool,
    frame: &Frame<M>,
) -> Flow {
    let (to, [thing, copies]) = (holder(game, to, frame)?, counted(game, goods, frame)?);
    game.require(copies.above(0))?;
    let copies = match to {
        Keeper::Player(seat) => copies.min(things::room_in_stack(game, seat, thing)),
        Keeper::Room(_) => things::is(game, thing, ThingKind::Talisman).pick(copies, 0),
    };
    let room = room_for(game, to, thing);
    game.rarely(copies.above(room) & !stops_at_limit, || {
        frame.fail(game, [thing, room + counts::held(game, to, thing)], |game, [thing, most]| {
            let what = format!(
                "copies of `{}` for one holder",
                game.scenario.names.thing(ThingId(thing as u32))
            );
            Problem::past_limit(&what, most).fix("`give` fewer, or count them in a stat")
        });
        Err(Exit::Done)
    })?;
    hand_over(game, [thing, copies.min(room)], [None, Some(to)], frame);
    if let Keeper::Player(seat) = to {
        things::wind_timer(game, seat, thing);
    }
    Ok(())
}

/// Takes copies, as far as there are any. With a holder to receive them, it is a `transfer`.
pub fn take<M: Machine>(
    game: &View<M>,
    from: &Holder,
    goods: &Goods,
    to: Option<&Holder>,
    frame: &Frame<M>,
) -> Flow {
    let (from, talismans) =
        (holder(game, from, frame)?, game.scenario.things_of(ThingKind::Talisman));
    let wanted = match goods {
        Goods::Copies { copies, thing } => Some(counted(game, [copies, thing], frame)?),
        Goods::EveryTalisman => None,
        Goods::RandomTalisman(number) => {
            let count = game.variable(0);
            counts::each_held(game, from, talismans.clone(), |_, copies| {
                count.set(count.get() + copies)
            });
            game.require(count.get().above(0))?;
            let drawn =
                dice::choose(game, frame.lot(game, *number), count.get().clamp(1, u32::MAX));
            Some([things::copy_at(game, from, talismans.clone(), drawn), 1.into()])
        }
    };
    let to = to.map(|to| holder(game, to, frame)).transpose()?;
    if let (Some(Keeper::Player(to)), Keeper::Player(from))
    | (Some(Keeper::Room(to)), Keeper::Room(from)) = (to, from)
    {
        game.require(to.is_not(from))?;
    }
    let take = |thing: Int<M>, copies: Int<M>| {
        let room = to.map_or(copies, |to| {
            things::is(game, thing, ThingKind::Status).pick(0, room_for(game, to, thing))
        });
        hand_over(
            game,
            [thing, copies.min(counts::held(game, from, thing)).min(room)],
            [Some(from), to],
            frame,
        );
    };
    match wanted {
        Some([thing, copies]) => take(thing, copies),
        None => counts::each_held(game, from, talismans, |thing, copies| {
            game.when(copies.above(0), || take(thing, copies))
        }),
    }
    Ok(())
}

fn hand_over<M: Machine>(
    game: &View<M>,
    [thing, copies]: [Int<M>; 2],
    [from, to]: [Option<counts::Holder<M>>; 2],
    frame: &Frame<M>,
) {
    // Abilities arrive one at a time, so a great many are as much work as a large set.
    let is_allowed = || {
        let is_ability = things::is(game, thing, ThingKind::Ability);
        game.or(!is_ability, || rooms::may_look_at(game, copies * 100, frame.place.get()))
    };
    game.when(game.and(copies.above(0), is_allowed), || {
        let copies = copies.within(1, u32::MAX.into());
        let named = |holder| match holder {
            Keeper::Player(seat) => Keeper::Player(game.id(seat)),
            Keeper::Room(room) => Keeper::Room(RoomId(Int::get(room) as u32)),
        };
        game.tell(|| Event::Handed {
            thing: ThingId(thing.get() as u32),
            copies: copies.get() as u32,
            from: from.map(named),
            to: to.map(named),
            cause: Cause::of(frame.cause),
        });
        for (holder, sign) in [(from, -1), (to, 1)] {
            match holder {
                Some(Keeper::Player(seat)) if sign > 0 => things::gain(game, seat, thing, copies),
                Some(Keeper::Player(seat)) => things::lose(game, seat, thing, copies),
                Some(Keeper::Room(room)) => counts::set_lying(
                    game,
                    room,
                    thing,
                    counts::lying(game, room, thing) + copies * sign,
                ),
                None => {}
            }
        }
    });
}
