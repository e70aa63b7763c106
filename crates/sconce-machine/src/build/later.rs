//! The word on which a rule does its sums while it is being compiled.

use sconce_rules::number::{Flag, Fraction, Int, Kind, Now, Number, Op, Real, Word};

use super::Builder;
use super::values::{Values, parts_of_constant};
use crate::function::Value;

/// A constant, or a value that the code will work out when it runs.
#[derive(Clone, Copy)]
pub struct Later<'b> {
    pub(super) builder: Option<&'b Builder>,
    pub(super) value: Value,
}

impl<'b> Later<'b> {
    /// A word that is made from `operands`, which is `constant` of them if they are all known.
    fn made_from<const N: usize>(
        operands: [Self; N],
        constant: impl FnOnce([i64; N]) -> i64,
        make: impl FnOnce(&mut Values, [Value; N]) -> Value,
    ) -> Self {
        match operands.iter().find_map(|operand| operand.builder) {
            Some(builder) => {
                builder.later(make(&mut builder.0.borrow_mut().values, operands.map(|it| it.value)))
            }
            None => Self::constant(constant(operands.map(|it| it.range()[0]))),
        }
    }
}

impl Word for Later<'_> {
    fn constant(bits: i64) -> Self {
        Self { builder: None, value: Value::Constant(bits) }
    }

    fn apply(op: Op, a: Self, b: Self) -> Self {
        Self::made_from([a, b], |[a, b]| op.apply(a, b), |values, [a, b]| values.apply(op, a, b))
    }

    fn select(kind: Kind, condition: Self, if_so: Self, if_not: Self) -> Self {
        let condition = condition.builder.map_or(condition, |it| it.as_known(condition));
        Self::made_from(
            [condition, if_so, if_not],
            |[condition, a, b]| Now::select(kind, condition, a, b),
            |values, three| values.select(kind, three),
        )
    }

    fn known(self) -> Option<i64> {
        if let Value::Constant(bits) = self.value { Some(bits) } else { None }
    }

    fn range(self) -> [i64; 2] {
        match (self.value, self.builder) {
            (Value::Constant(bits), _) => [bits, bits],
            (value, builder) => builder.expect("a node has one").0.borrow().values.range(value),
        }
    }

    fn within(self, range: [i64; 2]) -> Self {
        Self::made_from([self], |[bits]| bits, |values, [value]| values.within(value, range))
    }

    fn from_fraction(Fraction { units, parts, exists }: Fraction<Self>) -> Real<Self> {
        Real::of(Self::made_from(
            [units.word(), exists.word()],
            |[units, exists]| Int::<Now>::of(units).over(parts).only_if(Flag::of(exists)).word(),
            |values, [units, exists]| values.real((units, parts, exists)),
        ))
    }

    fn fraction(real: Real<Self>) -> Option<Fraction<Self>> {
        let Self { builder, value } = real.word();
        let (units, parts, exists) = match value {
            Value::Constant(bits) => parts_of_constant(bits),
            Value::Node(_) => builder?.0.borrow().values.parts(value),
        }?;
        let later = |value| Self { builder, value };
        Some(Fraction { units: Int::of(later(units)), parts, exists: Flag::of(later(exists)) })
    }
}
