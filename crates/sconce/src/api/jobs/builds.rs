//! `builds`.

use sconce_lab::builds::{Arena, Question, Season};
use sconce_rules::limits;
use sconce_scenario::{Draft, Problem};
use serde::{Deserialize, Serialize};

use crate::Error;
use crate::api::answer::{Answer, AnyReport};
use crate::api::host::Host;
use crate::api::input::Input;
use crate::api::job::{Job, exclusive, requires};
use crate::api::settings;
use crate::api::shared::{Playing, trials_or_default};
use crate::api::values::{Count, Trials};

/// Rank every mix of Abilities: in exact duels, or by a measure of a scenario
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
#[serde(default)]
#[non_exhaustive]
#[cfg_attr(
    feature = "cli",
    command(
        after_help = "Examples:\n  sconce builds --level 3 --start health=max\n  sconce builds season.toml --level 2 --player Brawlers --measure brawler_kills"
    )
)]
pub struct Builds {
    /// A scenario to rank the builds in, instead of duels
    pub file: Option<Input>,
    /// How many Abilities each build has
    #[cfg_attr(feature = "cli", arg(long, value_name = "N", required = true))]
    pub level: Option<Count<0, { limits::LEVEL as u64 }>>,
    /// Take the rules, the defaults and the first room of this scenario
    #[cfg_attr(feature = "cli", arg(long, value_name = "FILE"))]
    pub rules: Option<Input>,
    /// Player keys for both fighters, like health=max,strength=7
    #[cfg_attr(feature = "cli", arg(long, value_name = "KEYS"))]
    #[serde(deserialize_with = "settings::values")]
    pub start: Vec<String>,
    /// The scenario's player or group that takes each build in turn
    #[cfg_attr(feature = "cli", arg(long, value_name = "NAME"))]
    pub player: Option<String>,
    /// Give each build to only one member of the group, instead of to all of them
    #[cfg_attr(feature = "cli", arg(long))]
    pub alone: bool,
    /// The scenario's measure to rank by, or an expression
    #[cfg_attr(feature = "cli", arg(long, value_name = "NAME"))]
    pub measure: Option<String>,
    /// Rank the lowest measure first
    #[cfg_attr(feature = "cli", arg(long))]
    pub lowest: bool,
    /// Trials of the scenario for each build [default: 10,000]
    #[cfg_attr(feature = "cli", arg(long, value_name = "N"))]
    pub trials: Option<Trials>,
    /// The seed, and changes to the scenario.
    #[cfg_attr(feature = "cli", command(flatten))]
    #[serde(flatten)]
    pub playing: Playing,
}

impl Job for Builds {
    type Report = AnyReport;

    fn answer(&self, host: &Host) -> Result<Answer, Error> {
        self.check_fields()?;
        let no_level =
            || Problem::new("--level is required").fix("say how many Abilities a build has");
        let level = self.level.ok_or_else(no_level)?.get() as u32;
        let (is_partial, report) = match (&self.file, self.player.clone(), self.measure.clone()) {
            (Some(file), Some(player), Some(measure)) => {
                let draft = file.draft(host, &self.playing.set)?;
                host.guard_reports(&draft)?;
                let trials = trials_or_default(self.trials);
                let question = Question {
                    player,
                    alone: self.alone,
                    measure,
                    lower_is_better: self.lowest,
                    level,
                    trials,
                };
                let seed = |in_file| self.playing.seed_or(in_file, host);
                let season = Season::new(&draft, question, seed, &host.control)?;
                (season.is_partial, AnyReport::new(season))
            }
            _ => {
                let rules = self.rules.as_ref().map(|rules| rules.draft(host, &[])).transpose()?;
                let rules = rules.map(Draft::without_default_abilities);
                let mut draft = Draft::duel(rules, &self.playing.set)?;
                draft.describe_fighter("defaults", "--start", &self.start.join(","))?;
                host.guard_reports(&draft)?;
                host.remark_on_exact(&[("--seed", self.playing.seed.is_some())]);
                (false, AnyReport::new(Arena::new(&draft, level, &host.control)?))
            }
        };
        Ok(Answer::of_work(is_partial, report))
    }
}

impl Builds {
    fn check_fields(&self) -> Result<(), Problem> {
        let file = ("FILE", self.file.is_some());
        let player = ("--player", self.player.is_some());
        let measure = ("--measure", self.measure.is_some());
        exclusive(file, ("--rules", self.rules.is_some()))?;
        exclusive(file, ("--start", !self.start.is_empty()))?;
        requires(file, player)?;
        requires(file, measure)?;
        [
            player,
            measure,
            ("--alone", self.alone),
            ("--lowest", self.lowest),
            ("--trials", self.trials.is_some()),
        ]
        .into_iter()
        .try_for_each(|flag| requires(flag, file))
    }
}
