//! What a script can order: an action, or the referee's `set`, `adjust` or `transfer`.

use sconce_rules::{Refusal, ThingId, limits};
use sconce_scenario::{Gauge, Order, Writable};

use super::{actions, effects, gauges, hooks, things, writing};
use crate::state::*;

/// Carries out an order as one deed, or refuses it and changes nothing.
pub fn obey(game: &mut View<impl WritesAll>, seat: Seat, order: Order) -> Result<(), Reason> {
    let plain = |refusal| Reason { refusal, detail: None };
    match order {
        Order::Act(action) => {
            let action = action.map(|target| game.seating.seat(target), |room| room);
            actions::act_slowly(game, seat, action)
                .map_err(|refusal| actions::explained(game, seat, action, refusal))?;
        }
        Order::Set(field, value) => set(game, seat, field, value).map_err(plain)?,
        Order::Adjust(gauge, amount) => adjust(game, seat, gauge, amount).map_err(plain)?,
        Order::Transfer(thing, owner) => {
            transfer(game, seat, thing, owner.map(|owner| game.seating.seat(owner)))
                .map_err(plain)?;
        }
    }
    hooks::finish_deed(game);
    Ok(())
}

fn set(
    game: &mut View<impl WritesAll>,
    seat: Seat,
    field: Writable,
    value: i64,
) -> Result<(), Refusal> {
    Refusal::OutOfRange.when(!writing::range(game, seat, field).contains(&value)).check()?;
    game.tell(|| Event::Set { player: game.id(seat), field, value });
    writing::write(game, seat, field, value, Cause::Referee);
    Ok(())
}

fn adjust(
    game: &mut View<impl WritesAll>,
    seat: Seat,
    gauge: Gauge,
    amount: i64,
) -> Result<(), Refusal> {
    let is_wealth =
        matches!(gauge, Gauge::Points | Gauge::Macks) && game.get::<Vitals>(seat).is_alive();
    let held = if is_wealth { gauges::value(game, seat, gauge) } else { 0 };
    Refusal::OutOfRange
        .when(!(-limits::WEALTH..=limits::WEALTH - held).contains(&amount))
        .check()?;
    effects::apply(game, seat, gauge, amount, Cause::Referee);
    Ok(())
}

fn transfer(
    game: &mut View<impl WritesAll>,
    seat: Seat,
    thing: ThingId,
    owner: Option<Seat>,
) -> Result<(), Refusal> {
    let receiver = owner.filter(|&owner| owner != seat);
    (Refusal::NotOwned.when(things::copies(game, seat, thing) == 0)
        | Refusal::OutOfRange
            .when(receiver.is_some_and(|receiver| things::room_for(game, receiver, thing) == 0)))
    .check()?;
    game.tell(|| Event::Transferred {
        thing,
        from: game.id(seat),
        to: owner.map(|owner| game.id(owner)),
    });
    if owner != Some(seat) {
        things::lose(game, seat, thing, 1);
    }
    if let Some(receiver) = receiver {
        things::gain(game, receiver, thing, 1);
    }
    Ok(())
}
