//! What a reader must know before trusting a result, in the same words for every job.

use std::collections::BTreeSet;

use indexmap::IndexMap;
use sconce_lab::RefusedLine;
use sconce_lab::duel::Caveat;
use sconce_lab::sim::{Cell, Findings, Heading};
use sconce_rules::{Keyword, Refusal, grouped};

use crate::figures::counted;

const MOST_LINES: usize = 10;

pub(super) fn of_partial(is_partial: bool) -> Option<String> {
    is_partial
        .then(|| "PARTIAL: the work was interrupted, and this is the result so far.".to_owned())
}

pub(super) fn of_findings(findings: &Findings) -> Vec<String> {
    of_study(&findings.heading, &findings.sampled.cells)
}

pub(super) fn of_study(heading: &Heading, cells: &[Cell]) -> Vec<String> {
    let sum = |count: &dyn Fn(&Cell) -> u64| cells.iter().map(count).sum::<u64>();
    let (mut warnings, trials) = (heading.warnings.clone(), sum(&|cell| cell.trials));
    let refused = cells.iter().flat_map(|cell| cell.refused.iter());
    warnings.extend(of_refused(refused, "is refused in every trial", cells.len()));
    warnings.extend(of_unsettled(sum(&|cell| cell.unsettled_trials), trials));
    for (place, (name, _)) in heading.measures.iter().enumerate() {
        let missing = trials - sum(&|cell| cell.measures[place].values());
        warnings.extend((missing > 0).then(|| {
            format!(
                "{name} has no value in {} of {}, as after a division by zero. Its figures leave those out.",
                grouped(missing),
                counted(trials, "trial")
            )
        }));
    }
    warnings
}

/// `lines` has a line once for each of the `cells` in which it meets this `fate`.
pub(super) fn of_refused<'a>(
    lines: impl Iterator<Item = &'a RefusedLine>,
    fate: &str,
    cells: usize,
) -> Vec<String> {
    let mut counts: IndexMap<_, (u64, BTreeSet<Refusal>)> = IndexMap::new();
    for RefusedLine { line, text, reasons } in lines {
        let (count, all_reasons) = counts.entry((line, text)).or_default();
        *count += 1;
        all_reasons.extend(reasons);
    }
    let mut warnings = Vec::new();
    for ((line, text), &(count, ref reasons)) in counts.iter().take(MOST_LINES) {
        let reasons = Vec::from_iter(reasons.iter().map(|reason| reason.word())).join(" or ");
        let within = match count < cells as u64 {
            true => format!(" in {} of {} variants", grouped(count), grouped(cells)),
            false => String::new(),
        };
        warnings.push(format!(
            "Line {line}, `{text}`, {fate}{within} ({reasons}), and is then skipped."
        ));
    }
    let more = counts.len().saturating_sub(MOST_LINES) as u64;
    warnings
        .extend((more > 0).then(|| format!("The same goes for {}.", counted(more, "more line"))));
    warnings
}

pub(super) fn of_unsettled(unsettled: u64, trials: u64) -> Option<String> {
    (unsettled > 0).then(|| {
        format!(
            "In {} of {}, `settle` or `next until` hit its bound before its end had come.",
            grouped(unsettled),
            counted(trials, "trial")
        )
    })
}

pub(super) fn of_duels(caveats: &[Caveat]) -> Vec<String> {
    let warning = |caveat: &Caveat| match caveat {
        Caveat::Unused(thing) => format!(
            "Nobody uses {thing} in a duel, so only its traits count. To count that, give \
            `sconce solve` or `sconce sim` a scenario with a policy that uses it."
        ),
        Caveat::Unfollowed(policy) => format!(
            "Nobody follows the policy {policy} in a duel. To count it, give `sconce solve` or \
            `sconce sim` a scenario of the fight."
        ),
        Caveat::Checked(warning) => warning.clone(),
    };
    caveats.iter().map(warning).collect()
}
