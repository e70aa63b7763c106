//! What `sum`, `mean`, `min`, `max` and `best` make of the values of a set's members (L3).

use sconce_scenario::{Operator, Summary, in_units};

use super::kept::{Form, Kept};
use crate::machine::*;

/// The bits in each half of a whole number that a stat can hold.
const HALF: u32 = 25;

/// A summary of the members so far.
pub struct SoFar<'a, M: Machine + 'a> {
    summary: Summary,
    count: Variable<'a, M>,
    most: i64,
    sum: Sum<'a, M>,
    /// The least or the greatest value, and the first member who has it.
    extreme: Kept<'a, M>,
    best: Variable<'a, M, Real<M>>,
}

/// Every field is a whole number of tenths, and those are summed without rounding.
enum Sum<'a, M: Machine + 'a> {
    /// Its units, where they cannot overflow.
    Units(Variable<'a, M>, Form),
    /// The high and the low halves of whole numbers that could. A real holds the sum of either exactly.
    Wholes([Variable<'a, M>; 2]),
    /// The high and the low halves of the tenths, and what is no whole number of them.
    Tenths([Variable<'a, M>; 2], Variable<'a, M, Real<M>>),
}

impl<'a, M: Machine> SoFar<'a, M> {
    /// For at most so many members, whose values have this form if it is known.
    #[inline(always)]
    pub fn new(game: &View<'a, M>, summary: Summary, most: usize, form: Option<Form>) -> Self {
        let most = most as i64;
        let is_whole = |Form { parts, range: [low, high] }| {
            parts == 1 && -(1 << (2 * HALF)) <= low && high <= 1 << (2 * HALF)
        };
        let of_all = form.and_then(|form @ Form { parts, range: [low, high] }| {
            let range = [low.min(0).checked_mul(most)?, high.max(0).checked_mul(most)?];
            let is_plain = if parts == 1 { is_whole(form) } else { range[1] - range[0] < 1 << 48 };
            is_plain.then_some(Form { parts, range })
        });
        let halves = || [game.variable(0), game.variable(0)];
        let sum = match of_all {
            Some(form) => Sum::Units(game.variable(0), form),
            None if form.is_some_and(is_whole) && most < 1 << (53 - HALF) => Sum::Wholes(halves()),
            None => Sum::Tenths(halves(), game.variable_of(Real::from(0.0))),
        };
        Self {
            summary,
            count: game.variable(0),
            most,
            sum,
            extreme: Kept::new(game, form),
            best: game.variable_of(Real::from(0.0)),
        }
    }

    /// Counts a member in. One whose value does not exist is left out.
    #[inline(always)]
    pub fn add(&self, member: Real<M>, value: Real<M>) {
        let (counts, is_first) = (value.exists(), self.count.get().is(0));
        let replace_if = |passes: Flag<M>| {
            let replaces = counts & (is_first | passes);
            self.extreme.set_if(replaces, value);
            self.best.set(replaces.select(member, self.best.get()));
        };
        match self.summary {
            Summary::Sum | Summary::Mean => self.sum.add(value),
            Summary::Min => self.extreme.set_if(
                counts,
                is_first.select(value, Operator::Min.of(self.extreme.get(), value)),
            ),
            Summary::Max => self.extreme.set_if(
                counts,
                is_first.select(value, Operator::Max.of(self.extreme.get(), value)),
            ),
            Summary::Best => replace_if(Operator::More.holds_of(value, self.extreme.get())),
            Summary::Any | Summary::Random(_) => {}
        }
        self.count.set(self.count.get() + counts.count());
    }

    #[inline(always)]
    pub fn result(&self, game: &View<M>) -> Real<M> {
        let count = self.count.get().within(0, self.most);
        match self.summary {
            Summary::Sum => self.sum.divided_by(game, 1.into()),
            Summary::Mean => self.sum.divided_by(game, count),
            Summary::Min | Summary::Max => self.extreme.get().only_if(count.above(0)),
            Summary::Best | Summary::Any | Summary::Random(_) => unreachable!("it is no number"),
        }
    }

    pub fn has_any(&self) -> Flag<M> {
        self.count.get().above(0)
    }

    pub fn best(&self) -> Real<M> {
        self.best.get()
    }

    /// All that the rest of the search depends on, for the solver.
    pub fn numbers(&self) -> [f64; 6] {
        let Sum::Tenths([high, low], rest) = &self.sum else {
            unreachable!("the interpreter knows no form")
        };
        let [count, high, low] = [&self.count, high, low].map(|it| it.get().get() as f64);
        [count, self.best().get(), high, low, rest.get().get(), self.extreme.get().get()]
    }
}

impl<M: Machine> Sum<'_, M> {
    #[inline(always)]
    fn add(&self, value: Real<M>) {
        match self {
            Self::Units(sum, form) => sum.set(sum.get() + in_units(value, form.parts)),
            Self::Wholes([high, low]) => {
                high.set(high.get() + (in_units(value, 1) >> HALF));
                low.set(low.get() + (in_units(value, 1) & ((1 << HALF) - 1)));
            }
            Self::Tenths([high, low], rest) => {
                let tenths = in_units(value, 10);
                let is_whole = (tenths.to_real() / 10.0).is(value);
                let tenths = is_whole.pick(tenths, 0);
                high.set(high.get() + (tenths >> 32));
                low.set(low.get() + (tenths & u32::MAX));
                rest.set(rest.get() + (is_whole | !value.exists()).select(0.0.into(), value));
            }
        }
    }

    #[inline(always)]
    fn divided_by(&self, game: &View<M>, count: Int<M>) -> Real<M> {
        match self {
            Self::Units(sum, Form { parts, range }) => {
                let sum = sum.get().within(range[0], range[1]).over(*parts);
                if count.known() == Some(1) { sum } else { sum / count.to_real() }
            }
            Self::Wholes([high, low]) => {
                let sum = high.get().to_real() * f64::from(1 << HALF) + low.get().to_real();
                if count.known() == Some(1) { sum } else { sum / count.to_real() }
            }
            Self::Tenths([high, low], rest) => {
                let of_tenths =
                    game.consult([high.get(), low.get(), count], |_, [high, low, count]| {
                        let (tenths, count) =
                            ((i128::from(high) << 32) + i128::from(low), count as f64);
                        // Most sums fit in 64 bits, which divide many times faster.
                        let quotient = match i64::try_from(tenths) {
                            Ok(tenths) if tenths % 10 == 0 => (tenths / 10) as f64 / count,
                            Err(_) if tenths % 10 == 0 => (tenths / 10) as f64 / count,
                            _ => tenths as f64 / (10.0 * count),
                        };
                        quotient.to_bits() as i64
                    });
                of_tenths.as_bits_of_real() + rest.get() / count.to_real()
            }
        }
    }
}
