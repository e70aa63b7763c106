//! Health, Calm, Alertness, points and macks: the one place where any of them changes.

use sconce_rules::{Halves, limits};
use sconce_scenario::{Gauge, Hook, Watched};

use super::hooks::{self, Names, Rules};
use crate::state::*;

/// A gauge's value, in its units.
#[inline(always)]
pub fn value(
    game: &View<impl Reads<Vitals> + Reads<Character> + Reads<Ledger>>,
    seat: Seat,
    gauge: Gauge,
) -> i64 {
    match gauge {
        Gauge::Health => game.get::<Vitals>(seat).health.value.into(),
        Gauge::Calm => game.get::<Character>(seat).calm.value.into(),
        Gauge::Alertness => game.get::<Character>(seat).alertness.value.into(),
        Gauge::Points => game.get::<Ledger>(seat).points,
        Gauge::Macks => game.get::<Ledger>(seat).macks,
    }
}

/// The most that a gauge can hold (1.2). None falls below 0 (1.7).
#[inline(always)]
pub fn maximum(
    game: &View<impl Reads<Vitals> + Reads<Character>>,
    seat: Seat,
    gauge: Gauge,
) -> i64 {
    match gauge {
        Gauge::Health => game.get::<Vitals>(seat).health.maximum.into(),
        Gauge::Calm => game.get::<Character>(seat).calm.maximum.into(),
        Gauge::Alertness => game.get::<Character>(seat).alertness.maximum.into(),
        Gauge::Points | Gauge::Macks => limits::WEALTH,
    }
}

/// Writes Health, which is in range.
#[inline(always)]
pub fn set_health(
    game: &mut View<impl Writes<Vitals> + Reads<Identity> + Rules>,
    seat: Seat,
    health: Halves,
    cause: Cause,
) {
    let before = std::mem::replace(&mut game.get_mut::<Vitals>(seat).health.value, health);
    changed(game, seat, Gauge::Health, [before.into(), health.into()], cause);
}

/// Writes Calm or Alertness, which is in range.
#[inline]
pub fn set_mind(
    game: &mut View<impl Writes<Character> + Reads<Identity> + Rules>,
    seat: Seat,
    gauge: Gauge,
    value: i32,
    cause: Cause,
) {
    let character = game.get_mut::<Character>(seat);
    let meter = if gauge == Gauge::Calm { &mut character.calm } else { &mut character.alertness };
    let before = std::mem::replace(&mut meter.value, value);
    changed(game, seat, gauge, [before.into(), value.into()], cause);
}

/// Adds to points or macks. They never fall below 0, and what comes unasked stops at their limit.
#[inline(always)]
pub fn earn(
    game: &mut View<impl Writes<Ledger> + Reads<Identity> + Rules>,
    seat: Seat,
    gauge: Gauge,
    amount: i64,
    cause: Cause,
) {
    let ledger = game.get_mut::<Ledger>(seat);
    let held = if gauge == Gauge::Points { &mut ledger.points } else { &mut ledger.macks };
    let (before, after) = (*held, (*held + amount).clamp(0, limits::WEALTH));
    *held = after;
    changed(game, seat, gauge, [before, after], cause);
}

/// The books and the triggers hear of every change (L6).
#[inline(always)]
fn changed(
    game: &mut View<impl Reads<Identity> + Rules>,
    seat: Seat,
    gauge: Gauge,
    [before, after]: [i64; 2],
    cause: Cause,
) {
    let hook = Hook::Change(Watched::Gauge(gauge));
    if (game.keeps_books() || hooks::has(game, hook)) && after != before {
        game.book(seat, Account::Change(gauge, cause), after - before);
        hooks::raise(game, seat, hook, Names::NONE.amount(before as f64 / gauge.parts() as f64));
    }
}

/// Tells of a change that no other event tells of.
#[inline(always)]
pub fn tell_change(
    game: &View<impl Reads<Identity>>,
    seat: Seat,
    gauge: Gauge,
    [before, after]: [i64; 2],
    cause: Cause,
) {
    if game.is_heard() && (after != before || cause == Cause::Referee) {
        game.tell(|| Event::Changed { player: game.id(seat), gauge, before, after, cause });
    }
}
