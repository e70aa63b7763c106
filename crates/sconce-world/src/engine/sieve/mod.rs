//! Rules out most lines of a policy with a few lookups, before any is tried.
//!
//! For each thing about a player, such as their Health or their room, a table gives the lines that
//! might apply with each value. A line that is left is still tried in full, so a table may only err
//! by leaving too much.

mod tables;

use sconce_rules::{Permits, PolicyId};
use sconce_scenario::*;

use super::columns::Readable;
use crate::clauses::period::Round;
use crate::clauses::reach::Plan;
use crate::state::*;
use tables::{Key, LONGEST, table};
pub use tables::{LAST, Lines, settles};

/// The tables of every policy, for its business or for its picks.
pub struct Sieve {
    /// For each policy, the keys that rule anything out, with their tables.
    tables: Vec<Vec<(Key, Box<[Lines; LONGEST]>)>>,
    has_permits: bool,
}

impl Sieve {
    pub fn new(scenario: &Scenario, plan: &Plan, round: Round) -> Self {
        let tables_of = |(policy, id): (&Policy, u32)| {
            let lines = if round == Round::Business { &policy.business } else { &policy.picks };
            let keys = Key::all().filter(|_| plan.follows(PolicyId(id)) && !lines.is_empty());
            let mut tables: Vec<_> =
                keys.map(|key| (key, Box::new(table(scenario, key, lines)))).collect();
            let always_kept = |table: &[Lines; LONGEST]| {
                table.iter().fold(Lines::MAX, |all, kept| all & kept).count_ones() as usize
            };
            tables.sort_by_key(|(_, table)| always_kept(table));
            // One table stays in any case, to rule out the lines that the policy does not have.
            let useful =
                tables.partition_point(|(_, table)| always_kept(table) < lines.len().min(LAST + 1));
            tables.truncate(useful.max(1));
            tables
        };
        let tables = scenario.policies.iter().zip(0..).map(tables_of).collect();
        let traits = (scenario.things.iter().map(|it| &it.traits))
            .chain(scenario.laws.iter().map(|it| &it.traits))
            .chain(scenario.rooms.kinds.iter().map(|it| &it.traits));
        Self { tables, has_permits: traits.into_iter().any(|it| it.permits != Permits::default()) }
    }

    /// Leaves in `kept` the lines that might apply in each row from the `first` on, taking together
    /// the neighbours who share a policy.
    pub fn sift_neighbours(&self, players: Players, first: usize, kept: &mut [Lines]) {
        let mut row = first;
        for run in
            players.columns.identity[first..][..kept.len()].chunk_by(|a, b| a.policy == b.policy)
        {
            self.sift(players, run[0].policy, row..row + run.len(), (kept, first));
            row += run.len();
        }
    }

    /// The same for all rows of some `trials`, taking together one seat in all of them.
    pub fn sift_across(
        &self,
        players: Players,
        (trials, seats): (&[u32], usize),
        kept: &mut [Lines],
    ) {
        for (seat, identity) in players.columns.identity[..seats].iter().enumerate() {
            self.sift(
                players,
                identity.policy,
                trials.iter().map(move |&trial| trial as usize * seats + seat),
                (kept, 0),
            );
        }
    }

    #[inline(always)]
    fn sift(
        &self,
        players: Players,
        policy: PolicyId,
        rows: impl Iterator<Item = usize> + Clone,
        (kept, first): (&mut [Lines], usize),
    ) {
        let tables = self.tables.get(policy.index()).map_or(&[][..], Vec::as_slice);
        if tables.is_empty() {
            rows.clone().for_each(|row| kept[row - first] = 0);
        }
        for (at, (key, table)) in tables.iter().enumerate() {
            let pass = Pass {
                kept,
                first,
                rows: rows.clone(),
                table,
                unseen: if at == 0 { Lines::MAX } else { 0 },
            };
            self.look_up(*key, pass, players);
        }
    }

    #[inline(always)]
    fn look_up(&self, key: Key, pass: Pass<impl Iterator<Item = usize>>, players: Players) {
        let Players { scenario, columns, reattack, level_cost } = players;
        let Readable { vitals, link, modifiers, character, ledger, location, activity, .. } =
            *columns;
        let stance = move |row: usize| {
            i64::from(vitals[row].condition == Condition::Awake)
                | i64::from(link[row].exists()) << 1
                | i64::from(reattack) << 2
        };
        match key {
            Key::Stance if self.has_permits => pass.by(move |row| {
                stance(row) | i64::from(modifiers[row].permits != Permits::default()) << 2
            }),
            Key::Stance => pass.by(stance),
            Key::Growth => pass.by(move |row| {
                let level = character[row].level;
                i64::from(level_cost * (i64::from(level) + 1) <= ledger[row].points)
                    | i64::from(modifiers[row].abilities < level) << 1
            }),
            Key::Activity => {
                pass.by(move |row| activity.get(row).is_some_and(|it| it.0.is_some()).into())
            }
            Key::KindOfRoom => {
                pass.by(move |row| scenario.rooms.kind_number(location[row].0).into())
            }
            Key::Holds => pass.by(move |row| modifiers[row].holds.into()),
            Key::Gauge(Gauge::Health) => pass.by(move |row| vitals[row].health.value.into()),
            Key::Gauge(Gauge::Calm) => pass.by(move |row| character[row].calm.value.into()),
            Key::Gauge(Gauge::Alertness) => {
                pass.by(move |row| character[row].alertness.value.into())
            }
            Key::Gauge(Gauge::Points) => pass.by(move |row| ledger[row].points),
            Key::Gauge(Gauge::Macks) => pass.by(move |row| ledger[row].macks),
        }
    }
}

/// The players of all trials, under the most lenient settings that any of those trials has.
#[derive(Clone, Copy)]
pub struct Players<'a> {
    pub scenario: &'a Scenario,
    pub columns: &'a Readable<'a>,
    pub reattack: bool,
    pub level_cost: i64,
}

/// The lookups of some rows in one table.
struct Pass<'a, R> {
    /// From the `first` row on.
    kept: &'a mut [Lines],
    first: usize,
    rows: R,
    table: &'a [Lines; LONGEST],
    /// Every bit in the first pass, which overwrites what was there.
    unseen: Lines,
}

impl<R: Iterator<Item = usize>> Pass<'_, R> {
    /// Inlined, the loops of all keys would be set up before each one.
    #[inline(never)]
    fn by(self, value: impl Fn(usize) -> i64) {
        for row in self.rows {
            let kept = &mut self.kept[row - self.first];
            *kept = (*kept | self.unseen)
                & self.table[(value(row) as u64).min(LONGEST as u64 - 1) as usize];
        }
    }
}

/// The `lines` that have a bit in `kept`.
#[inline(always)]
pub fn kept(lines: &[Line], mut kept: Lines) -> impl Iterator<Item = &Line> {
    let mut beyond = 0;
    std::iter::from_fn(move || {
        let at = (kept != 0).then(|| kept.trailing_zeros() as usize + beyond)?;
        if at < LAST {
            kept &= kept - 1
        } else {
            beyond += 1
        }
        lines.get(at)
    })
}
