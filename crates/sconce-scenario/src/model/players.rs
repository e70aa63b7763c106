//! Players as they start.

use std::ops::Range;

use sconce_rules::combat::{Edge, Fighter};
use sconce_rules::{Attribute, Halves, Keyword, Meter, PlayerId, PolicyId, RoomId, ThingId};
use smallvec::SmallVec;

use crate::Scenario;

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
}

impl Cohort {
    #[inline]
    pub fn room_of(&self, player: PlayerId) -> RoomId {
        let turn = self.dealt_before + (player.0 - self.players.start);
        RoomId(self.rooms.start + turn % (self.rooms.end - self.rooms.start))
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

    /// What each of these players brings to a fight at the start.
    pub fn fighter(&self, scenario: &Scenario) -> Fighter {
        let traits = scenario.traits(&self.holdings, RoomId(self.rooms.start));
        let sway = self.calm.sway(&scenario.settings) + self.alertness.sway(&scenario.settings);
        let strength = self.attributes[Attribute::Strength as usize];
        Fighter { health: self.health, edge: Edge::new(strength, sway, &traits) }
    }
}

/// How many copies of each Ability and Talisman a player has. Copies of one type are alike in
/// every rule, so their number is all there is to know.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Holdings(SmallVec<[(ThingId, u32); 2]>);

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

    pub fn add(&mut self, thing: ThingId, copies: u32) {
        match self.0.binary_search_by_key(&thing, |held| held.0) {
            Ok(at) => self.0[at].1 = self.0[at].1.saturating_add(copies),
            Err(at) if copies > 0 => self.0.insert(at, (thing, copies)),
            Err(_) => {}
        }
    }

    pub fn remove_one(&mut self, thing: ThingId) {
        self.0.retain(|(held, copies)| {
            *copies -= u32::from(*held == thing);
            *copies > 0
        });
    }
}
