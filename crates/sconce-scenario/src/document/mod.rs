//! TOML as a tree in which every key and value knows its place, and keys match in any case.

mod copies;
mod include;
mod overrides;
mod parse;
mod routines;
mod write;

use std::sync::{Arc, LazyLock};

use indexmap::IndexMap;
use serde_json::Value as Json;

use crate::names::fold;
use crate::place::Text;
use crate::{Place, Problems, Source};
pub(crate) use copies::{
    HOLDINGS, Heirs, count_lists, counted, holds_copies, names_some, on_top_of,
};
pub(crate) use include::{Layer, Stack, included, with_includes};
pub use overrides::Override;
pub(crate) use overrides::{Tables, find_key, split_outside_quotes};
use parse::parse_value;
pub(crate) use parse::{add_faulty_keys, parse};
pub(crate) use routines::ROUTINES;
pub use write::key as toml_key;
pub(crate) use write::{inline, string};

/// What every scenario starts from.
pub(crate) static BUILT_IN: LazyLock<Table> = LazyLock::new(|| {
    let source = Source::new("built-in", include_str!("../built-in.toml"));
    parse(&source, &mut Problems::default()).expect("the built-in data is TOML")
});

#[derive(Clone, Debug)]
pub(crate) struct Node {
    pub value: Value,
    pub place: Place,
}

#[derive(Clone, Debug)]
pub(crate) enum Value {
    Text(String),
    Whole(i128),
    Fraction(f64),
    Flag(bool),
    List(Vec<Node>),
    /// Copies of a document share the tables that neither has changed.
    Table(Arc<Table>),
}

#[derive(Clone, Debug)]
pub(crate) struct Entry {
    pub key: Text,
    pub node: Node,
}

/// Entries in the order of the file, by their folded keys.
pub(crate) type Table = IndexMap<String, Entry>;

impl Node {
    pub fn table(&self) -> Option<&Table> {
        match &self.value {
            Value::Table(table) => Some(table),
            _ => None,
        }
    }

    pub fn table_mut(&mut self) -> Option<&mut Table> {
        match &mut self.value {
            Value::Table(table) => Some(Arc::make_mut(table)),
            _ => None,
        }
    }

    /// The value alone, without places or comments, and with folded keys, so that equal means alike.
    pub fn to_json(&self) -> Json {
        self.json(Spelling::Folded)
    }

    /// The value as its writer would know it.
    pub fn as_typed(&self) -> Json {
        self.json(Spelling::Typed)
    }

    fn json(&self, spelling: Spelling) -> Json {
        match &self.value {
            Value::Text(text) => text.as_str().into(),
            Value::Whole(whole) => {
                serde_json::Number::from_i128(*whole).map_or(Json::Null, Json::from)
            }
            Value::Fraction(fraction) => (*fraction).into(),
            Value::Flag(flag) => (*flag).into(),
            Value::List(nodes) => nodes.iter().map(|node| node.json(spelling)).collect(),
            Value::Table(table) => spelling.table(table),
        }
    }
}

#[derive(Clone, Copy)]
enum Spelling {
    Folded,
    Typed,
}

impl Spelling {
    fn table(self, table: &Table) -> Json {
        let pairs = table.iter().map(|(folded, entry)| match self {
            Self::Folded if entry.key.text.contains('(') => {
                (fold(&entry.key.text), entry.node.json(self))
            }
            Self::Folded => (folded.clone(), entry.node.json(self)),
            Self::Typed => (entry.key.text.clone(), entry.node.json(self)),
        });
        pairs.collect()
    }
}

pub(crate) fn table_to_json(table: &Table) -> Json {
    Spelling::Folded.table(table)
}

/// The node at a path of folded keys.
pub(crate) fn lookup<'a>(table: &'a Table, path: &[&str]) -> Option<&'a Node> {
    let (first, rest) = path.split_first()?;
    let node = &table.get(*first)?.node;
    if rest.is_empty() { Some(node) } else { lookup(node.table()?, rest) }
}

/// Lays `over` on `under`, key by key. Only tables merge; a list is replaced whole.
pub(crate) fn merge(under: &mut Table, over: Table) {
    for (key, entry) in over {
        let Some(old) = under.get_mut(&key) else {
            under.insert(key, entry);
            continue;
        };
        old.take_arguments(&entry.key, &key);
        match (&mut old.node.value, entry.node.value) {
            (Value::Table(under), Value::Table(over)) => {
                merge(Arc::make_mut(under), Arc::unwrap_or_clone(over))
            }
            (_, value) => old.node = Node { value, place: entry.node.place },
        }
    }
}
