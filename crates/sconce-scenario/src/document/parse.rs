//! From text to the tree, with every error that one reading can find.

use std::sync::Arc;

use toml::Spanned;
use toml::de::{DeTable, DeValue};
use toml_parser::lexer::{Token, TokenKind};

use super::routines::file_routines;
use super::{Entry, Node, Table, Value, merge};
use crate::keys::read_file;
use crate::names::fold;
use crate::place::Text;
use crate::problem::LONGEST_LINE;
use crate::typography::{plain, plain_character};
use crate::{Place, Problem, Problems, Source, ensure_memory};

/// A key repeated in another letter case goes to `repeats`, since the rest can still be judged.
pub(crate) fn parse(source: &Arc<Source>, repeats: &mut Problems) -> Result<Table, Problems> {
    ensure_memory(memory_to_parse(&source.text), || format!("reading `{}`", source.name)).map_err(
        |problem| problem.fix("put many players in a roster, or in a group with `count`"),
    )?;
    let mut problems = Problems::default();
    let (table, errors) = DeTable::parse_recoverable(&source.text);
    if !errors.is_empty()
        && let Some(text) = with_plain_signs(&source.text)
    {
        drop(table);
        return parse(&Source::stored(&source.name, text, source.is_of_format_2), repeats);
    }
    let mut converter = Converter { source, offset: 0, repeats: Problems::default() };
    for error in errors.iter().take(Problems::MOST) {
        problems.push(syntax_problem(source, error));
    }
    let mut table = converter.table(table.into_inner());
    file_routines(&mut table, repeats);
    repeats.append(converter.repeats);
    if !problems.as_slice().is_empty() {
        add_faulty_keys(&table, &mut problems);
    }
    problems.or(table)
}

/// `text` with plain minus signs and spaces outside its strings and comments, if it had others.
fn with_plain_signs(text: &str) -> Option<String> {
    let mut repaired = String::with_capacity(text.len());
    for token in toml_parser::Source::new(text).lex() {
        let raw = &text[token.span().start()..token.span().end()];
        repaired.extend(raw.chars().map(|character| match plain_character(character) {
            plain @ ('-' | ' ') if token.kind() == TokenKind::Atom => plain,
            _ => character,
        }));
    }
    // Each change makes the text shorter.
    (repaired.len() < text.len()).then_some(repaired)
}

/// The parser keeps every token, and hundreds of bytes for each key, value or error.
fn memory_to_parse(text: &str) -> usize {
    const PER_BYTE: usize = 10;
    const PER_TOKEN: usize = 72;
    const PER_ITEM: usize = 240;
    let cost = |token: Token| match token.kind() {
        TokenKind::Whitespace | TokenKind::Newline | TokenKind::Comment => PER_TOKEN,
        _ => PER_ITEM,
    };
    let costs = toml_parser::Source::new(text).lex().map(cost);
    costs.fold(PER_BYTE * text.len(), usize::saturating_add)
}

fn syntax_problem(source: &Arc<Source>, error: &toml::de::Error) -> Problem {
    let place = Place::new(source, error.span().unwrap_or_default());
    let line = &source.text[place.line_span()];
    let line = &line[..line.floor_char_boundary(LONGEST_LINE)];
    let fix = match error.message() {
        message if message.contains("recursion") => {
            return Problem::at(&place, "this is past the limit on nesting in TOML")
                .fix("no key of a scenario lies more than five tables deep");
        }
        "duplicate key" => "give each key and each `[table]` once",
        _ if line.contains(['“', '”', '‘', '’']) => "use straight quotes",
        _ if line.contains('\\') => {
            "put text with a backslash in single quotes, like 'parts\\house.toml'"
        }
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
    read_file(table, &mut found);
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

/// Reads the text at `place` as a TOML value, if need be in its plain form, or else as a bare string.
pub(super) fn parse_value(place: &Place) -> Node {
    let plain = || Source::stored(&place.source.name, plain(place.text()), place.is_of_format_2());
    let in_plain_form = || toml_value(&Place::whole(&plain()));
    let bare = || Node { value: Value::Text(place.text().to_owned()), place: place.clone() };
    toml_value(place).or_else(in_plain_form).unwrap_or_else(bare)
}

fn toml_value(place: &Place) -> Option<Node> {
    let mut converter =
        Converter { source: &place.source, offset: place.span.start, repeats: Problems::default() };
    let node = converter.node(DeValue::parse(place.text()).ok()?);
    converter.repeats.as_slice().is_empty().then_some(node)
}

struct Converter<'a> {
    source: &'a Arc<Source>,
    /// Where in the source the parsed text began.
    offset: usize,
    repeats: Problems,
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
                self.repeats.push(Problem::at(&key.place, cause).fix(fix));
                merge(&mut table, Table::from([(folded, Entry { key, node: self.node(value) })]));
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
            DeValue::Table(table) => Value::Table(self.table(table).into()),
        };
        Node { value, place }
    }
}
