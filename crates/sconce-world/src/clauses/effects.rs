//! Effects: gains and plain losses (4.6), and what replacements make of them (L7).

use sconce_rules::combat::health_gained;
use sconce_rules::{Halves, Keyword, Trait};
use sconce_scenario::{Effects, Gauge, Hook, RuleSource, Watched};

use super::damage::{self, Blow, halves};
use super::hooks::{self, Names, Rules, formula_traits};
use super::{death, gauges, modifiers, moving, sleep};
use crate::state::*;

/// Effects apply in their order. Health that another player's `aim` takes is damage.
#[inline]
pub fn apply_all(
    game: &mut View<impl WritesAll>,
    seat: Seat,
    effects: &Effects,
    cause: Cause,
    aim: Option<(Seat, RuleSource)>,
) {
    for (&gauge, amount) in Gauge::ALL.iter().zip(effects.amounts) {
        match aim {
            _ if amount == 0 => {}
            Some((dealer, source)) if gauge == Gauge::Health && amount < 0 => {
                let (dealer, source) = (Some(dealer), Some(source));
                damage::deal(
                    game,
                    Blow { dealer, victim: seat, difference: halves(-amount), source, cause },
                );
            }
            _ => apply(game, seat, gauge, amount, cause),
        }
    }
    if let Some(room) = effects.move_to.filter(|_| game.get::<Vitals>(seat).is_alive()) {
        moving::relocate(game, seat, room, Some(cause));
    }
}

/// One effect, in the units of its gauge. None touches a dead player.
pub fn apply(game: &mut View<impl WritesAll>, seat: Seat, gauge: Gauge, amount: i64, cause: Cause) {
    if game.get::<Vitals>(seat).is_alive() {
        add(game, seat, gauge, amount, cause);
    }
}

/// A step's `+=` or `-=`. It is an effect that touches the dead too, except for their Health (L4).
pub fn add(game: &mut View<impl WritesAll>, seat: Seat, gauge: Gauge, amount: i64, cause: Cause) {
    if amount == 0 || gauge == Gauge::Health && !game.get::<Vitals>(seat).is_alive() {
        return;
    }
    if gauge == Gauge::Health && amount > 0 {
        return gain_health(game, seat, halves(amount), cause);
    }
    let Some(amount) = replaced(game, seat, Watched::Gauge(gauge), amount) else { return };
    let before = gauges::value(game, seat, gauge);
    match gauge {
        Gauge::Health => death::lose_health(
            game,
            seat,
            halves(-amount),
            (None, cause),
            #[inline(always)]
            |game, health| {
                gauges::tell_change(game, seat, gauge, health.map(i64::from), cause);
            },
        ),
        Gauge::Calm | Gauge::Alertness => {
            let after = (before + amount).clamp(0, gauges::maximum(game, seat, gauge));
            gauges::tell_change(game, seat, gauge, [before, after], cause);
            change_mind(game, seat, gauge, (after as i32, amount < 0), cause);
        }
        Gauge::Points | Gauge::Macks => {
            gauges::earn(game, seat, gauge, amount, cause);
            gauges::tell_change(
                game,
                seat,
                gauge,
                [before, gauges::value(game, seat, gauge)],
                cause,
            );
        }
    }
}

/// Writes Calm or Alertness. A player falls Asleep when a loss or the referee leaves Alertness at 0 (1.10).
pub fn change_mind(
    game: &mut View<impl WritesAll>,
    seat: Seat,
    gauge: Gauge,
    (value, can_tire): (i32, bool),
    cause: Cause,
) {
    let before = modifiers::sway(game.get(seat), &game.globals);
    gauges::set_mind(game, seat, gauge, value, cause);
    if modifiers::sway(game.get(seat), &game.globals) != before {
        modifiers::refresh(game, seat);
    }
    if gauge == Gauge::Alertness && value == 0 && can_tire {
        sleep::fall_asleep(game, seat, None);
    }
}

access! {
    /// What it takes to give a player Health.
    Healing: Reads<Identity> + Reads<Modifiers> + Writes<Vitals> + Rules
}

/// A living player gains Health. `health_gain` adds to each gain above 0, which is never negative.
#[inline(always)]
pub fn gain_health(game: &mut View<impl Healing>, seat: Seat, amount: Halves, cause: Cause) {
    const HEALTH: Watched = Watched::Gauge(Gauge::Health);
    let extra = game.get::<Modifiers>(seat).health_gain
        + Halves(formula_traits(game, seat, Trait::HealthGain));
    let mut gain = health_gained(amount, extra);
    if hooks::has(game, Hook::WouldGain(HEALTH)) && gain > Halves::ZERO {
        gain = halves(replaced(game, seat, HEALTH, gain.into()).unwrap_or(0));
    }
    let health = game.get::<Vitals>(seat).health;
    let after = health.after_gaining(gain);
    gauges::tell_change(game, seat, Gauge::Health, [health.value.into(), after.into()], cause);
    gauges::set_health(game, seat, after, cause);
}

/// What is left of a gain, or of a loss if negative, once replacements have run. Neither can
/// become the other, and neither happens to a player who has died meanwhile (L7).
#[inline(always)]
pub fn replaced(
    game: &mut View<impl Reads<Vitals> + Rules>,
    seat: Seat,
    what: Watched,
    amount: i64,
) -> Option<i64> {
    let hook = if amount > 0 { Hook::WouldGain(what) } else { Hook::WouldLose(what) };
    if !hooks::has(game, hook) {
        return Some(amount);
    }
    run_replacements(game, seat, (what, hook), amount)
}

fn run_replacements(
    game: &mut View<impl Reads<Vitals> + Rules>,
    seat: Seat,
    (what, hook): (Watched, Hook),
    amount: i64,
) -> Option<i64> {
    let parts = if let Watched::Gauge(gauge) = what { gauge.parts() } else { 1 };
    let was_alive = game.get::<Vitals>(seat).is_alive();
    let left = hooks::would(game, seat, hook, (amount.abs(), parts), Names::NONE)?;
    (left > 0 && (game.get::<Vitals>(seat).is_alive() || !was_alive))
        .then_some(left * amount.signum())
}
