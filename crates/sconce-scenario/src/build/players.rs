//! Players, from the file and from its roster.

use std::collections::HashMap;
use std::ops::Range;

use sconce_rules::{Halves, Meter, PolicyId, RoomId, grouped, limits};

use super::{Builder, Roster, or_zero, stats};
use crate::document::Table;
use crate::keys::{Copies, Keys, Named, PlayerKeys, Reading, StatValues};
use crate::names::fold;
use crate::place::Text;
use crate::roster::Rows;
use crate::{
    Cohort, Holdings, Names, Owner, Problem, Problems, Scenario, Source, ThingKind, ensure_memory,
};

/// What one player's definition needs to know of the earlier ones.
struct Cast<'a> {
    defaults: &'a PlayerKeys,
    /// For each group of rooms, by its first, where the dealing goes on.
    dealt: HashMap<u32, u32>,
    held: i64,
    /// The stats that cohorts give. They can name players who are not defined yet.
    stats: Vec<(usize, StatValues)>,
}

impl Builder {
    /// Defines the players, and returns the stats that each cohort gives.
    pub(super) fn players(
        &mut self,
        Named(players): Named<PlayerKeys>,
        defaults: &PlayerKeys,
        roster: Option<Roster<'_>>,
    ) -> Result<Vec<(usize, StatValues)>, Problems> {
        let mut cast = Cast { defaults, dealt: HashMap::new(), held: 0, stats: Vec::new() };
        for (name, keys) in players {
            self.cohort(&name, keys, &mut cast)?;
        }
        if let Some(roster) = roster {
            self.roster(roster, &mut cast)?;
        }
        Ok(cast.stats)
    }

    /// A fault in `[defaults]` is an error even if every player sets that key.
    pub(super) fn check_defaults(&mut self, defaults: &PlayerKeys) {
        if let Some(count) = &defaults.count {
            let problem = Problem::at(&count.place, "`count` cannot have a default");
            self.problems.push(problem.fix("give it to each group"));
        }
        defaults.room.as_ref().map(|room| self.room_group(room));
        let mut reader = PlayerReader { scenario: &self.scenario, problems: &mut self.problems };
        reader.policy(defaults.policy.as_ref());
        reader.holdings(
            [&defaults.abilities, &defaults.talismans, &defaults.statuses].map(Option::as_ref),
        );
    }

    fn roster(
        &mut self,
        (source, changes): Roster<'_>,
        cast: &mut Cast<'_>,
    ) -> Result<(), Problems> {
        let rows = Rows::new(source, &self.scenario.names.stats, &mut self.problems)
            .and_then(|rows| self.make_room(rows.expected()?, source).map(|()| rows));
        let mut rows = match rows {
            Ok(rows) => rows,
            Err(problem) => return self.give_up(problem),
        };
        self.scenario.warnings.append(&mut rows.warnings);
        let mut changes: Table = changes.clone();
        while !self.problems.is_full() {
            let known = self.problems.as_slice().len();
            let Some(row) = rows.next(&self.scenario.names.things, &mut self.problems) else {
                break;
            };
            if let Some(row) = row {
                let mut keys = PlayerKeys::default();
                let change =
                    (!changes.is_empty()).then(|| changes.swap_remove(&fold(&row.name.text)));
                let name = if let Some(change) = change.flatten() {
                    let name = row.name.clone();
                    let changed = row.into_keys(Some(&change), &self.scenario.document);
                    keys.absorb(&changed, &mut self.problems);
                    name
                } else {
                    keys.stats = StatValues(row.stats);
                    for (key, node) in &row.values {
                        keys.set(key, node, &mut self.problems);
                    }
                    row.name
                };
                self.cohort(&name, keys, cast)?;
            }
            rows.claim(&mut self.problems.as_mut_slice()[known..]);
        }
        for Text { text, place } in changes.values().map(|change| &change.key) {
            self.problems.push(Problem::unknown(
                place,
                "player",
                text,
                self.scenario.names.players.defined(),
            ));
        }
        Ok(())
    }

