//! The accounts that `--explain` keeps: where things came from, and where they went.

use hashbrown::HashTable;
use sconce_rules::number::Now;
use sconce_rules::{PlayerId, RoomId};
use sconce_scenario::{Gauge, Scenario, Usable};

use super::cause::Cause;

const COHORT_SHIFT: u32 = 39;

/// One thing that is counted for each player.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Account {
    /// What a cause has added to a gauge, in its units.
    Change(Gauge, Cause),
    /// Periods that ended with the player in this room.
    Periods(RoomId),
    /// How often the line of a policy with this number was carried out, or picked and then dropped.
    Done(u32),
    Dropped(u32),
    /// How often a step of the list with this number has run for the player.
    Fired(u32),
    /// How often the player has gained this thing, or performed this Ordinance.
    Met(Usable),
}

impl Account {
    /// A number of its own, below 2^39.
    fn key(self) -> u64 {
        let of_usable = |usable| match usable {
            Usable::Thing(id) => (0, id.0),
            Usable::Ordinance(id) => (1, id.0),
        };
        let (kind, (detail, number)): (u64, (u64, u32)) = match self {
            Self::Periods(room) => (0, (0, room.0)),
            Self::Done(line) => (0, (1, line)),
            Self::Dropped(line) => (0, (2, line)),
            Self::Fired(list) => (0, (3, list)),
            Self::Met(usable) => (1, of_usable(usable)),
            Self::Change(gauge, cause) => (2 + gauge as u64, (0, cause.code::<Now>().get() as u32)),
        };
        kind << 35 | detail << 32 | u64::from(number)
    }
}

/// Sums by account over all the trials of a world, for each cohort: a single player, or a group.
#[derive(Clone, Debug, Default)]
pub struct Books {
    /// Each player's cohort. Steps that have no `self` count for [`Books::GAME`].
    cohorts: Vec<u32>,
    sums: HashTable<(u64, Account, i128)>,
}

impl Books {
    pub const GAME: u32 = (u64::MAX >> COHORT_SHIFT) as u32;

    pub(crate) fn learn_cohorts(&mut self, scenario: &Scenario) {
        let cohorts = scenario.cohorts.iter().zip(0..);
        let of_players =
            cohorts.flat_map(|(cohort, number)| std::iter::repeat_n(number, cohort.players.len()));
        self.cohorts = of_players.collect();
    }

    /// Each cohort and account that has a sum, with that sum.
    pub fn sums(&self) -> impl Iterator<Item = (u32, Account, i128)> {
        self.sums.iter().map(|&(key, account, sum)| ((key >> COHORT_SHIFT) as u32, account, sum))
    }

    pub fn sum(&self, cohort: u32, account: Account) -> i128 {
        let key = u64::from(cohort) << COHORT_SHIFT | account.key();
        self.sums.find(hash(key), |entry| entry.0 == key).map_or(0, |entry| entry.2)
    }

    pub(crate) fn add(&mut self, player: PlayerId, account: Account, amount: i64) {
        let cohort = self.cohorts.get(player.index()).copied().unwrap_or(Self::GAME);
        let key = u64::from(cohort) << COHORT_SHIFT | account.key();
        let entry = self.sums.entry(hash(key), |entry| entry.0 == key, |entry| hash(entry.0));
        entry.or_insert((key, account, 0)).into_mut().2 += i128::from(amount);
    }
}

fn hash(key: u64) -> u64 {
    let product = u128::from(key) * 0x9e37_79b9_7f4a_7c15;
    product as u64 ^ (product >> 64) as u64
}
