//! What did not go as written: refusals, dropped picks, and fights that `settle` left unfinished.

use sconce_lab::sim::Cell;
use sconce_rules::{Keyword, grouped};
use sconce_world::Tally;
use serde_json::{Value, json};

use crate::figures::counted;

pub(super) fn json(tally: &Tally) -> Value {
    json!({
        "refusals": tally.refusals().map(|(reason, count)| (reason.word(), count)).collect::<Value>(),
        "dropped_picks": tally.dropped,
        "unsettled": tally.unsettled,
        "misfit_rolls": tally.misfits,
    })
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
        (tally.dropped > 0).then(|| counted(tally.dropped, "dropped pick")),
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
            "In {} of {}, `settle` hit its bound with someone still In Combat.",
            grouped(unsettled),
            counted(trials, "trial")
        )
    })
}
