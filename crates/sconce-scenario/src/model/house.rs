//! Rooms, and what can be held, performed and voted on.

use std::ops::{Range, RangeInclusive};

use sconce_rules::{
    Attribute, Halves, LawId, OrdinanceId, ProposalId, RoomId, ThingId, Traits, keywords,
};

use smallvec::SmallVec;

use super::{Bound, Formula, Holdings, ListId, NewSettings, OwnPiles, Set, Slot, Type};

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
    /// How many rooms are in each of those runs and the ones before it.
    pub(crate) listed_so_far: Vec<u32>,
    pub traits: Traits,
    pub each_period: Effects,
    /// The Ordinances that open an exit from here.
    pub openers: Vec<OrdinanceId>,
    pub tags: Vec<u32>,
    /// The stats of each of these rooms, and the Talismans that lie in it, at the start.
    pub stats: Vec<i64>,
    pub talismans: Holdings,
    pub piles: OwnPiles,
    /// The rooms in each row, if they make a grid and not a ring (M3).
    pub row_length: Option<u32>,
}

impl Rooms {
    #[inline]
    pub fn kind(&self, room: RoomId) -> &RoomKind {
        &self.kinds[self.kind_number(room) as usize]
    }

    #[inline]
    pub fn kind_number(&self, room: RoomId) -> u32 {
        self.kind_of.get(room.index()).copied().unwrap_or(0)
    }

    /// For each room, its place in `kinds`. It is empty while there is one kind.
    pub fn kind_numbers(&self) -> &[u32] {
        &self.kind_of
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

    /// The rooms beside `room` in a grid with so many in each row, in their order.
    fn beside(&self, RoomId(room): RoomId, row: u32) -> SmallVec<[RoomId; 4]> {
        let at = room - self.rooms.start;
        let sides = [
            (at >= row, room.wrapping_sub(row)),
            (!at.is_multiple_of(row), room.wrapping_sub(1)),
            (!(at + 1).is_multiple_of(row), room + 1),
            (room + row < self.rooms.end, room + row),
        ];
        sides.into_iter().filter(|side| side.0).map(|side| RoomId(side.1)).collect()
    }

    #[inline]
    pub fn lists_exit(&self, RoomId(to): RoomId) -> bool {
        let candidate = self.exits.partition_point(|exits| exits.end <= to);
        self.exits.get(candidate).is_some_and(|exits| exits.contains(&to))
    }

    /// Whether an exit always leads from `room`, which is of this kind, to `to`.
    #[inline]
    pub fn has_exit(&self, room: RoomId, to: RoomId) -> bool {
        if let Some(row) = self.row_length {
            return self.beside(room, row).contains(&to) || self.lists_exit(to);
        }
        let ([before, after], _) = self.neighbours(room);
        (((to == before) | (to == after)) & (to != room)) || self.lists_exit(to)
    }
}

/// The rooms that one can go to from somewhere, in the order in which a lot counts them.
pub struct Exits<'a> {
    kind: &'a RoomKind,
    /// Those that the room does not list: its neighbours in a ring or a grid, and any that are held open.
    unlisted: SmallVec<[RoomId; 4]>,
}

impl RoomKind {
    /// The exits that always lead from `room`, which is of this kind.
    #[inline(always)]
    pub fn exits_from(&self, room: RoomId) -> Exits<'_> {
        if let Some(row) = self.row_length {
            return Exits { kind: self, unlisted: self.beside(room, row) }.and([]);
        }
        let ([before, after], distinct) = self.neighbours(room);
        let ring = SmallVec::from_buf_and_len([before, after, room, room], distinct);
        let exits = Exits { kind: self, unlisted: ring };
        if self.exits.is_empty() || distinct == 0 { exits } else { exits.and([]) }
    }
}

