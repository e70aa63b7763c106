//! One trial's columns, copied word for word: what trials restart from, and what the solver branches on.

use sconce_machine::Column;
use zerocopy::{FromBytes, IntoBytes};

use super::columns::Columns;
use crate::machine::{Now, View};
use crate::plan::Plan;
use crate::state::*;

/// It fits only the plan that it was made for, and has no tally.
pub struct Snapshot {
    /// Each column begins at a whole pair, so that its rows are aligned.
    pairs: Vec<u64>,
    pub overflow: Overflow,
    /// Its rows of the table of copies.
    pub copies: Vec<u32>,
}

/// Each column, with the words that a trial has in it.
#[inline]
fn runs(plan: &Plan) -> impl Iterator<Item = (u8, usize)> {
    let columns = plan.layout.columns().filter(|&column| column != Tally::COLUMN);
    columns.map(|column| (column, plan.layout.words(column, plan.players())))
}

impl Snapshot {
    pub fn blank(plan: &Plan) -> Self {
        Self {
            pairs: vec![0; runs(plan).map(|run| run.1.div_ceil(2)).sum()],
            overflow: Overflow::default(),
            copies: Vec::new(),
        }
    }

    /// Of the first trial among these columns, which alone has rows of `copies`.
    pub fn of(plan: &Plan, columns: &Columns, overflow: &Overflow, copies: &[u32]) -> Self {
        let mut snapshot =
            Self { overflow: overflow.clone(), copies: copies.to_vec(), ..Self::blank(plan) };
        snapshot.each_mut(plan).0.for_each(|(column, words)| {
            words.copy_from_slice(&columns.words(column)[..words.len()])
        });
        snapshot
    }

    /// Of a trial that is being played. Nothing of its script waits in it.
    pub fn of_trial(game: &View<Now>) -> Self {
        let (mut snapshot, notes) = (
            Self { overflow: game.overflow(None).clone(), ..Self::blank(game.plan) },
            game.own_row::<Notes>(),
        );
        for (column, words) in snapshot.each_mut(game.plan).0 {
            game.memory().read_words(column, game.trial.get() as usize * words.len(), words);
        }
        if let Some(words) = game.plan.layout.copies.as_ref().map(CopyLayout::words) {
            let rows = notes.first_row as usize * words
                ..(notes.first_row as usize + notes.rows as usize) * words;
            snapshot.copies = game.memory().with_list(COPY_TABLE, |table| table[rows].to_vec());
        }
        snapshot.rows_mut(game.plan)[0] =
            Notes { first_row: 0, pause: 0, has_answers: 0, members_seen: 0, ..notes };
        snapshot
    }

    pub fn words(&self) -> usize {
        2 * self.pairs.len() + self.copies.len()
    }

    /// Whether it has the same columns as another.
    pub fn fits(&self, other: &Self) -> bool {
        self.pairs.len() == other.pairs.len()
    }

    #[inline]
    pub fn each(&self, plan: &Plan) -> impl Iterator<Item = (u8, &[u32])> {
        let mut rest = <[u32]>::ref_from_bytes(self.pairs.as_bytes()).expect("a pair is two words");
        runs(plan).map_while(move |(column, words)| {
            Some((column, &rest.split_off(..words.next_multiple_of(2))?[..words]))
        })
    }

    #[inline]
    pub fn each_mut(&mut self, plan: &Plan) -> (impl Iterator<Item = (u8, &mut [u32])>, &Overflow) {
        let mut rest =
            <[u32]>::mut_from_bytes(self.pairs.as_mut_bytes()).expect("a pair is two words");
        let next = move |(column, words): (u8, usize)| {
            Some((column, &mut rest.split_off_mut(..words.next_multiple_of(2))?[..words]))
        };
        (runs(plan).map_while(next), &self.overflow)
    }

    #[inline]
    pub fn columns(&mut self, plan: &Plan) -> (Columns<'_>, &Overflow) {
        let (mut columns, (each, overflow)) = (Columns::new(), self.each_mut(plan));
        each.for_each(|(column, words)| columns.lend(column, Column::Write(words)));
        (columns, overflow)
    }

    /// Its rows of one component.
    #[inline]
    pub fn rows_mut<R: Row>(&mut self, plan: &Plan) -> &mut [R] {
        let found = self.each_mut(plan).0.find(|run| run.0 == R::COLUMN);
        found.map_or(&mut [], |run| super::columns::rows_of_mut(run.1))
    }
}

impl Clone for Snapshot {
    fn clone(&self) -> Self {
        Self {
            pairs: self.pairs.clone(),
            overflow: self.overflow.clone(),
            copies: self.copies.clone(),
        }
    }

    fn clone_from(&mut self, other: &Self) {
        self.pairs.clone_from(&other.pairs);
        self.overflow.clone_from(&other.overflow);
        self.copies.clone_from(&other.copies);
    }
}
