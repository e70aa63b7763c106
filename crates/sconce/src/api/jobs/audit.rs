//! `audit`.

use sconce_lab::audit;
use serde::{Deserialize, Serialize};

use crate::Error;
use crate::api::answer::Answer;
use crate::api::host::Host;
use crate::api::input::Input;
use crate::api::job::Job;
use crate::api::shared::Playing;
use crate::api::values::Games;

/// Say what is wrong with a game: let players who search play it, and report its flaws
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
#[serde(default)]
#[non_exhaustive]
#[cfg_attr(
    feature = "cli",
    command(after_help = "Example:\n  sconce audit game.toml --html audit.html")
)]
pub struct Audit {
    /// The scenario. It needs no policies and no measures
    #[cfg_attr(feature = "cli", arg(required = true))]
    pub file: Input,
    /// About how many games to play [default: as many as take about a minute on two cores]
    #[cfg_attr(feature = "cli", arg(long, value_name = "N"))]
    pub budget: Option<Games>,
    /// The seed, and changes to the scenario.
    #[cfg_attr(feature = "cli", command(flatten))]
    #[serde(flatten)]
    pub playing: Playing,
}

impl Job for Audit {
    type Report = audit::Audit;

    fn answer(&self, host: &Host) -> Result<Answer<Self::Report>, Error> {
        let draft = self.file.draft(host, &self.playing.set)?;
        host.guard_reports(&draft)?;
        let seed = self.playing.seed_or(draft.check()?.seed, host);
        let mut audit = audit::Audit::of(&draft, seed, self.budget.map(Games::get), &host.control)?;
        audit.file = self.file.as_path().map(|it| it.display().to_string());
        audit.replay.iter_mut().for_each(|sets| drop(sets.splice(..0, self.playing.set.clone())));
        Ok(Answer::of_work(audit.is_partial, audit))
    }
}
