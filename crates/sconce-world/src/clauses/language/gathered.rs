//! Sets that are values (M3). Such a value says where the set's length is kept, and its members follow.
//! The scenario's constants come first, and after them the [`VALUES`] of the deed in hand.

use std::cell::Cell;

use sconce_rules::number::Fraction;
use sconce_scenario::{Bound, Type, named};

use crate::clauses::copies::piles;
use crate::machine::scratch::{FOUND, VALUES};
use crate::machine::*;
use crate::state::{Keeper, Reading, Shown};

/// The same value, which compiled code keeps as a whole number if its bound allows.
pub fn narrowed<M: Machine>(game: &View<M>, value: Real<M>, bound: Bound) -> Real<M> {
    match bound.filter(|_| game.now().is_none() && M::fraction(value).is_none()) {
        Some(most) => M::from_fraction(Fraction {
            units: value.to_int().within(-most, most),
            parts: 1,
            exists: value.exists(),
        }),
        None => value,
    }
}

pub fn constant<M: Machine>(game: &View<M>, constants: &[f64], at: Int<M>) -> Real<M> {
    let is_whole = |constant: &f64| constant.fract() == 0.0 && constant.abs() <= 1e15;
    match game.now().is_none() && constants.iter().all(is_whole) {
        true => game.look_up(at, constants.len(), |at| constants[at as usize] as i64).over(1),
        false => game
            .look_up(at, constants.len(), |at| constants[at as usize].to_bits() as i64)
            .as_bits_of_real(),
    }
}

fn entry<M: Machine>(game: &View<M>, set: Int<M>, after: Int<M>) -> Real<M> {
    let constants = &game.scenario.constants.0;
    game.either(
        set.max(0).below(constants.len()),
        || constant(game, constants, set + after),
        || game.load(VALUES.entry, set + after - constants.len()).as_bits_of_real(),
    )
}

pub fn count<M: Machine>(game: &View<M>, set: Int<M>) -> Int<M> {
    named(entry(game, set, 0.into())).max(0).within(0, u32::MAX.into())
}

/// The member that has so many before it. There must be one.
pub fn member<M: Machine>(game: &View<M>, set: Int<M>, before: Int<M>) -> Real<M> {
    entry(game, set, before + 1)
}

/// The set of what `fill` pushes on [`FOUND`]. It has no value if `fill` says that it does not exist.
pub fn gather<M: Machine>(game: &View<M>, fill: impl FnOnce(&Cell<Flag<M>>)) -> Real<M> {
    let exists = Cell::new(true.into());
    let set = game.with_pushed(
        FOUND,
        || fill(&exists),
        |start, end| {
            let first = game.register(VALUES.top);
            game.reserve(VALUES.entry, first + 1 + end - start);
            game.store(VALUES.entry, first, (end - start).to_real().bits());
            game.repeat(start, end, |at| {
                game.store(VALUES.entry, first + 1 + at - start, game.load(FOUND.entry, at))
            });
            game.set_register(VALUES.top, first + 1 + end - start);
            first + game.scenario.constants.0.len()
        },
    );
    set.over(1).only_if(exists.get())
}

pub fn members(game: &View<Now>, set: f64) -> Vec<f64> {
    let set = named::<Now>(set.into());
    let count = if set.get() < 0 { 0 } else { count(game, set).get() };
    (0..count).map(|at| member(game, set, at.into()).get()).collect()
}

impl Reading {
    pub(crate) fn of(game: &View<Now>, value: f64, kind: Type) -> Self {
        match kind {
            Type::Player if value >= 0.0 => Self::Player(game.id((value as u32).into())),
            Type::Pile if value >= 0.0 => match piles::keeper_of(game, (value as u32).into()) {
                Some(Keeper::Pile(pile)) => Self::Pile(pile),
                _ => Self::Nothing,
            },
            _ => Self::stored(value, kind),
        }
    }
}

impl Shown {
    pub(crate) fn of(game: &View<Now>, value: f64, kind: Type) -> Self {
        match kind {
            Type::Set(&member) if value >= 0.0 => Self::Set(
                members(game, value).into_iter().map(|it| Self::of(game, it, member)).collect(),
            ),
            _ => Self::One(Reading::of(game, value, kind)),
        }
    }
}
