//! The `bevy_ecs` world of a game: its players as entities, and its trials as a resource.

use std::mem::take;
use std::sync::Arc;

use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemState;
use sconce_rules::luck::Luck;
use sconce_scenario::{Scenario, ThingKind};

use super::columns::{Readable, WholePlayer, Writable};
use super::lanes::Program;
use super::shortcuts::Shortcuts;
use super::trials::{Games, Setup, Tools, Trial, Trials};
use crate::clauses::reach::Plan;
use crate::position::Position;
use crate::state::*;

/// Below this many players a part, handing work to a thread costs more than it saves.
const SMALLEST_PART: usize = 8_192;

pub struct GameWorld {
    ecs: World,
    access: SystemState<(Games<'static>, Query<'static, 'static, WholePlayer>)>,
    /// What [`GameWorld::restart`] copies, once it has been needed.
    start: Option<Arc<Position>>,
}

/// The components that every player has, in any scenario.
type Essentials = (Identity, Character, Modifiers, Vitals, Location, Link, Belongings, Ledger);

fn essentials(player: Player) -> Essentials {
    let Player {
        identity, character, modifiers, vitals, location, link, belongings, ledger, ..
    } = player;
    (identity, character, modifiers, vitals, location, link, belongings, ledger)
}

/// Those of a scenario with things or rules, but with no Ordinance to keep up.
fn without_activity(mut player: Player) -> (Marks, Stats, Timers, Essentials) {
    let Player { marks, stats, timers, .. } = &mut player;
    (take(marks), take(stats), take(timers), essentials(player))
}

/// Which of the [`Optional`] components the players of a scenario need.
#[derive(Clone, Copy)]
enum Needs {
    Nothing,
    AllButActivity,
    All,
}

impl Needs {
    fn of(scenario: &Scenario) -> Self {
        if !scenario.ordinances.is_empty() {
            return Self::All;
        }
        let has_things = scenario.things.last().is_some_and(|it| it.kind != ThingKind::Ability);
        match has_things || !scenario.proposals.is_empty() || scenario.uses_rule_language() {
            true => Self::AllButActivity,
            false => Self::Nothing,
        }
    }

    fn spawn(self, ecs: &mut World, players: impl Iterator<Item = Player>) {
        match self {
            Self::Nothing => drop(ecs.spawn_batch(players.map(essentials))),
            Self::AllButActivity => drop(ecs.spawn_batch(players.map(without_activity))),
            Self::All => drop(ecs.spawn_batch(players)),
        }
    }
}

/// `bevy_ecs` doubles its list of entities when that is full, and writes all of it. Some unused
/// entities give the list a length from which the doubling ends just beyond a large `count`.
fn make_room_for_entities(ecs: &mut World, count: usize) {
    const MOST_UNUSED: usize = 4_096;
    if count > 16 * MOST_UNUSED {
        let needed = count + 2 * MOST_UNUSED;
        let length = needed.div_ceil(needed.div_ceil(MOST_UNUSED).next_power_of_two());
        let last = ecs.entity_allocator().alloc_many(length as u32).last();
        ecs.spawn_empty_at(last.expect("there are some")).expect("it has just been allocated");
    }
}

impl GameWorld {
    /// `players` are those of each trial in turn, in the order of their seats.
    pub fn new(
        scenario: Arc<Scenario>,
        seating: Seating,
        trials: Vec<Trial>,
        players: impl Iterator<Item = Player>,
    ) -> Self {
        let mut ecs = World::new();
        let (needs, rows) = (Needs::of(&scenario), seating.count() * trials.len());
        let most_parts = seating.count() / SMALLEST_PART;
        let threads = if most_parts > 1 { rayon::current_num_threads() } else { 1 };
        // Several parts a thread, so that one slow part does not hold up the rest.
        let parts = if threads > 1 { most_parts.min(16 * threads) } else { 1 };
        let plan = Plan::new(&scenario);
        ecs.insert_resource(Setup {
            shortcuts: Shortcuts::new(&scenario, &plan),
            programs: Vec::from_iter(
                scenario
                    .laws
                    .iter()
                    .map(|law| Program::of(&scenario, &scenario.rulebook.lists[law.each_period?])),
            ),
            plan,
            scenario,
            seating,
            parts,
        });
        ecs.insert_resource(Trials::new(trials));
        // Each resource that came after the players would take four bytes for every one of them.
        ecs.init_resource::<Schedules>();
        make_room_for_entities(&mut ecs, rows);
        needs.spawn(&mut ecs, players);
        Self { access: SystemState::new(&mut ecs), ecs, start: None }
    }

    /// The positions share their scenario and their seating.
    pub fn of_positions(trials: Vec<(Position, Journal)>) -> Self {
        let (scenario, seating) = (Arc::clone(&trials[0].0.scenario), trials[0].0.seating.clone());
        let split = |(position, journal): (Position, Journal)| {
            (Trial::new(position.globals, journal), position.players)
        };
        let (trials, players): (Vec<_>, Vec<_>) = trials.into_iter().map(split).unzip();
        Self::new(scenario, seating, trials, players.into_iter().flatten())
    }

