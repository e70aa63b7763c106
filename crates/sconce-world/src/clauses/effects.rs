//! Effects: gains and plain losses (4.6), and what replacements make of them (L7).

use sconce_rules::{Keyword, Trait};
use sconce_scenario::{Effects, Gauge, Hook, Watched};

use super::damage::{self, Blow, bounded};
use super::hooks::{self, Names};
use super::{death, gauges, modifiers, moving, players, sleep};
use crate::machine::*;

/// Effects apply in their order. Health that a `dealer` takes from a target is damage.
#[inline]
pub fn apply_all<M: Machine>(
    game: &View<M>,
    seat: Int<M>,
    effects: &Effects,
    cause: Int<M>,
    dealer: Option<Int<M>>,
) {
    for (&gauge, amount) in Gauge::ALL.iter().zip(effects.amounts).filter(|effect| effect.1 != 0) {
        match dealer {
            Some(dealer) if gauge == Gauge::Health && amount < 0 => damage::strike(
                game,
                Blow { dealer, victim: seat, difference: bounded((-amount).into()), cause },
            ),
            _ => apply(game, seat, gauge, amount.into(), cause),
        }
    }
    if let Some(room) = effects.move_to {
        game.when(players::is_alive(game, seat), || {
            moving::relocate(game, seat, room.0.into(), Some(cause))
        });
    }
}

/// One effect, in the units of its gauge. None touches a dead player.
#[inline]
pub fn apply<M: Machine>(
    game: &View<M>,
    seat: Int<M>,
    gauge: Gauge,
    amount: Int<M>,
    cause: Int<M>,
) {
    game.when(players::is_alive(game, seat), || add(game, seat, gauge, amount, cause));
}

/// A step's `+=` or `-=`. It is an effect that touches the dead too, except for their Health (L4).
pub fn add<M: Machine>(game: &View<M>, seat: Int<M>, gauge: Gauge, amount: Int<M>, cause: Int<M>) {
    if gauge == Gauge::Health {
        return game.when(players::is_alive(game, seat), || add_health(game, seat, amount, cause));
    }
    let amount = replaced(game, seat, Watched::Gauge(gauge), amount);
    let change @ [_, after] =
        [gauges::value(game, seat, gauge), gauges::with_added(game, seat, gauge, amount)];
    gauges::tell_change(game, seat, gauge, change, amount.is(0).pick(0, cause));
    match gauge {
        Gauge::Calm | Gauge::Alertness => {
            change_mind(game, seat, gauge, (after, amount.below(0)), cause)
        }
        _ => gauges::set(game, seat, gauge, after, cause),
    }
}

fn add_health<M: Machine>(game: &View<M>, seat: Int<M>, amount: Int<M>, cause: Int<M>) {
    game.when(amount.above(0), || gain_health(game, seat, bounded(amount), cause));
    game.when(amount.below(0), || {
        let loss = -replaced(game, seat, Watched::Gauge(Gauge::Health), amount.min(0));
        game.when(loss.above(0), || {
            let tell = |health| gauges::tell_change(game, seat, Gauge::Health, health, cause);
            death::lose_health(game, seat, bounded(loss), (NOBODY.into(), cause), tell);
        });
    });
}

/// Writes Calm or Alertness. A player falls Asleep when a loss or the referee leaves Alertness at 0 (1.10).
pub fn change_mind<M: Machine>(
    game: &View<M>,
    seat: Int<M>,
    gauge: Gauge,
    (value, can_tire): (Int<M>, Flag<M>),
    cause: Int<M>,
) {
    let before = modifiers::sway(game, seat, gauge);
    gauges::set(game, seat, gauge, value, cause);
    game.when(modifiers::sway(game, seat, gauge).is_not(before), || modifiers::refresh(game, seat));
    game.when(value.is(0) & can_tire & (gauge == Gauge::Alertness), || {
        sleep::fall_asleep(game, seat, None)
    });
}

/// A living player gains Health above 0. `health_gain` adds to each gain, which is never negative.
#[inline(always)]
pub fn gain_health<M: Machine>(game: &View<M>, seat: Int<M>, amount: Int<M>, cause: Int<M>) {
    let offered = (amount + modifiers::trait_of(game, seat, Trait::HealthGain)).max(0);
    let gain = replaced(game, seat, Watched::Gauge(Gauge::Health), offered);
    let change = [
        gauges::value(game, seat, Gauge::Health),
        gauges::with_added(game, seat, Gauge::Health, gain),
    ];
    gauges::tell_change(game, seat, Gauge::Health, change, cause);
    gauges::set(game, seat, Gauge::Health, change[1], cause);
}

/// What is left of a gain, or of a loss if negative, once replacements have run. Neither can become
/// the other, and neither happens to a player who has died meanwhile (L7).
#[inline(always)]
pub fn replaced<M: Machine>(game: &View<M>, seat: Int<M>, what: Watched, amount: Int<M>) -> Int<M> {
    let hooks = [(Hook::WouldGain(what), 1), (Hook::WouldLose(what), -1)];
    hooks.into_iter().filter(|it| hooks::has(game, it.0)).fold(amount, |left, (hook, sign)| {
        let offer = || {
            let was_alive = players::is_alive(game, seat);
            let replaced = hooks::would(game, seat, hook, amount * sign, Names::none());
            let stands = replaced.happens() & (players::is_alive(game, seat) | !was_alive);
            stands.pick(replaced.amount.max(0), 0) * sign
        };
        game.either((amount * sign).above(0), offer, || left)
    })
}
