//! Checkpoints and shards: the totals of the trials of a study.

use serde::{Deserialize, Serialize};

use super::save::Counts;

#[derive(Debug, Serialize, Deserialize)]
pub struct Checkpoint {
    pub target_error: Option<f64>,
    pub findings: Findings,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Shard {
    pub index: u64,
    pub count: u64,
    /// Of the whole study.
    pub trials: u64,
    pub findings: Findings,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Findings {
    pub heading: Heading,
    pub first_trial: u64,
    pub trials: u64,
    pub first_cell: u32,
    pub cells: Vec<Cell>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Heading {
    pub title: Option<String>,
    pub fingerprint: [u8; 32],
    pub seed: u64,
    /// The `--vary` flags, with every value listed.
    pub sweep: Vec<String>,
    /// Each name, and whether it is true or false rather than a number.
    pub measures: Vec<(String, bool)>,
    pub over_time: bool,
}

/// A later format may keep other `Counted`.
#[derive(Debug, Serialize, Deserialize)]
pub struct Cell<Counted = Counts> {
    pub trials: u64,
    pub measures: Vec<Measured>,
    /// For each measure and period, the trials that went on and those that ended in it.
    pub timelines: Vec<Vec<[Moments; 2]>>,
    pub counts: Counted,
    pub unsettled_trials: u64,
}

#[derive(Debug, Serialize, Deserialize)]
pub enum Measured {
    Flag {
        trials: u64,
        count: u64,
        /// Trials in which it was true only here, and only in the first cell.
        gained: u64,
        lost: u64,
    },
    Number {
        moments: Moments,
        differences: Moments,
        dropped_bits: u8,
        buckets: Vec<(i64, u64)>,
        /// The least and the greatest, each with its trial.
        extremes: Option<[(f64, u64); 2]>,
    },
}

/// Each sum is a list of places and digits.
#[derive(Debug, Serialize, Deserialize)]
pub struct Moments {
    pub count: u64,
    pub sum: Vec<(u8, i128)>,
    pub squares: Vec<(u8, i128)>,
}
