//! Reads the fields that are lists of `KEY=VALUE`. JSON may give them as such, or as an object.

use sconce_scenario::toml_key;
use serde::de::Error;
use serde::{Deserialize, Deserializer};
use serde_json::Value;

/// `{"rules.dice": 2}`.
pub(super) fn values<'de, D: Deserializer<'de>>(given: D) -> Result<Vec<String>, D::Error> {
    pairs(given, toml)
}

/// `{"rules.dice": [1, 2]}`, or with the flag's own text, `{"rules.dice": "1..2"}`.
pub(super) fn sweep<'de, D: Deserializer<'de>>(given: D) -> Result<Vec<String>, D::Error> {
    pairs(given, |values| match values {
        Value::String(text) => Ok(text.clone()),
        Value::Array(values) => listed(values.iter().map(toml), ","),
        one => toml(one),
    })
}

/// `{"attacker_wins": [0.45, 0.55]}`, where `null` leaves an end open, or with the flag's own text.
pub(super) fn ranges<'de, D: Deserializer<'de>>(given: D) -> Result<Vec<String>, D::Error> {
    let end = |end: &Value| if end.is_null() { Ok(String::new()) } else { toml(end) };
    pairs(given, |range| match range {
        Value::String(text) => Ok(text.clone()),
        Value::Array(ends) if ends.len() == 2 => listed(ends.iter().map(end), ".."),
        _ => Err("give each range as its two ends, or as text like \"45%..55%\""),
    })
}

type Written = Result<String, &'static str>;

fn pairs<'de, D: Deserializer<'de>>(
    given: D,
    write: impl Fn(&Value) -> Written,
) -> Result<Vec<String>, D::Error> {
    match Value::deserialize(given)? {
        Value::Object(object) => {
            let pair = |(key, value)| write(value).map(|value| format!("{key}={value}"));
            object.iter().map(pair).collect::<Result<_, _>>().map_err(D::Error::custom)
        }
        Value::String(text) => Ok(vec![text]),
        list => Vec::deserialize(list).map_err(D::Error::custom),
    }
}

fn toml(value: &Value) -> Written {
    Ok(match value {
        Value::Null => return Err("a scenario cannot hold null"),
        Value::Array(items) => format!("[{}]", listed(items.iter().map(toml), ", ")?),
        Value::Object(table) => {
            let entry =
                |(key, value): (&String, _)| Ok(format!("{} = {}", toml_key(key), toml(value)?));
            format!("{{{}}}", listed(table.iter().map(entry), ", ")?)
        }
        plain => plain.to_string(),
    })
}

fn listed(items: impl Iterator<Item = Written>, separator: &str) -> Written {
    Ok(items.collect::<Result<Vec<_>, _>>()?.join(separator))
}