    /// Takes the memory for a roster's players at once, since growing would take up to twice that.
    fn make_room(&mut self, players: usize, roster: &Source) -> Result<(), Problem> {
        let bytes = players.saturating_mul(size_of::<Cohort>() + Names::BYTES_EACH);
        ensure_memory(bytes, || {
            format!("reading the {} players of `{}`", grouped(players), roster.name)
        })?;
        self.scenario.cohorts.reserve_exact(players);
        self.scenario.names.players.reserve(players);
        Ok(())
    }

    fn cohort(
        &mut self,
        name: &Text,
        own: PlayerKeys,
        cast: &mut Cast<'_>,
    ) -> Result<(), Problems> {
        let count = own.count.as_ref().map(|count| count.value.0);
        if i64::from(self.scenario.names.players.count() + count.unwrap_or(1)) > limits::PLAYERS {
            let problem = Problem::past_limit("players", limits::PLAYERS).fix("lower a `count`");
            return self.give_up(problem.placed(&name.place));
        }
        let Some(players) = self.problems.note(self.scenario.names.players.define(name, count))
        else {
            return Ok(());
        };
        let mut reader = PlayerReader { scenario: &self.scenario, problems: &mut self.problems };
        let (mut cohort, held) = reader.cohort(name, players, &own, cast.defaults);
        cast.held = cast.held.saturating_add(held.saturating_mul(cohort.players.len() as i64));
        if cast.held > limits::HELD {
            let problem = Problem::past_limit("Abilities and Talismans held in all", limits::HELD);
            return self.give_up(problem.placed(&name.place).fix("give out fewer"));
        }
        if count.is_none() {
            cohort.dealt_before = deal(&mut cast.dealt, &cohort.rooms);
        }
        if !own.stats.0.is_empty() {
            cast.stats.push((self.scenario.cohorts.len(), own.stats));
        }
        self.scenario.cohorts.push(cohort);
        Ok(())
    }
}

/// The cohort of one player who joins a game, and takes the next number.
pub(crate) fn newcomer(
    scenario: &Scenario,
    name: &Text,
    [own, defaults]: [&PlayerKeys; 2],
    problems: &mut Problems,
) -> Cohort {
    let number = scenario.names.players.count();
    let (cohort, _) =
        PlayerReader { scenario, problems }.cohort(name, number..number + 1, own, defaults);
    let (mut values, mut piles) = (scenario.first_values(Owner::Player), Vec::new());
    for given in [&defaults.stats, &own.stats] {
        stats::give(scenario, Owner::Player, given, (&mut values, &mut piles), problems);
    }
    let piles = (!piles.is_empty()).then(|| piles.into());
    Cohort {
        dealt_before: number % cohort.rooms.len() as u32,
        stats: values.into(),
        piles,
        ..cohort
    }
}

/// Resolves the keys of players.
pub(super) struct PlayerReader<'a> {
    pub scenario: &'a Scenario,
    pub problems: &'a mut Problems,
}

