//! Whether a short policy beats those that the file has.

use sconce_scenario::{Draft, Problems};

use super::survey::Survey;
use crate::exploit::{Exploit, LEAST_BUDGET, Question, Search};
use crate::{Control, Subject};

/// So many policies are tried, each through the first player who follows it.
const MOST_SUBJECTS: usize = 4;
/// The part of the default budget of `exploit` that they share.
const SHARE: f64 = 0.25;

pub(super) fn search(
    draft: &Draft,
    Survey { table, scale, .. }: &Survey<'_>,
    control: &Control,
) -> Vec<Exploit> {
    let scenario = &table.scenario;
    let has_lines = |it: sconce_rules::PolicyId| scenario.policies[it.index()].mind.is_none();
    let mut followers =
        Vec::from_iter(scenario.cohorts.iter().filter(|it| it.policy.is_some_and(has_lines)));
    followers.sort_by_key(|it| it.policy.map(|it| it.0));
    followers.dedup_by_key(|it| it.policy);
    followers.truncate(MOST_SUBJECTS);
    // A policy cannot be tried on many thousands of games against players who search.
    let searches = |it: sconce_rules::PolicyId| {
        scenario.policies[it.index()].mind.as_ref().is_some_and(|it| it.playouts > 0)
    };
    if scenario.cohorts.iter().any(|it| it.policy.is_some_and(searches)) {
        return Vec::new();
    }
    let search = |player: u32| {
        let subject = Subject::find(scenario, &scenario.names.players.name(player), true)?;
        let question = Question { player: subject.name, objective: None, budget: None };
        let mut search = Search::new(draft, &question, table.seed, 1, control)?;
        search.scale_budget(SHARE * scale.min(25.0) / followers.len() as f64, LEAST_BUDGET);
        let policy = search.best()?;
        Ok::<_, Problems>(search.confirm(policy, search.fresh_trials())?.0)
    };
    // The file's own policies may break a rule, which the games among equals show better.
    let tried = followers.iter().take_while(|_| !control.is_stopped());
    tried.filter_map(|it| search(it.players.start).ok()).collect()
}
