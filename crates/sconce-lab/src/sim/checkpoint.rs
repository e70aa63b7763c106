//! Checkpoints: the findings so far, from which a study can be taken up.

use std::time::Duration;

use sconce_rules::grouped;
use sconce_scenario::{Problem, Problems};
use sconce_store::{self as store, Format, Kind, format1, format2, format3};
use sha2::{Digest, Sha256};

use super::findings::Findings;
use super::stored::{stored_findings, unsound};
use super::study::Study;
use crate::{Control, Goal};

#[derive(Clone, Debug)]
pub struct Checkpoint {
    /// The `--target-error` that the study was playing towards.
    target_error: Option<f64>,
    pub findings: Findings,
}

impl Checkpoint {
    pub fn from_bytes(name: &str, bytes: &[u8]) -> Result<Self, Problem> {
        let payload = store::open(Kind::Checkpoint, name, bytes)?;
        let (target_error, findings) = match payload.format {
            Format::One => {
                let format1::Checkpoint { target_error, findings } = payload.decode()?;
                (target_error, findings.into())
            }
            Format::Two => {
                let format2::Checkpoint { target_error, findings } = payload.decode()?;
                (target_error, findings.into())
            }
            Format::Three => {
                let format3::Checkpoint { target_error, findings } = payload.decode()?;
                (target_error, findings)
            }
        };
        let findings = Findings::from_stored(findings)
            .filter(Findings::is_sound)
            .ok_or_else(|| unsound(name))?;
        Ok(Self { target_error, findings })
    }

    /// Takes the place of `blank`, if playing on from here ends as a plain run to `goal` would.
    pub fn take_up(self, name: &str, blank: &Findings, goal: Goal) -> Result<Findings, Problem> {
        let sampled = &self.findings.sampled;
        let other_shard = (sampled.first_trial != blank.sampled.first_trial)
            .then(|| "it is of another shard".to_owned());
        if let Some(difference) = blank.heading.difference(&self.findings.heading).or(other_shard) {
            let cause = format!("`{name}` is the checkpoint of a different study: {difference}");
            return Err(Problem::new(cause).fix("give this study a checkpoint of its own"));
        }
        let overshoots = match goal {
            Goal::Trials(trials) => sampled.trials > trials,
            Goal::Error(error) => {
                self.target_error.is_none_or(|earlier| earlier < error)
                    && sampled.trials > crate::sampling::FIRST_LOOK
                    && sampled.trials_for(error) <= sampled.trials as f64
            }
        };
        if overshoots {
            let trials = sampled.trials;
            let cause = format!(
                "`{name}` already holds {} trials, which is more than were asked for",
                grouped(trials)
            );
            return Err(Problem::new(cause)
                .fix(format!("ask for --trials {trials} or more, or use another checkpoint")));
        }
        Ok(Findings { heading: blank.heading.clone(), ..self.findings })
    }
}

impl Study {
    /// Formats 1 and 2 left the files of `amend from` out of a fingerprint. Gives a checkpoint that
    /// differs only in this the fingerprint of today, and tells whether it had to.
    pub fn migrate(&self, checkpoint: &mut Checkpoint) -> bool {
        let (mut hasher, stored) = (Sha256::new(), &mut checkpoint.findings.heading.fingerprint);
        self.draft.describe_as_in_format_2(&mut |bytes| hasher.update(bytes));
        let present = self.heading().fingerprint;
        hasher.finalize().as_slice() == stored && std::mem::replace(stored, present) != present
    }

    /// As [`Study::play_on`], giving `keep` a checkpoint of the findings as they grow.
    pub fn play_on_storing(
        &self,
        findings: &mut Findings,
        goal: Goal,
        keep: &dyn Fn(&[u8]) -> Result<(), Problem>,
        control: &Control,
    ) -> Result<bool, Problems> {
        let target_error = if let Goal::Error(error) = goal { Some(error) } else { None };
        let write = |sampled: &_| {
            let findings = stored_findings(self.heading(), sampled);
            let checkpoint = format3::Checkpoint { target_error, findings };
            keep(&store::pack(Kind::Checkpoint, Format::Three, &checkpoint))
        };
        let mut due = control.now();
        let finished = findings.sampled.play_on(self, goal, control, |sampled| {
            let start = control.now();
            // Midway through a round there is less to show, so its end is worth a short wait.
            let wait = Duration::from_secs(if sampled.unfinished.is_some() { 2 } else { 0 });
            if start >= due + wait {
                write(sampled)?;
                // Storing takes a twentieth of the time at most.
                due = start + Duration::from_millis(200).max(20 * (control.now() - start));
            }
            Ok(())
        })?;
        write(&findings.sampled)?;
        Ok(finished)
    }
}
