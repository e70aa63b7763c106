//! What players and trials are made of. All the players of a game have the same components for good,
//! so play never moves an entity between tables.
//!
//! Each component is plain numbers, so that native code can reach it. Each field has a constant of
//! the same name in capitals, by which a clause reads it, and a range, on which the compiler relies.

use std::mem::offset_of;

use bevy_ecs::prelude::*;
use sconce_machine::{Field, Region, Width};
use sconce_rules::limits::{ATTRIBUTE, LEVEL, METER, MOVES, PERIODS, WEALTH};
use zerocopy::{FromBytes, Immutable, IntoBytes, KnownLayout};

/// What has a column of its own in a game's memory.
pub trait InColumn {
    const COLUMN: u8;
}

/// A component that is a row of words.
pub trait Row: InColumn + Component + FromBytes + IntoBytes + Immutable + KnownLayout {}

/// The first columns have a row for each player. The next as many hold copies of those (L9.2).
pub const PLAYER_COLUMNS: u8 = 14;

const ANY_I32: [i64; 2] = [i32::MIN as i64, i32::MAX as i64];
const ANY_U32: [i64; 2] = [0, u32::MAX as i64];
pub const ANY_I64: [i64; 2] = [i64::MIN, i64::MAX];
/// A copy as a value, or -1 for none.
pub const COPY: [i64; 2] = [-1, (1 << 46) - 1];
const FLAG: [i64; 2] = [0, 1];
/// Of a player, a room, a thing or the like.
const NUMBER: [i64; 2] = [0, (1 << 26) - 1];

