//! All that a job is handed from outside.

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use sconce_lab::Control;
use sconce_report::EachTrial;
use sconce_scenario::{Draft, Problem, Problems};
use sconce_store::{CHECKSUM, Kind};

use super::answer::Answer;
use super::storage::{Access, Destination, Lock, Storage, unwritable};
use crate::session::Session;

/// The files, the clock and the entropy of the program that asks, and its ways to watch and stop.
#[derive(Clone)]
#[non_exhaustive]
pub struct Host {
    /// Where every path of a request leads.
    pub files: Arc<dyn Storage>,
    /// Gives bits that nobody can foresee, for fresh seeds and sealed dice.
    pub entropy: fn() -> [u8; 32],
    /// Gives the time since some fixed moment.
    pub clock: fn() -> Duration,
    /// Gives the most memory that the program has held, in bytes, if that is known.
    pub peak_memory: fn() -> Option<u64>,
    /// Shows the progress of long work, and stops it.
    pub control: Arc<Control>,
    /// Hears what a job says while it works.
    pub listener: Arc<dyn Listener>,
    /// Whether the report of a game keeps the start of its story, as a page needs.
    pub keeps_story: bool,
    /// Where the front will write the report. A job refuses to start if that would do harm.
    pub report_files: Vec<PathBuf>,
}

/// Hears what a job says while it works. By default, nothing is heard.
pub trait Listener: Send + Sync {
    /// Takes something that the user should know, which is not a part of the result.
    fn remark(&self, _remark: &str) {}

    /// Whether to be told the story of a game as it is played.
    fn wants_story(&self) -> bool {
        false
    }

    /// Takes the next line of the story, or asks for no more.
    fn story(&self, _line: &str) -> ControlFlow<()> {
        ControlFlow::Continue(())
    }

    /// Sees the game whose story is told: at its start, and after each statement and period.
    #[doc(hidden)]
    fn watch(&self, _game: &mut sconce_world::Game) {}

    /// Is offered the answer so far of a study or a comparison, which is made only if it asks.
    /// After the last offer before a search, there is no other for long.
    #[doc(hidden)]
    fn offer(&self, _so_far: &dyn Fn() -> Option<Answer>, _is_before_a_search: bool) {}
}

impl Listener for () {}

impl Host {
    /// A host that nobody listens to.
    pub fn new(
        files: Arc<dyn Storage>,
        entropy: fn() -> [u8; 32],
        clock: fn() -> Duration,
    ) -> Self {
        Self {
            files,
            entropy,
            clock,
            peak_memory: || None,
            control: Arc::new(Control::with_clock(clock)),
            listener: Arc::new(()),
            keeps_story: true,
            report_files: Vec::new(),
        }
    }

    /// A seed of 48 bits, which is short enough to retype and for JavaScript to hold exactly.
    pub(crate) fn fresh_seed(&self) -> u64 {
        (self.entropy)()[..6].iter().fold(0, |seed, &byte| seed << 8 | u64::from(byte))
    }

    pub(crate) fn remark(&self, remark: &str) {
        self.listener.remark(remark);
    }

    /// Says that those of these `flags` that were given have nothing to act on.
    pub(crate) fn remark_on_exact(&self, flags: &[(&str, bool)]) {
        for (flag, _) in flags.iter().filter(|(_, is_given)| *is_given) {
            self.remark(&format!("{flag} changes nothing here: the result is exact, not sampled."));
        }
    }

    /// Makes sure, before the work starts, that the reports and the job's own `outputs` can be
    /// written, and that none of them would replace a save, one of the `inputs` or another of them.
    pub(crate) fn guard_outputs<'a>(
        &'a self,
        inputs: impl IntoIterator<Item = &'a Path>,
        outputs: &[&'a Option<PathBuf>],
    ) -> Result<(), Problem> {
        self.guard_outputs_of_game(inputs, outputs, None)
    }

