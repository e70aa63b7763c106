//! A save: that of format 2, which also says which of its text keeps the meanings of that format.

use serde::{Deserialize, Serialize};

use crate::format1::{Bundle, Entry, Player, Seed};
use crate::format2;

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
        let state = State { earlier: state, additions: Additions::default() };
        Self { bundle, seed, trial, record, earlier_entries, adopted: Vec::new(), state }
    }
}

/// The state of format 2, and what whole games add to it. The state hash covers `additions` last, unless they are empty.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct State<Players = Vec<Player>> {
    pub earlier: format2::State<Players>,
    pub additions: Additions,
}

/// Empty in a game that uses nothing that format 2 lacks.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Additions {
    /// Each place's copies are in their order. A stat that holds a copy has its place in this list.
    pub copies: Vec<StoredCopy>,
    pub turns: Option<Turns>,
    /// A place among the players, a mark of theirs, and its value.
    pub marks: Vec<(u32, Mark, u32)>,
    /// Each `answer` that waits: its player, and the statement.
    pub answers: Vec<(u32, String)>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct StoredCopy {
    pub keeper: Keeper,
    pub kind: u32,
    pub stats: Vec<i64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Keeper {
    Player(u32),
    Room(u32),
    /// A pile, and its player or room. That is 0 for the game.
    Pile(u32, u32),
}

/// A period whose turns have begun. A player is one more than their place among the players, and 0 is nobody.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Turns {
    pub turn: u32,
    pub next_turn: u32,
    pub picks: u32,
    pub turn_is_over: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Mark {
    /// Whose turn comes after this player's, as in [`Turns`].
    NextTurn,
    Picking,
    Won,
}
