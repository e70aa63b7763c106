//! The books of many trials, by name, as `--explain` reads them.
//!
//! Names outlast an amendment, where numbers do not. Every sum is a whole number, so they merge exactly.

use std::collections::BTreeMap;

use sconce_rules::{RoomId, StatId};
use sconce_scenario::{Cohort, Gauge, RuleSource, Scenario, ThingKind, Usable};
use sconce_world::{Account, Book, Books, Cause};

/// The gauges whose books are kept.
pub const GAUGES: [Gauge; 3] = [Gauge::Health, Gauge::Points, Gauge::Macks];
/// The rooms of a larger ring are counted as one.
const LARGEST_RING: usize = 12;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Accounts {
    /// By the number of the first member.
    pub groups: BTreeMap<u32, Group>,
    /// How often each list of steps has done something, by its path in the file.
    pub fired: BTreeMap<String, i128>,
    /// Whether each thing was ever held, and each Ordinance performed, by its path.
    pub met: BTreeMap<String, bool>,
}

/// A group, or a single player. Sums are over its members and all trials.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Group {
    pub name: String,
    pub members: u32,
    /// For each of [`GAUGES`], in its units: what one member starts with, and what each cause added.
    pub start: [i64; 3],
    pub changes: [BTreeMap<String, i128>; 3],
    /// The same for each number stat that has changed, by its name.
    pub stats: BTreeMap<String, (i64, BTreeMap<String, i128>)>,
    pub periods: BTreeMap<String, i128>,
    /// By its place in the policy and its text, how often each line was done and dropped.
    pub lines: BTreeMap<(u32, String), [i128; 2]>,
}

fn add_all<K: Ord + Clone>(sums: &mut BTreeMap<K, i128>, more: &BTreeMap<K, i128>) {
    more.iter().for_each(|(key, &more)| add(sums, key.clone(), more));
}

fn add<K: Ord>(sums: &mut BTreeMap<K, i128>, key: K, more: i128) {
    let sum = sums.entry(key).or_default();
    *sum = sum.saturating_add(more);
}

impl Accounts {
    /// Adds `books` that were kept under this `scenario`.
    pub(super) fn enter(&mut self, scenario: &Scenario, books: &Books) {
        let lists = &scenario.rulebook.lists;
        lists.iter().for_each(|list| add(&mut self.fired, list.name.clone(), 0));
        let things =
            (0..scenario.things.len() as u32).map(|id| Usable::Thing(sconce_rules::ThingId(id)));
        things
            .chain(scenario.usables())
            .for_each(|usable| _ = self.met.entry(path(scenario, usable)).or_default());
        for (cohort, number) in
            scenario.cohorts.iter().zip(0..).filter(|(it, _)| !it.players.is_empty())
        {
            let group = self.groups.entry(cohort.players.start).or_insert_with(|| {
                self.met.extend(
                    cohort
                        .holdings
                        .iter()
                        .map(|held| (path(scenario, Usable::Thing(held.0)), true)),
                );
                Group::new(scenario, cohort)
            });
            let lines =
                cohort.policy.iter().flat_map(|policy| scenario.policies[policy.index()].lines());
            for (line, place) in lines.zip(0..) {
                let counts = group.lines.entry((place, line.text.clone())).or_default();
                for (count, book) in counts.iter_mut().zip([Book::Done, Book::Dropped]) {
                    *count += books.sum(number, book, line.number);
                }
            }
        }
        for (cohort, account, sum) in books.sums() {
            if let Account::StatChange(stat, cause) = account {
                self.enter_stat(scenario, cohort, (stat, cause), sum);
                continue;
            }
            let group = scenario
                .cohorts
                .get(cohort as usize)
                .and_then(|it| self.groups.get_mut(&it.players.start));
            match (account, group) {
                (Account::Fired(list), _) => {
                    add(&mut self.fired, lists[list as usize].name.clone(), sum)
                }
                (Account::Met(usable), _) => _ = self.met.insert(path(scenario, usable), true),
                (Account::Periods(room), Some(group)) => {
                    add(&mut group.periods, room_name(scenario, room), sum)
                }
                (Account::Change(gauge, cause), Some(group)) => {
                    let changes =
                        GAUGES.iter().zip(&mut group.changes).filter(|(kept, _)| **kept == gauge);
                    changes.for_each(|(_, changes)| add(changes, cause_name(scenario, cause), sum));
                }
                _ => {}
            }
        }
    }

    /// A stat of the game is booked to a group of its own. One that has `per` is the sum of its values.
    fn enter_stat(
        &mut self,
        scenario: &Scenario,
        cohort: u32,
        (id, cause): (StatId, Cause),
        sum: i128,
    ) {
        let stat = scenario.stat(id);
        let (group, values) = match scenario.cohorts.get(cohort as usize) {
            Some(it) => (self.groups.get_mut(&it.players.start), it.stats[stat.columns()].to_vec()),
            None => {
                let game =
                    || Group { name: Group::GAME.to_owned(), members: 1, ..Group::default() };
                (Some(self.groups.entry(u32::MAX).or_insert_with(game)), stat.first_values())
            }
        };
        if let Some(group) = group {
            let start = values.into_iter().fold(0, i64::saturating_add);
            let books = group.stats.entry(scenario.names.stat(id).into());
            add(&mut books.or_insert((start, BTreeMap::new())).1, cause_name(scenario, cause), sum);
        }
    }

