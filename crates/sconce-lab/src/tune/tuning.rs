//! The result of a search for an amendment, and how amendments are ranked.

use sconce_scenario::Override;
use serde::{Deserialize, Serialize};

use super::amendments::Amendments;
use super::target::Target;
use crate::duel::Caveat;
use crate::sim::Findings;
use crate::stats::Interval;

#[derive(Clone, Debug)]
pub struct Tuning {
    pub found: bool,
    /// The amendment that was found, or else the nearest, each with the value that it replaces.
    pub changes: Vec<(Override, Option<serde_json::Value>)>,
    pub figures: Vec<Figure>,
    /// How many amendments there are, and how many had to be tried.
    pub amendments: usize,
    pub tried: usize,
    pub sampling: Option<Confirmation>,
    /// The trials that the figures come from, if they are sampled.
    pub findings: Option<Findings>,
    /// What the figures of a duel leave out.
    pub caveats: Vec<Caveat>,
    /// Whether the search was stopped, so that nothing is found, and the changes are the best so far.
    pub is_partial: bool,
}

/// A target, and where its figure stands without and with the amendment.
#[derive(Clone, Debug)]
pub struct Figure {
    pub name: String,
    pub target: Target,
    pub is_chance: bool,
    pub before: Interval,
    pub after: Interval,
    /// Trial by trial, if it is sampled.
    pub difference: Interval,
    /// How many trials gave a value, before and after, if it is sampled.
    pub values: Option<[u64; 2]>,
}

#[derive(Clone, Copy, Debug)]
pub struct Confirmation {
    pub seed: u64,
    pub search_trials: u64,
    /// The fresh trials that the figures come from.
    pub trials: u64,
    /// Amendments that the search left in doubt, and that fresh trials did not bear out.
    pub turned_down: u64,
    /// All the trials that were played.
    pub played: u64,
}

/// How well an amendment did.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Standing {
    pub amendment: usize,
    /// How far the figures are from their targets. 0 if all are met.
    pub miss: f64,
    /// Higher for a better value of the objective. 0 if there is none.
    pub merit: f64,
}

impl Standing {
    pub const WORST: Self = Self { amendment: 0, miss: f64::INFINITY, merit: f64::NEG_INFINITY };

    pub fn of(amendment: usize, targets: &[Target], figures: &[f64]) -> Self {
        let each = || targets.iter().zip(figures);
        Self {
            amendment,
            miss: each().map(|(target, &figure)| target.miss(figure)).sum(),
            merit: each().filter_map(|(target, &it)| Some(target.direction?.merit(it))).sum(),
        }
    }

    /// Takes the place of `other` if that is better. A tie stays with the one that came first.
    pub fn offer(&mut self, other: Self) {
        // Exact figures that are equal on paper may differ by their rounding.
        let gains = other.merit - self.merit > 1e-12 * other.merit.abs();
        if other.miss < self.miss || (other.miss == self.miss && gains) {
            *self = other;
        }
    }
}

/// Whether every amendment has to be tried, and not just those up to the first that passes.
pub(super) fn has_objective(targets: &[Target]) -> bool {
    targets.iter().any(|target| target.direction.is_some())
}

impl Tuning {
    pub(super) fn new(amendments: &Amendments<'_>, best: Standing, figures: Vec<Figure>) -> Self {
        let (found, count) = (best.miss == 0.0, amendments.len());
        let stopped_early = found && figures.iter().all(|it| it.target.direction.is_none());
        Self {
            found,
            changes: amendments.changes(best.amendment).collect(),
            figures,
            amendments: count,
            tried: if stopped_early { best.amendment + 1 } else { count },
            sampling: None,
            findings: None,
            caveats: Vec::new(),
            is_partial: false,
        }
    }

    /// The same for a search that was stopped when it had `tried` so many amendments.
    pub(super) fn stopped_after(self, tried: Option<usize>) -> Self {
        let Some(tried) = tried else { return self };
        Self { found: false, tried, is_partial: true, ..self }
    }

    /// The figure that was made as high or as low as it could be, if any was.
    pub fn objective(&self) -> Option<&Figure> {
        self.figures.iter().find(|figure| figure.target.direction.is_some())
    }
}

impl Figure {
    pub fn is_met(&self) -> bool {
        self.target.miss(self.after.estimate) == 0.0
    }
}
