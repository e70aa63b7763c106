//! The equations of some nodes that are all left in the end.
//!
//! They give what each node is worth, or how often each is visited.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use sconce_world::TooMany;

/// Up to this many nodes, elimination is quick however they are linked.
const FEW: usize = 300;
/// With more, it is given up for sweeps once it has taken so many steps for each link.
const STEPS_FOR_A_LINK: usize = 40;
const MOST_SWEEPS: usize = 2_000;
const MOST_ENTRIES: usize = 100_000_000;
/// Sweeps stop once no more of any node's future than this is unaccounted for.
const UNACCOUNTED: f64 = 1e-16;

/// Rows of places with their chances.
#[derive(Default)]
struct Rows {
    entries: Vec<(usize, f64)>,
    ends: Vec<usize>,
}

impl Rows {
    fn clear(&mut self) {
        self.entries.clear();
        self.ends.clear();
    }

    fn row(&self, at: usize) -> &[(usize, f64)] {
        &self.entries[at.checked_sub(1).map_or(0, |before| self.ends[before])..self.ends[at]]
    }

    fn sum(&self, at: usize, values: &[f64]) -> f64 {
        self.row(at).iter().map(|&(other, chance)| chance * values[other]).sum()
    }

    fn spread(&self, at: usize, amount: f64, values: &mut [f64]) {
        self.row(at).iter().for_each(|&(other, chance)| values[other] += chance * amount);
    }
}

/// Nodes are best given after most of those that they lead to. The memory serves one set after another.
#[derive(Default)]
pub struct Equations {
    /// The chance of each other node, and of leaving them all. What is missing from 1 stays in the node.
    links: Rows,
    leaves: Vec<f64>,
    /// After elimination: the shares of earlier rows in each, its links to later ones, and its chance of moving on.
    earlier: Rows,
    later: Rows,
    moves: Vec<f64>,
    all_leave: Vec<f64>,
    row: Vec<f64>,
    waiting: BinaryHeap<Reverse<usize>>,
}

impl Equations {
    pub fn clear(&mut self) {
        self.links.clear();
        self.leaves.clear();
    }

    pub fn link(&mut self, other: usize, chance: f64) {
        self.links.entries.push((other, chance));
    }

    pub fn finish_node(&mut self, leaves: f64) {
        self.links.ends.push(self.links.entries.len());
        self.leaves.push(leaves);
    }

    /// Turns what each node gains by leaving into its value.
    pub fn values(&mut self, values: &mut [f64]) -> Result<(), TooMany> {
        if self.eliminate_or(|it| it.sweep_values(values))? {
            (0..values.len()).for_each(|at| {
                values[at] = (values[at] + self.earlier.sum(at, values)) / self.moves[at]
            });
            (0..values.len()).rev().for_each(|at| values[at] += self.later.sum(at, values));
        }
        Ok(())
    }

    /// Turns the chance of arriving at each node from outside into how often it is visited.
    pub fn visits(&mut self, visits: &mut [f64]) -> Result<(), TooMany> {
        if self.eliminate_or(|it| it.sweep_visits(visits))? {
            (0..visits.len()).for_each(|at| self.later.spread(at, visits[at], visits));
            for at in (0..visits.len()).rev() {
                visits[at] /= self.moves[at];
                self.earlier.spread(at, visits[at], visits);
            }
        }
        Ok(())
    }

    /// Eliminates if that is quick, or if `sweep` does not settle it. Tells whether it has.
    fn eliminate_or(&mut self, sweep: impl FnOnce(&Self) -> bool) -> Result<bool, TooMany> {
        let steps = if self.leaves.len() <= FEW {
            usize::MAX
        } else {
            STEPS_FOR_A_LINK.saturating_mul(self.links.entries.len())
        };
        match self.eliminate(steps) {
            Some(()) => Ok(true),
            None if sweep(self) => Ok(false),
            None => self.eliminate(usize::MAX).map(|()| true).ok_or(TooMany),
        }
    }

    /// Summing what does not stay loses no digits, where subtracting would.
    fn all_moves(&self) -> Vec<f64> {
        let moves = |(at, leaves): (usize, &f64)| {
            leaves + self.links.row(at).iter().map(|link| link.1).sum::<f64>()
        };
        self.leaves.iter().enumerate().map(moves).collect()
    }

