//! The best play as a few lines to put before a policy.
//!
//! Each round finds the action, and the ranges of facts, that would gain most over the lines so far,
//! and puts that line first. What the lines are really worth is then solved like any policy.

use std::ops::RangeInclusive;

use sconce_scenario::Action;

use super::best::Best;
use super::chain::expected;
use super::facts::Fact;
use super::graph::{Graph, Strategy};

const MOST_LINES: usize = 8;
/// A line must gain this share of what the first one did.
const WORTH_A_LINE: f64 = 1e-4;
/// For how many periods the states that a strategy visits are counted.
const HORIZON: usize = 200;

/// `ACTION if BOUND and BOUND`.
#[derive(Clone, Debug)]
pub struct Hint {
    /// `None` is to wait.
    pub action: Option<Action>,
    pub bounds: Vec<Bound>,
}

/// A range that a fact must be in. An end that does not matter is infinite.
#[derive(Clone, Debug)]
pub struct Bound {
    pub fact: String,
    pub is_flag: bool,
    pub range: RangeInclusive<f64>,
}

type Ranges = Vec<RangeInclusive<f64>>;
const ANY: RangeInclusive<f64> = f64::NEG_INFINITY..=f64::INFINITY;

/// How often a strategy is in each state, early periods counting most.
pub fn visits(graph: &Graph, strategy: &Strategy) -> Vec<f64> {
    let (chain, mut chances) = (graph.chain(strategy), graph.starting_chances());
    let mut visits = chances.clone();
    for _ in 0..HORIZON {
        chances = chain.step(&chances);
        super::linear::add(&mut visits, &chances, 1.0);
    }
    visits
}

/// The lines, and the strategy that they come to. `decisions` are the states that `facts` are of.
pub fn advise(
    graph: &Graph,
    best: &Best,
    decisions: &[usize],
    facts: &[Fact],
) -> (Vec<Hint>, Strategy) {
    let (best_chain, best_visits) = (graph.chain(&best.strategy), visits(graph, &best.strategy));
    let regret = |at: usize, option: Option<usize>| {
        let row = graph.states[at].row(option);
        let lost = best.worth[at] - expected(&row, |to| best.worth[to]);
        // Putting the end off loses nothing at once, but might be done for ever.
        let may_stall = option != best.strategy[at]
            && !best_chain.leaves_class(at, &row)
            && row != best_chain.rows[at];
        if lost > best.noise { lost } else { 1e6 * best.noise * f64::from(may_stall) }
    };
    let mut actions = Vec::new();
    for pick in decisions.iter().flat_map(|&at| &graph.states[at].options) {
        actions.extend((!actions.contains(&pick.action)).then_some(pick.action));
    }
    let option_of =
        |at: usize, action| graph.states[at].options.iter().position(|pick| pick.action == action);
    let strategy_of = |lines: &[(Option<Action>, Ranges)]| {
        let mut strategy = graph.as_written();
        for (place, &at) in decisions.iter().enumerate() {
            let mut holding = lines.iter().filter(|line| is_within(facts, &line.1, place));
            strategy[at] = holding.find_map(|line| option_of(at, line.0));
        }
        strategy
    };
    let (mut lines, mut least_gain) = (Vec::new(), best.noise);
    for _ in 0..2 * MOST_LINES {
        let strategy = strategy_of(&lines);
        let own_visits = visits(graph, &strategy);
        let weight = |at: usize| own_visits[at] + best_visits[at];
        let gains_of = |action| -> Vec<f64> {
            let gain = |at: usize, option| {
                weight(at) * (regret(at, strategy[at]) - regret(at, Some(option)))
            };
            decisions
                .iter()
                .map(|&at| option_of(at, action).map_or(0.0, |option| gain(at, option)))
                .collect()
        };
        let tried = actions.iter().map(|&action| (action, best_ranges(facts, &gains_of(action))));
        let found = tried.rev().max_by(|a, b| a.1.1.total_cmp(&b.1.1));
        let Some((action, (ranges, gain))) =
            found.filter(|it| it.1.1 > least_gain && lines.len() < MOST_LINES)
        else {
            break;
        };
        least_gain = least_gain.max(WORTH_A_LINE * gain);
        lines.insert(0, (action, ranges));
        // The new line may leave an earlier one with nothing to do.
        let loss = |lines: &[_]| {
            let strategy = strategy_of(lines);
            decisions.iter().map(|&at| weight(at) * regret(at, strategy[at])).sum::<f64>()
        };
        for at in (1..lines.len()).rev() {
            if loss(&[&lines[..at], &lines[at + 1..]].concat()) <= loss(&lines) {
                lines.remove(at);
            }
        }
    }
    let hint = |(action, ranges): &(_, Ranges)| {
        let bounds = facts.iter().zip(ranges.clone()).filter(|(_, range)| *range != ANY);
        let bounds = bounds.map(|(fact, range)| Bound {
            fact: fact.text.clone(),
            is_flag: fact.is_flag,
            range,
        });
        Hint { action: *action, bounds: bounds.collect() }
    };
    (lines.iter().map(hint).collect(), strategy_of(&lines))
}

