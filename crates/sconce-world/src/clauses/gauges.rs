//! Health, Calm, Alertness, points and macks: the one place where any of them changes.

use sconce_machine::Field;
use sconce_rules::limits;
use sconce_scenario::{Gauge, Hook, Watched};

use super::hooks::{self, Names};
use crate::machine::*;
use crate::state::*;

#[inline(always)]
fn field(gauge: Gauge) -> Field {
    match gauge {
        Gauge::Health => Vitals::HEALTH,
        Gauge::Calm => Character::CALM,
        Gauge::Alertness => Character::ALERTNESS,
        Gauge::Points => Ledger::POINTS,
        Gauge::Macks => Ledger::MACKS,
    }
}

/// A gauge's value, in its units.
#[inline(always)]
pub fn value<M: Machine>(game: &View<M>, seat: Int<M>, gauge: Gauge) -> Int<M> {
    game.get(field(gauge), seat)
}

/// The most that a gauge can hold (1.2). None falls below 0 (1.7).
#[inline(always)]
pub fn maximum<M: Machine>(game: &View<M>, seat: Int<M>, gauge: Gauge) -> Int<M> {
    match gauge {
        Gauge::Health => game.get(Vitals::MAX_HEALTH, seat),
        Gauge::Calm => game.get(Character::MAX_CALM, seat),
        Gauge::Alertness => game.get(Character::MAX_ALERTNESS, seat),
        Gauge::Points | Gauge::Macks => limits::WEALTH.into(),
    }
}

/// What a gauge would come to with an amount added. What comes unasked stops at its limits.
#[inline(always)]
pub fn with_added<M: Machine>(
    game: &View<M>,
    seat: Int<M>,
    gauge: Gauge,
    amount: Int<M>,
) -> Int<M> {
    let sum = (value(game, seat, gauge) + amount).max(0);
    if amount.range()[1] > 0 { sum.min(maximum(game, seat, gauge)) } else { sum }
}

/// Writes a value that is in range. The books and the triggers hear of every change (L6).
#[inline(always)]
pub fn set<M: Machine>(game: &View<M>, seat: Int<M>, gauge: Gauge, after: Int<M>, cause: Int<M>) {
    let (before, hook) = (value(game, seat, gauge), Hook::Change(Watched::Gauge(gauge)));
    game.set(field(gauge), seat, after);
    if game.plan.keeps_books || hooks::has(game, hook) {
        game.when(after.is_not(before), || {
            game.book(seat, (Book::Change(gauge), cause), after - before);
            hooks::raise(game, seat, hook, || Names::amount(before.over(gauge.parts())));
        });
    }
}

#[inline(always)]
pub fn add<M: Machine>(game: &View<M>, seat: Int<M>, gauge: Gauge, amount: Int<M>, cause: Int<M>) {
    if amount.known() != Some(0) {
        set(game, seat, gauge, with_added(game, seat, gauge, amount), cause);
    }
}

/// Tells of a change that no other event tells of.
#[inline(always)]
pub fn tell_change<M: Machine>(
    game: &View<M>,
    seat: Int<M>,
    gauge: Gauge,
    [before, after]: [Int<M>; 2],
    cause: Int<M>,
) {
    game.tell_if(after.is_not(before) | cause.is(Cause::Referee.code()), || Event::Changed {
        player: game.id(seat),
        gauge,
        before: before.get(),
        after: after.get(),
        cause: Cause::of(cause),
    });
}
