//! `replay`.

use std::path::PathBuf;

use sconce_report::{ReplayReport, RunReport};
use sconce_scenario::Problem;
use serde::{Deserialize, Serialize};

use crate::api::answer::Answer;
use crate::api::audience::Audience;
use crate::api::host::Host;
use crate::api::job::Job;
use crate::session::Scene;
use crate::{Error, ErrorKind};

/// Play a saved game again, and confirm that its record leads to its state
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
#[serde(default)]
#[non_exhaustive]
#[cfg_attr(feature = "cli", command(after_help = "Example:\n  sconce replay game.sconce"))]
pub struct Replay {
    /// The save
    #[cfg_attr(feature = "cli", arg(value_name = "F"))]
    pub file: PathBuf,
    /// Check sealed dice against the hash that was published at the start
    #[cfg_attr(feature = "cli", arg(long, value_name = "HEX"))]
    pub hash: Option<String>,
    /// Leave out the story and the players
    #[cfg_attr(feature = "cli", arg(long))]
    pub summary: bool,
}

impl Job for Replay {
    type Report = ReplayReport;

    fn answer(&self, host: &Host) -> Result<Answer<ReplayReport>, Error> {
        let published = self.hash.as_deref().map(digits).transpose()?;
        host.guard_outputs([self.file.as_path()], &[])?;
        let mut session = host.open_save(&self.file)?;
        let mut audience = Audience::new(host, session.game.scenario(), 1, self.summary);
        let verdict = session.replay(audience.is_listening(), &mut |scene| match scene {
            Scene::Played(game) => audience.hear(game),
            Scene::Undone { text, game } => audience.hear_undo(text, game),
        })?;
        let (entries, seal) = (session.record().len(), session.seal());
        let (summary, chronicle) = (self.summary, audience.finish()?);
        let saved = RunReport { summary, chronicle, ..session.into_report() };
        let report = ReplayReport { saved, entries, verdict, seal, published };
        let faults = report.faults().into_iter().map(|fault| Error::new(ErrorKind::Failed, fault));
        Ok(Answer::unless(faults.collect(), report))
    }
}

fn digits(hash: &str) -> Result<String, Problem> {
    let hash = hash.trim().to_ascii_lowercase();
    if hash.len() != 64 || !hash.bytes().all(|digit| digit.is_ascii_hexdigit()) {
        let problem = Problem::new(format!("invalid value `{hash}` for --hash"));
        return Err(problem.fix("give all 64 hexadecimal digits"));
    }
    Ok(hash)
}
