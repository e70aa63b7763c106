//! `merge`.

use std::path::PathBuf;

use rayon::prelude::*;
use sconce_lab::sim;
use sconce_report::SimReport;
use sconce_scenario::Problem;
use sconce_store::Kind;
use serde::{Deserialize, Serialize};

use crate::Error;
use crate::api::answer::{Answer, Status};
use crate::api::host::Host;
use crate::api::job::Job;

/// Join the shards of a study into the result that one run gives
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
#[serde(default)]
#[non_exhaustive]
#[cfg_attr(
    feature = "cli",
    command(after_help = "Example:\n  sconce merge part-*.shard --html season.html")
)]
pub struct Merge {
    /// The files that `sim --shard I/N --out F` wrote, in any order
    #[cfg_attr(feature = "cli", arg(required = true, value_name = "F"))]
    pub shards: Vec<PathBuf>,
}

impl Job for Merge {
    type Report = SimReport;

    fn answer(&self, host: &Host) -> Result<Answer<SimReport>, Error> {
        host.guard_outputs(self.shards.iter().map(PathBuf::as_path), &[])?;
        let read = |path: &PathBuf| {
            Ok((path.display().to_string(), host.files.read_stored(Kind::Shard, path)?))
        };
        // All are read before any error is taken, so that the first is the one reported.
        let files: Vec<Result<_, Problem>> = self.shards.par_iter().map(read).collect();
        let findings = sim::merge(&files.into_iter().collect::<Result<Vec<_>, _>>()?)?;
        Ok(Answer::new(SimReport::of(findings)?, Status::Done))
    }
}