    pub(super) fn merge(&mut self, other: &Self) {
        add_all(&mut self.fired, &other.fired);
        other
            .met
            .iter()
            .for_each(|(path, is_met)| *self.met.entry(path.clone()).or_default() |= is_met);
        for (&first, more) in &other.groups {
            let Some(group) = self.groups.get_mut(&first) else {
                self.groups.insert(first, more.clone());
                continue;
            };
            group
                .changes
                .iter_mut()
                .zip(&more.changes)
                .for_each(|(sums, more)| add_all(sums, more));
            for (stat, (start, more)) in &more.stats {
                add_all(
                    &mut group.stats.entry(stat.clone()).or_insert((*start, BTreeMap::new())).1,
                    more,
                );
            }
            add_all(&mut group.periods, &more.periods);
            for (line, more) in &more.lines {
                let counts = group.lines.entry(line.clone()).or_default();
                *counts = [0, 1].map(|at| counts[at].saturating_add(more[at]));
            }
        }
    }
}

impl Group {
    const GAME: &str = "the game";

    fn new(scenario: &Scenario, cohort: &Cohort) -> Self {
        let (names, players) = (&scenario.names.players, &cohort.players);
        let (first, last) = (names.name(players.start), names.name(players.end - 1));
        let whole = first
            .rsplit_once('[')
            .map(|(group, _)| group)
            .filter(|group| names.numbers_of(group).as_ref() == Some(players));
        let name = match whole {
            Some(group) => group.to_owned(),
            None if players.len() == 1 => first.into_owned(),
            None => format!("{first} to {last}"),
        };
        let start = [cohort.health.value.into(), cohort.points, cohort.macks];
        Self { name, members: players.len() as u32, start, ..Self::default() }
    }

    /// A sum as a mean for one member over one of so many `trials`.
    pub fn mean(&self, sum: i128, trials: u64) -> f64 {
        sum as f64 / (f64::from(self.members) * trials as f64)
    }

    /// What each cause added to the gauge at this place in [`GAUGES`], the greatest gain first.
    pub fn causes(&self, at: usize, trials: u64) -> Vec<(&str, f64)> {
        let mean = |sum| self.mean(sum, trials) / GAUGES[at].parts() as f64;
        let mut causes: Vec<_> =
            self.changes[at].iter().map(|(cause, &sum)| (cause.as_str(), mean(sum))).collect();
        causes.sort_by(|a, b| b.1.total_cmp(&a.1));
        causes
    }

    /// The gauge at the start, and its mean at the end.
    pub fn ends(&self, at: usize, trials: u64) -> [f64; 2] {
        let changed = self.changes[at].values().fold(0_i128, |sum, &more| sum.saturating_add(more));
        let start = self.start[at] as f64;
        [start, start + self.mean(changed, trials)].map(|value| value / GAUGES[at].parts() as f64)
    }

    /// Each stat with its start and its mean at the end, and what each cause added, the greatest gain first.
    pub fn stat_books(
        &self,
        trials: u64,
    ) -> impl Iterator<Item = (&str, [f64; 2], Vec<(&str, f64)>)> {
        self.stats.iter().map(move |(name, (start, changes))| {
            let causes =
                changes.iter().map(|(cause, &sum)| (cause.as_str(), self.mean(sum, trials)));
            let mut causes: Vec<_> = causes.collect();
            causes.sort_by(|a, b| b.1.total_cmp(&a.1));
            let changed = changes.values().fold(0_i128, |sum, &more| sum.saturating_add(more));
            (name.as_str(), [*start as f64, *start as f64 + self.mean(changed, trials)], causes)
        })
    }

    /// The share of its periods that ended in each room, the greatest first.
    pub fn rooms(&self) -> Vec<(&str, f64)> {
        let all: f64 = self.periods.values().map(|&periods| periods as f64).sum();
        let mut rooms: Vec<_> = self
            .periods
            .iter()
            .map(|(room, &periods)| (room.as_str(), periods as f64 / all))
            .collect();
        rooms.sort_by(|a, b| b.1.total_cmp(&a.1));
        rooms
    }
}

fn room_name(scenario: &Scenario, room: RoomId) -> String {
    let name = scenario.names.room(room);
    match name.rsplit_once('[').filter(|_| scenario.rooms.kind(room).rooms.len() > LARGEST_RING) {
        Some((ring, _)) => ring.to_owned(),
        None => name.into_owned(),
    }
}

/// A room's effects and a purchase go under the name of the room or of the Talisman.
fn cause_name(scenario: &Scenario, cause: Cause) -> String {
    match cause {
        Cause::Room(room) | Cause::Rule(RuleSource::Room(room)) => room_name(scenario, room),
        Cause::Buy(talisman) => scenario.names.thing(talisman).into(),
        _ => cause.name(scenario).into(),
    }
}

fn path(scenario: &Scenario, usable: Usable) -> String {
    let (table, name) = match usable {
        Usable::Ordinance(id) => ("ordinances", scenario.names.ordinance(id)),
        Usable::Thing(id) => {
            let table = match scenario.thing(id).kind {
                ThingKind::Ability => "abilities",
                ThingKind::Talisman => "talismans",
                ThingKind::Status => "statuses",
            };
            (table, scenario.names.thing(id))
        }
    };
    format!("{table}.{}", sconce_scenario::toml_key(&name))
}
