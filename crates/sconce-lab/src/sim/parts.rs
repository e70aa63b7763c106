//! A study and parts of its findings as bytes, for machines that share no disk.
//!
//! These pass between processes of one version of Sconce and are never stored.

use sconce_scenario::{Bundle, Draft, Problem, Problems};
use sconce_world::store::{self, Kind};

use super::{Findings, Heading, Study};
use crate::Control;

impl Study {
    /// The scenario with its includes, its roster and its flags.
    pub fn to_bytes(&self) -> Vec<u8> {
        store::pack(Kind::Shard, &(self.draft.bundle(), &self.heading))
    }

    pub fn from_bytes(bytes: &[u8], control: &Control) -> Result<Self, Problems> {
        let (bundle, heading): (Bundle, Heading) = store::unpack(Kind::Shard, "the study", bytes)?;
        let (draft, sweep) = (Draft::from_bundle(bundle)?, heading.sweep()?);
        Self::new(draft, sweep, heading.over_time, control, |_| Ok(heading.seed))
    }
}

impl Findings {
    pub fn to_bytes(&self) -> Vec<u8> {
        store::pack(Kind::Shard, self)
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Problem> {
        store::unpack(Kind::Shard, "a part of the study", bytes)
    }
}
