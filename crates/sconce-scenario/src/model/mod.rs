//! A checked scenario: plain data in which every name has become a number.

mod expression;
mod house;
mod players;
mod script;

use sconce_rules::{RoomId, Settings, ThingId, Traits};

use crate::Directory;
pub use expression::*;
pub use house::*;
pub use players::*;
pub use script::*;

#[derive(Clone, Debug, Default)]
pub struct Scenario {
    pub title: Option<String>,
    pub seed: Option<u64>,
    pub settings: Settings,
    pub names: Directory,
    pub rooms: Rooms,
    pub things: Vec<Thing>,
    pub ordinances: Vec<Ordinance>,
    pub proposals: Vec<Proposal>,
    pub policies: Vec<Policy>,
    pub cohorts: Vec<Cohort>,
    pub script: Vec<Statement>,
    pub measures: Vec<Measure>,
}

impl Scenario {
    pub fn players(&self) -> usize {
        self.names.players.count() as usize
    }

    /// The types of Ability, the built-in ones first.
    pub fn abilities(&self) -> impl Iterator<Item = ThingId> + Clone {
        (0..self.things.iter().take_while(|thing| thing.is_ability()).count() as u32).map(ThingId)
    }

    #[inline]
    pub fn thing(&self, id: ThingId) -> &Thing {
        &self.things[id.index()]
    }

    /// The sum of the traits that a player has from their holdings and their room.
    #[inline]
    pub fn traits(&self, holdings: &Holdings, room: RoomId) -> Traits {
        let mut traits = self.rooms.kind(room).traits;
        for (thing, copies) in holdings.iter() {
            traits.add(&self.thing(thing).traits, copies);
        }
        traits
    }

    #[inline]
    pub fn abilities_held(&self, holdings: &Holdings) -> u32 {
        let abilities = holdings.iter().filter(|&(thing, _)| self.thing(thing).is_ability());
        abilities.map(|(_, copies)| copies).sum()
    }

    /// See [`sconce_rules::limits::TRAIT_LOAD`].
    pub fn trait_load(&self, holdings: &Holdings) -> i64 {
        holdings.iter().map(|(thing, copies)| self.thing(thing).load * i64::from(copies)).sum()
    }
}

/// Something that `sim` estimates.
#[derive(Clone, Debug)]
pub struct Measure {
    pub name: String,
    pub expression: Expression,
    /// [`Type::Flag`] or [`Type::Number`].
    pub kind: Type,
}
