//! Shares a round among workers who have no memory in common.
//!
//! The records of the first cell would take longer to pass round than to make. So a piece is some trials
//! in a block of cells, and plays the first cell for itself.

use std::ops::Range;

use super::experiment::{Experiment, Halt, Piece, Totals, batches};
use super::pieces::in_pieces;
use crate::Control;

const CELLS_IN_A_BLOCK: u64 = 16;

/// The totals of `trials` in each of `cells`.
pub(super) fn play_in_blocks<E: Experiment>(
    experiment: &E,
    cells: Range<usize>,
    trials: Range<u64>,
    control: &Control,
) -> Result<Vec<E::Totals>, Halt> {
    let blocks = Vec::from_iter(batches(cells.start as u64..cells.end as u64, CELLS_IN_A_BLOCK));
    let play_block = |block: usize, trials: Range<u64>| {
        let play = |cell, baseline: Option<&[E::Record]>, records: Option<&mut Vec<E::Record>>| {
            let piece = Piece { trials: trials.clone(), baseline, records, control };
            Ok::<_, Halt>((experiment.play(cell, piece)?, experiment.take_kept(cell, trials.start)))
        };
        let mut baseline = Vec::new();
        let first = play(0, None, (cells.end > 1).then_some(&mut baseline))?;
        let mut played = Vec::from_iter((blocks[block].start == 0).then_some(first));
        for cell in blocks[block].start.max(1)..blocks[block].end {
            played.push(play(cell as usize, Some(&baseline), None)?);
        }
        Ok((trials.start, played))
    };
    let pieces = in_pieces(0..blocks.len(), trials, &experiment.grain(), control, play_block)?;
    let mut sums: Vec<E::Totals> = Vec::new();
    for (block, pieces) in blocks.iter().zip(pieces) {
        for (first_trial, played) in pieces {
            for (cell, (totals, kept)) in (block.start as usize..).zip(played) {
                experiment.keep(cell, first_trial, kept);
                match sums.get_mut(cell - cells.start) {
                    Some(sum) => sum.merge(&totals),
                    None => sums.push(totals),
                }
            }
        }
    }
    Ok(sums)
}
