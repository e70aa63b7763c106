//! Shares the trials of some cells among the threads or the workers.

use std::ops::Range;

use super::experiment::{Grain, Halt};
use crate::Control;
use crate::crew::{Portable, spread};

/// Plays `trials` in each of `cells`. For each cell, gives the results of its pieces in order.
pub(crate) fn in_pieces<T: Portable>(
    cells: Range<usize>,
    trials: Range<u64>,
    grain: &Grain,
    control: &Control,
    play: impl Fn(usize, Range<u64>) -> Result<T, Halt> + Sync,
) -> Result<Vec<Vec<T>>, Halt> {
    let (workers, has_crew) = (control.workers() as u64, control.crew().is_some());
    if workers == 1 || (grain.is_large && !has_crew) {
        return cells.map(|cell| Ok(vec![play(cell, trials.clone())?])).collect();
    }
    // Every worker of a crew reads every result, so there must be few.
    let share = cells.len() as u64 * (trials.end - trials.start) / workers;
    let least = if has_crew { grain.for_a_crew().max(share / 8) } else { grain.batch };
    let pieces = shrinking(cells.clone(), trials, least, workers);
    let played = spread(pieces.len(), control, |at| play(pieces[at].0, pieces[at].1.clone()))?;
    let mut results: Vec<Vec<T>> = cells.clone().map(|_| Vec::new()).collect();
    for ((cell, _), result) in pieces.iter().zip(played) {
        results[cell - cells.start].push(result);
    }
    Ok(results)
}

/// Large pieces come first, since each has to be set up, and small ones last, so that no thread
/// waits long for another.
fn shrinking(
    cells: Range<usize>,
    trials: Range<u64>,
    batch: u64,
    threads: u64,
) -> Vec<(usize, Range<u64>)> {
    let (mut pieces, mut left) = (Vec::new(), cells.len() as u64 * (trials.end - trials.start));
    for cell in cells {
        let mut start = trials.start;
        while start < trials.end {
            let size = left.div_ceil(2 * threads).next_multiple_of(batch).min(trials.end - start);
            pieces.push((cell, start..start + size));
            (start, left) = (start + size, left - size);
        }
    }
    pieces
}
