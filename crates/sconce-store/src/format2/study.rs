//! Checkpoints and shards: the totals of the trials of a study.

use serde::{Deserialize, Serialize};

use super::counts::Counts;
use crate::format1;

pub type Cell = format1::Cell<Counts>;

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
    pub heading: format1::Heading,
    /// The `--set` flags, if they are known.
    pub sets: Option<Vec<String>>,
    pub first_trial: u64,
    pub trials: u64,
    pub first_cell: u32,
    pub cells: Vec<Cell>,
    /// A number of further trials, and their totals in those first cells that have played them.
    pub unfinished: Option<(u64, Vec<Cell>)>,
}
