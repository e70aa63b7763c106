//! The measures of a comparison whose first file has none.

use sconce_scenario::{Draft, Scenario};

use crate::Subject;
use crate::subject::in_quotes;

/// Past this many players and groups, only the largest get measures, and `everyone` gets its own.
const MOST_SUBJECTS: usize = 12;
const FIELDS: [&str; 6] = ["points", "level", "health", "deaths", "kills", "macks"];

/// The players and groups that all the scenarios have, the largest first.
pub(super) fn shared_subjects(scenarios: &[Scenario]) -> Vec<Subject> {
    let find = |scenario, name| Subject::find(scenario, name, false).ok();
    let names = scenarios[0].names.players.defined().take(10_000);
    let shared = names.filter(|name| scenarios.iter().all(|it| find(it, name).is_some()));
    let mut subjects: Vec<_> = shared.filter_map(|name| find(&scenarios[0], name)).collect();
    subjects.sort_by_key(|subject| std::cmp::Reverse(subject.players.len()));
    subjects
}

/// `first` with the mean of each group's fortunes, and of each stat that is a player's number.
pub(super) fn with_defaults(first: &Draft, all: &[Draft], scenarios: &[Scenario]) -> Draft {
    let stats = first.entries("stats").into_iter().map(|(name, _)| name);
    let fields: Vec<String> = FIELDS.map(str::to_owned).into_iter().chain(stats.clone()).collect();
    let mut names: Vec<_> = shared_subjects(scenarios).into_iter().map(|it| it.name).collect();
    let is_all = names.len() <= MOST_SUBJECTS && !names.is_empty();
    names.truncate(MOST_SUBJECTS);
    let subjects = names.iter().map(|name| (name.as_str(), in_quotes(name)));
    let mut measures = Vec::new();
    for (name, typed) in subjects.chain((!is_all).then(|| ("everyone", "everyone".to_owned()))) {
        for field in &fields {
            let spellings = [format!("{typed}.{field}"), format!("mean({typed}.{field})")];
            measures.push((format!("{name}.{field}"), spellings.to_vec()));
        }
    }
    // A stat of the whole game is read by its bare name.
    measures.extend(stats.map(|name| (name.clone(), vec![name])));
    measures.into_iter().fold(first.clone(), |draft, (name, spellings)| {
        let reads_in_all = |text: &&String| {
            let alone = |draft: &Draft| draft.with_measures_of(None).with_measure("", &name, text);
            all.iter().all(|draft| alone(draft).check().is_ok())
        };
        match spellings.iter().find(reads_in_all) {
            Some(text) => draft.with_measure("compare", &name, text),
            None => draft,
        }
    })
}
