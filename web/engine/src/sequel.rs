//! What an answer lets the visitor do next.

use sconce::api::{self, Control, InMemory, Input, Playing};
use sconce_lab::audit::{Audit, Flaw};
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
    adoptions: Vec<Adoption>,
    /// The overrides with which `run` plays a trial of an audit.
    replay: Option<Vec<String>>,
    /// A trial of a comparison that goes the way of its largest change.
    example: Option<Example>,
}

/// The TOML that, laid over the scenario, gives a player the policy that a search found.
#[derive(Serialize)]
struct Adoption {
    player: String,
    toml: String,
}

#[derive(Serialize)]
struct Example {
    trial: u64,
    measure: String,
}

fn adoptions<'a>(
    searches: impl Iterator<Item = &'a Exploit>,
    (file, playing): (&Input, &Playing),
    files: &InMemory,
) -> Result<Vec<Adoption>, Failure> {
    let Some(path) = file.as_path() else { return Ok(Vec::new()) };
    let scenario = Draft::open(files, path, &playing.set)?.check()?;
    let adoption = |found: &Exploit| {
        let name = Value::from(format!("exploit of {}", found.subject.entry));
        let line = |line| format!("  {},\n", Value::String(line));
        let lines: String = found.policy_of_entry(&scenario).into_iter().map(line).collect();
        let entry = toml_key(&found.subject.entry);
        let toml =
            format!("[policies]\n{name} = [\n{lines}]\n\n[players.{entry}]\npolicy = {name}\n");
        Adoption { player: found.subject.name.clone(), toml }
    };
    Ok(searches.filter(|it| it.is_found()).map(adoption).collect())
}

impl Sequel {
    pub fn of_search(
        found: &Exploit,
        job: &api::Exploit,
        files: &InMemory,
    ) -> Result<Self, Failure> {
        let adoptions = adoptions([found].into_iter(), (&job.file, &job.playing), files)?;
        Ok(Self { adoptions, ..Self::default() })
    }

    pub fn of_audit(audit: &Audit, job: &api::Audit, files: &InMemory) -> Result<Self, Failure> {
        let loopholes = audit.findings.iter().filter_map(|it| match &it.flaw {
            Flaw::Loophole(found) => Some(&**found),
            _ => None,
        });
        let adoptions = adoptions(loopholes, (&job.file, &job.playing), files)?;
        Ok(Self { adoptions, replay: audit.replay.clone(), example: None })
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
                return Ok(Self { example: Some(Example { trial, measure }), ..Self::default() });
            }
        }
        Ok(Self::default())
    }
}
