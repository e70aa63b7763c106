//! What a file says that could bear on a fight, and that a duel does not play.

use sconce_scenario::{Draft, Problems, Scenario};
use serde_json::Value;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum LeftOut {
    /// A thing that does something when it is used. In a duel, nobody takes an action.
    Use(String),
    /// A thing or a law with triggers, replacements or traits that are formulas.
    Rule(String),
    /// The setting `roll` or `damage`.
    Formula(&'static str),
}

/// The names of the things that either fighter holds.
pub(crate) fn held_things(scenario: &Scenario) -> Vec<String> {
    let held = scenario.cohorts.iter().flat_map(|side| side.holdings.iter());
    held.map(|(thing, _)| scenario.names.thing(thing).into_owned()).collect()
}

fn has_any(keys: &Value, wanted: &[&str]) -> bool {
    wanted.iter().any(|key| keys.get(key).is_some())
}

fn has_rules(keys: &Value) -> bool {
    let traits = keys["traits"].as_object().into_iter().flatten();
    has_any(keys, &["on", "would", "forbid"])
        || traits.filter(|(name, _)| *name != "permits").any(|(_, value)| value.is_string())
}

impl LeftOut {
    /// `duel` is the draft of a duel, and `in_play` tells the things that matter by their names.
    pub(crate) fn all(duel: &Draft, in_play: impl Fn(&str) -> bool) -> Result<Vec<Self>, Problems> {
        let (file, mut all) = (Draft::from_bundle((**duel.bundle()).clone())?, Vec::new());
        for draft in [&file, duel] {
            let things = ["abilities", "talismans"].into_iter().flat_map(|it| draft.entries(it));
            let mut found = Vec::new();
            for (name, keys) in things.filter(|(name, _)| in_play(name)) {
                let is_used = has_any(&keys, &["target", "user", "steps"]);
                found.extend(is_used.then(|| Self::Use(name.clone())));
                found.extend(has_rules(&keys).then_some(Self::Rule(name)));
            }
            let laws = draft.entries("laws").into_iter().filter(|law| law.1["in_force"] != false);
            found.extend(laws.map(|(name, _)| Self::Rule(name)));
            for (key, value) in draft.entries("rules") {
                let formula =
                    ["roll", "damage"].into_iter().find(|it| key.eq_ignore_ascii_case(it));
                found.extend(formula.filter(|_| value != "lead").map(Self::Formula));
            }
            found.retain(|it| !all.contains(it));
            all.extend(found);
        }
        Ok(all)
    }
}
