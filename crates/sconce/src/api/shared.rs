//! Groups of fields that several requests share.

use sconce_lab::{Direction, Goal, Objective};
use sconce_scenario::{Draft, Problem, Problems};
use serde::{Deserialize, Serialize};

use super::host::Host;
use super::input::Input;
use super::job::exclusive;
use super::settings;
use super::values::{HalfWidth, Seed, Trials};

const DEFAULT_TRIALS: u64 = 10_000;

pub(super) fn trials_or_default(trials: Option<Trials>) -> u64 {
    trials.map_or(DEFAULT_TRIALS, Trials::get)
}

/// The fields of every request that plays.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
#[serde(default)]
#[non_exhaustive]
pub struct Playing {
    /// The seed of all luck, in place of the file's
    #[cfg_attr(feature = "cli", arg(long, value_name = "N"))]
    pub seed: Option<Seed>,
    /// Override a key by its dotted path, like rules.opening_bonus=1
    #[cfg_attr(feature = "cli", arg(long, value_name = "KEY=VALUE"))]
    #[serde(deserialize_with = "settings::values")]
    pub set: Vec<String>,
}

impl Playing {
    pub(crate) fn seed(&self) -> Option<u64> {
        self.seed.map(Seed::get)
    }

    /// The request's seed, or else the file's, or else a fresh one.
    pub(crate) fn seed_or(&self, in_file: Option<u64>, host: &Host) -> u64 {
        self.seed().or(in_file).unwrap_or_else(|| host.fresh_seed())
    }
}

/// How many trials to play.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
#[serde(default)]
#[non_exhaustive]
pub struct HowMany {
    /// Play this many trials, typed like 1000000, 1_000_000, 1e6 or 1M
    #[cfg_attr(feature = "cli", arg(long, value_name = "N", allow_negative_numbers = true))]
    pub trials: Option<Trials>,
    /// Play until the half-width of every interval is at most this, like 0.005 or 0.5%
    #[cfg_attr(feature = "cli", arg(long, value_name = "E", allow_negative_numbers = true))]
    pub target_error: Option<HalfWidth>,
}

impl HowMany {
    /// The goal, if one was given.
    pub(super) fn goal(&self) -> Result<Option<Goal>, Problem> {
        let (trials, error) = (self.trials.map(Trials::get), self.target_error.map(HalfWidth::get));
        exclusive(("--trials", trials.is_some()), ("--target-error", error.is_some()))?;
        Ok(trials.map(Goal::Trials).or(error.map(Goal::Error)))
    }

    pub(super) fn goal_or_default(&self) -> Result<Goal, Problem> {
        Ok(self.goal()?.unwrap_or(Goal::Trials(DEFAULT_TRIALS)))
    }
}

/// What a search makes as high or as low as it can.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
#[serde(default)]
#[non_exhaustive]
pub struct Aim {
    /// Make this measure as high as it can be
    #[cfg_attr(feature = "cli", arg(long, value_name = "MEASURE"))]
    pub maximize: Option<String>,
    /// Make this measure as low as it can be
    #[cfg_attr(feature = "cli", arg(long, value_name = "MEASURE"))]
    pub minimize: Option<String>,
}

impl Aim {
    pub(super) fn objective(&self) -> Result<Option<Objective>, Problem> {
        exclusive(
            ("--maximize", self.maximize.is_some()),
            ("--minimize", self.minimize.is_some()),
        )?;
        let given = [(&self.maximize, Direction::Maximize), (&self.minimize, Direction::Minimize)];
        Ok(given
            .into_iter()
            .find_map(|(it, direction)| Some(Objective { measure: it.clone()?, direction })))
    }
}

/// Who fights a duel, and under which rules.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
#[serde(default)]
#[non_exhaustive]
pub struct Fighters {
    /// The Attacker's player keys and Abilities, like strength=7,health=max,savage=2
    #[cfg_attr(feature = "cli", arg(long, value_name = "KEYS"))]
    #[serde(deserialize_with = "settings::values")]
    pub attacker: Vec<String>,
    /// The Defender's
    #[cfg_attr(feature = "cli", arg(long, value_name = "KEYS"))]
    #[serde(deserialize_with = "settings::values")]
    pub defender: Vec<String>,
    /// Take the rules, the defaults and the first room of this scenario
    #[cfg_attr(feature = "cli", arg(long, value_name = "FILE"))]
    pub rules: Option<Input>,
}

impl Fighters {
    pub(super) fn are_given(&self) -> bool {
        !self.attacker.is_empty() || !self.defender.is_empty() || self.rules.is_some()
    }

    pub(crate) fn draft(&self, host: &Host, sets: &[String]) -> Result<Draft, Problems> {
        let (mut draft, mut problems) = (duel_draft(&self.rules, host, sets)?, Problems::default());
        for (who, keys) in [("attacker", &self.attacker), ("defender", &self.defender)] {
            let described = draft.describe_fighter(who, &format!("--{who}"), &keys.join(","));
            problems.append(described.err().unwrap_or_default());
        }
        problems.or(draft)
    }
}

/// Two default players, under the `rules` of a scenario if there is one.
pub(crate) fn duel_draft(
    rules: &Option<Input>,
    host: &Host,
    sets: &[String],
) -> Result<Draft, Problems> {
    Draft::duel(rules.as_ref().map(|rules| rules.draft(host, &[])).transpose()?, sets)
}
