//! The graph of values. What can be known of one is worked out as it is made, so most of a rule
//! that a scenario cannot reach never becomes code.

use std::hash::BuildHasher;

use hashbrown::{DefaultHashBuilder, HashTable};
use sconce_rules::number::{Kind, Op};

use crate::function::Node;
use crate::function::Value::{self, Constant};

pub const ANY: [i64; 2] = [i64::MIN, i64::MAX];
pub const TRUE: Value = Constant(1);
pub const FALSE: Value = Constant(0);

/// A real as its units, how many of those make one, and whether it exists.
pub type Parts = (Value, i64, Value);

#[derive(Default)]
pub struct Values {
    pub nodes: Vec<Node>,
    ranges: Vec<[i64; 2]>,
    /// The hash and the number of each node that depends on its operands alone.
    pure: HashTable<(u64, u32)>,
    hasher: DefaultHashBuilder,
}

impl Values {
    pub fn range(&self, value: Value) -> [i64; 2] {
        match value {
            Constant(value) => [value, value],
            Value::Node(node) => self.ranges[node as usize],
        }
    }

    pub fn node(&self, value: Value) -> Option<Node> {
        if let Value::Node(node) = value { Some(self.nodes[node as usize]) } else { None }
    }

    /// A node that equals no other.
    pub fn add(&mut self, node: Node, range: [i64; 2]) -> u32 {
        self.nodes.push(node);
        self.ranges.push(range);
        self.nodes.len() as u32 - 1
    }

    pub fn pure(&mut self, node: Node, range: [i64; 2]) -> Value {
        if range[0] == range[1] {
            return Constant(range[0]);
        }
        let (fresh, hash) = (self.nodes.len() as u32, self.hasher.hash_one(node));
        let entry = self.pure.entry(hash, |it| self.nodes[it.1 as usize] == node, |it| it.0);
        let number = entry.or_insert((hash, fresh)).get().1;
        Value::Node(if number == fresh { self.add(node, range) } else { number })
    }

    pub fn within(&mut self, value: Value, [low, high]: [i64; 2]) -> Value {
        let known @ [least, most] = self.range(value);
        let range = [least.max(low), most.min(high)];
        if range == known || range[0] > range[1] {
            return value;
        }
        self.pure(Node::Within(value, range), range)
    }

    pub fn not(&mut self, flag: Value) -> Value {
        self.apply(Op::Not, flag, FALSE)
    }

    pub fn apply(&mut self, op: Op, a: Value, b: Value) -> Value {
        use Op::*;
        let commutes =
            matches!(op, Add | Multiply | Min | Max | And | Or | Xor | Is | IsNot | Both | Either);
        match (a, b) {
            (Constant(a), Constant(b)) => Constant(op.apply(a, b)),
            (Constant(_), _) if commutes => self.apply(op, b, a),
            _ => self.simplified(op, a, b).unwrap_or_else(|| {
                self.pure(Node::Apply(op, a, b), range_of(op, self.range(a), self.range(b)))
            }),
        }
    }

    fn simplified(&mut self, op: Op, a: Value, b: Value) -> Option<Value> {
        use Op::*;
        let ([a_low, a_high], [b_low, b_high]) = (self.range(a), self.range(b));
        Some(match (op, self.node(a), b) {
            (Add | Subtract | Or | Xor | ShiftLeft | ShiftRight | Either, _, Constant(0)) => a,
            (Multiply | Divide | Both, _, Constant(1)) => a,
            (Multiply | And | Both, _, Constant(0)) | (Either, _, Constant(1)) => b,
            (Both | Either | Min | Max, ..) if a == b => a,
            (Is | AtMost, ..) if a == b => TRUE,
            (IsNot | Below | Subtract, ..) if a == b => FALSE,
            (Min, ..) if a_high <= b_low => a,
            (Min, ..) if b_high <= a_low => b,
            (Max, ..) if a_low >= b_high => a,
            (Max, ..) if b_low >= a_high => b,
            (AsInReal, Some(Node::Apply(AsInReal, ..)), _) => a,
            (AsInReal, ..) if is_exact([a_low, a_high]) => a,
            (Bits, Some(Node::Apply(FromBits, bits, _)), _) => bits,
            (FromBits, Some(Node::Apply(Bits, real, _)), _) => real,
            (Subtract, _, Constant(b)) => self.apply(Add, a, Constant(b.wrapping_neg())),
            (Subtract, Some(Node::Apply(Add, first, second)), _) if first == b => second,
            (Add, Some(Node::Apply(Add, first, Constant(c))), Constant(d)) => {
                self.apply(Add, first, Constant(c.wrapping_add(d)))
            }
            (Multiply, _, Constant(b)) if b > 0 && b.count_ones() == 1 => {
                self.apply(ShiftLeft, a, Constant(b.ilog2().into()))
            }
            (Divide, _, Constant(b)) if a_low >= 0 && b > 0 && b.count_ones() == 1 => {
                self.apply(ShiftRight, a, Constant(b.ilog2().into()))
            }
            (ShiftRight, _, Constant(b)) if let Some(high) = self.packed_above(a, b) => high,
            (Either, Some(Node::Apply(IsNot, x, FALSE)), _)
                if let Some(Node::Apply(IsNot, y, FALSE)) = self.node(b) =>
            {
                let bits = self.apply(Or, x, y);
                self.apply(IsNot, bits, FALSE)
            }
            (Not, Some(Node::Apply(Not, flag, _)), _) => flag,
            (Not, Some(Node::Apply(Is, a, b)), _) => self.apply(IsNot, a, b),
            (Not, Some(Node::Apply(IsNot, a, b)), _) => self.apply(Is, a, b),
            (Not, Some(Node::Apply(Below, a, b)), _) => self.apply(AtMost, b, a),
            (Not, Some(Node::Apply(AtMost, a, b)), _) => self.apply(Below, b, a),
            (Is | IsNot | Below | AtMost, ..) => return self.comparison_of_a_choice(op, a, b),
            _ => return None,
        })
    }

