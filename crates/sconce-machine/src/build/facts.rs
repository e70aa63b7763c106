//! What is known at one point of a function, so that nothing is loaded or tested twice.

use crate::function::Value;
use crate::memory::{Field, Region};

#[derive(Clone, Copy, PartialEq)]
pub enum Subject {
    /// The address of a list's row.
    InList {
        region: Region,
        stride: u32,
        row: Value,
    },
    /// A field, without its range, in a row.
    Field(Field, Value),
    Variable(u32),
    Flag(Value),
}

/// The hash of its subject comes first, so that most comparisons end there.
#[derive(Clone, Copy, PartialEq)]
struct Fact(u64, Subject, Value);

#[derive(Clone, Default)]
pub struct Facts(Vec<Fact>);

fn hash(subject: Subject) -> u64 {
    let (place, value) = match subject {
        Subject::InList { region, row, .. } => (region.place() as u32, row),
        Subject::Field(Field { region: Region::Registers, offset, .. }, row) => (offset << 8, row),
        Subject::Field(field, row) => (field.offset << 8 | field.region.place() as u32, row),
        Subject::Variable(variable) => (u32::MAX - 1, Value::Node(variable)),
        Subject::Flag(flag) => (u32::MAX, flag),
    };
    let number = match value {
        Value::Constant(constant) => !constant as u32,
        Value::Node(node) => node,
    };
    u64::from(place) << 32 | u64::from(number)
}

impl Facts {
    /// Older facts are forgotten, so that building takes time in step with the code.
    const MOST: usize = 96;

    fn place_of(&self, hash: u64, subject: Subject) -> Option<usize> {
        self.0.iter().rposition(|fact| fact.0 == hash && fact.1 == subject)
    }

    pub fn get(&self, subject: Subject) -> Option<Value> {
        self.place_of(hash(subject), subject).map(|at| self.0[at].2)
    }

    pub fn learn(&mut self, subject: Subject, value: Value) {
        let hash = hash(subject);
        self.place_of(hash, subject)
            .or((self.0.len() == Self::MOST).then_some(0))
            .map(|at| self.0.remove(at));
        self.0.push(Fact(hash, subject, value));
    }

    /// Where two ways meet, what both knew is known. They mostly know it in the same order.
    pub fn meet(&mut self, other: &Facts) {
        let mut next = 0;
        self.0.retain(|fact| {
            let found = if other.0.get(next) == Some(fact) {
                Some(next)
            } else {
                other.0.iter().position(|it| it == fact)
            };
            found.inspect(|at| next = at + 1).is_some()
        });
    }

    /// A field has been written in some row.
    pub fn forget_field(&mut self, written: Field, row: Value) {
        self.0.retain(|fact| {
            let Subject::Field(field, other_row) = fact.1 else { return true };
            let differ =
                matches!((row, other_row), (Value::Constant(a), Value::Constant(b)) if a != b);
            let are_apart = field.offset + field.width.bytes() <= written.offset
                || written.offset + written.width.bytes() <= field.offset;
            field.region != written.region
                || (field.stride == written.stride && (differ || are_apart))
        });
    }

    /// A value has been found to be a constant.
    pub fn settle(&mut self, value: Value, constant: i64) {
        let is_it = |fact: &&mut Fact| fact.2 == value && matches!(fact.1, Subject::Field(..));
        self.0.iter_mut().filter(is_it).for_each(|fact| fact.2 = Value::Constant(constant));
    }

    /// A call may write any register or list, and move any list.
    pub fn forget_memory(&mut self, columns_too: bool) {
        self.0.retain(|fact| match fact.1 {
            Subject::Field(Field { region: Region::Column(_), .. }, _) => !columns_too,
            Subject::Field(..) | Subject::InList { .. } => false,
            _ => true,
        });
    }

    pub fn forget_variables(&mut self) {
        self.0.retain(|fact| !matches!(fact.1, Subject::Variable(_)));
    }
}
