//! A study and parts of its findings as bytes, for machines that share no disk.
//!
//! These pass between processes of one version of Sconce and are never stored.

use sconce_scenario::{Draft, Problem, Problems};
use sconce_store::{self as store, Format, Kind, format1};

use super::{Findings, Heading, Study};
use crate::Control;

impl Study {
    /// The scenario with its includes, its roster and its flags.
    pub fn to_bytes(&self) -> Vec<u8> {
        store::pack(Kind::Shard, Format::One, &(self.draft.bundle().stored(), &self.heading))
    }

    pub fn from_bytes(bytes: &[u8], control: &Control) -> Result<Self, Problems> {
        let (bundle, heading): (format1::Bundle, Heading) =
            store::open(Kind::Shard, "the study", bytes)?.decode()?;
        let (draft, sweep) = (Draft::from_bundle(bundle.into())?, heading.sweep()?);
        Self::new(draft, sweep, heading.over_time, control, |_| Ok(heading.seed))
    }
}

impl Findings {
    pub fn to_bytes(&self) -> Vec<u8> {
        store::pack(Kind::Shard, Format::One, self)
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Problem> {
        Ok(store::open(Kind::Shard, "a part of the study", bytes)?.decode()?)
    }
}
