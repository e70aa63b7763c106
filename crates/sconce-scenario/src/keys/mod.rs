//! The keys of a scenario file, as types. One definition gives both the reader and the JSON Schema.
//!
//! `serde` cannot do this job: it stops at the first error and matches keys by exact case.

mod later;
mod rules;
mod tables;
mod values;

use serde_json::{Value as Json, json};

use crate::document::{Entry, Node, Table, Value};
use crate::names::fold;
use crate::place::Text;
use crate::problem::brief;
use crate::{Problem, Problems};
pub(crate) use later::*;
pub(crate) use rules::*;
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
    fn words<'a>() -> std::vec::IntoIter<&'a str>;

    /// Reads one key, and tells whether it is one of ours.
    fn set(&mut self, key: &str, node: &Node, problems: &mut Problems) -> bool;

    /// Keeps a key that is not one of ours, if the table can have keys that the file declares.
    fn keep(&mut self, _entry: &Entry) -> bool {
        false
    }

    /// The schema of each key, in the order of [`Keys::words`].
    fn schemas() -> Vec<Json>;

    /// The schema of the keys that [`Keys::keep`] takes.
    fn other_keys() -> Option<Json> {
        None
    }

    fn absorb(&mut self, table: &Table, problems: &mut Problems) {
        for (key, entry) in table {
            if !self.set(key, &entry.node, problems) && !self.keep(entry) && !problems.is_full() {
                problems.push(unknown_key::<Self>(&entry.key, &[]));
            }
        }
    }
}

/// `key` is neither one of a table of `K` nor one of those that the file has `declared`.
fn unknown_key<K: Keys>(key: &Text, declared: &[&str]) -> Problem {
    let problem =
        Problem::unknown(&key.place, "key", &key.text, K::words().chain(declared.iter().copied()));
    Problem { fix: home_of::<K>(&fold(&key.text)).or(problem.fix), ..problem }
}

/// Where `key` belongs, if it is a real key that has strayed into a table of `K`.
fn home_of<K: Keys>(key: &str) -> Option<String> {
    fn has<K: Keys>(key: &str) -> bool {
        K::words().any(|word| word == key)
    }
    let inside = |table: &str| has::<K>(table).then(|| format!("write it as `{table}.{key}`"));
    if ["title", "seed", "include", "roster", "forced_at_start", "script"].contains(&key) {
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
    let owners = [
        (has::<StatusKeys>(key), "statuses"),
        (has::<LawKeys>(key), "laws"),
        (has::<TalismanKeys>(key), "Talismans"),
        (has::<AbilityKeys>(key), "Abilities"),
        (has::<OrdinanceKeys>(key), "Ordinances"),
    ];
    let owners = Vec::from_iter(owners.into_iter().filter(|it| it.0).map(|it| it.1));
    let of_others = (has::<K>("text") && !owners.is_empty())
        .then(|| format!("`{key}` is a key of {}", owners.join(" and of ")));
    homes.into_iter().filter(|home| home.0).find_map(|home| inside(home.1)).or(of_others)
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
        let others = Self::other_keys().unwrap_or(false.into());
        json!({ "type": "object", "properties": properties, "additionalProperties": others })
    }
}

/// The value of `key` is not what is `wanted`.
pub(crate) fn mismatch(key: &str, node: &Node, wanted: &str) -> Problem {
    let found = match &node.value {
        Value::Text(text) => format!("\"{}\"", brief(text)),
        Value::List(_) => "a list".to_owned(),
        Value::Table(_) => "a table".to_owned(),
        _ => brief(node.place.text()).into_owned(),
    };
    let fix = match key {
        "cost" => {
            format!("give {wanted}, in macks; pay in anything else with `requires` and a step")
        }
        _ => format!("give {wanted}"),
    };
    Problem::at(&node.place, format!("`{key}` cannot be {found}")).fix(fix)
}

/// Defines a table of optional keys. Each key's doc comment is its description in the schema.
/// The keys of the tables after `with` are its keys too.
macro_rules! keys {
    ($(#[$doc:meta])* struct $name:ident $(with $($part:ident: $keys:ty),+)? {
        $($(#[doc = $about:literal])+ $key:ident: $shape:ty,)*
    }) => {
        $(#[$doc])*
        #[derive(Clone, Debug, Default)]
        pub(crate) struct $name {
            $(pub $key: Option<$shape>,)*
            $($(pub $part: $keys,)+)?
        }

        impl $crate::keys::Keys for $name {
            fn words<'a>() -> std::vec::IntoIter<&'a str> {
                let own = Vec::<&str>::from([$(stringify!($key).trim_start_matches("r#")),*]).into_iter();
                Vec::from_iter(own $($(.chain(<$keys>::words()))+)?).into_iter()
            }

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
                $($(self.$part.set(key, node, problems) ||)+)? false
            }

            $(fn keep(&mut self, entry: &$crate::document::Entry) -> bool {
                $(self.$part.keep(entry))||+
            }

            fn other_keys() -> Option<serde_json::Value> {
                None$(.or(<$keys>::other_keys()))+
            })?

            fn schemas() -> Vec<serde_json::Value> {
                let own = Vec::<serde_json::Value>::from([$({
                    let mut schema = <$shape as $crate::keys::Shape>::schema();
                    schema["description"] = concat!($($about),+).trim().into();
                    schema
                }),*]);
                own.into_iter()$($(.chain(<$keys>::schemas()))+)?.collect()
            }
        }
    };
}
use keys;
