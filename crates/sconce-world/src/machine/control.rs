//! Branches, loops and variables, for what only the game can decide.

use std::cell::Cell;
use std::marker::PhantomData;

use sconce_rules::Refusals;
use sconce_rules::number::{Flag, Int, Number};

use super::view::{Exit, Flow, Machine, View};

/// A loop of no more rounds than this is written out, if that takes no more code than the second.
const UNROLLED: (i64, usize) = (16, 768);

/// What a body gives: nothing, or a [`Flow`] if it can leave a scope.
pub trait Body {
    fn flow(self) -> Flow;

    fn of(flow: Flow) -> Self;
}

impl Body for () {
    #[inline(always)]
    fn flow(self) -> Flow {
        Ok(())
    }

    #[inline(always)]
    fn of(_: Flow) {}
}

impl Body for Flow {
    #[inline(always)]
    fn flow(self) -> Flow {
        self
    }

    #[inline(always)]
    fn of(flow: Flow) -> Self {
        flow
    }
}

/// A number that a branch or a loop can change.
pub struct Variable<'a, M: Machine + 'a, N = Int<M>> {
    context: M::Context<'a>,
    cell: Cell<M>,
    kind: PhantomData<N>,
}

impl<M: Machine, N: Number<M>> Variable<'_, M, N> {
    #[inline(always)]
    pub fn get(&self) -> N {
        N::of(M::read(self.context, &self.cell))
    }

    #[inline(always)]
    pub fn set(&self, value: impl Into<N>) {
        M::assign(self.context, &self.cell, value.into().word());
    }
}