    /// The number that was packed into this one, above another of so many bits.
    fn packed_above(&self, packed: Value, bits: i64) -> Option<Value> {
        match self.node(packed)? {
            Node::Within(packed, _) => self.packed_above(packed, bits),
            Node::Apply(Op::Add, shifted, low) => {
                let Node::Apply(Op::ShiftLeft, high, Constant(shift)) = self.node(shifted)? else {
                    return None;
                };
                let [least, most] = self.range(low);
                let is_kept = shift == bits && self.range(shifted) != ANY;
                (is_kept && least >= 0 && most >> bits == 0).then_some(high)
            }
            _ => None,
        }
    }

    /// A comparison that each side of a choice settles is that choice's condition again.
    fn comparison_of_a_choice(&mut self, op: Op, a: Value, b: Value) -> Option<Value> {
        let sides = |value| match self.node(value)? {
            Node::Select(_, three) => Some(three),
            Node::Apply(Op::Count, flag, _) => Some([flag, TRUE, FALSE]),
            _ => None,
        };
        let (condition, ranges) = match (sides(a), sides(b)) {
            (Some([condition, x, y]), _) => {
                (condition, [x, y].map(|a| range_of(op, self.range(a), self.range(b))))
            }
            (_, Some([condition, x, y])) => {
                (condition, [x, y].map(|b| range_of(op, self.range(a), self.range(b))))
            }
            _ => return None,
        };
        let [if_so, if_not] = ranges.map(|[low, high]| (low == high).then_some(Constant(low)));
        Some(self.select(Kind::Flag, [condition, if_so?, if_not?]))
    }

    pub fn select(&mut self, kind: Kind, three @ [condition, a, b]: [Value; 3]) -> Value {
        match (kind, condition) {
            (_, Constant(holds)) => return if holds != 0 { a } else { b },
            _ if a == b => return a,
            (Kind::Flag, _) => {
                let otherwise = self.not(condition);
                return match (a, b) {
                    (TRUE, _) => self.apply(Op::Either, condition, b),
                    (_, TRUE) => self.apply(Op::Either, otherwise, a),
                    _ => {
                        let a = self.apply(Op::Both, condition, a);
                        let b = self.apply(Op::Both, otherwise, b);
                        self.apply(Op::Either, a, b)
                    }
                };
            }
            (Kind::Real, _) => {
                if let Some(([a, b], parts, exists)) = self.over_common_parts(a, b) {
                    // The units of a number that does not exist are never read.
                    let units = match exists {
                        [_, FALSE] => a,
                        [FALSE, _] => b,
                        _ => self.select(Kind::Int, [condition, a, b]),
                    };
                    let exists = self.select(Kind::Flag, [condition, exists[0], exists[1]]);
                    return self.real((units, parts, exists));
                }
            }
            (Kind::Int, _) if [a, b] == [TRUE, FALSE] => {
                return self.apply(Op::Count, condition, FALSE);
            }
            (Kind::Int, _) => match self.node(a) {
                Some(Node::Apply(Op::Count, flag, _)) if b == FALSE => {
                    let both = self.apply(Op::Both, condition, flag);
                    return self.apply(Op::Count, both, FALSE);
                }
                Some(Node::Apply(Op::Add, first, more))
                    if first == b && self.range(more) == [1, 1] =>
                {
                    let more = self.apply(Op::Count, condition, FALSE);
                    return self.apply(Op::Add, b, more);
                }
                Some(Node::Apply(Op::Add, first, more))
                    if first == b
                        && let Some(Node::Apply(Op::Count, flag, _)) = self.node(more) =>
                {
                    let both = self.apply(Op::Both, condition, flag);
                    let more = self.apply(Op::Count, both, FALSE);
                    return self.apply(Op::Add, b, more);
                }
                _ => {}
            },
        }
        let range = if kind == Kind::Int { union(self.range(a), self.range(b)) } else { ANY };
        self.pure(Node::Select(kind, three), range)
    }

