//! The cells of a roster, as the values that a scenario file would give.

use crate::document::{Entry, Node, Table, Value};
use crate::names::fold;
use crate::place::Text;
use crate::{Names, Place, Problem, plain};

pub(super) fn read(
    key: &str,
    cell: &str,
    place: Place,
    (things, decimal_mark): (&Names, char),
) -> Result<Node, Problem> {
    let value = match key {
        "room" | "policy" => Value::Text(cell.to_owned()),
        "abilities" | "talismans" | "statuses" => Value::Table(copies(cell, &place, things).into()),
        _ => number(cell, key.ends_with("health"), decimal_mark).ok_or_else(|| {
            let cause = format!("`{cell}` is ambiguous: its mark may part thousands or decimals");
            Problem::at(&place, cause).fix("format the column without a thousands separator")
        })?,
    };
    Ok(Node { value, place })
}

/// A number in any locale's spelling, other text as it is, and `None` if it is ambiguous.
///
/// One mark before three digits parts thousands, unless it could as well part decimals: where the
/// key `has_halves`, or where it is the file's `decimal_mark` and the decimals would all be 0.
fn number(cell: &str, has_halves: bool, decimal_mark: char) -> Option<Value> {
    if let Ok(whole) = cell.parse() {
        return Some(Value::Whole(whole));
    }
    let text = || Value::Text(cell.to_owned());
    // A leading apostrophe is a spreadsheet's sign that a number was typed as text.
    let digits = plain(cell);
    let digits = digits.trim_start_matches('\'');
    let is_mark = |c: char| matches!(c, '.' | ',' | '\'') || c.is_whitespace();
    let marks: Vec<char> = digits.chars().filter(|&c| is_mark(c)).collect();
    let mut groups: Vec<&str> = digits.split(is_mark).collect();
    let has_fraction = match marks[..] {
        [mark @ ('.' | ',')]
            if groups[1].len() == 3 && matches!(groups[0].parse(), Ok(-999..=-1 | 1..=999)) =>
        {
            if has_halves || mark == decimal_mark && groups[1] == "000" {
                return None;
            }
            false
        }
        ['.' | ','] => true,
        [first, .., last @ ('.' | ',')] => first != last,
        _ => false,
    };
    let fraction = if has_fraction { groups.pop() } else { None };
    if groups[1..].iter().any(|group| group.len() != 3) {
        return Some(text());
    }
    let plain = groups.concat() + &fraction.map(|digits| format!(".{digits}")).unwrap_or_default();
    Some(plain.parse().map_or_else(|_| text(), Value::Fraction))
}

/// Reads `Savage x2, Diplomacy` or `Savage; Savage; Diplomacy`.
fn copies(cell: &str, place: &Place, things: &Names) -> Table {
    let is_thing = |name: &str| things.find(name).is_some();
    let whole_cell = is_thing(cell);
    let items = cell.split(|c| !whole_cell && matches!(c, ',' | ';' | '|' | '\n')).map(str::trim);
    let mut table = Table::new();
    for item in items.filter(|item| !item.is_empty()) {
        let (name, count) = counted(item).filter(|_| !is_thing(item)).unwrap_or((item, 1));
        let entry = table.entry(fold(name)).or_insert_with(|| Entry {
            key: Text { text: name.to_owned(), place: place.clone() },
            node: Node { value: Value::Whole(0), place: place.clone() },
        });
        if let Value::Whole(copies) = &mut entry.node.value {
            *copies = copies.saturating_add(count);
        }
    }
    table
}

fn counted(item: &str) -> Option<(&str, i128)> {
    let stem = item.trim_end_matches(|c: char| c.is_ascii_digit());
    let count = item[stem.len()..].parse().ok()?;
    let stem = stem.trim_end();
    let name = (stem.strip_suffix(['=', ':', '*', '×'])).or_else(|| {
        stem.strip_suffix(['x', 'X']).filter(|name| name.ends_with(char::is_whitespace))
    })?;
    Some((name.trim_end(), count))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn value(cell: &str) -> Option<f64> {
        match number(cell, true, '.')? {
            Value::Whole(whole) => Some(whole as f64),
            Value::Fraction(fraction) => Some(fraction),
            _ => Some(f64::MIN),
        }
    }

    #[test]
    fn numbers_read_in_any_locale() {
        for cell in ["7.5", "7,5", "7,50", "'7.5", "7,5E+00"] {
            assert_eq!(value(cell), Some(7.5), "{cell}");
        }
        for cell in ["1,234,000", "1.234.000,00", "1 234 000", "1'234'000.0", "1.234E+06"] {
            assert_eq!(value(cell), Some(1_234_000.0), "{cell}");
        }
    }

    #[test]
    fn one_mark_before_three_digits_is_ambiguous_where_halves_fit() {
        assert_eq!(value("1,000"), None);
        assert_eq!(value("7.500"), None);
        assert_eq!(value("0.500"), Some(0.5));
    }

    #[test]
    fn stray_marks_make_no_number() {
        for cell in ["1 2", "1,2,3", "max", "1..5"] {
            assert_eq!(value(cell), Some(f64::MIN), "{cell}");
        }
    }
}
