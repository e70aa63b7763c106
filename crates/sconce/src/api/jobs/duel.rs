//! `duel`.

use std::str::FromStr;

use sconce_lab::duel::{self, Duels, Sampling};
use sconce_scenario::Sweep;
use serde::{Deserialize, Deserializer, Serialize};

use crate::Error;
use crate::api::answer::Answer;
use crate::api::host::Host;
use crate::api::job::{Job, requires};
use crate::api::settings;
use crate::api::shared::{Fighters, HowMany, Playing};
use crate::api::values::as_typed;

/// Work out the odds of one Attack, fought to the death
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
#[serde(default)]
#[non_exhaustive]
#[cfg_attr(
    feature = "cli",
    command(
        after_help = "Example:\n  sconce duel --attacker strength=7,savage=2 --vary rules.opening_bonus=0..4"
    )
)]
pub struct Duel {
    /// Who fights, and under which rules.
    #[cfg_attr(feature = "cli", command(flatten))]
    #[serde(flatten)]
    pub fighters: Fighters,
    /// Try each of some values, like rules.dice=1,2,4 or attacker.health=5..30:2.5. Several make a grid
    #[cfg_attr(feature = "cli", arg(long, value_name = "KEY=VALUES"))]
    #[serde(deserialize_with = "settings::sweep")]
    pub vary: Vec<String>,
    /// How many trials to play.
    #[cfg_attr(feature = "cli", command(flatten))]
    #[serde(flatten)]
    pub how_many: HowMany,
    /// What plays the sampled fights. Both give the same counts [default: kernel]
    #[cfg_attr(feature = "cli", arg(long, ignore_case = true))]
    pub engine: Option<Engine>,
    /// Show what one more of each attribute, meter and Ability is worth
    #[cfg_attr(feature = "cli", arg(long))]
    pub weights: bool,
    /// The seed, and changes to the scenario.
    #[cfg_attr(feature = "cli", command(flatten))]
    #[serde(flatten)]
    pub playing: Playing,
}

/// What plays sampled duels.
#[derive(Clone, Copy, Debug, Serialize)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Engine {
    /// Many fights at once, in vector lanes
    Kernel,
    /// The world that plays scenarios
    Ecs,
}

impl FromStr for Engine {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text.to_lowercase().as_str() {
            "kernel" => Ok(Self::Kernel),
            "ecs" => Ok(Self::Ecs),
            _ => Err("give kernel or ecs"),
        }
    }
}

impl<'de> Deserialize<'de> for Engine {
    fn deserialize<D: Deserializer<'de>>(value: D) -> Result<Self, D::Error> {
        as_typed(value)
    }
}

impl Job for Duel {
    type Report = Duels;

    fn answer(&self, host: &Host) -> Result<Answer<Duels>, Error> {
        let goal = self.how_many.goal()?;
        requires(
            ("--engine", self.engine.is_some()),
            ("--trials or --target-error", goal.is_some()),
        )?;
        let draft = self.fighters.draft(host, &self.playing.set)?;
        let sweep = Sweep::parse(&self.vary)?;
        host.guard_reports(&draft)?;
        let engine = match self.engine {
            Some(Engine::Ecs) => duel::Engine::Ecs,
            Some(Engine::Kernel) | None => duel::Engine::default(),
        };
        let seed = self.playing.seed_or(draft.with(&sweep.settings(0))?.check()?.seed, host);
        let sampling = goal.map(|goal| Sampling { goal, engine, seed });
        if sampling.is_none() {
            host.remark_on_exact(&[("--seed", self.playing.seed.is_some())]);
        }
        let duels = Duels::study(&draft, sweep, sampling, self.weights, &host.control)?;
        Ok(Answer::of_work(duels.is_partial, duels))
    }
}
