//! `bench`.

use sconce_lab::bench::{Timing, crowd};
use sconce_rules::limits;
use serde::{Deserialize, Serialize};

use crate::Error;
use crate::api::answer::Answer;
use crate::api::host::Host;
use crate::api::job::Job;
use crate::api::shared::Playing;
use crate::api::values::Count;

/// Time a crowd of players who Attack at random, sixteen to a room
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
#[serde(default)]
#[non_exhaustive]
#[cfg_attr(
    feature = "cli",
    command(after_help = "Example:\n  sconce bench --players 1M --periods 40 --threads 1")
)]
pub struct Bench {
    /// How many players [default: 1M]
    #[cfg_attr(feature = "cli", arg(long, value_name = "N"))]
    pub players: Option<Count<1, { limits::PLAYERS as u64 }>>,
    /// How many periods [default: 40]
    #[cfg_attr(feature = "cli", arg(long, value_name = "N"))]
    pub periods: Option<Count<1, { limits::PERIODS as u64 - 1 }>>,
    /// The seed, and changes to the scenario.
    #[cfg_attr(feature = "cli", command(flatten))]
    #[serde(flatten)]
    pub playing: Playing,
}

impl Job for Bench {
    type Report = Timing;

    fn answer(&self, host: &Host) -> Result<Answer<Timing>, Error> {
        let draft = crowd(self.players.map_or(1_000_000, Count::get), &self.playing.set)?;
        host.guard_outputs([], &[])?;
        let periods = self.periods.map_or(40, Count::get);
        let mut timing = Timing::of(&draft, self.playing.seed(), periods, &host.control)?;
        timing.peak_bytes = (host.peak_memory)();
        Ok(Answer::of_work(timing.is_partial, timing))
    }
}
