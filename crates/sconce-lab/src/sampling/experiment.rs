//! What can be sampled.

use std::ops::Range;

use sconce_scenario::Problems;

use crate::Control;
use crate::cells::interrupted;
use crate::crew::Portable;

pub(crate) trait Totals: Clone + Portable {
    fn merge(&mut self, other: &Self);

    /// About how many trials in all would meet `error`. No more than it has, if it is met.
    fn trials_for(&self, error: f64) -> f64;
}

/// Something whose trials can be played in any order, in each of some cells.
pub(crate) trait Experiment: Sync {
    /// What a trial of the first cell leaves for the other cells to be paired with.
    type Record: Copy + Portable + Sync;
    type Totals: Totals;

    fn grain(&self) -> Grain;

    fn play(&self, cell: usize, piece: Piece<'_, Self::Record>) -> Result<Self::Totals, Halt>;

    /// Gives up the values that it kept of a piece, so that all the workers of a crew can keep them.
    fn take_kept(&self, _cell: usize, _first_trial: u64) -> Vec<f64> {
        Vec::new()
    }

    fn keep(&self, _cell: usize, _first_trial: u64, _values: Vec<f64>) {}
}

pub(crate) struct Grain {
    /// The fewest trials that are worth handing to a thread.
    pub batch: u64,
    /// How many records a trial leaves.
    pub records: usize,
    /// Whether one trial is so large that it takes all the threads itself.
    pub is_large: bool,
}

impl Grain {
    /// The fewest trials for a worker of a crew. A slow game may have less than a batch in all.
    pub(super) fn for_a_crew(&self) -> u64 {
        self.batch.div_ceil(16)
    }
}

/// Some trials of one cell.
pub(crate) struct Piece<'a, R> {
    pub trials: Range<u64>,
    /// The records of the same trials in the first cell, unless this is the first.
    pub baseline: Option<&'a [R]>,
    /// Where to leave records, if other cells will need them.
    pub records: Option<&'a mut Vec<R>>,
    pub control: &'a Control,
}

pub(crate) enum Halt {
    Stopped,
    Failed(Problems),
}

impl Halt {
    /// For work that has no partial result.
    pub fn into_problems(self) -> Problems {
        match self {
            Self::Stopped => interrupted().into(),
            Self::Failed(problems) => problems,
        }
    }
}

impl<P: Into<Problems>> From<P> for Halt {
    fn from(problems: P) -> Self {
        Self::Failed(problems.into())
    }
}

/// Cuts `trials` into runs of at most `most`.
pub(crate) fn batches(trials: Range<u64>, most: u64) -> impl Iterator<Item = Range<u64>> {
    let end = trials.end;
    trials.step_by(most as usize).map(move |start| start..end.min(start + most))
}
