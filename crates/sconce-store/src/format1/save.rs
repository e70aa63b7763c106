//! A save: the scenario's files, the record of statements, and the state that they led to.

use std::borrow::Cow;

use serde::{Deserialize, Deserializer, Serialize};
use smallvec::SmallVec;

/// A writer may give anything for `Players` that serialises as a list of [`Player`].
#[derive(Debug, Serialize, Deserialize)]
pub struct Save<'a, Players = Vec<Player>> {
    pub bundle: Bundle<'a>,
    pub seed: Seed,
    pub trial: u64,
    pub record: Vec<Entry<'a>>,
    pub state: State<Players>,
}

/// Every file of a scenario, and the overrides given with it.
#[derive(Debug, Serialize, Deserialize)]
pub struct Bundle<'a> {
    /// The name and the text of each. The first is the scenario itself.
    pub files: Vec<(Cow<'a, str>, Cow<'a, str>)>,
    /// A file, a path that it names, and the file that the path means.
    pub links: Vec<(u32, String, u32)>,
    pub overrides: Vec<String>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub enum Seed {
    Open(u64),
    Sealed([u8; 32]),
}

#[derive(Debug, Serialize, Deserialize)]
pub enum Entry<'a> {
    Statement { text: Cow<'a, str>, hash: Option<u64> },
    Undo,
    Reveal,
}

/// Only what play can change. The state hash covers `game` and then each of `players`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct State<Players = Vec<Player>> {
    pub counts: Counts,
    pub game: Game,
    pub players: Players,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Counts {
    pub exchanges: u64,
    pub deaths: u64,
    /// For each of the fifteen reasons, in their order of precedence.
    pub refused: [u64; 15],
    pub dropped: u64,
    pub unsettled: u64,
    pub misfits: u64,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Game {
    pub period: u32,
    /// In the order of their passing, which gives the present settings.
    pub passed: Vec<u32>,
    pub failed: Vec<u32>,
    pub destructions: u32,
    /// A player, and the faces of a roll that waits for them.
    pub forced: Vec<(u32, Vec<u32>)>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Player {
    pub room: u32,
    pub attributes: [u16; 3],
    /// In halves.
    pub health: i32,
    pub calm: i32,
    pub alertness: i32,
    pub asleep: bool,
    pub attacked: bool,
    pub moves: u16,
    pub link: Option<Link>,
    pub level: u16,
    /// A thing, and its copies.
    #[serde(deserialize_with = "through_a_vec")]
    pub holdings: SmallVec<[(u32, u32); 2]>,
    pub points: i64,
    pub macks: i64,
    pub kills: u64,
    pub deaths: u64,
    pub activity: Option<u32>,
    /// In ascending order.
    pub marks: Vec<Mark>,
}

/// A `SmallVec` reserves whatever length a file claims, and a `Vec` does not.
fn through_a_vec<'de, D: Deserializer<'de>>(
    list: D,
) -> Result<SmallVec<[(u32, u32); 2]>, D::Error> {
    Vec::deserialize(list).map(|list| SmallVec::from_slice(&list))
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Link {
    pub opponent: u32,
    pub attacker: bool,
    pub broken: bool,
    pub stood_down: bool,
    pub opponent_stood_down: bool,
}

/// Something that a player has done in the present period.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Mark {
    Used(u32),
    Performed(u32),
    Voted(u32, bool),
}
