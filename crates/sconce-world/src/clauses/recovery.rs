//! Recovery: sleep, rest, respawning and income (step 5 of a period), and the time of statuses.

use sconce_rules::{Death, Halves, ThingId, limits};
use sconce_scenario::{Gauge, Hook, Host, Setting, Thing, in_units};

use super::combat::link;
use super::hooks::{self, Names};
use super::language::hosts;
use super::statutes::setting;
use super::{counts, effects, gauges, moving, players, rooms, sleep, things};
use crate::machine::*;
use crate::state::*;

/// One player's recovery. Rest comes before respawning, so whoever lives again does not also heal.
#[inline(always)]
pub fn recover<M: Machine>(game: &View<M>, seat: Int<M>) {
    sleep_on(game, seat);
    rest(game, seat);
    respawn(game, seat);
    earn_income(game, seat);
}

/// Where no rule can step in, a listener hears each part of it for everyone before the next.
pub fn recover_part_by_part(game: &View<Now>) {
    players::each(game, |seat| rest(game, seat));
    players::each(game, |seat| {
        sleep_on(game, seat);
        respawn(game, seat);
    });
    players::each(game, |seat| earn_income(game, seat));
}

/// A sleeper gains `sleep_gain` Alertness, then wakes if it is at least `wake_at`, or full.
#[inline(always)]
fn sleep_on<M: Machine>(game: &View<M>, seat: Int<M>) {
    game.rarely(players::is(game, seat, condition::ASLEEP), || {
        effects::add(
            game,
            seat,
            Gauge::Alertness,
            setting(game, Setting::SleepGain),
            Cause::Sleep.code(),
        );
        let enough =
            setting(game, Setting::WakeAt).min(gauges::maximum(game, seat, Gauge::Alertness));
        game.when(gauges::value(game, seat, Gauge::Alertness).at_least(enough), || {
            sleep::wake(game, seat, None, None)
        });
    });
}

/// A living player not In Combat gains `rest_heal` Health.
#[inline(always)]
fn rest<M: Machine>(game: &View<M>, seat: Int<M>) {
    let heal = setting(game, Setting::RestHeal);
    game.when(heal.above(0) & players::is_alive(game, seat) & !link::in_combat(game, seat), || {
        effects::gain_health(game, seat, heal, Cause::Rest.code());
    });
}

/// With `death = "respawn"`, the dead are moved to `respawn_room`, if set, and live again, awake, at
/// `respawn_health` or their maximum if that is less. This is not a gain.
#[inline(always)]
fn respawn<M: Machine>(game: &View<M>, seat: Int<M>) {
    let (room, cause) = (setting(game, Setting::RespawnRoom), Cause::Respawn.code());
    game.when(
        players::is(game, seat, condition::DEAD)
            & setting(game, Setting::Death).is(Death::Respawn as i32),
        || {
            game.when(room.at_least(0), || {
                moving::relocate(game, seat, rooms::built(game, room), Some(cause))
            });
            let health = setting(game, Setting::RespawnHealth).min(gauges::maximum(
                game,
                seat,
                Gauge::Health,
            ));
            game.set(Vitals::CONDITION, seat, condition::AWAKE);
            gauges::set(game, seat, Gauge::Health, health, cause);
            game.tell(|| Event::Respawned {
                player: game.id(seat),
                health: Halves(health.get() as i32),
            });
            hooks::raise(game, seat, Hook::Respawn, Names::none);
        },
    );
}

/// Everyone gets `points_income` and `macks_income`.
#[inline(always)]
fn earn_income<M: Machine>(game: &View<M>, seat: Int<M>) {
    game.when(players::is_present(game, seat), || {
        gauges::add(
            game,
            seat,
            Gauge::Points,
            setting(game, Setting::PointsIncome),
            Cause::Income.code(),
        );
        gauges::add(
            game,
            seat,
            Gauge::Macks,
            setting(game, Setting::MacksIncome),
            Cause::Income.code(),
        );
    });
}

#[inline]
pub fn tell_of_income<M: Machine>(game: &View<M>) {
    let [points, macks] =
        [Setting::PointsIncome, Setting::MacksIncome].map(|income| setting(game, income));
    game.tell_if((points + macks).above(0) & !game.is_over(), || Event::Income {
        points: points.get(),
        macks: macks.get(),
    });
}

/// Every timed status loses a period, and those at 0 are taken and `expire` (L9.5).
#[inline(always)]
pub fn run_down_statuses<M: Machine>(game: &View<M>, seat: Int<M>) {
    counts::each_among(game, seat, &game.plan.layout.timed, |status, copies| {
        let left = counts::remaining(game, seat, status);
        counts::set_remaining(game, seat, status, (left - 1).max(0));
        game.when(left.is(1), || expire(game, seat, status, copies));
    });
}

/// Writes the time of a status that a player has. At 0 it is taken, and expires (M9.4).
pub fn set_time<M: Machine>(game: &View<M>, seat: Int<M>, status: Int<M>, periods: Int<M>) {
    counts::set_remaining(game, seat, status, periods);
    game.rarely(periods.is(0), || expire(game, seat, status, counts::copies(game, seat, status)));
}

/// Each `give` of a status that `lasts` sets its time left (L2.4), unless it says for how long (M9.4).
pub fn wind_timer<M: Machine>(
    game: &View<M>,
    seat: Int<M>,
    status: Int<M>,
    periods: Option<Int<M>>,
) {
    let formula = counts::of_thing(game, status, |thing| {
        thing.lasts_formula.map_or(-1, |id| i64::from(id.0))
    });
    let is_timed = periods
        .map_or(counts::of_thing(game, status, Thing::is_timed).is_not(0), |_| {
            counts::is_timed(game, status)
        });
    game.when(is_timed & counts::copies(game, seat, status).above(0), || {
        let lasts = || {
            game.either(
                formula.at_least(0),
                || in_units(hosts::combat_formula(game, seat, formula, Names::none()), 1),
                || counts::of_thing(game, status, |thing| thing.lasts.unwrap_or(1)),
            )
        };
        set_time(game, seat, status, periods.unwrap_or_else(lasts).clamp(0, limits::AMOUNT));
    });
}

/// The statuses that a player starts with get their time, where that is a formula.
pub fn wind_first_timers<M: Machine>(game: &View<M>, seat: Int<M>) {
    for (status, _) in
        (0_u32..).zip(&game.scenario.things).filter(|it| it.1.lasts_formula.is_some())
    {
        wind_timer(game, seat, status.into(), None);
    }
}

fn expire<M: Machine>(game: &View<M>, seat: Int<M>, status: Int<M>, copies: Int<M>) {
    game.tell(|| Event::Expired { player: game.id(seat), status: ThingId(status.get() as u32) });
    things::lose(game, seat, status, copies);
    for &(host, list) in game.scenario.rulebook.at(Hook::Expire) {
        if let Host::Thing(thing) = host {
            let names = Names { copies, ..Names::none() };
            game.when(status.is(thing.0), || {
                hooks::queue(game, seat, (Hook::Expire, host, list), names)
            });
        }
    }
}
