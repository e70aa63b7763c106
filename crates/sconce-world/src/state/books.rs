//! The accounts that `--explain` keeps: where things came from, and where they went.

use hashbrown::HashMap;
use sconce_rules::number::Now;
use sconce_rules::{PlayerId, RoomId, StatId};
use sconce_scenario::{Gauge, Scenario, Usable};

use super::cause::Cause;

/// One thing that is counted for each player.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Account {
    /// What a cause has added to a gauge, in its units.
    Change(Gauge, Cause),
    /// What a cause has added to a number stat of a player's, or of the game's.
    StatChange(StatId, Cause),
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
    pub(crate) fn code(self) -> u64 {
        let of = |cause: Cause| cause.code::<Now>().get() as u32;
        let (kind, subject, number) = match self {
            Self::Change(gauge, cause) => (0, gauge as u32, of(cause)),
            Self::StatChange(stat, cause) => (1, stat.0, of(cause)),
            Self::Periods(room) => (2, 0, room.0),
            Self::Done(line) => (3, 0, line),
            Self::Dropped(line) => (4, 0, line),
            Self::Fired(list) => (5, 0, list),
            Self::Met(usable) => (6, 0, of(Cause::Use(usable))),
        };
        u64::from(subject << 3 | kind) << 32 | u64::from(number)
    }
}

/// Sums by account over all the trials of a world, for each cohort: a single player, or a group.
#[derive(Clone, Debug, Default)]
pub struct Books {
    /// Each player's cohort. Steps that have no `self` count for [`Books::GAME`].
    cohorts: Vec<u32>,
    /// By the cohort, the number that was booked, and the [code](Account::code) of what 0 would stand for.
    sums: HashMap<(u64, u64), (Account, i128)>,
}

#[inline(always)]
fn key(cohort: u32, number: u32, code: u64) -> (u64, u64) {
    (u64::from(cohort) << 32 | u64::from(number), code)
}

impl Books {
    pub const GAME: u32 = (1 << 25) - 1;

    pub(crate) fn learn_cohorts(&mut self, scenario: &Scenario) {
        let cohorts = scenario.cohorts.iter().zip(0..);
        let of_players =
            cohorts.flat_map(|(cohort, number)| std::iter::repeat_n(number, cohort.players.len()));
        self.cohorts = of_players.collect();
    }

    /// Each cohort and account with a part of its sum.
    pub fn sums(&self) -> impl Iterator<Item = (u32, Account, i128)> {
        self.sums.iter().map(|(key, &(account, sum))| ((key.0 >> 32) as u32, account, sum))
    }

    /// The sum of the account that a `number` stands for.
    pub fn sum(&self, cohort: u32, number: u32, account: fn(u32) -> Account) -> i128 {
        self.sums.get(&key(cohort, number, account(0).code())).map_or(0, |it| it.1)
    }

    /// Adds to the account that a `number` stands for, among those whose first has this `code`.
    #[inline(always)]
    pub(crate) fn add(
        &mut self,
        player: PlayerId,
        (number, code, account): (u32, u64, &dyn Fn(u32) -> Account),
        amount: i64,
    ) {
        let cohort = self.cohorts.get(player.index()).copied().unwrap_or(Self::GAME);
        self.sums.entry(key(cohort, number, code)).or_insert_with(|| (account(number), 0)).1 +=
            i128::from(amount);
    }
}
