//! How a round is shared among threads.
//!
//! The cuts depend on the players alone, every part is played to its end, and the first part's failure
//! is the one that stands. So even a game that fails does so alike on any number of threads.

use std::ops::Range;

use rayon::prelude::*;

use super::columns::column_of;
use super::trials::{SpareLists, begin};
use crate::machine::scratch::{list_of, turns::FIGURE};
use crate::machine::*;
use crate::state::*;

/// Below this many players a part, handing work to a thread costs more than it saves.
pub const SMALLEST_PART: usize = 8_192;
const MOST_PARTS: usize = 256;

#[derive(Clone, Copy)]
pub struct Parts<'a> {
    count: usize,
    spare_lists: &'a SpareLists,
}

impl<'a> Parts<'a> {
    /// Only a lone trial that nobody attends is cut.
    pub fn of(game: &View<Now>, asked_for: Option<usize>, spare_lists: &'a SpareLists) -> Self {
        let Attendance { is_heard, may_be_forced, .. } = game.lent().attendance;
        let is_whole = game.lent().journals.len() > 1
            || is_heard
            || may_be_forced
            || game.lent().books.is_some()
            || game.plan.layout.copies.is_some()
            || game.plan.minds.has_searchers;
        let count = asked_for.unwrap_or((game.plan.players() / SMALLEST_PART).min(MOST_PARTS));
        Self { count: if is_whole { 1 } else { count.max(1) }, spare_lists }
    }

    pub fn joined(self) -> Self {
        Self { count: 1, ..self }
    }

    /// Cuts the numbers below `end` into runs of about one size. `nearest` moves a cut to where one may be.
    pub fn runs(self, end: usize, nearest: impl Fn(usize) -> usize) -> Vec<Range<usize>> {
        let cut = |part: usize| nearest((end as u64 * part as u64 / self.count as u64) as usize);
        (0..self.count).map(|part| cut(part)..cut(part + 1)).collect()
    }

    /// Does `work` for each part. Each has notes and a tally of its own, which are added up afterwards.
    pub fn play<T: Send>(
        self,
        game: &View<Now>,
        parts: &mut [T],
        work: impl Fn(&View<Now>, &mut T) + Sync,
    ) {
        if let [whole] = parts {
            return work(game, whole);
        }
        let &Lent { plan, journals, overflow, room_indexes, attendance, dispatch, program, .. } =
            game.lent();
        let (shared, before) = (game.memory().share(), game.own_row::<Notes>());
        let figures = game.memory().with_list(list_of(FIGURE), |figures| figures.clone());
        let play_part = |(part, item): (usize, &mut T)| {
            let (mut notes, mut tally) = ([before], [Tally::default()]);
            self.spare_lists.lend(|lists| {
                let mut memory = shared.with(lists);
                memory.lend(Notes::COLUMN, column_of(&mut notes));
                memory.lend(Tally::COLUMN, column_of(&mut tally));
                memory.with_list(list_of(FIGURE), |own| own.clone_from(&figures));
                let lent = Lent {
                    plan,
                    memory,
                    journals,
                    overflow,
                    room_indexes,
                    attendance,
                    books: None,
                    oracle: None,
                    dispatch,
                    program,
                    part,
                };
                begin(&lent);
                work(&lent.view(0), item);
            });
            (notes, tally)
        };
        let played: Vec<_> =
            parts.par_iter_mut().enumerate().with_max_len(1).map(play_part).collect();
        let (mut notes, mut tally) = (before, game.own_row::<Tally>());
        for ([of_part], [more]) in &played {
            notes.absorb(of_part, &before);
            tally += more;
        }
        game.set_own_row(&notes);
        game.set_own_row(&tally);
    }
}
