//! A roster: a CSV of players, as a spreadsheet saves it.

mod cells;
mod changes;

use std::io::{Read, Take};
use std::sync::Arc;

use csv::{Reader, ReaderBuilder, StringRecord};
use hashbrown::HashMap;
use sconce_rules::{grouped, limits};

use crate::document::{Entry, Node, Value};
use crate::keys::{Keys, PlayerKeys};
use crate::place::Text;
use crate::problem::brief;
use crate::{Names, Place, Problem, Problems, Source};
pub(crate) use changes::{as_players, change, take_changes};

const DELIMITERS: [u8; 4] = [b',', b';', b'\t', b'|'];
/// How far down the header is looked for.
const TITLE_ROWS: usize = 100;
const NAME: &str = "name";

#[derive(Clone, Copy, PartialEq)]
enum Column {
    Key(&'static str),
    /// A place among the scenario's stats.
    Stat(usize),
    Unnamed,
    /// Its heading has had an error or a warning.
    LeftOut,
}

/// One player or group: a name, and the player keys that have a value.
pub(crate) struct Row {
    pub name: Text,
    pub values: Vec<(&'static str, Node)>,
    pub stats: Vec<Entry>,
}

/// The rows below the header.
pub(crate) struct Rows<'a> {
    source: &'a Arc<Source>,
    /// Each row gets a ration of bytes, or one open quote could swallow the whole file.
    reader: Reader<Take<&'a [u8]>>,
    record: StringRecord,
    header: StringRecord,
    columns: Vec<Column>,
    /// The names of the scenario's stats.
    stats: Vec<String>,
    /// The sum of the numbers so far under each key, by which a row of totals is known.
    sums: HashMap<&'static str, f64>,
    /// The row that a spreadsheet would show for `record`, and where it starts in the text.
    row: u64,
    start: usize,
    /// Whether the reading ended at a row past the limit.
    is_overlong: bool,
    /// The mark before decimals that usually goes with the delimiter.
    decimal_mark: char,
    /// One for each column that is left out.
    pub warnings: Vec<Problem>,
}

impl<'a> Rows<'a> {
    pub fn new(
        source: &'a Arc<Source>,
        stats: &Names,
        problems: &mut Problems,
    ) -> Result<Self, Problem> {
        let start = Place::new(source, 0..0);
        // The right delimiter is the one that shows the most known headings.
        let found = DELIMITERS
            .into_iter()
            .rev()
            .filter_map(|delimiter| Self::at_header(source, stats, delimiter));
        let Some(mut rows) = found.max_by_key(Self::known_headings) else {
            let mut first_lines = source.text.split('\n').take(TITLE_ROWS);
            if first_lines.any(|line| line.len() as u64 > limits::ROW_BYTES) {
                return Err(overlong(&start));
            }
            return Err(Problem::at(&start, "this roster has no `name` column")
                .fix("save it as CSV, with a header row like `name,strength,room`"));
        };
        let known = problems.as_slice().len();
        rows.header = rows.record.clone();
        (rows.columns, rows.warnings) = rows.read_header(problems);
        rows.claim(&mut problems.as_mut_slice()[known..]);
        Ok(rows)
    }

    fn at_header(source: &'a Arc<Source>, stats: &Names, delimiter: u8) -> Option<Self> {
        let mut builder = ReaderBuilder::new();
        builder.has_headers(false).flexible(true).delimiter(delimiter);
        let mut rows = Self {
            source,
            reader: builder.from_reader(source.text.as_bytes().take(0)),
            record: StringRecord::new(),
            header: StringRecord::new(),
            columns: Vec::new(),
            stats: stats.defined().map(str::to_owned).collect(),
            sums: HashMap::new(),
            row: 0,
            start: 0,
            is_overlong: false,
            decimal_mark: if delimiter == b';' { ',' } else { '.' },
            warnings: Vec::new(),
        };
        for _ in 0..TITLE_ROWS {
            if !rows.advance() {
                break;
            }
            if rows.record.iter().any(|cell| heading(cell) == NAME) {
                return Some(rows);
            }
        }
        None
    }

