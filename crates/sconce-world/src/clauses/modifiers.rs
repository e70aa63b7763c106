//! Attributes and traits: everything that modifies a player (1.5, 1.6, 1.8, section 2, L2.5).

use sconce_machine::Field;
use sconce_rules::{Attribute, Halves, Keyword, Permit, Tenths, Trait};
use sconce_scenario::{Gauge, Setting};

use super::statutes::{self, setting};
use super::{counts, gauges, ongoing, players, rooms};
use crate::machine::*;
use crate::plan::Sum;
use crate::state::*;

/// A sum over the laws in force, a player's room and their belongings. Traits add up, copy by copy.
#[inline(always)]
pub fn sum<M: Machine>(game: &View<M>, seat: Int<M>, sum: Sum) -> Int<M> {
    let (terms, total) = (game.plan.terms(sum), game.variable(0));
    for &law in &terms.laws {
        let adds = sum.in_traits(&game.scenario.laws[law.index()].traits);
        total.set(total.get() + statutes::is_in_force(game, law).pick(adds, 0));
    }
    if terms.has_rooms {
        total.set(
            total.get()
                + rooms::of_kind(game, players::room(game, seat), |kind| {
                    sum.in_traits(&kind.traits)
                }),
        );
    }
    counts::each_among(game, seat, &terms.things, |thing, copies| {
        total
            .set(total.get() + copies * counts::of_thing(game, thing, |thing| sum.in_thing(thing)));
    });
    total.get().within(i32::MIN.into(), i32::MAX.into())
}

/// Where the sum of a fixed trait is kept, if it is.
#[inline(always)]
fn kept(which: Trait) -> Option<Field> {
    match which {
        Trait::RollBonus => Some(Modifiers::ROLL_BONUS),
        Trait::DamageDealt => Some(Modifiers::DAMAGE_DEALT),
        Trait::DamageTaken => Some(Modifiers::DAMAGE_TAKEN),
        Trait::HealthGain => Some(Modifiers::HEALTH_GAIN),
        Trait::Strength
        | Trait::Skill
        | Trait::Acuity
        | Trait::VotePower
        | Trait::SpendDiscount => None,
    }
}

/// One trait of a player's, in its units.
#[inline(always)]
pub fn trait_of<M: Machine>(game: &View<M>, seat: Int<M>, which: Trait) -> Int<M> {
    let fixed = match kept(which) {
        _ if game.plan.terms(Sum::Trait(which)).is_empty() => 0.into(),
        Some(field) => game.get(field, seat),
        None => sum(game, seat, Sum::Trait(which)),
    };
    fixed + of_formulas(game, seat, which)
}

/// What the traits that are formulas add (L2.5).
#[inline(always)]
fn of_formulas<M: Machine>(game: &View<M>, seat: Int<M>, which: Trait) -> Int<M> {
    match game.scenario.rulebook.formulas(which).is_empty() {
        true => 0.into(),
        false => game.call(Family::Formulas.of(which as u32), &[seat]).within(-(1 << 40), 1 << 40),
    }
}

/// What a meter adds to each attribute. It is low below a fraction of its maximum (1.4, 1.5).
#[inline(always)]
pub fn sway<M: Machine>(game: &View<M>, seat: Int<M>, meter: Gauge) -> Int<M> {
    let (value, maximum) = (gauges::value(game, seat, meter), gauges::maximum(game, seat, meter));
    let is_low = (value * setting(game, Setting::LowDivisor)).below(maximum);
    value.is(maximum).pick(setting(game, Setting::FullBonus), 0)
        - is_low.pick(setting(game, Setting::LowPenalty), 0)
}

#[inline(always)]
pub fn base<M: Machine>(game: &View<M>, seat: Int<M>, attribute: Attribute) -> Int<M> {
    game.get(nth(Character::ATTRIBUTES, attribute as u32), seat)
}

/// All of an attribute but Health and formulas, which change too often to be kept.
#[inline]
fn steady<M: Machine>(game: &View<M>, seat: Int<M>, attribute: Attribute) -> Int<M> {
    let of_mind = sway(game, seat, Gauge::Calm) + sway(game, seat, Gauge::Alertness);
    base(game, seat, attribute) + of_mind + sum(game, seat, Sum::Trait(attribute.into()))
}

