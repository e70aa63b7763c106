//! A `World` with its schedule, set up from a scenario.

use std::ops::Range;
use std::sync::Arc;
use std::time::Duration;

use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemState;
use sconce_rules::luck::{Luck, Seed};
use sconce_rules::{Keyword, PlayerId};
use sconce_scenario::{Cohort, Scenario};

use crate::attributes::{Attributes, Modifiers};
use crate::combat::Link;
use crate::house::{Identity, Player, Seat, Seated, Setup, Stopwatch, Table, Trial, Trials};
use crate::ledger::{Ledger, Record, Score};
use crate::levels::{Belongings, Level};
use crate::meters::{Health, Mind, Status};
use crate::policy::Plan;
use crate::procedures::Doings;
use crate::rooms::Location;
use crate::{Event, House, Phase, schedule};

/// Below this many players a part, handing work to a thread costs more than it saves.
const SMALLEST_PART: usize = 8_192;

/// One or more trials of a scenario, played in step.
pub struct Game {
    world: World,
    period: Schedule,
    table: SystemState<Table<'static, 'static>>,
    scenario: Arc<Scenario>,
    seed: Seed,
}

impl Game {
    /// A single trial. A large one spreads its phases over the threads of the present pool.
    pub fn new(scenario: Arc<Scenario>, seed: Seed, trial: u64) -> Self {
        Self::packed(scenario, seed, trial..trial + 1)
    }

    /// Several trials in one world. [`Game::restart`] can then play as many others.
    pub fn packed(scenario: Arc<Scenario>, seed: Seed, trials: Range<u64>) -> Self {
        let (mut world, seating) = (World::new(), seating(&scenario));
        let mut seat_of = vec![0; seating.len()];
        seating.iter().zip(0..).for_each(|(&(player, _), seat)| seat_of[player.index()] = seat);
        let rows = seating.len() * (trials.end - trials.start) as usize;
        let players = (0..rows).map(|row| {
            let (player, cohort) = seating[row % seating.len()];
            at_start(&scenario, &scenario.cohorts[cohort as usize], player)
        });
        let has_talismans = scenario.things.iter().any(|thing| !thing.is_ability());
        if has_talismans || !scenario.ordinances.is_empty() || !scenario.proposals.is_empty() {
            world.spawn_batch(players.map(|player| (player, Doings::default())));
        } else {
            world.spawn_batch(players);
        }
        let most_parts = seat_of.len() / SMALLEST_PART;
        let threads = if most_parts > 1 { rayon::current_num_threads() } else { 1 };
        let held = scenario
            .cohorts
            .iter()
            .map(|cohort| cohort.holdings.total() * cohort.players.len() as i64);
        world.insert_resource(Setup {
            plan: Plan::new(&scenario),
            has_room_effects: scenario.rooms.kinds.iter().any(|kind| !kind.each_period.is_empty()),
            held: held.sum(),
            // Several parts a thread, so that one slow part does not hold up the rest.
            parts: if threads > 1 { most_parts.min(16 * threads) } else { 1 },
            scenario: Arc::clone(&scenario),
            seat_of,
        });
        let all: Vec<_> = trials.map(|trial| Trial::new(&scenario, Luck { seed, trial })).collect();
        world.insert_resource(Trials { playing: (0..all.len() as u32).collect(), all });
        world.init_resource::<Stopwatch>();
        Self {
            table: SystemState::new(&mut world),
            world,
            period: schedule::period(),
            scenario,
            seed,
        }
    }

    /// Starts other trials in place, no more than the game was made with.
    pub fn restart(&mut self, trials: Range<u64>) {
        let (scenario, seed) = (Arc::clone(&self.scenario), self.seed);
        let mut table = self.table();
        let (setup, mut rows) = table.rows();
        for cohort in &scenario.cohorts {
            for player in cohort.players.clone().map(PlayerId) {
                rows.put(Seat(setup.seat_of[player.index()]), at_start(&scenario, cohort, player));
            }
        }
        rows.repeat(scenario.players());
        rows.doings.fill_with(Doings::default);
        let Trials { all, playing } = &mut *table.trials;
        playing.clear();
        for (index, trial) in (0..).zip(trials) {
            all[index as usize].restart(&scenario, Luck { seed, trial });
            playing.push(index);
        }
    }

    pub fn scenario(&self) -> &Arc<Scenario> {
        &self.scenario
    }

    /// Cuts every phase into this many parts, however few the players. No result depends on it.
    pub fn set_parts(&mut self, parts: usize) {
        self.world.resource_mut::<Setup>().parts = parts.max(1);
    }