    /// Gauss and Seidel's method, for nodes that are left soon.
    fn sweep_values(&self, gains: &mut [f64]) -> bool {
        let (moves, mut values, mut unaccounted) =
            (self.all_moves(), vec![0.0; gains.len()], vec![1.0; gains.len()]);
        let is_settled = (0..MOST_SWEEPS).any(|_| {
            for at in 0..gains.len() {
                values[at] = (gains[at] + self.links.sum(at, &values)) / moves[at];
                unaccounted[at] = self.links.sum(at, &unaccounted) / moves[at];
            }
            unaccounted.iter().all(|&share| share < UNACCOUNTED)
        });
        is_settled.then(|| gains.copy_from_slice(&values)).is_some()
    }

    fn sweep_visits(&self, arrivals: &mut [f64]) -> bool {
        let (moves, mut visits, mut left) =
            (self.all_moves(), vec![0.0; arrivals.len()], arrivals.to_vec());
        let whole: f64 = arrivals.iter().sum();
        let is_settled = (0..MOST_SWEEPS).any(|_| {
            for at in (0..arrivals.len()).rev() {
                let more = std::mem::take(&mut left[at]) / moves[at];
                visits[at] += more;
                self.links.spread(at, more, &mut left);
            }
            left.iter().sum::<f64>() <= UNACCOUNTED * whole
        });
        is_settled.then(|| arrivals.copy_from_slice(&visits)).is_some()
    }

    /// Grassmann, Taksar and Heyman's elimination, which no slow game can make inexact.
    fn eliminate(&mut self, mut steps: usize) -> Option<()> {
        let Self { links, leaves, earlier, later, moves, all_leave, row, waiting } = self;
        all_leave.clone_from(leaves);
        [&mut *earlier, &mut *later].into_iter().for_each(Rows::clear);
        moves.clear();
        waiting.clear();
        row.clear();
        row.resize(leaves.len(), 0.0);
        for at in 0..leaves.len() {
            let add = |entries: &[(usize, f64)],
                       share: f64,
                       row: &mut [f64],
                       waiting: &mut BinaryHeap<_>| {
                for &(other, chance) in entries.iter().filter(|it| it.0 != at && share * it.1 > 0.0)
                {
                    if row[other] == 0.0 {
                        waiting.push(Reverse(other));
                    }
                    row[other] += share * chance;
                }
            };
            add(links.row(at), 1.0, row, waiting);
            let first = later.entries.len();
            while let Some(Reverse(other)) = waiting.pop() {
                let share = std::mem::take(&mut row[other]);
                if other > at {
                    later.entries.push((other, share));
                    continue;
                }
                steps = steps.checked_sub(1 + later.row(other).len())?;
                earlier.entries.push((other, share));
                all_leave[at] += share * all_leave[other];
                add(later.row(other), share, row, waiting);
            }
            let own = (all_leave[at] + later.entries[first..].iter().map(|it| it.1).sum::<f64>())
                .max(f64::MIN_POSITIVE);
            later.entries[first..].iter_mut().for_each(|it| it.1 /= own);
            all_leave[at] /= own;
            moves.push(own);
            [&mut *earlier, &mut *later]
                .into_iter()
                .for_each(|rows| rows.ends.push(rows.entries.len()));
            (earlier.entries.len() + later.entries.len() <= MOST_ENTRIES).then_some(())?;
        }
        Some(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_methods_give_the_gamblers_chances_and_visits() {
        let (stakes, mut equations) = (9, Equations::default());
        for at in 0..stakes {
            [at - 1, at + 1]
                .into_iter()
                .filter(|it| (0..stakes).contains(it))
                .for_each(|it| equations.link(it as usize, 0.5));
            equations.finish_node(if at == 0 || at == stakes - 1 { 0.5 } else { 0.0 });
        }
        let mut all = [[0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.5]; 4];
        let [values, swept_values, visits, swept_visits] = &mut all;
        assert!(equations.values(values).is_ok() && equations.sweep_values(swept_values));
        assert!(equations.visits(visits).is_ok() && equations.sweep_visits(swept_visits));
        // The walk is its own reverse, so both questions have the same answer.
        for (at, value) in all.iter().flat_map(|values| values.iter().enumerate()) {
            assert!((value - (at + 1) as f64 / 10.0).abs() < 1e-14, "{all:?}");
        }
    }
}
