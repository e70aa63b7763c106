//! How often things have happened in a game.

use serde::{Deserialize, Serialize};

/// Both lists are open: a name that is absent has a count of 0.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Counts {
    /// Like `exchanges` and `deaths`.
    pub events: Vec<(String, u64)>,
    /// By the word for the reason.
    pub refusals: Vec<(String, u64)>,
}
