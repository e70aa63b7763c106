//! Rules out most lines of a policy with a few lookups, before any is tried.
//!
//! For each thing about a player, such as their Health or their room, a table gives the lines that
//! might apply with each value. A table may leave too much. But `shapes` does not ask again whether a
//! player is awake and In Combat, and of a condition it works out only what is [`unsettled`].

mod tables;

use std::ops::Range;

use sconce_rules::{Permits, PolicyId};
use sconce_scenario::*;

use super::columns::Readable;
use super::masks::mask;
use crate::clauses::period::Round;
use crate::clauses::reach::Plan;
use crate::state::*;
use tables::{Key, LONGEST, table};
pub use tables::{LAST, Lines, unsettled};

/// The tables of every policy, for its business or for its picks.
pub struct Sieve {
    /// For each policy, the keys that rule anything out, with their tables.
    tables: Vec<Vec<(Key, Box<[Lines; LONGEST]>)>>,
    has_permits: bool,
}

impl Sieve {
    pub fn new(scenario: &Scenario, plan: &Plan, round: Round, has_permits: bool) -> Self {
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
        Self { tables, has_permits }
    }

    /// Leaves in `kept` the lines that might apply in each row from the `first` on, taking together
    /// the neighbours who share a policy.
    pub fn sift_neighbours(&self, players: Players, first: usize, kept: &mut [Lines]) {
        let (mut row, mut later) = (first, kept);
        let identities = &players.columns.identity[first..][..later.len()];
        // Vectors find that all are alike far sooner than a search for the first who is not.
        if let Some(&Identity { policy, .. }) = identities.first()
            && identities.iter().fold(0, |differences, it| differences | it.policy.0 ^ policy.0)
                == 0
        {
            return self.sift(players, policy, (first, 1), later);
        }
        for run in identities.chunk_by(|a, b| a.policy == b.policy) {
            let kept = later.split_off_mut(..run.len()).unwrap_or_default();
            self.sift(players, run[0].policy, (row, 1), kept);
            row += run.len();
        }
    }

    /// The same for all rows of trials with so many `seats`, taking together one seat in all of them.
    pub fn sift_across(&self, players: Players, seats: usize, kept: &mut [Lines]) {
        for (seat, identity) in players.columns.identity[..seats].iter().enumerate() {
            self.sift(players, identity.policy, (seat, seats), &mut kept[seat..]);
        }
    }

    /// `kept` begins at the `first` row, and one row in each `stride` follows the policy.
    #[inline(always)]
    fn sift(
        &self,
        players: Players,
        policy: PolicyId,
        (first, stride): (usize, usize),
        kept: &mut [Lines],
    ) {
        let tables = self.tables.get(policy.index()).map_or(&[][..], Vec::as_slice);
        if tables.is_empty() {
            kept.iter_mut().step_by(stride).for_each(|kept| *kept = 0);
        }
        for (at, (key, table)) in tables.iter().enumerate() {
            self.look_up(*key, Pass { kept, first, stride, table, is_first: at == 0 }, players);
        }
    }

    #[inline(always)]
    fn look_up(&self, key: Key, pass: Pass, players: Players) {
        let Players { scenario, columns, reattack, level_cost } = players;
        let Readable { vitals, link, modifiers, character, ledger, location, activity, .. } =
            *columns;
        let stance = move |vitals: &Vitals, link: &Link| {
            u64::from(vitals.condition == Condition::Awake)
                | u64::from(link.exists()) << 1
                | u64::from(reattack) << 2
        };
        match key {
            Key::Stance if self.has_permits => {
                pass.by_three(vitals, link, modifiers, move |vitals, link, it| {
                    stance(vitals, link) | u64::from(it.permits != Permits::default()) << 2
                })
            }
            Key::Stance => {
                pass.by_three(vitals, link, link, move |vitals, link, _| stance(vitals, link))
            }
            Key::Growth => {
                pass.by_three(character, ledger, modifiers, move |character, ledger, it| {
                    u64::from(level_cost * (i64::from(character.level) + 1) <= ledger.points)
                        | u64::from(it.abilities < character.level) << 1
                })
            }
            Key::Activity if activity.is_empty() => pass.by(link, |_| 0),
            Key::Activity => pass.by(activity, |it| it.0.is_some().into()),
            Key::KindOfRoom => pass.by(location, move |it| scenario.rooms.kind_number(it.0).into()),
            Key::Holds => pass.by(modifiers, |it| it.holds.into()),
            Key::Gauge(Gauge::Health) => pass.by(vitals, |it| (it.health.value.0 as u32).into()),
            Key::Gauge(Gauge::Calm) => pass.by(character, |it| (it.calm.value as u32).into()),
            Key::Gauge(Gauge::Alertness) => {
                pass.by(character, |it| (it.alertness.value as u32).into())
            }
            Key::Gauge(Gauge::Points) => pass.by(ledger, |it| it.points as u64),
            Key::Gauge(Gauge::Macks) => pass.by(ledger, |it| it.macks as u64),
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
struct Pass<'a> {
    /// From the `first` row on.
    kept: &'a mut [Lines],
    first: usize,
    stride: usize,
    table: &'a [Lines; LONGEST],
    /// The first pass overwrites what was there.
    is_first: bool,
}

impl Pass<'_> {
    #[inline(always)]
    fn by<A>(self, column: &[A], value: impl Fn(&A) -> u64) {
        self.by_three(column, column, column, move |it, _, _| value(it));
    }

    /// Inlined, the loops of all keys would be set up before each one.
    #[inline(never)]
    fn by_three<A, B, C>(self, a: &[A], b: &[B], c: &[C], value: impl Fn(&A, &B, &C) -> u64) {
        let Self { kept, first, stride, table, is_first } = self;
        // With one length, the loop's own test is the only one of bounds.
        let (rows, mut at) = (kept.len(), 0);
        let (a, b, c) = (&a[first..][..rows], &b[first..][..rows], &c[first..][..rows]);
        while at < rows {
            let allowed = table[value(&a[at], &b[at], &c[at]).min(LONGEST as u64 - 1) as usize];
            kept[at] = if is_first { allowed } else { kept[at] & allowed };
            at += stride;
        }
    }
}

/// A bit for each of at most 64 seats that has any line left.
#[inline(always)]
pub fn have_lines(kept: &[Lines], seats: Range<u32>) -> u64 {
    mask(&kept[seats.start as usize..seats.end as usize], |&lines| lines)
}

/// The `lines` that have a bit in `kept`.
#[inline(always)]
pub fn kept<T>(lines: &[T], mut kept: Lines) -> impl Iterator<Item = &T> {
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