macro_rules! components {
    ($($(#[$doc:meta])* $name:ident in $column:literal {
        $($(#[$field_doc:meta])* $field:ident $constant:ident: $type:tt = $range:expr,)*
    })*) => {$(
        $(#[$doc])*
        #[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq)]
        #[derive(FromBytes, IntoBytes, Immutable, KnownLayout)]
        #[repr(C)]
        pub struct $name {
            $($(#[$field_doc])* pub $field: $type,)*
        }

        impl InColumn for $name {
            const COLUMN: u8 = $column;
        }

        impl Row for $name {}

        impl $name {
            $(pub const $constant: Field = Field {
                region: Region::Column($column),
                stride: size_of::<Self>() as u32,
                offset: offset_of!(Self, $field) as u32,
                width: components!(@width $type),
                range: $range,
            };)*
        }
    )*};
    (@width u8) => { Width::U8 };
    (@width u16) => { Width::U16 };
    (@width [u16; $count:expr]) => { Width::U16 };
    (@width u32) => { Width::U32 };
    (@width i32) => { Width::I32 };
    (@width i64) => { Width::I64 };
}

components! {
    /// Who a player is, and what plays them.
    Identity in 0 {
        player PLAYER: u32 = NUMBER,
        /// -1 for a player without one.
        policy POLICY: i32 = [-1, NUMBER[1]],
    }

    /// A player's own numbers, before any modifier (1.1, 1.2, 1.7). Health is in halves.
    Character in 1 {
        /// Strength, Skill and Acuity.
        attributes ATTRIBUTES: [u16; 3] = [1, ATTRIBUTE],
        level LEVEL: u16 = [0, LEVEL],
        base_max_health BASE_MAX_HEALTH: i32 = [2, 2 * METER],
        calm CALM: i32 = [0, METER],
        max_calm MAX_CALM: i32 = [1, METER],
        alertness ALERTNESS: i32 = [0, METER],
        max_alertness MAX_ALERTNESS: i32 = [1, METER],
    }

    /// The sums of fixed traits that every period needs, kept fresh by `modifiers::refresh`.
    Modifiers in 2 {
        /// Base Strength with traits, Calm and Alertness, not yet raised to 1.
        strength STRENGTH: i32 = ANY_I32,
        roll_bonus ROLL_BONUS: i32 = ANY_I32,
        damage_dealt DAMAGE_DEALT: i32 = ANY_I32,
        damage_taken DAMAGE_TAKEN: i32 = ANY_I32,
        health_gain HEALTH_GAIN: i32 = ANY_I32,
        /// A bit for each `Permit`.
        permits PERMITS: u16 = [0, 15],
        abilities ABILITIES: u16 = [0, u16::MAX as i64],
    }

    /// Health in halves, whether a player can act, and how much of this period they have used.
    Vitals in 3 {
        health HEALTH: i32 = [0, ANY_I32[1]],
        max_health MAX_HEALTH: i32 = [2, ANY_I32[1]],
        /// One of [`condition`].
        condition CONDITION: u8 = [0, 3],
        has_attacked HAS_ATTACKED: u8 = FLAG,
        moves MOVES: u16 = [0, MOVES],
    }

    Location in 4 {
        room ROOM: u32 = NUMBER,
    }

    /// One end of a link (3.2): the opponent's seat above some flags. It is 0 out of combat.
    Link in 5 {
        bits BITS: u32 = [0, ANY_I32[1]],
    }

    /// The copies of each of the first types of Ability. An Ability exists only in its Owner's hand,
    /// so one whose Owner is None is gone (5.3). Further types are among the `Belongings`.
    Abilities in 6 {
        copies COPIES: [u16; 8] = [0, LEVEL + 1],
    }

    Ledger in 7 {
        points POINTS: i64 = [0, WEALTH],
        macks MACKS: i64 = [0, WEALTH],
        kills KILLS: u32 = ANY_U32,
        deaths DEATHS: u32 = ANY_U32,
    }

    /// The Ordinance that a player keeps up, and where (4.7). Only a scenario with such has it.
    Activity in 8 {
        /// -1 for none.
        ordinance ORDINANCE: i32 = [-1, NUMBER[1]],
        room ROOM: u32 = NUMBER,
    }

    /// Which trial this is, and how far it has come.
    Progress in 28 {
        /// Counted from 1. Luck is keyed on it.
        trial TRIAL: i64 = ANY_I64,
        period PERIOD: u32 = [1, PERIODS as i64 + 1],
        /// How many Abilities have been destroyed by lot this period, which keys the next lot.
        destructions DESTRUCTIONS: u32 = ANY_U32,
        has_ended HAS_ENDED: u8 = FLAG,
        /// Whether this period's turns have been put in order, and are not all over (M8.2).
        has_turns HAS_TURNS: u8 = FLAG,
        /// Whether a deed has ended the present turn.
        turn_is_over TURN_IS_OVER: u16 = FLAG,
        /// One more than the seat whose turn it is, and than the seat whose turn is next. Each is 0 for nobody.
        turn TURN: u32 = NUMBER,
        next_turn NEXT_TURN: u32 = NUMBER,
        /// The picks of the present turn.
        picks PICKS: u32 = NUMBER,
    }

    /// What a trial's play leaves behind besides its state. Threads each keep their own, to be added up.
    Notes in 29 {
        /// How many members of sets have been looked at in this period or statement.
        members_seen MEMBERS_SEEN: i64 = [0, 1 << 60],
        /// The copies of things that players hold, in all.
        held HELD: i64 = [-(1 << 60), 1 << 60],
        /// A rule has run away, and nothing more is played.
        has_failed HAS_FAILED: u8 = FLAG,
        /// Someone has changed room since the room index was built.
        has_moves HAS_MOVES: u8 = FLAG,
        /// Someone In Combat has changed room, so a link may span two.
        links_span LINKS_SPAN: u8 = FLAG,
        /// One of [`pause`].
        pause PAUSE: u8 = [0, 2],
        has_votes HAS_VOTES: u8 = FLAG,
        /// Some mark is in the `Overflow`.
        has_loose_marks HAS_LOOSE_MARKS: u8 = FLAG,
        /// The settings have changed since the modifiers were summed.
        settings_changed SETTINGS_CHANGED: u8 = FLAG,
        /// A question may be answered by a script or by a person.
        has_answers HAS_ANSWERS: u8 = FLAG,
        /// Where the trial's rows begin in the table of copies, how many are in use, and how many it has.
        first_row FIRST_ROW: u32 = ANY_U32,
        rows_used ROWS_USED: u32 = NUMBER,
        rows ROWS: i64 = NUMBER,
    }
}

/// The values of [`Vitals::CONDITION`].
pub mod condition {
    pub const AWAKE: i32 = 0;
    pub const ASLEEP: i32 = 1;
    pub const DEAD: i32 = 2;
    /// The player has left the game, and only keeps the seat.
    pub const GONE: i32 = 3;
}

/// The values of [`Notes::PAUSE`], besides 0.
pub mod pause {
    /// Play is to stop once a player without a policy has begun their turn.
    pub const WANTED: i32 = 1;
    pub const WAITING: i32 = 2;
}

impl Link {
    pub const EXISTS: u32 = 1;
    /// This end made the Attack, and its luck drives the link's later exchanges.
    pub const ATTACKER: u32 = 2;
    pub const BROKEN: u32 = 4;
    pub const STOOD_DOWN: u32 = 8;
    pub const OPPONENT_STOOD_DOWN: u32 = 16;
    pub const FLAG_BITS: u32 = 5;

    pub fn opponent(self) -> Option<u32> {
        (self.bits != 0).then_some(self.bits >> Self::FLAG_BITS)
    }

    pub fn has(self, flags: u32) -> bool {
        self.bits & flags == flags
    }
}

impl Activity {
    pub const NONE: Self = Self { ordinance: -1, room: 0 };
}

impl Notes {
    /// Those of a game that has been copied or restored, of which nothing can be assumed.
    pub fn after_a_break() -> Self {
        Self { links_span: 1, has_votes: 1, has_moves: 1, has_answers: 1, ..Self::default() }
    }

    /// Adds what a thread has noted, which began with the notes `before`.
    pub fn absorb(&mut self, part: &Self, before: &Self) {
        self.members_seen += part.members_seen - before.members_seen;
        self.held += part.held - before.held;
        self.has_failed |= part.has_failed;
        self.has_moves |= part.has_moves;
        self.links_span |= part.links_span;
        self.has_votes |= part.has_votes;
        self.has_loose_marks |= part.has_loose_marks;
    }
}

/// The field at this place in an array that begins with `first`.
#[inline(always)]
pub const fn nth(first: Field, place: u32) -> Field {
    Field { offset: first.offset + place * first.width.bytes(), ..first }
}
