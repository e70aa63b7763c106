//! `KEY=VALUE`, as `--set` and `--vary` give it.

use std::ops::Range;

use sconce_rules::limits;
use serde_json::Value as Json;

use super::routines::{file_by_name, name_in};
use super::{Entry, HOLDINGS, Node, ROUTINES, Table, Value, counted, merge, parse_value};
use crate::names::fold;
use crate::place::Text;
use crate::{Place, Problem, Problems, Source, plain};

/// What an override does with a table, if there is one at its key already.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Tables {
    /// As an include does. This is what users get.
    Merge,
    /// The overrides of a game of format 1 or 2 each hold the whole value of their key.
    Replace,
}

/// A new value for the key at a dotted path.
#[derive(Clone, Debug)]
pub struct Override {
    key: String,
    pub(crate) path: Vec<Text>,
    pub(crate) node: Node,
}

impl Override {
    /// Reads `KEY=VALUE`. Errors call it by the name of its `flag`.
    pub fn parse(flag: &str, text: &str) -> Result<Self, Problem> {
        Self::at(&Place::whole(&Source::new(flag, text)))
    }

    pub(crate) fn at(place: &Place) -> Result<Self, Problem> {
        let part = |span: Range<usize>| {
            let text = &place.text()[span.clone()];
            let start = place.span.start + span.end - text.trim_start().len();
            Place::new(&place.source, start..start + text.trim().len())
        };
        let text = place.text();
        let equals = split_outside_quotes(text, '=')[0].end;
        if text[equals..].trim_end().len() <= 1 {
            let cause = format!("`{text}` gives no value");
            return Err(Problem::at(place, cause).fix("write KEY=VALUE, like `rules.dice=2`"));
        }
        let segments = split_outside_quotes(&text[..equals], '.');
        if segments.len() > limits::NESTING {
            return Err(Problem::past_limit("parts in a key", limits::NESTING).placed(place));
        }
        let path = segments.into_iter().map(|span| {
            let place = part(span);
            let quoted =
                plain(place.text()).starts_with(['"', '\'']).then(|| parse_value(&place).value);
            match quoted {
                Some(Value::Text(text)) => Text { text, place },
                _ => Text { text: place.text().to_owned(), place },
            }
        });
        let node = parse_value(&part(equals + 1..text.len()));
        let mut set = Self { key: text[..equals].trim().to_owned(), path: path.collect(), node };
        let mut repeats = Problems::default();
        if set.path.len() == 1 && set.is_of_routines() {
            file_by_name(&mut set.node, &mut repeats);
        }
        repeats.as_slice().first().cloned().map_or(Ok(set), Err)
    }

    fn is_of_routines(&self) -> bool {
        ROUTINES.contains(&fold(&self.path[0].text).as_str())
    }

    pub(crate) fn of(Entry { key, node }: Entry) -> Self {
        Self { key: key.text.clone(), path: vec![key], node }
    }

    /// The dotted path, as it was typed.
    pub fn key(&self) -> &str {
        &self.key
    }

    pub fn segments(&self) -> impl Iterator<Item = &str> {
        self.path.iter().map(|segment| segment.text.as_str())
    }

    pub fn value(&self) -> Json {
        self.node.as_typed()
    }

    pub(crate) fn folded(&self) -> Vec<String> {
        let filed =
            |(at, key)| if at == 1 && self.is_of_routines() { name_in(key) } else { fold(key) };
        self.segments().enumerate().map(filed).collect()
    }

    /// Puts more keys in front of the path's segment `at`.
    pub(crate) fn insert(&mut self, at: usize, key: &str) {
        let place = self.path[at].place.clone();
        self.path.insert(at, Text { text: key.to_owned(), place });
    }

    /// An override for each key of the value, if that is a table.
    pub(crate) fn entries(&self) -> Option<impl Iterator<Item = Self>> {
        Some(self.node.table()?.values().map(|Entry { key, node }| Self {
            key: self.key.clone(),
            path: self.path.iter().chain([key]).cloned().collect(),
            node: node.clone(),
        }))
    }

    /// The same override, with each key that differs from one in `table` only in its typography
    /// spelt as it is there.
    pub(crate) fn spelt_as_in(mut self, table: &Table) -> Self {
        let mut table = Some(table);
        for key in &mut self.path {
            let Some(entry) = table.and_then(|table| find_key(table, &key.text)) else { break };
            if fold(&key.text) != fold(&entry.key.text) {
                key.text.clone_from(&entry.key.text);
            }
            table = entry.node.table();
        }
        self
    }

    /// The keys of a file that says only this.
    pub(crate) fn as_table(&self) -> Table {
        let mut table = Table::new();
        self.write(&mut table, Tables::Replace).expect("nothing is in its way");
        table
    }

    /// Writes the value, making the tables on the way to it.
    pub(crate) fn write(&self, mut table: &mut Table, tables: Tables) -> Result<(), Problem> {
        for (at, (key, folded)) in self.path.iter().zip(self.folded()).enumerate() {
            let holds_copies = at > 0 && HOLDINGS.contains(&folded.as_str());
            let empty = Node { value: Value::Table(Default::default()), place: key.place.clone() };
            let entry =
                table.entry(folded.clone()).or_insert(Entry { key: key.clone(), node: empty });
            entry.take_arguments(key, &folded);
            let node = &mut entry.node;
            if at + 1 == self.path.len() {
                match (node.table_mut(), self.node.table()) {
                    (Some(under), Some(over)) if tables == Tables::Merge && !under.is_empty() => {
                        merge(under, over.clone())
                    }
                    _ => *node = self.node.clone(),
                }
                break;
            }
            if holds_copies && let Some(counts) = counted(node) {
                node.value = Value::Table(counts.into());
            }
            let Some(inner) = node.table_mut() else {
                let cause = format!("`{}` is a value, with no keys inside it", key.text);
                return Err(Problem::at(&key.place, cause).fix("end the path there"));
            };
            table = inner;
        }
        Ok(())
    }
}

/// The entry for `key`, or else the only one whose key differs from it just in its typography.
pub(crate) fn find_key<'a>(table: &'a Table, key: &str) -> Option<&'a Entry> {
    let folded = fold(key);
    table.get(&folded).or_else(|| {
        let mut alike = table.iter().filter(|(known, _)| plain(known) == plain(&folded));
        alike.next().filter(|_| alike.next().is_none()).map(|(_, entry)| entry)
    })
}

/// The stretches of `text` between separators, leaving quotes and brackets whole.
pub(crate) fn split_outside_quotes(text: &str, separator: char) -> Vec<Range<usize>> {
    let (mut parts, mut start) = (Vec::new(), 0);
    let (mut quote, mut depth, mut previous) = (None, 0_usize, ' ');
    let mut characters = text.char_indices();
    while let Some((at, character)) = characters.next() {
        match (quote, character) {
            (Some('"'), '\\') => drop(characters.next()),
            (Some(close), _) if character == close => quote = None,
            (Some(_), _) => {}
            // An apostrophe inside a word, as in O'Brien, opens nothing.
            (None, '"' | '\'') if !previous.is_alphanumeric() => quote = Some(character),
            (None, '“') if text[at..].contains('”') => quote = Some('”'),
            (None, '‘') if text[at..].contains('’') => quote = Some('’'),
            (None, '[' | '{') => depth += 1,
            (None, ']' | '}') => depth = depth.saturating_sub(1),
            (None, _) if character == separator && depth == 0 => {
                parts.push(start..at);
                start = at + 1;
            }
            _ => {}
        }
        previous = character;
    }
    parts.push(start..text.len());
    parts
}
