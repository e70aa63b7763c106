//! A game together with the statements that led to it.

mod record;
mod replay;
mod rewind;
mod save;
mod story;

use std::sync::Arc;

use sconce_report::{RunReport, Seal, Verdict};
use sconce_rules::luck::Seed;
use sconce_scenario::{Command, Draft, Place, Problem, Problems, Scenario, Statement};
use sconce_world::{Failure, Game, Strictness, Watcher};
use sha2::{Digest, Sha256};

use crate::api::Host;
pub use record::Entry;
use record::Record;
pub use replay::Scene;
use rewind::{Copies, Start, play_recorded};
pub use story::Story;

/// A game that can be saved, resumed, undone and replayed.
pub struct Session {
    pub game: Game,
    draft: Draft,
    start: Start,
    record: Record,
    copies: Copies,
}

impl Session {
    /// `scenario` is what `draft` gave when it was checked.
    pub fn new(draft: Draft, scenario: Arc<Scenario>, seed: Seed, trial: u64) -> Self {
        let game = Game::new(Arc::clone(&scenario), seed, trial);
        let start = Start { scenario, seed, trial };
        Self { game, draft, start, record: Record::default(), copies: Copies::default() }
    }

    /// A new game, and the script that is still to be played in it. `seed` is given the file's own
    /// seed, and chooses.
    pub fn begin(
        draft: Draft,
        trial: u64,
        seed: impl FnOnce(Option<u64>) -> Result<Seed, Problem>,
    ) -> Result<(Self, Vec<Statement>), Problems> {
        let mut scenario = draft.check()?;
        Game::check_memory(&scenario)?;
        let (seed, script) = (seed(scenario.seed)?, std::mem::take(&mut scenario.script));
        Ok((Self::new(draft, Arc::new(scenario), seed, trial), script))
    }

    /// A session of its own, with the same record and the same dice to come.
    pub fn copy(&mut self) -> Self {
        let (draft, start, record) = (self.draft.clone(), self.start.clone(), self.record.clone());
        Self { game: self.game.copy(), draft, start, record, copies: Copies::default() }
    }

    pub fn to_bytes(&mut self) -> Vec<u8> {
        save::write(&self.draft, &self.start, &self.record, &mut self.game)
    }

    /// A checksum can be recomputed, so the contents are checked as if anyone had written them.
    pub fn from_bytes(name: &str, bytes: &[u8]) -> Result<Self, Problems> {
        let save::Saved { game, draft, start, record } = save::read(name, bytes)?;
        Ok(Self { game, draft, start, record, copies: Copies::default() })
    }

    /// The script of a file that continues this game, which was saved as `name`.
    pub fn sequel(
        &self,
        sequel: &Draft,
        name: &str,
        seed: Option<u64>,
    ) -> Result<Vec<Statement>, Problems> {
        let (script, seed_in_file) = sequel.sequel(&self.draft, self.game.scenario())?;
        self.check_seed(name, seed.or(seed_in_file))?;
        Ok(script)
    }

    /// Fails if a `seed` is given, and the game saved as `name` began with another.
    pub fn check_seed(&self, name: &str, seed: Option<u64>) -> Result<(), Problem> {
        let Some(seed) = seed.filter(|&seed| Seed::Open(seed) != self.seed()) else {
            return Ok(());
        };
        let cause = format!("the game in `{name}` was not begun with seed {seed}");
        Err(Problem::new(cause).fix("leave the seed out: a save keeps its own"))
    }

    /// The scenario that the game began from.
    pub fn draft(&self) -> &Draft {
        &self.draft
    }

    pub fn first_scenario(&self) -> &Arc<Scenario> {
        &self.start.scenario
    }

    pub fn seed(&self) -> Seed {
        self.start.seed
    }

    /// The seed for trying things out. Under sealed dice it is fresh, and so gives nothing away.
    pub fn seed_for_trying(&self, host: &Host) -> u64 {
        match self.seed() {
            Seed::Open(seed) => seed,
            Seed::Sealed(_) => host.fresh_seed(),
        }
    }

    pub fn trial(&self) -> u64 {
        self.start.trial
    }

