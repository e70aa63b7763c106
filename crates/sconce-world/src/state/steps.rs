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
    PeriodStart = 8,
    /// The links that disengagement would end, if a rule hears of that.
    FightEnds = 9,
}

impl Round {
    pub const ALL: [Self; 10] = {
        use Round::*;
        [
            Start,
            Exchanges,
            Business,
            Picks,
            RoomEffects,
            PeriodEnd,
            Recovery,
            Expiry,
            PeriodStart,
            FightEnds,
        ]
    };
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Step {
    Round(Round),
    /// Piles are shuffled, and each law's `at_start` runs.
    Setup,
    /// Choice and Action again, for those who have several picks (M8.1).
    MorePicks,
    /// Each player's business and picks, one player after another (M8.2).
    OneByOne,
    /// Each law's `each_period`.
    Laws,
    Disengagement,
    Votes,
    /// Everyone's modifiers follow the settings that proposals have changed.
    Modifiers,
    Opening,
}

/// From the end of one period's script to the start of the next one's.
pub const PERIOD: [Step; 16] = [
    Step::Round(Round::Business),
    Step::Round(Round::Picks),
    Step::MorePicks,
    Step::OneByOne,
    Step::Round(Round::RoomEffects),
    Step::Round(Round::PeriodEnd),
    Step::Laws,
    Step::Round(Round::FightEnds),
    Step::Disengagement,
    Step::Round(Round::Recovery),
    Step::Round(Round::Expiry),
    Step::Votes,
    Step::Modifiers,
    Step::Opening,
    Step::Round(Round::PeriodStart),
    Step::Round(Round::Exchanges),
];

/// From the beginning of a game to the start of its script.
pub const START: [Step; 3] =
    [Step::Setup, Step::Round(Round::Start), Step::Round(Round::PeriodStart)];

impl Step {
    pub const COUNT: usize = PERIOD.len() + START.len();

    pub fn number(self) -> u32 {
        PERIOD.iter().chain(&START).position(|&step| step == self).expect("every step is listed")
            as u32
    }

    pub fn with_number(number: u32) -> Self {
        *PERIOD.iter().chain(&START).nth(number as usize).expect("every step is listed")
    }
}
