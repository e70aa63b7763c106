//! What did not go as written: refusals, dropped picks, and fights that `settle` left unfinished.

use indexmap::IndexMap;
use sconce_lab::sim::{Cell, Findings};
use sconce_rules::{Keyword, grouped};
use sconce_world::Tally;
use serde::Serialize;

use crate::figures::counted;

pub(super) const INTERRUPTED: &str =
    "PARTIAL: the work was interrupted, and this is the result so far.";

#[derive(Serialize)]
pub(super) struct Incidents {
    refusals: IndexMap<&'static str, u64>,
    /// `None` where some of the counts were stored before picks were counted.
    picks: Option<u64>,
    dropped_picks: u64,
    unsettled: u64,
    misfit_rolls: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unsettled_trials: Option<u64>,
}

pub(super) fn json(tally: &Tally) -> Incidents {
    Incidents {
        refusals: tally.refusals().map(|(reason, count)| (reason.word(), count)).collect(),
        picks: tally.picks(),
        dropped_picks: tally.dropped,
        unsettled: tally.unsettled,
        misfit_rolls: tally.misfits,
        unsettled_trials: None,
    }
}

/// A sentence on the trials in which the measure called `name` had no value, if there were any.
pub(super) fn of_missing(name: &str, values: u64, trials: u64) -> Option<String> {
    (values < trials).then(|| {
        format!(
            "{name} has no value in {} of {}, as after a division by zero. Its figures leave those out.",
            grouped(trials - values),
            counted(trials, "trial")
        )
    })
}

/// The same, for the measure at `place` in all of `cells`.
pub(super) fn of_missing_in(cells: &[Cell], place: usize, name: &str) -> Option<String> {
    let values = cells.iter().map(|cell| cell.measures[place].values()).sum();
    of_missing(name, values, cells.iter().map(|cell| cell.trials).sum())
}

/// What a reader must know of a study's trials before trusting its figures.
pub(super) fn warnings(findings: &Findings) -> impl Iterator<Item = String> {
    let (cells, measures) = (&findings.sampled.cells, findings.heading.measures.iter().enumerate());
    let missing = measures.filter_map(|(place, (name, _))| of_missing_in(cells, place, name));
    of_unsettled(cells).into_iter().chain(missing)
}

/// A sentence on the refusals, dropped picks and forced rolls that did not fit, if there were any.
pub(super) fn of_game(tally: &Tally) -> Option<String> {
    let reasons: Vec<_> = tally
        .refusals()
        .map(|(reason, count)| format!("{} {}", grouped(count), reason.word()))
        .collect();
    let refusals = tally.refusals().map(|(_, count)| count).sum();
    let incidents = [
        (refusals > 0)
            .then(|| format!("{} ({})", counted(refusals, "refusal"), reasons.join(", "))),
        (tally.dropped > 0).then(|| match tally.picks() {
            Some(picks) => {
                format!("{} of {} dropped", grouped(tally.dropped), counted(picks, "pick"))
            }
            None => counted(tally.dropped, "dropped pick"),
        }),
        (tally.misfits > 0)
            .then(|| format!("{} that did not fit", counted(tally.misfits, "forced roll"))),
    ];
    let incidents: Vec<_> = incidents.into_iter().flatten().collect();
    (!incidents.is_empty()).then(|| format!("In all: {}.", incidents.join("; ")))
}

pub(super) fn of_cells(cells: &[Cell]) -> Option<String> {
    let mut tally = Tally::default();
    cells.iter().for_each(|cell| tally += &cell.tally);
    of_game(&tally)
}

pub(super) fn of_unsettled(cells: &[Cell]) -> Option<String> {
    let sum = |count: fn(&Cell) -> u64| cells.iter().map(count).sum::<u64>();
    let (unsettled, trials) = (sum(|cell| cell.unsettled_trials), sum(|cell| cell.trials));
    (unsettled > 0).then(|| {
        format!(
            "In {} of {}, `settle` or `next until` hit its bound before its end had come.",
            grouped(unsettled),
            counted(trials, "trial")
        )
    })
}
