//! What a player is made of. Every player of a game has the same components for good, so play never
//! moves an entity between tables.

use bevy_ecs::prelude::*;
use sconce_rules::combat::Edge;
use sconce_rules::{
    Halves, Meter, OrdinanceId, Permits, PlayerId, PolicyId, ProposalId, RoomId, ThingId,
};
use sconce_scenario::{Holdings, Scenario, Usable};
use smallvec::SmallVec;

use super::Seat;

/// Who a player is, and what plays them.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Identity {
    pub player: PlayerId,
    /// [`Identity::SCRIPTED`] for a player without one.
    pub policy: PolicyId,
}

impl Identity {
    pub const SCRIPTED: PolicyId = PolicyId(u32::MAX);
}

/// A player's own numbers, before any modifier (1.1, 1.2, 1.7).
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Character {
    /// Strength, Skill and Acuity.
    pub attributes: [u16; 3],
    pub level: u16,
    pub base_max_health: Halves,
    pub calm: Meter,
    pub alertness: Meter,
}

/// The sums of fixed traits that every period needs, kept fresh by `modifiers::refresh`.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Modifiers {
    pub edge: Edge,
    pub health_gain: Halves,
    pub permits: Permits,
    /// How many Abilities are among the [`Belongings`].
    pub abilities: u16,
    /// A bit for each of the first eight other things that is among them.
    pub holds: u8,
}

impl Modifiers {
    /// A thing's bit in `holds`, if it has one.
    #[inline(always)]
    pub fn bit_of(thing: ThingId, scenario: &Scenario) -> Option<u8> {
        1_u8.checked_shl(thing.0.checked_sub(scenario.ability_count)?)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Condition {
    Awake,
    Asleep,
    Dead,
    /// The player has left the game, and only keeps the seat.
    Gone,
}

/// Health, whether a player can act, and how much of this period they have used.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Vitals {
    pub health: Meter<Halves>,
    pub condition: Condition,
    pub has_attacked: bool,
    pub moves: u16,
}

impl Vitals {
    #[inline(always)]
    pub fn is_alive(&self) -> bool {
        matches!(self.condition, Condition::Awake | Condition::Asleep)
    }
}

#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Location(pub RoomId);

/// One end of a link (3.2), or none: the opponent's seat and some flags, in one word.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Link(u32);

impl Link {
    pub const NONE: Link = Link(0);
    const EXISTS: u32 = 1;
    /// This end made the Attack, and its luck drives the link's later exchanges.
    pub const ATTACKER: u32 = 2;
    pub const BROKEN: u32 = 4;
    pub const STOOD_DOWN: u32 = 8;
    pub const OPPONENT_STOOD_DOWN: u32 = 16;
    const FLAG_BITS: u32 = 5;

    #[inline(always)]
    pub fn to(opponent: Seat) -> Self {
        Self(opponent.0 << Self::FLAG_BITS | Self::EXISTS)
    }

    #[inline(always)]
    pub fn exists(self) -> bool {
        self != Self::NONE
    }

    #[inline(always)]
    pub fn opponent(self) -> Option<Seat> {
        self.exists().then_some(Seat(self.0 >> Self::FLAG_BITS))
    }

    /// The opponent of the player at `own`, or `own` again if there is none.
    #[inline(always)]
    pub fn other_end(self, own: Seat) -> Seat {
        std::hint::select_unpredictable(self.exists(), Seat(self.0 >> Self::FLAG_BITS), own)
    }

    #[inline(always)]
    pub fn has(self, flags: u32) -> bool {
        self.0 & flags == flags
    }

    #[inline(always)]
    pub fn with(self, flags: u32, set: bool) -> Self {
        Self(self.0 | (flags * u32::from(set)))
    }

    #[inline(always)]
    pub fn without(self, flags: u32) -> Self {
        Self(self.0 & !flags)
    }
}

/// Abilities, Talismans and statuses. An Ability exists only in its Owner's hand, so one whose
/// Owner is None is gone (5.3).
#[derive(Component, Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Belongings(pub Holdings);

#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Ledger {
    pub points: i64,
    pub macks: i64,
    pub kills: u32,
    pub deaths: u32,
}

/// The Ordinance that a player keeps up, and where (4.7).
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Activity(pub Option<(OrdinanceId, RoomId)>);

/// Something that a player has done, and that counts for a while.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Mark {
    /// How many times this period.
    Used(Usable),
    /// 1 for, 0 against.
    Voted(ProposalId),
    /// How often the rule with this key has drawn on the player's luck this period.
    Drew(u32),
    /// For how many periods after this one it cannot be used. Only this mark outlasts its period.
    Cooling(Usable),
}

/// A number for each [`Mark`], sorted by the marks.
#[derive(Component, Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Marks(pub SmallVec<[(Mark, u32); 2]>);

impl Marks {
    #[inline(always)]
    pub fn get(&self, mark: Mark) -> Option<u32> {
        if self.0.is_empty() {
            return None;
        }
        self.0.binary_search_by_key(&mark, |held| held.0).ok().map(|at| self.0[at].1)
    }

    #[inline(always)]
    pub fn set(&mut self, mark: Mark, value: u32) {
        if self.0.is_empty() {
            return self.0.push((mark, value));
        }
        match self.0.binary_search_by_key(&mark, |held| held.0) {
            Ok(at) => self.0[at].1 = value,
            Err(at) => self.0.insert(at, (mark, value)),
        }
    }
}

/// The values of the stats that the scenario declares for players, by column (L1).
#[derive(Component, Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Stats(pub SmallVec<[i64; 2]>);

/// The periods left of each timed status that is held, sorted by status (L2.4).
#[derive(Component, Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Timers(pub SmallVec<[(ThingId, u32); 2]>);

/// A component that players have only in a scenario that can use it. Without it, it reads as empty.
pub trait Optional: 'static {
    fn empty() -> &'static Self;
}

macro_rules! optional {
    ($($component:ident($empty:expr)),*) => {$(
        impl Optional for $component {
            #[inline(always)]
            fn empty() -> &'static Self {
                static EMPTY: $component = $component($empty);
                &EMPTY
            }
        }
    )*};
}

optional!(
    Activity(None),
    Marks(SmallVec::new_const()),
    Stats(SmallVec::new_const()),
    Timers(SmallVec::new_const())
);

/// All of one player's components together.
#[derive(Bundle, Clone, Debug, PartialEq, Eq, Hash)]
pub struct Player {
    pub identity: Identity,
    pub character: Character,
    pub modifiers: Modifiers,
    pub vitals: Vitals,
    pub location: Location,
    pub link: Link,
    pub belongings: Belongings,
    pub ledger: Ledger,
    pub activity: Activity,
    pub marks: Marks,
    pub stats: Stats,
    pub timers: Timers,
}
