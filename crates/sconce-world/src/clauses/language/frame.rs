//! What an expression is worked out with: its `self`, its names, and its rule's luck.

use std::cell::Cell;

use sconce_rules::number::Fraction;
use sconce_scenario::{Bound, Draw, Place, Problem, Slot, Type, in_units, slot};

use crate::clauses::counts;
use crate::clauses::hooks::Names;
use crate::clauses::luck::{Lot, Use};
use crate::machine::*;
use crate::state::*;

const FEW_SLOTS: usize = 16;

pub struct Frame<'a, 'p, M: Machine + 'a> {
    pub own: Option<Int<M>>,
    /// The value of each name. Most frames need no further ones, and so no memory.
    slots: [Cell<Real<M>>; FEW_SLOTS],
    further_slots: Vec<Cell<Real<M>>>,
    /// The names that steps write, where compiled code needs variables for them.
    written: Vec<(Slot, Written<'a, M>)>,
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

enum Written<'a, M: Machine + 'a> {
    /// A whole number within a bound, and whether it exists.
    Whole(Variable<'a, M>, i64, Variable<'a, M, Flag<M>>),
    Real(Variable<'a, M, Real<M>>),
}

impl<'a, M: Machine> Frame<'a, '_, M> {
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn new(game: &View<'a, M>, own: Option<Int<M>>, slots: Slot, names: Names<M>) -> Self {
        let Names { other, amount, detail, flag, copies, extra, attacking, this } = names;
        let given = [
            other.over(1),
            amount,
            detail.over(1),
            flag.count().over(1),
            copies.over(1),
            extra,
            attacking.count().over(1),
            this.over(1),
        ];
        let first = |slot: usize| Cell::new(given.get(slot).copied().unwrap_or(f64::NAN.into()));
        let (place, loops, has_drawn) = Default::default();
        let (cause, runs) = (Cause::Combat.code(), game.variable(0));
        Self {
            own,
            slots: std::array::from_fn(first),
            further_slots: vec![first(FEW_SLOTS); (slots as usize).saturating_sub(FEW_SLOTS)],
            written: Vec::new(),
            amount: None,
            cause,
            place,
            loops,
            key: 0,
            runs,
            has_drawn,
        }
    }

    /// Makes ready for the `let`s that steps write.
    pub fn allow_writing(&mut self, game: &View<'a, M>, written: &[(Slot, Type, Bound)]) {
        for &(slot, _, bound) in written.iter().filter(|_| game.now().is_none()) {
            self.written.push((
                slot,
                match bound {
                    Some(most) => {
                        Written::Whole(game.variable(0), most, game.variable_of(Flag::from(true)))
                    }
                    None => Written::Real(game.variable_of(Real::from(0.0))),
                },
            ));
        }
    }

    /// The frame of a rule that can draw luck.
    #[inline(always)]
    pub fn draw_under(&mut self, key: u64) {
        self.key = key;
    }

    #[inline(always)]
    fn slot(&self, slot: Slot) -> &Cell<Real<M>> {
        self.slots
            .get(slot as usize)
            .unwrap_or_else(|| &self.further_slots[slot as usize - FEW_SLOTS])
    }

    #[inline(always)]
    pub fn named(&self, slot: Slot) -> Real<M> {
        match &self.amount {
            Some((amount, parts)) if slot == slot::AMOUNT => {
                let most = 2 * sconce_rules::limits::WEALTH * parts;
                amount.get().within(-most, most).over(*parts)
            }
            _ => match self.written.iter().find(|written| written.0 == slot) {
                None => self.slot(slot).get(),
                Some((_, Written::Real(value))) => value.get(),
                Some((_, Written::Whole(units, most, exists))) => M::from_fraction(Fraction {
                    units: units.get().within(-most, *most),
                    parts: 1,
                    exists: exists.get(),
                }),
            },
        }
    }

    #[inline(always)]
    pub fn name(&self, slot: Slot, value: Real<M>) {
        match self.written.iter().find(|written| written.0 == slot) {
            None => self.slot(slot).set(value),
            Some((_, Written::Real(variable))) => variable.set(value),
            Some((_, Written::Whole(units, _, exists))) => {
                units.set(in_units(value, 1));
                exists.set(value.exists());
            }
        }
    }

    /// The value of every name, in code that is only ever interpreted.
    pub fn values(&self) -> Vec<f64> {
        self.slots.iter().chain(&self.further_slots).map(|slot| slot.get().get()).collect()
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

    /// Runs `body` as if it were in a loop, or as if it were in none.
    pub fn as_if_in_a_loop<R>(&self, is_in_one: bool, body: impl FnOnce() -> R) -> R {
        let loops = self.loops.replace(is_in_one.into());
        let result = body();
        self.loops.set(loops);
        result
    }

    /// The luck for the rule's draw with this number (L3).
    ///
    /// Each time that a rule needs luck it takes a new *run*, and within a run each of its rolls and
    /// lots has a word of its own. So two never share their luck, and one that is skipped shifts no
    /// other. Inside a set, each draw takes a run.
    #[inline]
    pub fn lot(&self, game: &View<M>, Draw { key, number }: Draw) -> Lot<M> {
        if let Some(key) = key {
            return Lot::next(game, self.own, key);
        }
        let runs = if self.is_in_a_loop() { self.runs.get() + 1 } else { self.runs.get().max(1) };
        self.runs.set(runs);
        self.has_drawn.set(true);
        let earlier = counts::mark(game, self.own, Mark::Drew(self.key as u32)) + (runs - 1);
        Lot {
            purpose: Use::Rule { key: self.key, number },
            owner: self.own,
            earlier,
            // A rule without a `self` is a law's or a proposal's, which runs once in a period.
            is_likely_first: self.own.is_none() && runs.known() == Some(1),
            word: (number % 4).into(),
        }
    }

    /// Inside a loop, a later step may have drawn in an earlier round.
    fn may_have_drawn(&self) -> bool {
        self.has_drawn.get() || self.is_in_a_loop()
    }

    /// Notes the runs that were taken, so that the rule's next ones in this period differ.
    #[inline(always)]
    pub fn remember_runs(&self, game: &View<M>) {
        if self.may_have_drawn() && game.plan.counts_draws() {
            let (mark, runs) = (Mark::Drew(self.key as u32), self.runs.get());
            game.when(runs.above(0), || {
                counts::set_mark(
                    game,
                    self.own,
                    mark,
                    (counts::mark(game, self.own, mark) + runs) & u32::MAX,
                );
            });
            self.runs.set(0);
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
