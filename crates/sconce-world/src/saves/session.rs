//! A game together with the statements that led to it.

use std::ops::ControlFlow;
use std::path::Path;
use std::sync::Arc;

use sconce_rules::limits;
use sconce_rules::luck::Seed;
use sconce_scenario::{
    Bundle, Command, Draft, Place, Problem, Problems, Scenario, Source, Statement,
};
use serde::{Deserialize, Serialize, Serializer};

use super::state::{StoredGame, StoredPlayer};
use super::store::{self, Kind};
use crate::{Failure, Game, House, Strictness, Tally, Watcher};

/// In a game with more players, only statements that end a period are followed by a hash.
const ALWAYS_HASHED: usize = 10_000;

/// One step in the record of a game. Part of format 1.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Entry {
    /// A statement, and the hash of the state after it.
    Statement { text: String, hash: Option<u64> },
    /// Takes back the last statement that still stands.
    Undo,
    /// The secret was shown, so later dice could be foreseen.
    Reveal,
}

/// A save file. Part of format 1.
#[derive(Serialize, Deserialize)]
struct Save<Players> {
    bundle: Arc<Bundle>,
    seed: StoredSeed,
    trial: u64,
    record: Vec<Entry>,
    tally: Tally,
    game: StoredGame,
    players: Players,
}

#[derive(Serialize, Deserialize)]
enum StoredSeed {
    Open(u64),
    Sealed([u8; 32]),
}

/// Written as a list of [`StoredPlayer`], without making one.
struct EveryPlayer<'a>(&'a House<'a>);

impl Serialize for EveryPlayer<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0.seats().map(|seat| self.0.stored_player(seat)))
    }
}

/// A game that can be saved, resumed, undone and replayed.
pub struct Session {
    pub game: Game,
    draft: Draft,
    seed: Seed,
    trial: u64,
    pub(super) record: Vec<Entry>,
}

impl Session {
    /// `scenario` is what `draft` gave when it was checked.
    pub fn new(draft: Draft, scenario: Arc<Scenario>, seed: Seed, trial: u64) -> Self {
        Self { game: Game::new(scenario, seed, trial), draft, seed, trial, record: Vec::new() }
    }

    pub fn draft(&self) -> &Draft {
        &self.draft
    }

    pub fn seed(&self) -> Seed {
        self.seed
    }

    pub fn trial(&self) -> u64 {
        self.trial
    }

    pub fn record(&self) -> &[Entry] {
        &self.record
    }

    /// Plays a statement and records it. If it fails, [`Session::recover_from`] restores the game.
    pub fn play(
        &mut self,
        statement: &Statement,
        strictness: Strictness,
        watcher: Watcher<'_>,
    ) -> Result<(), Box<Failure>> {
        self.game.play(statement, strictness, watcher)?;
        if !matches!(statement.command, Command::Expect(..)) {
            let is_hashed =
                self.game.scenario().players() <= ALWAYS_HASHED || statement.most_periods() > 0;
            let hash = is_hashed.then(|| self.game.read(|house| house.state_hash().0));
            self.record.push(Entry::Statement { text: statement.text.clone(), hash });
        }
        Ok(())
    }

    /// The statements that have not been undone.
    pub fn standing(&self) -> Vec<&str> {
        self.standing_with_hashes().into_iter().map(|(text, _)| text).collect()
    }

    fn standing_with_hashes(&self) -> Vec<(&str, Option<u64>)> {
        let mut statements = Vec::new();
        for entry in &self.record {
            match entry {
                Entry::Statement { text, hash } => statements.push((text.as_str(), *hash)),
                Entry::Undo => drop(statements.pop()),
                Entry::Reveal => {}
            }
        }
        statements
    }

    /// Takes back the last statement that stands, and returns it. The record keeps both.
    pub fn undo(&mut self) -> Result<Option<String>, Problems> {
        let Some(undone) = self.standing().pop().map(str::to_owned) else { return Ok(None) };
        self.record.push(Entry::Undo);
        self.rewind().inspect_err(|_| drop(self.record.pop()))?;
        Ok(Some(undone))
    }

    pub fn note_reveal(&mut self) {
        self.record.push(Entry::Reveal);
    }

    /// Takes back whatever a failed statement did, and tells whether it had done anything.
    pub fn recover_from(&mut self, failure: &Failure) -> Result<bool, Problems> {
        match failure.fault {
            crate::Fault::False(_) | crate::Fault::Refused { .. } => Ok(false),
            _ => self.rewind().map(|()| true),
        }
    }

