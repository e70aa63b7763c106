//! State whose size the scenario decides. Each table has a run of words for each player or each
//! trial of a world, as the `Layout` says.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, PoisonError};

use bevy_ecs::prelude::*;
use sconce_machine::{Field, Region, Width};
use sconce_rules::{ProposalId, ThingId};
use sconce_scenario::Usable;

use super::components::InColumn;

pub trait Table: InColumn + Resource {
    fn words_mut(&mut self) -> &mut Vec<u32>;
}

macro_rules! tables {
    ($($(#[$doc:meta])* $name:ident in $column:literal,)*) => {
        $(
            $(#[$doc])*
            #[derive(Resource)]
            pub struct $name(Vec<u32>);

            impl InColumn for $name {
                const COLUMN: u8 = $column;
            }

            impl Table for $name {
                fn words_mut(&mut self) -> &mut Vec<u32> {
                    &mut self.0
                }
            }
        )*

        pub fn is_table(column: u8) -> bool {
            matches!(column, $($column)|*)
        }

        /// Gives each table of a world so many words. New ones are 0.
        pub fn size_tables(world: &mut World, words_in: impl Fn(u8) -> usize) {
            $(match world.get_resource_mut::<$name>() {
                Some(mut table) => table.0.resize(words_in($column), 0),
                None => world.insert_resource($name(vec![0; words_in($column)])),
            })*
        }
    };
}

tables! {
    /// The stats that the scenario declares for players (L1).
    Stats in 9,
    /// Each player's copies of Talismans, statuses and further Abilities.
    Belongings in 10,
    /// The periods left of each timed status (L2.4).
    Timers in 11,
    /// What each player has used, voted for and drawn in this period.
    Marks in 12,
    Cooldowns in 13,
    /// The settings, the laws in force and the standing of each proposal.
    Statutes in 31,
    /// The game's own stats, and its draws of luck in this period.
    GameStats in 32,
    RoomStats in 33,
    /// For each Ordinance that opens an exit, and each of its rooms, how many players keep it up.
    Keepers in 34,
    /// The Talismans that lie in each room.
    Lying in 35,
}

/// Columns that are not state: each player's seat, each room's kind, the trials that are playing,
/// and the seats in the order of their rooms.
pub const SEATS: u8 = 36;
pub const ROOM_KINDS: u8 = 37;
pub const PLAYING: u8 = 38;
pub const SEATS_BY_ROOM: u8 = 39;

/// The field of such a column, which has one word in each row.
pub const fn one_word(column: u8, range: [i64; 2]) -> Field {
    Field { region: Region::Column(column), stride: 4, offset: 0, width: Width::U32, range }
}

/// Something that a player has done, and that counts for a while.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Mark {
    /// How many times this period.
    Used(Usable),
    /// 1 against, 2 for.
    Voted(ProposalId),
    /// How often the rule with this key has drawn on the player's luck this period.
    Drew(u32),
    /// One more than the periods after this one for which it cannot be used. It outlasts its period.
    Cooling(Usable),
    /// One more than the seat whose turn comes after this player's (M8.2).
    NextTurn,
    /// The player has not finished picking (M8.1).
    Picking,
    /// No period opens after a win, so this lasts.
    Won,
}

/// What a number in [`Overflow`] counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Counter {
    Copies(ThingId),
    Timer(ThingId),
    Mark(Mark),
    /// How many more lie in a room than the scenario says.
    Lying(ThingId),
}

/// The numbers that have no place in a table, because a scenario has too many kinds of them. They are
/// kept by their owner, which is a seat or a room, and any that is missing is 0.
#[derive(Default)]
pub struct Overflow {
    counters: Mutex<Counters>,
    /// Whether they have been reached since they were found empty. Most games have none, and this spares the lock.
    is_touched: AtomicBool,
}

pub type Counters = BTreeMap<(u32, Counter), i64>;

impl Overflow {
    /// The owner of the game's own marks.
    pub const GAME: u32 = u32::MAX;

    pub fn lock(&self) -> MutexGuard<'_, Counters> {
        let counters = self.counters.lock().unwrap_or_else(PoisonError::into_inner);
        self.is_touched.store(true, Relaxed);
        counters
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        !self.is_touched.load(Relaxed) || {
            let counters = self.lock();
            self.is_touched.store(!counters.is_empty(), Relaxed);
            counters.is_empty()
        }
    }

    pub fn get_mut(&mut self) -> &mut Counters {
        *self.is_touched.get_mut() = true;
        self.counters.get_mut().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn get(&self, owner: u32, counter: Counter) -> i64 {
        self.lock().get(&(owner, counter)).copied().unwrap_or(0)
    }

    pub fn set(&self, owner: u32, counter: Counter, value: i64) {
        match value {
            0 => self.lock().remove(&(owner, counter)),
            _ => self.lock().insert((owner, counter), value),
        };
    }

    /// All that one owner has.
    pub fn of(&self, owner: u32) -> Vec<(Counter, i64)> {
        let all = (owner, Counter::Copies(ThingId(0)))..=(owner, Counter::Lying(ThingId(u32::MAX)));
        self.lock().range(all).map(|(key, &value)| (key.1, value)).collect()
    }
}

impl Clone for Overflow {
    fn clone(&self) -> Self {
        match self.is_empty() {
            true => Self::default(),
            false => Self { counters: Mutex::new(self.lock().clone()), is_touched: true.into() },
        }
    }
}

/// Repeats the first words, which are `filled`, through all the rest.
#[inline]
pub fn repeat_start(words: &mut [u32], mut filled: usize) {
    while filled < words.len() {
        words.copy_within(..filled.min(words.len() - filled), filled);
        filled *= 2;
    }
}
