//! A game together with the statements that led to it.

mod replay;
mod save;

use std::ops::ControlFlow;
use std::sync::Arc;

use sconce_report::{RunReport, Seal};
use sconce_rules::luck::Seed;
use sconce_scenario::{Command, Draft, Place, Problem, Problems, Scenario, Source, Statement};
use sconce_world::{Failure, Fault, Game, Strictness, Watcher};
use sha2::{Digest, Sha256};

pub use replay::Scene;

/// In a game with more players, only statements that end a period are followed by a hash.
const ALWAYS_HASHED: usize = 10_000;

/// One step in the record of a game.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Entry {
    /// A statement, and the hash of the state after it.
    Statement { text: String, hash: Option<u64> },
    /// Takes back the last statement that still stands.
    Undo,
    /// The secret was shown, so later dice could be foreseen.
    Reveal,
}

/// A game that can be saved, resumed, undone and replayed.
pub struct Session {
    pub game: Game,
    /// The scenario as the game began, which play may since have changed.
    start: Arc<Scenario>,
    draft: Draft,
    seed: Seed,
    trial: u64,
    record: Vec<Entry>,
}

impl Session {
    /// `scenario` is what `draft` gave when it was checked.
    pub fn new(draft: Draft, scenario: Arc<Scenario>, seed: Seed, trial: u64) -> Self {
        let game = Game::new(Arc::clone(&scenario), seed, trial);
        Self { game, start: scenario, draft, seed, trial, record: Vec::new() }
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

    /// The secret and its hash, if the dice are sealed.
    pub fn seal(&self) -> Option<Seal> {
        let Seed::Sealed(secret) = self.seed else { return None };
        let hex = |bytes: &[u8]| bytes.iter().map(|byte| format!("{byte:02x}")).collect::<String>();
        let secret = hex(&secret);
        Some(Seal { hash: hex(&Sha256::digest(&secret)), secret })
    }

    /// The game as it stands, without its story.
    pub fn into_report(self) -> RunReport {
        RunReport::of(self.game, self.seed, self.trial)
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
            Fault::False(_) | Fault::Refused { .. } => Ok(false),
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
        Game::check_memory(&self.start)?;
        let mut game = Game::new(Arc::clone(&self.start), self.seed, self.trial);
        game.listen(listening);
        statements.iter().try_for_each(|text| play_recorded(&mut game, text, attend).map(drop))?;
        Ok(game)
    }
}

/// Plays a statement from a record. Whether it did the same again is for the hashes to say.
fn play_recorded(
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
