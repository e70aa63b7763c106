//! What a fighter holds that a duel has no use for.

use sconce_scenario::{Draft, Problems, Scenario};

/// The name of a thing that does something when it is used. In a duel, nobody takes an action.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LeftOut(pub String);

/// The names of the things that either fighter holds.
pub(crate) fn held_things(scenario: &Scenario) -> Vec<String> {
    let held = scenario.cohorts.iter().flat_map(|side| side.holdings.iter());
    held.map(|(thing, _)| scenario.names.thing(thing).into_owned()).collect()
}

impl LeftOut {
    /// `duel` is the draft of a duel, and `in_play` tells the things that matter by their names.
    pub(crate) fn all(duel: &Draft, in_play: impl Fn(&str) -> bool) -> Result<Vec<Self>, Problems> {
        let (file, mut all) = (Draft::from_bundle((**duel.bundle()).clone())?, Vec::new());
        for draft in [&file, duel] {
            for (name, keys) in
                ["abilities", "talismans"].into_iter().flat_map(|it| draft.entries(it))
            {
                let is_used = ["target", "user", "steps"].iter().any(|key| keys.get(key).is_some());
                if is_used && in_play(&name) && !all.contains(&Self(name.clone())) {
                    all.push(Self(name));
                }
            }
        }
        Ok(all)
    }
}
