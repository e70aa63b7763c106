//! A save: that of format 1, with a place for the state that the rule language adds.

use serde::{Deserialize, Serialize};

use super::Counts;
use crate::format1::{self, Bundle, Entry, Game, Player, Seed};

/// A writer may give anything for `Players` that serialises as a list of [`Player`].
#[derive(Debug, Serialize, Deserialize)]
pub struct Save<'a, Players = Vec<Player>> {
    pub bundle: Bundle<'a>,
    pub seed: Seed,
    pub trial: u64,
    pub record: Vec<Entry<'a>>,
    pub state: State<Players>,
}

/// The state hash covers `game`, each of `players`, and then `extras` unless they are empty.
/// Numbers are those of the scenario as the record's amendments have left it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct State<Players = Vec<Player>> {
    pub counts: Counts,
    pub game: Game,
    pub players: Players,
    pub extras: Extras,
}

/// Empty in a game that uses nothing that format 1 lacks.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Extras {
    pub ended: bool,
    /// After an amendment: each setting's name, and its value in its units. A choice is its place
    /// among the setting's words, and -1 is a room or a formula that is not set.
    pub settings: Vec<(String, i64)>,
    /// Whether each law is in force.
    pub laws: Vec<bool>,
    /// The game's own stats, and then each room's.
    pub stats: Vec<i64>,
    pub room_stats: Vec<i64>,
    /// Each room whose Talismans are not as the scenario says, with each thing and its copies.
    pub lying: Vec<(u32, Vec<(u32, u32)>)>,
    /// The game's own draws of luck this period.
    pub marks: Vec<(Mark, u32)>,
    /// By their places among `players`, those who have any.
    pub players: Vec<(u32, PlayerExtras)>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct PlayerExtras {
    pub has_left: bool,
    /// Base maximum Health in halves, maximum Calm and maximum Alertness, if a step has changed one.
    pub maxima: Option<[i32; 3]>,
    pub stats: Vec<i64>,
    /// A status, and its periods left.
    pub timers: Vec<(u32, u32)>,
    pub marks: Vec<(Mark, u32)>,
}

/// What a number beside it counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Mark {
    /// Uses of a thing or an Ordinance in this period, if more than one.
    Used(u32),
    Performed(u32),
    /// Runs of luck that the rule with this key has taken in this period.
    Drew(u32),
    /// Periods of cooldown after this one.
    ThingCooling(u32),
    OrdinanceCooling(u32),
}

/// The migration from format 1, which had no extras and did not count picks.
impl<'a> From<format1::Save<'a>> for Save<'a> {
    fn from(format1::Save { bundle, seed, trial, record, state }: format1::Save<'a>) -> Self {
        let format1::State { counts, game, players } = state;
        let state = State { counts: counts.into(), game, players, extras: Extras::default() };
        Self { bundle, seed, trial, record, state }
    }
}
