//! What a study is of.

use std::collections::BTreeMap;

use sconce_scenario::{Place, Problem, Scenario, Sweep, Type};

/// What tells one study from another, and all that a report needs to know of its scenario.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Heading {
    pub title: Option<String>,
    /// A hash of the scenario without its comments, its layout and its paths.
    pub(super) fingerprint: [u8; 32],
    pub seed: u64,
    /// The `--vary` flags, with every value listed.
    pub(super) sweep: Vec<String>,
    /// Each name, and whether it is true or false rather than a number.
    pub measures: Vec<(String, bool)>,
    /// The `label` of each measure that has one, by its name.
    pub labels: BTreeMap<String, String>,
    pub over_time: bool,
    /// Whether accounts are kept.
    pub explains: bool,
    /// The `--set` flags as they were typed. Files of format 1 do not have them.
    pub sets: Option<Vec<String>>,
    /// What `check` says of the scenario in any of the cells.
    pub warnings: Vec<String>,
}

impl Heading {
    pub fn sweep(&self) -> Result<Sweep, Problem> {
        Sweep::parse(&self.sweep)
    }

    /// What a report calls the measure at this place.
    pub fn label(&self, measure: usize) -> &String {
        let name = &self.measures[measure].0;
        self.labels.get(name).unwrap_or(name)
    }

    /// The same inside a sentence, where a label needs quotes.
    pub fn mention(&self, measure: usize) -> String {
        let name = &self.measures[measure].0;
        self.labels.get(name).map_or_else(|| name.clone(), |label| format!("\"{label}\""))
    }

    /// How another study differs from this one, if it does.
    pub(super) fn difference(&self, other: &Self) -> Option<String> {
        let is_same_scenario = (&self.title, self.fingerprint, &self.measures)
            == (&other.title, other.fingerprint, &other.measures);
        let differences = [
            (self.seed != other.seed, format!("its seed is {}, not {}", other.seed, self.seed)),
            (self.sweep != other.sweep, "it has other --vary flags".to_owned()),
            (self.over_time != other.over_time, "only one of them has --over-time".to_owned()),
            (self.explains != other.explains, "only one of them has --explain".to_owned()),
            (!is_same_scenario, "its scenario or its --set flags differ".to_owned()),
        ];
        differences.into_iter().find(|difference| difference.0).map(|difference| difference.1)
    }
}

/// The name of each measure, and whether it is true or false rather than a number.
pub(super) fn measures_of(scenario: &Scenario) -> Vec<(String, bool)> {
    let measures = scenario.measures.iter();
    measures.map(|measure| (measure.name.clone(), measure.kind == Type::Flag)).collect()
}

pub(super) fn labels_of(scenario: &Scenario) -> BTreeMap<String, String> {
    scenario.measures.iter().filter_map(|it| Some((it.name.clone(), it.label.clone()?))).collect()
}

/// The place of the measure called `name`, in any letter case.
pub fn find_measure(heading: &Heading, name: &Place) -> Result<usize, Problem> {
    let names = heading.measures.iter().map(|measure| measure.0.as_str());
    let found = names.clone().position(|known| known.to_lowercase() == name.text().to_lowercase());
    found.ok_or_else(|| Problem::unknown(name, "measure", name.text(), names))
}
