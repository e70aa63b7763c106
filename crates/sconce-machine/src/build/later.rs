//! The word on which a rule does its sums while it is being compiled.

use std::cell::RefCell;
use std::marker::PhantomData;
use std::rc::Rc;

use sconce_rules::number::{Flag, Fraction, Int, Kind, Number, Op, Real, Word};

use super::{Builder, Draft};
use crate::function::Value;

thread_local! {
    /// The drafts of this thread's builders. Sums are written into the latest.
    static DRAFTS: RefCell<Vec<Rc<RefCell<Draft>>>> = const { RefCell::new(Vec::new()) };
    /// The constants that do not fit in a word.
    static LARGE: RefCell<Vec<i64>> = const { RefCell::new(Vec::new()) };
}

pub(super) fn open(draft: &Rc<RefCell<Draft>>) {
    DRAFTS.with_borrow_mut(|drafts| drafts.push(Rc::clone(draft)));
}

pub(super) fn close(draft: &Rc<RefCell<Draft>>) {
    DRAFTS.with_borrow_mut(|drafts| drafts.retain(|open| !Rc::ptr_eq(open, draft)));
    if DRAFTS.with_borrow(Vec::is_empty) {
        LARGE.take();
    }
}

#[inline(never)]
fn in_draft<R>(work: impl FnOnce(&mut Draft) -> R) -> R {
    DRAFTS.with_borrow(|drafts| work(&mut drafts.last().expect("a builder is open").borrow_mut()))
}

/// A constant, or a value that the code will work out when it runs.
///
/// It is a bare number, and its builder is found through the thread. Every clause is compiled a second
/// time for this word, and one that carried its builder would make that copy much larger.
#[derive(Clone, Copy)]
pub struct Later<'b>(u32, PhantomData<&'b Builder>);

impl Later<'_> {
    /// The lowest two bits say whether the rest are a node's number, a constant, or the place of a large one.
    #[inline]
    pub(super) fn of(value: Value) -> Self {
        let word = match value {
            Value::Node(node) => node << 2,
            Value::Constant(small @ -0x2000_0000..0x2000_0000) => (small as u32) << 2 | 1,
            Value::Constant(large) => LARGE.with_borrow_mut(|all| {
                all.push(large);
                (all.len() as u32 - 1) << 2 | 2
            }),
        };
        Self(word, PhantomData)
    }

    #[inline]
    pub(super) fn value(self) -> Value {
        match self.0 & 3 {
            0 => Value::Node(self.0 >> 2),
            1 => Value::Constant((self.0 as i32 >> 2).into()),
            _ => Value::Constant(LARGE.with_borrow(|all| all[self.0 as usize >> 2])),
        }
    }
}

impl Word for Later<'_> {
    #[inline(never)]
    fn constant(bits: i64) -> Self {
        Self::of(Value::Constant(bits))
    }

    #[inline(never)]
    fn apply(op: Op, a: Self, b: Self) -> Self {
        Self::of(match (a.value(), b.value()) {
            (Value::Constant(a), Value::Constant(b)) => Value::Constant(op.apply(a, b)),
            (a, b) => in_draft(|draft| draft.values.apply(op, a, b)),
        })
    }

    fn select(kind: Kind, condition: Self, if_so: Self, if_not: Self) -> Self {
        Self::of(in_draft(|draft| {
            let condition = draft.as_known(condition.value());
            draft.values.select(kind, [condition, if_so.value(), if_not.value()])
        }))
    }

    #[inline(never)]
    fn known(self) -> Option<i64> {
        if let Value::Constant(bits) = self.value() { Some(bits) } else { None }
    }

    fn range(self) -> [i64; 2] {
        in_draft(|draft| draft.values.range(self.value()))
    }

    fn within(self, range: [i64; 2]) -> Self {
        Self::of(in_draft(|draft| draft.values.within(self.value(), range)))
    }

    fn from_fraction(Fraction { units, parts, exists }: Fraction<Self>) -> Real<Self> {
        let (units, exists) = (units.word().value(), exists.word().value());
        Real::of(Self::of(in_draft(|draft| draft.values.real((units, parts, exists)))))
    }

    fn fraction(real: Real<Self>) -> Option<Fraction<Self>> {
        let (units, parts, exists) = in_draft(|draft| draft.values.parts(real.word().value()))?;
        let (units, exists) = (Int::of(Self::of(units)), Flag::of(Self::of(exists)));
        Some(Fraction { units, parts, exists })
    }
}