    /// How many players the lines below the header seem to hold, found without reading their cells.
    pub fn expected(&self) -> Result<usize, Problem> {
        let below = &self.source.text[self.reader.position().byte() as usize..];
        let lines = below.split('\n').filter(|line| line.contains(char::is_alphanumeric));
        let count = lines.take(limits::PLAYERS as usize + 1).count();
        if count as i64 > limits::PLAYERS {
            let problem = Problem::past_limit("players", limits::PLAYERS);
            return Err(problem.placed(&Place::new(self.source, 0..0)).fix("shorten the roster"));
        }
        Ok(count)
    }

    fn known_headings(&self) -> usize {
        let known = |cell: &&str| {
            PlayerKeys::words().any(|key| key == heading(cell)) || self.stat(cell).is_some()
        };
        self.record.iter().filter(known).count()
    }

    fn stat(&self, cell: &str) -> Option<Column> {
        self.stats.iter().position(|stat| heading(stat) == heading(cell)).map(Column::Stat)
    }

    fn advance(&mut self) -> bool {
        let from = self.reader.position().byte() as usize;
        // The text is valid and in memory, and rows may differ in length, so nothing can fail.
        self.reader.get_mut().set_limit(2 * limits::ROW_BYTES);
        let is_read = self.reader.read_record(&mut self.record).unwrap_or(false);
        self.is_overlong = self.reader.position().byte() - from as u64 > limits::ROW_BYTES;
        let rest = &self.source.text[from..];
        let empty_rows = rest.len() - rest.trim_start_matches('\n').len();
        self.start = from + empty_rows;
        self.row += 1 + empty_rows as u64;
        is_read && !self.is_overlong
    }

    /// Each cell of the present row, trimmed, with its place.
    fn cells(&self) -> impl Iterator<Item = (&str, Place)> {
        let (mut at, end) = (self.start, self.reader.position().byte() as usize);
        self.record.iter().map(move |cell| {
            let cell = trim(cell);
            let rest = self.source.text.get(at..end).unwrap_or("");
            let found = if rest.starts_with(cell) { Some(0) } else { rest.find(cell) };
            let start = at + found.unwrap_or(0);
            at = found.map_or(at, |_| start + cell.len() + 1);
            (cell, Place::new(self.source, start..start + cell.len()))
        })
    }

    fn read_header(&self, problems: &mut Problems) -> (Vec<Column>, Vec<Problem>) {
        let keys = || [NAME].into_iter().chain(PlayerKeys::words());
        let known =
            || self.stats.iter().map(String::as_str).chain(keys().map(|key| -> &str { key }));
        let (mut columns, mut warnings) = (Vec::new(), Vec::new());
        for (cell, place) in self.cells() {
            let key = keys().find(|key| *key == heading(cell));
            let column = match key.map(Column::Key).or(self.stat(cell)) {
                None if cell.is_empty() => Ok(Column::Unnamed),
                None if problems.is_full() || warnings.len() >= Problems::MOST => {
                    Ok(Column::LeftOut)
                }
                None => match known().find(|key| is_near(&heading(cell), &heading(key))) {
                    Some(near) => Err(Problem::at(&place, format!("unknown column `{cell}`")).fix(
                        format!("did you mean `{near}`? If not, give it a name that is less alike"),
                    )),
                    None => {
                        let cause = format!(
                            "the column `{}` is no key of a player, so it is left out",
                            brief(cell)
                        );
                        warnings.push(
                            Problem::at(&place, cause)
                                .fix("to read it, name it after a key or a stat"),
                        );
                        Ok(Column::LeftOut)
                    }
                },
                Some(column) if columns.contains(&column) => {
                    Err(Problem::at(&place, format!("the column `{cell}` appears twice"))
                        .fix("remove one"))
                }
                Some(column) => Ok(column),
            };
            columns.push(problems.note(column).unwrap_or(Column::LeftOut));
        }
        (columns, warnings)
    }

