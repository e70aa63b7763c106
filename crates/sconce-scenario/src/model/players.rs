//! Players as they start.

use std::ops::Range;

use sconce_rules::{Attribute, Halves, Keyword, Meter, PlayerId, PolicyId, RoomId, ThingId};
use smallvec::SmallVec;

/// A player, or a group of players who start alike.
#[derive(Clone, Debug)]
pub struct Cohort {
    pub players: Range<u32>,
    /// The rooms over which they are dealt, all of one kind.
    pub rooms: Range<u32>,
    /// The place among those rooms of the first player's.
    pub dealt_before: u32,
    pub policy: Option<PolicyId>,
    /// Base values, indexed by [`Attribute`].
    pub attributes: [u16; 3],
    pub base_max_health: Halves,
    pub health: Meter<Halves>,
    pub calm: Meter,
    pub alertness: Meter,
    pub level: u16,
    pub points: i64,
    pub macks: i64,
    pub holdings: Holdings,
    pub stats: Box<[i64]>,
    pub piles: Option<std::sync::Arc<super::OwnPiles>>,
}

impl Cohort {
    #[inline]
    pub fn room_of(&self, player: PlayerId) -> RoomId {
        let turn = self.dealt_before + (player.0 - self.players.start);
        RoomId(self.rooms.start + turn % (self.rooms.end - self.rooms.start))
    }

    /// Some of its players, in the rooms that they would have had.
    pub fn part(&self, players: Range<u32>) -> Self {
        let dealt_before = self.dealt_before + (players.start - self.players.start);
        Self { players, dealt_before, ..self.clone() }
    }

    /// Each key of an attribute or a meter, with the number that a file would give it.
    pub fn attributes_and_meters(&self) -> impl Iterator<Item = (&'static str, f64)> {
        let attributes = Attribute::words().zip(self.attributes.map(f64::from));
        attributes.chain([
            ("health", self.health.value.to_f64()),
            ("calm", self.calm.value.into()),
            ("alertness", self.alertness.value.into()),
            ("max_health", self.base_max_health.to_f64()),
            ("max_calm", self.calm.maximum.into()),
            ("max_alertness", self.alertness.maximum.into()),
        ])
    }
}

/// How many copies of each thing a player or a room has. Copies of one type are alike in
/// every rule, so their number is all there is to know.
#[derive(Debug, Default, PartialEq, Eq, Hash)]
pub struct Holdings(SmallVec<[(ThingId, u32); 2]>);

impl Clone for Holdings {
    #[inline]
    fn clone(&self) -> Self {
        Self(SmallVec::from_slice(&self.0))
    }

    #[inline]
    fn clone_from(&mut self, source: &Self) {
        self.0.clear();
        source.iter().for_each(|held| self.0.push(held));
    }
}

impl Holdings {
    /// Each thing held and its copies, in the order of definition.
    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = (ThingId, u32)> + Clone {
        self.0.iter().copied()
    }

    #[inline]
    pub fn copies(&self, thing: ThingId) -> u32 {
        self.iter().find(|held| held.0 == thing).map_or(0, |held| held.1)
    }

    pub fn total(&self) -> i64 {
        self.iter().map(|(_, copies)| i64::from(copies)).sum()
    }

    #[inline]
    pub fn add(&mut self, thing: ThingId, copies: u32) {
        match self.0.binary_search_by_key(&thing, |held| held.0) {
            Ok(at) => self.0[at].1 = self.0[at].1.saturating_add(copies),
            Err(_) if copies == 0 => {}
            Err(at) if at == self.0.len() => self.0.push((thing, copies)),
            Err(at) => self.0.insert(at, (thing, copies)),
        }
    }

    #[inline]
    pub fn remove(&mut self, thing: ThingId, copies: u32) {
        if let Ok(at) = self.0.binary_search_by_key(&thing, |held| held.0) {
            self.0[at].1 = self.0[at].1.saturating_sub(copies);
            if self.0[at].1 == 0 {
                self.0.remove(at);
            }
        }
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}
