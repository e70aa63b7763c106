//! A duel in every cell of a sweep.

use std::collections::HashSet;

use sconce_scenario::{Draft, Problems, Sweep};
use serde::{Deserialize, Serialize};

use super::blows::Shape;
use super::caveats::{Caveat, held_things};
use super::endings::check_mean_length;
use super::fight::Fight;
use super::sample::{Sample, Sampler, Sampling};
use super::solver::{Odds, Solution, solve, solve_fully};
use super::weights::{Weight, weigh};
use crate::Control;
use crate::cells::{check_every_cell, each_cell, refuse_varied_seed};

#[derive(Clone, Debug)]
pub struct Duels {
    pub sweep: Sweep,
    /// If the work was stopped, only some first cells.
    pub cells: Vec<Cell>,
    /// The whole solution, if there is one cell, and it is plain and not too large.
    pub solution: Option<Solution>,
    pub sampling: Option<Sampling>,
    pub caveats: Vec<Caveat>,
    pub is_partial: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Cell {
    /// `None` if the duel is too large.
    pub exact: Option<Odds>,
    pub sampled: Option<Sample>,
    pub weights: Vec<Weight>,
}

impl Duels {
    /// Solves, samples and weighs the duel that `draft` describes. Every cell is checked first.
    pub fn study(
        draft: &Draft,
        sweep: Sweep,
        sampling: Option<Sampling>,
        weights: bool,
        control: &Control,
    ) -> Result<Self, Problems> {
        refuse_varied_seed(&sweep)?;
        let checked = check_every_cell(sweep.cells(), control, |cell| {
            let draft = draft.with(&sweep.settings(cell))?;
            let scenario = draft.check()?;
            let held = held_things(&scenario);
            let Fight::Plain(duel) = Fight::in_scenario(&draft, &scenario)? else {
                return Ok((None, held));
            };
            if sampling.is_none() || weights {
                Shape::of(&duel)?;
            }
            Ok((Some(duel), held))
        })?;
        let (duels, held): (Vec<_>, Vec<_>) = checked.into_iter().unzip();
        let held: HashSet<String> = held.into_iter().flatten().collect();
        let caveats = Caveat::all(draft, |thing| weights || held.contains(thing))?;
        let solution = if let [Some(duel)] = &duels[..] { solve_fully(duel).ok() } else { None };
        let mut cells = each_cell(duels.len(), control, |cell| {
            let draft = || draft.with(&sweep.settings(cell));
            let exact = match (&solution, &duels[cell]) {
                (Some(solution), _) => Some(solution.odds),
                (_, Some(duel)) => solve(duel).ok(),
                (_, None) => match Fight::of(&draft()?)?.solve(control)? {
                    Err(too_large) if sampling.is_none() => return Err(too_large.into()),
                    odds => odds.ok(),
                },
            };
            let weights = if weights { weigh(&draft()?, control)? } else { Vec::new() };
            Ok(Cell { exact, sampled: None, weights })
        })?;
        let mut is_partial = cells.len() < duels.len();
        if let Some(sampling) = sampling.filter(|_| !is_partial) {
            cells.iter().flat_map(|cell| &cell.exact).try_for_each(check_mean_length)?;
            let (sampled, finished) =
                Sampler { draft, sweep: &sweep, duels: &duels, sampling }.sample(control)?;
            if sampled.trials > 0 {
                cells
                    .iter_mut()
                    .zip(sampled.cells)
                    .for_each(|(cell, sample)| cell.sampled = Some(sample));
            }
            is_partial = !finished;
        }
        Ok(Self { sweep, cells, solution, sampling, caveats, is_partial })
    }
}
