//! A duel on which more than fixed traits bear. It is a small scenario, solved and sampled like any other.

use std::ops::Range;
use std::sync::Arc;

use sconce_rules::{Death, Keyword};
use sconce_scenario::{Draft, Place, Problem, Problems, Scenario, Source};

use super::endings::Fights;
use super::fight::Outcome;
use super::solver::Odds;
use crate::sampling::Halt;
use crate::sim::trials::{Extras, Trials};
use crate::solve::{Exact, Solved};
use crate::{Control, RefusedLine};

/// To count the exchanges themselves would multiply the states. The periods without one are few.
const COUNTING: &str = r#"
stats = { duel_has_exchanged.of = "game", duel_idle_periods.of = "game" }
[laws."Counting the exchanges"]
would.roll = ["duel_has_exchanged = 1"]
each_period = ["duel_idle_periods += 1 - duel_has_exchanged", "duel_has_exchanged = 0"]
"#;
const EXCHANGES: &str = "(period - 1 - duel_idle_periods + if(ended, 1, duel_has_exchanged))";

/// Its measures are each [`Outcome`], a double death, the exchanges, and each winner's Health.
pub struct Ruled(Arc<Scenario>);

impl Ruled {
    pub(super) fn new(duel: &Draft) -> Result<Self, Problems> {
        let mut scenario = duel.with_tables(COUNTING)?.check()?;
        let place = |text: &str| Place::whole(&Source::new("duel", text));
        let [attacker, defender] =
            ["Attacker", "Defender"].map(|who| match scenario.settings.death {
                Death::Permanent => format!("(not {who}.alive)"),
                Death::Respawn => format!("({who}.deaths > 0)"),
            });
        let defender_wins = format!("({attacker} and not {defender})");
        // A division by zero leaves the other fights out of a mean.
        let measures = [
            defender.clone(),
            defender_wins.clone(),
            format!("not ({attacker} or {defender})"),
            format!("{attacker} and {defender}"),
            format!("{EXCHANGES} / if({attacker} or {defender}, 1, 0)"),
            format!("if({attacker}, 0, Attacker.health) / if({defender}, 1, 0)"),
            format!("Defender.health / if({defender_wins}, 1, 0)"),
        ];
        let measures = measures.iter().map(|text| scenario.parse_measure(text, &place(text)));
        scenario.measures = measures.collect::<Result<_, _>>()?;
        scenario.script = scenario.parse_script(&place("Attacker attack Defender\nsettle"))?;
        Ok(Self(Arc::new(scenario)))
    }

    /// The inner error is that the fight is too large to solve.
    pub(super) fn solve(&self, control: &Control) -> Result<Result<Odds, Problem>, Problem> {
        let Some(Solved { odds, refused, .. }) = Solved::of(Arc::clone(&self.0), control)? else {
            let cause = "under these rules the duel has too many states to solve";
            return Ok(Err(Problem::new(cause).fix("estimate it with --trials")));
        };
        if let Some((RefusedLine { reasons, .. }, true)) = refused.first() {
            let reasons = Vec::from_iter(reasons.iter().map(|reason| reason.word())).join(", ");
            let cause = format!("under these rules the Attack is refused: {reasons}");
            return Err(Problem::new(cause).fix("describe fighters whom the rules let fight"));
        }
        let chance = |at: usize| match odds.measures[at] {
            Exact { value, is_certain: true, .. } => value.round(),
            Exact { value, .. } => value.clamp(0.0, 1_f64.next_down()),
        };
        let mean = |at: usize| Some(odds.measures[at].value).filter(|value| value.is_finite());
        Ok(Ok(Odds {
            attacker_wins: chance(0),
            defender_wins: chance(1),
            stalemate: chance(2),
            both_die: chance(3),
            mean_exchanges: mean(4),
            mean_health_left: [mean(5), mean(6)],
        }))
    }

    pub(super) fn fight(
        &self,
        (seed, trials): (u64, Range<u64>),
        fights: &mut Fights,
        control: &Control,
    ) -> Result<(), Halt> {
        let first = trials.start;
        fights.start(trials.clone());
        let trials = Trials { scenario: &self.0, seed, numbers: trials, control };
        trials.play(Extras::default(), |trial, tally, values| {
            let outcome = Outcome::ALL.iter().zip(values).find(|(_, value)| **value == 1.0);
            let outcome = outcome.map_or(Outcome::Stalemate, |(&outcome, _)| outcome);
            fights.end((trial - first) as usize, outcome, tally.exchanges as u32);
            fights.unsettled += u64::from(tally.unsettled > 0);
        })
    }
}
