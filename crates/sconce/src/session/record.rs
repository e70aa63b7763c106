//! Every statement, undo and reveal of a game, in order.

use sconce_scenario::{Place, Source};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Entry {
    /// A statement, and the hash of the state after it.
    Statement { text: String, hash: Option<u64> },
    /// Takes back the last statement that still stands.
    Undo,
    /// The secret was shown, so later dice could be foreseen.
    Reveal,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Record {
    entries: Vec<Entry>,
    /// Where the statements that have not been undone are among the entries.
    standing: Vec<usize>,
    /// How many of the entries were made in format 1 or 2, and keep the meanings that they had there.
    pub earlier_entries: usize,
    /// The place of an `amend from` among the entries, and the mark of a file that it laid down.
    pub adopted: Vec<(u64, u64)>,
    is_revealed: bool,
}

impl Record {
    pub fn push(&mut self, entry: Entry) {
        match entry {
            Entry::Statement { .. } => self.standing.push(self.entries.len()),
            Entry::Undo => drop(self.standing.pop()),
            Entry::Reveal => self.is_revealed = true,
        }
        self.entries.push(entry);
    }

    pub fn entries(&self) -> &[Entry] {
        &self.entries
    }

    pub fn is_revealed(&self) -> bool {
        self.is_revealed
    }

    /// The marks of the files that the statements which stand have laid down.
    pub fn adopted_marks(&self) -> impl Iterator<Item = u64> {
        let stands = |entry: u64| self.standing.binary_search(&(entry as usize)).is_ok();
        self.adopted.iter().filter(move |it| stands(it.0)).map(|it| it.1)
    }

    /// How many statements stand.
    pub fn standing(&self) -> usize {
        self.standing.len()
    }

    /// The text and the hash of one of the statements that stand.
    pub fn statement(&self, at: usize) -> (&str, Option<u64>) {
        match &self.entries[self.standing[at]] {
            Entry::Statement { text, hash } => (text, *hash),
            Entry::Undo | Entry::Reveal => unreachable!("only statements stand"),
        }
    }

    /// One of the statements that stand, to be read again.
    pub fn place(&self, at: usize) -> Place {
        let is_of_format_2 = self.standing[at] < self.earlier_entries;
        Place::whole(&Source::stored("the record", self.statement(at).0, is_of_format_2))
    }
}

impl FromIterator<Entry> for Record {
    fn from_iter<I: IntoIterator<Item = Entry>>(entries: I) -> Self {
        let mut record = Self::default();
        entries.into_iter().for_each(|entry| record.push(entry));
        record
    }
}