impl<'a, M: Machine> View<'a, M> {
    #[inline(always)]
    pub fn variable(&self, first: impl Into<Int<M>>) -> Variable<'a, M> {
        self.variable_of(first.into())
    }

    #[inline(always)]
    pub fn variable_of<N: Number<M>>(&self, first: N) -> Variable<'a, M, N> {
        let cell = Cell::new(M::declare(self.context, N::KIND, first.word()));
        Variable { context: self.context, cell, kind: PhantomData }
    }

    #[inline(always)]
    fn branch<N: Number<M>>(
        &self,
        (condition, is_rare): (Flag<M>, bool),
        if_so: impl FnOnce() -> Flow<N>,
        if_not: impl FnOnce() -> Flow<N>,
    ) -> Flow<N> {
        match M::decide(self.context, condition.word()) {
            Ok(true) => {
                if is_rare {
                    std::hint::cold_path();
                }
                if_so()
            }
            Ok(false) => if_not(),
            Err(open) => {
                let (mut if_so, mut if_not) = (Some(if_so), Some(if_not));
                let mut arm = |holds| match holds {
                    true => if_so.take().expect("it is built once")().map(N::word),
                    false => if_not.take().expect("it is built once")().map(N::word),
                };
                Ok(N::of(M::branch(self.context, open, (N::KIND, is_rare), &mut arm)))
            }
        }
    }

    #[inline(always)]
    fn branch_for_effect(
        &self,
        condition: (Flag<M>, bool),
        if_so: impl FnOnce() -> Flow,
        if_not: impl FnOnce() -> Flow,
    ) -> Flow {
        let nothing = |()| Int::<M>::from(0);
        self.branch(
            condition,
            #[inline(always)]
            || if_so().map(nothing),
            #[inline(always)]
            || if_not().map(nothing),
        )
        .map(drop)
    }

    #[inline(always)]
    pub fn when<B: Body>(&self, condition: Flag<M>, then: impl FnOnce() -> B) -> B {
        self.when_else(condition, then, || B::of(Ok(())))
    }

    #[inline(always)]
    pub fn when_else<B: Body>(
        &self,
        condition: Flag<M>,
        then: impl FnOnce() -> B,
        otherwise: impl FnOnce() -> B,
    ) -> B {
        B::of(self.branch_for_effect(
            (condition, false),
            #[inline(always)]
            || then().flow(),
            #[inline(always)]
            || otherwise().flow(),
        ))
    }

    /// [`View::when`], for a condition that hardly ever holds.
    #[inline(always)]
    pub fn rarely<B: Body>(&self, condition: Flag<M>, then: impl FnOnce() -> B) -> B {
        B::of(self.branch_for_effect((condition, true), || then().flow(), || Ok(())))
    }

    #[inline(always)]
    pub fn either<N: Number<M>>(
        &self,
        condition: Flag<M>,
        if_so: impl FnOnce() -> N,
        if_not: impl FnOnce() -> N,
    ) -> N {
        self.choice((condition, false), if_so, if_not)
    }

    /// [`View::either`], for a condition that hardly ever holds.
    #[inline(always)]
    pub fn rarely_else<N: Number<M>>(
        &self,
        condition: Flag<M>,
        if_so: impl FnOnce() -> N,
        if_not: impl FnOnce() -> N,
    ) -> N {
        self.choice((condition, true), if_so, if_not)
    }

    #[inline(always)]
    fn choice<N: Number<M>>(
        &self,
        condition: (Flag<M>, bool),
        if_so: impl FnOnce() -> N,
        if_not: impl FnOnce() -> N,
    ) -> N {
        let chosen = self.branch(
            condition,
            #[inline(always)]
            || Ok(if_so()),
            #[inline(always)]
            || Ok(if_not()),
        );
        chosen.unwrap_or_else(|_| unreachable!("neither arm leaves"))
    }

    /// `second` is worked out only if `first` holds.
    #[inline(always)]
    pub fn and(&self, first: Flag<M>, second: impl FnOnce() -> Flag<M>) -> Flag<M> {
        self.either(first, second, || false.into())
    }

    #[inline(always)]
    pub fn or(&self, first: Flag<M>, second: impl FnOnce() -> Flag<M>) -> Flag<M> {
        self.either(first, || true.into(), second)
    }

    /// Some refusals, or if there are none those that `later` finds, which all rank after them.
    #[inline(always)]
    pub fn first_of(
        &self,
        refusals: Refusals<M>,
        later: impl FnOnce() -> Refusals<M>,
    ) -> Refusals<M> {
        // Only the interpreter asks for the reasons, and it works out one arm alone.
        let mut reasons = refusals;
        let any = self.or(!refusals.is_empty(), || {
            reasons = later();
            !reasons.is_empty()
        });
        if self.now().is_some() { reasons } else { refusals.which_is(any) }
    }

    /// Runs a body until it ends, or leaves by this exit.
    #[inline(always)]
    pub fn scope(&self, exit: Exit, body: impl FnOnce() -> Flow) -> Flow {
        M::scope(self.context, exit, body)
    }

    /// Runs a body as far as all that it [requires](View::require) holds.
    #[inline(always)]
    pub fn attempt(&self, body: impl FnOnce() -> Flow) {
        self.scope(Exit::Skip, body).expect("it leaves by no other exit");
    }

    pub fn until_found(&self, body: impl FnOnce() -> Flow) {
        self.scope(Exit::Found, body).expect("it leaves by no other exit");
    }

    /// Runs a body until it ends, or is [`Exit::Done`].
    #[inline(always)]
    pub fn until_done(&self, body: impl FnOnce() -> Flow) {
        self.scope(Exit::Done, body).expect("it leaves by no other exit");
    }

    #[inline(always)]
    pub fn require(&self, condition: Flag<M>) -> Flow {
        self.leave_if(!condition, Exit::Skip)
    }

    #[inline(always)]
    pub fn leave_if(&self, condition: Flag<M>, exit: Exit) -> Flow {
        self.when(condition, || Err(exit))
    }

    #[inline(always)]
    pub fn repeat_while<B: Body>(
        &self,
        mut condition: impl FnMut() -> Flag<M>,
        mut body: impl FnMut() -> B,
    ) -> B {
        B::of(self.scope(Exit::Loop, || {
            M::forever(self.context, || {
                self.leave_if(!condition(), Exit::Loop)?;
                body().flow()
            })
        }))
    }

    /// Runs a body for each number from `first` up to but not including `end`.
    #[inline(always)]
    pub fn repeat<B: Body>(
        &self,
        first: impl Into<Int<M>>,
        end: impl Into<Int<M>>,
        mut body: impl FnMut(Int<M>) -> B,
    ) -> B {
        let (first, end) = (first.into(), end.into());
        B::of(match self.now() {
            Some(_) => count_up(self.context, first.get()..end.get(), body),
            None => self.write_loop(first, end, &mut |number| body(number).flow()),
        })
    }

    /// Runs a body for the place of each bit that is set in a number that is not negative, lowest first.
    #[inline(always)]
    pub fn each_bit<B: Body>(&self, bits: Int<M>, mut body: impl FnMut(Int<M>) -> B) -> B {
        let (left, highest) = (self.variable(bits), bits.range()[1].max(1).ilog2());
        self.when(bits.is_not(0), || {
            B::of(self.scope(Exit::Loop, || {
                M::forever(self.context, || {
                    let bits = left.get();
                    body(bits.lowest_bit().within(0, highest.into())).flow()?;
                    left.set(bits & (bits - 1));
                    self.leave_if(left.get().at_most(0), Exit::Loop)
                })
            }))
        })
    }

    fn write_loop(&self, first: Int<M>, end: Int<M>, body: &mut dyn FnMut(Int<M>) -> Flow) -> Flow {
        let rounds = end - first;
        if rounds.range()[1] <= 1 {
            return self.when(first.below(end), || body(first));
        }
        if let Some(rounds) = rounds.known().filter(|&rounds| rounds <= UNROLLED.0)
            && (rounds == 2
                || M::try_out(self.context, UNROLLED.1 / rounds as usize, |_| body(first))
                    .is_some())
        {
            return (0..rounds).try_for_each(|done| body(first + done));
        }
        self.when(first.below(end), || {
            let next = self.variable(first);
            self.scope(Exit::Loop, || {
                M::forever(self.context, || {
                    let number = next.get().within(first.range()[0], end.range()[1] - 1);
                    body(number)?;
                    next.set(number + 1);
                    self.leave_if((number + 1).at_least(end), Exit::Loop)
                })
            })
        })
    }

    /// Whether this clause is being compiled, and `body` makes `most` values or fewer and no branch.
    #[inline(always)]
    pub fn is_straight<B>(&self, most: usize, body: impl FnOnce(Int<M>) -> B) -> bool {
        let before = M::branches(self.context);
        M::try_out(self.context, most, body).is_some() && M::branches(self.context) == before
    }

    /// What `body` gives for a number of which nothing is known, if this clause is being compiled.
    #[inline(always)]
    pub fn try_out<T>(&self, body: impl FnOnce(Int<M>) -> T) -> Option<T> {
        M::try_out(self.context, usize::MAX, body)
    }
}

#[inline(always)]
fn count_up<M: Machine, B: Body>(
    context: M::Context<'_>,
    numbers: std::ops::Range<i64>,
    mut body: impl FnMut(Int<M>) -> B,
) -> Flow {
    for number in numbers {
        M::count_effort(context);
        body(number.into()).flow()?;
    }
    Ok(())
}
