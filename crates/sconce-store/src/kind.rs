//! What the header of a stored file says that it is.

use sconce_rules::{Keyword, keywords};

keywords! {
    pub enum Kind {
        Save = "save",
        Checkpoint = "checkpoint",
        Shard = "shard",
    }
}

impl Kind {
    pub(crate) fn magic(self) -> &'static [u8; 8] {
        match self {
            Self::Save => b"SCONCEsv",
            Self::Checkpoint => b"SCONCEcp",
            Self::Shard => b"SCONCEsh",
        }
    }

    /// The kind of file that starts with these bytes.
    pub fn of(bytes: &[u8]) -> Option<Self> {
        Self::ALL.iter().copied().find(|kind| bytes.starts_with(kind.magic()))
    }
}

/// The version of the stored types. Each has a module of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    One = 1,
    Two = 2,
    Three = 3,
}

impl Format {
    /// Oldest first.
    pub(crate) const ALL: &[Self] = &[Self::One, Self::Two, Self::Three];
}