    /// The next row, which is `Some(None)` if it holds no player.
    pub fn next(&mut self, things: &Names, problems: &mut Problems) -> Option<Option<Row>> {
        if !self.advance() {
            if self.is_overlong {
                problems.push(overlong(&Place::new(self.source, self.start..self.start)));
            }
            return None;
        }
        // Joined exports repeat their header, and a roster pasted from a chat keeps its fence.
        if self.record == self.header || self.record.as_slice().trim() == "```" {
            return Some(None);
        }
        let (mut name, mut values, mut stats) = (None, Vec::new(), Vec::new());
        for (at, (cell, place)) in
            self.cells().enumerate().filter(|(_, (cell, _))| !cell.is_empty())
        {
            match self.columns.get(at).copied().unwrap_or(Column::Unnamed) {
                Column::Key(NAME) if cell.contains('\n') => problems.push(
                    Problem::at(&place, "this name runs over several lines")
                        .fix("close its quotation mark, or remove the line break"),
                ),
                Column::Key(NAME) => name = Some(Text { text: cell.to_owned(), place }),
                Column::Key(key) => {
                    let node =
                        problems.note(cells::read(key, cell, place, (things, self.decimal_mark)));
                    values.extend(node.map(|node| (key, node)));
                }
                Column::Stat(stat) => {
                    let key = Text { text: self.stats[stat].clone(), place: place.clone() };
                    let node =
                        problems.note(cells::read("", cell, place, (things, self.decimal_mark)));
                    stats.extend(node.map(|node| Entry { key, node }));
                }
                Column::Unnamed => problems.push(
                    Problem::at(&place, format!("`{cell}` is in a column without a heading"))
                        .fix("name the column or empty it; a cell with a comma in it needs quotes"),
                ),
                Column::LeftOut => {}
            }
        }
        if let (None, Some(first)) =
            (&name, values.first().map(|value| &value.1).or(stats.first().map(|stat| &stat.node)))
        {
            problems.push(
                Problem::at(&first.place, "this player has no name")
                    .fix("fill in `name`, or empty the row"),
            );
        }
        let row = name.map(|name| Row { name, values, stats });
        Some(row.and_then(|row| problems.note(self.unless_totals(row))))
    }

    fn unless_totals(&mut self, row: Row) -> Result<Row, Problem> {
        const LABELS: [&str; 5] = ["total", "totals", "grand total", "subtotal", "sum"];
        let label = row.name.text.trim_end_matches(':');
        let mut adds_up = !row.values.is_empty();
        for (key, node) in &row.values {
            let number = match node.value {
                Value::Whole(whole) => whole as f64,
                Value::Fraction(fraction) => fraction,
                _ => {
                    adds_up = false;
                    continue;
                }
            };
            let sum = self.sums.entry(key).or_default();
            adds_up &= *sum == number;
            *sum += number;
        }
        if adds_up && LABELS.iter().any(|known| known.eq_ignore_ascii_case(label)) {
            return Err(Problem::at(
                &row.name.place,
                "this looks like a row of totals, not a player",
            )
            .fix("remove the row, or rename the player"));
        }
        Ok(row)
    }

    /// Says of the problems in this file that they are in the present row.
    pub fn claim(&self, problems: &mut [Problem]) {
        for problem in problems {
            if problem.place.as_ref().is_some_and(|place| Arc::ptr_eq(&place.source, self.source)) {
                problem.cause = format!("row {}: {}", grouped(self.row), problem.cause);
            }
        }
    }
}

fn overlong(place: &Place) -> Problem {
    Problem::at(place, "a row is too long: the limit is 1 MiB")
        .fix("look for a quotation mark that is never closed, or for missing line ends")
}

fn trim(cell: &str) -> &str {
    let cell =
        cell.trim_matches(|c: char| c.is_whitespace() || matches!(c, '\u{200b}' | '\u{feff}'));
    // The CSV reader keeps the quotes of a cell that has a space before them.
    let unquoted = cell.strip_prefix('"').and_then(|cell| cell.strip_suffix('"'));
    unquoted.filter(|inner| !inner.contains('"')).map_or(cell, str::trim)
}

/// `Max Health` and `max-health` are `max_health`.
fn heading(cell: &str) -> String {
    let words =
        trim(cell).split(|c: char| c.is_whitespace() || c == '-').filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join("_").to_lowercase()
}

/// Whether a heading is likely a slip for `key`, its singular or an abbreviation of it.
fn is_near(heading: &str, key: &str) -> bool {
    let slips = if heading.len().min(key.len()) < 6 { 1 } else { 2 };
    let stem = heading.trim_end_matches(['.', ':', 'y']);
    stem.len() >= 3 && key.starts_with(stem)
        || heading.len().abs_diff(key.len()) <= 2 * slips
            && strsim::osa_distance(heading, key) <= slips
}
