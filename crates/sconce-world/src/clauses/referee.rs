//! What a script can order: an action, or the referee's `set`, `adjust` or `transfer`.

use sconce_rules::{Refusal, ThingId, limits};
use sconce_scenario::{Gauge, Order, Stated, Writable};

use super::actions;
use super::arguments::stated;
use super::copies::handing::Way;
use super::{counts, effects, gauges, hooks, one_by_one, players, things, writing};
use crate::machine::*;
use crate::state::*;

/// Carries out an order as one deed, or refuses it and changes nothing.
pub fn obey(
    game: &View<Now>,
    seat: Int<Now>,
    order: Order,
    stated: Option<&Stated>,
) -> Result<(), Reason> {
    match order {
        Order::Act(action) => {
            let deed = stated::deed(game, seat, action, stated)?;
            if !action.verb().is_business() {
                one_by_one::count_pick(game, seat);
            }
            actions::take(game, seat, deed);
        }
        Order::Set(field, value) => set(game, seat, field, value)?,
        Order::Adjust(gauge, amount) => adjust(game, seat, gauge, amount)?,
        Order::Transfer(thing, owner) => {
            transfer(game, seat, thing, owner.map(|it| game.plan.seating.seat(it).into()))?
        }
    }
    hooks::finish_deed(game);
    Ok(())
}

fn refuse_if(applies: bool, refusal: Refusal) -> Result<(), Reason> {
    if applies { Err(Reason { refusal, detail: None }) } else { Ok(()) }
}

fn set(game: &View<Now>, seat: Int<Now>, field: Writable, value: i64) -> Result<(), Reason> {
    let [low, high] = writing::range(game, seat, field).map(Int::get);
    refuse_if(!(low..=high).contains(&value), Refusal::OutOfRange)?;
    game.tell(|| Event::Set { player: game.id(seat), field, value });
    writing::write(game, seat, field, value.into(), Cause::Referee.code());
    Ok(())
}

fn adjust(game: &View<Now>, seat: Int<Now>, gauge: Gauge, amount: i64) -> Result<(), Reason> {
    let is_wealth =
        matches!(gauge, Gauge::Points | Gauge::Macks) && players::is_alive(game, seat).get();
    let held = if is_wealth { gauges::value(game, seat, gauge).get() } else { 0 };
    refuse_if(!(-limits::WEALTH..=limits::WEALTH - held).contains(&amount), Refusal::OutOfRange)?;
    effects::apply(game, seat, gauge, amount.into(), Cause::Referee.code());
    Ok(())
}

fn transfer(
    game: &View<Now>,
    seat: Int<Now>,
    id: ThingId,
    owner: Option<Int<Now>>,
) -> Result<(), Reason> {
    let (thing, receiver) = (id.0.into(), owner.filter(|owner| owner.get() != seat.get()));
    refuse_if(counts::copies(game, seat, thing).get() == 0, Refusal::NotOwned)?;
    refuse_if(
        receiver.is_some_and(|it| things::room_for(game, it, thing).get() == 0),
        Refusal::OutOfRange,
    )?;
    game.tell(|| Event::Transferred {
        thing: id,
        from: game.id(seat),
        to: owner.map(|owner| game.id(owner)),
    });
    if owner.is_none() || receiver.is_some() {
        Way { to: receiver.map(Keeper::Player), ..Way::from(seat) }.hand(
            game,
            thing,
            1.into(),
            &drop,
        );
    }
    Ok(())
}
