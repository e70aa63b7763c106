//! A [`Tally`] as format 2 stores it.

use sconce_rules::{Keyword, Refusal};
use sconce_store::format2::Counts;

use crate::Tally;

impl Tally {
    fn by_name(&mut self) -> impl Iterator<Item = (&'static str, &mut u64)> {
        let Self {
            exchanges,
            deaths,
            picks,
            dropped,
            uncounted,
            unsettled,
            misfits,
            compelled,
            exhausted,
            refused: _,
        } = self;
        let names = [
            "exchanges",
            "deaths",
            "picks",
            "dropped",
            Counts::UNCOUNTED,
            "unsettled",
            "misfits",
            "compelled",
            "exhausted",
        ];
        names.into_iter().zip([
            exchanges, deaths, picks, dropped, uncounted, unsettled, misfits, compelled, exhausted,
        ])
    }

    pub fn stored(&self) -> Counts {
        let mut tally = self.clone();
        let events = tally.by_name().filter(|(_, count)| **count > 0);
        Counts {
            events: events.map(|(name, count)| (name.to_owned(), *count)).collect(),
            refusals: self.refusals().map(|(why, count)| (why.word().to_owned(), count)).collect(),
        }
    }

    /// `None` if a name is unknown, or a count is too large to go on adding to.
    pub fn from_stored(counts: Counts) -> Option<Self> {
        let mut tally = Self::default();
        for (name, count) in counts.events {
            *tally.by_name().find(|known| known.0 == name)?.1 = count;
        }
        for (reason, count) in counts.refusals {
            tally.refuse(Refusal::from_word(&reason)?, count);
        }
        let is_small = |count: u64| count < 1 << 59;
        (tally.by_name().all(|it| is_small(*it.1)) && tally.refused.into_iter().all(is_small))
            .then_some(tally)
    }
}
