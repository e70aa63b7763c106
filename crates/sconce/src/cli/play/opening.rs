//! Which game the console opens, and where it saves. No game is ever written over by another.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::disk;
use crate::disk::Lock;
use crate::session::Session;
use sconce_rules::luck::Seed;
use sconce_scenario::{Draft, Problem, Statement};
use sconce_store::Kind;
use sconce_world::Game;

use super::Play;
use crate::cli::output::real_path;
use crate::cli::run::{check_seed, resume};
use crate::cli::{Error, Host};

const EXTENSION: &str = "sconce";
const PRACTICE: &str =
    "title = 'A practice game'\n[players.Alice]\n[players.Bob]\n[players.Carol]\n";

pub(super) struct Opened {
    pub session: Session,
    /// What to play before the first line is read.
    pub script: Vec<Statement>,
    pub path: PathBuf,
    _lock: Lock,
}

fn is_save(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == EXTENSION) || disk::is(Kind::Save, path)
}

fn has_contents(path: &Path) -> bool {
    path.metadata().is_ok_and(|file| file.is_file() && file.len() > 0)
}

fn taken(path: &Path, by: &str) -> Error {
    let name = path.display();
    Problem::new(format!("`{name}` already holds {by}"))
        .fix(format!("give --save a new file, or go on with that game: `sconce play {name}`"))
        .into()
}

impl Play {
    pub(super) fn open(&self, host: &mut Host) -> Result<Opened, Error> {
        let (scenario, resumed) = match (self.file.as_deref(), self.resume.as_deref()) {
            (Some(file), None) if is_save(file) => (None, Some(file)),
            (None, None) => (None, self.save.as_deref().filter(|save| has_contents(save))),
            (file, resumed) => (file, resumed),
        };
        let sets = &self.playing.sets;
        let draft = match (scenario, resumed) {
            (Some(file), _) => Draft::open(file, sets)?,
            (None, Some(_)) => Draft::from_text("no scenario", "", sets)?,
            (None, None) => Draft::from_text("practice.toml", PRACTICE, sets)?,
        };
        let path = match self.save.as_deref().or(resumed) {
            Some(path) => path.to_owned(),
            None => unused_path(host, scenario.unwrap_or(Path::new("practice"))),
        };
        let lock = Lock::take(&path)?;
        let (session, script) = match resumed {
            Some(resumed) if has_contents(&path) && real_path(&path) != real_path(resumed) => {
                return Err(taken(&path, "something"));
            }
            Some(resumed) => resume(&draft, resumed, self.playing.seed)?,
            None if has_contents(&path) => (self.take_up(&draft, &path)?, Vec::new()),
            None => self.begin(host, draft)?,
        };
        if self.sealed && matches!(session.seed(), Seed::Open(_)) {
            let problem = Problem::new("this game has begun with open dice, and cannot be sealed");
            return Err(problem.fix("leave out --sealed, or begin a new game").into());
        }
        disk::check_writable(&path)?;
        Ok(Opened { session, script, path, _lock: lock })
    }

    fn begin(&self, host: &mut Host, draft: Draft) -> Result<(Session, Vec<Statement>), Error> {
        let mut scenario = draft.check()?;
        if scenario.players() == 0 {
            let problem = Problem::new("this scenario has no players to referee");
            return Err(problem.fix("add some, like `[players.Alice]`").into());
        }
        Game::check_memory(&scenario)?;
        let seed = match self.sealed {
            true => Seed::Sealed(Seed::fresh_secret()),
            false => Seed::Open(self.playing.seed_or(scenario.seed)),
        };
        if self.sealed && scenario.seed.is_some() {
            host.remark("The dice are sealed, so the scenario's seed is not used.");
        }
        let script = std::mem::take(&mut scenario.script);
        Ok((Session::new(draft, Arc::new(scenario), seed, 1), script))
    }

    /// Lets the command that began a game be the one that goes on with it.
    fn take_up(&self, draft: &Draft, path: &Path) -> Result<Session, Error> {
        let described = |draft: &Draft| {
            let mut bytes = Vec::new();
            draft.describe(&mut |more| bytes.extend_from_slice(more));
            bytes
        };
        let session = disk::open_session(path)?;
        if described(draft) != described(session.draft()) {
            return Err(taken(path, "a game of another scenario"));
        }
        check_seed(&session, path, self.playing.seed)?;
        Ok(session)
    }
}

/// `house.sconce` for `house.toml`, in the present folder; then `house-2.sconce`, and so on.
fn unused_path(host: &mut Host, scenario: &Path) -> PathBuf {
    let stem = scenario.file_stem().unwrap_or_default().display();
    let first = PathBuf::from(format!("{stem}.{EXTENSION}"));
    if !first.exists() {
        return first;
    }
    let name = first.display();
    host.remark(&format!("This is a new game. To go on with the earlier one, play `{name}`."));
    let mut later = (2_u64..).map(|number| PathBuf::from(format!("{stem}-{number}.{EXTENSION}")));
    later.find(|path| !path.exists()).expect("no folder holds every name")
}
