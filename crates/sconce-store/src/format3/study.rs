//! Checkpoints and shards: the totals of the trials of a study.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::format1::{self, Measured, Moments};
use crate::format2;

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
    /// Of the measures that have one, by their names.
    pub labels: BTreeMap<String, String>,
    /// The `--set` flags, if they are known.
    pub sets: Option<Vec<String>>,
    /// Whether accounts are kept. If not, each cell's are empty.
    pub explains: bool,
    pub warnings: Vec<String>,
    pub first_trial: u64,
    pub trials: u64,
    pub first_cell: u32,
    pub cells: Vec<Cell>,
    /// A number of further trials, and their totals in those first cells that have played them.
    pub unfinished: Option<(u64, Vec<Cell>)>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Cell {
    pub totals: format2::Cell,
    pub accounts: format2::Accounts,
    pub stats: StatBooks,
    /// One for each measure.
    pub pairings: Vec<Pairing>,
    /// The lines that every trial refused, unless no trial was watched.
    pub refused: Option<Vec<RefusedLine>>,
}

/// By the first member of a group and the name of a stat: its start, and what each cause added.
pub type StatBooks = BTreeMap<u32, BTreeMap<String, (i64, BTreeMap<String, i128>)>>;

/// How a measure's trials pair with those of the first cell. `unpaired` is of the trials that have
/// a value only here, and then only there.
#[derive(Debug, Serialize, Deserialize)]
pub enum Pairing {
    /// Each is a count of the false and of the true.
    Flag { unpaired: [[u64; 2]; 2] },
    Number {
        unpaired: [Moments; 2],
        /// Of the other trials: the first cell's values, and the least and greatest difference.
        firsts: Moments,
        range: Option<[f64; 2]>,
    },
}

#[derive(Debug, Serialize, Deserialize)]
pub struct RefusedLine {
    /// Its place in the script, from 0, and its line in its file.
    pub statement: u64,
    pub line: u64,
    pub text: String,
    pub reasons: Vec<String>,
}

impl From<format1::Findings> for Findings {
    fn from(findings: format1::Findings) -> Self {
        let format1::Findings { heading, first_trial, trials, first_cell, cells } = findings;
        let cell = |format1::Cell { trials, measures, timelines, counts, unsettled_trials }| {
            let counts = format1::Counts::into(counts);
            let (groups, fired, met) = Default::default();
            let totals = format2::Cell { trials, measures, timelines, counts, unsettled_trials };
            (totals, format2::Accounts { groups, fired, met })
        };
        let (cells, sets, unfinished) = (cells.into_iter().map(cell).collect(), None, None);
        let explains = false;
        format2::Findings {
            heading,
            sets,
            explains,
            first_trial,
            trials,
            first_cell,
            cells,
            unfinished,
        }
        .into()
    }
}

impl From<format2::Findings> for Findings {
    fn from(findings: format2::Findings) -> Self {
        let format2::Findings { heading, sets, explains, first_trial, trials, first_cell, .. } =
            findings;
        Self {
            heading,
            sets,
            explains,
            labels: BTreeMap::new(),
            warnings: Vec::new(),
            first_trial,
            trials,
            first_cell,
            cells: paired(findings.cells),
            unfinished: findings.unfinished.map(|(trials, cells)| (trials, paired(cells))),
        }
    }
}

fn paired(cells: Vec<(format2::Cell, format2::Accounts)>) -> Vec<Cell> {
    let values = |measured: &Measured| match measured {
        Measured::Number { moments, .. } => copy(moments),
        Measured::Flag { .. } => nothing(),
    };
    let first = cells.first().map_or(Vec::new(), |it| it.0.measures.iter().map(values).collect());
    let cell = |(at, (mut totals, accounts)): (usize, (format2::Cell, _))| {
        let pair = |(place, measured)| pairing(measured, first.get(place).filter(|_| at > 0));
        let pairings = totals.measures.iter_mut().enumerate().map(pair).collect();
        Cell { totals, accounts, stats: StatBooks::new(), pairings, refused: None }
    };
    cells.into_iter().enumerate().map(cell).collect()
}

/// Format 2 did not keep which values had no pair. Where any had none, all count as unpaired, which
/// gives the right change with a wider interval.
fn pairing(measured: &mut Measured, first: Option<&Moments>) -> Pairing {
    let Measured::Number { moments, differences, .. } = measured else {
        return Pairing::Flag { unpaired: [[0; 2]; 2] };
    };
    let firsts = first.map_or_else(nothing, copy);
    if first.is_none() || [moments.count, firsts.count] == [differences.count; 2] {
        return Pairing::Number { unpaired: [nothing(), nothing()], firsts, range: None };
    }
    *differences = nothing();
    Pairing::Number { unpaired: [copy(moments), firsts], firsts: nothing(), range: None }
}

fn nothing() -> Moments {
    Moments { count: 0, sum: Vec::new(), squares: Vec::new() }
}

fn copy(Moments { count, sum, squares }: &Moments) -> Moments {
    Moments { count: *count, sum: sum.clone(), squares: squares.clone() }
}
