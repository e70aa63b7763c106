//! The best play as a few lines to put before a policy.
//!
//! Each round finds the action, and the ranges of facts, that would gain most over the lines so far,
//! and puts that line first. What the lines are really worth is then solved like any policy.

use std::ops::RangeInclusive;

use sconce_world::TooMany;
use serde::{Deserialize, Serialize};

use super::chain::{Classes, Course};
use super::facts::Fact;
use super::graph::{Graph, Mix};
use super::search::Found;

/// A difference in worth that means nothing.
const NOISE: f64 = 1e-12;
const MOST_LINES: usize = 8;
/// A line must gain this share of what the first one did.
const WORTH_A_LINE: f64 = 1e-4;
/// No state counts for more visits than this.
const MOST_VISITS: f64 = 200.0;

/// `ACTION if BOUND and BOUND`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Hint {
    /// The number of its label.
    pub pick: u32,
    pub bounds: Vec<Bound>,
}

/// A range that a fact must be in. An end that does not matter is infinite.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Bound {
    pub fact: String,
    pub is_flag: bool,
    pub range: RangeInclusive<f64>,
}

type Ranges = Vec<RangeInclusive<f64>>;
const ANY: RangeInclusive<f64> = f64::NEG_INFINITY..=f64::INFINITY;

/// The choice that is made at each decision. `None` follows the policy.
type Strategy = Vec<Option<usize>>;

/// The lines, and the play that they come to. `decisions` are the nodes that `facts` are of.
pub fn advise(
    graph: &Graph,
    (best, written): (&Found, &[f64]),
    decisions: &[u32],
    facts: &[&Fact],
) -> Result<(Vec<Hint>, Mix), TooMany> {
    let (choices, mut class_of) = (
        |at: usize| graph.choices_of(graph.points_of(decisions[at] as usize)),
        vec![0; graph.size],
    );
    for (number, class) in Classes::of(graph, Some(&best.mix), 0..graph.size).iter().enumerate() {
        class.iter().for_each(|&node| class_of[node as usize] = number);
    }
    let mut regrets = vec![0.0; written.len()];
    for node in decisions.iter().map(|&node| node as usize) {
        let is_as_the_best = |row| {
            graph
                .rows_of(node)
                .any(|it| graph.weight(it, &best.mix) > 0.0 && graph.edges(it).eq(graph.edges(row)))
        };
        for row in graph.rows_of(node) {
            let lost = best.values[node] - graph.expected(row, |to| best.values[to]);
            // Putting the end off loses nothing at once, but might be done for ever.
            let may_stall = !is_as_the_best(row)
                && graph.edges(row).all(|(to, _)| class_of[to] == class_of[node]);
            regrets[graph.rows[row].choices[0] as usize] =
                if lost > NOISE { lost } else { 1e6 * NOISE * f64::from(may_stall) };
        }
    }
    let regret = |at: usize, choice: Option<usize>| {
        choice
            .map_or_else(|| choices(at).map(|it| written[it] * regrets[it]).sum(), |it| regrets[it])
    };
    let mut actions = Vec::new();
    for label in (0..decisions.len()).flat_map(choices).map(|it| graph.labels[it]) {
        actions.extend((!actions.contains(&label)).then_some(label));
    }
    let option_of = |at: usize, action| choices(at).find(|&it| graph.labels[it] == action);
    let strategy_of = |lines: &[(u32, Ranges)]| -> Strategy {
        let first = |at| {
            lines
                .iter()
                .filter(|line| is_within(facts, &line.1, at))
                .find_map(|line| option_of(at, line.0))
        };
        (0..decisions.len()).map(first).collect()
    };
    let mix_of = |strategy: &Strategy| {
        let mut mix = written.to_vec();
        for (at, choice) in strategy.iter().enumerate().filter(|it| it.1.is_some()) {
            choices(at).for_each(|it| mix[it] = f64::from(Some(it) == *choice));
        }
        mix
    };
    let (mut lines, mut least_gain, best_visits) =
        (Vec::new(), NOISE, Course::of(graph, &best.mix)?.visits);
    for _ in 0..2 * MOST_LINES {
        let strategy = strategy_of(&lines);
        let own_visits = Course::of(graph, &mix_of(&strategy))?.visits;
        let weight = |at: usize| {
            [&own_visits, &best_visits]
                .iter()
                .map(|it| it[decisions[at] as usize].min(MOST_VISITS))
                .sum::<f64>()
        };
        let gains_of = |action| -> Vec<f64> {
            let gain = |at: usize, option| {
                weight(at) * (regret(at, strategy[at]) - regret(at, Some(option)))
            };
            (0..decisions.len())
                .map(|at| option_of(at, action).map_or(0.0, |option| gain(at, option)))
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
            (0..decisions.len()).map(|at| weight(at) * regret(at, strategy[at])).sum::<f64>()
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
        Hint { pick: *action, bounds: bounds.collect() }
    };
    Ok((lines.iter().map(hint).collect(), mix_of(&strategy_of(&lines))))
}

fn is_within(facts: &[&Fact], ranges: &Ranges, place: usize) -> bool {
    facts.iter().zip(ranges).all(|(fact, range)| range.contains(&fact.values[place]))
}

/// Ranges within which the `gains` have a high sum, and that sum. They are adjusted one fact at a
/// time, once from all states and once from the state that gains most.
fn best_ranges(facts: &[&Fact], gains: &[f64]) -> (Ranges, f64) {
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
