//! A fingerprint of the state of a game.

use std::fmt;

use sconce_store::encode_into;
use xxhash_rust::xxh3::Xxh3;

use crate::House;

/// Equal for equal states, on every machine. It guards against accidents, not against forgery.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct StateHash(pub u64);

impl fmt::Display for StateHash {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{:016x}", self.0)
    }
}

impl House<'_> {
    /// Hashes exactly what a save stores of the state. The seed and the counts are left out.
    pub fn state_hash(&self) -> StateHash {
        const FLUSH: usize = 1 << 14;
        let (mut hasher, mut bytes) = (Xxh3::new(), Vec::new());
        encode_into(&self.stored_game(), &mut bytes);
        for seat in self.seats() {
            encode_into(&self.stored_player(seat), &mut bytes);
            if bytes.len() > FLUSH {
                hasher.update(&bytes);
                bytes.clear();
            }
        }
        hasher.update(&bytes);
        StateHash(hasher.digest())
    }
}
