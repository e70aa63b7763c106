//! `sconce tune`.

use std::path::PathBuf;

use clap::Args;
use sconce_lab::tune::{Target, Tuning};
use sconce_scenario::{Draft, Sweep};

use super::flags::{DEFAULT_TRIALS, Fighters, Playing, trials};
use super::output::{Output, inputs};
use super::{Error, Host, Status};

/// Find the smallest amendment that meets some targets
#[derive(Args)]
#[command(
    after_help = "Example:\n  sconce tune --vary rules.opening_bonus=0..4 --target attacker_wins=45%..55%"
)]
pub(super) struct Tune {
    /// A scenario to tune by Monte Carlo, instead of the exact duel
    #[arg(conflicts_with = "Fighters")]
    file: Option<PathBuf>,
    /// A key that may change, and its values, like rules.opening_bonus=0..4
    #[arg(long, value_name = "KEY=VALUES", required = true)]
    vary: Vec<String>,
    /// Where a measure must lie; in a duel, attacker_wins, defender_wins, stalemate or mean_exchanges
    #[arg(long = "target", value_name = "NAME=LOW..HIGH", required = true)]
    targets: Vec<String>,
    /// Trials of the scenario for each amendment [default: 10,000]
    #[arg(long, value_name = "N", value_parser = trials)]
    trials: Option<u64>,
    #[command(flatten)]
    fighters: Fighters,
    #[command(flatten)]
    playing: Playing,
    #[command(flatten)]
    output: Output,
}

impl Tune {
    pub fn execute(self, host: &mut Host) -> Result<Status, Error> {
        let draft = match &self.file {
            Some(file) => Draft::open(file, &self.playing.sets)?,
            None => self.fighters.draft(&self.playing.sets)?,
        };
        let sweep = Sweep::parse(&self.vary)?;
        let targets = self.targets.iter().map(|target| Target::parse(target));
        let targets: Vec<Target> = targets.collect::<Result<_, _>>()?;
        self.output.prepare(host, inputs(&draft), &[])?;
        let tuning = if self.file.is_some() {
            let luck =
                (self.playing.seed_or(draft.check()?.seed), self.trials.unwrap_or(DEFAULT_TRIALS));
            host.work(&self.playing, |control| {
                Tuning::of_scenario(&draft, &sweep, &targets, luck, control)
            })
        } else {
            host.remark_on_exact(&[("--seed", self.playing.seed), ("--trials", self.trials)]);
            host.work(&self.playing, |control| Tuning::of_duel(&draft, &sweep, &targets, control))
        }?;
        let status = if tuning.found { Status::Done } else { Status::Failed };
        status.once(self.output.deliver(host, tuning))
    }
}
