//! The way from a field to its address. Native code is safe because every access takes it.
//!
//! Nothing here trusts the range of a value. A row of a column with a [`Shape`] is checked against the
//! number of units, once for all columns with as many rows. Any other is checked against its region.

use sconce_rules::number::Op;

use super::Draft;
use super::facts::Subject;
use super::values::{ANY, TRUE};
use crate::function::Value::{self, Constant};
use crate::function::{Node, Statement};
use crate::memory::{Field, REGISTERS, Region, Shape};

/// So much of a row's number goes into the offset of a load.
const MOST_ADDED: i64 = 64;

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
        let most = if region == Region::Registers { 8 * REGISTERS as u32 } else { 1 << 24 };
        assert!(u64::from(offset) + u64::from(width.bytes()) <= stride.into() && stride <= most);
        let shaped = if let Region::Column(column) = region { Some(column) } else { None };
        let rows = shaped.and_then(|column| {
            u32::try_from(shape.bytes[usize::from(column)] / u64::from(stride)).ok()
        });
        let (Some(column), Some(rows @ 1..)) = (shaped, rows) else {
            return (self.start_of((region, stride), row, writes, false), offset);
        };
        self.relies_on[usize::from(writes)] |= 1 << column;
        if shape.is_single {
            self.check(row, rows, false)
        } else {
            self.check_row(row, rows)
        }
        let (row, added) = match self.values.node(row) {
            Some(Node::Apply(Op::Add, first, Constant(added @ 0..MOST_ADDED))) => {
                (first, added as u32)
            }
            _ => (row, 0),
        };
        (self.start_of((region, stride), row, true, true), offset + added * stride)
    }

    fn start_of(
        &mut self,
        (region, stride): (Region, u32),
        row: Value,
        writes: bool,
        is_checked: bool,
    ) -> u32 {
        let subject = |writes| Subject::Address { region, stride, row, writes, is_checked };
        let address =
            self.known(subject(true)).or(self.known(subject(writes))).unwrap_or_else(|| {
                let address =
                    self.define(Node::Address { region, stride, row, writes, is_checked }, ANY);
                self.learn(subject(writes), address);
                address
            });
        let Value::Node(node) = address else { unreachable!("an address is never a constant") };
        node
    }

    /// Sees that a row exists, in a column that has so many `rows` for each unit.
    fn check_row(&mut self, row: Value, rows: u32) {
        let (first, place) = match self.values.node(row) {
            Some(Node::Apply(Op::Add, first, place))
                if self.unit_from(first, rows).is_some() && rows > 1 =>
            {
                (first, place)
            }
            _ => (row, Constant(0)),
        };
        let Some(unit) = self.unit_from(first, rows) else { return self.check(row, rows, true) };
        self.check(unit, 1, true);
        self.check(place, rows, false);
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

    fn check(&mut self, mut number: Value, below: u32, for_each_unit: bool) {
        while let Some(Node::Within(same, _)) = self.values.node(number) {
            number = same;
        }
        let is_plain = matches!(number, Constant(number) if (0..below.into()).contains(&number));
        if !is_plain && self.known(Subject::Checked(number, below, for_each_unit)).is_none() {
            self.push(Statement::Check { number, below, for_each_unit });
            self.learn(Subject::Checked(number, below, for_each_unit), TRUE);
        }
    }
}
