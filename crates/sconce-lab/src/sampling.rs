//! Plays the trials of every cell on all threads, until there are enough.
//!
//! Trials go in rounds, after each of which all cells have had the same ones: that is where a
//! study can stop or be stored. Rounds are sized by the clock, which cannot show in a result,
//! because totals merge exactly.

use std::ops::Range;
use std::time::{Duration, Instant};

use rayon::prelude::*;
use sconce_rules::{grouped, limits};
use sconce_scenario::{Problem, Problems};
use serde::{Deserialize, Serialize};

use crate::Control;

/// The fewest trials at which a [`Goal::Error`] can be met.
pub(crate) const FIRST_LOOK: u64 = 1_000;

/// How many trials to play.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Goal {
    Trials(u64),
    /// As many as make the half-width of every interval at most this.
    Error(f64),
}

/// The totals of a run of trials in a run of cells. Checkpoints and shards store this as it is.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sampled<T> {
    /// Counted from 1.
    pub first_trial: u64,
    pub trials: u64,
    pub first_cell: u32,
    pub cells: Vec<T>,
}

pub(crate) trait Totals: Clone + Send {
    fn merge(&mut self, other: &Self);

    /// About how many trials in all would meet `error`. No more than it has, if it is met.
    fn trials_for(&self, error: f64) -> f64;
}

/// Something whose trials can be played in any order, in each of some cells.
pub(crate) trait Experiment: Sync {
    /// What a trial of the first cell leaves for the other cells to be paired with.
    type Record: Copy + Send + Sync;
    type Totals: Totals;

    fn grain(&self) -> Grain;

    fn play(&self, cell: usize, piece: Piece<'_, Self::Record>) -> Result<Self::Totals, Halt>;
}

pub(crate) struct Grain {
    /// The fewest trials that are worth handing to a thread.
    pub batch: u64,
    /// How many records a trial leaves.
    pub records: usize,
    /// Whether one trial is so large that it takes all the threads itself.
    pub is_large: bool,
}

/// Some trials of one cell.
pub(crate) struct Piece<'a, R> {
    pub trials: Range<u64>,
    /// The records of the same trials in the first cell, unless this is the first.
    pub baseline: Option<&'a [R]>,
    /// Where to leave records, if other cells will need them.
    pub records: Option<&'a mut Vec<R>>,
    pub control: &'a Control,
}

pub(crate) enum Halt {
    Stopped,
    Failed(Problems),
}

impl<P: Into<Problems>> From<P> for Halt {
    fn from(problems: P) -> Self {
        Self::Failed(problems.into())
    }
}

/// Cuts `trials` into runs of at most `most`.
pub(crate) fn batches(trials: Range<u64>, most: u64) -> impl Iterator<Item = Range<u64>> {
    let end = trials.end;
    trials.step_by(most as usize).map(move |start| start..end.min(start + most))
}

/// The first number of trials, from `trials` on, at which a [`Goal::Error`] is looked at. They are
/// fixed, so that where a study stops depends on its luck alone.
fn next_look(trials: u64) -> u64 {
    let mut look = FIRST_LOOK;
    while look < trials {
        look += look / 8;
    }
    look
}

impl<T> Sampled<T> {
    pub(crate) fn blank(first_trial: u64, cells: Range<usize>, blank: T) -> Self
    where
        T: Clone,
    {
        Self {
            first_trial,
            trials: 0,
            first_cell: cells.start as u32,
            cells: vec![blank; cells.len()],
        }
    }

    pub(crate) fn trials_for(&self, error: f64) -> f64
    where
        T: Totals,
    {
        self.cells.iter().map(|cell| cell.trials_for(error)).fold(0.0, f64::max)
    }