impl Exits<'_> {
    #[inline]
    pub fn and(mut self, more: impl IntoIterator<Item = RoomId>) -> Self {
        self.unlisted.extend(more);
        if !self.unlisted.is_empty() {
            self.unlisted.retain(|exit| !self.kind.lists_exit(*exit));
            self.unlisted.sort_unstable();
            self.unlisted.dedup();
        }
        self
    }

    #[inline(always)]
    pub fn count(&self) -> usize {
        self.kind.listed_so_far.last().map_or(0, |&listed| listed as usize) + self.unlisted.len()
    }

    /// The exit at a place below [`Exits::count`].
    #[inline(always)]
    pub fn nth(&self, place: u32) -> RoomId {
        let ends = &self.kind.listed_so_far;
        let run = ends.partition_point(|&end| end <= place);
        match ends.get(run) {
            Some(end) => RoomId(self.kind.exits[run].end - (end - place)),
            None => self.unlisted[(place - ends.last().unwrap_or(&0)) as usize],
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = RoomId> {
        self.kind.exits.iter().cloned().flatten().map(RoomId).chain(self.unlisted.iter().copied())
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
    pub fn field(self) -> super::Field {
        use super::Field::*;
        [Health, Calm, Alertness, Points, Macks][self as usize]
    }

    /// How many steps of this gauge make one.
    #[inline]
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
    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        (self.amounts.iter().fold(0, |any, amount| any | amount) == 0) & self.move_to.is_none()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Check {
    pub attribute: Attribute,
    pub at_least: i32,
}

/// Something that can be used or performed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Usable {
    /// A Talisman, or an Ability that has steps.
    Thing(ThingId),
    Ordinance(OrdinanceId),
}

keywords! {
    /// How far away a target may be (L5).
    pub enum Reach {
        Room = "room",
        Adjacent = "adjacent",
        House = "house",
    }
}

keywords! {
    /// Who can be a target (L5).
    pub enum Whom {
        Others = "others",
        Living = "living",
        Dead = "dead",
    }
}

keywords! {
    /// Who can use or perform something (L5).
    #[derive(Default)]
    pub enum OpenTo {
        #[default]
        Awake = "the awake",
        Living = "the living",
        Anyone = "anyone",
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Targets {
    pub reach: Reach,
    pub whom: Whom,
}

impl Targets {
    /// Another living player in the same room (4.5).
    pub const USUAL: Self = Self { reach: Reach::Room, whom: Whom::Others };
}

/// What using or performing something takes, and what it does (4.3, L5).
#[derive(Clone, Debug, Default)]
pub struct Procedure {
    pub cost: i64,
    pub in_combat: bool,
    pub open_to: OpenTo,
    pub check: Option<Check>,
    /// Present exactly when the action takes `on PLAYER`.
    pub targets: Option<Targets>,
    pub target: Effects,
    pub user: Effects,
    pub steps: Option<ListId>,
    pub failure: Option<ListId>,
    pub requires: Option<Formula>,
    /// Present exactly when the action takes `with N`.
    pub amount: Option<RangeInclusive<i64>>,
    pub cooldown: Option<u32>,
    /// How many times a period. Without it, once.
    pub uses: Option<Formula>,
    /// The copies that each use takes. `uses` still counts them among its `copies` for the period.
    pub copies_used_up: u32,
    /// `uses = "any"`.
    pub is_unlimited: bool,
    pub takes: Vec<Parameter>,
    pub must: bool,
    pub is_asked: bool,
    /// `seen_by = "owner"`: the others know only that it was taken (M11.2).
    pub is_secret: bool,
}

/// An argument that an action takes (M7). Its set may read `target`, `amount`, `this` and the arguments before it.
#[derive(Clone, Debug)]
pub struct Parameter {
    pub name: String,
    pub set: Set,
    /// How many slots the set needs.
    pub slots: Slot,
    /// The type of the members, and their bound.
    pub member: Type,
    pub bound: Bound,
    /// How many members it has, if the argument is itself a set.
    pub count: Option<RangeInclusive<u32>>,
    pub is_optional: bool,
    /// Whether its set has an error, which has been reported.
    pub(crate) is_faulty: bool,
}

impl Parameter {
    /// The type of the argument itself.
    pub fn kind(&self) -> Type {
        if self.count.is_some() { Type::set_of(self.member) } else { self.member }
    }

    /// Whether two members of its set can be one choice (M7.2).
    pub fn may_repeat(&self) -> bool {
        self.member == Type::Copy || !self.set.has_no_repeats()
    }
}

impl Procedure {
    /// Each `with N` worth listing: all of a short range, and else the first 99 and the last.
    pub fn listed_amounts(&self) -> impl Iterator<Item = Option<i32>> + use<> {
        let Some(range) = self.amount.clone() else { return vec![None].into_iter() };
        let (last, before) = (*range.end(), *range.start()..*range.end());
        Vec::from_iter(before.take(99).chain([last]).map(|amount| Some(amount as i32))).into_iter()
    }
}

keywords! {
    pub enum ThingKind {
        Ability = "Ability",
        Talisman = "Talisman",
        Status = "status",
    }
}

/// A type of Ability, a kind of Talisman or a status. They are numbered in that order.
#[derive(Clone, Debug)]
pub struct Thing {
    pub kind: ThingKind,
    pub traits: Traits,
    /// [`Traits::load`] of one copy.
    pub load: i64,
    pub tags: Vec<u32>,
    /// Absent for what cannot be used.
    pub procedure: Option<Procedure>,
    pub price: Option<i64>,
    pub consumed: bool,
    /// The most copies that one player can hold.
    pub stacks: u32,
    /// The periods that a status lasts.
    pub lasts: Option<u32>,
    /// In place of `lasts`: a place in `Rulebook::combat`, whose `self` is the receiver (M9.4).
    pub lasts_formula: Option<sconce_rules::FormulaId>,
    /// The stats that a copy of a Talisman starts with.
    pub stats: Box<[i64]>,
    /// Whether its rules apply once for each copy, which is their `this` (M6.5).
    pub each_copy: bool,
}

impl Thing {
    #[inline]
    pub fn is_ability(&self) -> bool {
        self.kind == ThingKind::Ability
    }
}

#[derive(Clone, Debug)]
pub struct Ordinance {
    pub rooms: Range<u32>,
    pub ongoing: bool,
    pub opens: Option<RoomId>,
    pub tags: Vec<u32>,
    pub procedure: Procedure,
}

/// A host that every player has while it is in force (L2.3).
#[derive(Clone, Debug)]
pub struct Law {
    /// At the start.
    pub in_force: bool,
    pub traits: Traits,
    pub tags: Vec<u32>,
    pub each_period: Option<ListId>,
    pub at_start: Option<ListId>,
}

#[derive(Clone, Debug)]
pub struct Proposal {
    /// Whichever of the two named the conflict, both list it. Sorted.
    pub conflicts: Vec<ProposalId>,
    pub reset_levels: bool,
    pub settings: NewSettings,
    pub repeals: Vec<LawId>,
    pub enacts: Vec<LawId>,
    pub steps: Option<ListId>,
}
