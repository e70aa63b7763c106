//! A game together with the statements that led to it.

mod record;
mod replay;
mod rewind;
mod save;
mod story;

use std::ops::ControlFlow;
use std::path::Path;
use std::sync::Arc;

use sconce_report::{Intervention, RunReport, Seal, Verdict};
use sconce_rules::luck::Seed;
use sconce_scenario::{
    Adoption, Command, Draft, FileSource, Laid, Place, Problem, Problems, Scenario, Statement,
};
use sconce_world::{Failure, Game, Strictness, Watcher};
use sha2::{Digest, Sha256};

use crate::api::Host;
pub use record::Entry;
use record::Record;
use replay::Replayer;
pub use replay::Scene;
use rewind::{Copies, MOST_COPIED_ONCE, Start, play_recorded};
pub use story::Story;

/// A game that can be saved, resumed, undone and replayed.
pub struct Session {
    pub game: Game,
    draft: Draft,
    start: Start,
    record: Record,
    copies: Copies,
    /// Those for telling periods long past, so that the copies near the end can stay.
    older_copies: Copies,
    /// Once a period has been told again, this keeps up with the record for the next.
    replayer: Option<Box<Replayer>>,
    /// The checksum of the save that it was last read from or written to.
    pub(crate) stored_as: Option<Vec<u8>>,
}

impl Session {
    /// `scenario` is what `draft` gave when it was checked.
    pub fn new(draft: Draft, scenario: Arc<Scenario>, seed: Seed, trial: u64) -> Self {
        let game = Game::new(Arc::clone(&scenario), seed, trial);
        let start = Start { scenario, seed, trial };
        Self::of(game, draft, start, Record::default())
    }

    fn of(game: Game, draft: Draft, start: Start, record: Record) -> Self {
        Self {
            game,
            draft,
            start,
            record,
            copies: Copies::default(),
            older_copies: Copies::default(),
            replayer: None,
            stored_as: None,
        }
    }

    /// A new game, and the script that is still to be played in it. `seed` is given the file's own
    /// seed, and chooses.
    pub fn begin(
        draft: Draft,
        trial: u64,
        seed: impl FnOnce(Option<u64>) -> Result<Seed, Problem>,
    ) -> Result<(Self, Vec<Statement>), Problems> {
        let scenario = draft.check()?;
        Game::check_memory(&scenario)?;
        // The scenario keeps its script, which tells players who search when the game will end.
        let (seed, script) = (seed(scenario.seed)?, scenario.script.clone());
        Ok((Self::new(draft, Arc::new(scenario), seed, trial), script))
    }

    /// A session of its own, with the same record and the same dice to come.
    pub fn copy(&mut self) -> Self {
        let (draft, start, record) = (self.draft.clone(), self.start.clone(), self.record.clone());
        Self::of(self.game.copy(), draft, start, record)
    }

    pub fn to_bytes(&mut self) -> Vec<u8> {
        save::write(&self.draft, &self.start, &self.record, &mut self.game)
    }

    /// A checksum can be recomputed, so the contents are checked as if anyone had written them.
    pub fn from_bytes(name: &str, bytes: &[u8]) -> Result<Self, Problems> {
        let save::Saved { game, draft, start, record } = save::read(name, bytes)?;
        let mut session = Self::of(game, draft, start, record);
        if session.game.has_beliefs() {
            session.recall();
        }
        Ok(session)
    }

    /// A save does not hold what searching players have inferred, so its record is played again. If that
    /// leads elsewhere, as `replay` would tell, the game stays as it was saved and they guess afresh.
    fn recall(&mut self) {
        let played = self.copies.game_after(&self.start, &self.record, self.record.standing());
        if let Ok(mut game) = played
            && replay::are_same(&mut game, &mut self.game)
        {
            self.game = game;
        }
    }

    /// The script of a file that continues this game, which was saved as `name`.
    pub fn sequel(
        &self,
        sequel: &Draft,
        name: &str,
        seed: Option<u64>,
    ) -> Result<Vec<Statement>, Problems> {
        let (script, seed_in_file) =
            sequel.sequel(&self.draft, self.game.scenario(), self.laid())?;
        self.check_seed(name, seed.or(seed_in_file))?;
        self.admit(&script)?;
        Ok(script)
    }

    fn laid(&self) -> Laid {
        self.draft.laid().and(self.record.adopted_marks())
    }