    pub(crate) fn table(&mut self) -> Table<'_, '_> {
        self.table.get_mut(&mut self.world).expect("the resources were inserted with the world")
    }

    /// Lets the policies act, ends the period and opens the next, in every trial still playing.
    pub fn advance(&mut self) {
        self.period.run(&mut self.world);
    }

    /// Shows `visit` each trial that is still playing, with its place among those started.
    #[inline]
    pub fn each_house(&mut self, mut visit: impl FnMut(usize, &House<'_>)) {
        self.table().visit(|seated| visit(seated.index, &seated.house()));
    }

    /// Keeps playing only the trials of which `goes_on` holds, and tells whether there are any.
    pub fn retain(&mut self, mut goes_on: impl FnMut(usize, &House<'_>) -> bool) -> bool {
        let mut table = self.table();
        let mut kept = Vec::with_capacity(table.trials.playing.len());
        table.visit(|seated| {
            if goes_on(seated.index, &seated.house()) {
                kept.push(seated.index as u32);
            }
        });
        table.trials.playing = kept;
        !table.trials.playing.is_empty()
    }

    pub(crate) fn with_first<R>(&mut self, work: impl FnOnce(&mut Seated<'_>) -> R) -> R {
        let mut table = self.table();
        let playing = std::mem::replace(&mut table.trials.playing, vec![0]);
        let (mut work, mut result) = (Some(work), None);
        table.visit(|seated| result = work.take().map(|work| work(seated)));
        table.trials.playing = playing;
        result.expect("a game has a trial")
    }

    /// Reads the first trial.
    pub fn read<R>(&mut self, read: impl FnOnce(&House<'_>) -> R) -> R {
        self.with_first(|seated| read(&seated.house()))
    }

    /// Has the first trial record its events, or stop doing so. Listening takes one thread.
    pub fn listen(&mut self, listening: bool) {
        self.world.resource_mut::<Trials>().all[0].log.listening = listening;
    }

    /// The events since the last call.
    pub fn take_events(&mut self) -> Vec<Event> {
        std::mem::take(&mut self.world.resource_mut::<Trials>().all[0].log.events)
    }

    /// Times the phases from now on, starting from zero.
    pub fn start_stopwatch(&mut self) {
        self.world.insert_resource(Stopwatch(Some(Default::default())));
    }

    pub fn time_by_phase(&self) -> Vec<(Phase, Duration)> {
        let spent = self.world.resource::<Stopwatch>().0.into_iter().flatten();
        Phase::ALL.iter().copied().zip(spent).collect()
    }
}

/// Each seat's player and cohort: by starting room, and within a room in the order of the file.
fn seating(scenario: &Scenario) -> Vec<(PlayerId, u32)> {
    let everyone = || {
        scenario.cohorts.iter().zip(0..).flat_map(|(cohort, index)| {
            cohort
                .players
                .clone()
                .map(PlayerId)
                .map(move |player| (cohort.room_of(player), player, index))
        })
    };
    let mut next_seat = vec![0_u32; scenario.names.rooms.count() as usize];
    everyone().for_each(|(room, ..)| next_seat[room.index()] += 1);
    next_seat.iter_mut().fold(0, |start, count| start + std::mem::replace(count, start));
    let mut seating = vec![(PlayerId(0), 0); scenario.players()];
    everyone().for_each(|(room, player, cohort)| {
        seating[next_seat[room.index()] as usize] = (player, cohort);
        next_seat[room.index()] += 1;
    });
    seating
}

fn at_start(scenario: &Scenario, cohort: &Cohort, player: PlayerId) -> Player {
    let room = cohort.room_of(player);
    let attributes = Attributes { base: cohort.attributes, max_health: cohort.base_max_health };
    let mind = Mind { calm: cohort.calm, alertness: cohort.alertness };
    let traits = scenario.traits(&cohort.holdings, room);
    Player {
        identity: Identity { player, policy: cohort.policy.unwrap_or(Identity::SCRIPTED) },
        attributes,
        modifiers: Modifiers::new(&attributes, &mind, &traits, &scenario.settings),
        health: Health(cohort.health),
        mind,
        status: Status::at_start(cohort.health, cohort.alertness),
        location: Location(room),
        link: Link::NONE,
        level: Level {
            reached: cohort.level,
            abilities: scenario.abilities_held(&cohort.holdings),
        },
        belongings: Belongings { holdings: cohort.holdings.clone() },
        ledger: Ledger { points: cohort.points, macks: cohort.macks },
        score: Score::default(),
        record: Record::default(),
    }
}
