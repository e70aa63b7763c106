//! How often things have happened in a game.

use serde::{Deserialize, Serialize};

/// Both lists are open: a name that is absent has a count of 0.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Counts {
    /// Like `exchanges` and `deaths`.
    pub events: Vec<(String, u64)>,
    /// By the word for the reason.
    pub refusals: Vec<(String, u64)>,
}

impl Counts {
    /// Counts the games among these whose picks were not counted, since format 1 had no such count.
    pub const UNCOUNTED: &'static str = "uncounted";
}

impl From<crate::format1::Counts> for Counts {
    fn from(counts: crate::format1::Counts) -> Self {
        const REASONS: [&str; 15] = [
            "dead",
            "asleep",
            "not-here",
            "not-owned",
            "in-combat",
            "not-in-combat",
            "already",
            "no-exit",
            "bad-target",
            "not-for-sale",
            "cannot-afford",
            "no-slot",
            "no-activity",
            "closed",
            "out-of-range",
        ];
        let crate::format1::Counts { exchanges, deaths, refused, dropped, unsettled, misfits } =
            counts;
        let events = ["exchanges", "deaths", "dropped", "unsettled", "misfits", Self::UNCOUNTED];
        let named = |names: &[&str], counts: &[u64]| {
            names.iter().map(|&name| name.to_owned()).zip(counts.iter().copied()).collect()
        };
        Self {
            events: named(&events, &[exchanges, deaths, dropped, unsettled, misfits, 1]),
            refusals: named(&REASONS, &refused),
        }
    }
}
