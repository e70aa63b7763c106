//! The tree as TOML again.

use serde_json::Value as Json;

use super::{Node, Value};
use crate::problem::steers_terminal;

pub(crate) fn inline(node: &Node) -> String {
    match &node.value {
        Value::Text(text) => string(text),
        Value::List(nodes) => {
            format!("[{}]", nodes.iter().map(inline).collect::<Vec<_>>().join(", "))
        }
        Value::Table(table) => {
            let entries = table
                .values()
                .map(|entry| format!("{} = {}", key(&entry.key.text), inline(&entry.node)));
            format!("{{ {} }}", entries.collect::<Vec<_>>().join(", "))
        }
        _ => node.to_json().to_string(),
    }
}

/// `name` as a TOML key.
pub fn key(name: &str) -> String {
    let is_bare =
        !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_' || c == '-');
    if is_bare { name.to_owned() } else { string(name) }
}

/// A JSON string is a TOML string too, once the controls that JSON allows are escaped.
pub(crate) fn string(text: &str) -> String {
    let escape =
        |c: char| if steers_terminal(c) { format!("\\u{:04x}", c as u32) } else { c.to_string() };
    Json::from(text).to_string().chars().map(escape).collect()
}
