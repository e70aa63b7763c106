//! Whether a proposal gives a clever player more to gain than the present rules do.

use sconce_scenario::{Draft, Problems, Scenario};
use serde::Serialize;

use super::measures::shared_subjects;
use crate::exploit::{Exploit, Question, Search};
use crate::sampling::batches;
use crate::sim::Measured;
use crate::stats::{Interval, Moments};
use crate::{Control, Objective, Subject};

/// How many groups send a player, if none is named.
const MOST_SUBJECTS: usize = 4;
/// Two searches may differ by this share of the larger gain through their own luck.
const SEARCH_MARGIN: f64 = 0.05;

/// What to search for in every file.
#[derive(Clone, Debug, Default)]
pub struct Probe {
    /// Without one, a player of each of the largest groups is tried in turn.
    pub player: Option<String>,
    /// Without one, it is the player's goal.
    pub objective: Option<Objective>,
    /// The trials for each file.
    pub budget: Option<u64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Opening {
    Opens,
    Widens,
    Unchanged,
    Narrows,
    Closes,
}

/// What one player can gain in one file.
pub struct Loophole {
    pub cell: usize,
    pub exploit: Exploit,
    /// The gain here, less the gain in the first file, trial by trial.
    pub change: Interval,
    pub opening: Opening,
}

/// For each player who is tried, a search in each of `drafts`.
pub(super) fn searches<'a>(
    drafts: &[Draft],
    probe: &Probe,
    seed: u64,
    control: &'a Control,
) -> Result<Vec<Vec<Search<'a>>>, Problems> {
    let scenarios = drafts.iter().map(Draft::check).collect::<Result<Vec<_>, _>>()?;
    let largest = || shared_subjects(&scenarios).into_iter().take(MOST_SUBJECTS).map(|it| it.name);
    let players = probe.player.clone().map_or_else(|| largest().collect(), |player| vec![player]);
    let in_each_file = |player: &String| {
        let search = |(draft, scenario): (&Draft, &Scenario)| {
            let subject = Subject::find(scenario, player, probe.player.is_none())?;
            let question = Question {
                player: subject.name,
                objective: probe.objective.clone(),
                budget: probe.budget,
            };
            Search::new(draft, &question, seed, players.len() as u64, control)
        };
        drafts.iter().zip(&scenarios).map(search).collect()
    };
    players.iter().map(in_each_file).collect()
}

/// Stand-ins for some `values` of `measured`, one for every trial. Over all `trials` they have its
/// mean, and that mean is as sure.
fn without_gaps(mut values: Vec<f64>, measured: &Measured, trials: u64) -> Vec<f64> {
    let (mean, weight) = (measured.interval().estimate, trials as f64 / measured.values() as f64);
    for value in values.iter_mut().filter(|_| weight > 1.0) {
        *value = if value.is_finite() { mean + weight * (*value - mean) } else { mean };
    }
    values
}

/// Runs one player's searches, one for each file.
pub(super) fn judge(
    mut searches: Vec<Search<'_>>,
    control: &Control,
) -> Result<Vec<Loophole>, Problems> {
    let found = searches.iter_mut().map(Search::best).collect::<Result<Vec<_>, _>>()?;
    // Each file is offered what was found in the others, so that a lucky search decides nothing.
    let trials = searches.iter().map(Search::fresh_trials).min().unwrap_or(0);
    let mut confirmed = Vec::new();
    for search in &mut searches {
        let policy = search.best_of(&found)?;
        confirmed.push(search.confirm(policy, trials)?);
    }
    let mut changes = vec![Moments::default(); confirmed.len()];
    for run in batches(1..1 + trials, 1 << 20) {
        let gains = |cell: usize| {
            let (exploit, study) = &confirmed[cell];
            let [before, after] = [0, 1].map(|it| {
                let values = study.values(it, run.clone(), control);
                values.map(|values| without_gaps(values, exploit.measured()[it], trials))
            });
            Ok::<Vec<f64>, Problems>(after?.iter().zip(before?).map(|(a, b)| a - b).collect())
        };
        let first = gains(0)?;
        for (cell, change) in changes.iter_mut().enumerate() {
            gains(cell)?.iter().zip(&first).for_each(|(gain, first)| change.add(gain - first));
        }
    }
    let (first_found, first_gain) =
        (confirmed[0].0.is_found(), confirmed[0].0.difference().estimate);
    let (first_policy, first_runs_away) =
        (confirmed[0].0.policy.clone(), confirmed[0].0.runaway.is_some());
    let loophole = |(cell, ((exploit, _), change)): (usize, ((Exploit, _), Moments))| {
        let change = change.interval();
        let margin = SEARCH_MARGIN * first_gain.abs().max(exploit.difference().estimate.abs());
        let [low, high] = [change.low, change.high].map(|end| exploit.direction.sign() * end);
        let (grows, shrinks) = (low.min(high) > margin, low.max(high) < -margin);
        let opening = match (first_found, exploit.is_found()) {
            _ if exploit.runaway.is_some() && !first_runs_away => Opening::Opens,
            _ if exploit.runaway.is_none() && first_runs_away => Opening::Closes,
            // A higher wage for the same work is no new way to play.
            (true, true) if exploit.policy == first_policy => Opening::Unchanged,
            (false, true) if grows => Opening::Opens,
            (true, true) if grows => Opening::Widens,
            (true, true) if shrinks => Opening::Narrows,
            (true, false) if shrinks => Opening::Closes,
            _ => Opening::Unchanged,
        };
        Loophole { cell, exploit, change, opening }
    };
    Ok(confirmed.into_iter().zip(changes).enumerate().map(loophole).collect())
}