impl PlayerReader<'_> {
    /// A cohort without its stats, and how many copies each of its players is given.
    fn cohort(
        &mut self,
        name: &Text,
        players: Range<u32>,
        own: &PlayerKeys,
        defaults: &PlayerKeys,
    ) -> (Cohort, i64) {
        macro_rules! given {
            ($key:ident) => {
                own.$key.as_ref().or(defaults.$key.as_ref())
            };
        }
        let rooms = given!(room).map(|room| self.scenario.names.rooms.all(&room.text, &room.place));
        let rooms = rooms.and_then(|rooms| self.problems.note(rooms)).unwrap_or(0..1);
        let known = self.problems.as_slice().len();
        let holdings = self.holdings([given!(abilities), given!(talismans), given!(statuses)]);
        let (held, holdings) = (holdings.total(), self.within_limits(name, holdings));
        // With faulty holdings the maximum is unknown, and Health cannot be held to it.
        let own_health = if self.problems.as_slice().len() > known { &None } else { &own.health };
        let abilities = self.scenario.abilities_held(&holdings);
        let level = given!(level).map_or(abilities, |level| level.value.into());
        if let Some(stated) = given!(level).filter(|_| abilities > level) {
            let cause = format!("`{}` has more Abilities than Level {level} allows", name.text);
            let fix = format!("raise `level` to {abilities}, or leave it out");
            self.problems.push(Problem::at(&stated.place, cause).fix(fix));
        }

        let base_max_health: Halves = or_zero(given!(max_health).copied());
        let traits = self.scenario.starting_traits(&holdings, RoomId(rooms.start));
        let max_health = traits.maximum_health(base_max_health);
        let max_calm = or_zero(given!(max_calm).copied());
        let max_alertness = or_zero(given!(max_alertness).copied());
        let health = self.meter("health", own_health, &defaults.health, max_health.0);
        let cohort = Cohort {
            dealt_before: 0,
            players,
            rooms,
            policy: self.policy(given!(policy)),
            attributes: [given!(strength), given!(skill), given!(acuity)]
                .map(|base| or_zero(base.copied())),
            base_max_health,
            health: Meter { value: Halves(health.value), maximum: max_health },
            calm: self.meter("calm", &own.calm, &defaults.calm, max_calm),
            alertness: self.meter("alertness", &own.alertness, &defaults.alertness, max_alertness),
            level: level as u16,
            points: or_zero(given!(points).copied()),
            macks: or_zero(given!(macks).copied()),
            holdings,
            stats: Box::default(),
            piles: None,
        };
        (cohort, held)
    }

    fn policy(&mut self, name: Option<&Text>) -> Option<PolicyId> {
        let name = name?;
        self.problems.note(self.scenario.names.policies.one(&name.text, &name.place)).map(PolicyId)
    }

    /// The copies of each kind of thing, in the order of [`ThingKind`].
    pub fn holdings(&mut self, given: [Option<&Copies>; 3]) -> Holdings {
        let mut holdings = Holdings::default();
        for (copies, &kind) in given.into_iter().zip(<ThingKind as sconce_rules::Keyword>::ALL) {
            for (name, copies) in copies.iter().flat_map(|copies| &copies.0) {
                let found = self.scenario.find_thing(&name.text, &name.place, kind);
                let Some(thing) = self.problems.note(found) else { continue };
                holdings.add(thing, *copies);
                let stacks = self.scenario.thing(thing).stacks;
                if holdings.copies(thing) > stacks {
                    let cause = format!("a player can hold only {stacks} of `{}`", name.text);
                    self.problems.push(Problem::at(&name.place, cause).fix("raise its `stacks`"));
                }
            }
        }
        holdings
    }

    /// The holdings, or none if their sums would be too large.
    fn within_limits(&mut self, name: &Text, holdings: Holdings) -> Holdings {
        let problem = if i64::from(self.scenario.abilities_held(&holdings)) > limits::LEVEL {
            Problem::past_limit("Abilities for any Level", limits::LEVEL)
        } else if self.scenario.trait_load(&holdings) > limits::TRAIT_LOAD {
            Problem::past_limit("points of traits on one player", limits::TRAIT_LOAD)
        } else {
            return holdings;
        };
        self.problems.push(problem.placed(&name.place).fix("give this player fewer copies"));
        Holdings::default()
    }

    /// A default above the maximum starts at the maximum; the player's own value may not.
    fn meter<const PARTS: i64>(
        &mut self,
        key: &str,
        own: &Option<Reading<PARTS>>,
        default: &Option<Reading<PARTS>>,
        maximum: i32,
    ) -> Meter {
        let steps = own.as_ref().or(default.as_ref()).and_then(|reading| reading.steps);
        if let Some(own) = own.as_ref().filter(|_| steps > Some(maximum) && maximum > 0) {
            let cause =
                format!("`{key}` is above its maximum of {}", f64::from(maximum) / PARTS as f64);
            let fix = format!("lower it, write \"max\", or raise `max_{key}`");
            self.problems.push(Problem::at(&own.place, cause).fix(fix));
        }
        Meter { value: steps.unwrap_or(maximum).min(maximum), maximum }
    }
}

/// A group starts at the first of its rooms, but single players go on from the last one dealt there.
fn deal(dealt: &mut HashMap<u32, u32>, rooms: &Range<u32>) -> u32 {
    if rooms.len() == 1 {
        return 0;
    }
    let next = dealt.entry(rooms.start).or_default();
    std::mem::replace(next, (*next + 1) % rooms.len() as u32)
}
