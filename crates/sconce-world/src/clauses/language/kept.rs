//! A variable for the values of an expression, which compiled code keeps as whole numbers if it can.

use sconce_rules::number::Fraction;
use sconce_scenario::in_units;

use crate::machine::*;

/// How many units make one of the values of some expression, and the range of those units.
#[derive(Clone, Copy)]
pub struct Form {
    pub parts: i64,
    pub range: [i64; 2],
}

impl Form {
    /// That of all the values which `value` can give for any member, if they have one.
    #[inline(always)]
    pub fn of<M: Machine>(game: &View<M>, value: impl FnOnce(Int<M>) -> Real<M>) -> Option<Self> {
        let form =
            |Fraction { units, parts, .. }: Fraction<M>| Self { parts, range: units.range() };
        game.try_out(|member| M::fraction(value(member)).map(form))?.filter(|form| form.parts <= 2)
    }
}

/// It holds a value that exists, once it has been given one.
pub enum Kept<'a, M: Machine + 'a> {
    Units(Variable<'a, M>, Form),
    Real(Variable<'a, M, Real<M>>),
}

impl<'a, M: Machine> Kept<'a, M> {
    #[inline(always)]
    pub fn new(game: &View<'a, M>, form: Option<Form>) -> Self {
        match form {
            Some(form) => Self::Units(game.variable(form.range[0]), form),
            None => Self::Real(game.variable_of(Real::from(0.0))),
        }
    }

    #[inline(always)]
    pub fn get(&self) -> Real<M> {
        match self {
            Self::Units(units, Form { parts, range }) => {
                units.get().within(range[0], range[1]).over(*parts)
            }
            Self::Real(real) => real.get(),
        }
    }

    #[inline(always)]
    pub fn set_if(&self, condition: Flag<M>, value: Real<M>) {
        match self {
            Self::Units(units, form) => {
                units.set(condition.select(in_units(value, form.parts), units.get()))
            }
            Self::Real(real) => real.set(condition.select(value, real.get())),
        }
    }
}
