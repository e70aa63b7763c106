//! Reading a game: fields, expressions and invariants.

mod hash;
mod invariants;

use sconce_rules::combat::Fighter;
use sconce_rules::{Attribute, OrdinanceId, PlayerId, RoomId, Tenths};
use sconce_scenario::{Aggregate, Expression, Field, Holdings, NONE, Property, Subject, Type};

use crate::combat::Link;
use crate::house::Seat;
use crate::ledger::Count;
use crate::meters::Condition;
use crate::{House, Standing};
pub use hash::StateHash;

/// A value with its type.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Reading {
    Number(f64),
    Flag(bool),
    Player(PlayerId),
    Room(RoomId),
    Ordinance(OrdinanceId),
    /// `none`, or a number that does not exist.
    Nothing,
}

impl Reading {
    pub fn new(value: f64, kind: Type) -> Self {
        match kind {
            Type::Flag => Self::Flag(value == 1.0),
            Type::Number if value.is_finite() => Self::Number(value),
            Type::Player if value >= 0.0 => Self::Player(PlayerId(value as u32)),
            Type::Room if value >= 0.0 => Self::Room(RoomId(value as u32)),
            Type::Ordinance if value >= 0.0 => Self::Ordinance(OrdinanceId(value as u32)),
            _ => Self::Nothing,
        }
    }
}

impl House<'_> {
    pub fn field(&self, player: PlayerId, field: Field) -> Reading {
        Reading::new(self.read(self.seat_of(player), Property::Field(field)), field.kind())
    }

    pub fn holdings(&self, player: PlayerId) -> &Holdings {
        &self.players.belongings[self.seat_of(player)].holdings
    }

    /// What a player would bring to an exchange now.
    pub fn fighter(&self, player: PlayerId) -> Fighter {
        let seat = self.seat_of(player);
        Fighter { health: self.players.health[seat].0, edge: self.players.modifiers[seat].edge }
    }

    /// A player's opponent, unless their link is broken.
    pub fn fights_on_with(&self, player: PlayerId) -> Option<PlayerId> {
        let seat = self.seat_of(player);
        let opponent = self.opponent(seat).filter(|_| !self.players.link[seat].has(Link::BROKEN));
        opponent.map(|opponent| self.id(opponent))
    }

    /// The value of an expression from outside any policy.
    pub fn value(&self, expression: &Expression) -> f64 {
        match expression {
            Expression::Constant(value) => *value,
            Expression::Period => self.period().into(),
            Expression::Passed(proposal) => (self.standing(*proposal) == Standing::Passed).into(),
            Expression::Read(Subject::Player(player), property) => {
                self.read(self.seat_of(*player), *property)
            }
            Expression::Read(..) => f64::NAN,
            Expression::Aggregate(aggregate, players, property) => {
                self.aggregate(*aggregate, players.clone().map(PlayerId), *property)
            }
            Expression::Not(inner) => (self.value(inner) != 1.0).into(),
            Expression::Binary(operator, sides) => {
                operator.apply(self.value(&sides[0]), self.value(&sides[1]))
            }
        }
    }

    fn aggregate(
        &self,
        aggregate: Aggregate,
        players: impl ExactSizeIterator<Item = PlayerId>,
        property: Property,
    ) -> f64 {
        let count = players.len() as f64;
        let values = players.map(|player| self.read(self.seat_of(player), property));
        // Sums are taken in whole steps, so that they are exact.
        let parts = match property {
            Property::Field(Field::Health | Field::MaxHealth | Field::VotePower) => {
                f64::from(Tenths::PARTS)
            }
            _ => 1.0,
        };
        let steps = |value: f64| i128::from((value * parts + 0.25) as i64);
        match aggregate {
            Aggregate::Sum => values.map(steps).sum::<i128>() as f64 / parts,
            Aggregate::Mean => values.map(steps).sum::<i128>() as f64 / (parts * count),
            Aggregate::Min => values.fold(f64::NAN, f64::min),
            Aggregate::Max => values.fold(f64::NAN, f64::max),
        }
    }

    /// NaN for a player who has no opponent.
    #[inline(always)]
    pub(crate) fn read_opponent(&self, seat: Seat, property: Property) -> f64 {
        let value = self.read(self.other_end(seat), property);
        std::hint::select_unpredictable(self.in_combat(seat), value, f64::NAN)
    }

    #[inline(always)]
    pub(crate) fn read(&self, seat: Seat, property: Property) -> f64 {
        let players = &self.players;
        let field = match property {
            Property::Field(field) => field,
            Property::Owns(thing) => return players.belongings[seat].holdings.copies(thing).into(),
        };
        let base = |attribute: Attribute| players.attributes[seat].base[attribute as usize].into();
        match field {
            Field::Room => self.room(seat).0.into(),
            Field::Alive => self.is_alive(seat).into(),
            Field::Asleep => (self.condition(seat) == Condition::Asleep).into(),
            Field::Activity => {
                self.activity(seat).map_or(NONE, |(ordinance, _)| ordinance.0.into())
            }
            Field::Health => players.health[seat].0.value.to_f64(),
            Field::MaxHealth => players.health[seat].0.maximum.to_f64(),
            Field::Calm => players.mind[seat].calm.value.into(),
            Field::MaxCalm => players.mind[seat].calm.maximum.into(),
            Field::Alertness => players.mind[seat].alertness.value.into(),
            Field::MaxAlertness => players.mind[seat].alertness.maximum.into(),
            Field::Strength => self.attribute(seat, Attribute::Strength).into(),
            Field::Skill => self.attribute(seat, Attribute::Skill).into(),
            Field::Acuity => self.attribute(seat, Attribute::Acuity).into(),
            Field::BaseStrength => base(Attribute::Strength),
            Field::BaseSkill => base(Attribute::Skill),
            Field::BaseAcuity => base(Attribute::Acuity),
            Field::InCombat => self.in_combat(seat).into(),
            Field::Opponent => {
                self.opponent(seat).map_or(NONE, |opponent| self.id(opponent).0.into())
            }
            Field::StoodDown => players.link[seat].has(Link::STOOD_DOWN).into(),
            Field::Kills => self.counted(seat, Count::Kills) as f64,
            Field::Deaths => self.counted(seat, Count::Deaths) as f64,
            Field::Level => players.level[seat].reached.into(),
            Field::Points => players.ledger[seat].points as f64,
            Field::Macks => players.ledger[seat].macks as f64,
            Field::VotePower => self.traits(seat).full_vote_power().to_f64(),
        }
    }
}
