//! What beats what: dominance and cycles.

use std::collections::VecDeque;

/// Chances this close are equal. The solver's rounding is far smaller.
pub(super) const CLOSE: f64 = 1e-10;

/// The first choice that does at least as well as `own` against everyone, and better against someone.
pub(super) fn dominator(chances: &[Vec<f64>], own: usize) -> Option<usize> {
    chances.iter().position(|other| {
        let mut gaps = other.iter().zip(&chances[own]).map(|(other, own)| other - own);
        gaps.clone().all(|gap| gap > -CLOSE) && gaps.any(|gap| gap > CLOSE)
    })
}

/// A shortest cycle through each choice that lies on one, unless an earlier cycle has it.
pub(super) fn cycles(chances: &[Vec<f64>]) -> Vec<Vec<usize>> {
    let (mut cycles, mut shown) = (Vec::new(), vec![false; chances.len()]);
    for start in 0..chances.len() {
        if !shown[start]
            && let Some(cycle) = shortest_cycle(chances, start)
        {
            cycle.iter().for_each(|&choice| shown[choice] = true);
            cycles.push(cycle);
        }
    }
    cycles
}

fn shortest_cycle(chances: &[Vec<f64>], start: usize) -> Option<Vec<usize>> {
    let (mut beaten_by, mut queue) = (vec![None; chances.len()], VecDeque::from([start]));
    while let Some(winner) = queue.pop_front() {
        for loser in (0..chances.len()).filter(|&loser| chances[winner][loser] > 0.5 + CLOSE) {
            if loser == start {
                let mut cycle: Vec<_> =
                    std::iter::successors(Some(winner), |&choice| beaten_by[choice]).collect();
                cycle.reverse();
                return Some(cycle);
            } else if beaten_by[loser].is_none() {
                beaten_by[loser] = Some(winner);
                queue.push_back(loser);
            }
        }
    }
    None
}
