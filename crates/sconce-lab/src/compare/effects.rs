//! Which changes are real, which are as good as none, and which the trials cannot tell.

use serde::Serialize;

use crate::sim::{Cell, Measured};
use crate::stats::Interval;

/// The chance that any change of a whole comparison is called real when it is not.
const FALSE_ALARM: f64 = 0.05;
/// A smaller change in a chance is as good as none,
const CHANCE_MARGIN: f64 = 0.02;
/// and so is one in a number that is under this share of its spread from trial to trial.
const SPREAD_MARGIN: f64 = 0.05;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    Higher,
    Lower,
    /// Any change is within the margin.
    NoEffect,
    TooFewTrials,
}

/// What one file does to one measure.
#[derive(Clone, Copy, Debug)]
pub struct Effect {
    pub cell: usize,
    pub measure: usize,
    pub difference: Interval,
    pub verdict: Verdict,
    /// The largest change that would count as none.
    pub margin: f64,
    /// Whether no trial differed.
    pub is_identical: bool,
    /// About how many trials would narrow the interval to half the margin.
    pub trials_needed: f64,
    /// See [`Measured::distance`].
    pub size: f64,
    p_value: f64,
}

impl Effect {
    fn new(cells: &[Cell], cell: usize, measure: usize) -> Self {
        let [before, after] = [0, cell].map(|cell| &cells[cell].measures[measure]);
        let (difference, trials) = (after.difference(cell), cells[cell].trials);
        let (p_value, margin) = match (before, after) {
            (_, Measured::Flag(it)) => (it.p_value(), CHANCE_MARGIN),
            (Measured::Flag(_), _) => unreachable!("cells of one study have the same measures"),
            (Measured::Number(before), Measured::Number(it)) => {
                (it.p_value(), SPREAD_MARGIN * before.moments.spread().max(it.moments.spread()))
            }
        };
        let (values, is_identical) = (before.values().min(after.values()), after.is_unchanged());
        // By the rule of three, fewer trials could all miss something that happens more often.
        let fewest = 3.0 / CHANCE_MARGIN;
        let is_within = is_identical || (-margin <= difference.low && difference.high <= margin);
        let is_none = is_within && values as f64 >= fewest;
        Self {
            cell,
            measure,
            difference,
            verdict: if is_none { Verdict::NoEffect } else { Verdict::TooFewTrials },
            margin,
            is_identical,
            trials_needed: difference.trials_for(trials, margin / 2.0).max(fewest),
            size: after.distance(before),
            p_value,
        }
    }

    pub fn is_clear(&self) -> bool {
        matches!(self.verdict, Verdict::Higher | Verdict::Lower)
    }

    /// Every measure in every cell but the first, the clear changes first and the largest of them
    /// foremost. Holm's method decides which are clear.
    pub fn all(cells: &[Cell]) -> Vec<Self> {
        let of_cell = |cell| (0..cells[0].measures.len()).map(move |it| Self::new(cells, cell, it));
        let mut effects: Vec<_> = (1..cells.len()).flat_map(of_cell).collect();
        effects.sort_by(|a, b| a.p_value.total_cmp(&b.p_value));
        for (left, effect) in (1..=effects.len()).rev().zip(&mut effects) {
            if effect.p_value * left as f64 > FALSE_ALARM {
                break;
            }
            effect.verdict =
                if effect.difference.estimate > 0.0 { Verdict::Higher } else { Verdict::Lower };
        }
        effects.sort_by(|a, b| {
            let by_size = b.is_clear().cmp(&a.is_clear()).then(b.size.total_cmp(&a.size));
            by_size.then((a.cell, a.measure).cmp(&(b.cell, b.measure)))
        });
        effects
    }
}
