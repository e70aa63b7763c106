//! `sconce builds`.

use std::path::PathBuf;

use clap::Args;
use sconce_lab::builds::{Arena, Question, Season};
use sconce_rules::limits;
use sconce_scenario::Draft;

use super::flags::{DEFAULT_TRIALS, Playing, count, trials};
use super::output::{Output, inputs};
use super::{Error, Host, Status};

/// Rank every mix of Abilities: in exact duels, or by a measure of a scenario
#[derive(Args)]
#[command(after_help = "Examples:\n  sconce builds --level 3 --start health=max\n  \
    sconce builds season.toml --level 2 --player Brawlers --measure brawler_kills")]
pub(super) struct Builds {
    /// A scenario to rank the builds in, instead of duels
    #[arg(requires_all = ["player", "measure"], conflicts_with_all = ["rules", "start"])]
    file: Option<PathBuf>,
    /// How many Abilities each build has
    #[arg(long, value_name = "N", value_parser = count::<0, { limits::LEVEL as u64 }>)]
    level: u64,
    /// Take the settings, Abilities and Talismans of this scenario
    #[arg(long, value_name = "FILE")]
    rules: Option<PathBuf>,
    /// Player keys for both fighters, like health=max,strength=7
    #[arg(long, value_name = "KEYS")]
    start: Vec<String>,
    /// The scenario's player or group that takes each build in turn
    #[arg(long, value_name = "NAME", requires = "file")]
    player: Option<String>,
    /// The scenario's measure to rank by
    #[arg(long, value_name = "NAME", requires = "file")]
    measure: Option<String>,
    /// Rank the lowest measure first
    #[arg(long, requires = "file")]
    lowest: bool,
    /// Trials of the scenario for each build [default: 10,000]
    #[arg(long, value_name = "N", value_parser = trials, requires = "file")]
    trials: Option<u64>,
    #[command(flatten)]
    playing: Playing,
    #[command(flatten)]
    output: Output,
}

impl Builds {
    pub fn execute(self, host: &mut Host) -> Result<Status, Error> {
        let level = self.level as u32;
        if let (Some(file), Some(player), Some(measure)) = (self.file, self.player, self.measure) {
            let draft = Draft::open(&file, &self.playing.sets)?;
            self.output.prepare(host, inputs(&draft), &[])?;
            let trials = self.trials.unwrap_or(DEFAULT_TRIALS);
            let question =
                Question { player, measure, lower_is_better: self.lowest, level, trials };
            let seed = |in_file| self.playing.seed_or(in_file);
            let season =
                host.work(&self.playing, |control| Season::new(&draft, question, seed, control))?;
            self.output.deliver(host, season)?;
        } else {
            let mut draft = Draft::duel(self.rules.as_deref(), &self.playing.sets)?;
            draft.describe_fighter("defaults", "--start", &self.start.join(","))?;
            self.output.prepare(host, inputs(&draft), &[])?;
            host.remark_on_exact(&[("--seed", self.playing.seed)]);
            let arena = host.work(&self.playing, |control| Arena::new(&draft, level, control))?;
            self.output.deliver(host, arena)?;
        }
        Ok(Status::Done)
    }
}