    /// About how much memory a player takes, with what `bevy_ecs` keeps beside each component and entity.
    pub fn bytes_for_a_player(scenario: &Scenario) -> usize {
        const TICKS: usize = 8;
        const ELSEWHERE: usize = 72;
        let stats = scenario.cohorts.first().map_or(0, |cohort| cohort.stats.len());
        match Needs::of(scenario) {
            Needs::Nothing => size_of::<Essentials>() + 8 * TICKS + ELSEWHERE,
            _ => {
                size_of::<Player>() + 12 * TICKS + ELSEWHERE + if stats > 2 { 8 * stats } else { 0 }
            }
        }
    }

    pub fn ecs(&mut self) -> &mut World {
        &mut self.ecs
    }

    pub fn setup(&self) -> &Setup {
        self.ecs.resource()
    }

    pub fn setup_mut(&mut self) -> &mut Setup {
        self.ecs.resource_mut::<Setup>().into_inner()
    }

    pub fn trials(&mut self) -> &mut Trials {
        self.ecs.resource_mut::<Trials>().into_inner()
    }

    pub fn run(&mut self, schedule: &mut Schedule) {
        self.trials().take_attendance();
        schedule.run(&mut self.ecs);
    }

    fn access(&mut self) -> (Games<'_>, Query<'_, '_, WholePlayer>) {
        self.access.get_mut(&mut self.ecs).expect("the resources were inserted with the world")
    }

    /// Lets `write` change each trial that is playing.
    #[inline]
    pub fn write(&mut self, write: impl FnMut(&mut View<Writable>, &mut Tools)) {
        let (mut games, mut players) = self.access();
        let columns = Writable::of(&mut players);
        if games.setup.plan.looks_into_rooms {
            games.index_rooms_if_stale(columns.location);
        }
        games.trials.may_be_forced = true;
        games.visit(columns, write);
    }

    /// Shows `read` each trial that is playing.
    #[inline]
    pub fn read(&mut self, mut read: impl FnMut(&View<Readable>, &Tools)) {
        let (mut games, mut players) = self.access();
        games.visit(Writable::of(&mut players).readable(), |game, tools| read(game, tools));
    }

    /// Begins a trial for each `luck`, in the rows and the memory of the earlier ones.
    pub fn restart(
        &mut self,
        luck: impl Iterator<Item = Luck>,
        start: impl FnOnce() -> Arc<Position>,
        follows_a_break: bool,
    ) {
        let start = Arc::clone(self.start.get_or_insert_with(start));
        let (mut games, mut players) = self.access();
        let mut columns = Writable::of(&mut players);
        games.trials.playing.clear();
        for (index, luck) in luck.enumerate() {
            start
                .players
                .iter()
                .zip(index * start.players.len()..)
                .for_each(|(player, row)| columns.put(row, player));
            let trial = &mut games.trials.all()[index];
            trial.globals.restart(&start.globals, luck);
            trial.journal.restart(follows_a_break);
            trial.forget_rooms();
            games.trials.playing.push(index as u32);
        }
        // A copy of a large game would take as much memory again.
        self.start.take_if(|start| start.players.len() > 2 * SMALLEST_PART);
    }

    pub fn position(&mut self, trial: usize) -> Position {
        let playing = std::mem::replace(&mut self.trials().playing, vec![trial as u32]);
        let (scenario, mut position) = (Arc::clone(&self.setup().scenario), None);
        self.read(|game, _| {
            let (scenario, seating) = (Arc::clone(&scenario), game.seating.clone());
            position = Some(Position {
                scenario,
                seating,
                globals: game.globals.clone(),
                players: game.copy_players(),
            });
        });
        self.trials().playing = playing;
        position.expect("the trial is playing")
    }

    /// The journals of the trials that are playing, which are left with empty ones.
    pub fn take_journals(&mut self) -> Vec<Journal> {
        let mut journals = Vec::new();
        self.trials().each_playing(|_, trial| {
            journals.push(Journal { arrivals: None, ..take(&mut trial.journal) })
        });
        journals
    }

    pub fn take_trials(&mut self) -> Vec<(Position, Journal)> {
        let positions: Vec<_> = self
            .trials()
            .playing
            .clone()
            .into_iter()
            .map(|trial| self.position(trial as usize))
            .collect();
        positions.into_iter().zip(self.take_journals()).collect()
    }

    /// Seats one more player, in a world of one trial.
    pub fn add_player(&mut self, player: Player) {
        Needs::of(&self.setup().scenario).spawn(&mut self.ecs, [player].into_iter());
        self.setup_mut().seating.add_one();
    }
}
