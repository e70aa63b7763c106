//! `tune`.

use sconce_lab::tune::{Target, Tuning};
use sconce_scenario::{Problem, Sweep};
use serde::{Deserialize, Serialize};

use crate::Error;
use crate::api::answer::{Answer, Status};
use crate::api::host::Host;
use crate::api::input::Input;
use crate::api::job::{Job, exclusive};
use crate::api::settings;
use crate::api::shared::{Aim, Fighters, Playing, trials_or_default};
use crate::api::values::Trials;

/// Find the smallest amendment that meets some targets, or the best one for a measure
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
#[serde(default)]
#[non_exhaustive]
#[cfg_attr(
    feature = "cli",
    command(
        after_help = "Example:\n  sconce tune --vary rules.opening_bonus=0..4 --target attacker_wins=45%..55%"
    )
)]
pub struct Tune {
    /// A scenario to tune by Monte Carlo, instead of the exact duel
    pub file: Option<Input>,
    /// A key that may change, and its values, like rules.opening_bonus=0..4
    #[cfg_attr(feature = "cli", arg(long, value_name = "KEY=VALUES"))]
    #[serde(deserialize_with = "settings::sweep")]
    pub vary: Vec<String>,
    /// Where a measure must lie; in a duel, attacker_wins, defender_wins, stalemate or mean_exchanges
    #[cfg_attr(feature = "cli", arg(long, value_name = "NAME=LOW..HIGH"))]
    #[serde(deserialize_with = "settings::ranges")]
    pub target: Vec<String>,
    /// A measure to make as high or as low as the targets allow.
    #[cfg_attr(feature = "cli", command(flatten))]
    #[serde(flatten)]
    pub aim: Aim,
    /// Trials of the scenario for each amendment [default: 10,000]
    #[cfg_attr(feature = "cli", arg(long, value_name = "N"))]
    pub trials: Option<Trials>,
    /// Who fights, and under which rules.
    #[cfg_attr(feature = "cli", command(flatten))]
    #[serde(flatten)]
    pub fighters: Fighters,
    /// The seed, and changes to the scenario.
    #[cfg_attr(feature = "cli", command(flatten))]
    #[serde(flatten)]
    pub playing: Playing,
}

impl Job for Tune {
    type Report = Tuning;

    fn answer(&self, host: &Host) -> Result<Answer<Tuning>, Error> {
        let fighters = ("--attacker, --defender or --rules", self.fighters.are_given());
        exclusive(("FILE", self.file.is_some()), fighters)?;
        let objective = self.aim.objective()?;
        if self.vary.is_empty() || (self.target.is_empty() && objective.is_none()) {
            let fix =
                "give both, like --vary rules.opening_bonus=0..4 --target attacker_wins=45%..55%";
            return Err(Problem::new(
                "--vary is required, with --target, --maximize or --minimize",
            )
            .fix(fix)
            .into());
        }
        let draft = match &self.file {
            Some(file) => file.draft(host, &self.playing.set)?,
            None => self.fighters.draft(host, &self.playing.set)?,
        };
        let sweep = Sweep::parse(&self.vary)?;
        let mut targets: Vec<_> =
            self.target.iter().map(|text| Target::parse(text)).collect::<Result<_, _>>()?;
        objective.iter().for_each(|objective| Target::add_objective(&mut targets, objective));
        host.guard_reports(&draft)?;
        let tuning = if self.file.is_some() {
            let seed = self.playing.seed_or(draft.check()?.seed, host);
            let luck = (seed, trials_or_default(self.trials));
            Tuning::of_scenario(&draft, &sweep, &targets, luck, &host.control)?
        } else {
            let (has_seed, has_trials) = (self.playing.seed.is_some(), self.trials.is_some());
            host.remark_on_exact(&[("--seed", has_seed), ("--trials", has_trials)]);
            Tuning::of_duel(&draft, &sweep, &targets, &host.control)?
        };
        let status = match (tuning.is_partial, tuning.found) {
            (true, _) => Status::Interrupted,
            (_, true) => Status::Done,
            (_, false) => Status::Failed,
        };
        Ok(Answer::new(tuning, status))
    }
}
