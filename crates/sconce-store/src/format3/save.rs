//! A save: that of format 2, which also says which of its text keeps the meanings of that format.

use serde::{Deserialize, Serialize};

use crate::format1::{Bundle, Entry, Player, Seed};
use crate::format2::{self, State};

/// A writer may give anything for `Players` that serialises as a list of [`Player`].
#[derive(Debug, Serialize, Deserialize)]
pub struct Save<'a, Players = Vec<Player>> {
    pub bundle: Bundle<'a>,
    pub seed: Seed,
    pub trial: u64,
    pub record: Vec<Entry<'a>>,
    /// For a game that began in format 1 or 2, how many of its entries were made there.
    pub earlier_entries: Option<u64>,
    /// The place of an entry that was an `amend from`, and the mark of a file that it laid down.
    pub adopted: Vec<(u64, u64)>,
    pub state: State<Players>,
}

/// The migration from format 2.
impl<'a> From<format2::Save<'a>> for Save<'a> {
    fn from(format2::Save { bundle, seed, trial, record, state }: format2::Save<'a>) -> Self {
        let earlier_entries = Some(record.len() as u64);
        Self { bundle, seed, trial, record, earlier_entries, adopted: Vec::new(), state }
    }
}