    pub fn period(&mut self) -> u32 {
        self.game.read(|house| house.period())
    }

    /// The secret and its hash, if the dice are sealed.
    pub fn seal(&self) -> Option<Seal> {
        let Seed::Sealed(secret) = self.seed() else { return None };
        let hex = |bytes: &[u8]| bytes.iter().map(|byte| format!("{byte:02x}")).collect::<String>();
        let secret = hex(&secret);
        Some(Seal { hash: hex(&Sha256::digest(&secret)), secret })
    }

    /// The game as it stands, without its story.
    pub fn into_report(self) -> RunReport {
        RunReport::of(self.game, self.start.seed, self.start.trial)
    }

    pub fn record(&self) -> &[Entry] {
        self.record.entries()
    }

    /// The statements that have not been undone.
    pub fn standing(&self) -> Vec<&str> {
        (0..self.record.standing()).map(|at| self.record.statement(at).0).collect()
    }

    /// The same, to be read again.
    pub fn standing_places(&self) -> impl DoubleEndedIterator<Item = Place> {
        (0..self.record.standing()).map(|at| self.record.place(at))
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
            let is_hashed = statement.most_periods() > 0
                || is_worth_hashing(self.record().len() + 1, self.game.scenario().players());
            let hash = is_hashed.then(|| self.game.read(|house| house.state_hash().0));
            self.record.push(Entry::Statement { text: statement.text.clone(), hash });
        }
        Ok(())
    }

    /// Takes back the last statement that stands, and returns it. The record keeps both.
    pub fn undo(&mut self) -> Result<Option<String>, Problems> {
        let Some(last) = self.record.standing().checked_sub(1) else { return Ok(None) };
        self.go_back_to(last)?;
        let undone = self.record.statement(last).0.to_owned();
        self.record.push(Entry::Undo);
        Ok(Some(undone))
    }

    pub fn note_reveal(&mut self) {
        self.record.push(Entry::Reveal);
    }

    /// Takes back whatever a failed statement did, and tells whether it had done anything.
    pub fn recover_from(&mut self, failure: &Failure) -> Result<bool, Problems> {
        if failure.fault.changed_nothing() {
            return Ok(false);
        }
        self.go_back_to(self.record.standing()).map(|()| true)
    }

    /// Makes the game what the first `count` of the statements that stand give.
    fn go_back_to(&mut self, count: usize) -> Result<(), Problems> {
        let mut game = self.copies.game_after(&self.start, &self.record, count)?;
        let recorded = count.checked_sub(1).and_then(|last| self.record.statement(last).1);
        if recorded.is_some_and(|hash| hash != game.read(|house| house.state_hash().0)) {
            let problem = Problem::new("this game's record does not lead to its state");
            return Err(problem.fix("`sconce replay` names the first point that differs").into());
        }
        self.game = game;
        Ok(())
    }

    /// A new game in which the statements that stand have been played. `attend` is called after each of them
    /// and each period, and can take the events if `listening`.
    pub fn play_afresh(
        &self,
        attend: &mut dyn FnMut(&mut Game),
        listening: bool,
    ) -> Result<Game, Problems> {
        let mut game = self.start.game()?;
        game.listen(listening);
        self.standing_places()
            .try_for_each(|place| play_recorded(&mut game, &place, attend).map(drop))?;
        Ok(game)
    }

    /// Plays the record again, and holds it to its hashes. Unless `listening`, no events are made.
    pub fn replay(
        &mut self,
        listening: bool,
        show: &mut dyn FnMut(Scene<'_>),
    ) -> Result<Verdict, Problems> {
        replay::verify(&self.start, &self.record, &mut self.game, listening, show)
    }
}

/// Whether the statement in this `entry`, counted from 1, is followed by a hash.
///
/// A hash reads every player. So that a long script among many players takes time in proportion,
/// only its start is hashed line by line, and after that one line for every hundred players.
fn is_worth_hashing(entry: usize, players: usize) -> bool {
    entry.saturating_mul(players) <= 1_000_000 || entry.is_multiple_of(players.div_ceil(100))
}
