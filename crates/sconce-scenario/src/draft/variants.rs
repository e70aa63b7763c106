//! Drafts that differ from another: making them, and telling how they differ.

use std::sync::Arc;

use serde_json::Value as Json;

use super::Draft;
use crate::document::{Entry, Node, Table, Value, lookup, toml_key};
use crate::names::fold;
use crate::place::Text;
use crate::{Override, Place, Problems, Scenario, Source, roster};

/// Keys that say what to call a game, where it is or how to study it, and not how it is played.
const NOT_PLAYED: [&str; 5] = ["title", "seed", "include", "roster", "measures"];

/// A key in which two scenarios differ. Null stands for a key that one of them lacks.
#[derive(Clone, Debug, PartialEq, serde::Serialize)]
pub struct Change {
    pub key: String,
    pub before: Json,
    pub after: Json,
}

impl Draft {
    /// The `--set` flags that this draft was opened with.
    pub fn sets(&self) -> &[String] {
        &self.bundle.overrides
    }

    /// The entries of a top-level table. Names are as typed, and the keys inside in lower case.
    pub fn entries(&self, table: &str) -> Vec<(String, Json)> {
        let entries = lookup(&self.document, &[table]).and_then(Node::table).into_iter().flatten();
        entries.map(|(_, entry)| (entry.key.text.clone(), entry.node.to_json())).collect()
    }

    /// A copy with one more measure. Errors in it are said to be in `flag`.
    #[must_use]
    pub fn with_measure(&self, flag: &str, name: &str, expression: &str) -> Self {
        self.clone().with_entry("measures", name, text(flag, expression))
    }

    /// A copy with the measures of `other`, or with none, in place of its own.
    #[must_use]
    pub fn with_measures_of(&self, other: Option<&Self>) -> Self {
        let mut draft = self.clone();
        let document = Arc::make_mut(&mut draft.document);
        document.shift_remove("measures");
        let measures = other.and_then(|other| other.document.get("measures"));
        document.extend(measures.map(|it| ("measures".to_owned(), it.clone())));
        draft
    }

    #[must_use]
    pub fn with_policy(self, name: &str, lines: &[String]) -> Self {
        let lines = lines.iter().map(|line| text(name, line)).collect();
        self.with_entry("policies", name, Node { value: Value::List(lines), ..text(name, name) })
    }

    fn with_entry(mut self, table: &str, name: &str, node: Node) -> Self {
        let key = |text: &str| Text { text: text.to_owned(), place: node.place.clone() };
        let empty = Node { value: Value::Table(Default::default()), place: node.place.clone() };
        let table = Arc::make_mut(&mut self.document)
            .entry(table.to_owned())
            .or_insert(Entry { key: key(table), node: empty });
        if let Some(table) = table.node.table_mut() {
            table.insert(fold(name), Entry { key: key(name), node });
        }
        self
    }

    /// Every key that bears on play and has another value in `other`, stated or not.
    pub fn changes_to(&self, other: &Self) -> Result<Vec<Change>, Problems> {
        let sides = [(self, &self.check()?), (other, &other.check()?)];
        let mut changes = Vec::new();
        find_changes(sides, [Some(&self.document), Some(&other.document)], &[], &mut changes);
        let rosters = [self, other].map(|it| it.roster.as_ref().map(|roster| &roster.text));
        if rosters[0] != rosters[1] {
            let [before, after] =
                [self, other].map(|it| it.roster.as_ref().map(|file| file.name.clone()).into());
            changes.push(Change { key: "roster".to_owned(), before, after });
        }
        let [before, after] = [self, other].map(|it| roster::as_players(&it.roster_changes));
        find_changes(sides, [before.as_ref(), after.as_ref()], &[], &mut changes);
        for path in self.patches.keys().filter(|path| other.patches.contains_key(*path)) {
            let [before, after] = [self, other].map(|it| it.adopted_keys(path));
            changes.extend((before != after).then(|| Change {
                key: format!("amend from {path}"),
                before,
                after,
            }));
        }
        Ok(changes)
    }

    /// The value at a path that this draft does not state, unless it is of something undefined.
    fn implied(&self, scenario: &Scenario, path: &[&Entry]) -> Option<Json> {
        if let [table, name, _, ..] = path
            && (fold(&table.key.text) != "players"
                || scenario.names.players.find(&name.key.text).is_none())
        {
            lookup(&self.document, &[&fold(&table.key.text), &fold(&name.key.text)])?;
        }
        self.present_value(scenario, &Override::parse("", &format!("{}=0", dotted(path))).ok()?)
    }
}

fn text(source: &str, text: &str) -> Node {
    Node { value: Value::Text(text.to_owned()), place: Place::whole(&Source::new(source, text)) }
}

fn dotted(path: &[&Entry]) -> String {
    path.iter().map(|entry| toml_key(&entry.key.text).to_string()).collect::<Vec<_>>().join(".")
}

/// Compares the `tables` that two drafts have at `path`.
fn find_changes(
    sides: [(&Draft, &Scenario); 2],
    tables: [Option<&Table>; 2],
    path: &[&Entry],
    changes: &mut Vec<Change>,
) {
    let in_first = |key: &String| tables[0].is_some_and(|table| table.contains_key(key));
    let added = tables[1].into_iter().flatten().filter(|(key, _)| !in_first(key));
    for (key, entry) in tables[0].into_iter().flatten().chain(added) {
        if path.is_empty() && NOT_PLAYED.contains(&key.as_str()) {
            continue;
        }
        let path = [path, &[entry]].concat();
        let nodes = tables.map(|table| Some(&table?.get(key)?.node));
        let inner = nodes.map(|node| node.and_then(Node::table));
        let are_tables = nodes.iter().flatten().all(|node| node.table().is_some());
        // A thing with no keys, like a bare `[players.Ann]`, is itself the change.
        let has_keys = path.len() != 2 || inner.iter().flatten().any(|table| !table.is_empty());
        if are_tables && has_keys {
            find_changes(sides, inner, &path, changes);
            continue;
        }
        let [before, after] = [0, 1].map(|side| {
            let implied = || sides[side].0.implied(sides[side].1, &path).filter(|_| !are_tables);
            nodes[side].map(Node::as_typed).or_else(implied).unwrap_or_default()
        });
        if before != after && before.as_f64().is_none_or(|number| Some(number) != after.as_f64()) {
            changes.push(Change { key: dotted(&path), before, after });
        }
    }
}
