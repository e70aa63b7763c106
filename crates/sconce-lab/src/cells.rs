//! Work that is done once for each cell of a sweep.

use std::ops::Range;

use rayon::prelude::*;
use sconce_scenario::{Problem, Problems, Sweep};

use crate::Control;
use crate::crew::{HAS_THREADS, Portable, spread};

/// A worker of a crew takes no more cells at once than this, unless the pieces would be too many.
const CELLS_IN_A_PIECE: usize = 8;
const MOST_PIECES: usize = 4_096;

/// Does `work` for each of `cells` in parallel. The error is that of the first cell to have one.
/// If `control` is stopped, only the results of some first cells come back.
pub(crate) fn each_cell<T: Portable>(
    cells: usize,
    control: &Control,
    work: impl Fn(usize) -> Result<T, Problems> + Sync,
) -> Result<Vec<T>, Problems> {
    control.stand_at(0, cells as u64);
    let size = match control.crew() {
        Some(crew) => {
            (cells / (8 * crew.size())).clamp(1, CELLS_IN_A_PIECE).max(cells / MOST_PIECES)
        }
        None => cells.max(1),
    };
    let piece = |at: usize| on_threads(at * size..cells.min((at + 1) * size), control, &work);
    let mut results = Vec::new();
    for (at, more) in spread(cells.div_ceil(size), control, piece)?.into_iter().enumerate() {
        if results.len() == at * size {
            results.extend(more);
        }
    }
    Ok(results)
}

/// As [`each_cell`], for work that is of no use unless it is whole.
pub(crate) fn every_cell<T: Portable>(
    cells: usize,
    control: &Control,
    work: impl Fn(usize) -> Result<T, Problems> + Sync,
) -> Result<Vec<T>, Problems> {
    whole(cells, each_cell(cells, control, work)?)
}

/// As [`every_cell`], for results that each worker of a crew must make for itself.
pub(crate) fn check_every_cell<T: Send>(
    cells: usize,
    control: &Control,
    work: impl Fn(usize) -> Result<T, Problems> + Sync,
) -> Result<Vec<T>, Problems> {
    control.stand_at(0, cells as u64);
    whole(cells, on_threads(0..cells, control, &work)?)
}

fn whole<T>(cells: usize, results: Vec<T>) -> Result<Vec<T>, Problems> {
    if results.len() == cells { Ok(results) } else { Err(interrupted().into()) }
}

fn on_threads<T: Send>(
    cells: Range<usize>,
    control: &Control,
    work: &(impl Fn(usize) -> Result<T, Problems> + Sync),
) -> Result<Vec<T>, Problems> {
    let (mut results, block) = (Vec::new(), 64 * rayon::current_num_threads());
    // A cell that fails after a stop was cut short by it.
    let is_wanted = |cell| cell == 0 || !control.is_stopped();
    let attempt = |cell| {
        control.advance(1);
        is_wanted(cell).then(|| work(cell)).filter(|result| result.is_ok() || is_wanted(cell))
    };
    for start in cells.clone().step_by(block) {
        let block = start..cells.end.min(start + block);
        let block: Vec<_> = match HAS_THREADS {
            true => block.into_par_iter().map(attempt).collect(),
            false => block.map(attempt).collect(),
        };
        for result in block {
            let Some(result) = result else { return Ok(results) };
            results.push(result?);
        }
    }
    Ok(results)
}

/// Adds to the warnings of some cells those of another that are new, while they are few.
pub(crate) fn add_warnings(all: &mut Vec<String>, more: Vec<String>) {
    const MOST: usize = 40;
    for warning in more {
        if all.len() < MOST && !all.contains(&warning) {
            all.push(warning);
        }
    }
}

pub(crate) fn interrupted() -> Problem {
    Problem::new("interrupted before there was a result")
}

pub(crate) fn refuse_varied_seed(sweep: &Sweep) -> Result<(), Problem> {
    let is_seed = |key: &str| key.eq_ignore_ascii_case("seed");
    if sweep.axes().iter().any(|axis| axis.setting(0).segments().next().is_some_and(is_seed)) {
        let cause = "`seed` cannot vary: all cells of a sweep share their luck";
        return Err(Problem::new(cause).fix("ask for more trials, or run once for each --seed"));
    }
    Ok(())
}
