//! A mix of Abilities.

use sconce_rules::ThingId;
use sconce_scenario::{Directory, Problem, Scenario, toml_key};

/// The matrix of this many has 25 million entries.
const MOST_BUILDS: usize = 5_000;

/// A mix of Abilities: each one that it has, and how many copies.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Build(pub Vec<(ThingId, u32)>);

impl Build {
    /// Every mix of `level` Abilities, those with the most of the first Ability first.
    pub(crate) fn all(scenario: &Scenario, level: u32) -> Result<Vec<Self>, Problem> {
        let kinds = scenario.abilities().count() as u32;
        let count = (1..=level)
            .fold(1.0, |count, copy| count * f64::from(kinds - 1 + copy) / f64::from(copy));
        if count.round() > MOST_BUILDS as f64 {
            let fix =
                format!("{kinds} Abilities make {count:.0} mixes of {level}: take a lower --level");
            return Err(Problem::past_limit("builds", MOST_BUILDS).fix(fix));
        }
        // A mix is a sorted list of its Abilities, and the next one is found as on an odometer.
        let (mut builds, mut mix) = (Vec::new(), vec![0; level as usize]);
        loop {
            builds.push(Self(
                mix.chunk_by(PartialEq::eq)
                    .map(|copies| (ThingId(copies[0]), copies.len() as u32))
                    .collect(),
            ));
            let Some(at) = mix.iter().rposition(|&ability| ability + 1 < kinds) else {
                return Ok(builds);
            };
            let next = mix[at] + 1;
            mix[at..].fill(next);
        }
    }

    pub fn copies(&self, ability: ThingId) -> u32 {
        self.0.iter().find(|held| held.0 == ability).map_or(0, |held| held.1)
    }

    /// The same mix, with a count of 0 for each Ability that it lacks, so that it replaces another.
    pub(crate) fn in_full(&self, scenario: &Scenario) -> Self {
        Self(scenario.abilities().map(|ability| (ability, self.copies(ability))).collect())
    }

    /// The value of a player's `abilities` key.
    pub(crate) fn to_toml(&self, names: &Directory) -> String {
        let copies = self
            .0
            .iter()
            .map(|&(ability, copies)| format!("{} = {copies}", toml_key(&names.thing(ability))));
        format!("{{{}}}", copies.collect::<Vec<_>>().join(", "))
    }
}
