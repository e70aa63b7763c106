//! Who fights whom under which settings, and how that can end.

use sconce_rules::combat::{Edge, Fighter, is_stalemate};
use sconce_rules::luck::Dice;
use sconce_rules::{Halves, Meter, Settings, keywords};
use sconce_scenario::{Problem, Scenario};

keywords! {
    pub enum Outcome {
        AttackerWins = "attacker_wins",
        DefenderWins = "defender_wins",
        /// No exchange can do damage any more.
        Stalemate = "stalemate",
    }
}

/// Everything that bears on a fight. Pairs are the Attacker's and then the Defender's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Duel {
    pub fighters: [Fighter; 2],
    pub settings: Settings,
    /// The Attacker's bonus in the first exchange.
    pub opening_bonus: i32,
}

impl Duel {
    /// The duel in a scenario that `Draft::duel` began.
    pub fn of(scenario: &Scenario) -> Result<Self, Problem> {
        let sides = [&scenario.cohorts[0], &scenario.cohorts[1]];
        for (side, name) in sides.iter().zip(["Attacker", "Defender"]) {
            if side.health.is_empty() {
                let cause = format!("the {name} has Health 0, and so is dead before the duel");
                return Err(Problem::new(cause).fix("give a Health above 0"));
            }
        }
        if sides[0].alertness.is_empty() {
            let cause = "the Attacker has Alertness 0, and so is Asleep and cannot Attack";
            return Err(Problem::new(cause).fix("give an Alertness above 0"));
        }
        let in_force = |law: sconce_rules::LawId| scenario.laws[law.index()].in_force;
        if let Some(rule) = scenario.rule_in_a_fight(
            &scenario.settings,
            &in_force,
            sides.map(|side| &side.holdings),
        ) {
            let cause = format!(
                "a duel plays fixed traits alone, and cannot play `{rule}`, which bears on this fight"
            );
            let fix = "put the fight in a scenario, with `Alice attack Bob` and `settle` as its script: \
                `sconce solve` gives its exact odds, `sconce sim` estimates them, and `sconce builds FILE` ranks builds";
            return Err(Problem::new(cause).fix(fix));
        }
        Ok(Self::between(sides.map(|side| scenario.fighter(side)), scenario.settings))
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
