//! The way from a field to its address. Native code is safe because every access takes it.
//!
//! No check here trusts the range of a value. A row of a column with a [`Shape`] is checked against the
//! number of units, once for all columns with as many rows. Any other is checked against its region.

use sconce_rules::number::Op;

use super::Draft;
use super::facts::Subject;
use super::values::{ANY, TRUE};
use crate::function::Node;
use crate::function::Value::{self, Constant};
use crate::memory::{Field, REGISTERS, Region, SPARE_BYTES, Shape};

/// The bytes of a row, and those of the rows that go into the offset of a load, are no more than this.
const MOST_BYTES: u32 = 1 << 24;

impl Draft {
    /// The node of an address, and what to add to it.
    pub(super) fn address(
        &mut self,
        shape: &Shape,
        field: Field,
        row: Value,
        writes: bool,
    ) -> (u32, u32) {
        let Field { region, stride, offset, width, .. } = field;
        let most = if region == Region::Registers { 8 * REGISTERS as u32 } else { MOST_BYTES };
        assert!(u64::from(offset) + u64::from(width.bytes()) <= stride.into() && stride <= most);
        assert!(stride % 4 == 0);
        let unchecked = |row, writes| Node::Address { region, stride, row, writes, checks: None };
        let (address, added) = match region {
            Region::Registers => (self.values.pure(unchecked(row, true), ANY), 0),
            Region::List(_) => {
                let (first, added) = self.split(row, (SPARE_BYTES / stride).saturating_sub(1));
                let (first, added) =
                    if self.values.range(first)[0] < 0 { (row, 0) } else { (first, added) };
                let subject = Subject::address(field, first);
                let address =
                    self.known(subject).unwrap_or_else(|| self.define(unchecked(first, true), ANY));
                self.learn(subject, address);
                (address, added)
            }
            Region::Column(column) => {
                match u32::try_from(shape.bytes[usize::from(column)] / u64::from(stride)) {
                    Ok(rows @ 1..) => {
                        self.relies_on[usize::from(writes)] |= 1 << column;
                        let checks = Some(match shape.is_single {
                            true => [self.check(row, rows, false), TRUE],
                            false => self.check_row(row, rows),
                        });
                        let (row, added) = self.split(row, MOST_BYTES / stride);
                        let address = Node::Address { region, stride, row, writes: true, checks };
                        (self.values.pure(address, ANY), added)
                    }
                    _ => (self.values.pure(unchecked(row, writes), ANY), 0),
                }
            }
        };
        let Value::Node(node) = address else { unreachable!("an address is never a constant") };
        (node, offset + added * stride)
    }

    /// A row as an earlier one and a constant number of rows, which is `most` or fewer.
    fn split(&self, row: Value, most: u32) -> (Value, u32) {
        let (first, added) = match (row, self.values.node(row)) {
            (Constant(added), _) => (Constant(0), added),
            (_, Some(Node::Apply(Op::Add, first, Constant(added)))) => (first, added),
            _ => (row, 0),
        };
        if (0..=most.into()).contains(&added) { (first, added as u32) } else { (row, 0) }
    }

    /// What sees that a row exists, in a column that has so many `rows` for each unit.
    fn check_row(&mut self, row: Value, rows: u32) -> [Value; 2] {
        let (first, place) = match self.values.node(row) {
            Some(Node::Apply(Op::Add, first, place))
                if self.unit_from(first, rows).is_some() && rows > 1 =>
            {
                (first, place)
            }
            _ => (row, Constant(0)),
        };
        match self.unit_from(first, rows) {
            Some(unit) => [self.check(unit, 1, true), self.check(place, rows, false)],
            None => [self.check(row, rows, true), TRUE],
        }
    }

    /// The unit of which this is the first row, if it plainly is one.
    fn unit_from(&self, row: Value, rows: u32) -> Option<Value> {
        match self.values.node(row) {
            _ if rows == 1 => Some(row),
            Some(Node::Apply(Op::Multiply, unit, Constant(factor))) if factor == rows.into() => {
                Some(unit)
            }
            Some(Node::Apply(Op::ShiftLeft, unit, Constant(bits @ 0..32))) if 1 << bits == rows => {
                Some(unit)
            }
            _ => None,
        }
    }

    fn check(&mut self, mut number: Value, below: u32, for_each_unit: bool) -> Value {
        while let Some(Node::Within(same, _)) = self.values.node(number) {
            number = same;
        }
        match (number, self.values.node(number)) {
            (Constant(most), _) | (_, Some(Node::Apply(Op::And, _, Constant(most))))
                if (0..below.into()).contains(&most) =>
            {
                TRUE
            }
            _ => self.values.pure(Node::Checked { number, below, for_each_unit }, ANY),
        }
    }
}
