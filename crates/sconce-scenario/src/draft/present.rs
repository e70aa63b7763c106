//! The value that a key has now, whether or not a file states it.

use serde_json::Value as Json;

use super::Draft;
use crate::build::default_setting;
use crate::document::{Node, Value, counted, lookup};
use crate::{Override, Scenario};

impl Draft {
    /// The present value of the key of `set`, if it has one. `scenario` is this draft, checked.
    pub fn present_value(&self, scenario: &Scenario, set: &Override) -> Option<Json> {
        let path = self.in_full(set).ok()?.folded();
        let path: Vec<&str> = path.iter().map(String::as_str).collect();
        match path[..] {
            ["players", player, ref key @ ..] => of_player(scenario, player, key)
                .or_else(|| self.stated(&path))
                .or_else(|| self.stated(&[&["defaults"], key].concat())),
            ["defaults", kind @ ("abilities" | "talismans"), thing] => {
                let listed = lookup(&self.document, &["defaults", kind]).and_then(counted);
                let listed = listed.and_then(|counts| Some(counts.get(thing)?.node.to_json()));
                listed.or_else(|| self.stated(&path)).or(Some(0.into()))
            }
            ["defaults", meter @ ("health" | "calm" | "alertness")] => {
                match lookup(&self.document, &path)?.value {
                    Value::Text(_) => self.stated(&["defaults", &format!("max_{meter}")]),
                    _ => self.stated(&path),
                }
            }
            _ => self.stated(&path).or_else(|| unstated(&path)),
        }
    }

    fn stated(&self, path: &[&str]) -> Option<Json> {
        lookup(&self.document, path).map(Node::as_typed)
    }
}

/// A player's numbers, once defaults, lists, `max` and the roster have had their say.
fn of_player(scenario: &Scenario, name: &str, key: &[&str]) -> Option<Json> {
    let (players, _) = scenario.names.players.find(name)?;
    let cohort = scenario.cohorts.iter().find(|cohort| cohort.players == players)?;
    match *key {
        ["abilities" | "talismans", thing] => {
            let (things, _) = scenario.names.things.find(thing)?;
            Some(cohort.holdings.copies(sconce_rules::ThingId(things.start)).into())
        }
        ["level"] => Some(cohort.level.into()),
        ["points"] => Some(cohort.points.into()),
        ["macks"] => Some(cohort.macks.into()),
        [key] => {
            let (_, value) = cohort.attributes_and_meters().find(|known| known.0 == key)?;
            Some(if value.fract() == 0.0 { (value as i64).into() } else { value.into() })
        }
        _ => None,
    }
}

fn unstated(path: &[&str]) -> Option<Json> {
    match *path {
        ["rules", key] => default_setting(key),
        [.., "permits" | "move"] => None,
        [_, .., "traits" | "user" | "target" | "each_period", _] | [_, _, "cost"] => Some(0.into()),
        [_, _, "consumed" | "in_combat" | "ongoing" | "reset_levels"] => Some(false.into()),
        _ => None,
    }
}
