//! What is known at one point of a function, so that nothing is loaded or tested twice.

use crate::function::Value;
use crate::memory::{Field, Region, Width};

/// What a fact is about. It is small, since each branch copies all the facts.
#[derive(Clone, Copy, PartialEq)]
pub struct Subject {
    /// The row, the variable or the flag. A constant is below 0.
    which: i32,
    offset: u32,
    stride: u32,
    kind: SubjectKind,
}

#[derive(Clone, Copy, PartialEq)]
enum SubjectKind {
    Field(Region, Width),
    Address(Region),
    Variable,
    Flag,
}

impl Subject {
    fn new(kind: SubjectKind, which: Value, (offset, stride): (u32, u32)) -> Self {
        let which = match which {
            Value::Node(node) => node as i32,
            // No greater row exists, so those need not be told apart.
            Value::Constant(constant) => !((constant as u64).min(i32::MAX as u64) as i32),
        };
        Self { which, offset, stride, kind }
    }

    pub fn field(field: Field, row: Value) -> Self {
        Self::new(SubjectKind::Field(field.region, field.width), row, (field.offset, field.stride))
    }

    /// The address of a list's row.
    pub fn address(field: Field, row: Value) -> Self {
        Self::new(SubjectKind::Address(field.region), row, (0, field.stride))
    }

    pub fn variable(variable: u32) -> Self {
        Self::new(SubjectKind::Variable, Value::Node(variable), (0, 0))
    }

    pub fn flag(flag: Value) -> Self {
        Self::new(SubjectKind::Flag, flag, (0, 0))
    }
}

#[derive(Clone, Default)]
pub struct Facts(Vec<(Subject, Value)>);

impl Facts {
    /// Older facts are forgotten, so that building takes time in step with the code.
    const MOST: usize = 96;

    fn place_of(&self, subject: Subject) -> Option<usize> {
        self.0.iter().rposition(|fact| fact.0 == subject)
    }

    pub fn get(&self, subject: Subject) -> Option<Value> {
        self.place_of(subject).map(|at| self.0[at].1)
    }

    /// What is known of a subject, which must then be [added](Self::add) again.
    pub fn take(&mut self, subject: Subject) -> Option<Value> {
        self.place_of(subject).map(|at| self.0.remove(at).1)
    }

    /// For a subject of which nothing is known.
    pub fn add(&mut self, subject: Subject, value: Value) {
        if self.0.len() == Self::MOST {
            self.0.remove(0);
        }
        self.0.push((subject, value));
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
        let row = Subject::field(written, row).which;
        self.0.retain(|&(Subject { which, offset, stride, kind }, _)| match kind {
            SubjectKind::Field(region, width) if region == written.region => {
                let differ = row < 0 && which < 0 && row != which;
                let are_apart = offset + width.bytes() <= written.offset
                    || written.offset + written.width.bytes() <= offset;
                stride == written.stride && (differ || are_apart)
            }
            _ => true,
        });
    }

    /// A value has been found to be a constant.
    pub fn settle(&mut self, value: Value, constant: i64) {
        for (subject, known) in &mut self.0 {
            if *known == value && matches!(subject.kind, SubjectKind::Field(..)) {
                *known = Value::Constant(constant);
            }
        }
    }

    /// A call may write any register or list, and move any list.
    pub fn forget_memory(&mut self, columns_too: bool) {
        self.0.retain(|fact| match fact.0.kind {
            SubjectKind::Field(Region::Column(_), _) => !columns_too,
            SubjectKind::Field(..) | SubjectKind::Address(_) => false,
            SubjectKind::Variable | SubjectKind::Flag => true,
        });
    }

    pub fn forget_variables(&mut self) {
        self.0.retain(|fact| fact.0.kind != SubjectKind::Variable);
    }
}
