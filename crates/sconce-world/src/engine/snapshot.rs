//! One trial's columns, copied word for word: what trials restart from, and what the solver branches on.

use std::cell::Cell;
use std::ops::Range;

use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};
use zerocopy::{FromBytes, IntoBytes};

use super::columns::Columns;
use crate::machine::{Now, View};
use crate::plan::Plan;
use crate::state::*;

/// It fits only the plan that it was made for, and has no tally.
#[derive(Default)]
pub struct Snapshot {
    /// Each column begins at a whole pair, so that its rows are aligned.
    pairs: Vec<u64>,
    pub overflow: Overflow,
    /// Its rows of the table of copies.
    pub copies: Vec<u32>,
}

/// Each column, with the words that a trial has in it.
#[inline]
fn lengths(plan: &Plan) -> impl Iterator<Item = (u8, usize)> {
    let columns = plan.layout.columns().filter(|&column| column != Tally::COLUMN);
    columns.map(|column| (column, plan.layout.words(column, plan.players())))
}

/// Each column, with its words among them all.
pub fn runs(plan: &Plan) -> impl Iterator<Item = (u8, Range<usize>)> {
    lengths(plan).scan(0, |end, (column, words)| {
        let start = std::mem::replace(end, *end + words.next_multiple_of(2));
        Some((column, start..start + words))
    })
}

/// The words of all the columns.
pub fn words(plan: &Plan) -> usize {
    lengths(plan).map(|it| it.1.next_multiple_of(2)).sum()
}

/// Copies words into as many that are lent.
#[inline]
pub fn store(lent: &[Cell<u32>], words: &[u32]) {
    lent.iter().zip(words).for_each(|(to, &word)| to.set(word));
}

impl Snapshot {
    pub fn blank(plan: &Plan) -> Self {
        Self { pairs: vec![0; words(plan) / 2], overflow: Overflow::default(), copies: Vec::new() }
    }

    /// Of the first trial among these columns, which alone has rows of `copies`.
    pub fn of(plan: &Plan, columns: &Columns, overflow: &Overflow, copies: &[u32]) -> Self {
        let mut snapshot =
            Self { overflow: overflow.clone(), copies: copies.to_vec(), ..Self::blank(plan) };
        snapshot.each_mut(plan).for_each(|(column, words)| {
            words.copy_from_slice(&columns.words(column)[..words.len()])
        });
        snapshot
    }

    /// Of a trial that is being played. Nothing of its script waits in it.
    pub fn of_trial(game: &View<Now>) -> Self {
        let mut snapshot = Self::default();
        snapshot.fill(game);
        snapshot
    }

    /// The same, in the memory that it has.
    pub fn fill(&mut self, game: &View<Now>) {
        let notes = game.own_row::<Notes>();
        self.pairs.clear();
        self.pairs.resize(words(game.plan) / 2, 0);
        for (column, words) in self.each_mut(game.plan) {
            game.memory().read_words(column, game.trial.get() as usize * words.len(), words);
            if column == Notes::COLUMN {
                let own =
                    Notes { first_row: 0, pause: 0, has_answers: 0, members_seen: 0, ..notes };
                words.as_mut_bytes().copy_from_slice(own.as_bytes());
            }
        }
        self.overflow.get_mut().clone_from(&game.overflow(None).lock());
        self.copies.clear();
        if let Some(words) = game.plan.layout.copies.as_ref().map(CopyLayout::words) {
            let rows = notes.first_row as usize * words
                ..(notes.first_row as usize + notes.rows as usize) * words;
            game.memory().with_list(COPY_TABLE, |table| self.copies.extend(&table[rows]));
        }
    }

    /// A digest of it all, unless some of it has no place in the columns.
    pub fn digest(&mut self) -> Option<u64> {
        let of_columns = xxh3_64(self.pairs.as_bytes());
        let digest = xxh3_64_with_seed(self.copies.as_bytes(), of_columns);
        self.overflow.get_mut().is_empty().then_some(digest)
    }

    /// The words of all its columns.
    #[inline]
    pub fn flat(&self) -> &[u32] {
        <[u32]>::ref_from_bytes(self.pairs.as_bytes()).expect("a pair is two words")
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
        let mut rest = self.flat();
        lengths(plan).map_while(move |(column, words)| {
            Some((column, &rest.split_off(..words.next_multiple_of(2))?[..words]))
        })
    }

    #[inline]
    fn each_mut(&mut self, plan: &Plan) -> impl Iterator<Item = (u8, &mut [u32])> {
        let mut rest =
            <[u32]>::mut_from_bytes(self.pairs.as_mut_bytes()).expect("a pair is two words");
        let next = move |(column, words): (u8, usize)| {
            Some((column, &mut rest.split_off_mut(..words.next_multiple_of(2))?[..words]))
        };
        lengths(plan).map_while(next)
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
