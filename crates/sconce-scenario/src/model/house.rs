//! Rooms, and what can be held, performed and voted on.

use std::ops::Range;

use sconce_rules::{Attribute, Halves, OrdinanceId, ProposalId, RoomId, Traits, keywords};

use crate::keys::RuleKeys;

#[derive(Clone, Debug, Default)]
pub struct Rooms {
    pub kinds: Vec<RoomKind>,
    /// For each room, its place in `kinds`. Empty while there is one kind.
    pub(crate) kind_of: Vec<u32>,
}

/// A room, or a ring of like rooms.
#[derive(Clone, Debug, Default)]
pub struct RoomKind {
    pub rooms: Range<u32>,
    /// The listed exits: sorted, and without overlap.
    pub exits: Vec<Range<u32>>,
    pub traits: Traits,
    pub each_period: Effects,
    /// The Ordinances that open an exit from here.
    pub openers: Vec<OrdinanceId>,
}

impl Rooms {
    #[inline]
    pub fn kind(&self, room: RoomId) -> &RoomKind {
        &self.kinds[self.kind_of.get(room.index()).map_or(0, |&kind| kind as usize)]
    }
}

impl RoomKind {
    /// The rooms before and after `room` in the ring, and how many of those are distinct exits.
    #[inline]
    pub fn neighbours(&self, RoomId(room): RoomId) -> ([RoomId; 2], usize) {
        let Range { start, end } = self.rooms;
        let before = if room == start { end - 1 } else { room - 1 };
        let after = if room + 1 == end { start } else { room + 1 };
        ([RoomId(before), RoomId(after)], (self.rooms.len() - 1).min(2))
    }

    #[inline]
    pub fn lists_exit(&self, RoomId(to): RoomId) -> bool {
        let candidate = self.exits.partition_point(|exits| exits.end <= to);
        self.exits.get(candidate).is_some_and(|exits| exits.contains(&to))
    }

    /// Whether an exit always leads from `room`, which is of this kind, to `to`.
    #[inline]
    pub fn has_exit(&self, room: RoomId, to: RoomId) -> bool {
        let ([before, after], _) = self.neighbours(room);
        (((to == before) | (to == after)) & (to != room)) || self.lists_exit(to)
    }
}

keywords! {
    /// What an effect can add to or take from, in the order that effects apply (4.6).
    pub enum Gauge {
        Health = "health",
        Calm = "calm",
        Alertness = "alertness",
        Points = "points",
        Macks = "macks",
    }
}

impl Gauge {
    /// How many steps of this gauge make one.
    pub fn parts(self) -> i64 {
        if self == Gauge::Health { Halves::PARTS.into() } else { 1 }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Effects {
    /// Indexed by [`Gauge`], in its steps.
    pub amounts: [i64; 5],
    pub move_to: Option<RoomId>,
}

impl Effects {
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Check {
    pub attribute: Attribute,
    pub at_least: i32,
}

/// What using a Talisman or performing an Ordinance does (4.3).
#[derive(Clone, Debug, Default)]
pub struct Procedure {
    pub cost: i64,
    pub in_combat: bool,
    pub check: Option<Check>,
    pub target: Option<Effects>,
    pub user: Effects,
}

/// A type of Ability or a kind of Talisman.
#[derive(Clone, Debug)]
pub struct Thing {
    pub traits: Traits,
    /// [`Traits::load`] of one copy.
    pub load: i64,
    pub talisman: Option<Talisman>,
}

impl Thing {
    #[inline]
    pub fn is_ability(&self) -> bool {
        self.talisman.is_none()
    }
}

#[derive(Clone, Debug)]
pub struct Talisman {
    pub price: Option<i64>,
    pub consumed: bool,
    pub procedure: Procedure,
}

#[derive(Clone, Debug)]
pub struct Ordinance {
    pub rooms: Range<u32>,
    pub ongoing: bool,
    pub opens: Option<RoomId>,
    pub procedure: Procedure,
}

#[derive(Clone, Debug)]
pub struct Proposal {
    /// Whichever of the two named the conflict, both list it.
    pub conflicts: Vec<ProposalId>,
    pub reset_levels: bool,
    pub amendment: Amendment,
}

/// New values for some settings.
#[derive(Clone, Debug, Default)]
pub struct Amendment {
    pub(crate) keys: RuleKeys,
    pub(crate) respawn_room: Option<RoomId>,
}
