//! What the trials of one cell came to.

use sconce_world::Tally;

use super::accounts::Accounts;
use super::heading::Heading;
use super::timeline::Timeline;
use crate::RefusedLines;
use crate::sampling::Totals;
use crate::stats::{Interval, Proportion, Summary};

#[derive(Clone, Debug, PartialEq)]
pub struct Cell {
    pub trials: u64,
    pub measures: Vec<Measured>,
    /// One for each measure, or none.
    pub timelines: Vec<Timeline>,
    /// The sum over all trials.
    pub tally: Tally,
    /// Trials in which `settle` hit its bound.
    pub unsettled_trials: u64,
    /// The lines of the script that every trial refused.
    pub refused: RefusedLines,
    /// Empty unless the study explains itself.
    pub accounts: Accounts,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Measured {
    Flag(Proportion),
    Number(Box<Summary>),
}

impl Measured {
    pub(crate) fn blank(is_flag: bool) -> Self {
        if is_flag { Self::Flag(Proportion::default()) } else { Self::Number(Box::default()) }
    }

    /// `first` is the value of the same trial in the first cell.
    #[inline]
    pub(crate) fn add(&mut self, trial: u64, value: f64, first: Option<f64>) {
        match self {
            Self::Flag(proportion) => {
                let known = |value: f64| value.is_finite().then_some(value == 1.0);
                proportion.add_known(known(value), known(first.unwrap_or(value)));
            }
            Self::Number(summary) => summary.add(trial, value, first),
        }
    }

    /// How many trials gave a value.
    pub fn values(&self) -> u64 {
        match self {
            Self::Flag(proportion) => proportion.trials,
            Self::Number(summary) => summary.moments.count,
        }
    }

    /// How many trials gave a value both here and in the first cell, if this is a later one.
    pub fn pairs(&self) -> u64 {
        match self {
            Self::Flag(proportion) => proportion.paired().trials,
            Self::Number(summary) => summary.pairs.differences.count,
        }
    }

    /// Whether every trial came out as it did in the first cell.
    pub(crate) fn is_unchanged(&self) -> bool {
        match self {
            Self::Flag(it) => it.has_whole_pairs() && it.trials > 0 && it.gained + it.lost == 0,
            Self::Number(it) => it.pairs.are_whole() && it.difference() == Interval::exactly(0.0),
        }
    }

    /// How far apart this and `other` are, as a share of the larger. Nothing counts as smaller
    /// than its spread, or a rare event that doubles would outweigh everything else.
    pub fn distance(&self, other: &Self) -> f64 {
        let size = |measured: &Self| match measured {
            Self::Flag(proportion) => proportion.interval().estimate.max(0.5),
            Self::Number(summary) => summary.moments.mean().abs().max(summary.moments.spread()),
        };
        let gap = (self.interval().estimate - other.interval().estimate).abs();
        if gap > 0.0 { gap / size(self).max(size(other)) } else { 0.0 }
    }

    pub fn interval(&self) -> Interval {
        match self {
            Self::Flag(proportion) => proportion.interval(),
            Self::Number(summary) => summary.moments.interval(),
        }
    }

    /// The estimate here less that in the first cell, if this is the cell `cell`.
    pub fn difference(&self, cell: usize) -> Interval {
        match self {
            _ if cell == 0 => Interval::exactly(0.0),
            Self::Flag(proportion) => proportion.difference(),
            Self::Number(summary) => summary.difference(),
        }
    }
}

impl Cell {
    pub(super) fn blank(heading: &Heading) -> Self {
        Self {
            trials: 0,
            measures: heading.measures.iter().map(|it| Measured::blank(it.1)).collect(),
            timelines: vec![
                Timeline::default();
                if heading.over_time { heading.measures.len() } else { 0 }
            ],
            tally: Tally::default(),
            unsettled_trials: 0,
            refused: RefusedLines::default(),
            accounts: Accounts::default(),
        }
    }

    /// `paired` starts with the values of the same trial in the first cell.
    #[inline]
    pub(super) fn add(
        &mut self,
        trial: u64,
        tally: &Tally,
        values: &[f64],
        paired: Option<&[f64]>,
    ) {
        self.trials += 1;
        self.tally += tally;
        self.unsettled_trials += u64::from(tally.unsettled > 0);
        for (at, (measured, &value)) in self.measures.iter_mut().zip(values).enumerate() {
            measured.add(trial, value, paired.map(|paired| paired[at]));
        }
    }

    /// Whether a stored cell has the shape and the counts that it should.
    pub(super) fn is_of(&self, heading: &Heading, trials: u64) -> bool {
        let fits = |(measured, &(_, is_flag)): (&Measured, &(String, bool))| match measured {
            Measured::Flag(proportion) => is_flag && proportion.is_of(trials),
            Measured::Number(summary) => !is_flag && summary.is_of(trials),
        };
        let blank = Self::blank(heading);
        (self.trials, self.measures.len(), self.timelines.len())
            == (trials, blank.measures.len(), blank.timelines.len())
            && self.unsettled_trials <= trials
            && self.measures.iter().zip(&heading.measures).all(fits)
    }
}

impl Totals for Cell {
    fn merge(&mut self, other: &Self) {
        self.trials += other.trials;
        self.tally += &other.tally;
        self.unsettled_trials += other.unsettled_trials;
        self.refused.merge(&other.refused);
        self.accounts.merge(&other.accounts);
        self.timelines.iter_mut().zip(&other.timelines).for_each(|(sum, more)| sum.merge(more));
        for pair in self.measures.iter_mut().zip(&other.measures) {
            match pair {
                (Measured::Flag(sum), Measured::Flag(more)) => sum.merge(more),
                (Measured::Number(sum), Measured::Number(more)) => sum.merge(more),
                _ => unreachable!("cells of one study have the same measures"),
            }
        }
    }

    fn trials_for(&self, error: f64) -> f64 {
        let needs = |measured: &Measured| match measured {
            Measured::Flag(proportion) => proportion.trials_for(self.trials, error),
            Measured::Number(summary) => summary.trials_for(self.trials, error),
        };
        self.measures.iter().map(needs).fold(0.0, f64::max)
    }
}
