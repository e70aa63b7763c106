//! Tidy CSV.

use std::io::{self, Write};

use sconce_scenario::printable;
use serde_json::Value;

use crate::Report;

pub fn write(out: &mut dyn Write, report: &dyn Report) -> io::Result<()> {
    let (mut writer, mut written) = (csv::Writer::from_writer(out), Ok(()));
    report.rows(&mut |row| {
        if written.is_ok() {
            written = write_row(&mut writer, &row);
        }
    });
    written?;
    writer.flush()
}

pub(crate) fn write_row<'a>(
    writer: &mut csv::Writer<impl Write>,
    row: impl IntoIterator<Item = &'a Value>,
) -> io::Result<()> {
    writer.write_record(row.into_iter().map(cell)).map_err(|error| match error.into_kind() {
        csv::ErrorKind::Io(error) => error,
        other => io::Error::other(format!("{other:?}")),
    })
}

fn cell(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::Number(_) | Value::Bool(_) => value.to_string(),
        Value::String(text) => as_text(text),
        Value::Array(_) | Value::Object(_) => as_text(&value.to_string()),
    }
}

/// A spreadsheet would run text that starts like a formula, unless an apostrophe comes first.
/// Some take full-width signs for the plain ones, and some start a new cell at each semicolon.
fn as_text(text: &str) -> String {
    let guarded = |part: &str| {
        let start = part.trim_start_matches(|it: char| it.is_whitespace() || it == '"');
        let is_formula = start.starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
        format!("{}{}", if is_formula { "'" } else { "" }, printable(part))
    };
    text.split(';').map(guarded).collect::<Vec<_>>().join(";")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_part_of_a_cell_starts_a_formula() {
        assert_eq!(cell(&"＝1+1".into()), "'＝1+1");
        assert_eq!(cell(&"x;=1; \"@a;b".into()), "x;'=1;' \"@a;b");
        assert_eq!(cell(&vec!["a;-1"].into()), "[\"a;'-1\"]");
        assert_eq!(cell(&(-1).into()), "-1");
    }
}
