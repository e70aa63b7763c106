//! The best choices within one node, when the worth of all that can follow it is given.

use super::graph::{Graph, NO_CHOICE};
use super::{matrix, regret};

/// A choice must be better by this share of the stakes to count as better.
pub const NOISE: f64 = 1e-13;

/// 1 or -1, so that worth times this is higher when it is better for a side.
pub fn sign(side: usize) -> f64 {
    if side == 0 { 1.0 } else { -1.0 }
}

/// What a node is worth to one side: with their best choices, and with those that they make now.
#[derive(Clone, Copy)]
pub struct Worth {
    pub best: f64,
    pub now: f64,
}

pub struct Chooser<'a> {
    pub graph: &'a Graph,
    /// For each choice of the node in hand, what it and the best ones after it bring.
    sums: Vec<f64>,
}

impl<'a> Chooser<'a> {
    pub fn new(graph: &'a Graph) -> Self {
        Self { graph, sums: Vec::new() }
    }

    /// `value` is what each node is worth to this side. The other side plays as in `mix`.
    #[inline]
    pub fn weigh(
        &mut self,
        node: usize,
        side: usize,
        mix: &[f64],
        value: impl Fn(usize) -> f64,
    ) -> Worth {
        let (graph, mut worth) = (self.graph, Worth { best: 0.0, now: 0.0 });
        let choices = graph.choices_of(graph.points_of(node));
        self.sums.clear();
        self.sums.resize(choices.len(), 0.0);
        let mut add = |sums: &mut [f64], choice: u32, more: f64| match choice {
            NO_CHOICE => worth.best += more,
            _ => sums[choice as usize - choices.start] += more,
        };
        for row in graph.rows_of(node) {
            let [own, other] = [side, 1 - side].map(|side| graph.rows[row].choices[side]);
            if mix[other as usize] > 0.0 {
                let more = mix[other as usize] * graph.expected(row, &value);
                worth.now += mix[own as usize] * more;
                add(&mut self.sums, own, more);
            }
        }
        for point in graph.own_points(node, side).rev() {
            let best = graph
                .choices_at(point)
                .map(|it| self.sums[it - choices.start])
                .fold(f64::NEG_INFINITY, f64::max);
            add(&mut self.sums, graph.points[point].after, best);
        }
        worth
    }

    /// Has a side make the choices that have just been [weighed](Self::weigh) as the best.
    pub fn adopt(&self, node: usize, side: usize, mix: &mut [f64]) {
        let (graph, first) = (self.graph, self.graph.choices_of(self.graph.points_of(node)).start);
        for point in graph.own_points(node, side) {
            let best = graph
                .choices_at(point)
                .rev()
                .max_by(|a, b| self.sums[a - first].total_cmp(&self.sums[b - first]));
            let reach = mix[graph.points[point].after as usize];
            graph
                .choices_at(point)
                .for_each(|it| mix[it] = if Some(it) == best { reach } else { 0.0 });
        }
    }

    /// Has a side make better choices, if there are any. Returns what they are worth, and whether there were.
    #[inline]
    pub fn improve(
        &mut self,
        node: usize,
        side: usize,
        mix: &mut [f64],
        value: impl Fn(usize) -> f64,
    ) -> (f64, bool) {
        let Worth { best, now } = self.weigh(node, side, mix, value);
        if best > now + NOISE {
            self.adopt(node, side, mix);
        }
        (best, best > now + NOISE)
    }

    /// Has both sides play an equilibrium of a node, and returns what that is worth to the first. Where it
    /// takes an iterative search, neither can gain more than `precision`.
    #[inline]
    pub fn settle(
        &mut self,
        node: usize,
        mix: &mut [f64],
        value: impl Fn(usize) -> f64,
        precision: f64,
    ) -> f64 {
        let points = &self.graph.points[self.graph.points_of(node)];
        let side = points.first().map_or(0, |point| usize::from(point.side));
        match points.iter().all(|point| usize::from(point.side) == side) {
            true => sign(side) * self.improve(node, side, mix, |to| sign(side) * value(to)).0,
            false => self.settle_for_both(node, mix, &value, precision),
        }
    }

    fn settle_for_both(
        &mut self,
        node: usize,
        mix: &mut [f64],
        value: &dyn Fn(usize) -> f64,
        precision: f64,
    ) -> f64 {
        let (graph, is_matrix) = (self.graph, self.graph.points_of(node).len() == 2);
        let [first, second] =
            [0, 1].map(|side| self.weigh(node, side, mix, |to| sign(side) * value(to)));
        if first.best + second.best <= if is_matrix { NOISE } else { precision } {
            return first.now;
        }
        let payoffs =
            graph.rows_of(node).map(|row| (graph.rows[row].choices, graph.expected(row, value)));
        match is_matrix {
            true => matrix::settle(graph, node, payoffs, mix),
            false => regret::settle(graph, node, payoffs, mix, precision),
        }
        self.weigh(node, 0, mix, value).now
    }
}
