//! `run`.

use std::path::PathBuf;

use sconce_report::{RunReport, Viewer, explain};
use sconce_rules::PlayerId;
use sconce_rules::luck::Seed;
use sconce_scenario::{Draft, Place, Problem, Source, Statement};
use sconce_world::{Fault, Strictness};
use serde::{Deserialize, Serialize};

use crate::api::answer::Answer;
use crate::api::audience::Audience;
use crate::api::host::Host;
use crate::api::input::Input;
use crate::api::job::{Job, exclusive};
use crate::api::shared::Playing;
use crate::api::values::Trials;
use crate::session::Session;
use crate::{Error, ErrorKind};

/// Play a scenario once and tell its story
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
#[serde(default)]
#[non_exhaustive]
#[cfg_attr(
    feature = "cli",
    command(after_help = "Example:\n  sconce run rescue.toml --set rules.opening_bonus=2")
)]
pub struct Run {
    /// The scenario. With --resume it needs only a script
    pub file: Input,
    /// Replay this trial of `sim`, counted from 1
    #[cfg_attr(feature = "cli", arg(long, value_name = "N"))]
    pub trial: Option<Trials>,
    /// Tell the story as this player saw it
    #[cfg_attr(feature = "cli", arg(long = "as", value_name = "PLAYER"))]
    #[serde(rename = "as")]
    pub viewer: Option<String>,
    /// Leave out the events and the players
    #[cfg_attr(feature = "cli", arg(long))]
    pub summary: bool,
    /// Write every event as JSON Lines
    #[cfg_attr(feature = "cli", arg(long, value_name = "F"))]
    pub events: Option<PathBuf>,
    /// Save the game when the script ends
    #[cfg_attr(feature = "cli", arg(long, value_name = "F"))]
    pub save: Option<PathBuf>,
    /// Go on from a saved game
    #[cfg_attr(feature = "cli", arg(long, value_name = "F"))]
    pub resume: Option<PathBuf>,
    /// The seed, and changes to the scenario.
    #[cfg_attr(feature = "cli", command(flatten))]
    #[serde(flatten)]
    pub playing: Playing,
}

impl Job for Run {
    type Report = RunReport;

    fn answer(&self, host: &Host) -> Result<Answer<RunReport>, Error> {
        exclusive(("--trial", self.trial.is_some()), ("--resume", self.resume.is_some()))?;
        exclusive(("--as", self.viewer.is_some()), ("--events", self.events.is_some()))?;
        let draft = self.file.draft(host, &self.playing.set)?;
        // A game may be saved over the file that it was resumed from, but nothing else may.
        let resumed = self.resume.as_deref().filter(|resumed| {
            self.save.as_ref().is_none_or(|save| !host.files.is_same(save, resumed))
        });
        host.guard_outputs_of_game(
            draft.paths().chain(resumed),
            &[&self.events, &self.save],
            self.resume.as_deref(),
        )?;
        let _lock = self.save.as_deref().map(|path| host.lock(path)).transpose()?;
        let (session, script) = match &self.resume {
            Some(save) => {
                let session = host.open_save(save)?;
                let script =
                    session.sequel(&draft, &save.to_string_lossy(), self.playing.seed())?;
                (session, script)
            }
            None => self.begin(host, draft)?,
        };
        self.play(host, session, &script)
    }
}

impl Run {
    fn begin(&self, host: &Host, draft: Draft) -> Result<(Session, Vec<Statement>), Error> {
        let seed = |in_file: Option<u64>| {
            if self.trial.is_some() && self.playing.seed().or(in_file).is_none() {
                let cause = "--trial replays a trial of one study, and this file has no seed";
                return Err(Problem::new(cause).fix("add --seed with the seed that `sim` printed"));
            }
            Ok(Seed::Open(self.playing.seed_or(in_file, host)))
        };
        Ok(Session::begin(draft, self.trial.map_or(1, Trials::get), seed)?)
    }

    fn play(
        &self,
        host: &Host,
        mut session: Session,
        script: &[Statement],
    ) -> Result<Answer<RunReport>, Error> {
        let (period, warnings) = (session.period(), session.game.scenario().warnings_in_brief());
        let mut audience = Audience::new(host, session.game.scenario(), period, self.summary);
        let find = |name: &str| {
            session
                .game
                .scenario()
                .names
                .players
                .one(name, &Place::whole(&Source::new("--as", name)))
        };
        let viewer = self.viewer.as_deref().map(find).transpose()?;
        let viewer = viewer.map_or(Viewer::Referee, |it| Viewer::Player(PlayerId(it)));
        audience.tell_to(viewer, period);
        if let Some(path) = &self.events {
            audience.write_events_to(path)?;
        }
        session.game.listen(audience.is_listening());
        host.listener.watch(&mut session.game);
        let writes_files =
            self.save.is_some() || self.events.is_some() || !host.report_files.is_empty();
        // With no file to write, a run that nobody reads on in has no purpose.
        let is_over =
            |audience: &Audience| audience.has_failed() || audience.has_left() && !writes_files;
        let strictness =
            if self.trial.is_some() { Strictness::Lenient } else { Strictness::Strict };
        let is_saved = self.save.is_some();
        let mut played = audience.attend(&mut session, is_over, |session, watcher| {
            script.iter().try_for_each(|statement| {
                // Only a save needs the record, and its hashes take time.
                let played = match is_saved {
                    true => session.play(statement, strictness, watcher),
                    false => session.game.play(statement, strictness, watcher),
                };
                let _ = watcher(&mut session.game);
                played
            })
        });
        if audience.has_left() && !writes_files {
            return Err(Error::new(ErrorKind::Interrupted, Problem::new("nobody read the story")));
        }
        let chronicle = audience.finish()?;
        match &self.save {
            Some(path) if played.is_ok() => drop(host.write_save(&mut session, path)?),
            Some(path) => {
                host.remark(&format!("The run failed, so `{}` was not written.", path.display()));
            }
            // A saved game may still use the rolls that are waiting.
            None if strictness == Strictness::Strict => {
                played = played.and_then(|()| session.game.finish());
            }
            None => {}
        }

        let is_partial = host.control.is_stopped()
            && played.as_ref().is_err_and(|it| matches!(it.fault, Fault::Stopped));
        let failure = played.err().filter(|_| !is_partial);
        let failure = failure.map(|failure| explain(session.game.scenario(), &failure));
        let faults = failure.iter().map(|it| Error::new(ErrorKind::Failed, it.clone())).collect();
        let (trial, summary) = (self.trial.map(Trials::get), self.summary);
        let report = RunReport {
            trial,
            failure,
            summary,
            chronicle,
            warnings,
            viewer,
            is_partial,
            ..session.into_report()
        };
        Ok(if is_partial { Answer::of_work(true, report) } else { Answer::unless(faults, report) })
    }
}
