//! Findings to and from the types that files hold. Only the newest format is written.

use sconce_rules::{Keyword, Refusal};
use sconce_scenario::Problem;
use sconce_store::{format1, format2, format3};
use sconce_world::Tally;
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::accounts::{Accounts, Group};
use super::findings::Findings;
use super::heading::Heading;
use super::measured::{Cell, Measured};
use super::timeline::Timeline;
use crate::stats::{ExactSum, Extreme, Histogram, Moments, Pairs, Proportion, Summary};
use crate::{RefusedLine, RefusedLines, Round, Sampled};

/// The error for a file that decodes, and cannot be what Sconce wrote.
pub(super) fn unsound(name: &str) -> Problem {
    sconce_store::Error::damaged(name, "its counts do not add up").into()
}

impl Findings {
    pub(super) fn from_stored(stored: format3::Findings) -> Option<Self> {
        let format3::Findings { sets, explains, warnings, first_trial, trials, first_cell, .. } =
            stored;
        let format1::Heading { title, fingerprint, seed, sweep, measures, over_time } =
            stored.heading;
        let heading = Heading {
            title,
            fingerprint,
            seed,
            sweep,
            measures,
            labels: stored.labels,
            over_time,
            explains,
            sets,
            warnings,
        };
        let read = |cells: Vec<_>| cells.into_iter().map(read_cell).collect::<Option<_>>();
        let unfinished = match stored.unfinished {
            Some((trials, cells)) => Some(Round { trials, cells: read(cells)? }),
            None => None,
        };
        let cells = read(stored.cells)?;
        Some(Self {
            heading,
            sampled: Sampled { first_trial, trials, first_cell, cells, unfinished },
        })
    }

    pub(super) fn stored(&self) -> format3::Findings {
        stored_findings(&self.heading, &self.sampled)
    }
}

pub(super) fn stored_findings(heading: &Heading, sampled: &Sampled<Cell>) -> format3::Findings {
    let Heading {
        title,
        fingerprint,
        seed,
        sweep,
        measures,
        over_time,
        explains,
        sets,
        warnings,
        labels,
    } = heading.clone();
    let cells = |cells: &[Cell]| cells.iter().map(stored_cell).collect();
    format3::Findings {
        heading: format1::Heading { title, fingerprint, seed, sweep, measures, over_time },
        labels,
        sets,
        explains,
        warnings,
        first_trial: sampled.first_trial,
        trials: sampled.trials,
        first_cell: sampled.first_cell,
        cells: cells(&sampled.cells),
        unfinished: sampled.unfinished.as_ref().map(|round| (round.trials, cells(&round.cells))),
    }
}

// The workers of a crew pass totals to each other in the same types.

impl Serialize for Cell {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        stored_cell(self).serialize(to)
    }
}

impl<'de> Deserialize<'de> for Cell {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        read_cell(Deserialize::deserialize(from)?).ok_or_else(|| D::Error::custom("it is unsound"))
    }
}

impl Serialize for Accounts {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        (stored_accounts(self), stored_stats(self)).serialize(to)
    }
}

impl<'de> Deserialize<'de> for Accounts {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        Deserialize::deserialize(from).map(|(accounts, stats)| read_accounts(accounts, stats))
    }
}

fn stored_stats(accounts: &Accounts) -> format3::StatBooks {
    accounts.groups.iter().map(|(&first, it)| (first, it.stats.clone())).collect()
}

fn read_accounts(
    format2::Accounts { groups, fired, met }: format2::Accounts,
    mut stats: format3::StatBooks,
) -> Accounts {
    let group = |format2::Group { first, name, members, start, changes, periods, lines }| {
        (
            first,
            Group {
                name,
                members,
                start,
                changes,
                periods,
                lines,
                stats: stats.remove(&first).unwrap_or_default(),
            },
        )
    };
    Accounts { groups: groups.into_iter().map(group).collect(), fired, met }
}

fn stored_accounts(accounts: &Accounts) -> format2::Accounts {
    let Accounts { groups, fired, met } = accounts.clone();
    let group = |(first, Group { name, members, start, changes, periods, lines, .. })| {
        format2::Group { first, name, members, start, changes, periods, lines }
    };
    format2::Accounts { groups: groups.into_iter().map(group).collect(), fired, met }
}