    /// Makes the game what the statements that stand give.
    pub fn rewind(&mut self) -> Result<(), Problems> {
        let mut game = self.play_afresh(&self.standing(), &mut |_| {}, false)?;
        let recorded = self.standing_with_hashes().pop().and_then(|(_, hash)| hash);
        if recorded.is_some_and(|hash| hash != game.read(|house| house.state_hash().0)) {
            let problem = Problem::new("this game's record does not lead to its state");
            return Err(problem.fix("`sconce replay` names the first point that differs").into());
        }
        self.game = game;
        Ok(())
    }

    /// A new game in which `statements` have been played. `attend` is called after each of them
    /// and each period, and can take the events if `listening`.
    pub fn play_afresh(
        &self,
        statements: &[&str],
        attend: &mut dyn FnMut(&mut Game),
        listening: bool,
    ) -> Result<Game, Problems> {
        Game::check_memory(self.game.scenario())?;
        let mut game = Game::new(Arc::clone(self.game.scenario()), self.seed, self.trial);
        game.listen(listening);
        statements.iter().try_for_each(|text| play_recorded(&mut game, text, attend).map(drop))?;
        Ok(game)
    }

    pub fn to_bytes(&mut self) -> Vec<u8> {
        let seed = match self.seed {
            Seed::Open(seed) => StoredSeed::Open(seed),
            Seed::Sealed(secret) => StoredSeed::Sealed(secret),
        };
        let (bundle, record, trial) =
            (Arc::clone(self.draft.bundle()), self.record.clone(), self.trial);
        self.game.read(|house| {
            let (tally, game) = (house.tally().clone(), house.stored_game());
            store::pack(
                Kind::Save,
                &Save { bundle, seed, trial, record, tally, game, players: EveryPlayer(house) },
            )
        })
    }

    pub fn save(&mut self, path: &Path) -> Result<(), Problems> {
        let write = match self.seed {
            Seed::Open(_) => store::write,
            Seed::Sealed(_) => store::write_secret,
        };
        Ok(write(path, &self.to_bytes())?)
    }

    pub fn open(path: &Path) -> Result<Self, Problems> {
        Self::from_bytes(&path.display().to_string(), &store::read(Kind::Save, path)?)
    }

    /// A checksum can be recomputed, so the contents are checked as if anyone had written them.
    pub fn from_bytes(name: &str, bytes: &[u8]) -> Result<Self, Problems> {
        let save: Save<Vec<StoredPlayer>> = store::unpack(Kind::Save, name, bytes)?;
        let draft = Draft::from_bundle(Arc::unwrap_or_clone(save.bundle))?;
        let scenario = Arc::new(draft.check()?);
        let misfit = || store::damaged(name, "its state does not fit its scenario");
        if save.players.len() != scenario.players()
            || !(1..=limits::TRIALS).contains(&save.trial)
            || !save.tally.is_plausible()
        {
            return Err(misfit().into());
        }
        Game::check_memory(&scenario)?;
        let seed = match save.seed {
            StoredSeed::Open(seed) => Seed::Open(seed),
            StoredSeed::Sealed(secret) if save.trial == 1 => Seed::Sealed(secret),
            // Each trial has its own dice, and the published hash would fit them all.
            StoredSeed::Sealed(_) => {
                return Err(store::damaged(name, "a sealed game must be trial 1").into());
            }
        };
        let mut session =
            Self { record: save.record, ..Self::new(draft, scenario, seed, save.trial) };
        session.game.with_first(|seated| {
            seated.trial.log.tally = save.tally;
            seated.restore(save.game, save.players).ok_or_else(misfit)?;
            seated.house().check_invariants().map_err(|why| store::damaged(name, &why))
        })?;
        Ok(session)
    }
}

/// Plays a statement from a record. Whether it did the same again is for the hashes to say.
pub(super) fn play_recorded(
    game: &mut Game,
    text: &str,
    attend: &mut dyn FnMut(&mut Game),
) -> Result<Vec<Statement>, Problems> {
    let statements =
        game.scenario().parse_script(&Place::whole(&Source::new("the record", text)))?;
    for statement in &statements {
        // A lenient statement fails only at the limit on periods, and then does nothing.
        let _ = game.play(statement, Strictness::Lenient, &mut |game| {
            attend(game);
            ControlFlow::Continue(())
        });
        attend(game);
    }
    Ok(statements)
}
