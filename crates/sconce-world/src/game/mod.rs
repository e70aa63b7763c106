//! A `World` with its schedule: how it is set up, and how it is looked at.

mod changing;
mod playing;

use std::ops::Range;
use std::sync::Arc;
use std::time::Duration;

use bevy_ecs::schedule::Schedule;
use sconce_machine::Compiling;
use sconce_rules::luck::Seed;
use sconce_rules::{Keyword, PlayerId, PolicyId, grouped};
use sconce_scenario::{Problem, Scenario, ensure_memory};

use crate::GameView;
use crate::engine::records;
use crate::engine::snapshot::Snapshot;
use crate::engine::trials::Manner;
use crate::engine::world::{GameWorld, Trial};
use crate::plan::Plan;
use crate::search::people::Chooser;
use crate::state::*;
use crate::systems::schedule::{self, Clock, Phase, Stopwatch};
pub use playing::Watcher;

/// The `start` of a game with more players is not told.
const MOST_TOLD_AT_START: usize = 10_000;
/// Nor is a copy kept of how a game with more began, which would take as much memory again.
const MOST_IN_A_SNAPSHOT: usize = 16_384;

/// What the trials of a game begin from.
#[derive(Clone)]
enum Origin {
    Scenario(Arc<Scenario>),
    Position(Arc<Position>),
}

/// One or more trials of a scenario, played in step.
pub struct Game {
    world: GameWorld,
    period: Schedule,
    /// What is played as a trial begins, if anything is.
    opening: Option<Schedule>,
    origin: Origin,
    /// What [`Game::restart`] copies, once it has been needed.
    start: Option<Snapshot>,
    outlet: Option<EventSender>,
    /// Whether a statement has changed the scenario since the trials began.
    is_changed: bool,
}

/// Setting up.
impl Game {
    /// A single trial. A large one spreads its rounds over the threads of the present pool.
    pub fn new(scenario: Arc<Scenario>, seed: Seed, trial: u64) -> Self {
        let is_told = scenario.players() <= MOST_TOLD_AT_START;
        let mut game = Self::unstarted(Origin::Scenario(scenario), seed, trial..trial + 1);
        game.listen(is_told);
        game.start();
        game.listen(false);
        game
    }

    /// A single trial that is listened to from its start, however large, and whose lots are noted.
    pub fn noted(scenario: Arc<Scenario>, seed: Seed, trial: u64) -> Self {
        let mut game = Self::unstarted(Origin::Scenario(scenario), seed, trial..trial + 1);
        game.listen(true);
        game.journal().lots = Some(Vec::new());
        game.start();
        game
    }

    /// A single trial, on one thread, in which `chooser` plays the policies that are played from outside.
    pub fn seated(
        scenario: Arc<Scenario>,
        (seed, trial): (Seed, u64),
        is_heard: bool,
        chooser: Chooser,
    ) -> Self {
        let mut game = Self::unstarted(Origin::Scenario(scenario), seed, trial..trial + 1);
        game.listen(is_heard);
        game.set_parts(1);
        game.journal().chooser = Some(Box::new(chooser));
        game.start();
        game
    }

    /// Several trials in one world. [`Game::restart`] can then play as many others.
    pub fn packed(scenario: Arc<Scenario>, seed: Seed, trials: Range<u64>) -> Self {
        let mut game = Self::unstarted(Origin::Scenario(scenario), seed, trials);
        game.start();
        game
    }

    /// Several trials that all go on from one position, each with luck of its own.
    pub fn packed_from(position: Arc<Position>, seed: Seed, trials: Range<u64>) -> Self {
        Self::unstarted(Origin::Position(position), seed, trials)
    }

    fn unstarted(origin: Origin, seed: Seed, trials: Range<u64>) -> Self {
        Self::of(origin.world(trials, Manner::new(seed)), origin)
    }

    fn of(world: GameWorld, origin: Origin) -> Self {
        let (period, opening) = Self::schedules(&world);
        Self { world, period, opening, origin, start: None, outlet: None, is_changed: false }
    }

    fn schedules(world: &GameWorld) -> (Schedule, Option<Schedule>) {
        let (plan, of_steps) =
            (world.plan(), |steps| schedule::of_steps(world.plan(), steps, false));
        (
            of_steps(&PERIOD),
            START.iter().any(|&step| plan.rounds.plays(step)).then(|| of_steps(&START)),
        )
    }

    /// A single trial that has been restored.
    pub(crate) fn restored(world: GameWorld) -> Self {
        let origin = Origin::Scenario(Arc::clone(&world.plan().scenario));
        Self { is_changed: true, ..Self::of(world, origin) }
    }

