//! Rules that never came into play, of which a comparison can say nothing.

use sconce_scenario::Problems;

use super::comparison::Version;
use crate::Control;
use crate::sim::{Accounts, Findings, Study};

/// Accounts are first kept for this share of the trials, which is enough to see most rules fire.
const FIRST_LOOK: u64 = 32;
const MOST_NAMED: usize = 6;

/// A warning for each proposal that has such rules.
pub(super) fn warnings(
    study: &Study,
    findings: &Findings,
    versions: &[Version],
    control: &Control,
) -> Result<Vec<String>, Problems> {
    let (trials, mut warnings) = (findings.sampled.trials, Vec::new());
    for (cell, version) in versions.iter().enumerate().skip(1).filter(|_| trials > 0) {
        let mut idle = unfired(&findings.sampled.cells[cell].accounts, version);
        let looks = [trials.div_ceil(FIRST_LOOK), trials];
        for look in looks.into_iter().filter(|_| !findings.heading.explains) {
            idle = unfired(&study.accounts(cell, 1..1 + look, control)?, version);
            if idle.is_empty() {
                break;
            }
        }
        let others = idle.len().saturating_sub(MOST_NAMED);
        idle.truncate(MOST_NAMED);
        idle.extend((others > 0).then(|| format!("{others} more")));
        warnings.extend((!idle.is_empty()).then(|| {
            format!(
                "In {}, {} never fired in any trial, so these figures say nothing of that. Check its conditions, and that some policy leads to it.",
                version.name,
                idle.join(" and "),
            )
        }));
    }
    Ok(warnings)
}

/// The lists of steps that did nothing, and the things that this file changes but nobody came by.
fn unfired(accounts: &Accounts, version: &Version) -> Vec<String> {
    let is_within = |key: &str, path: &str| {
        key.to_lowercase()
            .strip_prefix(&path.to_lowercase())
            .is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
    };
    let is_changed =
        |path: &&String| version.changes.iter().any(|change| is_within(&change.key, path));
    let unmet: Vec<_> = accounts
        .met
        .iter()
        .filter(|(_, is_met)| !**is_met)
        .map(|it| it.0)
        .filter(is_changed)
        .collect();
    let lists = accounts.fired.iter().filter(|(_, times)| **times == 0).map(|it| it.0);
    let lists = lists.filter(|list| !unmet.iter().any(|thing| is_within(list, thing)));
    lists.chain(unmet.iter().copied()).map(|path| format!("`{path}`")).collect()
}
