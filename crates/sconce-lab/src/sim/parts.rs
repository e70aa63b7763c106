//! A study and parts of its findings as bytes, for machines that share no disk.
//!
//! These pass between processes of one version of Sconce and are never stored.

use sconce_scenario::{Bundle, Draft, Problem, Problems, Sweep};
use sconce_store::{self as store, Format, Kind, format1};

use super::findings::Findings;
use super::stored::unsound;
use super::study::Study;
use crate::Control;

impl Study {
    /// The scenario with its includes, its roster and its flags.
    pub fn to_bytes(&self) -> Vec<u8> {
        let (bundle, heading) = (self.draft.bundle().stored(), self.heading());
        let study = (bundle, &heading.sweep, heading.over_time, heading.explains, heading.seed);
        store::pack(Kind::Shard, Format::Two, &study)
    }

    pub fn from_bytes(bytes: &[u8], control: &Control) -> Result<Self, Problems> {
        let (bundle, sweep, over_time, explains, seed): (
            format1::Bundle,
            Vec<String>,
            bool,
            bool,
            u64,
        ) = store::open(Kind::Shard, "the study", bytes)?.decode()?;
        let (draft, sweep) =
            (Draft::from_bundle(Bundle::from_stored(bundle, false))?, Sweep::parse(&sweep)?);
        Ok(Self::new(draft, sweep, over_time, control, |_| Ok(seed))?.explaining(explains))
    }
}

impl Findings {
    pub fn to_bytes(&self) -> Vec<u8> {
        store::pack(Kind::Shard, Format::Three, &self.stored())
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Problem> {
        const NAME: &str = "a part of the study";
        let stored = store::open(Kind::Shard, NAME, bytes)?.decode()?;
        Self::from_stored(stored).ok_or_else(|| unsound(NAME))
    }
}
