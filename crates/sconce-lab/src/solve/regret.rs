//! The equilibrium of a node with secrets, by counterfactual regret.
//!
//! It is the predictive and discounted form of Xu and others, "Minimizing Weighted Counterfactual Regret
//! with Optimistic Online Mirror Descent", with their constants.

use std::ops::Range;

use super::graph::{Graph, NO_CHOICE};

const FORGETS_REGRET: f64 = 2.3;
const FORGETS_PLAY: i32 = 5;
const ROUNDS_BETWEEN_CHECKS: u32 = 16;
/// It gives up after looking at so many payoffs and choices.
const MOST_WORK: u64 = 4_000_000_000;

/// The choices of a node are numbered from 1 here, and 0 is none.
struct Tree {
    /// For each side, the choice before each of its points, and that point's own.
    points: [Vec<(usize, Range<usize>)>; 2],
    payoffs: Vec<([usize; 2], f64)>,
}

impl Tree {
    /// What each choice of a side brings at once, against a play of the other.
    fn gains(&self, side: usize, play: &[f64], gains: &mut [f64]) {
        gains.fill(0.0);
        let sign = super::node::sign(side);
        self.payoffs
            .iter()
            .for_each(|&(pair, payoff)| gains[pair[side]] += sign * payoff * play[pair[1 - side]]);
    }

    /// How much the two sides could gain in all by changing their play.
    fn gap(&self, play: &[f64], gains: &mut [f64]) -> f64 {
        let mut best = |side: usize| {
            self.gains(side, play, gains);
            for (after, choices) in self.points[side].iter().rev() {
                gains[*after] +=
                    gains[choices.clone()].iter().copied().fold(f64::NEG_INFINITY, f64::max);
            }
            gains[0]
        };
        best(0) + best(1)
    }
}

/// `payoffs` are what the first side gains after each pair of last choices.
pub fn settle(
    graph: &Graph,
    node: usize,
    payoffs: impl Iterator<Item = ([u32; 2], f64)>,
    mix: &mut [f64],
    precision: f64,
) {
    let all = graph.choices_of(graph.points_of(node));
    let own = |choice: usize| if choice == NO_CHOICE as usize { 0 } else { choice + 1 - all.start };
    let point = |point: usize| {
        (
            own(graph.points[point].after as usize),
            own(graph.choices_at(point).start)..own(graph.choices_at(point).end),
        )
    };
    let tree = Tree {
        points: [0, 1].map(|side| graph.own_points(node, side).map(point).collect()),
        payoffs: payoffs.map(|(pair, payoff)| (pair.map(|it| own(it as usize)), payoff)).collect(),
    };
    let [mut play, mut mean, mut shares, mut regrets, mut gains] =
        std::array::from_fn(|_| vec![0.0; all.len() + 1]);
    play[0] = 1.0;
    (0..2).for_each(|side| follow_shares(&tree.points[side], &mut shares, &mut play));
    let (mut best, mut weight) = (f64::INFINITY, 0.0);
    for round in
        (1_u32..)
            .take((MOST_WORK / (tree.payoffs.len() + all.len()) as u64).clamp(1_000, 10_000_000)
                as usize)
    {
        let kept = |round: u32| 1.0 - 1.0 / (f64::from(round).powf(FORGETS_REGRET) + 1.0);
        let [kept, kept_next] = [round - 1, round].map(kept);
        for side in 0..2 {
            tree.gains(side, &play, &mut gains);
            for (after, choices) in tree.points[side].iter().rev() {
                let expected: f64 = choices.clone().map(|it| shares[it] * gains[it]).sum();
                for choice in choices.clone() {
                    regrets[choice] = (kept * regrets[choice] + gains[choice] - expected).max(0.0);
                    shares[choice] =
                        (kept_next * regrets[choice] + gains[choice] - expected).max(0.0);
                }
                gains[*after] += expected;
            }
            follow_shares(&tree.points[side], &mut shares, &mut play);
        }
        weight = weight * (f64::from(round - 1) / f64::from(round)).powi(FORGETS_PLAY) + 1.0;
        mean.iter_mut().zip(&play).for_each(|(mean, now)| *mean += (now - *mean) / weight);
        for tried in
            [&mean, &play].into_iter().filter(|_| round.is_multiple_of(ROUNDS_BETWEEN_CHECKS))
        {
            let gap = tree.gap(tried, &mut gains);
            if gap < best {
                best = gap;
                mix[all.clone()].copy_from_slice(&tried[1..]);
            }
        }
        if best <= precision {
            break;
        }
    }
}

/// Scales the shares of each point to add up to 1, and works out the play that they come to.
fn follow_shares(points: &[(usize, Range<usize>)], shares: &mut [f64], play: &mut [f64]) {
    for (after, choices) in points {
        let whole: f64 = shares[choices.clone()].iter().sum();
        for choice in choices.clone() {
            shares[choice] =
                if whole > 0.0 { shares[choice] / whole } else { 1.0 / choices.len() as f64 };
            play[choice] = play[*after] * shares[choice];
        }
    }
}
