//! What a game has besides its players.

use std::collections::BTreeMap;
use std::hash::{Hash, Hasher};
use std::sync::atomic::{AtomicI64, Ordering::Relaxed};

use sconce_rules::luck::Luck;
use sconce_rules::{OrdinanceId, ProposalId, RoomId, Settings, Traits, keywords};
use sconce_scenario::{Holdings, Owner, Scenario, Stat};

use super::Marks;

keywords! {
    pub enum Standing {
        Open = "open",
        Passed = "passed",
        Failed = "failed",
    }
}

/// A number that threads may change while they share the [`Globals`]. Either each keeps to its own
/// rooms, or they only add, so the result never depends on their timing.
#[derive(Debug, Default)]
pub struct SharedNumber(AtomicI64);

impl SharedNumber {
    pub fn new(value: i64) -> Self {
        Self(value.into())
    }

    #[inline(always)]
    pub fn get(&self) -> i64 {
        self.0.load(Relaxed)
    }

    #[inline]
    pub fn set(&self, value: i64) {
        self.0.store(value, Relaxed);
    }

    #[inline]
    pub fn add(&self, more: i64) {
        self.0.fetch_add(more, Relaxed);
    }
}

impl Clone for SharedNumber {
    fn clone(&self) -> Self {
        Self::new(self.get())
    }
}

impl PartialEq for SharedNumber {
    fn eq(&self, other: &Self) -> bool {
        self.get() == other.get()
    }
}

impl Eq for SharedNumber {}

impl Hash for SharedNumber {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.get().hash(hasher);
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Globals {
    pub luck: Luck,
    pub period: u32,
    pub ended: bool,
    pub settings: Settings,
    pub standings: Vec<Standing>,
    /// The proposals that have passed, in that order.
    pub passed: Vec<ProposalId>,
    /// Whether each law is in force, and the sum of the fixed traits of those that are.
    pub in_force: Vec<bool>,
    pub traits_of_laws: Traits,
    /// The game's own stats, by column.
    pub stats: Vec<i64>,
    pub rooms: RoomContents,
    /// The game's own draws of luck this period.
    pub marks: Marks,
    /// How many Abilities have been destroyed by lot this period, which keys the next lot.
    pub destructions: u32,
    /// The copies of things that players hold, in all.
    pub held: SharedNumber,
}

/// What play can change of the rooms.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct RoomContents {
    /// Room by room, and within a room by column.
    pub stats: Vec<SharedNumber>,
    columns: usize,
    /// The Talismans that lie in each room where they are not as the scenario says.
    pub talismans: BTreeMap<RoomId, Holdings>,
    /// For each Ordinance that opens an exit, and each of its rooms, how many players keep it up.
    keepers: Vec<Vec<SharedNumber>>,
}

impl RoomContents {
    pub fn new(scenario: &Scenario) -> Self {
        let columns = scenario.stats_of(Owner::Room).count();
        let kinds = scenario.rooms.kinds.iter().filter(|_| columns > 0);
        let stats = kinds.flat_map(|kind| kind.rooms.clone().flat_map(|_| &kind.stats));
        let has_openers = scenario.ordinances.iter().any(|ordinance| ordinance.opens.is_some());
        let keepers = scenario.ordinances.iter().filter(|_| has_openers).map(|ordinance| {
            vec![SharedNumber::default(); ordinance.opens.map_or(0, |_| ordinance.rooms.len())]
        });
        Self {
            stats: stats.copied().map(SharedNumber::new).collect(),
            columns,
            talismans: BTreeMap::new(),
            keepers: keepers.collect(),
        }
    }

    #[inline]
    pub fn stat(&self, room: RoomId, stat: &Stat) -> &SharedNumber {
        &self.stats[room.index() * self.columns + stat.column]
    }

    pub fn lying_in<'a>(&'a self, scenario: &'a Scenario, room: RoomId) -> &'a Holdings {
        self.talismans.get(&room).unwrap_or(&scenario.rooms.kind(room).talismans)
    }

    pub fn lay_out(&mut self, scenario: &Scenario, room: RoomId, talismans: Holdings) {
        if talismans == scenario.rooms.kind(room).talismans {
            self.talismans.remove(&room);
        } else {
            self.talismans.insert(room, talismans);
        }
    }

    /// How many players keep this Ordinance up in this room, if it opens an exit there.
    #[inline]
    pub fn keepers(
        &self,
        scenario: &Scenario,
        (ordinance, room): (OrdinanceId, RoomId),
    ) -> Option<&SharedNumber> {
        let first = scenario.ordinances[ordinance.index()].rooms.start;
        self.keepers.get(ordinance.index())?.get(room.0.wrapping_sub(first) as usize)
    }

    pub fn all_keepers(&self) -> impl Iterator<Item = &SharedNumber> {
        self.keepers.iter().flatten()
    }
}

impl Globals {
    pub fn at_start(scenario: &Scenario, luck: Luck) -> Self {
        let in_force: Vec<_> = scenario.laws.iter().map(|law| law.in_force).collect();
        let held = scenario
            .cohorts
            .iter()
            .map(|cohort| cohort.holdings.total() * cohort.players.len() as i64);
        Self {
            luck,
            period: 1,
            ended: false,
            settings: scenario.settings,
            standings: vec![Standing::Open; scenario.proposals.len()],
            passed: Vec::new(),
            traits_of_laws: scenario.traits_of_laws(in_force.iter().copied()),
            in_force,
            stats: scenario.stats_of(Owner::Game).map(|(_, stat)| stat.start).collect(),
            rooms: RoomContents::new(scenario),
            marks: Marks::default(),
            destructions: 0,
            held: SharedNumber::new(held.sum()),
        }
    }

    /// Becomes a copy of `start` with other luck, in the memory that it has.
    pub fn restart(&mut self, start: &Globals, luck: Luck) {
        let Self {
            luck: _,
            period,
            ended,
            settings,
            standings,
            passed,
            in_force,
            traits_of_laws,
            stats,
            rooms,
            marks,
            destructions,
            held,
        } = start;
        (self.luck, self.period, self.ended, self.settings) = (luck, *period, *ended, *settings);
        (self.traits_of_laws, self.destructions) = (*traits_of_laws, *destructions);
        self.standings.clone_from(standings);
        self.passed.clone_from(passed);
        self.in_force.clone_from(in_force);
        self.stats.clone_from(stats);
        self.rooms.stats.clone_from(&rooms.stats);
        self.rooms.keepers.clone_from(&rooms.keepers);
        if self.rooms.talismans != rooms.talismans {
            self.rooms.talismans.clone_from(&rooms.talismans);
        }
        if self.marks != *marks {
            self.marks.clone_from(marks);
        }
        self.held.set(held.get());
    }
}
