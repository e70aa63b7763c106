//! A file that continues a saved game.

use std::sync::Arc;

use super::{BUILT_IN, Draft};
use crate::amend::AMENDABLE;
use crate::document::Entry;
use crate::keys::{FileKeys, Keys};
use crate::{Laid, Place, Problem, Problems, Scenario, Statement};

/// Keys that do not describe the game itself, so a sequel is free to differ in them.
const FREE: [&str; 5] = ["script", "title", "measures", "roster", "seed"];

impl Draft {
    /// Reads this file as the sequel to a saved game: its script, and its seed if it has one.
    /// Whatever else it says must agree with the save, whose rules are now those of `scenario`.
    pub fn sequel(
        &self,
        saved: &Draft,
        scenario: &Scenario,
        mut laid: Laid,
    ) -> Result<(Vec<Statement>, Option<u64>), Problems> {
        let mut problems = Problems::default();
        let mut file = FileKeys::default();
        file.absorb(&self.document, &mut problems);
        for (key, entry) in self.document.iter().filter(|(key, _)| !FREE.contains(&key.as_str())) {
            if FileKeys::words().any(|known| known == key) {
                let is_rule = AMENDABLE.contains(&key.as_str());
                let present = if is_rule { &scenario.document } else { &saved.document };
                agree(entry, present.get(key), BUILT_IN.get(key), &mut problems);
            }
        }
        if let (Some(roster), Some(path)) = (&self.roster, &file.roster)
            && saved.roster.as_ref().is_none_or(|saved| saved.text != roster.text)
        {
            problems.push(differs("roster", &path.place));
        }
        self.roster_changes.iter().for_each(|(key, entry)| {
            agree(entry, saved.roster_changes.get(key), None, &mut problems);
        });
        let script = file.script.map(|script| {
            scenario.more_statements(&script, &mut |path| self.adoption(path, &mut laid))
        });
        let script = script.and_then(|read| read.map_err(|found| problems.append(found)).ok());
        problems.or((script.unwrap_or_default(), file.seed.map(|seed| seed.0)))
    }
}

fn agree(entry: &Entry, saved: Option<&Entry>, built_in: Option<&Entry>, problems: &mut Problems) {
    fn inner<'a>(entry: Option<&'a Entry>, key: &str) -> Option<&'a Entry> {
        entry?.node.table()?.get(key)
    }
    match entry.node.table() {
        Some(table) if saved.is_some() => {
            for (key, entry) in table {
                agree(entry, inner(saved, key), inner(built_in, key), problems);
            }
        }
        // Every draft holds the built-in values, whether or not its file states them.
        _ if saved.is_some_and(|saved| saved.node.to_json() == entry.node.to_json())
            || built_in.is_some_and(|given| {
                Arc::ptr_eq(&given.node.place.source, &entry.node.place.source)
            }) => {}
        _ => problems.push(differs(&entry.key.text, &entry.node.place)),
    }
}

fn differs(key: &str, place: &Place) -> Problem {
    Problem::at(place, format!("`{key}` differs from the saved game")).fix(
        "remove it: a save keeps its own rules, rooms and players, and needs only a script. \
            To change a rule, use `amend`",
    )
}
