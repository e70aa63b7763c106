//! What one more of each thing adds to a fighter's chance of winning.

use sconce_rules::{Keyword, ThingId};
use sconce_scenario::{Cohort, Draft, Override, Problems, ThingKind};
use serde::{Deserialize, Serialize};

use super::fight::{Fight, Outcome};
use crate::Control;
use crate::build::Build;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Weight {
    /// A player's key, or the name of an Ability or a Talisman.
    pub name: String,
    pub is_ability: bool,
    /// For the Attacker and the Defender. `None` for a meter that is full, or a value at its limit.
    pub sides: [Option<Increase>; 2],
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Increase {
    /// The change in that side's chance of winning.
    pub gain: f64,
    /// For an Ability, the points that the next Level costs.
    pub price: Option<i64>,
}

impl Increase {
    /// The gain for each point spent, if the Level costs any.
    pub fn per_point(self) -> Option<f64> {
        self.price.filter(|&price| price > 0).map(|price| self.gain / price as f64)
    }
}

pub(super) fn weigh(draft: &Draft, control: &Control) -> Result<Vec<Weight>, Problems> {
    let scenario = draft.check()?;
    let before = Fight::of(draft)?.solve(control)??;
    let increase = |side: usize, sets: &[String], price| {
        let who = ["attacker", "defender"][side];
        let sets: Result<Vec<_>, _> =
            sets.iter().map(|set| Override::parse("--weights", &format!("{who}.{set}"))).collect();
        let draft = draft.with(&sets?)?;
        let Ok(scenario) = draft.check() else { return Ok::<_, Problems>(None) };
        let (after, wins) =
            (Fight::in_scenario(&draft, &scenario)?.solve(control)??, Outcome::ALL[side]);
        Ok(Some(Increase { gain: after.of(wins) - before.of(wins), price }))
    };
    let mut weights = Vec::new();
    let values = [0, 1].map(|side| Vec::from_iter(scenario.cohorts[side].attributes_and_meters()));
    for (at, (key, _)) in values[0].iter().enumerate() {
        let raised =
            |side: usize| increase(side, &[format!("{key}={}", values[side][at].1 + 1.0)], None);
        weights.push(Weight {
            name: (*key).to_owned(),
            is_ability: false,
            sides: [raised(0)?, raised(1)?],
        });
    }
    for thing in (0..scenario.things_of(ThingKind::Talisman).end).map(ThingId) {
        let is_ability = scenario.thing(thing).is_ability();
        let one_more = |side: usize| {
            let Cohort { level, holdings, .. } = &scenario.cohorts[side];
            let mut holdings = holdings.clone();
            holdings.add(thing, 1);
            let alike = holdings
                .iter()
                .filter(|it| scenario.thing(it.0).kind == scenario.thing(thing).kind);
            let held = Build(alike.collect()).to_toml(&scenario.names);
            if !is_ability {
                return increase(side, &[format!("talismans={held}")], None);
            }
            let sets = [format!("abilities={held}"), format!("level={}", level + 1)];
            increase(side, &sets, Some(scenario.settings.level_price(*level)))
        };
        let name = scenario.names.thing(thing).into_owned();
        weights.push(Weight { name, is_ability, sides: [one_more(0)?, one_more(1)?] });
    }
    Ok(weights)
}
