//! Between the working state and the frozen types that saves hold.
//!
//! Only what play can change is stored. The rest comes from the scenario, which a save also holds.

mod counts;
mod read;
mod write;

use std::fmt;

use sconce_store::encode_into;
use xxhash_rust::xxh3::Xxh3;

use crate::machine::{Now, View};

/// Equal for equal states, on every machine. It guards against accidents, not against forgery.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct StateHash(pub u64);

impl fmt::Display for StateHash {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{:016x}", self.0)
    }
}

/// Hashes exactly what a save stores of the state. The seed and the counts are left out.
pub fn hash(game: &View<Now>) -> StateHash {
    const FLUSH: usize = 1 << 14;
    let (mut hasher, mut bytes) = (Xxh3::new(), Vec::new());
    let (game_itself, mut later) = write::game(game);
    encode_into(&game_itself, &mut bytes);
    write::each_record(game, &mut later, |record| {
        encode_into(&write::player(game, record), &mut bytes);
        if bytes.len() > FLUSH {
            hasher.update(&bytes);
            bytes.clear();
        }
    });
    // So a game that format 1 could hold has the hash that it had there.
    let (extras, additions) = later;
    if extras != Default::default() {
        encode_into(&extras, &mut bytes);
    }
    if additions != Default::default() {
        encode_into(&additions, &mut bytes);
    }
    hasher.update(&bytes);
    StateHash(hasher.digest())
}
