//! TOML as a tree in which every key and value knows its place, and keys match in any case.

mod include;
mod overrides;

use std::sync::Arc;

use indexmap::IndexMap;
use serde_json::Value as Json;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use crate::names::fold;
use crate::place::Text;
use crate::{Place, Problem, Problems, Source};
pub(crate) use include::with_includes;
pub use overrides::Override;
pub(crate) use overrides::split_outside_quotes;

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
    Table(Table),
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

    /// The value alone, without places or comments.
    pub fn to_json(&self) -> Json {
        match &self.value {
            Value::Text(text) => text.as_str().into(),
            Value::Whole(whole) => {
                serde_json::Number::from_i128(*whole).map_or(Json::Null, Json::from)
            }
            Value::Fraction(fraction) => (*fraction).into(),
            Value::Flag(flag) => (*flag).into(),
            Value::List(nodes) => nodes.iter().map(Node::to_json).collect(),
            Value::Table(table) => table_to_json(table),
        }
    }
}

pub(crate) fn table_to_json(table: &Table) -> Json {
    table.iter().map(|(key, entry)| (key.clone(), entry.node.to_json())).collect()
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
        match (&mut old.node.value, entry.node.value) {
            (Value::Table(under), Value::Table(over)) => merge(under, over),
            (_, value) => old.node = Node { value, place: entry.node.place },
        }
    }
}

pub(crate) fn parse(source: &Arc<Source>) -> Result<Table, Problems> {
    let mut converter = Converter { source, offset: 0, problems: Problems::default() };
    let (table, errors) = DeTable::parse_recoverable(&source.text);
    for error in &errors {
        let place = Place::new(source, error.span().unwrap_or_default());
        let fix =
            "this must be TOML: `key = value`, with text in straight quotes and each key once";
        converter.problems.push(Problem::at(&place, error.message()).fix(fix));
    }
    let table = if errors.is_empty() { converter.table(table.into_inner()) } else { Table::new() };
    converter.problems.or(table)
}

/// Reads the text at `place` as a TOML value, or else as a bare string.
fn parse_value(place: &Place) -> Node {
    let mut converter = Converter {
        source: &place.source,
        offset: place.span.start,
        problems: Problems::default(),
    };
    let node = DeValue::parse(place.text()).ok().map(|value| converter.node(value));
    let bare = || Node { value: Value::Text(place.text().to_owned()), place: place.clone() };
    node.filter(|_| converter.problems.as_slice().is_empty()).unwrap_or_else(bare)
}

struct Converter<'a> {
    source: &'a Arc<Source>,
    /// Where in the source the parsed text began.
    offset: usize,
    problems: Problems,
}

impl Converter<'_> {
    fn place<T>(&self, spanned: &Spanned<T>) -> Place {
        let span = spanned.span();
        Place::new(self.source, self.offset + span.start..self.offset + span.end)
    }

    fn table(&mut self, parsed: DeTable<'_>) -> Table {
        let mut table = Table::new();
        for (key, value) in parsed {
            let key = Text { place: self.place(&key), text: key.into_inner().into_owned() };
            let folded = fold(&key.text);
            if let Some(first) = table.get(&folded) {
                let cause = format!("`{}` is `{}` again", key.text, first.key.text);
                let fix = "keys match in any letter case: keep one spelling, or rename one";
                self.problems.push(Problem::at(&key.place, cause).fix(fix));
            } else {
                table.insert(folded, Entry { key, node: self.node(value) });
            }
        }
        // The parser may list a table where it was closed, not where it was first named.
        table.sort_by_key(|_, entry| entry.key.place.span.start);
        table
    }

    fn node(&mut self, parsed: Spanned<DeValue<'_>>) -> Node {
        let place = self.place(&parsed);
        let value = match parsed.into_inner() {
            DeValue::String(text) => Value::Text(text.into_owned()),
            DeValue::Integer(whole) => Value::Whole(
                i128::from_str_radix(whole.as_str(), whole.radix()).unwrap_or(i128::MAX),
            ),
            DeValue::Float(fraction) => {
                Value::Fraction(fraction.as_str().parse().unwrap_or(f64::NAN))
            }
            DeValue::Boolean(flag) => Value::Flag(flag),
            DeValue::Datetime(date) => Value::Text(date.to_string()),
            DeValue::Array(list) => {
                Value::List(list.into_iter().map(|item| self.node(item)).collect())
            }
            DeValue::Table(table) => Value::Table(self.table(table)),
        };
        Node { value, place }
    }
}
