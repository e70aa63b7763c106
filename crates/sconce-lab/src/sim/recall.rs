//! The measures of single trials, kept while they fit so that they need not be played again.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Mutex;

/// 128 MiB of them.
const MOST_VALUES: usize = 1 << 24;

pub(super) struct Recall {
    /// The places of the measures that are kept.
    pub measures: Range<usize>,
    kept: Mutex<Kept>,
}

#[derive(Default)]
struct Kept {
    /// By cell and first trial.
    runs: BTreeMap<(usize, u64), Vec<f64>>,
    values: usize,
}

impl Recall {
    pub fn new(measures: Range<usize>) -> Self {
        Self { measures, kept: Mutex::default() }
    }

    /// Whether so many more trials would fit.
    pub fn has_room(&self, trials: u64) -> bool {
        let room = MOST_VALUES.saturating_sub(self.kept.lock().expect("no holder panics").values);
        !self.measures.is_empty() && trials <= (room / self.measures.len()) as u64
    }

    pub fn keep(&self, cell: usize, first_trial: u64, values: Vec<f64>) {
        let mut kept = self.kept.lock().expect("no holder panics");
        kept.values += values.len();
        kept.runs.insert((cell, first_trial), values);
    }

    /// Removes what one call of [`Recall::keep`] was given, if there was such a call.
    pub fn take(&self, cell: usize, first_trial: u64) -> Vec<f64> {
        let mut kept = self.kept.lock().expect("no holder panics");
        let values = kept.runs.remove(&(cell, first_trial)).unwrap_or_default();
        kept.values -= values.len();
        values
    }

    /// The values of `trials`, if all of them were kept.
    pub fn get(&self, cell: usize, trials: Range<u64>) -> Option<Vec<f64>> {
        let (kept, width) = (self.kept.lock().expect("no holder panics"), self.measures.len());
        let (mut values, wanted) = (Vec::new(), (trials.end - trials.start) as usize * width);
        while values.len() < wanted {
            let next = trials.start + (values.len() / width) as u64;
            let ((_, first), run) = kept.runs.range((cell, 0)..=(cell, next)).next_back()?;
            let rest = run.get((next - first) as usize * width..).filter(|it| !it.is_empty())?;
            values.extend(rest.iter().take(wanted - values.len()));
        }
        Some(values)
    }
}
