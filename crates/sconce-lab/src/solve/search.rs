//! Looks for the best play of one side, or for an equilibrium of two.
//!
//! Sweeps over the nodes, from the endings back, nearly always find it. Each side's play is then held to the
//! other's best answer, and improved against that for as long as there is a gap, after Hoffman and Karp.

use super::answer::{best_answer, losing_and_staying};
use super::chain::{Classes, fill_values};
use super::graph::{Graph, Mix};
use super::node::{Chooser, NOISE, sign};
use super::stops::Halt;
use crate::Control;
use crate::cells::interrupted;

const MOST_SWEEPS: usize = 200;
/// Where no play is quite the best, improvements near it slowly. A small game can afford many.
const MOST_IMPROVEMENTS: [usize; 2] = [200, 100_000];
const EDGES_TO_IMPROVE: usize = 5_000_000;
pub const MOST_ROUNDS: usize = 1_000;

pub struct Found {
    pub mix: Mix,
    /// What each node is worth to the first side.
    pub values: Vec<f64>,
    /// The mean of what each side could gain by a best answer, as a share of the stakes.
    pub exploitability: f64,
}

struct Search<'a> {
    chooser: Chooser<'a>,
    classes: Classes,
    precision: f64,
    control: &'a Control,
}

/// The best play of the first side, which keeps to `mix` where nothing is better.
pub fn best_play(
    graph: &Graph,
    (mut mix, mut values): (Mix, Vec<f64>),
    most_rounds: usize,
    control: &Control,
) -> Result<Found, Halt> {
    let mut search = Search::new(graph, 0.0, control);
    search.sweep(&mut mix, &mut values)?;
    best_answer(&mut search.chooser, &search.classes, 0, (&mut mix, &mut values), most_rounds)?;
    let gain = |node| {
        graph
            .points_of(node)
            .next()
            .map(|_| search.chooser.weigh(node, 0, &mix, |to| values[to]))
            .map(|it| it.best - it.now)
    };
    let exploitability = (0..graph.filled()).filter_map(gain).fold(0.0, f64::max);
    Ok(Found { mix, values, exploitability })
}

/// It stops at an exploitability of `tolerance`, when it can get no nearer, or when it is asked to.
pub fn equilibrium(
    graph: &Graph,
    mut values: Vec<f64>,
    tolerance: f64,
    control: &Control,
) -> Result<Found, Halt> {
    let (mut search, mut mix) = (Search::new(graph, tolerance, control), graph.first_choices());
    search.sweep(&mut mix, &mut values)?;
    // Each has one side's play and the other's best answer, and what the nodes are worth with those.
    let mut sides = [(mix.clone(), values.clone()), (mix, values)];
    let (mut exploitability, mut has_changed) = (f64::INFINITY, [true; 2]);
    let affordable = EDGES_TO_IMPROVE / graph.targets.len().max(1);
    for left in (0..affordable.clamp(MOST_IMPROVEMENTS[0], MOST_IMPROVEMENTS[1])).rev() {
        for (side, (mix, values)) in sides.iter_mut().enumerate().filter(|it| has_changed[it.0]) {
            best_answer(
                &mut search.chooser,
                &search.classes,
                1 - side,
                (mix, values),
                MOST_ROUNDS,
            )?;
        }
        exploitability = ((sides[1].1[0] - sides[0].1[0]) / 2.0).max(0.0);
        if exploitability <= tolerance || left == 0 || control.is_stopped() {
            break;
        }
        has_changed = [0, 1].map(|side| {
            let (mix, values) = &mut sides[side];
            search.improve(side, mix, values) || search.hold_out(side, mix, values)
        });
        if has_changed == [false; 2] {
            search.precision /= 8.0;
            if search.precision < (1e-4 * tolerance).max(NOISE) {
                break;
            }
        }
    }
    let [(mut mix, mut values), (second, _)] = sides;
    (0..graph.filled()).for_each(|node| copy_choices(graph, node, 1, &second, &mut mix));
    fill_values(graph, &mix, &mut values)?;
    Ok(Found { mix, values, exploitability })
}

fn copy_choices(graph: &Graph, node: usize, side: usize, from: &[f64], to: &mut [f64]) {
    graph
        .own_points(node, side)
        .flat_map(|point| graph.choices_at(point))
        .for_each(|it| to[it] = from[it]);
}

