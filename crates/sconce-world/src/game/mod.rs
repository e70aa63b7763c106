//! A `World` with its schedule: how it is set up, and how it is looked at.

mod changing;
mod playing;

use std::ops::Range;
use std::sync::Arc;
use std::time::Duration;

use bevy_ecs::schedule::Schedule;
use sconce_rules::luck::{Luck, Seed};
use sconce_rules::{Keyword, PlayerId, grouped};
use sconce_scenario::{Problem, Scenario, ensure_memory};

use crate::clauses::period::Round;
use crate::engine::trials::Trial;
use crate::engine::world::GameWorld;
use crate::position::starting_players;
use crate::state::*;
use crate::systems::schedule::{self, Clock, Phase, Stopwatch};
use crate::{GameView, Position};
pub use playing::Watcher;

/// The `start` of a game with more players is not told.
const MOST_TOLD_AT_START: usize = 10_000;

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
    origin: Origin,
    seed: Seed,
    /// How many parts every round is cut into, if that has been asked for.
    parts: Option<usize>,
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
        game.first_trial().journal.listening = false;
        game
    }

    /// A single trial that is listened to from its start, however large, and whose lots are noted.
    pub fn noted(scenario: Arc<Scenario>, seed: Seed, trial: u64) -> Self {
        let mut game = Self::unstarted(Origin::Scenario(scenario), seed, trial..trial + 1);
        game.listen(true);
        *game.first_trial().journal.lots.get_mut() = Some(Vec::new());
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
        let (luck, count) = (|trial| Luck { seed, trial }, trials.end - trials.start);
        let trials = |start: &Globals| {
            trials
                .map(|trial| {
                    Trial::new(Globals { luck: luck(trial), ..start.clone() }, origin.journal())
                })
                .collect()
        };
        let world = match &origin {
            Origin::Scenario(scenario) if count == 1 => {
                let (seating, start) =
                    (Seating::new(scenario), Globals::at_start(scenario, luck(0)));
                let players = starting_players(scenario, &seating, &start);
                GameWorld::new(Arc::clone(scenario), seating, trials(&start), players)
            }
            _ => {
                let start = origin.position(seed);
                let rows = (0..start.players.len() * count as usize)
                    .map(|row| start.players[row % start.players.len()].clone());
                GameWorld::new(
                    Arc::clone(&start.scenario),
                    start.seating.clone(),
                    trials(&start.globals),
                    rows,
                )
            }
        };
        Self::of(world, origin, seed)
    }

    fn of(world: GameWorld, origin: Origin, seed: Seed) -> Self {
        let period = schedule::period(world.setup(), false);
        Self { world, period, origin, seed, parts: None, outlet: None, is_changed: false }
    }

    /// A single trial that has been restored.
    pub(crate) fn restored(world: GameWorld, seed: Seed) -> Self {
        let origin = Origin::Scenario(Arc::clone(&world.setup().scenario));
        Self { is_changed: true, ..Self::of(world, origin, seed) }
    }

    fn start(&mut self) {
        let Origin::Scenario(scenario) = &self.origin else { return };
        if !scenario.forced_at_start.is_empty() {
            self.world.write(|game, _| game.journal.forced = ForcedRolls::at_start(scenario));
        }
        if self.world.setup().plan.plays(Round::Start) {
            self.world.run(&mut schedule::start(self.world.setup()));
        }
    }

    /// Starts other trials in place, no more than the game was made with.
    pub fn restart(&mut self, trials: Range<u64>) {
        if self.is_changed {
            let world = Self::unstarted(self.origin.clone(), self.seed, trials).world;
            self.move_into(world);
            self.is_changed = false;
        } else {
            let (seed, origin) = (self.seed, &self.origin);
            self.world.restart(
                trials.map(|trial| Luck { seed, trial }),
                || origin.position(seed),
                matches!(origin, Origin::Position(_)),
            );
        }
        self.start();
    }

    /// Keeps [`Books`] from now on, and returns those kept since the last call. Their numbers are
    /// those of the present scenario, so they must be taken before it changes.
    pub fn take_books(&mut self) -> Books {
        let books = self.world.trials().books.replace(Box::default());
        self.learn_cohorts();
        *books.unwrap_or_default()
    }

    fn learn_cohorts(&mut self) {
        let scenario = Arc::clone(self.scenario());
        self.world.trials().books.iter_mut().for_each(|books| books.learn_cohorts(&scenario));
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
        self.parts = Some(parts);
        self.world.setup_mut().parts = parts.max(1);
    }

    /// The first trial as it stands.
    pub fn position(&mut self) -> Position {
        self.world.position(0)
    }

    /// A game of its own that goes on as the first trial would. Nobody listens to it yet.
    pub fn copy(&mut self) -> Self {
        let (position, earlier) = (self.position(), &self.first_trial().journal);
        let journal = Journal {
            tally: earlier.tally.clone(),
            forced: earlier.forced.clone(),
            ..Journal::after_a_break()
        };
        let world = GameWorld::of_positions(vec![(position, journal)]);
        Self { is_changed: true, ..Self::of(world, self.origin.clone(), self.seed) }
    }
}

