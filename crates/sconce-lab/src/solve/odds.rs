//! The value of each measure under one way of playing.

use std::collections::VecDeque;

use sconce_rules::PlayerId;
use sconce_scenario::Type;
use sconce_world::{Onlooker, TooMany};
use serde::{Deserialize, Serialize};

use super::chain::Course;
use super::graph::Graph;
use super::stops::{Halt, Stops};

/// A chance so small that no result can show it.
pub(super) const NEGLIGIBLE: f64 = 1e-14;
/// A rule that runs away less often than this changes no digit.
const HARMLESS: f64 = 1e-12;
/// The most steps of single chances that are taken to learn when a game ends.
const MOST_STEPS: u64 = 5_000_000_000;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Exact {
    /// The mean over the games in which the measure has a value.
    pub value: f64,
    /// The chance that it has one.
    pub defined: f64,
    /// Whether it is known to have only the one value, and not just to be too near it to tell.
    pub is_certain: bool,
    /// Its part of the mean from the games that are finished, and their chance.
    finished: [f64; 2],
}

impl Exact {
    /// The mean if every game that is unfinished, or gives it no value, counts as `otherwise`.
    pub(super) fn counting_the_rest_as(self, otherwise: f64) -> f64 {
        let rest = 1.0 - self.finished[1];
        if rest < NEGLIGIBLE {
            self.finished[0] / self.finished[1]
        } else {
            self.finished[0] + rest * otherwise
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Odds {
    pub measures: Vec<Exact>,
    /// For each measure, its values in rising order with their chances, if those were asked for.
    pub distributions: Vec<Vec<(f64, f64)>>,
    pub never_ends: f64,
    /// The chance that a bound on `settle` or `next until` is hit.
    pub cut_short: f64,
    pub(super) goal: Option<Exact>,
}

/// What is wanted besides the mean of each measure.
#[derive(Clone, Copy, Default)]
pub struct Wanted {
    pub goal: Option<PlayerId>,
    pub distributions: bool,
}

/// Neumaier's sum, which keeps the digits that each addition loses.
#[derive(Clone, Copy, Default)]
struct Sum(f64, f64);

impl Sum {
    fn add(&mut self, more: f64) {
        let sum = self.0 + more;
        self.1 +=
            if self.0.abs() >= more.abs() { (self.0 - sum) + more } else { (more - sum) + self.0 };
        self.0 = sum;
    }

    fn get(self) -> f64 {
        self.0 + self.1
    }
}

/// One figure, over the endings so far.
#[derive(Clone, Default)]
struct Tally {
    /// Of each value times its chance, and of the chances: for all games, and for those that are finished.
    sums: [[Sum; 2]; 2],
    /// Chances cannot tell whether there is only one value, since they round and underflow.
    first: Option<f64>,
    has_several: bool,
    distribution: Option<Vec<(f64, f64)>>,
}

impl Tally {
    fn add(&mut self, value: f64, chance: f64, is_finished: bool) {
        if !value.is_finite() {
            return;
        }
        for [sum, whole] in &mut self.sums[..=usize::from(is_finished)] {
            sum.add(value * chance);
            whole.add(chance);
        }
        self.has_several |= *self.first.get_or_insert(value) != value;
        if let Some(distribution) = self.distribution.as_mut().filter(|_| chance > 0.0) {
            if distribution.len() == distribution.capacity() {
                merge(distribution);
                distribution.reserve(distribution.len());
            }
            distribution.push((value + 0.0, chance));
        }
    }

    fn exact(&self) -> Exact {
        let [[sum, defined], finished] = self.sums.map(|sums| sums.map(Sum::get));
        Exact {
            value: sum / defined,
            defined: defined.min(1.0),
            is_certain: !self.has_several,
            finished,
        }
    }
}

/// Values that differ only by their rounding are one.
fn merge(distribution: &mut Vec<(f64, f64)>) {
    distribution.sort_by(|a, b| a.0.total_cmp(&b.0));
    let are_one = |a: f64, b: f64| {
        a == b || (a.fract() != 0.0 || b.fract() != 0.0) && b - a <= 1e-14 * a.abs().max(1.0)
    };
    distribution.dedup_by(|later, earlier| {
        are_one(earlier.0, later.0).then(|| earlier.1 += later.1).is_some()
    });
}

impl Odds {
    /// It is an error if a rule is likely enough to run away.
    pub(super) fn of(
        stops: &Stops,
        (graph, mix): (&Graph, &[f64]),
        course: &Course,
        wanted: Wanted,
    ) -> Result<Self, Halt> {
        let measures = &stops.chances.scenario.measures;
        let loses_period: Vec<_> =
            measures.iter().map(|it| stops.chances.loses_period_of(it)).collect();
        let blank = Tally { distribution: wanted.distributions.then(Vec::new), ..Tally::default() };
        let (mut tallies, mut goal) = (vec![blank; measures.len()], Tally::default());
        let ([mut never_ends, mut cut_short, mut fails], mut failure) = ([0.0; 3], None);
        let add = |&node: &u32, game: &Onlooker| {
            let (stop, chance) = (graph.stop_of(node as usize), course.visits[node as usize]);
            let (kind, is_unexplored) = (stops.kind(stop), stops.is_unexplored(stop));
            let is_finished = (kind.is_over() || is_unexplored) && !kind.is_cut_short();
            never_ends += chance * f64::from(!kind.is_over() && !is_unexplored);
            cut_short += chance * f64::from(kind.is_cut_short());
            fails += chance * f64::from(kind.has_failed());
            failure = failure.take().or_else(|| game.failure().cloned());
            wanted
                .goal
                .into_iter()
                .for_each(|player| goal.add(game.goal(player), chance, is_finished));
            // A game that never ends is past every period, and has no length.
            if !kind.is_over() && loses_period.contains(&true) {
                game.set_period(u32::MAX);
            }
            for ((tally, measure), &loses_period) in
                tallies.iter_mut().zip(measures).zip(&loses_period)
            {
                tally.has_several |= is_unexplored;
                if !loses_period || (!kind.is_over() && measure.kind == Type::Flag) {
                    tally.add(game.measure(measure), chance, is_finished);
                }
            }
        };
        stops.look(&course.finals, |&node| graph.stop_of(node as usize), add);
        if let Some(problem) = failure.filter(|_| fails > HARMLESS) {
            return Err(Halt::Other(problem));
        }
        if loses_period.contains(&true) {
            let timed = tallies.iter_mut().zip(measures).zip(&loses_period).filter(|it| *it.1);
            let mut timed: Vec<_> = timed.map(|it| it.0).collect();
            let is_whole =
                each_ending_by_period(stops, (graph, mix), course, |game, chance, is_finished| {
                    timed.iter_mut().for_each(|(tally, measure)| {
                        tally.add(game.measure(measure), chance, is_finished)
                    })
                })?;
            timed.iter_mut().for_each(|(tally, _)| tally.has_several |= !is_whole);
        }
        let exact = tallies.iter().map(Tally::exact).collect();
        let mut distributions: Vec<_> =
            tallies.into_iter().filter_map(|tally| tally.distribution).collect();
        distributions.iter_mut().for_each(merge);
        let (never_ends, cut_short, goal) =
            (never_ends.min(1.0), cut_short.min(1.0), wanted.goal.map(|_| goal.exact()));
        Ok(Self { measures: exact, distributions, never_ends, cut_short, goal })
    }
}

/// Shows `visit` each ending in each period, with its chance and whether it is finished. Tells whether that was all.
fn each_ending_by_period(
    stops: &Stops,
    (graph, mix): (&Graph, &[f64]),
    course: &Course,
    mut visit: impl FnMut(&Onlooker, f64, bool),
) -> Result<bool, TooMany> {
    const LOST: f64 = 1e-28;
    let (mut is_final, mut chances) = (vec![false; graph.size], vec![0.0; graph.size]);
    course.finals.iter().for_each(|&node| is_final[node as usize] = true);
    let (mut coming, mut steps, mut is_whole) =
        (VecDeque::from([vec![(0, 1.0)]]), MOST_STEPS, true);
    let (mut waiting, mut endings) = (VecDeque::new(), Vec::new());
    for opened in 0_u32.. {
        let left: f64 = coming.iter().flatten().map(|it| it.1).sum();
        if left * f64::from(opened + 1).powi(2) < NEGLIGIBLE {
            return Ok(is_whole && left == 0.0);
        }
        let mut arrive =
            |node: usize, chance: f64, chances: &mut [f64], waiting: &mut VecDeque<_>| {
                match (chances[node] == 0.0 && chance > 0.0, is_final[node]) {
                    (true, true) => endings.push(node),
                    (true, false) => waiting.push_back(node),
                    (false, _) => {}
                }
                chances[node] += chance;
            };
        coming
            .pop_front()
            .into_iter()
            .flatten()
            .for_each(|(node, chance)| arrive(node, chance, &mut chances, &mut waiting));
        while let Some(node) = waiting.pop_front() {
            let chance = std::mem::take(&mut chances[node]);
            is_whole &= chance >= LOST;
            for row in
                graph.rows_of(node).filter(|&row| chance >= LOST && graph.weight(row, mix) > 0.0)
            {
                steps = steps.checked_sub(graph.places_of(row).len() as u64).ok_or(TooMany)?;
                for (to, share) in graph.edges(row) {
                    let periods = graph.periods.get(row).map_or(0, |&it| it as usize)
                        + usize::from(stops.kind(graph.stop_of(to)).opens_period());
                    coming.resize(coming.len().max(periods), Vec::new());
                    match periods.checked_sub(1) {
                        Some(later) => {
                            coming[later].push((to, chance * share * graph.weight(row, mix)))
                        }
                        None => arrive(
                            to,
                            chance * share * graph.weight(row, mix),
                            &mut chances,
                            &mut waiting,
                        ),
                    }
                }
            }
        }
        steps = steps.checked_sub(100 * (1 + endings.len() as u64)).ok_or(TooMany)?;
        stops.look(
            &endings,
            |&node| graph.stop_of(node),
            |&node, game| {
                let (kind, chance) =
                    (stops.kind(graph.stop_of(node)), std::mem::take(&mut chances[node]));
                if kind.is_over() {
                    game.set_period(opened.saturating_sub(1) + game.period());
                    visit(game, chance, !kind.is_cut_short());
                }
            },
        );
        endings.clear();
    }
    Err(TooMany)
}
