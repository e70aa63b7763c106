//! Writing a field outright, as the referee's `set` and a step's `=` do (L4).

use sconce_machine::Field;
use sconce_rules::{Halves, LawId, StatId, Traits};
use sconce_scenario::{Gauge, Hook, Type, Watched, Writable};

use super::hooks::{self, Names};
use super::{effects, gauges, levels, modifiers, moving, players, sleep, stats};
use crate::machine::*;
use crate::state::*;

/// Where a field is kept, if it is a plain number.
#[inline(always)]
fn place_of<M: Machine>(game: &View<M>, field: Writable) -> Option<Field> {
    match field {
        Writable::Attribute(attribute) => Some(nth(Character::ATTRIBUTES, attribute as u32)),
        Writable::Level => Some(Character::LEVEL),
        Writable::Room => Some(Location::ROOM),
        Writable::BaseMaxHealth => Some(Character::BASE_MAX_HEALTH),
        Writable::MaxCalm => Some(Character::MAX_CALM),
        Writable::MaxAlertness => Some(Character::MAX_ALERTNESS),
        Writable::Stat(stat) => Some(game.plan.layout.stat(game.scenario.stat(stat))),
        Writable::Gauge(_) | Writable::Asleep => None,
    }
}

/// The least and the most that a field of this player's can hold, in its units.
#[inline]
pub fn range<M: Machine>(game: &View<M>, seat: Int<M>, field: Writable) -> [Int<M>; 2] {
    match field {
        Writable::Gauge(gauge) => [0.into(), gauges::maximum(game, seat, gauge)],
        Writable::Room => [0.into(), (game.scenario.names.rooms.count() - 1).into()],
        _ => place_of(game, field).map_or([0, 1], |place| place.range).map(Int::from),
    }
}

/// A field's value, in its units.
#[inline]
pub fn value<M: Machine>(game: &View<M>, seat: Int<M>, field: Writable) -> Int<M> {
    match (field, place_of(game, field)) {
        (Writable::Stat(stat), _) => stats::base(game, seat, stat),
        (_, Some(place)) => game.get(place, seat),
        (Writable::Gauge(gauge), _) => gauges::value(game, seat, gauge),
        _ => players::is(game, seat, condition::ASLEEP).count(),
    }
}

/// Writes a value that is in range. Unlike an effect, this touches the dead.
pub fn write<M: Machine>(
    game: &View<M>,
    seat: Int<M>,
    field: Writable,
    after: Int<M>,
    cause: Int<M>,
) {
    let before = value(game, seat, field);
    // The referee's `set` has an event of its own, and so have moving and sleeping.
    let is_told = after.is_not(before) & cause.is_not(Cause::Referee.code());
    game.tell_if(is_told & !matches!(field, Writable::Room | Writable::Asleep), || {
        let (player, before, after, cause) =
            (game.id(seat), before.get(), after.get(), Cause::of(cause));
        match field {
            Writable::Gauge(gauge) => Event::Changed { player, gauge, before, after, cause },
            _ => Event::Written { variable: Written::Player(player, field), before, after, cause },
        }
    });
    let keep = || place_of(game, field).into_iter().for_each(|place| game.set(place, seat, after));
    match field {
        Writable::Gauge(Gauge::Health) => write_health(game, seat, after, cause),
        Writable::Gauge(gauge @ (Gauge::Calm | Gauge::Alertness)) => {
            effects::change_mind(game, seat, gauge, (after, true.into()), cause)
        }
        Writable::Gauge(gauge) => gauges::set(game, seat, gauge, after, cause),
        Writable::Level => levels::set_level(game, seat, after),
        Writable::Room => moving::relocate(game, seat, after, Some(cause)),
        Writable::Asleep => game.when_else(
            after.is(0),
            || sleep::wake(game, seat, None, Some(cause)),
            || sleep::fall_asleep(game, seat, Some(cause)),
        ),
        Writable::Attribute(_) | Writable::BaseMaxHealth => {
            keep();
            modifiers::refresh(game, seat);
        }
        Writable::MaxCalm | Writable::MaxAlertness => {
            // When a maximum falls below its meter, the meter falls with it (1.8).
            let gauge = if field == Writable::MaxCalm { Gauge::Calm } else { Gauge::Alertness };
            keep();
            gauges::set(
                game,
                seat,
                gauge,
                gauges::value(game, seat, gauge).min(after),
                Cause::Maximum.code(),
            );
            modifiers::refresh(game, seat);
        }
        Writable::Stat(stat) => {
            keep();
            note_change(game, seat, stat, [before, after], cause);
        }
    }
}

/// The books and the triggers hear of every change of a player's stat (L6).
pub fn note_change<M: Machine>(
    game: &View<M>,
    seat: Int<M>,
    stat: StatId,
    [before, after]: [Int<M>; 2],
    cause: Int<M>,
) {
    book_change(game, seat, stat, after - before, cause);
    let hook = Hook::Change(Watched::Stat(stat));
    game.when(after.is_not(before) & hooks::has(game, hook), || {
        let before = || stats::from_stored(game, game.scenario.stat(stat), before);
        hooks::raise(game, seat, hook, || Names::amount(before().over(1)));
    });
}

pub fn book_change<M: Machine>(
    game: &View<M>,
    seat: Int<M>,
    stat: StatId,
    change: Int<M>,
    cause: Int<M>,
) {
    game.when(
        change.is_not(0) & (game.plan.keeps_books && game.scenario.stat(stat).kind == Type::Number),
        || game.book(seat, (Book::StatChange(stat), cause), change),
    );
}

/// Health 0 kills, with no replacement, and more revives.
fn write_health<M: Machine>(game: &View<M>, seat: Int<M>, health: Int<M>, cause: Int<M>) {
    gauges::set(game, seat, Gauge::Health, health, cause);
    let is_alive = players::is_alive(game, seat);
    game.when(is_alive & health.is(0), || _ = game.call(Family::Die, &[seat, NOBODY.into()]));
    game.when(!is_alive & health.above(0), || {
        game.set(Vitals::CONDITION, seat, condition::AWAKE);
        game.tell(|| Event::Respawned {
            player: game.id(seat),
            health: Halves(health.get() as i32),
        });
    });
}

/// Puts laws in force or out of it, and then applies their traits.
pub fn enforce<M: Machine>(
    game: &View<M>,
    laws: impl Iterator<Item = (LawId, bool)>,
    cause: Int<M>,
) {
    let mut has_traits = Flag::from(false);
    for (law, in_force) in laws {
        let place = game.plan.layout.in_force(law);
        let changes = game.own(place).is_not(i32::from(in_force));
        game.set_own(place, i32::from(in_force));
        game.tell_if(changes, || Event::Enforced { law, in_force, cause: Cause::of(cause) });
        has_traits =
            has_traits | (changes & (game.scenario.laws[law.index()].traits != Traits::default()));
    }
    game.rarely(has_traits, || modifiers::refresh_everyone(game));
}