/// An effective attribute is base + meters + traits, raised to 1 after the whole sum (1.6).
#[inline(always)]
pub fn attribute<M: Machine>(game: &View<M>, seat: Int<M>, attribute: Attribute) -> Int<M> {
    let steady = match attribute {
        Attribute::Strength => game.get(Modifiers::STRENGTH, seat),
        Attribute::Skill | Attribute::Acuity => steady(game, seat, attribute),
    };
    (steady + sway(game, seat, Gauge::Health) + of_formulas(game, seat, attribute.into())).max(1)
}

#[inline(always)]
pub fn strength<M: Machine>(game: &View<M>, seat: Int<M>) -> Int<M> {
    attribute(game, seat, Attribute::Strength)
}

/// Vote Power, in tenths. It starts at 1 and never falls below 0 (1.7).
pub fn vote_power<M: Machine>(game: &View<M>, seat: Int<M>) -> Int<M> {
    (trait_of(game, seat, Trait::VotePower) + Tenths::PARTS).max(0)
}

/// Shows `keep` each sum that is kept, with its place. Maximum Health is at least 1 (1.8).
#[inline(always)]
pub fn each_sum<M: Machine>(game: &View<M>, seat: Int<M>, mut keep: impl FnMut(Field, Int<M>)) {
    keep(Modifiers::STRENGTH, steady(game, seat, Attribute::Strength));
    for (which, field) in Trait::ALL.iter().filter_map(|&which| Some((which, kept(which)?))) {
        keep(field, sum(game, seat, Sum::Trait(which)));
    }
    let bit =
        |&permit: &Permit| sum(game, seat, Sum::Permit(permit)).above(0).count() << permit as u32;
    keep(
        Modifiers::PERMITS,
        Permit::ALL.iter().map(bit).fold(0.into(), |all: Int<M>, bit| all | bit),
    );
    keep(Modifiers::ABILITIES, sum(game, seat, Sum::Abilities).min(i32::from(u16::MAX)));
    let maximum = game.get(Character::BASE_MAX_HEALTH, seat) + sum(game, seat, Sum::MaxHealth);
    keep(Vitals::MAX_HEALTH, maximum.max(Halves::PARTS));
}

/// Sums the modifiers of a player who has just been seated. One who is new, and so has no maximum yet,
/// starts with no more Health than that, which is no change that anything hears of.
pub fn arrive<M: Machine>(game: &View<M>, seat: Int<M>) {
    let is_new = game.get(Field { range: [0, i32::MAX.into()], ..Vitals::MAX_HEALTH }, seat).is(0);
    each_sum(game, seat, |field, sum| game.set(field, seat, sum));
    game.when(is_new, || {
        game.set(
            Vitals::HEALTH,
            seat,
            game.get(Vitals::HEALTH, seat).min(game.get(Vitals::MAX_HEALTH, seat)),
        )
    });
}

/// Sums a player's modifiers again. Whatever changes one of their terms calls this.
#[inline(always)]
pub fn refresh<M: Machine>(game: &View<M>, seat: Int<M>) {
    game.call(Family::Refresh, &[seat]);
}

/// What [`refresh`] does. When a maximum falls below its meter, the meter falls with it (1.8).
pub fn sum_again<M: Machine>(game: &View<M>, seat: Int<M>) {
    each_sum(game, seat, |field, sum| game.set(field, seat, sum));
    let maximum = game.get(Vitals::MAX_HEALTH, seat);
    game.rarely(game.get(Vitals::HEALTH, seat).above(maximum), || {
        gauges::set(game, seat, Gauge::Health, maximum, Cause::Maximum.code());
    });
    ongoing::interrupt(game, seat);
}

pub fn refresh_everyone<M: Machine>(game: &View<M>) {
    players::each(game, |seat| refresh(game, seat));
}

/// Refreshes the modifiers if a change `bears_on_sums`. Any change may stop an Ordinance.
#[inline(always)]
pub fn refresh_if<M: Machine>(game: &View<M>, seat: Int<M>, bears_on_sums: Flag<M>) {
    game.when_else(bears_on_sums, || refresh(game, seat), || ongoing::interrupt(game, seat));
}
