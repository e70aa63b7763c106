//! Sets that are values (M3). Such a value says where the set's length is kept, and its members follow.
//! The scenario's constants come first, and after them the [`VALUES`] of the deed in hand.

use std::cell::Cell;

use sconce_rules::number::{Fraction, Number};
use sconce_scenario::{Bound, Type, named};

use crate::clauses::copies::piles;
use crate::machine::scratch::{FOUND, VALUES};
use crate::machine::*;
use crate::state::{Keeper, Reading, Shown};

/// The same value, which compiled code keeps as a whole number if its bound allows.
pub fn narrowed<M: Machine>(game: &View<M>, value: Real<M>, bound: Bound) -> Real<M> {
    match bound.filter(|_| game.now().is_none() && M::fraction(value).is_none()) {
        Some(most) => M::from_fraction(Fraction {
            units: value.to_int_within(most),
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

/// What one of two functions makes of where a set begins: among the constants, or among the [`VALUES`].
fn read<M: Machine, N: Number<M>>(
    game: &View<M>,
    set: Int<M>,
    of_constants: impl FnOnce(&[f64]) -> N,
    of_values: impl FnOnce(Int<M>) -> N,
) -> N {
    let constants = &game.scenario.constants.0;
    game.either(
        set.max(0).below(constants.len()),
        || of_constants(constants),
        || of_values(set - constants.len()),
    )
}

pub fn count<M: Machine>(game: &View<M>, set: Int<M>) -> Int<M> {
    let of_constants = |all: &[f64]| named(constant(game, all, set)).max(0);
    read(game, set, of_constants, |start| game.load(VALUES.entry, start)).within(0, u32::MAX.into())
}

/// The member that has so many before it. There must be one.
pub fn member<M: Machine>(game: &View<M>, set: Int<M>, before: Int<M>) -> Real<M> {
    let of_values = |start| game.load(VALUES.entry, start + before + 1).as_bits_of_real();
    read(game, set, |all| constant(game, all, set + before + 1), of_values)
}

/// The set of what `fill` pushes on [`FOUND`]. It has no value if `fill` says that it does not exist.
pub fn gather<M: Machine>(game: &View<M>, fill: impl FnOnce(&Cell<Flag<M>>)) -> Real<M> {
    let exists = Cell::new(true.into());
    game.with_pushed(
        FOUND,
        || fill(&exists),
        |start, end| {
            gather_in_place(game, || {
                game.repeat(start, end, |at| game.push(VALUES, game.load(FOUND.entry, at)));
                exists.get()
            })
        },
    )
}

/// The same for what `fill` pushes on the [`VALUES`] themselves, where it must leave nothing else.
pub fn gather_in_place<M: Machine>(game: &View<M>, fill: impl FnOnce() -> Flag<M>) -> Real<M> {
    let first = game.register(VALUES.top);
    game.push(VALUES, 0.into());
    let exists = fill();
    game.store(VALUES.entry, first, game.register(VALUES.top) - first - 1);
    (first + game.scenario.constants.0.len()).over(1).only_if(exists)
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
