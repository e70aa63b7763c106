//! The result of a study, or of a part of one.

use sconce_rules::limits;
use sconce_scenario::Problem;

use super::heading::Heading;
use super::measured::Cell;
use crate::sampling::Totals;
use crate::{Goal, Sampled};

#[derive(Clone, Debug, PartialEq)]
pub struct Findings {
    pub heading: Heading,
    pub sampled: Sampled<Cell>,
}

impl Findings {
    /// Adds the next trials of the same cells, or the same trials of the next cells.
    pub fn join(&mut self, next: Self) -> Result<(), Problem> {
        if let Some(difference) = self.heading.difference(&next.heading) {
            return Err(Problem::new(format!("a part is from another study: {difference}")));
        }
        let (own, next) = (&mut self.sampled, next.sampled);
        let same_cells = (own.first_cell, own.cells.len()) == (next.first_cell, next.cells.len());
        let same_trials = (own.first_trial, own.trials) == (next.first_trial, next.trials);
        if same_cells && own.first_trial + own.trials == next.first_trial {
            own.trials += next.trials;
            own.cells.iter_mut().zip(&next.cells).for_each(|(sum, more)| sum.merge(more));
        } else if same_trials
            && own.first_cell as usize + own.cells.len() == next.first_cell as usize
        {
            own.cells.extend(next.cells);
        } else {
            return Err(Problem::new("two parts of a study do not adjoin"));
        }
        Ok(())
    }

    /// The number of trials to have played next, or `None` if the `goal` is met.
    pub fn next_mark(&self, goal: Goal) -> Result<Option<u64>, Problem> {
        self.sampled.next_mark(goal, &mut 0)
    }

    /// Whether stored findings are of all cells, and safe to add to and to report.
    pub(super) fn is_sound(&self) -> bool {
        let Sampled { first_trial, trials, first_cell, cells, unfinished } = &self.sampled;
        (1..=limits::TRIALS + 1).contains(&first_trial.saturating_add(*trials))
            && *first_cell == 0
            && self.heading.sweep().is_ok_and(|sweep| sweep.cells() == cells.len())
            && cells.iter().all(|cell| cell.is_of(&self.heading, *trials))
            && unfinished.as_ref().is_none_or(|round| {
                (1..=limits::TRIALS).contains(&round.trials)
                    && round.cells.len() <= cells.len()
                    && round.cells.iter().all(|cell| cell.is_of(&self.heading, round.trials))
            })
    }
}