impl<'a> Search<'a> {
    fn new(graph: &'a Graph, precision: f64, control: &'a Control) -> Self {
        Self {
            chooser: Chooser::new(graph),
            classes: Classes::of(graph, None, 0..graph.size),
            precision,
            control,
        }
    }

    fn check_for_a_stop(&self) -> Result<(), Halt> {
        if self.control.is_stopped() { Err(Halt::Other(interrupted())) } else { Ok(()) }
    }

    /// Settles each node by the worth of those that follow it, going round each class until that stays the same.
    fn sweep(&mut self, mix: &mut [f64], values: &mut [f64]) -> Result<(), Halt> {
        let graph = self.chooser.graph;
        for class in
            self.classes.iter().filter(|class| !graph.rows_of(class[0] as usize).is_empty())
        {
            let first = class[0] as usize;
            let goes_round = class.len() > 1
                || graph.rows_of(first).any(|row| graph.edges(row).any(|edge| edge.0 == first));
            for _ in 0..if goes_round { MOST_SWEEPS } else { 1 } {
                self.check_for_a_stop()?;
                let mut change = 0.0_f64;
                for node in class.iter().map(|&node| node as usize) {
                    let value = self.chooser.settle(node, mix, |to| values[to], self.precision);
                    change =
                        change.max((value - std::mem::replace(&mut values[node], value)).abs());
                }
                if change <= 10.0 * NOISE {
                    break;
                }
            }
        }
        Ok(())
    }

    /// Has a side play an equilibrium of a node, and returns what that is sure to bring them.
    fn make_sure(
        chooser: &mut Chooser,
        (node, side): (usize, usize),
        mix: &mut [f64],
        value: impl Fn(usize) -> f64,
        precision: f64,
    ) -> f64 {
        chooser.settle(node, mix, &value, precision);
        -chooser.weigh(node, 1 - side, mix, |to| sign(1 - side) * value(to)).best
    }

    /// Changes a side's play wherever another is sure to bring more. Tells whether that is anywhere.
    fn improve(&mut self, side: usize, mix: &mut [f64], values: &[f64]) -> bool {
        let (graph, mut tried, mut has_changed) = (self.chooser.graph, mix.to_vec(), false);
        for node in
            (0..graph.filled()).filter(|&node| graph.own_points(node, side).next().is_some())
        {
            let sure = Self::make_sure(
                &mut self.chooser,
                (node, side),
                &mut tried,
                |to| values[to],
                self.precision,
            );
            let margin = if graph.points_of(node).len() > 2 { self.precision / 8.0 } else { 0.0 };
            if sure > sign(side) * values[node] + margin + 10.0 * NOISE {
                copy_choices(graph, node, side, &tried, mix);
                has_changed = true;
            }
        }
        has_changed
    }

    /// Has a side who is losing keep the game going, wherever the other could end it only at a loss. A small
    /// reward for staying among some nodes shows whether they can. Tells whether that is anywhere.
    fn hold_out(&mut self, side: usize, mix: &mut [f64], values: &[f64]) -> bool {
        const REWARD: f64 = 1e-6;
        let (mut tried, mut is_inside, mut has_changed) =
            (mix.to_vec(), vec![false; values.len()], false);
        for class in self.classes.iter() {
            let inside = losing_and_staying(
                &mut self.chooser,
                class,
                (side, values),
                &mut is_inside,
                |chooser, node, is_inside| {
                    let value =
                        |to: usize| values[to] + sign(side) * REWARD * f64::from(is_inside[to]);
                    let sure = Self::make_sure(
                        chooser,
                        (node, side),
                        &mut tried,
                        value,
                        self.precision.min(1e-3 * REWARD),
                    );
                    sure >= sign(side) * values[node] + (1.0 - 1e-3) * REWARD
                },
            );
            for &node in &inside {
                let own = self.chooser.graph.choices_of(self.chooser.graph.points_of(node));
                let before = mix[own.clone()].to_vec();
                copy_choices(self.chooser.graph, node, side, &tried, mix);
                (has_changed, is_inside[node]) = (has_changed || before != mix[own], false);
            }
        }
        has_changed
    }
}
