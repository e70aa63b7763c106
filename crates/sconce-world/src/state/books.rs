//! The accounts that `--explain` keeps: where things came from, and where they went.

use hashbrown::HashMap;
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

/// Sums by account over all the trials of a world, for each cohort: a single player, or a group.
#[derive(Clone, Debug, Default)]
pub struct Books {
    /// Each player's cohort. Steps that have no `self` count for [`Books::GAME`].
    cohorts: Vec<u32>,
    sums: HashMap<(u32, Account), i128>,
}

impl Books {
    pub const GAME: u32 = (1 << 25) - 1;

    pub(crate) fn learn_cohorts(&mut self, scenario: &Scenario) {
        let cohorts = scenario.cohorts.iter().zip(0..);
        let of_players =
            cohorts.flat_map(|(cohort, number)| std::iter::repeat_n(number, cohort.players.len()));
        self.cohorts = of_players.collect();
    }

    /// Each cohort and account that has a sum, with that sum.
    pub fn sums(&self) -> impl Iterator<Item = (u32, Account, i128)> {
        self.sums.iter().map(|(&(cohort, account), &sum)| (cohort, account, sum))
    }

    pub fn sum(&self, cohort: u32, account: Account) -> i128 {
        self.sums.get(&(cohort, account)).copied().unwrap_or(0)
    }

    pub(crate) fn add(&mut self, player: PlayerId, account: Account, amount: i64) {
        let cohort = self.cohorts.get(player.index()).copied().unwrap_or(Self::GAME);
        *self.sums.entry((cohort, account)).or_default() += i128::from(amount);
    }
}