    /// Reads the files that some further statements `amend from`, in their order.
    pub fn adoptions<'a>(
        &'a self,
        source: &'a dyn FileSource,
    ) -> impl FnMut(&str) -> Result<Adoption, Problems> + 'a {
        let mut laid = None;
        move |path| laid.get_or_insert_with(|| self.laid()).open(source, Path::new(path))
    }

    /// Fails if these statements would change a game whose secret is out.
    pub fn admit(&self, statements: &[Statement]) -> Result<(), Problem> {
        let first = statements.iter().find(|it| !matches!(it.command, Command::Expect(..)));
        first.map_or(Ok(()), |it| self.refuse_if_revealed().map_err(|why| why.placed(&it.place)))
    }

    fn refuse_if_revealed(&self) -> Result<(), Problem> {
        if self.record.is_revealed() {
            return Err(Problem::new(
                "the secret has been revealed, so this game is over: anyone can foresee its dice",
            )
            .fix("to play on, `export` it and begin a new game from that file with --sealed"));
        }
        Ok(())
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

    /// A seed for trying things out, which gives none of the game's dice away. Under open dice it
    /// is always the same.
    pub fn seed_for_trying(&self, host: &Host) -> u64 {
        let Seed::Open(seed) = self.seed() else { return host.fresh_seed() };
        let digest = Sha256::digest(format!("what if {seed}"));
        u64::from_le_bytes(*digest.first_chunk().expect("a digest is long"))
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
    pub fn standing_places(&self) -> impl Iterator<Item = Place> {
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
            let (entry, waiting) = (self.record().len(), self.game.forced_count());
            let scenario = self.game.scenario();
            let room_stats =
                scenario.names.rooms.count() as usize * scenario.rooms.kinds[0].stats.len();
            // A hash takes only as long as a few periods, but for the rolls that go on waiting.
            let is_period = statement.most_periods() > 0;
            let is_hashed = is_worth_hashing(
                entry + 1,
                waiting + if is_period { 0 } else { scenario.players() + room_stats },
            );
            if let Command::Amend(amendment) = &statement.command {
                self.record
                    .adopted
                    .extend(amendment.adopts.iter().map(|&mark| (entry as u64, mark)));
            }
            let hash = is_hashed.then(|| self.game.read(|house| house.state_hash().0));
            self.record.push(Entry::Statement { text: statement.text.clone(), hash });
        }
        Ok(())
    }

    /// Plays a statement strictly. It fails if a rule asks a player who has neither a policy nor an answer.
    pub fn play_asking(
        &mut self,
        statement: &Statement,
        watcher: Watcher<'_>,
    ) -> Result<(), Box<Failure>> {
        self.game.want_answers(true);
        let played = self.play(statement, Strictness::Strict, watcher);
        self.game.want_answers(false);
        played
    }

    /// Takes back the last statement that stands, and returns it. The record keeps both.
    pub fn undo(&mut self) -> Result<Option<String>, Problems> {
        self.refuse_if_revealed()?;
        let Some(last) = self.record.standing().checked_sub(1) else { return Ok(None) };
        self.go_back_to(last)?;
        let undone = self.record.statement(last).0.to_owned();
        self.record.push(Entry::Undo);
        Ok(Some(undone))
    }

    /// Ends a sealed game, and tells whether it had not ended yet.
    pub fn note_reveal(&mut self) -> bool {
        let is_news = !self.record.is_revealed();
        if is_news {
            self.record.push(Entry::Reveal);
        }
        is_news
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
        self.older_copies = Copies::default();
        let mut game = self.copies.game_after(&self.start, &self.record, count)?;
        let recorded = count.checked_sub(1).and_then(|last| self.record.statement(last).1);
        if recorded.is_some_and(|hash| hash != game.read(|house| house.state_hash().0)) {
            let problem = Problem::new("this game's record does not lead to its state");
            return Err(problem.fix("`sconce replay` names the first point that differs").into());
        }
        self.game = game;
        Ok(())
    }

    fn replayer(&mut self) -> Result<&Replayer, Problems> {
        let mut replayer = match self.replayer.take() {
            Some(replayer) => replayer,
            None => Box::new(Replayer::new(&self.start, &self.record)?),
        };
        replayer.catch_up(&self.start, &self.record)?;
        Ok(self.replayer.insert(replayer))
    }

    /// The period of the last statement. That is the one before the present, if it ended any.
    pub fn last_period(&mut self) -> Result<u32, Problems> {
        Ok(match self.replayer()?.periods[..] {
            [.., before, after] => before.max(after - 1),
            [after] => (after - 1).max(1),
            [] => 1,
        })
    }

    /// Plays a period again, and returns its interventions. `attend` is called after each statement
    /// and each period, from some time before this one until it breaks.
    pub fn play_again(
        &mut self,
        period: u32,
        attend: Watcher<'_>,
    ) -> Result<Vec<Intervention>, Problems> {
        let replayer = self.replayer()?;
        let interventions = replayer.interventions.get(&period).cloned().unwrap_or_default();
        let before = replayer.periods.partition_point(|&reached| reached < period);
        self.replayer.take_if(|_| self.game.scenario().players() > MOST_COPIED_ONCE);
        let copies =
            if period + 1 < self.period() { &mut self.older_copies } else { &mut self.copies };
        let mut game = copies.game_after(&self.start, &self.record, before)?;
        game.listen(period == 1);
        let mut flow = ControlFlow::Continue(());
        for at in before..self.record.standing() {
            play_recorded(&mut game, &self.record.place(at), &mut |game| {
                flow = attend(game);
                flow
            })?;
            if flow.is_break() {
                break;
            }
        }
        Ok(interventions)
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
/// A hash reads the whole state, whose `size` is in players, rooms' stats and waiting rolls. So that a
/// long script takes time in proportion, only its start is hashed line by line, and after that one
/// line for every hundred of those.
fn is_worth_hashing(entry: usize, size: usize) -> bool {
    entry.saturating_mul(size) <= 1_000_000 || entry.is_multiple_of(size.div_ceil(100))
}
