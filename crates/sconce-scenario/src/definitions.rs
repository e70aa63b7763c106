//! The rules of a scenario as text, for a referee to read and to post.

use std::sync::LazyLock;

use sconce_rules::{FormulaId, Keyword, RoomId, Settings};
use serde_json::Value as Json;

use crate::amend::AMENDABLE;
use crate::build::default_setting;
use crate::document::{Node, inline, lookup, string};
use crate::{SETTING_WORDS, Scenario, Setting, Type, toml_key};

/// An entry of a table such as `[laws]`, as the files and the amendments have left it.
#[derive(Clone, Debug)]
pub struct Definition {
    pub name: String,
    /// Each `KEY = VALUE`, as TOML.
    pub keys: Vec<String>,
}

/// A line of TOML for each value under `node`, which stands at `path`.
pub(crate) fn key_lines(path: &str, node: &Node) -> Vec<String> {
    let Some(table) = node.table() else {
        let value = inline(node);
        return vec![if path.is_empty() { value } else { format!("{path} = {value}") }];
    };
    let dot = if path.is_empty() { "" } else { "." };
    let inner = |entry: &crate::document::Entry| {
        key_lines(&format!("{path}{dot}{}", toml_key(&entry.key.text)), &entry.node)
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
            keys: key_lines("", &entry.node),
        })
    }

    /// The value that a setting has in `settings`, as a file would give it.
    pub fn setting_as_toml(&self, setting: Setting, settings: &Settings) -> String {
        let formula = |id: Option<FormulaId>| match id {
            Some(id) => string(&self.rulebook.combat[id.index()].text),
            None => default_setting(setting.word()).unwrap_or_default().to_string(),
        };
        let value = setting.read(settings);
        match setting.kind() {
            None if setting == Setting::Roll => formula(settings.roll),
            None => formula(settings.damage),
            Some(Type::Flag) => (value == 1.0).to_string(),
            Some(Type::Choice(_)) => string(SETTING_WORDS[value as usize]),
            Some(Type::Room) if value < 0.0 => "none".to_owned(),
            Some(Type::Room) => string(&self.names.room(RoomId(value as u32))),
            Some(_) => value.to_string(),
        }
    }
}
