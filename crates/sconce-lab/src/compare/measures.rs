//! The measures of a comparison whose first file has none.

use sconce_scenario::{Draft, Scenario};

use crate::Subject;
use crate::subject::in_quotes;

/// Past this many players and groups, only the largest get measures, and `everyone` gets its own.
pub(super) const MOST_SUBJECTS: usize = 12;
const FIELDS: [&str; 6] = ["points", "level", "health", "deaths", "kills", "macks"];

/// The built-in fields that are worth measuring in all the scenarios.
pub(super) fn fields_of(scenarios: &[Scenario]) -> impl Iterator<Item = &'static str> {
    let is_usual = !scenarios.iter().all(Scenario::is_another_game);
    let fields = FIELDS.into_iter().filter(move |&field| is_usual || field == "points");
    fields.chain(scenarios.iter().all(Scenario::can_be_won).then_some("won"))
}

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
    let reads_in_all = |text: &str| {
        all.iter()
            .all(|draft| draft.with_measures_of(None).with_measure("", "it", text).check().is_ok())
    };
    let stats = first.entries("stats").into_iter().map(|(name, _)| name);
    let of_players = stats.clone().filter(|name| reads_in_all(&format!("mean(everyone.{name})")));
    let fields: Vec<String> = fields_of(scenarios).map(str::to_owned).chain(of_players).collect();
    let subjects = shared_subjects(scenarios);
    let is_all = (1..=MOST_SUBJECTS).contains(&subjects.len());
    let names =
        subjects.iter().take(MOST_SUBJECTS).map(|it| (it.name.as_str(), in_quotes(&it.name)));
    let mut measures = Vec::new();
    for (name, typed) in names.chain((!is_all).then(|| ("everyone", "everyone".to_owned()))) {
        let mean = |field| (format!("{name}.{field}"), format!("mean({typed}.{field})"));
        measures.extend(fields.iter().map(mean));
    }
    // A stat of the whole game is read by its bare name.
    measures.extend(stats.filter(|name| reads_in_all(name)).map(|name| (name.clone(), name)));
    measures
        .iter()
        .fold(first.clone(), |draft, (name, text)| draft.with_measure("compare", name, text))
}
