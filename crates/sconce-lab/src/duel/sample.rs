//! Samples the duels of a sweep, and counts their outcomes.

use std::ops::Range;

use fearless_simd::Level;
use sconce_rules::Keyword;
use sconce_rules::luck::{Luck, Seed, lanes};
use sconce_scenario::{Draft, Problems, Sweep};
use serde::{Deserialize, Serialize};

use super::endings::{Fights, LengthSums};
use super::fight::{Duel, Outcome};
use super::in_world::WorldEngine;
use super::kernel::{Kernel, fight_alone};
use super::ruled::Ruled;
use crate::sampling::{Experiment, Grain, Halt, Piece, Totals, batches};
use crate::stats::{Interval, Proportion, mean_interval};
use crate::{Control, Goal, Sampled};

#[derive(Clone, Copy, Debug)]
pub enum Engine {
    Kernel(Level),
    Ecs,
}

impl Default for Engine {
    /// The kernel, with the widest vectors that may be used.
    fn default() -> Self {
        Self::Kernel(lanes::level())
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Sampling {
    pub goal: Goal,
    pub engine: Engine,
    pub seed: u64,
}

/// What the trials of one cell came to.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Sample {
    outcomes: [Proportion; 3],
    lengths: LengthSums,
    /// The fights that `settle` gave up on, which count as stalemates.
    pub unsettled: u64,
}

impl Sample {
    pub fn of(&self, outcome: Outcome) -> &Proportion {
        &self.outcomes[outcome as usize]
    }

    pub fn trials(&self) -> u64 {
        self.outcomes[0].trials
    }

    /// Over the fights that ended.
    pub fn mean_exchanges(&self) -> Interval {
        let LengthSums { fights, sum, squares } = self.lengths;
        let count = fights as f64;
        // The scatter about a whole number near the mean is exact, and then safe to round.
        let near = sum.checked_div(fights.into()).unwrap_or(0);
        let excess = (sum - near * u128::from(fights)) as f64;
        let scatter = (squares + near * near * u128::from(fights) - 2 * near * sum) as f64
            - excess * excess / count;
        mean_interval(sum as f64 / count, (scatter / (count - 1.0)).sqrt(), fights)
    }

    fn add(&mut self, outcomes: &[u8], baseline: Option<&[u8]>) {
        for (outcome, proportion) in (0..).zip(&mut self.outcomes) {
            let Some(baseline) = baseline else {
                let count: u16 = outcomes.iter().map(|&own| u16::from(own == outcome)).sum();
                proportion.merge(&Proportion::of(count.into(), outcomes.len() as u64));
                continue;
            };
            outcomes
                .iter()
                .zip(baseline)
                .for_each(|(&own, &first)| proportion.add(own == outcome, first == outcome));
        }
    }
}

impl Totals for Sample {
    fn merge(&mut self, other: &Self) {
        self.outcomes.iter_mut().zip(&other.outcomes).for_each(|(sum, more)| sum.merge(more));
        self.unsettled += other.unsettled;
        self.lengths.fights += other.lengths.fights;
        self.lengths.sum += other.lengths.sum;
        self.lengths.squares += other.lengths.squares;
    }

    /// The error is that of the chances.
    fn trials_for(&self, error: f64) -> f64 {
        self.outcomes
            .iter()
            .map(|outcome| outcome.trials_for(self.trials(), error))
            .fold(0.0, f64::max)
    }
}

pub(super) struct Sampler<'a> {
    pub draft: &'a Draft,
    pub sweep: &'a Sweep,
    /// Those of the cells that are plain.
    pub duels: &'a [Option<Duel>],
    pub sampling: Sampling,
}

impl Sampler<'_> {
    /// The samples, and whether they reached their goal.
    pub fn sample(&self, control: &Control) -> Result<(Sampled<Sample>, bool), Problems> {
        // One fight alone meets the limit in seconds, where a batch would take hours.
        let pilot = Luck { seed: Seed::Open(self.sampling.seed), trial: 1 };
        for duel in self.duels.iter().flatten() {
            if let Err(Halt::Failed(problems)) = fight_alone(duel, pilot, control) {
                return Err(problems);
            }
        }
        let mut sampled = Sampled::blank(1, 0..self.duels.len(), Sample::default());
        let finished = sampled.play_on(self, self.sampling.goal, control, |_| Ok(()))?;
        Ok((sampled, finished))
    }
}

impl Experiment for Sampler<'_> {
    type Record = u8;
    type Totals = Sample;

    fn grain(&self) -> Grain {
        const _: () = assert!(Kernel::BATCH <= u16::MAX as u64 && Outcome::ALL.len() == 3);
        Grain { batch: Kernel::BATCH, records: 1, is_large: false }
    }

    fn play(&self, cell: usize, piece: Piece<'_, u8>) -> Result<Sample, Halt> {
        let Piece { trials, baseline, mut records, control } = piece;
        let seed = self.sampling.seed;
        type Play<'a> = dyn FnMut(Range<u64>, &mut Fights) -> Result<(), Halt> + 'a;
        let draft = || self.draft.with(&self.sweep.settings(cell));
        let mut fight: Box<Play<'_>> = match (&self.duels[cell], self.sampling.engine) {
            (None, _) => {
                let ruled = Ruled::new(&draft()?)?;
                Box::new(move |batch, fights| ruled.fight((seed, batch), fights, control))
            }
            (Some(duel), Engine::Kernel(level)) => {
                let mut kernel = Kernel::new(duel, seed, level);
                Box::new(move |batch, fights| kernel.fight(batch, fights, control))
            }
            (Some(_), Engine::Ecs) => {
                let scenario = draft()?.check()?;
                let mut world =
                    WorldEngine::new(scenario, seed, Kernel::BATCH.min(trials.end - trials.start))?;
                Box::new(move |batch, fights| world.fight(batch, fights, control))
            }
        };
        let may_be_shuffled = baseline.is_none() && records.is_none();
        let (mut sample, mut fights) =
            (Sample::default(), Fights { may_be_shuffled, ..Fights::default() });
        for batch in batches(trials.clone(), Kernel::BATCH) {
            let skipped = (batch.start - trials.start) as usize;
            fight(batch, &mut fights)?;
            sample.add(&fights.outcomes, baseline.map(|baseline| &baseline[skipped..]));
            records.iter_mut().for_each(|records| records.extend(&fights.outcomes));
            // The trials of a scenario have counted themselves.
            control.advance(self.duels[cell].map_or(0, |_| fights.outcomes.len() as u64));
        }
        Ok(Sample { lengths: fights.lengths, unsettled: fights.unsettled, ..sample })
    }
}
