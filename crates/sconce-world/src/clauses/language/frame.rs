//! What an expression is worked out with: its `self`, its names, and its rule's luck.

use std::cell::Cell;

use sconce_scenario::{Place, Problem, Slot, slot};
use smallvec::SmallVec;

use crate::clauses::counts;
use crate::clauses::hooks::Names;
use crate::clauses::luck::{Lot, Use};
use crate::machine::*;
use crate::state::*;

pub struct Frame<'a, 'p, M: Machine + 'a> {
    pub own: Option<Int<M>>,
    /// The value of each name.
    slots: SmallVec<[Cell<Real<M>>; 10]>,
    /// The `amount` of a replacement in its units, of which so many make one.
    pub amount: Option<(Variable<'a, M>, i64)>,
    /// What a roll is told under, and where a failure is reported.
    pub cause: Int<M>,
    pub place: Cell<Option<&'p Place>>,
    /// How many sets are being gone through.
    loops: Cell<u32>,
    /// What the rule's luck is keyed on, and how many runs of it have been taken in this frame.
    key: u64,
    runs: Variable<'a, M>,
    has_drawn: Cell<bool>,
}

impl<'a, M: Machine> Frame<'a, '_, M> {
    #[inline(always)]
    pub fn new(game: &View<'a, M>, own: Option<Int<M>>, slots: Slot, names: Names<M>) -> Self {
        let Names { other, amount, detail, flag, copies } = names;
        let given = [other.over(1), amount, detail.over(1), flag.count().over(1), copies.over(1)];
        let first = std::array::from_fn(|slot| {
            Cell::new(given.get(slot).copied().unwrap_or(f64::NAN.into()))
        });
        let mut all = SmallVec::from_buf(first);
        if slots as usize > all.len() {
            all.resize(slots as usize, Cell::new(f64::NAN.into()));
        }
        let (place, loops, has_drawn) = Default::default();
        let (cause, runs) = (Cause::Combat.code(), game.variable(0));
        Self { own, slots: all, amount: None, cause, place, loops, key: 0, runs, has_drawn }
    }

    /// The frame of a rule that can draw luck.
    #[inline(always)]
    pub fn draw_under(&mut self, key: u64) {
        self.key = key;
    }

    #[inline(always)]
    pub fn named(&self, slot: Slot) -> Real<M> {
        match &self.amount {
            Some((amount, parts)) if slot == slot::AMOUNT => {
                let most = 2 * sconce_rules::limits::WEALTH * parts;
                amount.get().within(-most, most).over(*parts)
            }
            _ => self.slots[slot as usize].get(),
        }
    }

    #[inline(always)]
    pub fn name(&self, slot: Slot, value: Real<M>) {
        self.slots[slot as usize].set(value);
    }

    pub fn is_in_a_loop(&self) -> bool {
        self.loops.get() > 0
    }

    #[inline(always)]
    pub fn in_a_loop<R>(&self, body: impl FnOnce() -> R) -> R {
        self.loops.update(|loops| loops + 1);
        let result = body();
        self.loops.update(|loops| loops - 1);
        result
    }

    /// The luck for the rule's draw with this number (L3).
    ///
    /// Each time that a rule needs luck it takes a new *run*, and within a run each of its rolls and
    /// lots has a word of its own. So two never share their luck, and one that is skipped shifts no
    /// other. Inside a set, each draw takes a run.
    #[inline]
    pub fn lot(&self, game: &View<M>, number: u32) -> Lot<M> {
        let runs = if self.is_in_a_loop() { self.runs.get() + 1 } else { self.runs.get().max(1) };
        self.runs.set(runs);
        self.has_drawn.set(true);
        let earlier = counts::mark(game, self.own, Mark::Drew(self.key as u32)) + (runs - 1);
        Lot {
            purpose: Use::Rule { key: self.key, number },
            owner: self.own,
            earlier,
            word: (number % 4).into(),
        }
    }

    /// Notes the runs that were taken, so that the rule's next ones in this period differ.
    #[inline(always)]
    pub fn remember_runs(&self, game: &View<M>) {
        if self.has_drawn.get() && game.oracle().is_none() {
            let (mark, runs) = (Mark::Drew(self.key as u32), self.runs.get());
            game.when(runs.above(0), || {
                counts::set_mark(
                    game,
                    self.own,
                    mark,
                    (counts::mark(game, self.own, mark) + runs) & u32::MAX,
                );
            });
        }
    }

    /// Stops the game, because the rule at hand has run away.
    #[cold]
    pub fn fail<const N: usize>(
        &self,
        game: &View<M>,
        facts: [Int<M>; N],
        problem: impl Fn(&View<Now>, [i64; N]) -> Problem + Send + Sync + 'static,
    ) {
        let place = self.place.get().cloned();
        game.fail(facts, move |game, facts| Problem {
            place: place.clone(),
            ..problem(game, facts)
        });
    }

    /// The same if `condition` holds. Its list of steps is then over.
    #[inline(always)]
    pub fn fail_if(
        &self,
        game: &View<M>,
        condition: Flag<M>,
        problem: impl Fn(&View<Now>) -> Problem + Send + Sync + 'static,
    ) -> Flow {
        game.rarely(condition, || {
            self.fail(game, [], move |game, []| problem(game));
            Err(Exit::Done)
        })
    }
}
