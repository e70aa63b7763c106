//! Which game the console opens, and where it saves. No game is ever written over by another.

use std::path::{Path, PathBuf};

use sconce_report::figures::shell_word;
use sconce_rules::luck::Seed;
use sconce_scenario::{Draft, Problem, Problems, Statement};
use sconce_store::Kind;

use crate::api::{Host, Input, Playing};
use crate::session::Session;

const EXTENSION: &str = "sconce";
const PRACTICE: &str =
    "title = 'A practice game'\n[players.Alice]\n[players.Bob]\n[players.Carol]\n";

/// The request to open a console.
#[derive(Clone, Debug, Default, serde::Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
#[serde(default)]
pub struct Play {
    /// A scenario to begin, script included, or a save to go on with [default: a practice game]
    pub file: Option<Input>,
    /// Where to save. If this game is there already, it goes on [default: the save that was
    /// opened, or a new file named after the scenario]
    #[cfg_attr(feature = "cli", arg(long, value_name = "F"))]
    pub save: Option<PathBuf>,
    /// Go on from a saved game. FILE then needs only a script
    #[cfg_attr(feature = "cli", arg(long, value_name = "F"))]
    pub resume: Option<PathBuf>,
    /// Draw the dice from a secret even if the scenario has a seed. Without a seed, they always are
    #[cfg_attr(feature = "cli", arg(long))]
    pub sealed: bool,
    #[cfg_attr(feature = "cli", command(flatten))]
    #[serde(flatten)]
    pub playing: Playing,
}

pub(super) struct Opened {
    pub session: Session,
    /// What to play before the first line is read.
    pub script: Vec<Statement>,
    pub path: PathBuf,
    /// Whether `path` holds the game as it is.
    pub is_saved: bool,
    pub lock: Box<dyn Send>,
}

impl Play {
    pub(super) fn open(&self, host: &Host) -> Result<Opened, Problems> {
        if self.sealed && self.playing.seed.is_some() {
            let problem = Problem::new("--sealed cannot be used with --seed");
            return Err(problem.fix("leave one out: sealed dice have a secret instead").into());
        }
        let has_contents = |path: &Path| host.files.length(path).is_some_and(|length| length > 0);
        let is_save = |path: &&Path| {
            path.extension().is_some_and(|extension| extension == EXTENSION)
                || host.files.kind_of(path) == Some(Kind::Save)
        };
        let named = self.file.as_ref().and_then(Input::as_path);
        let (scenario, resumed) = match (&self.file, self.resume.as_deref()) {
            (Some(_), None) if named.filter(is_save).is_some() => (None, named),
            (None, None) => (None, self.save.as_deref().filter(|save| has_contents(save))),
            (file, resumed) => (file.as_ref(), resumed),
        };
        let sets = &self.playing.set;
        let draft = match (scenario, resumed) {
            (Some(file), _) => file.draft(host, sets)?,
            (None, Some(_)) => Draft::from_text("no scenario", "", sets)?,
            (None, None) => Draft::from_text("practice.toml", PRACTICE, sets)?,
        };
        let path = match self.save.as_deref().or(resumed) {
            Some(path) => path.to_owned(),
            None => {
                named.map_or_else(|| Ok(practice_path(host)), |named| default_path(host, named))?
            }
        };
        let is_own_file = !has_contents(&path) && scenario.is_some();
        let is_saved = has_contents(&path);
        // A save that cannot be written can still be read, until a line changes the game.
        let lock = if is_saved && host.files.probe(&path).is_err() {
            host.remark(&format!(
                "`{}` cannot be written, so its game can only be read.",
                path.display()
            ));
            Box::new(())
        } else {
            let inputs = draft.paths().filter(|_| is_own_file);
            host.guard_outputs_of_game(inputs, &[&Some(path.clone())], Some(&path))?;
            host.lock(&path)?
        };
        let (session, script) = match resumed {
            Some(resumed) if has_contents(&path) && !host.files.is_same(&path, resumed) => {
                return Err(taken(&path, "something"));
            }
            Some(resumed) => {
                let session = host.open_save(resumed)?;
                let script =
                    session.sequel(&draft, &resumed.to_string_lossy(), self.playing.seed())?;
                (session, script)
            }
            None if has_contents(&path) => (self.take_up(host, &draft, &path)?, Vec::new()),
            None => self.begin(host, draft)?,
        };
        if self.sealed && matches!(session.seed(), Seed::Open(_)) {
            let problem = Problem::new("this game has begun with open dice, and cannot be sealed");
            return Err(problem.fix("leave out --sealed, or begin a new game").into());
        }
        Ok(Opened { session, script, path, is_saved, lock })
    }

    fn begin(&self, host: &Host, draft: Draft) -> Result<(Session, Vec<Statement>), Problems> {
        let (session, script) = Session::begin(draft, 1, |in_file| {
            if let Some(seed) = self.playing.seed().or(in_file).filter(|_| !self.sealed) {
                return Ok(Seed::Open(seed));
            }
            if in_file.is_some() {
                host.remark("The dice are sealed, so the scenario's seed is not used.");
            }
            Ok(Seed::Sealed((host.entropy)()))
        })?;
        if session.game.scenario().players() == 0 {
            host.remark("This scenario has no players yet. Bring one in with `join NAME`.");
        }
        Ok((session, script))
    }

    /// Lets the command that began a game be the one that goes on with it.
    fn take_up(&self, host: &Host, draft: &Draft, path: &Path) -> Result<Session, Problems> {
        let session = host.open_save(path)?;
        if !draft.is_same_game(session.draft()) {
            return Err(taken(path, "a game of another scenario"));
        }
        session.check_seed(&path.to_string_lossy(), self.playing.seed())?;
        Ok(session)
    }
}

fn taken(path: &Path, by: &str) -> Problems {
    let name = path.display();
    Problem::new(format!("`{name}` already holds {by}"))
        .fix(format!("give --save a new file, or go on with that game: `sconce play {name}`"))
        .into()
}

/// `house.sconce` for `house.toml`, in the present folder. If that is taken, the save was probably meant.
fn default_path(host: &Host, scenario: &Path) -> Result<PathBuf, Problem> {
    let scenario = host.files.locate(scenario);
    let name = format!("{}.{EXTENSION}", scenario.file_stem().unwrap_or_default().display());
    if host.files.real_path(Path::new(&name)).is_some() {
        return Err(Problem::new(format!("`{name}` exists already, so no new game was begun"))
            .fix(format!(
                "go on with `sconce play {}`, or give --save a new file",
                shell_word(&name)
            )));
    }
    Ok(name.into())
}

/// `practice.sconce`, then `practice-2.sconce`, and so on.
fn practice_path(host: &Host) -> PathBuf {
    let is_free = |path: &PathBuf| host.files.real_path(path).is_none();
    let first = PathBuf::from(format!("practice.{EXTENSION}"));
    if is_free(&first) {
        return first;
    }
    let name = first.display();
    host.remark(&format!("This is a new game. To go on with the earlier one, play `{name}`."));
    let mut later = (2_u64..).map(|number| PathBuf::from(format!("practice-{number}.{EXTENSION}")));
    later.find(is_free).expect("no folder holds every name")
}
