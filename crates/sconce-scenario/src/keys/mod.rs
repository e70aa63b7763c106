//! The keys of a scenario file, as types. One definition gives both the reader and the JSON Schema.
//!
//! `serde` cannot do this job: it stops at the first error and matches keys by exact case.

mod tables;
mod values;

use serde_json::{Value as Json, json};

use crate::document::{Node, Table, Value};
use crate::problem::brief;
use crate::{Problem, Problems};
pub(crate) use tables::*;
pub(crate) use values::*;

/// The JSON Schema of a scenario file.
pub fn schema() -> Json {
    let mut schema = FileKeys::schema();
    schema["$schema"] = json!("http://json-schema.org/draft-07/schema#");
    schema["title"] = json!("Sconce scenario");
    schema
}

/// A type that can be read from a file.
pub(crate) trait Shape: Sized {
    /// Reads the value of `key`, noting everything that is wrong with it.
    fn read(key: &str, node: &Node, problems: &mut Problems) -> Option<Self>;

    fn schema() -> Json;
}

/// A table with a fixed set of keys, all optional.
pub(crate) trait Keys: Default {
    const WORDS: &'static [&'static str];

    /// Reads one key, and tells whether it is one of ours.
    fn set(&mut self, key: &str, node: &Node, problems: &mut Problems) -> bool;

    /// The schema of each key, in the order of [`Keys::WORDS`].
    fn schemas() -> Vec<Json>;

    fn words<'a>() -> impl Iterator<Item = &'a str> + Clone {
        Self::WORDS.iter().map(|word| word.trim_start_matches("r#"))
    }

    fn absorb(&mut self, table: &Table, problems: &mut Problems) {
        for (key, entry) in table {
            if !self.set(key, &entry.node, problems) && !problems.is_full() {
                let problem =
                    Problem::unknown(&entry.key.place, "key", &entry.key.text, Self::words());
                problems.push(Problem { fix: home_of::<Self>(key).or(problem.fix), ..problem });
            }
        }
    }
}

/// Where `key` belongs, if it is a real key that has strayed into a table of `K`.
fn home_of<K: Keys>(key: &str) -> Option<String> {
    fn has<K: Keys>(key: &str) -> bool {
        K::words().any(|word| word == key)
    }
    let inside = |table: &str| has::<K>(table).then(|| format!("write it as `{table}.{key}`"));
    if ["title", "seed", "include", "roster", "script"].contains(&key) {
        return Some(
            "move it above the first `[table]`, or TOML takes it for a part of one".into(),
        );
    }
    let homes = [
        (has::<TraitKeys>(key), "traits"),
        (has::<EffectKeys>(key), "each_period"),
        (has::<EffectKeys>(key), "user"),
        (has::<CheckKeys>(key), "check"),
        (has::<RuleKeys>(key), "rules"),
        (has::<PlayerKeys>(key), "defaults"),
    ];
    homes.into_iter().filter(|home| home.0).find_map(|home| inside(home.1))
}

impl<T: Keys> Shape for T {
    /// A faulty table still counts as defined, so that its uses raise no further errors.
    fn read(key: &str, node: &Node, problems: &mut Problems) -> Option<Self> {
        let mut keys = Self::default();
        match node.table() {
            Some(table) => keys.absorb(table, problems),
            None => {
                let some: Vec<_> = Self::words().take(3).collect();
                problems.push(mismatch(
                    key,
                    node,
                    &format!("a table with keys like {}", some.join(", ")),
                ));
            }
        }
        Some(keys)
    }

    fn schema() -> Json {
        let properties: Json = Self::words().zip(Self::schemas()).collect();
        json!({ "type": "object", "properties": properties, "additionalProperties": false })
    }
}

/// The value of `key` is not what is `wanted`.
fn mismatch(key: &str, node: &Node, wanted: &str) -> Problem {
    let found = match &node.value {
        Value::Text(text) => format!("\"{}\"", brief(text)),
        Value::List(_) => "a list".to_owned(),
        Value::Table(_) => "a table".to_owned(),
        _ => brief(node.place.text()).into_owned(),
    };
    Problem::at(&node.place, format!("`{key}` cannot be {found}")).fix(format!("give {wanted}"))
}

/// Defines a table of optional keys. Each key's doc comment is its description in the schema.
macro_rules! keys {
    ($(#[$doc:meta])* struct $name:ident {
        $($(#[doc = $about:literal])+ $key:ident: $shape:ty,)*
    }) => {
        $(#[$doc])*
        #[derive(Clone, Debug, Default)]
        pub(crate) struct $name {
            $(pub $key: Option<$shape>,)*
        }

        impl $crate::keys::Keys for $name {
            const WORDS: &'static [&'static str] = &[$(stringify!($key)),*];

            fn set(
                &mut self,
                key: &str,
                node: &$crate::document::Node,
                problems: &mut $crate::Problems,
            ) -> bool {
                $(if key == stringify!($key).strip_prefix("r#").unwrap_or(stringify!($key)) {
                    self.$key = <$shape as $crate::keys::Shape>::read(key, node, problems);
                    return true;
                })*
                false
            }

            fn schemas() -> Vec<serde_json::Value> {
                vec![$({
                    let mut schema = <$shape as $crate::keys::Shape>::schema();
                    schema["description"] = concat!($($about),+).trim().into();
                    schema
                }),*]
            }
        }
    };
}
use keys;
