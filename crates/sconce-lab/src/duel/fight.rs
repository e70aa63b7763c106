//! Who fights whom under which settings, and how that can end.

use sconce_rules::combat::{Edge, Fighter, is_stalemate};
use sconce_rules::luck::Dice;
use sconce_rules::{Halves, LawId, Meter, RoomId, Settings, keywords};
use sconce_scenario::{Draft, Problem, Problems, Scenario};

use super::ruled::Ruled;
use super::solver::{Odds, solve};
use crate::Control;

keywords! {
    pub enum Outcome {
        AttackerWins = "attacker_wins",
        DefenderWins = "defender_wins",
        /// Nobody dies, as when no exchange can do damage any more.
        Stalemate = "stalemate",
    }
}

/// A duel, by what it takes to play it.
pub enum Fight {
    /// Only fixed traits bear on it.
    Plain(Duel),
    Ruled(Ruled),
}

impl Fight {
    /// `draft` is one that `Draft::duel` began.
    pub fn of(draft: &Draft) -> Result<Self, Problems> {
        Self::in_scenario(draft, &draft.check()?)
    }

    /// `scenario` is `draft`, checked.
    pub(super) fn in_scenario(draft: &Draft, scenario: &Scenario) -> Result<Self, Problems> {
        check_fighters(scenario)?;
        match bearing_rule(scenario) {
            None => Ok(Self::Plain(Duel::of(scenario)?)),
            Some(rule) if draft.has_blank_rules() => {
                let cause = format!(
                    "a duel cannot play `{rule}`, which bears on this fight, because some rule or stat \
                     of the file names a player or a policy that a duel does not have"
                );
                Err(Problem::new(cause).fix(USE_A_SCENARIO).into())
            }
            Some(_) => Ok(Self::Ruled(Ruled::new(draft)?)),
        }
    }

    /// The inner error is that the fight is too large to solve.
    pub fn solve(&self, control: &Control) -> Result<Result<Odds, Problem>, Problem> {
        match self {
            Self::Plain(duel) => Ok(solve(duel)),
            Self::Ruled(ruled) => ruled.solve(control),
        }
    }
}

const USE_A_SCENARIO: &str = "put the fight in a scenario, with `Alice attack Bob` and `settle` as its script: \
    `sconce solve` gives its exact odds, `sconce sim` estimates them, and `sconce builds FILE` ranks builds";

fn check_fighters(scenario: &Scenario) -> Result<(), Problem> {
    for (side, name) in scenario.cohorts.iter().zip(["Attacker", "Defender"]) {
        if side.health.is_empty() {
            let cause = format!("the {name} has Health 0, and so is dead before the duel");
            return Err(Problem::new(cause).fix("give a Health above 0"));
        }
    }
    if scenario.cohorts[0].alertness.is_empty() {
        let cause = "the Attacker has Alertness 0, and so is Asleep and cannot Attack";
        return Err(Problem::new(cause).fix("give an Alertness above 0"));
    }
    Ok(())
}

fn bearing_rule(scenario: &Scenario) -> Option<String> {
    let in_force = |law: LawId| scenario.laws[law.index()].in_force;
    let holdings = [0, 1].map(|side| &scenario.cohorts[side].holdings);
    let room = RoomId(scenario.cohorts[0].rooms.start);
    scenario.rule_in_a_fight(&scenario.settings, &in_force, holdings, Some(room))
}

/// Everything that bears on a plain fight. Pairs are the Attacker's and then the Defender's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Duel {
    pub fighters: [Fighter; 2],
    pub settings: Settings,
    /// The Attacker's bonus in the first exchange.
    pub opening_bonus: i32,
}

impl Duel {
    /// The duel in a scenario that `Draft::duel` began, if it is plain.
    pub fn of(scenario: &Scenario) -> Result<Self, Problem> {
        check_fighters(scenario)?;
        if let Some(rule) = bearing_rule(scenario) {
            let cause = format!(
                "these duels play fixed traits alone, and cannot play `{rule}`, which bears on this fight"
            );
            return Err(Problem::new(cause).fix(USE_A_SCENARIO));
        }
        let fighters = [0, 1].map(|side| scenario.fighter(&scenario.cohorts[side]));
        Ok(Self::between(fighters, scenario.settings))
    }

    pub fn between(fighters: [Fighter; 2], settings: Settings) -> Self {
        Self { fighters, settings, opening_bonus: settings.opening_bonus }
    }

    pub(super) fn edges(&self) -> [&Edge; 2] {
        self.fighters.each_ref().map(|fighter| &fighter.edge)
    }

    pub(super) fn health(&self) -> [Halves; 2] {
        self.fighters.map(|fighter| fighter.health.value)
    }

    pub(super) fn dice_at(&self, health: [Halves; 2]) -> [Dice; 2] {
        [0, 1].map(|side| self.fighters[side].dice_at(health[side], &self.settings))
    }

    /// How the fight has ended, if an exchange has left it at `health`.
    pub(super) fn outcome_at(&self, health: [Halves; 2]) -> Option<Outcome> {
        match health.map(|health| health > Halves::ZERO) {
            [_, false] => Some(Outcome::AttackerWins),
            [false, _] => Some(Outcome::DefenderWins),
            _ => is_stalemate(self.dice_at(health), self.edges()).then_some(Outcome::Stalemate),
        }
    }

    pub(super) fn bands(&self) -> [Bands; 2] {
        self.fighters.each_ref().map(|fighter| Bands::of(fighter, &self.settings))
    }
}

/// The three stretches of Health over which a fighter's dice stay the same: low, middling and full.
#[derive(Clone, Copy, Debug)]
pub(super) struct Bands {
    /// Where the second and the third begin.
    pub starts: [Halves; 2],
    pub dice: [Dice; 3],
}

impl Bands {
    fn of(fighter: &Fighter, settings: &Settings) -> Self {
        let maximum = fighter.health.maximum;
        let (mut low, mut not_low) = (0, maximum.0);
        while not_low - low > 1 {
            let middle = low.midpoint(not_low);
            let is_low = Meter { value: Halves(middle), maximum }.is_low(settings);
            *(if is_low { &mut low } else { &mut not_low }) = middle;
        }
        let dice =
            [Halves(low), Halves(not_low), maximum].map(|health| fighter.dice_at(health, settings));
        Self { starts: [Halves(not_low), maximum], dice }
    }

    #[inline(always)]
    pub(super) fn at(&self, health: Halves) -> usize {
        usize::from(health >= self.starts[0]) + usize::from(health >= self.starts[1])
    }
}
