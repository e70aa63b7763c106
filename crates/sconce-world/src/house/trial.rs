//! What a trial has besides its players.

use std::ops::AddAssign;

use bevy_ecs::prelude::*;
use sconce_rules::luck::Luck;
use sconce_rules::{Keyword, ProposalId, Refusal, Settings};
use sconce_scenario::Scenario;
use sconce_store::format1;
use serde::{Deserialize, Serialize};

use crate::procedures::Keepers;
use crate::rolls::ForcedRolls;
use crate::rooms::Occupancy;
use crate::{Event, Standing};

/// The trials that share this world. Each has a run of rows and sees nothing of the others.
/// Packing them spreads the fixed cost of a schedule over hundreds of small games.
#[derive(Resource, Default)]
pub(crate) struct Trials {
    pub all: Vec<Trial>,
    /// Those that the systems visit: a trial that has settled waits for the rest.
    pub playing: Vec<u32>,
}

pub(crate) struct Trial {
    pub common: Common,
    pub log: Log,
    pub occupancy: Occupancy,
}

/// What all threads read during a phase.
pub(crate) struct Common {
    pub luck: Luck,
    pub period: u32,
    pub settings: Settings,
    pub standings: Vec<Standing>,
    /// The proposals that have passed, in that order.
    pub passed: Vec<ProposalId>,
    pub keepers: Keepers,
}

impl Trial {
    pub fn new(scenario: &Scenario, luck: Luck) -> Self {
        let common = Common {
            luck,
            period: 1,
            settings: scenario.settings,
            standings: vec![Standing::Open; scenario.proposals.len()],
            passed: Vec::new(),
            keepers: Keepers::default(),
        };
        Self { common, log: Log::default(), occupancy: Occupancy::default() }
    }

    /// Starts afresh, keeping only the memory of the room index.
    pub fn restart(&mut self, scenario: &Scenario, luck: Luck) {
        let mut occupancy = std::mem::take(&mut self.occupancy);
        occupancy.forget();
        *self = Self { occupancy, ..Self::new(scenario, luck) };
    }
}

/// What a thread writes during a phase, apart from its players.
#[derive(Default)]
pub(crate) struct Log {
    pub tally: Tally,
    pub listening: bool,
    pub events: Vec<Event>,
    pub forced: ForcedRolls,
    /// How many Abilities have been destroyed by lot this period, which keys the next lot.
    pub destructions: u32,
    /// Copies of Abilities and Talismans gained since the start, less those lost.
    pub gained: i64,
    /// Someone has changed room since the room index was built.
    pub moved: bool,
    /// Someone In Combat has changed room this period, so a link may span two.
    pub strayed: bool,
    /// Someone has used, performed or voted this period.
    pub marked: bool,
    /// A proposal has passed since the modifiers were summed.
    pub amended: bool,
}

impl Log {
    /// Whether play must go in one thread and by the slow path, to tell or to force its rolls.
    #[inline(always)]
    pub fn is_attended(&self) -> bool {
        self.listening | !self.forced.is_empty()
    }

    /// Takes in the log of a part, which was not attended.
    pub fn absorb(&mut self, part: &Log) {
        self.tally += &part.tally;
        self.gained += part.gained;
        self.moved |= part.moved;
        self.strayed |= part.strayed;
        self.marked |= part.marked;
    }
}

/// Counts of what has happened. They are not part of the state, and saves store them as they are.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tally {
    pub exchanges: u64,
    pub deaths: u64,
    /// Refused statements, indexed by [`Refusal`].
    pub(crate) refused: [u64; 15],
    /// Picks that had become illegal by their turn.
    pub dropped: u64,
    /// Times that `settle` hit its bound with someone still In Combat.
    pub unsettled: u64,
    /// Forced rolls that did not fit their dice.
    pub misfits: u64,
}

impl Tally {
    pub(crate) fn refuse(&mut self, reason: Refusal) {
        self.refused[reason as usize] += 1;
    }

    /// Each reason for which something was refused, and how often.
    pub fn refusals(&self) -> impl Iterator<Item = (Refusal, u64)> {
        Refusal::ALL.iter().copied().zip(self.refused).filter(|&(_, count)| count > 0)
    }

    /// Whether every count is small enough to go on adding to, as a stored one must be.
    pub fn is_plausible(&self) -> bool {
        let counts = [self.exchanges, self.deaths, self.dropped, self.unsettled, self.misfits];
        counts.iter().chain(&self.refused).all(|&count| count < 1 << 59)
    }
}

impl From<&Tally> for format1::Counts {
    fn from(&Tally { exchanges, deaths, refused, dropped, unsettled, misfits }: &Tally) -> Self {
        Self { exchanges, deaths, refused, dropped, unsettled, misfits }
    }
}

impl From<format1::Counts> for Tally {
    fn from(counts: format1::Counts) -> Self {
        let format1::Counts { exchanges, deaths, refused, dropped, unsettled, misfits } = counts;
        Self { exchanges, deaths, refused, dropped, unsettled, misfits }
    }
}

impl AddAssign<&Tally> for Tally {
    #[inline]
    fn add_assign(&mut self, other: &Tally) {
        let add = |sum: &mut u64, more: u64| *sum = sum.saturating_add(more);
        add(&mut self.exchanges, other.exchanges);
        add(&mut self.deaths, other.deaths);
        add(&mut self.dropped, other.dropped);
        add(&mut self.unsettled, other.unsettled);
        add(&mut self.misfits, other.misfits);
        self.refused.iter_mut().zip(other.refused).for_each(|(sum, more)| add(sum, more));
    }
}
