//! Findings to and from the types that files hold. Only the newest format is written.

use sconce_scenario::Problem;
use sconce_store::{format1, format2};
use sconce_world::Tally;

use super::accounts::{Accounts, Group};
use super::findings::Findings;
use super::heading::Heading;
use super::measured::{Cell, Measured};
use super::timeline::Timeline;
use crate::stats::{ExactSum, Extreme, Histogram, Moments, Proportion, Summary};
use crate::{Round, Sampled};

/// The error for a file that decodes, and cannot be what Sconce wrote.
pub(super) fn unsound(name: &str) -> Problem {
    sconce_store::Error::damaged(name, "its counts do not add up").into()
}

impl Findings {
    pub(super) fn from_format_1(stored: format1::Findings) -> Option<Self> {
        let format1::Findings { heading, first_trial, trials, first_cell, cells } = stored;
        let cells = read_cells(cells, |counts| Tally::from_stored(counts.into()))?;
        let sampled = Sampled { first_trial, trials, first_cell, cells, unfinished: None };
        Some(Self { heading: read_heading(heading, None, false), sampled })
    }

    pub(super) fn from_format_2(stored: format2::Findings) -> Option<Self> {
        let format2::Findings { first_trial, trials, first_cell, .. } = stored;
        let cells = read_explained_cells(stored.cells)?;
        let unfinished = match stored.unfinished {
            Some((trials, cells)) => Some(Round { trials, cells: read_explained_cells(cells)? }),
            None => None,
        };
        let sampled = Sampled { first_trial, trials, first_cell, cells, unfinished };
        Some(Self { heading: read_heading(stored.heading, stored.sets, stored.explains), sampled })
    }

    pub(super) fn stored(&self) -> format2::Findings {
        stored_findings(&self.heading, &self.sampled)
    }
}

pub(super) fn stored_findings(heading: &Heading, sampled: &Sampled<Cell>) -> format2::Findings {
    let Heading { title, fingerprint, seed, sweep, measures, over_time, explains, sets } =
        heading.clone();
    let cells = |cells: &[Cell]| {
        cells.iter().map(|cell| (stored_cell(cell), stored_accounts(&cell.accounts))).collect()
    };
    format2::Findings {
        heading: format1::Heading { title, fingerprint, seed, sweep, measures, over_time },
        sets,
        explains,
        first_trial: sampled.first_trial,
        trials: sampled.trials,
        first_cell: sampled.first_cell,
        cells: cells(&sampled.cells),
        unfinished: sampled.unfinished.as_ref().map(|round| (round.trials, cells(&round.cells))),
    }
}

fn read_heading(stored: format1::Heading, sets: Option<Vec<String>>, explains: bool) -> Heading {
    let format1::Heading { title, fingerprint, seed, sweep, measures, over_time } = stored;
    Heading { title, fingerprint, seed, sweep, measures, over_time, explains, sets }
}

fn read_explained_cells(stored: Vec<(format2::Cell, format2::Accounts)>) -> Option<Vec<Cell>> {
    let (cells, accounts): (Vec<_>, Vec<_>) = stored.into_iter().unzip();
    let group = |format2::Group { first, name, members, start, changes, periods, lines }| {
        (first, Group { name, members, start, changes, periods, lines })
    };
    let explained = |(cell, format2::Accounts { groups, fired, met })| Cell {
        accounts: Accounts { groups: groups.into_iter().map(group).collect(), fired, met },
        ..cell
    };
    Some(read_cells(cells, Tally::from_stored)?.into_iter().zip(accounts).map(explained).collect())
}

fn stored_accounts(accounts: &Accounts) -> format2::Accounts {
    let Accounts { groups, fired, met } = accounts.clone();
    let group = |(first, Group { name, members, start, changes, periods, lines })| format2::Group {
        first,
        name,
        members,
        start,
        changes,
        periods,
        lines,
    };
    format2::Accounts { groups: groups.into_iter().map(group).collect(), fired, met }
}

fn read_cells<Counts>(
    stored: Vec<format1::Cell<Counts>>,
    tally: impl Fn(Counts) -> Option<Tally>,
) -> Option<Vec<Cell>> {
    let timeline = |periods: Vec<[format1::Moments; 2]>| {
        Timeline(periods.into_iter().map(|period| period.map(read_moments)).collect())
    };
    let cell = |stored: format1::Cell<Counts>| {
        Some(Cell {
            trials: stored.trials,
            measures: stored.measures.into_iter().map(read_measured).collect(),
            timelines: stored.timelines.into_iter().map(timeline).collect(),
            tally: tally(stored.counts)?,
            unsettled_trials: stored.unsettled_trials,
            accounts: Accounts::default(),
        })
    };
    stored.into_iter().map(cell).collect()
}

fn stored_cell(cell: &Cell) -> format2::Cell {
    let timeline = |Timeline(periods): &Timeline| {
        periods.iter().map(|period| period.each_ref().map(stored_moments)).collect()
    };
    format2::Cell {
        trials: cell.trials,
        measures: cell.measures.iter().map(stored_measured).collect(),
        timelines: cell.timelines.iter().map(timeline).collect(),
        counts: cell.tally.stored(),
        unsettled_trials: cell.unsettled_trials,
    }
}

fn read_measured(stored: format1::Measured) -> Measured {
    match stored {
        format1::Measured::Flag { trials, count, gained, lost } => {
            Measured::Flag(Proportion { trials, count, gained, lost })
        }
        format1::Measured::Number { moments, differences, dropped_bits, buckets, extremes } => {
            Measured::Number(Box::new(Summary {
                moments: read_moments(moments),
                differences: read_moments(differences),
                histogram: Histogram { dropped_bits, buckets },
                extremes: extremes.map(|ends| ends.map(|(value, trial)| Extreme { value, trial })),
            }))
        }
    }
}

fn stored_measured(measured: &Measured) -> format1::Measured {
    match measured {
        &Measured::Flag(Proportion { trials, count, gained, lost }) => {
            format1::Measured::Flag { trials, count, gained, lost }
        }
        Measured::Number(summary) => format1::Measured::Number {
            moments: stored_moments(&summary.moments),
            differences: stored_moments(&summary.differences),
            dropped_bits: summary.histogram.dropped_bits,
            buckets: summary.histogram.buckets.clone(),
            extremes: summary.extremes.map(|ends| ends.map(|end| (end.value, end.trial))),
        },
    }
}

fn read_moments(format1::Moments { count, sum, squares }: format1::Moments) -> Moments {
    Moments { count, sum: ExactSum(sum), squares: ExactSum(squares) }
}

fn stored_moments(Moments { count, sum, squares }: &Moments) -> format1::Moments {
    format1::Moments { count: *count, sum: sum.0.clone(), squares: squares.0.clone() }
}
