//! `sconce run`.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::disk;
use crate::session::Session;
use clap::Args;
use sconce_lab::Control;
use sconce_report::{Chronicle, Narrator, RunReport, event_json, explain, json};
use sconce_rules::luck::Seed;
use sconce_scenario::{Directory, Draft, Problem, Statement, printable};
use sconce_world::{Game, Strictness};

use super::flags::{Playing, trials};
use super::output::{Output, inputs, real_path};
use super::{Error, Host, Status};

/// Play a scenario once and tell its story
#[derive(Args)]
#[command(after_help = "Example:\n  sconce run rescue.toml --set rules.opening_bonus=2")]
pub(super) struct Run {
    /// The scenario. With --resume it needs only a script
    file: PathBuf,
    /// Replay this trial of `sim`, counted from 1
    #[arg(long, value_name = "N", value_parser = trials, conflicts_with = "resume")]
    trial: Option<u64>,
    /// Leave out the events and the players
    #[arg(long)]
    summary: bool,
    /// Write every event as JSON Lines
    #[arg(long, value_name = "F")]
    events: Option<PathBuf>,
    /// Save the game when the script ends
    #[arg(long, value_name = "F")]
    save: Option<PathBuf>,
    /// Go on from a saved game
    #[arg(long, value_name = "F")]
    resume: Option<PathBuf>,
    #[command(flatten)]
    playing: Playing,
    #[command(flatten)]
    output: Output,
}

impl Run {
    pub fn execute(self, host: &mut Host) -> Result<Status, Error> {
        let draft = Draft::open(&self.file, &self.playing.sets)?;
        // A game may be saved over the file that it was resumed from, but nothing else may.
        let saved = self.save.as_deref().map(real_path);
        let resumed = self.resume.as_deref().filter(|resumed| Some(real_path(resumed)) != saved);
        self.output.prepare(host, inputs(&draft).chain(resumed), &[&self.events, &self.save])?;
        let _lock = self.save.as_deref().map(disk::Lock::take).transpose()?;
        self.playing.on_threads(|| {
            let (session, script) = match &self.resume {
                Some(save) => resume(&draft, save, self.playing.seed)?,
                None => self.fresh(draft)?,
            };
            self.play(host, session, &script)
        })
    }

    fn fresh(&self, draft: Draft) -> Result<(Session, Vec<Statement>), Error> {
        let mut scenario = draft.check()?;
        Game::check_memory(&scenario)?;
        if self.trial.is_some() && self.playing.seed.or(scenario.seed).is_none() {
            let cause = "--trial replays a trial of one study, and this file has no seed";
            return Err(Problem::new(cause)
                .fix("add --seed with the seed that `sim` printed")
                .into());
        }
        let (seed, script) =
            (Seed::Open(self.playing.seed_or(scenario.seed)), std::mem::take(&mut scenario.script));
        Ok((Session::new(draft, Arc::new(scenario), seed, self.trial.unwrap_or(1)), script))
    }

    fn play(
        &self,
        host: &mut Host,
        mut session: Session,
        script: &[Statement],
    ) -> Result<Status, Error> {
        let scenario = Arc::clone(session.game.scenario());
        let prints_story = self.output.prints_text() && !self.summary && !host.is_embedded;
        let has_page = self.output.html.is_some() || host.is_embedded;
        if let Some(title) = scenario.title.as_ref().filter(|_| self.output.prints_text()) {
            writeln!(host.out, "{}\n", printable(title))?;
        }
        let mut audience = Audience {
            names: &scenario.names,
            narrator: Narrator::new(&scenario.names, session.game.read(|house| house.period())),
            story: prints_story.then_some(&mut host.out),
            chronicle: (has_page && !self.summary).then(Chronicle::default),
            events: self.events.as_deref().map(EventFile::create).transpose()?,
            told: false,
            writes_files: self.save.is_some()
                || self.events.is_some()
                || self.output.writes_files(),
            control: &host.control,
            error: None,
        };
        session
            .game
            .listen(prints_story || audience.chronicle.is_some() || audience.events.is_some());

        let strictness =
            if self.trial.is_some() { Strictness::Lenient } else { Strictness::Strict };
        let mut played = script.iter().try_for_each(|statement| {
            let watcher = &mut |game: &mut Game| audience.attend(game);
            // Only a save needs the record, and its hashes take time.
            let played = match self.save {
                Some(_) => session.play(statement, strictness, watcher),
                None => session.game.play(statement, strictness, watcher),
            };
            let _ = audience.attend(&mut session.game);
            played
        });
        let chronicle = audience.leave()?;
        match &self.save {
            Some(path) if played.is_ok() => disk::save_session(&mut session, path)?,
            Some(path) => {
                host.remark(&format!("The run failed, so `{}` was not written.", path.display()))
            }
            // A saved game may still use the rolls that are waiting.
            None if strictness == Strictness::Strict => {
                played = played.and_then(|()| session.game.finish())
            }
            None => {}
        }

        let failure = played.err().map(|failure| explain(&scenario.names, &failure));
        let (trial, summary) = (self.trial, self.summary);
        let report = RunReport {
            trial,
            failure: failure.clone(),
            summary,
            chronicle,
            ..session.into_report()
        };
        let delivered = self.output.deliver(host, report);
        failure.iter().for_each(|failure| host.complain(failure));
        (if failure.is_some() { Status::Failed } else { Status::Done }).once(delivered)
    }
}

