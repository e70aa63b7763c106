//! Shares the trials of some cells among the threads.

use std::ops::Range;

use rayon::prelude::*;

use super::experiment::{Grain, Halt};

/// Plays `trials` in each of `cells`. For each cell, gives the results of its pieces in order.
pub(crate) fn in_pieces<T: Send>(
    cells: Range<usize>,
    trials: Range<u64>,
    grain: &Grain,
    play: impl Fn(usize, Range<u64>) -> Result<T, Halt> + Sync,
) -> Result<Vec<Vec<T>>, Halt> {
    let threads = if grain.is_large { 1 } else { rayon::current_num_threads() as u64 };
    if threads == 1 {
        return cells.map(|cell| Ok(vec![play(cell, trials.clone())?])).collect();
    }
    let pieces = shrinking(cells.clone(), trials, grain.batch, threads);
    let mut played: Vec<_> = pieces
        .into_iter()
        .par_bridge()
        .map(|(cell, piece)| ((cell, piece.start), play(cell, piece)))
        .collect();
    played.sort_by_key(|piece| piece.0);
    let mut results: Vec<Vec<T>> = cells.clone().map(|_| Vec::new()).collect();
    for ((cell, _), result) in played {
        results[cell - cells.start].push(result?);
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