fn is_within(facts: &[Fact], ranges: &Ranges, place: usize) -> bool {
    facts.iter().zip(ranges).all(|(fact, range)| range.contains(&fact.values[place]))
}

/// Ranges within which the `gains` have a high sum, and that sum. They are adjusted one fact at a
/// time, once from all states and once from the state that gains most.
fn best_ranges(facts: &[Fact], gains: &[f64]) -> (Ranges, f64) {
    let top = (0..gains.len()).max_by(|&a, &b| gains[a].total_cmp(&gains[b])).unwrap_or(0);
    let starts = [
        facts.iter().map(|fact| fact.values[top]..=fact.values[top]).collect(),
        vec![ANY; facts.len()],
    ];
    let adjusted = starts.map(|mut ranges: Ranges| {
        // The last facts are tried first, so that the first are the ones left standing.
        for at in (0..4).flat_map(|_| (0..facts.len()).rev()) {
            ranges[at] = ANY;
            let within = (0..gains.len())
                .filter(|&place| gains[place] != 0.0 && is_within(facts, &ranges, place));
            ranges[at] =
                best_range(within.map(|place| (facts[at].values[place], gains[place])).collect());
        }
        let sum = (0..gains.len())
            .filter(|&place| is_within(facts, &ranges, place))
            .map(|place| gains[place])
            .sum::<f64>();
        (ranges, sum)
    });
    adjusted.into_iter().max_by(|a, b| a.1.total_cmp(&b.1)).expect("there are two starts")
}

/// The range of values whose gains have the highest sum. An end that saves next to nothing is left open.
fn best_range(mut gains: Vec<(f64, f64)>) -> RangeInclusive<f64> {
    const NEXT_TO_NOTHING: f64 = 1e-3;
    gains.sort_by(|a, b| a.0.total_cmp(&b.0));
    let same = gains.chunk_by(|a, b| a.0 == b.0);
    let sums: Vec<(f64, f64)> =
        same.map(|same| (same[0].0, same.iter().map(|it| it.1).sum())).collect();
    let (mut best, mut highest, mut from, mut running) = (0..sums.len(), f64::NEG_INFINITY, 0, 0.0);
    for (at, &(_, sum)) in sums.iter().enumerate() {
        if running < 0.0 {
            (from, running) = (at, 0.0);
        }
        running += sum;
        if running >= highest {
            (best, highest) = (from..at + 1, running);
        }
    }
    let matters = |beyond: &[(f64, f64)]| {
        -beyond.iter().map(|it| it.1).sum::<f64>() > NEXT_TO_NOTHING * highest.abs()
    };
    let least = if matters(&sums[..best.start]) { sums[best.start].0 } else { *ANY.start() };
    least..=if matters(&sums[best.end..]) { sums[best.end - 1].0 } else { *ANY.end() }
}
