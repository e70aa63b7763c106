//! The one way in which an action is judged and taken, for scripts and policies alike.

use sconce_rules::{Refusal, Refusals};
use sconce_scenario::{Action, Hook, Targets, Usable};

use super::combat::{attack, disengage, link};
use super::hooks::{self, Names};
use super::{levels, moving, ongoing, sleep, spending, targets, usage, votes};
use crate::state::*;

/// Why a player may not take this kind of action, whatever its target or its exit.
#[inline(always)]
pub fn refusals_of_actor<T: Copy, R: Copy>(
    game: &View<impl ReadsAll>,
    seat: Seat,
    action: &Action<T, R>,
) -> Refusals {
    match *action {
        Action::Attack(_) => attack::refusals(game, seat),
        Action::StandDown => disengage::refusals(game, seat),
        Action::Move(_) => moving::refusals(game, seat),
        Action::Use(usable, ..) => usage::refusals(game, seat, usable),
        Action::Stop => {
            sleep::unless_awake(game, seat)
                | Refusal::NoActivity.when(game.get::<Activity>(seat).0.is_none())
        }
        Action::Sleep => {
            sleep::unless_awake(game, seat) | Refusal::InCombat.when(link::in_combat(game, seat))
        }
        Action::Wake(_) => sleep::unless_awake(game, seat),
        Action::LevelUp => levels::refusals_to_level_up(game, seat),
        Action::Create(ability) => levels::refusals_to_create(game, seat, ability),
        Action::Spend(macks) => spending::refusals_to_pay(game, seat, macks),
        Action::Buy(talisman) => spending::refusals_to_buy(game, seat, talisman),
        Action::Vote(proposal, _) => votes::refusals(game, proposal),
    }
}

/// Why they may not take it with this target, exit or amount, or because a host forbids it (L2.6).
#[inline(always)]
pub fn refusals_of_object(
    game: &View<impl ReadsAll>,
    seat: Seat,
    action: Action<Seat>,
) -> Refusals {
    let built_in = match action {
        Action::Attack(defender) => attack::refusals_of_defender(game, seat, defender),
        Action::Move(to) => moving::refusals_of_exit(game, seat, to),
        Action::Use(usable, target, amount) => {
            usage::refusals_of_objects(game, seat, usable, (target, amount), names(action))
        }
        Action::Wake(sleeper) => {
            targets::refusals(game, seat, sleeper, Targets::USUAL)
                | Refusal::BadTarget
                    .when(game.get::<Vitals>(sleeper).condition != Condition::Asleep)
        }
        _ => Refusals::NONE,
    };
    built_in | Refusal::Forbidden.when(is_forbidden(game, seat, action))
}

#[inline(always)]
pub fn is_forbidden(game: &View<impl ReadsAll>, seat: Seat, action: Action<Seat>) -> bool {
    hooks::forbidding_host(game, seat, action.verb(), names(action)).is_some()
}

#[inline(always)]
pub fn refusals(game: &View<impl ReadsAll>, seat: Seat, action: Action<Seat>) -> Refusals {
    Refusal::Ended.when(game.globals.ended)
        | refusals_of_actor(game, seat, &action)
        | refusals_of_object(game, seat, action)
}

/// Takes an action, or refuses it and changes nothing. `luck` is as for an Attack.
#[inline(always)]
pub fn act(
    game: &mut View<impl WritesAll>,
    seat: Seat,
    action: Action<Seat>,
    luck: Option<[u32; 2]>,
) -> Result<(), Refusal> {
    refusals(game, seat, action).check()?;
    take(game, seat, action, luck);
    Ok(())
}

/// Takes an action that is legal.
#[inline(always)]
pub fn take(
    game: &mut View<impl WritesAll>,
    seat: Seat,
    action: Action<Seat>,
    luck: Option<[u32; 2]>,
) {
    hooks::raise(game, seat, Hook::Action(action.verb()), names(action));
    match action {
        Action::Attack(defender) => attack::attack(game, seat, defender, luck),
        Action::StandDown => disengage::stand_down(game, seat),
        Action::Move(to) => moving::take_exit(game, seat, to),
        Action::Use(usable, target, amount) => {
            usage::employ(game, seat, usable, (target, amount), names(action))
        }
        Action::Stop => ongoing::stop(game, seat, false),
        Action::Sleep => sleep::fall_asleep(game, seat, None),
        Action::Wake(sleeper) => sleep::wake(game, sleeper, Some(seat), None),
        Action::LevelUp => levels::level_up(game, seat),
        Action::Create(ability) => levels::create(game, seat, ability),
        Action::Spend(macks) => spending::spend(game, seat, macks),
        Action::Buy(talisman) => spending::buy(game, seat, talisman),
        Action::Vote(proposal, in_favour) => votes::vote(game, seat, proposal, in_favour),
    }
}

/// The same as [`act`], compiled once for the callers that need no copy of their own.
#[inline(never)]
pub fn act_slowly(
    game: &mut View<impl WritesAll>,
    seat: Seat,
    action: Action<Seat>,
) -> Result<(), Refusal> {
    refusals(game, seat, action).check()?;
    take_slowly(game, seat, action);
    Ok(())
}

/// The same for [`take`].
#[inline(never)]
pub fn take_slowly(game: &mut View<impl WritesAll>, seat: Seat, action: Action<Seat>) {
    take(game, seat, action, None);
}

/// What an action brings to rules: `target`, `destination`, `thing` and `amount`.
#[inline(always)]
fn names(action: Action<Seat>) -> Names {
    let names = Names::NONE.other(action.target());
    match action {
        Action::Move(to) => names.detail(to.0),
        Action::Use(usable, _, amount) => {
            let (Usable::Thing(sconce_rules::ThingId(id))
            | Usable::Ordinance(sconce_rules::OrdinanceId(id))) = usable;
            names.detail(id).amount(amount.map_or(f64::NAN, f64::from))
        }
        Action::Create(thing) | Action::Buy(thing) => names.detail(thing.0),
        Action::Spend(macks) => names.amount(macks as f64),
        _ => names,
    }
}

/// A refusal, with what a player would want to know of it.
#[cold]
pub fn explained(
    game: &View<impl ReadsAll>,
    seat: Seat,
    action: Action<Seat>,
    refusal: Refusal,
) -> Reason {
    let detail = match (refusal, action) {
        (Refusal::InCombat, _) => {
            game.get::<Link>(seat).opponent().map(|opponent| Detail::Opponent(game.id(opponent)))
        }
        (Refusal::BadTarget, _) => action.target().map(|target| {
            let own = if let Action::Use(usable, ..) = action {
                game.scenario.procedure(usable).targets
            } else {
                None
            };
            let unfit = targets::unfitness(game, seat, target, own.unwrap_or(Targets::USUAL));
            Detail::Target(game.id(target), unfit.unwrap_or(Unfit::Awake))
        }),
        (Refusal::Forbidden, _) => Some(
            hooks::forbidding_host(game, seat, action.verb(), names(action))
                .map_or(Detail::Requirement, Detail::ForbiddenBy),
        ),
        (Refusal::Already, Action::Use(usable, ..)) => {
            game.get::<Marks>(seat).get(Mark::Cooling(usable)).map(Detail::Cooling)
        }
        _ => None,
    };
    Reason { refusal, detail }
}
