//! The steps `give`, `take` and `transfer` (L4).

use sconce_rules::{ThingId, limits};
use sconce_scenario::{Expression, Goods, Holder, Problem, ThingKind};
use smallvec::{SmallVec, smallvec};

use super::evaluate::{self, draw_lot, keeper, may_look_at};
use super::frame::Frame;
use super::steps::amount;
use crate::clauses::things;
use crate::state::*;

/// `N THING`, if both have a value.
fn counted(
    game: &View<impl ReadsAll>,
    [copies, thing]: [&Expression; 2],
    frame: &mut Frame,
) -> Option<(ThingId, u32)> {
    let copies = amount(game, copies, 1, frame)?.clamp(0, u32::MAX.into()) as u32;
    let thing = evaluate::value(game, thing, frame);
    (thing >= 0.0).then_some((ThingId(thing as u32), copies))
}

/// How many more copies a player or a room can hold. Only Talismans lie in rooms.
fn room_for(game: &View<impl ReadsAll>, keeper: Keeper<Seat>, thing: ThingId) -> u32 {
    match keeper {
        Keeper::Player(seat) => things::room_for(game, seat, thing),
        Keeper::Room(_) if game.scenario.thing(thing).kind != ThingKind::Talisman => 0,
        Keeper::Room(_) => {
            limits::HELD as u32
                - things::holdings(game, keeper).copies(thing).min(limits::HELD as u32)
        }
    }
}

pub(super) fn give(
    game: &mut View<impl WritesAll>,
    to: &Holder,
    goods: [&Expression; 2],
    stops_at_limit: bool,
    frame: &mut Frame,
) -> Option<()> {
    let to = keeper(game, to, frame)?;
    let (thing, copies) = counted(game, goods, frame).filter(|goods| goods.1 > 0)?;
    let copies = match to {
        Keeper::Player(seat) => things::within_stacks(game, seat, thing, copies),
        Keeper::Room(_) if game.scenario.thing(thing).kind == ThingKind::Talisman => copies,
        Keeper::Room(_) => 0,
    };
    let room = room_for(game, to, thing);
    if copies > room && !stops_at_limit {
        let most = i64::from(room) + i64::from(things::holdings(game, to).copies(thing));
        let what = format!("copies of `{}` for one holder", game.scenario.names.thing(thing));
        frame.fail(
            game,
            Problem::past_limit(&what, most).fix("`give` fewer, or count them in a stat"),
        );
        return None;
    }
    hand_over(game, (thing, copies.min(room)), [None, Some(to)], frame);
    if let Keeper::Player(seat) = to {
        things::wind_timer(game, seat, thing);
    }
    Some(())
}

/// Takes copies, as far as there are any. With a holder to receive them, it is a `transfer`.
pub(super) fn take(
    game: &mut View<impl WritesAll>,
    from: &Holder,
    goods: &Goods,
    to: Option<&Holder>,
    frame: &mut Frame,
) -> Option<()> {
    let from = keeper(game, from, frame)?;
    let wanted = wanted(game, from, goods, frame)?;
    let to = match to {
        Some(to) => Some(keeper(game, to, frame).filter(|&to| to != from)?),
        None => None,
    };
    for (thing, copies) in wanted {
        let is_status = game.scenario.thing(thing).kind == ThingKind::Status;
        let room = to.map_or(u32::MAX, |to| if is_status { 0 } else { room_for(game, to, thing) });
        let copies = copies.min(things::holdings(game, from).copies(thing)).min(room);
        hand_over(game, (thing, copies), [Some(from), to], frame);
    }
    Some(())
}

fn wanted(
    game: &View<impl ReadsAll>,
    from: Keeper<Seat>,
    goods: &Goods,
    frame: &mut Frame,
) -> Option<SmallVec<[(ThingId, u32); 4]>> {
    let talismans = things::holdings(game, from)
        .iter()
        .filter(|held| game.scenario.thing(held.0).kind == ThingKind::Talisman);
    Some(match goods {
        Goods::Copies { copies, thing } => smallvec![counted(game, [copies, thing], frame)?],
        Goods::EveryTalisman => talismans.collect(),
        Goods::RandomTalisman(number) => {
            let count = talismans.clone().fold(0_u32, |count, held| count.saturating_add(held.1));
            let drawn = (count > 0).then(|| draw_lot(game, count, *number, frame))?;
            smallvec![(things::copy_at(talismans, drawn), 1)]
        }
    })
}

fn hand_over(
    game: &mut View<impl WritesAll>,
    (thing, copies): (ThingId, u32),
    [from, to]: [Option<Keeper<Seat>>; 2],
    frame: &Frame,
) {
    // Abilities arrive one at a time, so a great many are as much work as a large set.
    if copies == 0
        || (game.scenario.thing(thing).is_ability()
            && !may_look_at(game, 100 * copies as usize, frame))
    {
        return;
    }
    let named = |keeper| match keeper {
        Keeper::Player(seat) => Keeper::Player(game.id(seat)),
        Keeper::Room(room) => Keeper::Room(room),
    };
    game.tell(|| Event::Handed {
        thing,
        copies,
        from: from.map(named),
        to: to.map(named),
        cause: frame.cause,
    });
    for (keeper, gains) in [(from, false), (to, true)] {
        match keeper {
            Some(Keeper::Player(seat)) if gains => things::gain(game, seat, thing, copies),
            Some(Keeper::Player(seat)) => things::lose(game, seat, thing, copies),
            Some(keeper @ Keeper::Room(room)) => {
                let (mut lying, scenario) = (things::holdings(game, keeper).clone(), game.scenario);
                if gains {
                    lying.add(thing, copies)
                } else {
                    lying.remove(thing, copies)
                }
                game.globals_mut().rooms.lay_out(scenario, room, lying);
            }
            None => {}
        }
    }
}
