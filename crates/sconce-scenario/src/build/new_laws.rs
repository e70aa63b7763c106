//! Adds laws to rules that are built. A game can add thousands, one at a time, and reading all the
//! others again for each would take time with the square of their number.

use std::cell::RefCell;
use std::sync::Arc;

use super::{Builder, rules};
use crate::document::{Node, Table, inline, lookup};
use crate::keys::read_file;
use crate::names::fold;
use crate::syntax::{Lists, Warnings};
use crate::typography::plain;
use crate::{Problems, Scenario};

/// What the building of amended rules keeps, so that it can go on with more laws.
#[derive(Clone, Debug)]
pub(crate) struct SoFar {
    /// All the keys and texts of the rules, folded.
    wording: String,
    lists: Lists,
    load_of_laws: i64,
    /// Rules can name players, so they are read again once any has joined or left.
    players: (usize, usize),
}

impl SoFar {
    pub(super) fn new(scenario: &Scenario, lists: Lists, load_of_laws: i64) -> Self {
        let wording = scenario.document.values().map(|entry| wording(&entry.node)).collect();
        Self { wording, lists, load_of_laws, players: players(scenario) }
    }
}

fn wording(node: &Node) -> String {
    fold(&plain(&inline(node)))
}

fn players(scenario: &Scenario) -> (usize, usize) {
    (scenario.players(), scenario.players_present())
}

/// The scenario of `document`, if `patch` made that from the `earlier` one's by adding sound laws
/// that cannot change how any other text reads. Otherwise it must be built whole.
pub(crate) fn with_new_laws(
    earlier: &Scenario,
    patch: &Table,
    document: &Arc<Table>,
) -> Option<Scenario> {
    let so_far = earlier.so_far.as_ref().filter(|it| it.players == players(earlier))?;
    let laws = lookup(patch, &["laws"]).filter(|_| patch.len() == 1)?;
    // A name that is new can take over a word that meant something else.
    let is_unheard_of = |name: &String| {
        earlier.names.all().iter().all(|names| names.find(name).is_none())
            && !so_far.wording.contains(&fold(&plain(name)))
    };
    laws.table().filter(|laws| laws.keys().all(is_unheard_of))?;

    let mut problems = Problems::default();
    let file = read_file(patch, &mut problems);
    let mut builder = Builder { scenario: earlier.clone(), problems, ..Builder::default() };
    let mut so_far = builder.scenario.so_far.take()?;
    so_far.wording += &wording(laws);
    so_far.load_of_laws = builder.laws(file.laws?, so_far.load_of_laws);

    let Builder { mut scenario, mut problems, uncompiled, .. } = builder;
    // Rules read a stat differently once it has traits.
    if scenario
        .stats
        .iter()
        .zip(&earlier.stats)
        .any(|(now, then)| now.has_traits != then.has_traits)
    {
        return None;
    }
    let (warnings, lists) = (Warnings::default(), RefCell::new(so_far.lists));
    rules::compile(&mut scenario, uncompiled, (&warnings, &lists), &mut problems);
    so_far.lists = lists.into_inner();
    scenario.constants = so_far.lists.constants.clone();
    scenario.warnings.extend(warnings.into_inner());
    scenario.history.amendments += 1;
    problems.or(Scenario { so_far: Some(so_far), document: Arc::clone(document), ..scenario }).ok()
}
