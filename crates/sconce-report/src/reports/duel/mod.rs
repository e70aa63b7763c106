//! The result of `duel`.

mod data;
mod page;
mod weights;

use std::io::{self, Write};

use sconce_lab::duel::Duels;
use serde_json::Value;

use super::warnings;
use crate::figures::chance;
use crate::{Page, Report};

impl Report for Duels {
    fn page(&self) -> Page {
        Page { warnings: self.warnings(), ..page::of(self) }
    }

    fn warnings(&self) -> Vec<String> {
        let mut all = Vec::from_iter(warnings::of_partial(self.is_partial));
        all.extend(warnings::of_duels(&self.caveats));
        let samples = || self.cells.iter().flat_map(|cell| &cell.sampled);
        let unsettled = samples().map(|sample| sample.unsettled).sum();
        all.extend(warnings::of_unsettled(unsettled, samples().map(|it| it.trials()).sum()));
        let odds = self.cells.iter().flat_map(|cell| cell.exact);
        let both_die = odds.map(|odds| odds.both_die).fold(0.0, f64::max);
        let up_to = if self.cells.len() > 1 { "up to " } else { "" };
        all.extend((both_die > 0.0).then(|| {
            let both_die = chance(both_die, 1);
            format!(
                "Both die in {up_to}{both_die} of fights, which count among the Attacker's wins."
            )
        }));
        all
    }

    fn json(&self, out: &mut dyn Write) -> io::Result<()> {
        data::json(self, out)
    }

    fn rows(&self, row: &mut dyn FnMut(Vec<Value>)) {
        data::rows(self, row);
    }
}
