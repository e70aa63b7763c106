//! One exchange (3.3, 3.4).

use crate::luck::Dice;
use crate::{Attribute, Halves, Meter, Settings, Traits, effective};

/// What a player brings to an exchange, apart from Health. No exchange can change it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Edge {
    /// Base Strength with traits, Calm and Alertness, not yet raised to 1.
    pub strength: i32,
    pub roll_bonus: i32,
    pub damage_dealt: Halves,
    pub damage_taken: Halves,
}

impl Edge {
    /// `sway` is what Calm and Alertness add to each attribute.
    #[inline]
    pub fn new(base_strength: u16, sway: i32, traits: &Traits) -> Self {
        let from_traits = traits.attributes[Attribute::Strength as usize];
        Self {
            strength: i32::from(base_strength) + sway + from_traits,
            roll_bonus: traits.roll_bonus,
            damage_dealt: traits.damage_dealt,
            damage_taken: traits.damage_taken,
        }
    }

    /// Each die has as many sides as effective Strength (3.3).
    #[inline(always)]
    pub fn dice(&self, health: Meter<Halves>, settings: &Settings) -> Dice {
        Dice {
            count: settings.dice,
            sides: effective(self.strength + health.sway(settings)) as u32,
        }
    }
}

/// One side of a duel.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Fighter {
    pub health: Meter<Halves>,
    pub edge: Edge,
}

impl Fighter {
    /// The dice this fighter would roll at the given Health.
    #[inline]
    pub fn dice_at(&self, value: Halves, settings: &Settings) -> Dice {
        self.edge.dice(Meter { value, ..self.health }, settings)
    }
}

/// The damage of a difference above 0, with the winner's trait and the loser's (3.4).
#[inline(always)]
pub fn damage(difference: Halves, damage_dealt: Halves, damage_taken: Halves) -> Halves {
    (difference + damage_dealt + damage_taken).max(Halves::ZERO)
}

/// The damage to each side when the first one's dice and opening bonus come to `dice_lead`
/// more than the second one's dice. A tie does nothing (3.4).
#[inline(always)]
pub fn losses(dice_lead: i32, [first, second]: [&Edge; 2]) -> [Halves; 2] {
    let lead = dice_lead + first.roll_bonus - second.roll_bonus;
    let if_it_is = |is_lost, damage| std::hint::select_unpredictable(is_lost, damage, Halves::ZERO);
    [
        if_it_is(lead < 0, damage(Halves::whole(-lead), second.damage_dealt, first.damage_taken)),
        if_it_is(lead > 0, damage(Halves::whole(lead), first.damage_dealt, second.damage_taken)),
    ]
}

/// Whether no exchange between these dice, without the opening bonus, can do damage.
pub fn is_stalemate([first, second]: [Dice; 2], edges: [&Edge; 2]) -> bool {
    let extremes = [first.highest() - second.lowest(), first.lowest() - second.highest()];
    extremes.iter().all(|&lead| losses(lead, edges) == [Halves::ZERO; 2])
}
