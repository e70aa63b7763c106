//! One trial's whole state as plain data: what is saved, amended and copied.

use std::collections::BTreeMap;
use std::sync::Arc;

use sconce_rules::{PlayerId, ProposalId, RoomId, Settings, ThingId, keywords};
use sconce_scenario::{Cohort, Holdings, Owner, Scenario};
use smallvec::SmallVec;

use super::components::*;
use super::copies::CopyRecord;
use super::seating::Seating;
use super::tables::Mark;

keywords! {
    pub enum Standing {
        Open = "open",
        Passed = "passed",
        Failed = "failed",
    }
}

/// A game as it stands between two statements.
#[derive(Clone)]
pub struct Position {
    pub(crate) scenario: Arc<Scenario>,
    pub(crate) seating: Seating,
    pub(crate) globals: Globals,
    pub(crate) players: Vec<Player>,
}

impl Position {
    pub fn scenario(&self) -> &Arc<Scenario> {
        &self.scenario
    }

    /// Takes on the scenario as it is once someone has joined or left.
    pub(crate) fn follow(&mut self, scenario: &Arc<Scenario>) {
        if scenario.players() > self.players.len() {
            self.widen_stats(scenario);
            let newcomer = self.players.push_mut(Player::newest(scenario)).id();
            self.globals.copies.extend(CopyRecord::of_player(
                scenario,
                scenario.cohort_of(newcomer),
                newcomer,
            ));
            self.seating.add_one();
        }
        self.scenario = Arc::clone(scenario);
    }

    /// Gives each stat that is `per = "player"` a value for the newcomer.
    fn widen_stats(&mut self, scenario: &Scenario) {
        let (earlier, globals) = (&*self.scenario, &mut self.globals);
        let widened = |owner, values: &[i64]| scenario.widened(earlier, owner, values);
        self.players.iter_mut().for_each(|it| it.stats = widened(Owner::Player, &it.stats).into());
        globals
            .copies
            .iter_mut()
            .for_each(|it| it.stats = widened(Owner::Talisman, &it.stats).into());
        globals.stats = widened(Owner::Game, &globals.stats);
        let rooms = globals.room_stats.chunks(earlier.values_of(Owner::Room).max(1));
        globals.room_stats = rooms.flat_map(|values| widened(Owner::Room, values)).collect();
    }
}

/// What a game has besides its players.
#[derive(Clone, Debug)]
pub struct Globals {
    pub period: u32,
    pub ended: bool,
    pub destructions: u32,
    pub settings: Settings,
    pub standings: Vec<Standing>,
    /// The proposals that have passed, in that order.
    pub passed: Vec<ProposalId>,
    pub in_force: Vec<bool>,
    /// The game's own stats, by column.
    pub stats: Vec<i64>,
    /// Room by room, and within a room by column.
    pub room_stats: Vec<i64>,
    /// The Talismans that lie in each room where they are not as the scenario says.
    pub lying: BTreeMap<RoomId, Holdings>,
    /// The game's own draws of luck this period.
    pub marks: Vec<(Mark, u32)>,
    /// Each place's copies are in their order. Any that are held or lie in a room, and are not here, are as new.
    pub copies: Vec<CopyRecord>,
    pub turns: Option<TurnsSoFar>,
}

/// How far a period's turns have come, in the terms of [`Progress`].
#[derive(Clone, Copy, Debug, Default)]
pub struct TurnsSoFar {
    pub turn: u32,
    pub next_turn: u32,
    pub picks: u32,
    pub turn_is_over: bool,
}

impl Globals {
    pub fn at_start(scenario: &Scenario) -> Self {
        let kinds = scenario.rooms.kinds.iter().filter(|kind| !kind.stats.is_empty());
        Self {
            period: 1,
            ended: false,
            destructions: 0,
            settings: scenario.settings,
            standings: vec![Standing::Open; scenario.proposals.len()],
            passed: Vec::new(),
            in_force: scenario.laws.iter().map(|law| law.in_force).collect(),
            stats: scenario
                .stats_of(Owner::Game)
                .flat_map(|(_, stat)| stat.first_values())
                .collect(),
            room_stats: kinds
                .flat_map(|kind| kind.rooms.clone().flat_map(|_| &kind.stats))
                .copied()
                .collect(),
            lying: BTreeMap::new(),
            marks: Vec::new(),
            copies: CopyRecord::in_piles(scenario),
            turns: None,
        }
    }

