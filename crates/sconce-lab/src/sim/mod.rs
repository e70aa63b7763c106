//! Monte Carlo over a scenario, in every cell of a sweep.

mod findings;
mod measured;
mod parts;
mod stored;
mod timeline;
mod trials;

use std::borrow::Cow;
use std::ops::Range;
use std::sync::Arc;

use sconce_rules::{grouped, limits};
use sconce_scenario::{Draft, Problem, Problems, Scenario, Sweep, Type};
use sha2::{Digest, Sha256};

use crate::cells::{every_cell, refuse_varied_seed};
use crate::{Control, Goal, Sampled};
pub use findings::{Findings, Heading};
pub use measured::{Cell, Measured};
pub use stored::{Checkpoint, Shard, ShardNumber, merge};
pub use timeline::Timeline;

/// A game with this many players is played alone, by all the threads.
const LARGE: usize = 100_000;
/// The most points of all the curves of a study together.
const MOST_POINTS: u64 = 2_000_000;

/// A scenario whose cells have all been checked.
pub struct Study {
    draft: Draft,
    sweep: Sweep,
    heading: Heading,
    /// The scenarios of the first cells. Others are checked again when their turn comes.
    kept: Vec<Arc<Scenario>>,
    /// The most players in a cell, or of rooms if that weighs more.
    size: usize,
}

impl Study {
    /// `seed` is given the file's own seed, and chooses. `over_time` records every period too.
    pub fn new(
        draft: Draft,
        sweep: Sweep,
        over_time: bool,
        control: &Control,
        seed: impl FnOnce(Option<u64>) -> Result<u64, Problem>,
    ) -> Result<Self, Problems> {
        const KEPT_CELLS: usize = 256;
        refuse_varied_seed(&sweep)?;
        let first = Arc::new(draft.with(&sweep.settings(0))?.check()?);
        let heading = Heading {
            title: first.title.clone(),
            fingerprint: fingerprint(&draft),
            seed: seed(first.seed)?,
            sweep: sweep.flags(),
            measures: measures_of(&first),
            over_time,
        };
        let kept_cells = KEPT_CELLS.min(LARGE.div_ceil(first.cohorts.len().max(1)));
        let mut study = Self { draft, sweep, heading, kept: vec![first], size: 0 };
        let cells = every_cell(study.sweep.cells(), control, |cell| {
            let scenario = study.scenario(cell)?.into_owned();
            study.check(&scenario)?;
            let size = scenario.players().max(scenario.names.rooms.count() as usize / 64);
            Ok((size, (cell < kept_cells).then_some(scenario)))
        })?;
        study.size = cells.iter().map(|cell| cell.0).max().unwrap_or(0);
        study.kept = cells.into_iter().filter_map(|cell| cell.1).collect();
        Ok(study)
    }

    fn scenario(&self, cell: usize) -> Result<Cow<'_, Arc<Scenario>>, Problems> {
        match self.kept.get(cell) {
            Some(kept) => Ok(Cow::Borrowed(kept)),
            None => Ok(Cow::Owned(Arc::new(self.draft.with(&self.sweep.settings(cell))?.check()?))),
        }
    }

    fn check(&self, scenario: &Scenario) -> Result<(), Problem> {
        if measures_of(scenario) != self.heading.measures {
            let cause =
                "the cells of this sweep have different measures, so they cannot be compared";
            return Err(Problem::new(cause)
                .fix("keep each measure's name and type the same in all of them"));
        }
        let periods = 1 + scenario
            .script
            .iter()
            .map(|statement| u64::from(statement.most_periods()))
            .sum::<u64>();
        let points =
            periods.saturating_mul((self.sweep.cells() * scenario.measures.len().max(1)) as u64);
        if self.heading.over_time && points > MOST_POINTS {
            let fix = format!(
                "the script can last {} periods: shorten it, or bound `settle`",
                grouped(periods)
            );
            return Err(Problem::past_limit(
                "points over time (periods × measures × cells)",
                MOST_POINTS,
            )
            .fix(fix));
        }
        Ok(())
    }

    pub fn heading(&self) -> &Heading {
        &self.heading
    }

    pub fn cells(&self) -> usize {
        self.sweep.cells()
    }

    /// Findings of no trials yet, for those from `first_trial` on in some of the cells.
    pub fn blank(&self, first_trial: u64, cells: Range<usize>) -> Findings {
        let sampled = Sampled::blank(first_trial, cells, Cell::blank(&self.heading));
        Findings { heading: self.heading.clone(), sampled }
    }

    /// Adds trials to `findings` up to the `goal`, and tells whether it was reached.
    pub fn play_on(
        &self,
        findings: &mut Findings,
        goal: Goal,
        control: &Control,
    ) -> Result<bool, Problems> {
        findings.sampled.play_on(self, goal, control, |_| Ok(()))
    }

    /// The findings of `trials` in every cell, or an error if the work is stopped.
    pub fn play(&self, trials: Range<u64>, control: &Control) -> Result<Findings, Problems> {
        if trials.end - 1 > limits::TRIALS {
            return Err(Problem::past_limit("trials", limits::TRIALS).fix("ask for fewer").into());
        }
        let mut findings = self.blank(trials.start, 0..self.cells());
        match self.play_on(&mut findings, Goal::Trials(trials.end - trials.start), control)? {
            true => Ok(findings),
            false => Err(crate::cells::interrupted().into()),
        }
    }
}

/// The name of each measure, and whether it is true or false rather than a number.
fn measures_of(scenario: &Scenario) -> Vec<(String, bool)> {
    scenario
        .measures
        .iter()
        .map(|measure| (measure.name.clone(), measure.kind == Type::Flag))
        .collect()
}

fn fingerprint(draft: &Draft) -> [u8; 32] {
    let mut hasher = Sha256::new();
    draft.describe(&mut |bytes| hasher.update(bytes));
    hasher.finalize().into()
}

/// The place of the measure called `name`, in any letter case.
pub fn find_measure(heading: &Heading, name: &sconce_scenario::Place) -> Result<usize, Problem> {
    let names = heading.measures.iter().map(|measure| measure.0.as_str());
    let found = names.clone().position(|known| known.to_lowercase() == name.text().to_lowercase());
    found.ok_or_else(|| Problem::unknown(name, "measure", name.text(), names))
}
