//! The steps of a period, and their order (section 6, L9).

/// A step in which each player, or each link, has a deed of its own. Luck is keyed on its number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Round {
    Start = 0,
    Exchanges = 1,
    Business = 2,
    Picks = 3,
    RoomEffects = 4,
    PeriodEnd = 5,
    Recovery = 6,
    Expiry = 7,
}

impl Round {
    pub const ALL: [Self; 8] = {
        use Round::*;
        [Start, Exchanges, Business, Picks, RoomEffects, PeriodEnd, Recovery, Expiry]
    };
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Step {
    Round(Round),
    /// Each law's `each_period`.
    Laws,
    Disengagement,
    Votes,
    /// Everyone's modifiers follow the settings that proposals have changed.
    Modifiers,
    Opening,
}

/// From the end of one period's script to the start of the next one's.
pub const PERIOD: [Step; 12] = [
    Step::Round(Round::Business),
    Step::Round(Round::Picks),
    Step::Round(Round::RoomEffects),
    Step::Round(Round::PeriodEnd),
    Step::Laws,
    Step::Disengagement,
    Step::Round(Round::Recovery),
    Step::Round(Round::Expiry),
    Step::Votes,
    Step::Modifiers,
    Step::Opening,
    Step::Round(Round::Exchanges),
];

impl Step {
    /// Those of a period, and the start of the game.
    pub const COUNT: usize = PERIOD.len() + 1;

    pub fn number(self) -> u32 {
        PERIOD.iter().position(|&step| step == self).unwrap_or(PERIOD.len()) as u32
    }

    pub fn with_number(number: u32) -> Self {
        PERIOD.get(number as usize).copied().unwrap_or(Self::Round(Round::Start))
    }
}