    fn start(&mut self) {
        let Origin::Scenario(scenario) = &self.origin else { return };
        if !scenario.forced_at_start.is_empty() {
            self.world.each_record(|_, notes, _, journal| {
                notes.has_answers = 1;
                journal.get_mut().forced = ForcedRolls::at_start(scenario)
            });
            self.world.trials().may_be_forced = true;
        }
        self.opening.iter_mut().for_each(|opening| opening.run(&mut self.world.ecs));
    }

    /// Starts other trials in place, no more than the game was made with.
    pub fn restart(&mut self, trials: Range<u64>) {
        self.rewind(trials);
        self.start();
    }

    /// The same for any trials, in each of which these players follow one of the scenario's spare policies.
    pub fn restart_with(&mut self, trials: &[(u64, PolicyId)], followers: &Range<u32>) {
        self.rewind(0..trials.len() as u64);
        self.world.write(|game| {
            let (number, PolicyId(policy)) = trials[game.trial.get() as usize];
            game.set_own(Progress::TRIAL, number as i64);
            for player in followers.clone() {
                game.set(Identity::POLICY, game.plan.seating.seat(PlayerId(player)).into(), policy);
            }
        });
        self.start();
    }

    fn rewind(&mut self, trials: Range<u64>) {
        if std::mem::take(&mut self.is_changed) {
            let manner = self.world.trials().manner.take();
            self.move_into(self.origin.world(trials, manner));
        } else {
            if self.start.is_none() {
                self.origin.put_first(&mut self.world);
                self.start = (self.world.plan().players() <= MOST_IN_A_SNAPSHOT)
                    .then(|| self.world.snapshot());
            }
            self.world.begin(trials, self.start.as_ref());
        }
    }

    /// Keeps [`Books`] from now on, and returns those kept since the last call. Their numbers are
    /// those of the present scenario, so they must be taken before it changes.
    pub fn take_books(&mut self) -> Books {
        let books = self.world.trials().manner.books.replace(Default::default());
        self.learn_cohorts();
        books.and_then(|books| books.into_inner().ok()).unwrap_or_default().into_inner()
    }

    fn learn_cohorts(&mut self) {
        let scenario = Arc::clone(self.scenario());
        if let Some(Ok(books)) =
            self.world.trials().manner.books.as_mut().map(|books| books.get_mut())
        {
            books.get_mut().learn_cohorts(&scenario);
            self.world.replan(|plan| !std::mem::replace(&mut plan.keeps_books, true));
        }
    }

    /// Fails if the system will not grant the memory to seat this scenario's players.
    pub fn check_memory(scenario: &Scenario) -> Result<(), Problem> {
        let players = grouped(scenario.players());
        ensure_memory(Self::memory_for(scenario), || format!("a game of {players} players"))
    }

    /// About how many bytes one trial takes.
    fn memory_for(scenario: &Scenario) -> usize {
        let rooms = scenario.names.rooms.count() as usize;
        let of_players = scenario.players().saturating_mul(GameWorld::bytes_for_a_player(scenario));
        of_players.saturating_add(8 * rooms * scenario.rooms.kinds[0].stats.len())
    }

    /// Cuts every round into this many parts, however few the players. No result depends on it.
    pub fn set_parts(&mut self, parts: usize) {
        self.world.trials().manner.parts = Some(parts);
    }

    /// Says when this game compiles its rules. No result depends on it.
    pub fn set_compiling(&mut self, compiling: Compiling) {
        self.world.trials().manner.compiling = compiling;
        self.world.replan(|_| true);
    }

    /// Has every round draw an order for the whole House, until the scenario changes. No result depends on it.
    pub fn order_every_round(&mut self) {
        self.world.replan(|plan| {
            plan.rounds.spread_all();
            true
        });
    }

    /// The first trial as it stands.
    pub fn position(&mut self) -> Position {
        self.read(|game| records::position(game.0))
    }

    /// A game of its own that goes on as the first trial would. Nobody listens to it yet.
    pub fn copy(&mut self) -> Self {
        let mut trial = self.read(|game| Trial::of(game.0));
        trial.journal.get_mut().forced = self.journal().forced.clone();
        trial.journal.get_mut().memory = crate::search::copy_memory(self.journal());
        let world = GameWorld::of_trials(vec![trial], Manner::new(self.world.trials().manner.seed));
        Self { is_changed: true, ..Self::of(world, self.origin.clone()) }
    }
}

impl Origin {
    fn world(&self, trials: Range<u64>, manner: Manner) -> GameWorld {
        let plan = match self {
            Self::Scenario(scenario) => {
                let mut plan = Plan::new(Arc::clone(scenario), Seating::new(scenario), &[]);
                plan.rounds.expects_fights = plan.foresees_attacks();
                plan
            }
            Self::Position(position) => Plan::of_positions(position, [&**position].into_iter()),
        };
        let mut world = GameWorld::new(plan, (trials.end - trials.start) as usize, manner);
        self.put_first(&mut world);
        world.begin(trials, None);
        world
    }

