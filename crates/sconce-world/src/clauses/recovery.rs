//! Recovery: sleep, rest, respawning and income (step 5 of a period), and the time of statuses.

use sconce_rules::Death;
use sconce_scenario::{Gauge, Hook, Host};
use smallvec::SmallVec;

use super::combat::link;
use super::effects::{self, Healing};
use super::hooks::{self, Names, Rules};
use super::language::hosts;
use super::{gauges, moving, sleep, things};
use crate::state::*;

/// One player's recovery.
#[inline(always)]
pub fn recover(game: &mut View<impl WritesAll>, seat: Seat) {
    sleep_on(game, seat);
    rest(game, seat);
    respawn(game, seat);
    earn_income(game, seat);
}

/// A sleeper gains `sleep_gain` Alertness, then wakes if it is at least `wake_at`, or full.
#[inline(always)]
pub fn sleep_on(game: &mut View<impl WritesAll>, seat: Seat) {
    if game.get::<Vitals>(seat).condition == Condition::Asleep {
        effects::apply(
            game,
            seat,
            Gauge::Alertness,
            game.settings().sleep_gain.into(),
            Cause::Sleep,
        );
        let alertness = game.get::<Character>(seat).alertness;
        if alertness.value >= game.settings().wake_at || alertness.is_full() {
            sleep::wake(game, seat, None, None);
        }
    }
}

/// A living player not In Combat gains `rest_heal` Health.
#[inline(always)]
pub fn rest(game: &mut View<impl Healing + Reads<Link>>, seat: Seat) {
    let rests = game.get::<Vitals>(seat).is_alive() & !link::in_combat(game, seat);
    effects::gain_health(
        game,
        seat,
        std::hint::select_unpredictable(
            rests,
            game.settings().rest_heal,
            sconce_rules::Halves::ZERO,
        ),
        Cause::Rest,
    );
}

/// With `death = "respawn"`, the dead are moved to `respawn_room`, if set, and live again, awake,
/// at `respawn_health` or their maximum if that is less. This is not a gain.
#[inline(always)]
pub fn respawn(game: &mut View<impl WritesAll>, seat: Seat) {
    if game.get::<Vitals>(seat).condition != Condition::Dead
        || game.settings().death != Death::Respawn
    {
        return;
    }
    if let Some(room) = game.settings().respawn_room {
        moving::relocate(game, seat, room, Some(Cause::Respawn));
    }
    let health = game.settings().respawn_health.min(game.get::<Vitals>(seat).health.maximum);
    game.get_mut::<Vitals>(seat).condition = Condition::Awake;
    gauges::set_health(game, seat, health, Cause::Respawn);
    game.tell(|| Event::Respawned { player: game.id(seat), health });
    hooks::raise(game, seat, Hook::Respawn, Names::NONE);
}

/// Everyone gets `points_income` and `macks_income`.
#[inline(always)]
pub fn earn_income(
    game: &mut View<impl Reads<Identity> + Reads<Vitals> + Writes<Ledger> + Rules>,
    seat: Seat,
) {
    if game.get::<Vitals>(seat).condition != Condition::Gone {
        gauges::earn(game, seat, Gauge::Points, game.settings().points_income, Cause::Income);
        gauges::earn(game, seat, Gauge::Macks, game.settings().macks_income, Cause::Income);
    }
}

#[inline(always)]
pub fn has_income<P: Storage>(game: &View<P>) -> bool {
    game.settings().points_income > 0 || game.settings().macks_income > 0
}

pub fn tell_of_income<P: Storage>(game: &View<P>) {
    if has_income(game) && !game.is_over() {
        game.tell(|| Event::Income {
            points: game.settings().points_income,
            macks: game.settings().macks_income,
        });
    }
}

/// Every timed status loses a period, and those at 0 are taken and `expire` (L9.5).
#[inline(always)]
pub fn run_down_statuses(game: &mut View<impl WritesAll>, seat: Seat) {
    let timers = &mut game.get_mut::<Timers>(seat).0;
    timers.iter_mut().for_each(|timer| timer.1 -= 1);
    if timers.iter().any(|timer| timer.1 == 0) {
        expire(game, seat);
    }
}

fn expire(game: &mut View<impl WritesAll>, seat: Seat) {
    let timers = game.get::<Timers>(seat).0.iter();
    let expired: SmallVec<[_; 4]> =
        timers.filter(|timer| timer.1 == 0).map(|timer| timer.0).collect();
    for status in expired {
        let copies = things::copies(game, seat, status);
        game.tell(|| Event::Expired { player: game.id(seat), status });
        things::lose(game, seat, status, copies);
        hosts::queue_own(game, seat, Hook::Expire, Host::Thing(status), copies);
    }
}
