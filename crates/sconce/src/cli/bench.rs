//! `sconce bench`.

use clap::Args;
use sconce_lab::bench::{Timing, crowd};
use sconce_rules::limits;

use super::flags::{Playing, count};
use super::output::Output;
use super::{Error, Host, Status};

/// Time a crowd of players who Attack at random, sixteen to a room
#[derive(Args)]
#[command(after_help = "Example:\n  sconce bench --players 1M --periods 40 --threads 1")]
pub(super) struct Bench {
    /// How many players
    #[arg(long, value_name = "N", default_value = "1M", value_parser = count::<1, { limits::PLAYERS as u64 }>)]
    players: u64,
    /// How many periods
    #[arg(long, value_name = "N", default_value = "40", value_parser = count::<1, { limits::PERIODS as u64 - 1 }>)]
    periods: u64,
    #[command(flatten)]
    playing: Playing,
    #[command(flatten)]
    output: Output,
}

impl Bench {
    pub fn execute(self, host: &mut Host) -> Result<Status, Error> {
        let draft = crowd(self.players, &self.playing.sets)?;
        self.output.prepare(host, [], &[])?;
        let timing = host.work(&self.playing, |control| {
            Timing::of(&draft, self.playing.seed, self.periods, control)
        })?;
        Status::of_work(timing.is_partial).once(self.output.deliver(host, timing))
    }
}
