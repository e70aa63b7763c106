//! What a reader must know of the file that a duel is fought under.

use sconce_scenario::{Draft, Problems, Scenario};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Caveat {
    /// A thing that does something when it is used. In a duel, nobody takes an action.
    Unused(String),
    /// The policy that the file gives to everyone.
    Unfollowed(String),
    /// A warning that `check` gives too.
    Checked(String),
}

/// The names of the things that either fighter holds.
pub(crate) fn held_things(scenario: &Scenario) -> Vec<String> {
    let held = scenario.cohorts.iter().flat_map(|side| side.holdings.iter());
    held.map(|(thing, _)| scenario.names.thing(thing).into_owned()).collect()
}

impl Caveat {
    /// `duel` is the draft of a duel, and `in_play` tells the things that matter by their names.
    pub(crate) fn all(duel: &Draft, in_play: impl Fn(&str) -> bool) -> Result<Vec<Self>, Problems> {
        let file = Draft::from_bundle((**duel.bundle()).clone())?;
        let mut all =
            Vec::from_iter(file.check()?.warnings_in_brief().into_iter().map(Self::Checked));
        let policy =
            file.entries("defaults").into_iter().find(|it| it.0.eq_ignore_ascii_case("policy"));
        all.extend(policy.and_then(|(_, name)| Some(Self::Unfollowed(name.as_str()?.to_owned()))));
        for draft in [&file, duel] {
            for (name, keys) in
                ["abilities", "talismans"].into_iter().flat_map(|it| draft.entries(it))
            {
                let is_used = ["target", "user", "steps"].iter().any(|key| keys.get(key).is_some());
                if is_used && in_play(&name) && !all.contains(&Self::Unused(name.clone())) {
                    all.push(Self::Unused(name));
                }
            }
        }
        Ok(all)
    }
}
