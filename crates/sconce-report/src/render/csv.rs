//! Tidy CSV.

use std::io::{self, Write};

use sconce_scenario::printable;
use serde_json::Value;

use crate::Report;

pub fn write(out: &mut dyn Write, report: &dyn Report) -> io::Result<()> {
    let (mut writer, mut written) = (csv::Writer::from_writer(out), Ok(()));
    report.rows(&mut |row| {
        if written.is_ok() {
            written = writer.write_record(row.iter().map(cell));
        }
    });
    written.map_err(|error| match error.into_kind() {
        csv::ErrorKind::Io(error) => error,
        other => io::Error::other(format!("{other:?}")),
    })?;
    writer.flush()
}

/// A spreadsheet would run text that starts like a formula, unless an apostrophe comes first.
fn cell(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) if text.trim_start().starts_with(['=', '+', '-', '@']) => {
            format!("'{}", printable(text))
        }
        Value::String(text) => printable(text).into_owned(),
        other => printable(&other.to_string()).into_owned(),
    }
}
