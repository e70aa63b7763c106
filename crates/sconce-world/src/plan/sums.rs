//! The sums over a player's laws, room and belongings, and what can add to each.

use sconce_rules::{Keyword, LawId, Permit, ThingId, Trait, Traits};
use sconce_scenario::{Scenario, Thing};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Sum {
    Trait(Trait),
    MaxHealth,
    /// How many sources give this permit.
    Permit(Permit),
    /// See [`sconce_rules::limits::TRAIT_LOAD`].
    Load,
    Abilities,
}

impl Sum {
    pub fn all() -> impl Iterator<Item = Self> {
        let permits = Permit::ALL.iter().copied().map(Self::Permit);
        [Self::MaxHealth, Self::Load, Self::Abilities]
            .into_iter()
            .chain(Trait::ALL.iter().copied().map(Self::Trait).chain(permits))
    }

    /// Its place among [`Sum::all`].
    #[inline(always)]
    pub fn index(self) -> usize {
        match self {
            Self::MaxHealth => 0,
            Self::Load => 1,
            Self::Abilities => 2,
            Self::Trait(which) => 3 + which as usize,
            Self::Permit(permit) => 3 + Trait::ALL.len() + permit as usize,
        }
    }

    /// What a law or a room with these traits adds.
    #[inline]
    pub fn in_traits(self, traits: &Traits) -> i64 {
        match self {
            Self::Trait(which) => traits.get(which).into(),
            Self::MaxHealth => traits.max_health.into(),
            Self::Permit(permit) => traits.permits.allow(permit).into(),
            Self::Load | Self::Abilities => 0,
        }
    }

    /// What one copy adds.
    #[inline]
    pub fn in_thing(self, thing: &Thing) -> i64 {
        match self {
            Self::Load => thing.load,
            Self::Abilities => thing.is_ability().into(),
            _ => self.in_traits(&thing.traits),
        }
    }

    /// Whether any of these traits adds to a sum that is kept among a player's modifiers. The others
    /// are worked out when they are needed.
    #[inline]
    pub fn bear_on_kept(traits: &Traits) -> bool {
        let attributes = [traits.get(Trait::Strength), 0, 0];
        Traits { attributes, vote_power: Default::default(), spend_discount: 0, ..*traits }
            != Traits::default()
    }
}

/// Whatever adds to one [`Sum`].
pub struct Terms {
    pub things: Vec<ThingId>,
    pub laws: Vec<LawId>,
    pub has_rooms: bool,
}

impl Terms {
    pub(super) fn of(scenario: &Scenario, sum: Sum) -> Self {
        let things = (0..).zip(&scenario.things).filter(|(_, thing)| sum.in_thing(thing) != 0);
        let laws = (0..).zip(&scenario.laws).filter(|(_, law)| sum.in_traits(&law.traits) != 0);
        Self {
            things: things.map(|(id, _)| ThingId(id)).collect(),
            laws: laws.map(|(id, _)| LawId(id)).collect(),
            has_rooms: scenario.rooms.kinds.iter().any(|kind| sum.in_traits(&kind.traits) != 0),
        }
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.things.is_empty() && self.laws.is_empty() && !self.has_rooms
    }
}
