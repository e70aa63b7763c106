//! The rules of a scenario as text, for a referee to read and to post.

use std::sync::LazyLock;

use sconce_rules::{Keyword, RoomId, Settings, Turns, limits};
use serde_json::Value as Json;

use crate::amend::AMENDABLE;
use crate::build::{default_setting, listed_actions};
use crate::document::{Node, Value, inline, lookup, string};
use crate::names::fold;
use crate::{SETTING_WORDS, Scenario, Setting, Type, toml_key};

/// An entry of a table such as `[laws]`, as the files and the amendments have left it.
#[derive(Clone, Debug)]
pub struct Definition {
    pub name: String,
    /// Each `KEY = VALUE`, as TOML. A text keeps its lines.
    pub keys: Vec<String>,
}

/// A line of TOML for each value under `node`, which stands at `path`.
pub(crate) fn key_lines(path: &str, node: &Node) -> Vec<String> {
    lines_under(path, node, inline)
}

fn as_written(node: &Node) -> String {
    match &node.value {
        Value::Text(text) if text.contains('\n') && !text.contains("'''") => {
            format!("'''\n{text}'''")
        }
        _ => inline(node),
    }
}

fn lines_under(path: &str, node: &Node, write: fn(&Node) -> String) -> Vec<String> {
    let Some(table) = node.table() else {
        let value = write(node);
        return vec![if path.is_empty() { value } else { format!("{path} = {value}") }];
    };
    let dot = if path.is_empty() { "" } else { "." };
    let inner = |entry: &crate::document::Entry| {
        lines_under(&format!("{path}{dot}{}", toml_key(&entry.key.text)), &entry.node, write)
    };
    table.values().flat_map(inner).collect()
}

impl Scenario {
    /// The keys that an amendment can give in the table at `path`, which is in lower case.
    pub fn keys_under(path: &[&str]) -> Vec<&'static str> {
        static SCHEMA: LazyLock<Json> = LazyLock::new(crate::schema);
        if path.is_empty() {
            return AMENDABLE.to_vec();
        }
        let table = path.iter().fold(&*SCHEMA, |table, key| {
            table["properties"].get(key).unwrap_or(&table["additionalProperties"])
        });
        let keys = table["properties"].as_object().into_iter().flatten();
        keys.map(|(key, _)| key.as_str()).collect()
    }

    /// The entries of a top-level table.
    pub fn definitions(&self, table: &str) -> impl Iterator<Item = Definition> {
        let entries = lookup(&self.document, &[table]).and_then(Node::table).into_iter().flatten();
        entries.map(|(_, entry)| Definition {
            name: entry.key.text.clone(),
            keys: lines_under("", &entry.node, as_written),
        })
    }

    /// The `text` of a host, an Ordinance or a proposal, which is defined in a top-level `table` (M10.2).
    pub fn wording(&self, table: &str, name: &str) -> Option<&str> {
        let stat = self.names.stats.exactly("text").map(|id| &self.stats[id as usize]);
        let is_stat = table == "rooms" && stat.is_some_and(|stat| stat.owner == crate::Owner::Room);
        match &lookup(&self.document, &[table, &fold(name), "text"])?.value {
            Value::Text(text) if !is_stat => Some(text),
            _ => None,
        }
    }

    /// The name and the wording of each rule that has one, and some key among the `changes`.
    pub fn wordings_of(&self, changes: &[crate::Change]) -> Vec<(String, String)> {
        let worded = |table: &'static str| {
            self.definitions(table).filter_map(move |Definition { name, .. }| {
                let text = self.wording(table, &name)?.split_whitespace().collect::<Vec<_>>();
                let path = fold(&format!("{table}.{}.", toml_key(&name))).to_string();
                let is_changed = changes.iter().any(|it| fold(&it.key).starts_with(&path));
                is_changed.then(|| (name, text.join(" ")))
            })
        };
        AMENDABLE.into_iter().flat_map(worded).collect()
    }

    /// The value that a setting has in `settings`, as a file would give it.
    pub fn setting_as_toml(&self, setting: Setting, settings: &Settings) -> String {
        let value = setting.read(settings);
        match setting.kind() {
            None if setting == Setting::Turns => string(settings.turns.word()),
            None if setting == Setting::Actions => {
                format!(
                    "[{}]",
                    listed_actions(settings)
                        .map(|verb| string(&verb))
                        .collect::<Vec<_>>()
                        .join(", ")
                )
            }
            None => match setting.formula(settings) {
                Some(id) => string(&self.rulebook.combat[id.index()].text),
                None => {
                    default_setting(setting.word()).map_or("none".to_owned(), |it| it.to_string())
                }
            },
            Some(_) if setting == Setting::Picks && settings.picks == 0 => {
                (if settings.turns == Turns::OneByOne { limits::USUAL_PICKS } else { 1 })
                    .to_string()
            }
            Some(Type::Flag) => (value == 1.0).to_string(),
            Some(Type::Choice(_)) => string(SETTING_WORDS[value as usize]),
            Some(Type::Room) if value < 0.0 => "none".to_owned(),
            Some(Type::Room) => string(&self.names.room(RoomId(value as u32))),
            Some(_) => value.to_string(),
        }
    }
}