    pub fn real(&mut self, (units, parts, exists): Parts) -> Value {
        match (units, exists) {
            (_, FALSE) => Constant(f64::NAN.to_bits() as i64),
            (Constant(units), TRUE) => Constant((units as f64 / parts as f64).to_bits() as i64),
            _ if parts == 1 && is_whole(self.range(units)) => {
                let units = self.apply(Op::AsInReal, units, FALSE);
                self.pure(Node::Fraction { units, parts, exists }, ANY)
            }
            _ => self.pure(Node::Fraction { units, parts, exists }, ANY),
        }
    }

    /// Whether the units of a fraction are just those of its real.
    fn is_held(&self, units: Value, parts: i64) -> bool {
        if parts == 1 { is_whole(self.range(units)) } else { is_exact(self.range(units)) }
    }

    pub fn parts(&self, real: Value) -> Option<Parts> {
        match (real, self.node(real)) {
            (Constant(bits), _) => parts_of_constant(bits),
            (_, Some(Node::Fraction { units, parts, exists })) if self.is_held(units, parts) => {
                Some((units, parts, exists))
            }
            _ => None,
        }
    }

    /// The units of two reals over the same parts, those parts, and whether each exists.
    pub fn over_common_parts(
        &mut self,
        a: Value,
        b: Value,
    ) -> Option<([Value; 2], i64, [Value; 2])> {
        let (a, b) = (self.parts(a)?, self.parts(b)?);
        let parts = a.1.max(b.1);
        let units =
            [a, b].map(|(units, own, _)| self.apply(Op::Multiply, units, Constant(parts / own)));
        units.iter().all(|&units| self.is_held(units, parts)).then_some((units, parts, [a.2, b.2]))
    }
}

fn parts_of_constant(bits: i64) -> Option<Parts> {
    let value = f64::from_bits(bits as u64);
    if value.is_nan() {
        return Some((FALSE, 1, FALSE));
    }
    let parts =
        [1, 2, 4, 8, 16].into_iter().find(|&parts| (value * parts as f64).fract() == 0.0)?;
    let units = (value * parts as f64) as i64;
    is_exact([units, units]).then_some((Constant(units), parts, TRUE))
}

/// Whether `f64` holds every whole number of this range.
fn is_exact([low, high]: [i64; 2]) -> bool {
    -(1 << 53) <= low && high <= 1 << 53
}

/// Whether every number of this range is still a whole word once a real has rounded it.
fn is_whole([low, high]: [i64; 2]) -> bool {
    -(1 << 62) <= low && high <= 1 << 62
}

pub fn union(a: [i64; 2], b: [i64; 2]) -> [i64; 2] {
    [a[0].min(b[0]), a[1].max(b[1])]
}

fn range_of(op: Op, a: [i64; 2], b: [i64; 2]) -> [i64; 2] {
    let at_corners = |apply: fn(i128, i128) -> i128| {
        let corners =
            [(0, 0), (0, 1), (1, 0), (1, 1)].map(|(x, y)| apply(a[x].into(), b[y].into()));
        let ends = [corners.into_iter().min(), corners.into_iter().max()];
        let [low, high] = ends.map(|end| i64::try_from(end?).ok());
        low.zip(high).map_or(ANY, Into::into)
    };
    let flag = |always: bool, never: bool| [always.into(), (!never).into()];
    let (are_apart, is_shift) = (a[1] < b[0] || b[1] < a[0], b[0] >= 0 && b[1] < 64);
    let are_one = a == b && a[0] == a[1];
    match op {
        Op::Add => at_corners(|a, b| a + b),
        Op::Subtract => at_corners(|a, b| a - b),
        Op::Multiply => at_corners(|a, b| a * b),
        Op::Divide => at_corners(|a, b| a / b.max(1)),
        Op::Min => at_corners(i128::min),
        Op::Max => at_corners(i128::max),
        Op::ShiftLeft if is_shift => at_corners(|a, b| a << b),
        Op::ShiftRight if is_shift => at_corners(|a, b| a >> b),
        Op::And if a[0] >= 0 && b[0] >= 0 => [0, a[1].min(b[1])],
        Op::And if b[0] >= 0 => [0, b[1]],
        Op::And if a[0] >= 0 => [0, a[1]],
        Op::Or | Op::Xor if a[0] >= 0 && b[0] >= 0 => {
            [0, i64::MAX >> ((a[1] | b[1]).leading_zeros() - 1)]
        }
        Op::Is => flag(are_one, are_apart),
        Op::IsNot => flag(are_apart, are_one),
        Op::Below => flag(a[1] < b[0], a[0] >= b[1]),
        Op::AtMost => flag(a[1] <= b[0], a[0] > b[1]),
        Op::Count => [0, 1],
        Op::LowestBit => [0, 64],
        Op::AsInReal => a.map(|end| op.apply(end, 0)),
        _ if op.kinds().1 == Kind::Flag => [0, 1],
        _ => ANY,
    }
}