    /// Plays on to the `goal`, and tells whether it got there before it was stopped.
    pub(crate) fn play_on(
        &mut self,
        experiment: &impl Experiment<Totals = T>,
        goal: Goal,
        control: &Control,
        mut after_round: impl FnMut(&Self) -> Result<(), Problem>,
    ) -> Result<bool, Problems>
    where
        T: Totals,
    {
        const RECORDS: u64 = 1 << 24;
        let (grain, cells) = (experiment.grain(), self.cells.len() as u64);
        // Each round sets every cell up again, so a round of many cells must last longer.
        let short = Duration::from_millis(100.max(2 * cells));
        let most = if cells > 1 || self.first_cell > 0 {
            RECORDS / grain.records.max(1) as u64
        } else {
            u64::MAX
        };
        let (mut size, mut expected) = (grain.batch * rayon::current_num_threads() as u64, 0);
        while let Some(mark) = self.next_mark(goal, &mut expected)? {
            control.stand_at(self.trials * cells, expected.max(mark) * cells);
            let (start, trials) = (Instant::now(), size.min(most.max(1)).min(mark - self.trials));
            let first = self.first_trial + self.trials;
            match self.round(experiment, first..first + trials, control) {
                Ok(round) => {
                    self.cells.iter_mut().zip(&round).for_each(|(sum, more)| sum.merge(more))
                }
                Err(Halt::Stopped) => return Ok(false),
                Err(Halt::Failed(problems)) => return Err(problems),
            }
            self.trials += trials;
            if trials == size && start.elapsed() < short {
                size *= 4;
            }
            after_round(self)?;
        }
        Ok(true)
    }

    /// The number of trials to play up to before asking again, or `None` if the goal is met.
    pub(crate) fn next_mark(&self, goal: Goal, expected: &mut u64) -> Result<Option<u64>, Problem>
    where
        T: Totals,
    {
        let error = match goal {
            Goal::Trials(trials) => return Ok((self.trials < trials).then_some(trials)),
            Goal::Error(error) => error,
        };
        if next_look(self.trials) == self.trials {
            let needed = self.trials_for(error);
            if needed <= self.trials as f64 {
                return Ok(None);
            } else if needed.max(next_look(self.trials + 1) as f64) > limits::TRIALS as f64 {
                let limit = grouped(limits::TRIALS);
                let cause = format!(
                    "an error of {error:e} needs about {needed:.0e} trials, and the limit is {limit}"
                );
                return Err(Problem::new(cause).fix("ask for a larger --target-error"));
            }
            *expected = needed as u64;
        }
        Ok(Some(next_look(self.trials + 1)))
    }

    fn round<E: Experiment<Totals = T>>(
        &self,
        experiment: &E,
        trials: Range<u64>,
        control: &Control,
    ) -> Result<Vec<T>, Halt>
    where
        T: Totals,
    {
        let (grain, first_cell) = (experiment.grain(), self.first_cell as usize);
        let later = first_cell.max(1)..first_cell + self.cells.len();
        let play = |cell: usize, siblings: usize, baseline: Option<&[E::Record]>| {
            // Several pieces a thread, so that none waits long for the last.
            let pieces = if grain.is_large {
                1
            } else {
                (8 * rayon::current_num_threads()).div_ceil(siblings)
            };
            let size =
                (trials.end - trials.start).div_ceil(pieces as u64).next_multiple_of(grain.batch);
            let pieces: Vec<_> = batches(trials.clone(), size).collect();
            let played = pieces.into_par_iter().with_max_len(1).map(|piece| {
                let (skipped, mut kept) =
                    ((piece.start - trials.start) as usize * grain.records, Vec::new());
                let records = (cell == 0 && !later.is_empty()).then_some(&mut kept);
                let baseline = baseline.map(|records| &records[skipped..]);
                Ok((
                    experiment.play(cell, Piece { trials: piece, baseline, records, control })?,
                    kept,
                ))
            });
            let played = played.collect::<Result<Vec<_>, Halt>>()?.into_iter();
            let whole = played.reduce(|(mut totals, mut records), (more, kept)| {
                totals.merge(&more);
                records.extend(kept);
                (totals, records)
            });
            Ok::<_, Halt>(whole.expect("a round has a trial"))
        };
        let (first, baseline) = play(0, 1, None)?;
        let play_later = |cell| Ok(play(cell, later.len(), Some(&baseline))?.0);
        let rest: Result<Vec<T>, Halt> = if grain.is_large {
            later.clone().map(play_later).collect()
        } else {
            later.clone().into_par_iter().map(play_later).collect()
        };
        Ok((first_cell == 0).then_some(first).into_iter().chain(rest?).collect())
    }
}
