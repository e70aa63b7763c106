//! The migration of rules that a game of format 1 or 2 stored. Each function spells out, in today's
//! terms, what some text meant there, so that the game still replays to its hashes.

use sconce_rules::PlayerId;

use super::expression::{fold, read};
use crate::{
    Expression, Field, Function, Gauge, Members, Operator, Property, Set, Variable, Writable, Write,
};

/// Below this size, the relative tolerance is the fixed one.
const SMALL: f64 = 1e6;

/// Numbers were compared with a fixed tolerance, as their difference from 0 still is.
pub(super) fn binary(operator: Operator, left: Expression, right: Expression) -> Expression {
    use Operator::*;
    let is_small = |side: &Expression| matches!(side, Expression::Constant(it) if it.abs() < SMALL);
    match operator {
        Equal | Unequal | AtMost | AtLeast | Less | More
            if !is_small(&left) && !is_small(&right) =>
        {
            fold(operator, fold(Subtract, left, right), Expression::Constant(0.0))
        }
        Remainder => fold(FixedRemainder, left, right),
        _ => fold(operator, left, right),
    }
}

pub(super) fn unary(function: Function, inner: Expression) -> Expression {
    let negated = |inner| fold(Operator::Subtract, Expression::Constant(0.0), inner);
    match function {
        Function::Floor => Expression::Unary(Function::FixedFloor, inner.into()),
        Function::Ceil => negated(unary(Function::Floor, negated(inner))),
        _ => Expression::Unary(function, inner.into()),
    }
}

/// An amount was cut to its units, of which `parts` make one, with the fixed tolerance.
pub(crate) fn amount(amount: Expression, parts: i64) -> Expression {
    let parts = || Expression::Constant(parts as f64);
    let cut = match fold(Operator::Multiply, amount, parts()) {
        Expression::Constant(units) => Expression::Constant(Function::FixedCut.apply(units)),
        units => Expression::Unary(Function::FixedCut, units.into()),
    };
    fold(Operator::Divide, cut, parts())
}

/// `+=` and `-=` left the dead alone, though their dice were rolled.
pub(super) fn written(variable: &Variable, write: Write, amount: Expression) -> Expression {
    match variable {
        Variable::Player(whose, Writable::Gauge(gauge))
            if write != Write::Set && *gauge != Gauge::Health =>
        {
            fold(Operator::Multiply, amount, read(whose.clone(), Property::Field(Field::Alive)))
        }
        _ => amount,
    }
}

/// One player's name, as a set, did not follow them when they came back.
pub(super) fn members(mut members: Members) -> Members {
    if let Set::Group(one) = &members.set
        && one.len() == 1
    {
        let named = Expression::PlayerUntilGone(PlayerId(one.start));
        let is_named = fold(Operator::Equal, Expression::Named(members.slot), named);
        let filters = [is_named].into_iter().chain(members.filter);
        members.filter = filters.reduce(|first, second| fold(Operator::And, first, second));
    }
    members
}
