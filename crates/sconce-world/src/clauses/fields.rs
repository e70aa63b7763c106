//! Reading a player's fields as the values of expressions. A player's value is their seat.

use sconce_rules::{Attribute, PlayerId};
use sconce_scenario::{Field, NONE, Property, Stat, Type};

use super::modifiers;
use crate::state::*;

#[inline(always)]
pub fn read(game: &View<impl ReadsAll>, seat: Seat, property: Property) -> f64 {
    let (vitals, character) = (|| game.get::<Vitals>(seat), || game.get::<Character>(seat));
    let (ledger, link) = (|| game.get::<Ledger>(seat), || *game.get::<Link>(seat));
    let field = match property {
        Property::Field(field) => field,
        Property::BaseMaxHealth => return character().base_max_health.to_f64(),
        Property::Stat(stat) => {
            let stat = game.scenario.stat(stat);
            return from_stored(game, stat, game.get::<Stats>(seat).0[stat.column]);
        }
    };
    let base = |attribute: Attribute| character().attributes[attribute as usize].into();
    match field {
        Field::Room => game.room(seat).0.into(),
        Field::Alive => vitals().is_alive().into(),
        Field::Asleep => (vitals().condition == Condition::Asleep).into(),
        Field::Activity => {
            game.get::<Activity>(seat).0.map_or(NONE, |(ordinance, _)| ordinance.0.into())
        }
        Field::Health => vitals().health.value.to_f64(),
        Field::MaxHealth => vitals().health.maximum.to_f64(),
        Field::Calm => character().calm.value.into(),
        Field::MaxCalm => character().calm.maximum.into(),
        Field::Alertness => character().alertness.value.into(),
        Field::MaxAlertness => character().alertness.maximum.into(),
        Field::Strength => modifiers::strength(game, seat).into(),
        Field::Skill => modifiers::attribute(game, seat, Attribute::Skill).into(),
        Field::Acuity => modifiers::attribute(game, seat, Attribute::Acuity).into(),
        Field::BaseStrength => base(Attribute::Strength),
        Field::BaseSkill => base(Attribute::Skill),
        Field::BaseAcuity => base(Attribute::Acuity),
        Field::InCombat => link().exists().into(),
        Field::Opponent => link().opponent().map_or(NONE, |opponent| opponent.0.into()),
        Field::StoodDown => link().has(Link::STOOD_DOWN).into(),
        Field::Kills => ledger().kills.into(),
        Field::Deaths => ledger().deaths.into(),
        Field::Level => character().level.into(),
        Field::Points => ledger().points as f64,
        Field::Macks => ledger().macks as f64,
        Field::VotePower => modifiers::vote_power(game, seat).to_f64(),
    }
}

/// A player as a value: `none` before they have joined, and after they have left.
#[inline]
pub fn player<P: Storage>(game: &View<P>, player: PlayerId) -> f64 {
    let is_present =
        player.index() < game.seating.count() && !game.scenario.history.left.contains(&player);
    if is_present { game.seating.seat(player).0.into() } else { NONE }
}

/// The player that a value is, unless it is `none` or does not exist.
#[inline(always)]
pub fn seat(value: f64) -> Option<Seat> {
    (value >= 0.0).then_some(Seat(value as u32))
}

/// A stat keeps a player's number, which outlasts a save, and not their seat.
#[inline(always)]
pub fn from_stored<P: Storage>(game: &View<P>, stat: &Stat, stored: i64) -> f64 {
    if stat.kind == Type::Player && stored >= 0 {
        player(game, PlayerId(stored as u32))
    } else {
        stored as f64
    }
}
