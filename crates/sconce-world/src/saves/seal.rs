//! Dice that players can check: a secret seed, and the hash that commits the referee to it.

use sconce_rules::luck::Seed;
use sha2::{Digest, Sha256};

/// The secret of a sealed game, as it is published.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Seal {
    /// 64 hexadecimal digits, to reveal at the end.
    pub secret: String,
    /// The SHA-256 of those digits, to publish at the start. `sha256sum` gives the same.
    pub hash: String,
}

impl Seal {
    pub fn of(seed: Seed) -> Option<Self> {
        let Seed::Sealed(secret) = seed else { return None };
        let secret = hex(&secret);
        Some(Self { hash: hex(&Sha256::digest(&secret)), secret })
    }
}

fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}