/// A saved game, and the script of the file that continues it.
pub(super) fn resume(
    draft: &Draft,
    save: &Path,
    seed: Option<u64>,
) -> Result<(Session, Vec<Statement>), Error> {
    let session = disk::open_session(save)?;
    let (script, seed_in_file) = draft.sequel(session.draft(), session.game.scenario())?;
    check_seed(&session, save, seed.or(seed_in_file))?;
    Ok((session, script))
}

pub(super) fn check_seed(session: &Session, save: &Path, seed: Option<u64>) -> Result<(), Problem> {
    let Some(seed) = seed.filter(|&seed| Seed::Open(seed) != session.seed()) else { return Ok(()) };
    let cause = format!("the game in `{}` was not begun with seed {seed}", save.display());
    Err(Problem::new(cause).fix("leave the seed out: a save keeps its own"))
}

/// Everyone who wants the events of a run.
struct Audience<'a> {
    names: &'a Directory,
    narrator: Narrator<'a>,
    story: Option<&'a mut Box<dyn Write + Send>>,
    chronicle: Option<Chronicle>,
    events: Option<EventFile<'a>>,
    told: bool,
    /// Whether the run must go on when nobody reads its story.
    writes_files: bool,
    control: &'a Control,
    error: Option<Error>,
}

struct EventFile<'a> {
    path: &'a Path,
    file: BufWriter<File>,
}

impl<'a> EventFile<'a> {
    fn create(path: &'a Path) -> Result<Self, Problem> {
        let file = File::create(path).map_err(|error| disk::unwritable(path, &error))?;
        Ok(Self { path, file: BufWriter::new(file) })
    }
}

impl Audience<'_> {
    fn attend(&mut self, game: &mut Game) -> ControlFlow<()> {
        if self.error.is_none() {
            self.error = self.hear(game).err();
        }
        if self.error.is_some() || self.control.is_stopped() {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    }

    fn hear(&mut self, game: &mut Game) -> Result<(), Error> {
        for event in game.take_events() {
            for line in self.narrator.tell(&event) {
                self.print(&line)?;
                self.chronicle.iter_mut().for_each(|chronicle| chronicle.add_line(line.clone()));
            }
            self.chronicle.iter_mut().for_each(|chronicle| chronicle.add_event(&event));
            if let Some(EventFile { path, file }) = &mut self.events {
                let event = event_json(self.names, self.narrator.period(), &event);
                json::line(file, &event).map_err(|error| disk::unwritable(path, &error))?;
            }
        }
        Ok(())
    }

    fn print(&mut self, line: &str) -> io::Result<()> {
        let Some(out) = &mut self.story else { return Ok(()) };
        self.told = true;
        match writeln!(out, "{line}") {
            // The report will meet the same error, once the files are written.
            Err(_) if self.writes_files => self.story = None,
            printed => printed?,
        }
        Ok(())
    }

    fn leave(mut self) -> Result<Chronicle, Error> {
        self.error.take().map_or(Ok(()), Err)?;
        if let Some(EventFile { path, mut file }) = self.events.take() {
            file.flush().map_err(|error| disk::unwritable(path, &error))?;
        }
        if self.told {
            self.print("")?;
        }
        Ok(self.chronicle.unwrap_or_default())
    }
}
