//! The scenario of a duel: two players, and a file's rules, defaults and rooms.

use std::sync::Arc;

use super::{Draft, unknown_table};
use crate::document::{
    self, Node, ROUTINES, Table, Value, find_key, lookup, merge, split_outside_quotes,
};
use crate::keys::{Keys, PlayerKeys};
use crate::{Override, Place, Problem, Problems, Source};

const FIGHTERS: &str = "[players.Attacker]\n[players.Defender]";
const TABLES: [&str; 14] = [
    "attacker",
    "defender",
    "rules",
    "abilities",
    "talismans",
    "statuses",
    "laws",
    "stats",
    "rooms",
    "defaults",
    "seed",
    "formulas",
    "procedures",
    "piles",
];
/// Nobody acts on these in a duel, but a rule may name one.
const NAMED_BY_RULES: [&str; 2] = ["ordinances", "proposals"];
const FIGHTER_TABLES: [&str; 3] = ["attacker", "defender", "defaults"];
const NOT_IN_A_DUEL: [&str; 3] = ["room", "policy", "count"];

impl Draft {
    /// A duel under all of `rules` but its players, its policies and its script.
    pub fn duel(rules: Option<Self>, sets: &[String]) -> Result<Self, Problems> {
        let mut draft = match rules {
            Some(rules) => rules,
            None => Self::from_text("duel", "", &[])?,
        };
        draft.check()?;
        let (mut kept, mut problems) = (Table::clone(&draft.document), Problems::default());
        kept.retain(|key, _| TABLES[2..].iter().chain(&NAMED_BY_RULES).any(|kept| kept == key));
        remove_defaults(&mut kept, |key| ["policy", "count"].contains(&key));
        let fighters = document::parse(&Source::new("duel", FIGHTERS), &mut problems)?;
        let with_fighters = |mut document: Table| {
            merge(&mut document, fighters.clone());
            Arc::new(document)
        };
        (draft.document, draft.roster, draft.is_duel) = (with_fighters(kept.clone()), None, true);
        (draft.roster_changes, draft.heirs) = Default::default();
        if draft.check().is_err() {
            keep_what_names_nobody(&mut kept);
            (draft.document, draft.has_blank_rules) = (with_fighters(kept), true);
        }
        for set in sets {
            problems.note(Override::parse("--set", set).and_then(|set| draft.set(&set)));
        }
        problems.or(draft)
    }

    /// Whether this is a duel whose rules have lost their text, since they name what it lacks.
    pub fn has_blank_rules(&self) -> bool {
        self.has_blank_rules
    }

    /// A copy with the tables of some `toml` laid over it.
    pub fn with_tables(&self, toml: &str) -> Result<Self, Problems> {
        let (mut draft, mut problems) = (self.clone(), Problems::default());
        let tables = document::parse(&Source::new("duel", toml), &mut problems)?;
        merge(Arc::make_mut(&mut draft.document), tables);
        problems.or(draft)
    }

    /// The same rules, for players whose Abilities are to be chosen afresh.
    #[must_use]
    pub fn without_default_abilities(mut self) -> Self {
        let document = Arc::make_mut(&mut self.document);
        remove_defaults(document, |key| ["abilities", "level"].contains(&key));
        self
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

fn remove_defaults(document: &mut Table, is_unwanted: impl Fn(&str) -> bool) {
    for defaults in tables(document.get_mut("defaults").map(|entry| &mut entry.node)) {
        defaults.retain(|key, _| !is_unwanted(key));
    }
}

/// Takes out whatever can name a player of the file. A rule loses its text but keeps its key, so
/// that a duel can still say that it cannot play it.
fn keep_what_names_nobody(document: &mut Table) {
    fn blank(node: &mut Node, with: &Value) {
        match &mut node.value {
            Value::Table(table) => {
                Arc::make_mut(table).values_mut().for_each(|entry| blank(&mut entry.node, with))
            }
            Value::Text(_) | Value::List(_) => node.value = with.clone(),
            _ => {}
        }
    }
    let (no_steps, zero) = (Value::List(Vec::new()), Value::Text("0".to_owned()));
    let stats = lookup(document, &["stats"]).and_then(Node::table).into_iter().flatten();
    let holds_a_name = |node: &Node| {
        node.table().is_some_and(|keys| keys.contains_key("holds") || keys.contains_key("per"))
    };
    let naming: Vec<_> =
        stats.filter(|it| holds_a_name(&it.1.node)).map(|it| it.0.clone()).collect();
    remove_defaults(document, |key| naming.iter().any(|stat| stat == key));
    document.retain(|key, _| !NAMED_BY_RULES.iter().chain(&ROUTINES).any(|table| table == key));
    for (table, entry) in
        document.iter_mut().filter(|(table, _)| !["defaults", "piles"].contains(&table.as_str()))
    {
        for named in tables([&mut entry.node]) {
            if table == "rules" {
                let formulas = named.iter_mut().filter(|(key, _)| {
                    ["roll", "damage", "initiative", "goal"].contains(&key.as_str())
                });
                formulas.for_each(|(_, entry)| blank(&mut entry.node, &zero));
                continue;
            }
            for keys in tables(named.values_mut().map(|entry| &mut entry.node)) {
                let holds_a_name = keys.contains_key("holds") || keys.contains_key("per");
                keys.retain(|key, entry| {
                    match (table.as_str(), key.as_str()) {
                        ("stats", key) => return key != "start" || !holds_a_name,
                        ("rooms", "count" | "grid" | "each_period") => {}
                        (_, "lasts") => blank(&mut entry.node, &zero),
                        (_, "on" | "would" | "each_period" | "at_start") => {
                            blank(&mut entry.node, &no_steps)
                        }
                        (_, "forbid") => blank(&mut entry.node, &Value::Flag(true)),
                        (_, "traits") => tables([&mut entry.node])
                            .flatten()
                            .filter(|(key, _)| *key != "permits")
                            .for_each(|(_, entry)| blank(&mut entry.node, &zero)),
                        (_, key) => return ["in_force", "stacks"].contains(&key),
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
    nodes.into_iter().filter_map(Node::table_mut)
}