    fn put_first(&self, world: &mut GameWorld) {
        match self {
            Self::Scenario(scenario) => {
                let players = Player::all_at_start(scenario, &world.plan().seating);
                world.put(0, (0, true), &Globals::at_start(scenario), players);
            }
            Self::Position(position) => {
                world.put(0, (0, false), &position.globals, position.players.iter().cloned())
            }
        }
    }
}

/// Looking on.
impl Game {
    /// The rules and the players as they are now.
    pub fn scenario(&self) -> &Arc<Scenario> {
        &self.world.plan().scenario
    }

    /// Whether players who search draw conclusions from what they have seen, which no position holds.
    pub fn has_beliefs(&self) -> bool {
        let minds = &self.world.plan().minds;
        minds.has_searchers && minds.has_secrets
    }

    /// That of the first trial.
    fn journal(&mut self) -> &mut Entries {
        self.world.trials().journals[0].get_mut()
    }

    /// Shows `visit` each trial that is still playing, with its place among those started.
    #[inline]
    pub fn each_trial(&mut self, mut visit: impl FnMut(usize, &GameView)) {
        self.world.read(|lent, playing| {
            playing.iter().for_each(|&at| visit(at as usize, &GameView(&lent.view(at as usize))))
        });
    }

    /// Keeps playing only the trials of which `goes_on` holds, and tells whether there are any.
    #[inline]
    pub fn retain(&mut self, mut goes_on: impl FnMut(usize, &GameView) -> bool) -> bool {
        let mut kept = std::mem::take(&mut self.world.trials().playing);
        self.world.read(|lent, _| {
            kept.retain(|&at| goes_on(at as usize, &GameView(&lent.view(at as usize))))
        });
        self.world.trials().playing = kept;
        !self.world.trials().playing.is_empty()
    }

    /// Reads the first trial.
    pub fn read<R>(&mut self, read: impl FnOnce(&GameView) -> R) -> R {
        self.world.read(|lent, _| read(&GameView(&lent.view(0))))
    }

    /// How many routines have native code.
    pub fn compiled(&mut self) -> usize {
        self.world.trials().program.compiled()
    }

    /// Has the first trial record its events, or stop doing so. Listening takes one thread.
    pub fn listen(&mut self, listening: bool) {
        self.world.trials().manner.is_heard = listening;
    }

    /// Has a question to a player without a policy or an answer fail its statement, so that it can be asked of them.
    pub fn want_answers(&mut self, wanted: bool) {
        self.world.trials().manner.wants_answers = wanted;
        self.world.each_record(|_, notes, _, _| notes.has_answers = 1);
    }

    /// While a period is played, sends its events on in batches, so that they need not all be held.
    pub fn stream_to(&mut self, outlet: Option<EventSender>) {
        self.outlet = outlet;
    }

    /// The events since the last call.
    pub fn take_events(&mut self) -> Vec<Event> {
        std::mem::take(&mut self.journal().events)
    }

    /// Who has drawn each lot since the last call, and its place, in a game that is [noted](Self::noted).
    pub fn take_lots(&mut self) -> Vec<(PlayerId, u32)> {
        self.journal().lots.as_mut().map(std::mem::take).unwrap_or_default()
    }

    /// The choices that the first trial's players have searched for since the last call. None is noted before the first.
    pub fn take_thoughts(&mut self) -> Vec<Thought> {
        self.journal().thoughts.replace(Vec::new()).unwrap_or_default()
    }

    /// How many forced rolls and lots are waiting.
    pub fn forced_count(&mut self) -> usize {
        self.journal().forced.count()
    }

    /// The player of each `answer` that waits.
    pub fn waiting_answers(&mut self) -> Vec<sconce_rules::PlayerId> {
        self.journal().forced.answers.iter().map(|answer| answer.player).collect()
    }

    /// Times the phases from now on, starting from zero.
    pub fn start_stopwatch(&mut self, clock: Clock) {
        self.world.ecs.insert_resource(Stopwatch::new(clock));
        self.period = schedule::of_steps(self.world.plan(), &PERIOD, true);
    }

    pub fn time_by_phase(&mut self) -> Vec<(Phase, Duration)> {
        let spent = self
            .world
            .ecs
            .get_resource::<Stopwatch>()
            .into_iter()
            .flat_map(|stopwatch| stopwatch.spent);
        Phase::ALL.iter().copied().zip(spent).collect()
    }
}
