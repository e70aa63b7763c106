//! `solve`.

use sconce_lab::solve::{Best, Question, Solution};
use sconce_scenario::Sweep;
use serde::{Deserialize, Deserializer, Serialize};

use crate::Error;
use crate::api::answer::Answer;
use crate::api::host::Host;
use crate::api::input::Input;
use crate::api::job::{Job, requires};
use crate::api::settings;
use crate::api::shared::{Aim, Playing};
use crate::api::values::{States, Tolerance};

/// Give the exact value of every measure of a small game, the best play in it, or an equilibrium
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
#[serde(default)]
#[non_exhaustive]
#[cfg_attr(
    feature = "cli",
    command(
        after_help = "Example:\n  sconce solve fighting-fantasy.toml --best Hero --maximize victory\n  sconce solve pig.toml --best Ann,Bob --free"
    )
)]
pub struct Solve {
    /// The scenario
    #[cfg_attr(feature = "cli", arg(required = true))]
    pub file: Input,
    /// Also give the chance of each value of each measure
    #[cfg_attr(feature = "cli", arg(long))]
    pub distributions: bool,
    /// Find this player's best play, or an equilibrium of two, like Ann,Bob
    #[cfg_attr(feature = "cli", arg(long, value_name = "PLAYERS"))]
    #[serde(deserialize_with = "names")]
    pub best: Option<String>,
    /// Let them choose among all legal actions, and not only their policy's lines
    #[cfg_attr(feature = "cli", arg(long))]
    pub free: bool,
    /// The exploitability at which a search stops [default: 1e-9, or 1e-4 with secrets or simultaneous picks]
    #[cfg_attr(feature = "cli", arg(long, value_name = "E", allow_negative_numbers = true))]
    pub tolerance: Option<Tolerance>,
    /// What the first of them wants in place of their goal: the name of a measure, or an expression.
    #[cfg_attr(feature = "cli", command(flatten))]
    #[serde(flatten)]
    pub aim: Aim,
    /// Refuse a game with more states than this, and wait for any other [default: as many as fit in memory and take no more than minutes]
    #[cfg_attr(feature = "cli", arg(long, value_name = "N", allow_negative_numbers = true))]
    pub max_states: Option<States>,
    /// Try each of some values, like rules.dice=1,2,4 or rules.rest_heal=0..2:0.5. Several make a grid
    #[cfg_attr(feature = "cli", arg(long, value_name = "KEY=VALUES"))]
    #[serde(deserialize_with = "settings::sweep")]
    pub vary: Vec<String>,
    /// Changes to the scenario. No exact result depends on the seed.
    #[cfg_attr(feature = "cli", command(flatten))]
    #[serde(flatten)]
    pub playing: Playing,
}

/// Names as the command line has them, or as a list.
fn names<'de, D: Deserializer<'de>>(given: D) -> Result<Option<String>, D::Error> {
    #[derive(Deserialize)]
    #[serde(untagged, expecting = "give a player's name, or a list of two")]
    enum Names {
        Text(String),
        List(Vec<String>),
    }
    Ok(Option::deserialize(given)?.map(|names| match names {
        Names::Text(text) => text,
        Names::List(list) => list.join(","),
    }))
}

impl Job for Solve {
    type Report = Solution;

    fn answer(&self, host: &Host) -> Result<Answer<Solution>, Error> {
        let objective = self.aim.objective()?;
        let best = ("--best", self.best.is_some());
        requires(("--maximize or --minimize", objective.is_some()), best)?;
        requires(("--free", self.free), best)?;
        requires(("--tolerance", self.tolerance.is_some()), best)?;
        let draft = self.file.draft(host, &self.playing.set)?;
        host.guard_reports(&draft)?;
        if self.playing.seed().is_some() {
            host.remark("An exact answer follows every roll, so the seed plays no part in it.");
        }
        let most_states = self.max_states.map(|most| most.get() as usize);
        let tolerance = self.tolerance.map(Tolerance::get);
        let best = self.best.clone().map(|players| Best {
            players,
            objective,
            is_free: self.free,
            tolerance,
        });
        let question = Question { best, distributions: self.distributions, most_states };
        let solution = Solution::find(&draft, Sweep::parse(&self.vary)?, &question, &host.control)?;
        Ok(Answer::of_work(solution.is_partial, solution))
    }
}