    pub fn lying_in<'a>(&'a self, scenario: &'a Scenario, room: RoomId) -> &'a Holdings {
        self.lying.get(&room).unwrap_or(&scenario.rooms.kind(room).talismans)
    }

    pub fn lay_out(&mut self, scenario: &Scenario, room: RoomId, talismans: Holdings) {
        if talismans == scenario.rooms.kind(room).talismans {
            self.lying.remove(&room);
        } else {
            self.lying.insert(room, talismans);
        }
    }
}

/// All of one player's state. Their modifiers and their maximum Health follow from it.
#[derive(Clone, Debug)]
pub struct Player {
    pub identity: Identity,
    pub character: Character,
    pub vitals: Vitals,
    pub location: Location,
    pub link: Link,
    pub ledger: Ledger,
    pub activity: Activity,
    pub holdings: Holdings,
    pub stats: SmallVec<[i64; 4]>,
    /// Both are sorted.
    pub timers: SmallVec<[(ThingId, u32); 2]>,
    pub marks: SmallVec<[(Mark, u32); 2]>,
}

impl Identity {
    pub fn of(cohort: &Cohort, player: PlayerId) -> Self {
        Self { player: player.0, policy: cohort.policy.map_or(-1, |policy| policy.0 as i32) }
    }
}

impl Player {
    /// A player as they start: dead at Health 0 (1.9), and Asleep at Alertness 0 (1.10).
    #[inline]
    pub fn at_start(scenario: &Scenario, cohort: &Cohort, player: PlayerId) -> Self {
        let Cohort { attributes, level, base_max_health, health, calm, alertness, .. } = *cohort;
        let condition = match (health.is_empty(), alertness.is_empty()) {
            (true, _) => condition::DEAD,
            (false, true) => condition::ASLEEP,
            (false, false) => condition::AWAKE,
        };
        let timer =
            |(thing, _): (ThingId, _)| Some((thing, scenario.things.get(thing.index())?.lasts?));
        Self {
            identity: Identity::of(cohort, player),
            character: Character {
                attributes,
                level,
                base_max_health: base_max_health.0,
                calm: calm.value,
                max_calm: calm.maximum,
                alertness: alertness.value,
                max_alertness: alertness.maximum,
            },
            vitals: Vitals {
                health: health.value.0,
                condition: condition as u8,
                ..Vitals::default()
            },
            location: Location { room: cohort.room_of(player).0 },
            link: Link::default(),
            ledger: Ledger { points: cohort.points, macks: cohort.macks, kills: 0, deaths: 0 },
            activity: Activity::NONE,
            holdings: cohort.holdings.clone(),
            stats: cohort.stats[..].into(),
            timers: cohort.holdings.iter().filter_map(timer).collect(),
            marks: SmallVec::new(),
        }
    }

    /// The players of a scenario as they start, in the order of their seats.
    pub fn all_at_start<'a>(
        scenario: &'a Scenario,
        seating: &Seating,
    ) -> impl Iterator<Item = Self> + use<'a> {
        let mut cohort = 0;
        seating.players().into_iter().map(move |player| {
            // Neighbours in a room are often of one cohort, or of the next.
            let has_them = |at: &usize| {
                scenario.cohorts.get(*at).is_some_and(|it| it.players.contains(&player.0))
            };
            cohort = [cohort, cohort + 1]
                .into_iter()
                .find(has_them)
                .unwrap_or_else(|| scenario.cohort_number(player));
            Self::at_start(scenario, &scenario.cohorts[cohort], player)
        })
    }

    /// The player who has just joined a scenario.
    pub fn newest(scenario: &Scenario) -> Self {
        let cohort = scenario.cohorts.last().expect("someone has joined");
        Self::at_start(scenario, cohort, PlayerId(cohort.players.start))
    }

    pub fn id(&self) -> PlayerId {
        PlayerId(self.identity.player)
    }

    pub fn is(&self, condition: i32) -> bool {
        i32::from(self.vitals.condition) == condition
    }
}
