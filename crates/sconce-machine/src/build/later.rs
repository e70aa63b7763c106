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
    /// What each word stands for.
    static WORDS: RefCell<Vec<Value>> = const { RefCell::new(Vec::new()) };
}

pub(super) fn open(draft: &Rc<RefCell<Draft>>) {
    DRAFTS.with_borrow_mut(|drafts| drafts.push(Rc::clone(draft)));
}

pub(super) fn close(draft: &Rc<RefCell<Draft>>) {
    DRAFTS.with_borrow_mut(|drafts| drafts.retain(|open| !Rc::ptr_eq(open, draft)));
    if DRAFTS.with_borrow(Vec::is_empty) {
        WORDS.take();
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
    #[inline(never)]
    pub(super) fn of(value: Value) -> Self {
        WORDS.with_borrow_mut(|words| {
            words.push(value);
            Self(words.len() as u32 - 1, PhantomData)
        })
    }

    #[inline(never)]
    pub(super) fn value(self) -> Value {
        WORDS.with_borrow(|words| words[self.0 as usize])
    }
}

impl Word for Later<'_> {
    #[inline(never)]
    fn constant(bits: i64) -> Self {
        Self::of(Value::Constant(bits))
    }

    fn apply(op: Op, a: Self, b: Self) -> Self {
        Self::of(in_draft(|draft| draft.values.apply(op, a.value(), b.value())))
    }

    fn select(kind: Kind, condition: Self, if_so: Self, if_not: Self) -> Self {
        Self::of(in_draft(|draft| {
            let condition = draft.as_known(condition.value());
            draft.values.select(kind, [condition, if_so.value(), if_not.value()])
        }))
    }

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