fn read_cell(
    format3::Cell { totals, accounts, stats, pairings, refused }: format3::Cell,
) -> Option<Cell> {
    let timeline = |periods: Vec<[format1::Moments; 2]>| {
        Timeline(periods.into_iter().map(|period| period.map(read_moments)).collect())
    };
    let line = |format3::RefusedLine { statement, line, text, reasons }| {
        let reasons = reasons.iter().map(|word| Refusal::from_word(word)).collect::<Option<_>>()?;
        Some((statement, RefusedLine { line, text, reasons }))
    };
    let refused = match refused {
        Some(lines) => Some(lines.into_iter().map(line).collect::<Option<_>>()?),
        None => None,
    };
    Some(Cell {
        trials: totals.trials,
        measures: totals
            .measures
            .into_iter()
            .zip(pairings)
            .map(read_measured)
            .collect::<Option<_>>()?,
        timelines: totals.timelines.into_iter().map(timeline).collect(),
        tally: Tally::from_stored(totals.counts)?,
        unsettled_trials: totals.unsettled_trials,
        refused: RefusedLines(refused),
        accounts: read_accounts(accounts, stats),
    })
}

fn stored_cell(cell: &Cell) -> format3::Cell {
    let timeline = |Timeline(periods): &Timeline| {
        periods.iter().map(|period| period.each_ref().map(stored_moments)).collect()
    };
    let line = |(&statement, refused): (&u64, &RefusedLine)| format3::RefusedLine {
        statement,
        line: refused.line,
        text: refused.text.clone(),
        reasons: refused.reasons.iter().map(|reason| reason.word().to_owned()).collect(),
    };
    let (measures, pairings) = cell.measures.iter().map(stored_measured).unzip();
    format3::Cell {
        totals: format2::Cell {
            trials: cell.trials,
            measures,
            timelines: cell.timelines.iter().map(timeline).collect(),
            counts: cell.tally.stored(),
            unsettled_trials: cell.unsettled_trials,
        },
        accounts: stored_accounts(&cell.accounts),
        stats: stored_stats(&cell.accounts),
        pairings,
        refused: cell.refused.0.as_ref().map(|lines| lines.iter().map(line).collect()),
    }
}

fn read_measured(stored: (format1::Measured, format3::Pairing)) -> Option<Measured> {
    match stored {
        (
            format1::Measured::Flag { trials, count, gained, lost },
            format3::Pairing::Flag { unpaired },
        ) => Some(Measured::Flag(Proportion { trials, count, gained, lost, unpaired })),
        (
            format1::Measured::Number { moments, differences, dropped_bits, buckets, extremes },
            format3::Pairing::Number { unpaired, firsts, range },
        ) => Some(Measured::Number(Box::new(Summary {
            moments: read_moments(moments),
            pairs: Pairs {
                differences: read_moments(differences),
                firsts: read_moments(firsts),
                range,
                unpaired: unpaired.map(read_moments),
            },
            histogram: Histogram { dropped_bits, buckets },
            extremes: extremes.map(|ends| ends.map(|(value, trial)| Extreme { value, trial })),
        }))),
        _ => None,
    }
}

fn stored_measured(measured: &Measured) -> (format1::Measured, format3::Pairing) {
    match measured {
        &Measured::Flag(Proportion { trials, count, gained, lost, unpaired }) => (
            format1::Measured::Flag { trials, count, gained, lost },
            format3::Pairing::Flag { unpaired },
        ),
        Measured::Number(summary) => (
            format1::Measured::Number {
                moments: stored_moments(&summary.moments),
                differences: stored_moments(&summary.pairs.differences),
                dropped_bits: summary.histogram.dropped_bits,
                buckets: summary.histogram.buckets.clone(),
                extremes: summary.extremes.map(|ends| ends.map(|end| (end.value, end.trial))),
            },
            format3::Pairing::Number {
                unpaired: summary.pairs.unpaired.each_ref().map(stored_moments),
                firsts: stored_moments(&summary.pairs.firsts),
                range: summary.pairs.range,
            },
        ),
    }
}

fn read_moments(format1::Moments { count, sum, squares }: format1::Moments) -> Moments {
    Moments { count, sum: ExactSum(sum), squares: ExactSum(squares) }
}

fn stored_moments(Moments { count, sum, squares }: &Moments) -> format1::Moments {
    format1::Moments { count: *count, sum: sum.0.clone(), squares: squares.0.clone() }
}
