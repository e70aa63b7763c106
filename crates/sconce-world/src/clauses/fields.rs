//! Reading a player's fields as the values of expressions. A player's value is their seat.

use sconce_rules::{Attribute, Halves, Tenths};
use sconce_scenario::{Field, Gauge, Property};

use super::combat::link;
use super::{counts, gauges, modifiers, ongoing, players, stats};
use crate::machine::*;
use crate::state::*;

#[inline]
pub fn read<M: Machine>(game: &View<M>, seat: Int<M>, property: Property) -> Real<M> {
    let in_halves = |units: Int<M>| units.over(Halves::PARTS.into());
    let base = |attribute| modifiers::base(game, seat, attribute);
    let whole = match property {
        Property::BaseMaxHealth => return in_halves(game.get(Character::BASE_MAX_HEALTH, seat)),
        Property::Stat(stat) => stats::with_traits(game, seat, stat),
        Property::BaseStat(stat) => stats::base(game, seat, stat),
        Property::Won => counts::mark(game, Some(seat), Mark::Won).min(1),
        Property::Field(field) => match field {
            Field::Health => return in_halves(gauges::value(game, seat, Gauge::Health)),
            Field::MaxHealth => return in_halves(gauges::maximum(game, seat, Gauge::Health)),
            Field::VotePower => {
                return modifiers::vote_power(game, seat).to_real() / f64::from(Tenths::PARTS);
            }
            Field::Room => players::room(game, seat),
            Field::Alive => players::is_alive(game, seat).count(),
            Field::Asleep => players::is(game, seat, condition::ASLEEP).count(),
            Field::Activity => ongoing::activity(game, seat),
            Field::Calm => gauges::value(game, seat, Gauge::Calm),
            Field::MaxCalm => gauges::maximum(game, seat, Gauge::Calm),
            Field::Alertness => gauges::value(game, seat, Gauge::Alertness),
            Field::MaxAlertness => gauges::maximum(game, seat, Gauge::Alertness),
            Field::Strength => modifiers::strength(game, seat),
            Field::Skill => modifiers::attribute(game, seat, Attribute::Skill),
            Field::Acuity => modifiers::attribute(game, seat, Attribute::Acuity),
            Field::BaseStrength => base(Attribute::Strength),
            Field::BaseSkill => base(Attribute::Skill),
            Field::BaseAcuity => base(Attribute::Acuity),
            Field::InCombat => link::in_combat(game, seat).count(),
            Field::Opponent => link::opponent_or(game, seat, NOBODY),
            Field::StoodDown => link::has(game, seat, Link::STOOD_DOWN).count(),
            Field::Kills => game.get(Ledger::KILLS, seat),
            Field::Deaths => game.get(Ledger::DEATHS, seat),
            Field::Level => game.get(Character::LEVEL, seat),
            Field::Points => gauges::value(game, seat, Gauge::Points),
            Field::Macks => gauges::value(game, seat, Gauge::Macks),
        },
    };
    whole.over(1)
}
