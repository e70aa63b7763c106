//! Trials go in rounds, after each of which all cells have had the same ones: that is where a
//! study can stop. A round goes through its cells in steps, after each of which it can be stored.
//!
//! Both are sized by the clock, which cannot show in a result, because totals merge exactly.

use std::ops::Range;
use std::time::Duration;

use sconce_rules::{grouped, limits};
use sconce_scenario::{Problem, Problems};

use super::blocks::play_in_blocks;
use super::experiment::{Experiment, Halt, Piece, Totals};
use super::pieces::in_pieces;
use crate::Control;
use crate::crew::HAS_THREADS;

/// The fewest trials at which a [`Goal::Error`] can be met.
pub(crate) const FIRST_LOOK: u64 = 1_000;

/// How many trials to play.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Goal {
    Trials(u64),
    /// As many as make the half-width of every interval at most this.
    Error(f64),
}

/// The totals of a run of trials in a run of cells.
#[derive(Clone, Debug, PartialEq)]
pub struct Sampled<T> {
    /// Counted from 1.
    pub first_trial: u64,
    pub trials: u64,
    pub first_cell: u32,
    pub cells: Vec<T>,
    pub unfinished: Option<Round<T>>,
}

/// The next trials, with their totals in those first cells that have played them.
#[derive(Clone, Debug, PartialEq)]
pub struct Round<T> {
    pub trials: u64,
    pub cells: Vec<T>,
}

/// How long a step of a round should take, and so about how much work a stop can lose.
const STEP: Duration = Duration::from_millis(400);
/// The most records of the first cell that a round holds.
const MOST_RECORDS: u64 = 1 << 24;

/// How much work to take on next, when `done` took `elapsed` and the next should take `wanted`.
fn paced(done: u64, elapsed: Duration, wanted: Duration) -> u64 {
    let factor = wanted.div_duration_f64(elapsed).clamp(0.5, 16.0);
    ((done as f64 * factor) as u64).max(1)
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
            unfinished: None,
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
        mut after_step: impl FnMut(&Self) -> Result<(), Problem>,
    ) -> Result<bool, Problems>
    where
        T: Totals,
    {
        let (grain, cells) = (experiment.grain(), self.cells.len() as u64);
        let threads = control.workers() as u64;
        // Each round sets every cell up again, so a round of many cells must last longer.
        let lasting = STEP.max(Duration::from_millis(10 * cells / threads));
        let most = if self.has_later_cells() {
            (MOST_RECORDS / grain.records.max(1) as u64).max(1)
        } else {
            limits::TRIALS
        };
        // However slow the trials are, a round has some for every thread.
        let least = match control.crew() {
            Some(_) => grain.for_a_crew() * threads,
            None if grain.is_large => grain.batch,
            None => grain.batch * threads.div_ceil(cells.max(1)),
        };
        let (mut size, mut expected) = (least, 0);
        while let Some(mark) = self.next_mark(goal, &mut expected)? {
            let left = mark - self.trials;
            let begun = self.unfinished.take().filter(|round| round.trials <= left.min(most));
            let is_whole = begun.is_none() && size <= left.min(most);
            let round = begun.unwrap_or(Round { trials: size.min(most).min(left), cells: vec![] });
            let done = self.trials * cells + round.trials * round.cells.len() as u64;
            control.stand_at(done, expected.max(mark) * cells);
            let start = control.now();
            match self.finish(round, experiment, control, &mut after_step) {
                Ok(()) => after_step(self)?,
                Err(Halt::Stopped) => return Ok(false),
                Err(Halt::Failed(problems)) => return Err(problems),
            }
            if is_whole {
                size = paced(size, control.now() - start, lasting).next_multiple_of(least);
            }
        }
        self.unfinished = None;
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

    /// Whether any cell is paired with the first.
    fn has_later_cells(&self) -> bool {
        self.first_cell as usize + self.cells.len() > 1
    }

    /// Plays `round` in the cells that it has not reached, and adds it to the totals.
    fn finish<E: Experiment<Totals = T>>(
        &mut self,
        mut round: Round<T>,
        experiment: &E,
        control: &Control,
        after_step: &mut impl FnMut(&Self) -> Result<(), Problem>,
    ) -> Result<(), Halt>
    where
        T: Totals,
    {
        let (first_cell, first) = (self.first_cell as usize, self.first_trial + self.trials);
        let (trials, end) = (first..first + round.trials, first_cell + self.cells.len());
        if control.crew().is_some() || !HAS_THREADS {
            let played = play_in_blocks(experiment, first_cell..end, trials, control)?;
            self.add(Round { cells: played, ..round });
            return Ok(());
        }
        let is_paired = self.has_later_cells();
        self.unfinished = Some(round.clone());
        let mut start = control.now();
        let (totals, baseline) = play_first(experiment, trials.clone(), is_paired, control)?;
        if first_cell == 0 && round.cells.is_empty() {
            round.cells.push(totals);
        }
        let (mut next, mut step) = (first_cell + round.cells.len(), 1);
        self.unfinished = Some(round);
        while next < end {
            step = paced(step, control.now() - start, STEP);
            after_step(self)?;
            start = control.now();
            let cells = next..end.min(next.saturating_add(step as usize));
            next = cells.end;
            let played = play_paired(experiment, cells, trials.clone(), &baseline, control)?;
            self.unfinished.as_mut().expect("the round was put there").cells.extend(played);
        }
        self.unfinished.take().into_iter().for_each(|round| self.add(round));
        Ok(())
    }

    fn add(&mut self, round: Round<T>)
    where
        T: Totals,
    {
        self.cells.iter_mut().zip(&round.cells).for_each(|(sum, more)| sum.merge(more));
        self.trials += round.trials;
    }
}

/// The totals of the first cell, and its records if other cells are to be paired with them.
fn play_first<E: Experiment>(
    experiment: &E,
    trials: Range<u64>,
    is_paired: bool,
    control: &Control,
) -> Result<(E::Totals, Vec<E::Record>), Halt> {
    let pieces = in_pieces(0..1, trials, &experiment.grain(), control, |cell, trials| {
        let mut kept = Vec::new();
        let records = is_paired.then_some(&mut kept);
        Ok((experiment.play(cell, Piece { trials, baseline: None, records, control })?, kept))
    })?;
    let (totals, records): (Vec<_>, Vec<_>) = pieces.into_iter().flatten().unzip();
    Ok((sum(totals), records.concat()))
}

fn play_paired<E: Experiment>(
    experiment: &E,
    cells: Range<usize>,
    trials: Range<u64>,
    baseline: &[E::Record],
    control: &Control,
) -> Result<Vec<E::Totals>, Halt> {
    let (grain, first) = (experiment.grain(), trials.start);
    let pieces = in_pieces(cells, trials, &grain, control, |cell, trials| {
        let baseline = Some(&baseline[(trials.start - first) as usize * grain.records..]);
        experiment.play(cell, Piece { trials, baseline, records: None, control })
    })?;
    Ok(pieces.into_iter().map(sum).collect())
}

fn sum<T: Totals>(pieces: Vec<T>) -> T {
    let sum = pieces.into_iter().reduce(|mut sum, more| {
        sum.merge(&more);
        sum
    });
    sum.expect("a round has a trial")
}
