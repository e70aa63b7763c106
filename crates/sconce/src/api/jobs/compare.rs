//! `compare`.

use std::path::PathBuf;

use sconce_lab::compare::{Comparison, Files, Probe};
use sconce_lab::sim::Study;
use sconce_lab::{Goal, audit, exploit};
use sconce_report::EachTrial;
use sconce_scenario::Problems;
use serde::{Deserialize, Serialize};

use crate::Error;
use crate::api::answer::Answer;
use crate::api::host::Host;
use crate::api::input::Input;
use crate::api::job::{Job, requires};
use crate::api::shared::{Aim, HowMany, Playing};
use crate::api::values::Count;

/// Say what some proposals change: play each file on the same luck, and tell who gains and who loses
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
#[serde(default)]
#[non_exhaustive]
#[cfg_attr(
    feature = "cli",
    command(after_help = "Example:\n  sconce compare now.toml proposed.toml --html proposal.html")
)]
pub struct Compare {
    /// The scenario as it is now, and then as each proposal would make it
    #[cfg_attr(feature = "cli", arg(required = true, value_name = "FILE"))]
    pub files: Vec<Input>,
    /// How many trials to play in each file.
    #[cfg_attr(feature = "cli", command(flatten))]
    #[serde(flatten)]
    pub how_many: HowMany,
    /// Also record each measure in every period
    #[cfg_attr(feature = "cli", arg(long))]
    pub over_time: bool,
    /// Also tell which causes account for each change
    #[cfg_attr(feature = "cli", arg(long))]
    pub explain: bool,
    /// Also write the measures of every trial to this file, as CSV
    #[cfg_attr(feature = "cli", arg(long, value_name = "F"))]
    pub each: Option<PathBuf>,
    /// Also search each file for a loophole, and say whether a proposal opens or closes one
    #[cfg_attr(feature = "cli", arg(long))]
    pub exploit: bool,
    /// Also audit each file, and say which findings a proposal adds or removes
    #[cfg_attr(feature = "cli", arg(long))]
    pub audit: bool,
    /// Who looks for the loophole [default: one player of each of the four largest groups]
    #[cfg_attr(feature = "cli", arg(long, value_name = "NAME"))]
    pub player: Option<String>,
    /// What they want of it. Without this, it is their goal.
    #[cfg_attr(feature = "cli", command(flatten))]
    #[serde(flatten)]
    pub aim: Aim,
    /// The trials that a search or an audit may play in each file
    #[cfg_attr(feature = "cli", arg(long, value_name = "N"))]
    pub budget: Option<Count<{ audit::LEAST_BUDGET }, { exploit::MOST_BUDGET }>>,
    /// The seed, and changes to every file.
    #[cfg_attr(feature = "cli", command(flatten))]
    #[serde(flatten)]
    pub playing: Playing,
}

impl Job for Compare {
    type Report = Comparison;

    fn answer(&self, host: &Host) -> Result<Answer<Comparison>, Error> {
        Ok(self.answer_with_study(host)?.0)
    }
}

impl Compare {
    /// With the study, for a front that looks for a trial to watch.
    #[doc(hidden)]
    pub fn answer_with_study(&self, host: &Host) -> Result<(Answer<Comparison>, Study), Error> {
        let ((mut files, goal, probe), control) = (self.plan(host)?, &host.control);
        if self.each.is_some() {
            EachTrial::expect(&mut files.study);
        }
        let mut comparison =
            files.compare_showing(goal, probe.as_ref(), control, &|so_far, is_last| {
                let answer = || Some(Answer::of_work(true, so_far()).into_any());
                host.listener.offer(&answer, is_last && (self.exploit || self.audit));
            })?;
        if self.audit {
            let budget = self.budget.map(|it| it.get().min(audit::MOST_BUDGET));
            files.audit(&mut comparison, budget, control)?;
        }
        if let Some(path) = &self.each {
            let rows = EachTrial::new(&files.study, &comparison.findings, &comparison.versions);
            host.write_each(path, &rows, !comparison.is_partial)?;
        }
        Ok((Answer::of_work(comparison.is_partial, comparison), files.study))
    }

    fn plan(&self, host: &Host) -> Result<(Files, Goal, Option<Probe>), Error> {
        let (goal, probe, control) =
            (self.how_many.goal_or_default()?, self.probe()?, &host.control);
        let read = |(file, number): (&Input, u32)| {
            let name =
                file.as_path().map_or(format!("scenario {number}"), |it| it.display().to_string());
            Ok((name, file.draft(host, &self.playing.set)?))
        };
        let drafts: Vec<_> =
            self.files.iter().zip(1..).map(read).collect::<Result<_, Problems>>()?;
        host.guard_outputs(drafts.iter().flat_map(|(_, draft)| draft.paths()), &[&self.each])?;
        let seed = |in_file| self.playing.seed_or(in_file, host);
        let mut files = Files::new(drafts, self.over_time, control, seed)?;
        files.study = files.study.explaining(self.explain);
        Ok((files, goal, probe))
    }

    fn probe(&self) -> Result<Option<Probe>, Error> {
        let (player, objective) = (self.player.clone(), self.aim.objective()?);
        let flags = [
            ("--player", player.is_some()),
            ("--maximize or --minimize", objective.is_some()),
            ("--budget", self.budget.is_some() && !self.audit),
        ];
        flags.into_iter().try_for_each(|flag| requires(flag, ("--exploit", self.exploit)))?;
        Ok(self.exploit.then(|| Probe { player, objective, budget: self.budget.map(Count::get) }))
    }
}
