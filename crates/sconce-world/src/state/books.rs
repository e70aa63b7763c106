//! The accounts that `--explain` keeps: where things came from, and where they went.

use hashbrown::HashMap;
use sconce_rules::number::{Int, Now, Word};
use sconce_rules::{Keyword, PlayerId, RoomId, StatId};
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

/// The accounts of one kind, which a number tells apart: a cause's code, a room, a line or a list.
#[derive(Clone, Copy)]
pub enum Book {
    Change(Gauge),
    StatChange(StatId),
    Periods,
    Done,
    Dropped,
    Fired,
    Met,
}

impl Book {
    /// One of its accounts as a number, which compiled code can pass on.
    #[inline(always)]
    pub(crate) fn code<W: Word>(self, number: Int<W>) -> Int<W> {
        let (kind, subject) = match self {
            Self::Change(gauge) => (0, gauge as u32),
            Self::StatChange(stat) => (1, stat.0),
            Self::Periods => (2, 0),
            Self::Done => (3, 0),
            Self::Dropped => (4, 0),
            Self::Fired => (5, 0),
            Self::Met => (6, 0),
        };
        number + (i64::from(subject << 3 | kind) << 32)
    }
}

impl Account {
    fn of(code: i64) -> Self {
        let (subject, number) = ((code >> 35) as u32, code as u32);
        let cause = || Cause::of::<Now>(number.into());
        match code >> 32 & 7 {
            0 => Self::Change(Gauge::ALL[subject as usize], cause()),
            1 => Self::StatChange(StatId(subject), cause()),
            2 => Self::Periods(RoomId(number)),
            3 => Self::Done(number),
            4 => Self::Dropped(number),
            5 => Self::Fired(number),
            _ if let Cause::Use(usable) = cause() => Self::Met(usable),
            _ => unreachable!("no book has this code"),
        }
    }
}

/// Sums by account over all the trials of a world, for each cohort: a single player, or a group.
#[derive(Clone, Debug, Default)]
pub struct Books {
    /// Each player's cohort. Steps that have no `self` count for [`Books::GAME`].
    cohorts: Vec<u32>,
    /// By the cohort and the [code](Book::code).
    sums: HashMap<(u32, i64), i128>,
}

impl Books {
    pub const GAME: u32 = (1 << 25) - 1;

    pub(crate) fn learn_cohorts(&mut self, scenario: &Scenario) {
        let cohorts = scenario.cohorts.iter().zip(0..);
        let of_players =
            cohorts.flat_map(|(cohort, number)| std::iter::repeat_n(number, cohort.players.len()));
        self.cohorts = of_players.collect();
    }

    /// Each cohort and account with its sum.
    pub fn sums(&self) -> impl Iterator<Item = (u32, Account, i128)> {
        self.sums.iter().map(|(&(cohort, code), &sum)| (cohort, Account::of(code), sum))
    }

    pub fn sum(&self, cohort: u32, book: Book, number: u32) -> i128 {
        self.sums.get(&(cohort, book.code::<Now>(number.into()).get())).copied().unwrap_or(0)
    }

    #[inline(always)]
    pub(crate) fn add(&mut self, player: PlayerId, code: i64, amount: i64) {
        let cohort = self.cohorts.get(player.index()).copied().unwrap_or(Self::GAME);
        *self.sums.entry((cohort, code)).or_default() += i128::from(amount);
    }
}
