//! The dice of several `let`s in a row, taken together.
//!
//! Such a run changes nothing, so what it leaves for the later steps depends only on the values of its
//! parts that have no dice. The chances are worked out once for each set of those, one die at a time,
//! keeping only the values that are still needed.

use std::sync::Arc;

use hashbrown::{DefaultHashBuilder, HashMap};
use indexmap::IndexMap;
use sconce_rules::luck::Dice;
use sconce_rules::number::{Now, Real};
use sconce_scenario::{Expression, Function, Instruction, Operator, Roll, Slot, Steps, is_true};
use smallvec::SmallVec;

use super::branches::Branches;

/// A run with more different values than this on the way is played like any other steps.
const MOST_CASES: usize = 100_000;
/// The chances of so many cases are kept for one run.
const MOST_KEPT: usize = 1_000_000;

/// One value. Its operands are earlier ones, by their places.
enum Part {
    Given(Expression),
    Roll([usize; 2]),
    Unary(Function, usize),
    Binary(Operator, [usize; 2]),
    If([usize; 3]),
}

impl Part {
    fn operands(&self) -> &[usize] {
        match self {
            Self::Given(_) => &[],
            Self::Unary(_, one) => std::slice::from_ref(one),
            Self::Roll(two) | Self::Binary(_, two) => two,
            Self::If(three) => three,
        }
    }
}

type Bits = SmallVec<[u64; 8]>;
type Cases = IndexMap<Bits, f64, DefaultHashBuilder>;

/// Each set of values that a run can leave, and their chances.
struct Spread(Vec<Bits>, Arc<[f64]>);

#[derive(Default)]
struct Run {
    steps: usize,
    parts: Vec<Part>,
    /// For each part, how many rolls must have been made before it is known.
    rolls_before: Vec<usize>,
    rolls: usize,
    named: Vec<(Slot, usize)>,
    known: HashMap<Bits, Option<Spread>>,
    kept: usize,
}

/// The run that begins at each step, by the address of its list. The lists outlive this.
#[derive(Default)]
pub struct Joints(HashMap<(usize, usize), Option<Run>>);

impl Joints {
    /// Plays the run that begins at this step, if there is one. Returns how many steps that was.
    pub fn roll(
        &mut self,
        branches: &Branches,
        (list, first): (&Steps, usize),
        value: &dyn Fn(&Expression) -> f64,
        name: &dyn Fn(Slot, f64),
    ) -> usize {
        let address = (std::ptr::from_ref(list).addr(), first);
        let Some(run) = self.0.entry(address).or_insert_with(|| Run::at(list, first)) else {
            return 0;
        };
        let given =
            |part: &Part| if let Part::Given(it) = part { Some(value(it).to_bits()) } else { None };
        let given: Bits = run.parts.iter().filter_map(given).collect();
        if !run.known.contains_key(&given) {
            let spread = run.spread(&given, branches);
            run.kept += spread.as_ref().map_or(1, |it| it.0.len());
            if run.kept > MOST_KEPT {
                (run.known, run.kept) = Default::default();
            }
            run.known.insert(given.clone(), spread);
        }
        let Some(Spread(cases, chances)) = &run.known[&given] else { return 0 };
        let case = &cases[branches.take(cases.len(), || Some(Arc::clone(chances)))];
        run.named.iter().zip(case).for_each(|(named, &bits)| name(named.0, f64::from_bits(bits)));
        run.steps
    }
}

impl Run {
    fn at(list: &Steps, first: usize) -> Option<Self> {
        let mut run = Self::default();
        for step in &list.steps[first..] {
            let Instruction::Let(slot, named) = &step.instruction else { break };
            let before = (run.parts.len(), run.rolls);
            let is_plain = step.condition.is_none() && list.written.iter().all(|it| it.0 != *slot);
            let Some(part) = is_plain.then(|| run.add(named)).flatten() else {
                run.parts.truncate(before.0);
                run.rolls = before.1;
                break;
            };
            run.named.push((*slot, part));
            run.steps += 1;
        }
        run.named.retain(|named| list.read_until[named.0 as usize] > first + run.steps);
        (run.rolls > 1).then_some(run)
    }

