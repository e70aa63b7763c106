//! Strength, Skill and Acuity, and everything that modifies them (1.1, 1.5, 1.6, section 2).

use bevy_ecs::prelude::*;
use sconce_rules::combat::Edge;
use sconce_rules::{Attribute, Halves, Permits, Settings, Traits, effective};

use crate::house::{Seat, Table};
use crate::meters::Mind;
use crate::{House, Phase};

/// A player before any modifier.
#[derive(Component, Clone, Copy, Debug)]
pub(crate) struct Attributes {
    /// Indexed by [`Attribute`].
    pub base: [u16; 3],
    pub max_health: Halves,
}

/// The sums that every period needs. Whatever changes one of their terms calls
/// [`House::refresh`]. Health's own sway is not among them: it is added at each roll.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq)]
// Permits are read most, and in this place they come with any prefetch of the row.
#[repr(C)]
pub(crate) struct Modifiers {
    pub permits: Permits,
    pub health_gain: Halves,
    pub edge: Edge,
}

impl Modifiers {
    #[inline]
    pub fn new(attributes: &Attributes, mind: &Mind, traits: &Traits, settings: &Settings) -> Self {
        let strength = attributes.base[Attribute::Strength as usize];
        Self {
            edge: Edge::new(strength, mind.sway(settings), traits),
            health_gain: traits.health_gain,
            permits: traits.permits,
        }
    }
}

impl House<'_> {
    #[inline]
    pub(crate) fn traits(&self, seat: Seat) -> Traits {
        self.scenario.traits(&self.players.belongings[seat].holdings, self.room(seat))
    }

    /// An effective attribute, which is never stale because it is never stored (1.6).
    pub(crate) fn attribute(&self, seat: Seat, attribute: Attribute) -> i32 {
        let base = i32::from(self.players.attributes[seat].base[attribute as usize]);
        let sway = self.players.health[seat].0.sway(self.settings())
            + self.players.mind[seat].sway(self.settings());
        effective(base + sway + self.traits(seat).attributes[attribute as usize])
    }

    /// Sums a player's modifiers again, and applies what follows from them (1.8, 4.7).
    pub(crate) fn refresh(&mut self, seat: Seat) {
        let (traits, attributes) = (self.traits(seat), self.players.attributes[seat]);
        self.players.modifiers[seat] =
            Modifiers::new(&attributes, &self.players.mind[seat], &traits, self.settings());
        self.players.health[seat].0.resize(traits.maximum_health(attributes.max_health));
        self.players.level[seat].abilities =
            self.scenario.abilities_held(&self.players.belongings[seat].holdings);
        self.interrupt(seat);
    }
}

/// A proposal that has passed may have changed when a meter is low, or what that costs.
pub(crate) fn refresh_modifiers(mut table: Table) {
    table.each_trial(Phase::Modifiers, |seated| {
        if std::mem::take(&mut seated.trial.log.amended) {
            seated.house().in_parts(|part, _| part.seats().for_each(|seat| part.refresh(seat)));
        }
    });
}
