//! The dice of several `let`s in a row, taken together.
//!
//! Such a run changes nothing, so what it leaves for the later steps depends only on the values of its
//! parts that have no dice. The chances are worked out once for each set of those, a `let` at a time. Ways
//! that the later steps [cannot tell apart](super::readings) are one case.

use std::sync::Arc;

use hashbrown::{DefaultHashBuilder, HashMap};
use indexmap::IndexMap;
use sconce_scenario::{Effect, Expression, Footprint, Scenario, Slot, Steps};

use super::branches::{Branches, TooMany};
use super::readings::{self, Readings};
use crate::state::{Bits, Evaluator};

const MOST_LETS: usize = 32;
/// A run that takes more work than this is played like any other steps. A reading or a member of a set counts 1.
const MOST_WORK: usize = 3_000_000;
const WORK_OF_A_WAY: usize = 4;
/// The chances of so many cases are kept for one run.
const MOST_KEPT: usize = 300_000;

/// What some `let`s have left: the value of each, and all the sets that are kept.
#[derive(Default)]
struct Case {
    values: Bits,
    sets: Bits,
}

struct Spread(Vec<Case>, Arc<[f64]>);

struct Let {
    slot: Slot,
    value: Expression,
    /// What the steps after it read of the run so far.
    later: Readings,
}

#[derive(Default)]
struct Run {
    lets: Vec<Let>,
    given: Vec<Expression>,
    known: HashMap<Bits, Option<Spread>>,
    kept: usize,
}

/// The run that begins at each step, by the address of its list. The lists outlive this.
#[derive(Default)]
pub struct Joints(HashMap<(usize, usize), Option<Run>>);

impl Joints {
    /// Plays the run that begins at this step, if there is one. Returns how many steps that was, and how many
    /// members of sets its parts without dice went through.
    pub fn roll(
        &mut self,
        branches: &Branches,
        (list, first): (&Steps, usize),
        game: &dyn Evaluator,
    ) -> Option<(usize, i64)> {
        let address = (std::ptr::from_ref(list).addr(), first);
        let run = self.0.entry(address).or_insert_with(|| Run::at(game.scenario(), list, first));
        let (run, mut given) = (run.as_mut()?, Bits::new());
        let members = game.count_members_aside(&mut || {
            given.extend(run.given.iter().map(|it| game.value(it).to_bits()));
            game.copy_sets(&mut given);
        })?;
        if !run.known.contains_key(&given) {
            let spread = branches.apart(|| run.spread(branches, game)).ok();
            run.kept += spread.as_ref().map_or(1, |it| it.0.len());
            if run.kept > MOST_KEPT {
                (run.known, run.kept) = Default::default();
            }
            run.known.insert(given.clone(), spread);
        }
        let Spread(cases, chances) = run.known[&given].as_ref()?;
        run.lay_out(&cases[branches.take(cases.len(), || Some(Arc::clone(chances)))], game);
        Some((run.lets.len(), members))
    }
}

impl Run {
    /// It begins with a `let` that has dice, and ends with the last that has any or reads the others.
    fn at(scenario: &Scenario, list: &Steps, first: usize) -> Option<Self> {
        let (mut lets, mut slots, mut length) = (Vec::new(), Vec::new(), 0);
        for step in list.steps[first..].iter().take(MOST_LETS) {
            let Some((slot, value)) = readings::plain_let(list, step) else { break };
            let footprint = Footprint::of_expression(scenario, value);
            let reads = |name| footprint.has(Effect::ReadsName(name));
            let is_outer = |name| reads(name) && !slots.contains(&name);
            let Some(given) = given_parts(scenario, value, &is_outer) else { break };
            if footprint.has(Effect::Draws) || slots.iter().copied().any(reads) {
                length = slots.len() + 1;
            }
            (length > 0).then_some(())?;
            slots.push(slot);
            lets.push((value, given));
        }
        lets.truncate(length);
        let given: Vec<_> = lets.iter().flat_map(|it| it.1.iter().copied()).collect();
        let with_readings = |(at, &(value, _)): (usize, &(&Expression, _))| {
            let later = Readings::of(scenario, (list, first + at + 1), &slots[..=at], &given);
            Let { slot: slots[at], value: value.clone(), later }
        };
        (length > 0).then(|| Self {
            lets: lets.iter().enumerate().map(with_readings).collect(),
            given: given.iter().copied().cloned().collect(),
            ..Self::default()
        })
    }

    fn lay_out(&self, Case { values, sets }: &Case, game: &dyn Evaluator) {
        self.lets
            .iter()
            .zip(values)
            .for_each(|(it, &bits)| game.name(it.slot, f64::from_bits(bits)));
        game.keep_sets(sets);
    }

    fn spread(&self, branches: &Branches, game: &dyn Evaluator) -> Result<Spread, TooMany> {
        let (mut first, mut work) = (Case::default(), 0);
        game.copy_sets(&mut first.sets);
        let (mut cases, mut chances) = (vec![first], vec![1.0]);
        for Let { slot, value, later } in &self.lets {
            let (mut next, mut of_next) = (IndexMap::<_, _, DefaultHashBuilder>::default(), vec![]);
            for (case, chance) in cases.iter().zip(chances) {
                let play = || {
                    let (mut left, mut read) = (Case::default(), Bits::new());
                    let members = game.count_members_aside(&mut || {
                        self.lay_out(case, game);
                        let value = game.value(value);
                        game.name(*slot, value);
                        left.values.extend(case.values.iter().copied().chain([value.to_bits()]));
                        game.copy_sets(&mut left.sets);
                        later.take(game, &mut read);
                    });
                    work += WORK_OF_A_WAY + read.len() + members.unwrap_or(0) as usize;
                    if work > MOST_WORK || (members.is_none() && !branches.has_joined()) {
                        return Err(TooMany);
                    }
                    Ok(members.map(|_| {
                        let entry = next.entry(read);
                        let outcome = entry.index();
                        entry.or_insert(left);
                        outcome
                    }))
                };
                branches.follow(&[], play, |outcome, share| {
                    of_next.resize(of_next.len().max(outcome + 1), 0.0);
                    of_next[outcome] += chance * share;
                })?;
            }
            (cases, chances) = (next.into_values().collect(), of_next);
        }
        Ok(Spread(cases, chances.into()))
    }
}

/// The largest parts of an expression that have no dice, and no names but those from outside the run. It is
/// `None` if the rest depends on anything else.
fn given_parts<'e>(
    scenario: &Scenario,
    expression: &'e Expression,
    is_outer: &dyn Fn(Slot) -> bool,
) -> Option<Vec<&'e Expression>> {
    if readings::is_settled_by(scenario, expression, is_outer) {
        return Some(Vec::from_iter(
            Some(expression).filter(|it| !matches!(it, Expression::Constant(_))),
        ));
    }
    readings::ignores_the_game(expression).then_some(())?;
    let parts = expression.parts().into_iter().map(|part| given_parts(scenario, part, is_outer));
    Some(parts.collect::<Option<Vec<_>>>()?.concat())
}