    /// The same for a game, whose `own_save` may be among the outputs.
    pub(crate) fn guard_outputs_of_game<'a>(
        &'a self,
        inputs: impl IntoIterator<Item = &'a Path>,
        outputs: &[&'a Option<PathBuf>],
        own_save: Option<&Path>,
    ) -> Result<(), Problem> {
        let mut needed: Vec<&Path> = inputs.into_iter().collect();
        for path in self.report_files.iter().chain(outputs.iter().copied().flatten()) {
            if path == Path::new("-") {
                let problem = Problem::new("only --csv takes `-` for standard output");
                return Err(problem.fix("give a file, or /dev/stdout"));
            }
            let destination = self.files.probe(path).map_err(|error| unwritable(path, &error))?;
            if needed.iter().any(|other| self.files.is_same(path, other)) {
                let name = path.display();
                let cause =
                    format!("`{name}` would be overwritten while this command still needs it");
                return Err(Problem::new(cause).fix("give each output a path of its own"));
            }
            if own_save.is_none_or(|own| !self.files.is_same(path, own)) {
                self.files.refuse_save(path)?;
            }
            needed.extend((destination == Destination::File).then_some(path.as_path()));
        }
        Ok(())
    }

    /// [`Host::guard_outputs`] for a job that reads one scenario and writes only its report.
    pub(crate) fn guard_reports(&self, draft: &Draft) -> Result<(), Problem> {
        self.guard_outputs(draft.paths(), &[])
    }

    /// The right to write `path`, until it is dropped.
    pub(crate) fn lock(&self, path: &Path) -> Result<Box<dyn Send>, Problem> {
        let name = path.display();
        match self.files.lock(path).map_err(|error| unwritable(path, &error))? {
            Lock::Held(right) => Ok(right),
            Lock::Taken => Err(Problem::new(format!("`{name}` is in use by another Sconce"))
                .fix("close that one first, or save to another file")),
            Lock::Unsupported(error) => {
                self.remark(&format!(
                    "warning: `{name}` cannot be locked: {error}. See that nothing else writes it."
                ));
                Ok(Box::new(()))
            }
        }
    }

    /// Writes the rows of `--each`, unless the study that they come from was stopped.
    pub(crate) fn write_each(
        &self,
        path: &Path,
        rows: &EachTrial<'_>,
        is_finished: bool,
    ) -> Result<(), Problems> {
        if !is_finished {
            self.remark(&format!(
                "The study is unfinished, so `{}` was not written.",
                path.display()
            ));
            return Ok(());
        }
        let failed = |error| unwritable(path, &error);
        let mut output = self.files.begin(path, Access::Usual)?;
        rows.write(&mut output, &self.control)?.map_err(failed)?;
        Ok(output.finish().map_err(failed)?)
    }

    pub(crate) fn open_save(&self, path: &Path) -> Result<Session, Problems> {
        let bytes = self.files.read_stored(Kind::Save, path)?;
        let mut session = Session::from_bytes(&path.to_string_lossy(), &bytes)?;
        session.stored_as = Some(checksum(&bytes));
        Ok(session)
    }

    /// Fails if `path` holds anything but the save that `session` was last read from or written to.
    pub(crate) fn refuse_changed(&self, session: &Session, path: &Path) -> Result<(), Problem> {
        let present = self.files.checksum_of(path).map_err(|error| unwritable(path, &error))?;
        if present.is_some() && present != session.stored_as {
            let cause =
                format!("something else has changed `{}`, so it was not written", path.display());
            return Err(Problem::new(cause).fix("open it again, and repeat what has had no answer"));
        }
        Ok(())
    }

    /// Writes a save that replaces no other game, and returns its checksum.
    pub(crate) fn write_save(
        &self,
        session: &mut Session,
        path: &Path,
    ) -> Result<Vec<u8>, Problem> {
        let access = if session.seal().is_some() { Access::Private } else { Access::Usual };
        let (bytes, failed) = (session.to_bytes(), |error| unwritable(path, &error));
        let mut output = self.files.create(path, access).map_err(failed)?;
        if self.files.kind_of(path) == Some(Kind::Save) {
            self.refuse_changed(session, path)?;
        }
        output.write_all(&bytes).and_then(|()| output.finish()).map_err(failed)?;
        Ok(checksum(&bytes))
    }
}

fn checksum(save: &[u8]) -> Vec<u8> {
    save[save.len() - CHECKSUM..].to_vec()
}
