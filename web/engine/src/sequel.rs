//! What an answer lets the visitor do next.

use sconce::api::{Control, Exploit as Search, InMemory};
use sconce_lab::compare::Comparison;
use sconce_lab::exploit::Exploit;
use sconce_lab::sim::Study;
use sconce_scenario::{Draft, toml_key};
use serde::Serialize;
use serde_json::Value;

use crate::failure::Failure;

/// How many trials are played again in search of one that is worth watching.
const MOST_TRIED: u64 = 40;

#[derive(Default, Serialize)]
pub struct Sequel {
    /// The TOML that, laid over the scenario, gives a player the policy that a search found.
    adoption: Option<String>,
    /// A trial of a comparison that goes the way of its largest change.
    example: Option<Example>,
}

#[derive(Serialize)]
struct Example {
    trial: u64,
    measure: String,
}

impl Sequel {
    pub fn of_search(found: &Exploit, search: &Search, files: &InMemory) -> Result<Self, Failure> {
        let Some(path) = search.file.as_path() else { return Ok(Self::default()) };
        let scenario = Draft::open(files, path, &search.playing.set)?.check()?;
        let name = Value::from(format!("exploit of {}", found.subject.entry));
        let line = |line| format!("  {},\n", Value::String(line));
        let lines: String = found.policy_of_entry(&scenario).into_iter().map(line).collect();
        let entry = toml_key(&found.subject.entry);
        let toml =
            format!("[policies]\n{name} = [\n{lines}]\n\n[players.{entry}]\npolicy = {name}\n");
        Ok(Self { adoption: Some(toml), example: None })
    }

    pub fn of_comparison(comparison: &Comparison, study: &Study) -> Result<Self, Failure> {
        let Comparison { effects, findings, .. } = comparison;
        let Some(lead) = effects.first().filter(|effect| effect.is_clear()) else {
            return Ok(Self::default());
        };
        for trial in 1..=findings.sampled.trials.min(MOST_TRIED) {
            let cells = study.play(trial..trial + 1, &Control::default())?.sampled.cells;
            let [before, after] =
                [0, lead.cell].map(|cell| cells[cell].measures[lead.measure].interval().estimate);
            if (after - before) * lead.difference.estimate > 0.0 {
                let measure = findings.heading.measures[lead.measure].0.clone();
                return Ok(Self { adoption: None, example: Some(Example { trial, measure }) });
            }
        }
        Ok(Self::default())
    }
}
