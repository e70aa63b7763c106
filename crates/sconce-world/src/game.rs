//! A `World` with its schedule, and the playing of statements in it.

use std::ops::{ControlFlow, Range};
use std::sync::Arc;
use std::time::Duration;

use bevy_ecs::schedule::Schedule;
use sconce_rules::luck::{Luck, Seed};
use sconce_rules::{Keyword, grouped, limits};
use sconce_scenario::{
    Amendment, Command, Expression, Formula, Problem, Scenario, Statement, ensure_memory,
};

use crate::clauses::period::{self, Round};
use crate::engine::trials::Trial;
use crate::engine::world::GameWorld;
use crate::position::{newest_player, starting_players};
use crate::script::{self, Failure, Fault, Strictness};
use crate::state::*;
use crate::systems::schedule::{self, Clock, Phase, Stopwatch};
use crate::{GameView, Position};

/// The `start` of a game with more players is not told.
const MOST_TOLD_AT_START: usize = 10_000;

/// Called each time a period has opened. It may take events, read the game, or stop it.
pub type Watcher<'a> = &'a mut dyn FnMut(&mut Game) -> ControlFlow<()>;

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
        if matches!(self.origin, Origin::Scenario(_)) && self.world.setup().plan.plays(Round::Start)
        {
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
        let (players, rooms) = (scenario.players(), scenario.names.rooms.count() as usize);
        let bytes = players.saturating_mul(GameWorld::bytes_for_a_player(scenario))
            + 8 * rooms * scenario.rooms.kinds[0].stats.len();
        ensure_memory(bytes, || format!("a game of {} players", grouped(players)))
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

/// Playing.
impl Game {
    /// Lets the policies act, ends the period and opens the next, in every trial still playing.
    pub fn advance(&mut self) {
        if let Some(mut stopwatch) = self.world.ecs().get_resource_mut::<Stopwatch>() {
            stopwatch.lap(None);
        }
        let Some(sender) = self.outlet.clone() else { return self.world.run(&mut self.period) };
        self.first_trial().journal.outlet = Some((sender, Arc::clone(self.scenario())));
        self.world.run(&mut self.period);
        self.first_trial().journal.outlet = None;
    }

    /// Plays one statement in every trial.
    pub fn play(
        &mut self,
        statement: &Statement,
        strictness: Strictness,
        watcher: Watcher<'_>,
    ) -> Result<(), Box<Failure>> {
        let journal = &mut self.first_trial().journal;
        if !journal.listening {
            journal.events.get_mut().clear();
        }
        let played = match &statement.command {
            Command::Next(periods) => self.next(*periods, watcher),
            Command::Until(until, bound) => {
                self.repeat(until.as_ref(), bound.unwrap_or(Command::USUAL_BOUND), watcher)
            }
            Command::Amend(amendment) => self.amend(amendment),
            command => {
                self.follow(command);
                let mut played = Ok(());
                self.world.write(|game, _| {
                    if !game.journal.has_failed() {
                        played = script::play_deed(game, statement, strictness);
                    }
                });
                played
            }
        };
        self.settle_accounts(strictness).map_err(|mut failure| {
            failure.place.get_or_insert_with(|| statement.place.clone());
            failure
        })?;
        played.map_err(|fault| fault.at(statement))
    }

    /// Fails if a rule has run away in any trial, as one can at the start or in a measure.
    pub fn check(&mut self) -> Result<(), Box<Failure>> {
        self.settle_accounts(Strictness::Lenient)
    }

    /// Fails as [`Game::check`] does, or if a forced roll is still waiting.
    pub fn finish(&mut self) -> Result<(), Box<Failure>> {
        self.check()?;
        match self.first_trial().journal.forced.to_vec().into_iter().next() {
            Some((player, Forced { faces, place })) => {
                Err(Box::new(Failure { fault: Fault::Unused { player, faces }, place }))
            }
            None => Ok(()),
        }
    }

    fn settle_accounts(&mut self, strictness: Strictness) -> Result<(), Box<Failure>> {
        let (players, mut settled) = (self.world.setup().seating.count(), Ok(()));
        self.world.trials().each_playing(|_, Trial { journal, globals, .. }| {
            if let (Ok(()), Err(failure)) =
                (&settled, script::settle_accounts(journal, globals, players, strictness))
            {
                settled = Err(failure);
            }
        });
        settled
    }

    fn periods_left(&mut self) -> u32 {
        let mut latest = 0;
        self.world.trials().each_playing(|_, trial| latest = latest.max(trial.globals.period));
        limits::PERIODS - latest
    }

    fn next(&mut self, periods: u32, watcher: Watcher<'_>) -> Result<(), Fault> {
        if periods > self.periods_left() {
            return Err(Fault::TooManyPeriods);
        }
        for _ in 0..periods {
            if !self.advance_watched(watcher)? {
                break;
            }
        }
        Ok(())
    }

    /// Plays a period, and tells whether it is worth playing another.
    fn advance_watched(&mut self, watcher: Watcher<'_>) -> Result<bool, Fault> {
        self.advance();
        let (players, mut all_ended, mut any_failed) =
            (self.world.setup().seating.count(), true, false);
        self.world.trials().each_playing(|_, Trial { journal, globals, .. }| {
            period::check_limits(journal, globals, players);
            all_ended &= globals.ended;
            any_failed |= journal.has_failed();
        });
        if watcher(self).is_break() { Err(Fault::Stopped) } else { Ok(!all_ended && !any_failed) }
    }

    /// Repeats `next` in each trial until its condition holds, or without one until nobody is In Combat.
    fn repeat(
        &mut self,
        until: Option<&Formula>,
        bound: u32,
        watcher: Watcher<'_>,
    ) -> Result<(), Fault> {
        let (bound, everyone) =
            (bound.min(self.periods_left()), self.world.trials().playing.clone());
        let (mut goes_on, mut periods) = (Ok(true), 0);
        while matches!(goes_on, Ok(true)) && self.retain_unsettled(until) {
            if periods == bound {
                self.world.write(|game, _| script::give_up(game, bound, until.is_some()));
                break;
            }
            goes_on = self.advance_watched(watcher);
            periods += 1;
        }
        self.world.trials().playing = everyone;
        goes_on.map(drop)
    }

    fn retain_unsettled(&mut self, until: Option<&Formula>) -> bool {
        match until {
            Some(Formula { expression: Expression::Ended, .. }) => {
                self.world.trials().retain_unended()
            }
            _ => self.retain(|_, game| script::goes_on(game.0, until)),
        }
    }

    /// Lets a player into the scenario, or out of it.
    fn follow(&mut self, command: &Command) {
        if !command.changes_scenario() {
            return;
        }
        self.is_changed = true;
        let setup = self.world.setup_mut();
        Scenario::follow(&mut setup.scenario, command);
        let Command::Join(newcomer) = command else { return };
        let has_new_policy =
            newcomer.cohort.policy.is_some_and(|policy| !setup.plan.follows(policy));
        let scenario = Arc::clone(&setup.scenario);
        if self.world.trials().all().len() == 1 && !has_new_policy {
            let player = newest_player(&scenario, &self.first_trial().globals);
            self.learn_cohorts();
            return self.world.add_player(player);
        }
        let mut trials = self.world.take_trials();
        for (position, _) in &mut trials {
            position.players.push(newest_player(&scenario, &position.globals));
            position.seating.add_one();
        }
        self.rebuild(trials);
    }

    fn amend(&mut self, amendment: &Amendment) -> Result<(), Fault> {
        let playing = self.world.trials().playing.clone();
        let amended =
            playing.iter().map(|&trial| self.world.position(trial as usize).amended(amendment));
        let amended: Vec<_> = amended.collect::<Result<_, _>>().map_err(Fault::Unamendable)?;
        let changes = self.read(|game| amendment.changes_in(game.scenario(), game.settings()));
        let journals = self.world.take_journals();
        self.rebuild(amended.into_iter().zip(journals).collect());
        self.world.write(|game, _| crate::amending::take_effect(game, &changes));
        Ok(())
    }

    /// Moves the trials into a new world, since their scenario is no longer the one that it was made for.
    fn rebuild(&mut self, trials: Vec<(Position, Journal)>) {
        self.move_into(GameWorld::of_positions(trials));
        self.is_changed = true;
    }

    fn move_into(&mut self, mut world: GameWorld) {
        world.trials().books = self.world.trials().books.take();
        self.world = world;
        self.period = schedule::period(self.world.setup(), false);
        self.parts.into_iter().for_each(|parts| self.set_parts(parts));
        self.learn_cohorts();
    }
}
