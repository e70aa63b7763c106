//! The operations that take more than one instruction, or fewer with a constant.

use sconce_rules::number::{Kind, Op};

use super::Lowering;
use crate::function::{Node, Value};
use crate::native::instructions::Instructions;

impl<I: Instructions> Lowering<'_, I> {
    pub(super) fn apply(&mut self, op: Op, first: Value, second: Value) -> I::Value {
        let a = self.value(first, op.kinds().0);
        match (op, second) {
            (Op::Divide, Value::Constant(divisor @ 2..)) => self.code.quotient(a, divisor),
            (Op::Divide, _) => {
                let divisor = self.int(second);
                let divisor = self.with_constant(Op::Max, divisor, 1);
                self.code.apply(op, a, divisor)
            }
            (Op::AsInReal, _) => self.as_in_real(a),
            _ => {
                let b = self.value(second, op.kinds().0);
                self.code.apply(op, a, b)
            }
        }
    }

    pub(super) fn with_constant(&mut self, op: Op, value: I::Value, constant: i64) -> I::Value {
        let constant = self.constant(constant);
        self.code.apply(op, value, constant)
    }

    fn as_in_real(&mut self, whole: I::Value) -> I::Value {
        let (held, after) = (self.code.variable(Kind::Int), self.block());
        let rounding = self.code.block(true);
        self.code.set(held, whole);
        let (shifted, end) = (self.with_constant(Op::Add, whole, 1 << 53), self.constant(1 << 54));
        let is_large = self.code.is_outside(shifted, end);
        self.branch_on(is_large, [rounding, after]);
        self.enter(rounding);
        let real = self.code.apply(Op::ToReal, whole, whole);
        let rounded = self.code.apply(Op::ToInt, real, real);
        self.code.set(held, rounded);
        self.jump(after);
        self.enter(after);
        self.code.get(held)
    }

    pub(super) fn select(&mut self, condition: Value, a: I::Value, b: I::Value) -> I::Value {
        let node = match condition {
            Value::Constant(holds) => return if holds != 0 { a } else { b },
            Value::Node(node) => self.function.nodes[node as usize],
        };
        if let Node::Apply(Op::Not, opposite, _) = node {
            return self.select(opposite, b, a);
        }
        let condition = self.value(condition, Kind::Flag);
        self.code.select(condition, a, b)
    }

    /// A processor has one instruction for the lesser or the greater of two reals, and branches for any other
    /// choice. That is best for whether a value exists, or a variable changes. The rest are chosen by their bits.
    pub(super) fn select_real(&mut self, [condition, a, b]: [Value; 3]) -> I::Value {
        let (if_so, if_not) = (self.value(a, Kind::Real), self.value(b, Kind::Real));
        let is_easily_guessed = |arm| match arm {
            Value::Constant(bits) => f64::from_bits(bits as u64).is_nan(),
            Value::Node(node) => matches!(self.function.nodes[node as usize], Node::Variable(_)),
        };
        let is_guessed = is_easily_guessed(a) || is_easily_guessed(b);
        if let Value::Node(test) = condition
            && let Node::Apply(Op::RealBelow, low, high) = self.function.nodes[test as usize]
            && [[a, b], [b, a]].contains(&[low, high])
        {
            let [low, high] = if low == a { [if_so, if_not] } else { [if_not, if_so] };
            let condition = self.code.apply(Op::RealBelow, low, high);
            return self.code.select(condition, if_so, if_not);
        }
        if is_guessed {
            return self.select(condition, if_so, if_not);
        }
        let [if_so, if_not] = [(a, if_so), (b, if_not)].map(|arm| match arm {
            (Value::Constant(bits), _) => self.constant(bits),
            (_, real) => self.code.apply(Op::Bits, real, real),
        });
        let bits = self.select(condition, if_so, if_not);
        self.code.apply(Op::FromBits, bits, bits)
    }

    pub(super) fn times(&mut self, value: I::Value, factor: i64) -> I::Value {
        match factor {
            1 => value,
            2 => self.code.apply(Op::Add, value, value),
            2.. if factor.count_ones() == 1 => {
                self.with_constant(Op::ShiftLeft, value, factor.ilog2().into())
            }
            _ => self.with_constant(Op::Multiply, value, factor),
        }
    }
}
