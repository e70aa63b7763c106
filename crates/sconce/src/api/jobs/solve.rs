//! `solve`.

use sconce_lab::solve::{Question, Solution};
use sconce_scenario::Sweep;
use serde::{Deserialize, Serialize};

use crate::Error;
use crate::api::answer::{Answer, Status};
use crate::api::host::Host;
use crate::api::input::Input;
use crate::api::job::{Job, requires};
use crate::api::settings;
use crate::api::shared::{Aim, Playing};
use crate::api::values::States;

/// Give the exact value of every measure of a small game, or one player's best play in it
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
#[serde(default)]
#[non_exhaustive]
#[cfg_attr(
    feature = "cli",
    command(
        after_help = "Example:\n  sconce solve fighting-fantasy.toml --best Hero --maximize victory"
    )
)]
pub struct Solve {
    /// The scenario
    #[cfg_attr(feature = "cli", arg(required = true))]
    pub file: Input,
    /// Let this player pick, each period, whichever line of their policy is best
    #[cfg_attr(feature = "cli", arg(long, value_name = "PLAYER"))]
    pub best: Option<String>,
    /// What is best for them: the name of a measure, or an expression.
    #[cfg_attr(feature = "cli", command(flatten))]
    #[serde(flatten)]
    pub aim: Aim,
    /// Refuse a game with more states than this [default: 200k, or fewer with over four players]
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

impl Job for Solve {
    type Report = Solution;

    fn answer(&self, host: &Host) -> Result<Answer<Solution>, Error> {
        let objective = self.aim.objective()?;
        let (best, aim) =
            (("--best", self.best.is_some()), ("--maximize or --minimize", objective.is_some()));
        requires(best, aim)?;
        requires(aim, best)?;
        let draft = self.file.draft(host, &self.playing.set)?;
        host.guard_reports(&draft)?;
        if self.playing.seed().is_some() {
            host.remark("An exact answer follows every roll, so the seed plays no part in it.");
        }
        let most_states = self.max_states.map(|most| most.get() as usize);
        let question = Question { best: self.best.clone().zip(objective), most_states };
        let solution = Solution::find(&draft, Sweep::parse(&self.vary)?, &question, &host.control)?;
        Ok(Answer::new(solution, Status::Done))
    }
}
