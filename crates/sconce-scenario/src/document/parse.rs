//! From text to the tree, with every error that one reading can find.

use std::sync::Arc;

use sconce_rules::grouped;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::{Entry, Node, Table, Value};
use crate::keys::{FileKeys, Keys};
use crate::names::fold;
use crate::place::Text;
use crate::{Place, Problem, Problems, Source};

pub(crate) fn parse(source: &Arc<Source>) -> Result<Table, Problems> {
    ensure_memory(source)?;
    let mut converter = Converter { source, offset: 0, problems: Problems::default() };
    let (table, errors) = DeTable::parse_recoverable(&source.text);
    for error in &errors {
        converter.problems.push(syntax_problem(source, error));
    }
    let table = converter.table(table.into_inner());
    let mut problems = converter.problems;
    if !problems.as_slice().is_empty() {
        add_faulty_keys(&table, &mut problems);
    }
    problems.or(table)
}

/// The parser needs hundreds of bytes for each value, and running out would abort the process.
fn ensure_memory(source: &Source) -> Result<(), Problem> {
    const PER_LINE: usize = 64;
    const PER_VALUE: usize = 400;
    let values = |line: &str| {
        let code = line.bytes().take_while(|&byte| byte != b'#');
        code.filter(|byte| matches!(byte, b',' | b'=' | b'[')).count()
    };
    let needed: usize = source.text.lines().map(|line| PER_LINE + PER_VALUE * values(line)).sum();
    std::hint::black_box(&mut Vec::<u8>::new()).try_reserve_exact(needed).map_err(|_| {
        let (name, mebibytes) = (&source.name, grouped(needed >> 20));
        Problem::new(format!(
            "reading `{name}` needs about {mebibytes} MiB, past the limit on memory"
        ))
        .fix("put many players in a roster, or in a group with `count`")
    })
}

fn syntax_problem(source: &Arc<Source>, error: &toml::de::Error) -> Problem {
    let place = Place::new(source, error.span().unwrap_or_default());
    let line = &source.text[place.line_span()];
    let fix = match error.message() {
        message if message.contains("recursion") => {
            return Problem::at(&place, "this is past the limit on nesting in TOML")
                .fix("no key of a scenario lies more than five tables deep");
        }
        "duplicate key" => "give each key and each `[table]` once",
        _ if line.contains(['“', '”', '‘', '’']) => "use straight quotes",
        _ if line.contains('\u{a0}') => "replace the no-break space on this line with a plain one",
        _ if line.trim_start().starts_with('[') => {
            "write a table like `[rooms.Hall]`, or `[rooms.\"Upper Hallway\"]` if the name has spaces"
        }
        _ => "this must be TOML: `key = value`, with text in quotes",
    };
    Problem::at(&place, error.message()).fix(fix)
}

/// Adds what is wrong with the keys and values of a file that `problems` keep from being built.
/// Its names cannot be judged, since their definitions may be what is missing.
pub(crate) fn add_faulty_keys(table: &Table, problems: &mut Problems) {
    let mut found = Problems::default();
    FileKeys::default().absorb(table, &mut found);
    // Nothing is added on a faulty line, or after a faulty header, whose keys go astray.
    let spoilt =
        problems.as_slice().iter().filter_map(|problem| problem.place.as_ref()).map(|place| {
            let line = place.line_span();
            let is_header = place.source.text[line.clone()].trim_start().starts_with('[');
            (Arc::clone(&place.source), line.start..=if is_header { usize::MAX } else { line.end })
        });
    let spoilt: Vec<_> = spoilt.collect();
    let is_sound = |place: &Place| {
        !spoilt.iter().any(|(source, span)| {
            Arc::ptr_eq(source, &place.source) && span.contains(&place.span.start)
        })
    };
    for problem in
        found.as_slice().iter().filter(|problem| problem.place.as_ref().is_some_and(is_sound))
    {
        problems.push(problem.clone());
    }
}

/// Reads the text at `place` as a TOML value, or else as a bare string.
pub(super) fn parse_value(place: &Place) -> Node {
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
        let mut table = Table::with_capacity(parsed.len());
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