impl Origin {
    fn position(&self, seed: Seed) -> Arc<Position> {
        match self {
            Self::Scenario(scenario) => {
                Arc::new(Position::at_start(Arc::clone(scenario), Luck { seed, trial: 0 }))
            }
            Self::Position(position) => Arc::clone(position),
        }
    }

    fn journal(&self) -> Journal {
        match self {
            Self::Scenario(_) => Journal::default(),
            Self::Position(_) => Journal::after_a_break(),
        }
    }
}

/// Looking on.
impl Game {
    /// The rules and the players as they are now.
    pub fn scenario(&self) -> &Arc<Scenario> {
        &self.world.setup().scenario
    }

    fn first_trial(&mut self) -> &mut Trial {
        &mut self.world.trials().all()[0]
    }

    /// Shows `visit` each trial that is still playing, with its place among those started.
    #[inline]
    pub fn each_trial(&mut self, mut visit: impl FnMut(usize, &GameView)) {
        self.world.read(|game, tools| visit(tools.trial, &GameView(game)));
    }

    /// Keeps playing only the trials of which `goes_on` holds, and tells whether there are any.
    #[inline]
    pub fn retain(&mut self, mut goes_on: impl FnMut(usize, &GameView) -> bool) -> bool {
        let mut kept = Vec::with_capacity(self.world.trials().playing.len());
        self.each_trial(|trial, game| kept.extend(goes_on(trial, game).then_some(trial as u32)));
        self.world.trials().playing = kept;
        !self.world.trials().playing.is_empty()
    }

    /// Reads the first trial.
    pub fn read<R>(&mut self, read: impl FnOnce(&GameView) -> R) -> R {
        let playing = std::mem::replace(&mut self.world.trials().playing, vec![0]);
        let (mut read, mut result) = (Some(read), None);
        self.each_trial(|_, game| result = read.take().map(|read| read(game)));
        self.world.trials().playing = playing;
        result.expect("a game has a trial")
    }

    /// Has the first trial record its events, or stop doing so. Listening takes one thread.
    pub fn listen(&mut self, listening: bool) {
        self.first_trial().journal.listening = listening;
    }

    /// While a period is played, sends its events on in batches, so that they need not all be held.
    pub fn stream_to(&mut self, outlet: Option<EventSender>) {
        self.outlet = outlet;
    }

    /// The events since the last call.
    pub fn take_events(&mut self) -> Vec<Event> {
        self.first_trial().journal.events.take()
    }

    /// Who has drawn each lot since the last call, and its place, in a game that is [noted](Self::noted).
    pub fn take_lots(&mut self) -> Vec<(PlayerId, u32)> {
        self.first_trial().journal.lots.get_mut().as_mut().map(std::mem::take).unwrap_or_default()
    }

    /// How many forced rolls and lots are waiting.
    pub fn forced_count(&mut self) -> usize {
        self.first_trial().journal.forced.count()
    }

    /// Times the phases from now on, starting from zero.
    pub fn start_stopwatch(&mut self, clock: Clock) {
        self.world.ecs().insert_resource(Stopwatch::new(clock));
        self.period = schedule::period(self.world.setup(), true);
    }

    pub fn time_by_phase(&mut self) -> Vec<(Phase, Duration)> {
        let spent = self
            .world
            .ecs()
            .get_resource::<Stopwatch>()
            .into_iter()
            .flat_map(|stopwatch| stopwatch.spent);
        Phase::ALL.iter().copied().zip(spent).collect()
    }
}
