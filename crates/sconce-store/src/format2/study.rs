//! Checkpoints and shards: the totals of the trials of a study.

use std::collections::BTreeMap;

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
    /// Whether accounts are kept. If not, each cell's are empty.
    pub explains: bool,
    pub first_trial: u64,
    pub trials: u64,
    pub first_cell: u32,
    pub cells: Vec<(Cell, Accounts)>,
    /// A number of further trials, and their totals in those first cells that have played them.
    pub unfinished: Option<(u64, Vec<(Cell, Accounts)>)>,
}

/// The sums behind `--explain`.
#[derive(Debug, Serialize, Deserialize)]
pub struct Accounts {
    pub groups: Vec<Group>,
    pub fired: BTreeMap<String, i128>,
    pub met: BTreeMap<String, bool>,
}

/// Arrays of three are for Health, in halves, and for points and macks.
#[derive(Debug, Serialize, Deserialize)]
pub struct Group {
    pub first: u32,
    pub name: String,
    pub members: u32,
    pub start: [i64; 3],
    pub changes: [BTreeMap<String, i128>; 3],
    pub periods: BTreeMap<String, i128>,
    pub lines: BTreeMap<(u32, String), [i128; 2]>,
}