    /// Adds the parts of an expression, unless it has dice inside something that is more than arithmetic.
    fn add(&mut self, expression: &Expression) -> Option<usize> {
        let own = |slot| self.named.iter().rfind(|named| named.0 == slot).map(|named| named.1);
        let is_unknown = |it: &Expression| match it {
            Expression::Named(slot) => own(*slot).is_some(),
            // Sets may draw, and are kept in working memory.
            Expression::Search(_) | Expression::Gather(_) | Expression::Member(_) => true,
            other => matches!(other, Expression::Roll(_) | Expression::Chance(..)),
        };
        let part = match expression {
            _ if !expression.any(&is_unknown) => Part::Given(expression.clone()),
            Expression::Named(slot) => return own(*slot),
            Expression::Unary(function, inner) => Part::Unary(*function, self.add(inner)?),
            Expression::Binary(operator, sides) => {
                Part::Binary(*operator, [self.add(&sides[0])?, self.add(&sides[1])?])
            }
            Expression::If(parts) => {
                Part::If([self.add(&parts[0])?, self.add(&parts[1])?, self.add(&parts[2])?])
            }
            Expression::Roll(roll) => {
                let Roll { dice, roller: None, keep: None, explodes: None, .. } = &**roll else {
                    return None;
                };
                Part::Roll([self.add(&dice[0])?, self.add(&dice[1])?])
            }
            _ => return None,
        };
        self.rolls_before.truncate(self.parts.len());
        self.rolls += usize::from(matches!(part, Part::Roll(_)));
        let latest = part.operands().iter().map(|&it| self.rolls_before[it]).max().unwrap_or(0);
        self.rolls_before.push(if matches!(part, Part::Roll(_)) { self.rolls } else { latest });
        self.parts.push(part);
        Some(self.parts.len() - 1)
    }

    /// A roll that a condition would skip is made all the same, which changes no chance.
    fn spread(&self, given: &[u64], branches: &Branches) -> Option<Spread> {
        let (mut values, mut given) = (vec![0.0; self.parts.len()], given.iter());
        let due = |rolls| (0..self.parts.len()).filter(move |&at| self.rolls_before[at] == rolls);
        for at in due(0) {
            values[at] = match self.parts[at] {
                Part::Given(_) => f64::from_bits(*given.next()?),
                _ => self.work_out(at, &values),
            };
        }
        let (mut needed, mut cases) = (Vec::new(), Cases::from_iter([(Bits::new(), 1.0)]));
        for rolls in 1..=self.rolls {
            let (due, mut next) = (Vec::from_iter(due(rolls)), Cases::default());
            let still_needed = self.needed_after(rolls);
            for (case, chance) in &cases {
                needed
                    .iter()
                    .zip(case)
                    .for_each(|(&at, &bits): (&usize, _)| values[at] = f64::from_bits(bits));
                let dice = dice_of(self.parts[due[0]].operands().iter().map(|&at| values[at]))?;
                for (sum, share) in (dice.lowest()..).zip(&*branches.sums_of(dice)) {
                    values[due[0]] = sum.into();
                    due[1..].iter().for_each(|&at| values[at] = self.work_out(at, &values));
                    let case = still_needed.iter().map(|&at| values[at].to_bits()).collect();
                    *next.entry(case).or_default() += chance * share;
                }
                (next.len() <= MOST_CASES).then_some(())?;
            }
            (needed, cases) = (still_needed, next);
        }
        let chances = cases.values().copied().collect();
        Some(Spread(cases.into_keys().collect(), chances))
    }

    /// The parts that matter once so many rolls have been made. In the end they are those that are named.
    fn needed_after(&self, rolls: usize) -> Vec<usize> {
        let named = self.named.iter().map(|named| named.1);
        if rolls == self.rolls {
            return named.collect();
        }
        let later = self.parts.iter().zip(&self.rolls_before).filter(|it| *it.1 > rolls);
        let all = later.flat_map(|it| it.0.operands()).copied().chain(named);
        let mut needed: Vec<_> =
            all.filter(|&at| (1..=rolls).contains(&self.rolls_before[at])).collect();
        needed.sort_unstable();
        needed.dedup();
        needed
    }

    fn work_out(&self, at: usize, values: &[f64]) -> f64 {
        let holds = |at: usize| is_true(Real::<Now>::from(values[at])).get();
        match self.parts[at] {
            Part::Unary(function, one) => function.apply(values[one]),
            Part::Binary(Operator::And, [left, right]) => (holds(left) && holds(right)).into(),
            Part::Binary(Operator::Or, [left, right]) => (holds(left) || holds(right)).into(),
            Part::Binary(operator, [left, right]) => operator.apply(values[left], values[right]),
            Part::If([condition, if_so, if_not]) => {
                values[if holds(condition) { if_so } else { if_not }]
            }
            Part::Given(_) | Part::Roll(_) => unreachable!("it is not worked out"),
        }
    }
}

/// Dice that are out of the ordinary are left to the clause that rolls them.
fn dice_of(mut numbers: impl Iterator<Item = f64>) -> Option<Dice> {
    let mut whole = || numbers.next().filter(|it| it.fract() == 0.0 && (1.0..=100.0).contains(it));
    Some(Dice { count: whole()? as u32, sides: whole()? as u32 })
}
