//! What did not go as written: refusals, dropped picks, and fights that `settle` left unfinished.

use indexmap::IndexMap;
use sconce_lab::sim::Cell;
use sconce_rules::{Keyword, grouped};
use sconce_world::Tally;
use serde::Serialize;

use crate::figures::counted;

#[derive(Serialize)]
pub(super) struct Incidents {
    refusals: IndexMap<&'static str, u64>,
    /// `None` where some of the counts were stored before picks were counted.
    picks: Option<u64>,
    dropped_picks: u64,
    unsettled: u64,
    misfit_rolls: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    compelled: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    exhausted_turns: Option<u64>,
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
        compelled: Some(tally.compelled).filter(|&count| count > 0),
        exhausted_turns: Some(tally.exhausted).filter(|&count| count > 0),
        unsettled_trials: None,
    }
}

/// A sentence on the incidents, if there were any.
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
        (tally.compelled > 0).then(|| {
            format!(
                "{} drawn by lot for a player who could not pass",
                counted(tally.compelled, "action")
            )
        }),
        (tally.exhausted > 0)
            .then(|| format!("{} that ran out of picks", counted(tally.exhausted, "turn"))),
    ];
    let incidents: Vec<_> = incidents.into_iter().flatten().collect();
    (!incidents.is_empty()).then(|| format!("In all: {}.", incidents.join("; ")))
}

pub(super) fn of_cells(cells: &[Cell]) -> Option<String> {
    let mut tally = Tally::default();
    cells.iter().for_each(|cell| tally += &cell.tally);
    of_game(&tally)
}
