//! The scenario of a duel: two players, a file's rules, and nothing else.

use std::sync::Arc;

use super::{BUILT_IN, Draft, unknown_table};
use crate::document::{self, Node, Table, Value, find_key, lookup, merge, split_outside_quotes};
use crate::keys::{Keys, PlayerKeys};
use crate::{Override, Place, Problem, Problems, Source};

const FIGHTERS: &str = "[players.Attacker]\n[players.Defender]";
const TABLES: [&str; 10] = [
    "attacker",
    "defender",
    "rules",
    "abilities",
    "talismans",
    "statuses",
    "laws",
    "stats",
    "defaults",
    "seed",
];
const FIGHTER_TABLES: [&str; 3] = ["attacker", "defender", "defaults"];
const NOT_IN_A_DUEL: [&str; 3] = ["room", "policy", "count"];

impl Draft {
    /// A duel under the settings, Abilities and Talismans of `rules`.
    pub fn duel(rules: Option<Self>, sets: &[String]) -> Result<Self, Problems> {
        let mut draft = match rules {
            Some(rules) => rules,
            None => Self::from_text("duel", "", &[])?,
        };
        draft.check()?;
        let mut kept = Arc::unwrap_or_clone(draft.document);
        kept.retain(|key, _| TABLES[2..].contains(&key.as_str()) && key != "defaults");
        keep_what_a_duel_can(&mut kept);
        let (mut document, mut problems) = (BUILT_IN.clone(), Problems::default());
        merge(&mut document, kept);
        merge(&mut document, document::parse(&Source::new("duel", FIGHTERS), &mut problems)?);
        draft.document = Arc::new(document);
        (draft.roster, draft.is_duel) = (None, true);
        for set in sets {
            problems.note(Override::parse("--set", set).and_then(|set| draft.set(&set)));
        }
        problems.or(draft)
    }

    /// Applies a `flag` like `strength=7,savage=2` to `attacker`, `defender` or `defaults`.
    pub fn describe_fighter(&mut self, who: &str, flag: &str, keys: &str) -> Result<(), Problems> {
        let (source, mut problems) = (Source::new(flag, keys), Problems::default());
        let mut given: Vec<Vec<String>> = Vec::new();
        for span in split_outside_quotes(keys, ',') {
            let place = Place::new(&source, span);
            if !place.text().trim().is_empty() {
                problems.note(Override::at(&place).and_then(|mut set| {
                    set.insert(0, who);
                    let path = self.in_duel(&set)?.folded();
                    if given.iter().any(|earlier| earlier.starts_with(&path)) {
                        let problem =
                            Problem::at(&place, "this would undo an earlier key of this fighter");
                        return Err(
                            problem.fix("give each key once; two copies are like `savage=2`")
                        );
                    }
                    given.push(path);
                    self.set(&set)
                }));
            }
        }
        problems.or(())
    }

    /// Turns `attacker.savage` into `players.Attacker.abilities.Savage`.
    pub(super) fn in_duel(&self, set: &Override) -> Result<Override, Problem> {
        let (mut full, path) = (set.clone(), set.folded());
        match path[0].as_str() {
            table if FIGHTER_TABLES.contains(&table) => {}
            table if TABLES.contains(&table) => return Ok(full),
            _ => return Err(unknown_table(&set.path[0], TABLES)),
        }
        let Some(key) = set.path.get(1) else {
            return Err(Problem::at(&set.path[0].place, "a key is missing")
                .fix("add one, like `attacker.strength`"));
        };
        let player_keys = PlayerKeys::words().filter(|key| !NOT_IN_A_DUEL.contains(key));
        let is_stat = lookup(&self.document, &["stats", &path[1]]).is_some();
        if !is_stat && !player_keys.clone().any(|known| known == path[1]) {
            let kinds = ["abilities", "talismans", "statuses"];
            let Some(kind) = kinds.into_iter().find(|kind| {
                lookup(&self.document, &[kind])
                    .and_then(Node::table)
                    .is_some_and(|things| find_key(things, &key.text).is_some())
            }) else {
                let things =
                    kinds.into_iter().filter_map(|kind| lookup(&self.document, &[kind])?.table());
                let known =
                    player_keys.chain(things.flatten().map(|(_, entry)| entry.key.text.as_str()));
                return Err(Problem::unknown(&key.place, "key of a fighter:", &key.text, known));
            };
            full.insert(1, kind);
        }
        if path[0] != "defaults" {
            full.insert(0, "players");
        }
        Ok(full)
    }
}

/// Takes out whatever can name a room or a player, which a duel does not have. A rule loses its
/// text but keeps its key, so that a duel can still say that it cannot play it.
fn keep_what_a_duel_can(document: &mut Table) {
    fn blank(node: &mut Node, with: &Value) {
        match &mut node.value {
            Value::Table(table) => {
                table.values_mut().for_each(|entry| blank(&mut entry.node, with))
            }
            Value::Text(_) | Value::List(_) => node.value = with.clone(),
            _ => {}
        }
    }
    let (no_steps, zero) = (Value::List(Vec::new()), Value::Text("0".to_owned()));
    for (table, entry) in document {
        for named in tables([&mut entry.node]) {
            if table == "rules" {
                named.shift_remove("respawn_room");
                let formulas =
                    named.iter_mut().filter(|(key, _)| ["roll", "damage"].contains(&key.as_str()));
                formulas.for_each(|(_, entry)| blank(&mut entry.node, &zero));
                continue;
            }
            for keys in tables(named.values_mut().map(|entry| &mut entry.node)) {
                let holds_a_name = keys.contains_key("holds");
                keys.retain(|key, entry| {
                    match (table.as_str(), key.as_str()) {
                        ("stats", key) => return key != "start" || !holds_a_name,
                        (_, "on" | "would" | "each_period") => blank(&mut entry.node, &no_steps),
                        (_, "forbid") => blank(&mut entry.node, &Value::Flag(true)),
                        (_, "traits") => tables([&mut entry.node])
                            .flatten()
                            .filter(|(key, _)| *key != "permits")
                            .for_each(|(_, entry)| blank(&mut entry.node, &zero)),
                        (_, key) => return ["in_force", "lasts", "stacks"].contains(&key),
                    }
                    true
                });
            }
        }
    }
}

/// Whether the key of `set` is a whole fighter, or both of them.
pub(super) fn names_a_fighter(set: &Override) -> bool {
    matches!(&set.folded()[..], [who] if FIGHTER_TABLES.contains(&who.as_str()))
}

fn tables<'a>(
    nodes: impl IntoIterator<Item = &'a mut Node>,
) -> impl Iterator<Item = &'a mut Table> {
    nodes.into_iter().filter_map(|node| match &mut node.value {
        Value::Table(table) => Some(table),
        _ => None,
    })
}
