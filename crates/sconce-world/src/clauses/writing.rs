//! Writing a field outright, as the referee's `set` and a step's `=` do (L4).

use std::ops::RangeInclusive;

use sconce_rules::{Halves, LawId, RoomId, StatId, Traits, limits};
use sconce_scenario::{Gauge, Hook, Scenario, Values, Watched, Writable};

use super::hooks::{self, Names};
use super::{death, effects, fields, gauges, levels, modifiers, moving, sleep};
use crate::state::*;

/// The values that a stat which is a number can hold.
pub fn range_of_stat(scenario: &Scenario, stat: StatId) -> RangeInclusive<i64> {
    match &scenario.stat(stat).values {
        Values::Numbers { range, .. } => range.clone(),
        _ => i64::MIN..=i64::MAX,
    }
}

/// The values that a field of this player's can hold, in its units.
pub fn range(game: &View<impl ReadsAll>, seat: Seat, field: Writable) -> RangeInclusive<i64> {
    match field {
        Writable::Gauge(gauge) => 0..=gauges::maximum(game, seat, gauge),
        Writable::Attribute(_) => 1..=limits::ATTRIBUTE,
        Writable::Level => 0..=limits::LEVEL,
        Writable::BaseMaxHealth | Writable::MaxCalm | Writable::MaxAlertness => {
            field.parts()..=field.parts() * limits::METER
        }
        Writable::Stat(stat) => range_of_stat(game.scenario, stat),
        Writable::Room | Writable::Asleep => 0..=i64::MAX,
    }
}

/// A field's value, in its units.
#[inline]
pub fn value(game: &View<impl ReadsAll>, seat: Seat, field: Writable) -> i64 {
    let character = || game.get::<Character>(seat);
    match field {
        Writable::Gauge(gauge) => gauges::value(game, seat, gauge),
        Writable::Attribute(attribute) => character().attributes[attribute as usize].into(),
        Writable::Level => character().level.into(),
        Writable::Room => game.room(seat).0.into(),
        Writable::Asleep => (game.get::<Vitals>(seat).condition == Condition::Asleep).into(),
        Writable::BaseMaxHealth => character().base_max_health.into(),
        Writable::MaxCalm => character().calm.maximum.into(),
        Writable::MaxAlertness => character().alertness.maximum.into(),
        Writable::Stat(stat) => game.get::<Stats>(seat).0[game.scenario.stat(stat).column],
    }
}

/// Writes a value that is in range. Unlike an effect, this touches the dead.
pub fn write(
    game: &mut View<impl WritesAll>,
    seat: Seat,
    field: Writable,
    value: i64,
    cause: Cause,
) {
    let before = self::value(game, seat, field);
    // The referee's `set` has an event of its own.
    if game.is_heard() && cause != Cause::Referee && value != before {
        match field {
            Writable::Gauge(gauge) => {
                gauges::tell_change(game, seat, gauge, [before, value], cause)
            }
            Writable::Room | Writable::Asleep => {}
            _ => game.tell(|| Event::Written {
                variable: Written::Player(game.id(seat), field),
                before,
                after: value,
                cause,
            }),
        }
    }
    match field {
        Writable::Gauge(Gauge::Health) => write_health(game, seat, Halves(value as i32), cause),
        Writable::Gauge(gauge @ (Gauge::Calm | Gauge::Alertness)) => {
            effects::change_mind(game, seat, gauge, (value as i32, true), cause)
        }
        Writable::Gauge(gauge) => gauges::earn(game, seat, gauge, value - before, cause),
        Writable::Level => levels::set_level(game, seat, value as u16),
        Writable::Room => moving::relocate(game, seat, RoomId(value as u32), Some(cause)),
        Writable::Asleep if value == 0 => sleep::wake(game, seat, None, Some(cause)),
        Writable::Asleep => sleep::fall_asleep(game, seat, Some(cause)),
        Writable::Attribute(attribute) => {
            game.get_mut::<Character>(seat).attributes[attribute as usize] = value as u16;
            modifiers::refresh(game, seat);
        }
        Writable::BaseMaxHealth => {
            game.get_mut::<Character>(seat).base_max_health = Halves(value as i32);
            modifiers::refresh(game, seat);
        }
        Writable::MaxCalm => resize_mind(game, seat, Gauge::Calm, value as i32),
        Writable::MaxAlertness => resize_mind(game, seat, Gauge::Alertness, value as i32),
        Writable::Stat(id) => {
            let stat = game.scenario.stat(id);
            game.get_mut::<Stats>(seat).0[stat.column] = value;
            if hooks::has(game, Hook::Change(Watched::Stat(id))) && value != before {
                let before = fields::from_stored(game, stat, before);
                hooks::raise(
                    game,
                    seat,
                    Hook::Change(Watched::Stat(id)),
                    Names::NONE.amount(before),
                );
            }
        }
    }
}

/// Health 0 kills, with no replacement, and more revives.
fn write_health(game: &mut View<impl WritesAll>, seat: Seat, health: Halves, cause: Cause) {
    gauges::set_health(game, seat, health, cause);
    match (game.get::<Vitals>(seat).is_alive(), health > Halves::ZERO) {
        (true, false) => death::die(game, seat, None),
        (false, true) => {
            game.get_mut::<Vitals>(seat).condition = Condition::Awake;
            game.tell(|| Event::Respawned { player: game.id(seat), health });
        }
        _ => {}
    }
}

/// When a maximum falls below its meter, the meter falls with it (1.8).
fn resize_mind(game: &mut View<impl WritesAll>, seat: Seat, gauge: Gauge, maximum: i32) {
    let character = game.get_mut::<Character>(seat);
    let meter = if gauge == Gauge::Calm { &mut character.calm } else { &mut character.alertness };
    meter.maximum = maximum;
    let value = meter.value.min(maximum);
    effects::change_mind(game, seat, gauge, (value, false), Cause::Maximum);
    modifiers::refresh(game, seat);
}

/// Puts laws in force or out of it, and then applies their traits.
pub fn enforce(
    game: &mut View<impl WritesAll>,
    laws: impl Iterator<Item = (LawId, bool)>,
    cause: Cause,
) {
    let mut has_traits = false;
    for (law, in_force) in laws {
        if std::mem::replace(&mut game.globals_mut().in_force[law.index()], in_force) != in_force {
            game.tell(|| Event::Enforced { law, in_force, cause });
            has_traits |= game.scenario.laws[law.index()].traits != Traits::default();
        }
    }
    if has_traits {
        game.globals_mut().traits_of_laws =
            game.scenario.traits_of_laws(game.globals.in_force.iter().copied());
        modifiers::refresh_everyone(game);
    }
}
