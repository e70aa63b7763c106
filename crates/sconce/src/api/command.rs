//! A request as the command that would make it, for a page to quote.

use sconce_report::figures::shell_word;
use serde_json::{Map, Value};

/// The fields that the command line takes without a flag.
const POSITIONAL: [&str; 4] = ["file", "files", "paths", "shards"];

pub(super) fn command_line(job: &str, fields: &Map<String, Value>) -> String {
    let mut line = format!("sconce {job}");
    for (key, value) in fields {
        let flag = match POSITIONAL.contains(&key.as_str()) {
            true => String::new(),
            false => format!(" --{}", key.replace('_', "-")),
        };
        for value in value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice) {
            line += &match value {
                Value::Null | Value::Bool(false) => continue,
                Value::Bool(true) => flag.clone(),
                Value::String(text) => format!("{flag} {}", shell_word(text)),
                // A scenario that was given as text has no file to name.
                Value::Object(_) => format!("{flag} scenario.toml"),
                number => format!("{flag} {number}"),
            };
        }
    }
    line
}
