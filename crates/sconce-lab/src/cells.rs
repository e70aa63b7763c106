//! Work that is done once for each cell of a sweep.

use rayon::prelude::*;
use sconce_scenario::{Problem, Problems, Sweep};

use crate::Control;

/// Does `work` for each of `cells` in parallel. The error is that of the first cell to have one.
/// If `control` is stopped, only the results of some first cells come back.
pub(crate) fn each_cell<T: Send>(
    cells: usize,
    control: &Control,
    work: impl Fn(usize) -> Result<T, Problems> + Sync,
) -> Result<Vec<T>, Problems> {
    let (mut results, block) = (Vec::new(), 64 * rayon::current_num_threads());
    control.stand_at(0, cells as u64);
    for start in (0..cells).step_by(block) {
        let attempt = |cell| {
            control.advance(1);
            (cell == 0 || !control.is_stopped()).then(|| work(cell))
        };
        let block: Vec<_> =
            (start..cells.min(start + block)).into_par_iter().map(attempt).collect();
        for result in block {
            let Some(result) = result else { return Ok(results) };
            results.push(result?);
        }
    }
    Ok(results)
}

/// As [`each_cell`], for work that is of no use unless it is whole.
pub(crate) fn every_cell<T: Send>(
    cells: usize,
    control: &Control,
    work: impl Fn(usize) -> Result<T, Problems> + Sync,
) -> Result<Vec<T>, Problems> {
    let results = each_cell(cells, control, work)?;
    if results.len() == cells { Ok(results) } else { Err(interrupted().into()) }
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
