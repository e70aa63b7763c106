//! `sconce duel`.

use clap::{Args, ValueEnum};
use sconce_lab::duel::{self, Duels, Sampling};
use sconce_scenario::Sweep;

use super::flags::{Fighters, HowMany, Playing};
use super::output::{Output, inputs};
use super::{Error, Host, Status};

/// Work out the odds of one Attack, fought to the death
#[derive(Args)]
#[command(
    after_help = "Example:\n  sconce duel --attacker strength=7,savage=2 --vary rules.opening_bonus=0..4"
)]
pub(super) struct Duel {
    #[command(flatten)]
    fighters: Fighters,
    /// Try each of some values, like rules.dice=1,2,4 or attacker.health=5..30:2.5. Several make a grid
    #[arg(long, value_name = "KEY=VALUES")]
    vary: Vec<String>,
    #[command(flatten)]
    how_many: HowMany,
    /// What plays the sampled fights. Both give the same counts [default: kernel]
    #[arg(long, requires = "HowMany", ignore_case = true)]
    engine: Option<Engine>,
    /// Show what one more of each attribute, meter and Ability is worth
    #[arg(long)]
    weights: bool,
    #[command(flatten)]
    playing: Playing,
    #[command(flatten)]
    output: Output,
}

#[derive(Clone, Copy, ValueEnum)]
enum Engine {
    /// Many fights at once, in vector lanes
    Kernel,
    /// The world that plays scenarios
    Ecs,
}

impl Duel {
    pub fn execute(self, host: &mut Host) -> Result<Status, Error> {
        let draft = self.fighters.draft(&self.playing.sets)?;
        let sweep = Sweep::parse(&self.vary)?;
        self.output.prepare(host, inputs(&draft), &[])?;
        let engine = match self.engine {
            Some(Engine::Ecs) => duel::Engine::Ecs,
            Some(Engine::Kernel) | None => duel::Engine::default(),
        };
        let seed = self.playing.seed_or(draft.with(&sweep.settings(0))?.check()?.seed);
        let sampling = self.how_many.goal().map(|goal| Sampling { goal, engine, seed });
        if sampling.is_none() {
            host.remark_on_exact(&[("--seed", self.playing.seed)]);
        }
        let duels = host.work(&self.playing, |control| {
            Duels::study(&draft, sweep, sampling, self.weights, control)
        })?;
        Status::of_work(duels.is_partial).once(self.output.deliver(host, duels))
    }
}
