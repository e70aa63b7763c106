//! JSON that is safe to print.

use std::io::{self, Write};

use sconce_lab::stats::Interval;
use sconce_scenario::printable;
use serde::Serialize;
use serde_json::Value;
use serde_json::ser::{Formatter, Serializer};

use crate::Report;

/// The version of the JSON. Keys may be added within it.
pub const FORMAT: u32 = 1;

/// Also escapes the control characters that JSON would let through.
struct Printable;

impl Formatter for Printable {
    fn write_string_fragment<W: ?Sized + Write>(
        &mut self,
        out: &mut W,
        fragment: &str,
    ) -> io::Result<()> {
        if printable(fragment) == fragment {
            return out.write_all(fragment.as_bytes());
        }
        fragment.encode_utf16().try_for_each(|unit| match u8::try_from(unit) {
            Ok(byte @ b' '..=b'~') => out.write_all(&[byte]),
            _ => write!(out, "\\u{unit:04x}"),
        })
    }
}

/// Writes one value on one line.
pub fn line(out: &mut dyn Write, value: &impl Serialize) -> io::Result<()> {
    value.serialize(&mut Serializer::with_formatter(&mut *out, Printable))?;
    out.write_all(b"\n")
}

/// A whole number without a decimal point, and one that does not exist as null.
pub fn number(value: f64) -> Value {
    if value.fract() == 0.0 && value.abs() < 9e15 { (value as i64).into() } else { value.into() }
}

/// The estimate and its two ends, for a row of CSV.
pub(crate) fn interval_cells(interval: Interval) -> [Value; 3] {
    [interval.estimate, interval.low, interval.high].map(number)
}

/// What every result starts with.
#[derive(Serialize)]
pub(crate) struct Head {
    format: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    seed: Option<u64>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    partial: bool,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    warnings: Vec<String>,
}

impl Head {
    pub fn new(report: &dyn Report, seed: Option<u64>, is_partial: bool) -> Self {
        Self { format: FORMAT, seed, partial: is_partial, warnings: report.warnings() }
    }
}

/// An object that is made as it is written, since it may have millions of entries.
pub(crate) struct Entries<F>(pub F);

impl<F: Fn() -> I, I: Iterator<Item = (K, V)>, K: Serialize, V: Serialize> Serialize
    for Entries<F>
{
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0())
    }
}

/// A list that is made as it is written.
pub(crate) struct Items<F>(pub F);

impl<F: Fn() -> I, I: Iterator<Item: Serialize>> Serialize for Items<F> {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0())
    }
}
