//! Numbers, as scripts and expressions write them.

use std::ops::RangeInclusive;

use sconce_rules::grouped;

use super::cursor::{Cursor, DASHES, Word};
use crate::count::Decimal;
use crate::problem::brief;
use crate::{Problem, parse_count};

/// Reads `7.5` or `1M`, if a digit comes next.
pub(super) fn literal(cursor: &mut Cursor<'_>) -> Result<Option<f64>, Problem> {
    let (rest, mut previous) = (cursor.rest(), ' ');
    if !rest.strip_prefix('.').unwrap_or(rest).starts_with(|c: char| c.is_ascii_digit()) {
        return Ok(None);
    }
    let end = rest.find(|c: char| {
        let signs_exponent =
            matches!((std::mem::replace(&mut previous, c), c), ('e' | 'E', '+' | '-'));
        !(c.is_alphanumeric() || matches!(c, '.' | '_') || signs_exponent)
    });
    let number = &rest[..end.unwrap_or(rest.len())];
    let word = cursor.take(number.find("..").unwrap_or(number.len()));
    if let Some(problem) = misread(&word, cursor).filter(|_| !cursor.is_of_format_2()) {
        return Err(problem);
    }
    let counted = || parse_count(&word.text).map(|count| count as f64);
    let number = word.text.replace('_', "").parse::<f64>().ok().or_else(counted);
    let number = number.filter(|number| number.is_finite()).ok_or_else(|| {
        Problem::at(&word.place, format!("`{}` is not a finite number", brief(&word.text)))
            .fix("write it like 7, 7.5 or 2d6; a name that starts with a digit needs quotes")
    })?;
    Ok(Some(number))
}

/// The error for a number that people mean otherwise than its signs would have it.
fn misread(word: &Word, cursor: &Cursor<'_>) -> Option<Problem> {
    let refuse = |cause: String, fix: String| Some(Problem::at(&word.place, cause).fix(fix));
    let (text, rest, is_joined) = (brief(&word.text), cursor.rest(), cursor.start() == cursor.at);
    if let Some(group) = rest.strip_prefix(',').filter(|it| is_joined && it.starts_with('0'))
        && group.bytes().take_while(u8::is_ascii_digit).count() == 3
    {
        let fix = format!("write `{text}{}` without the comma", &group[..3]);
        return refuse(format!("`{text},{}` would be two numbers", &group[..3]), fix);
    }
    // `7%3`, `7 % 3` and `7 % -3` are remainders.
    let starts_operand =
        |text: &str| text.starts_with(|c: char| c.is_alphanumeric() || "(.'\"".contains(c));
    let after = rest.strip_prefix('%')?;
    let spaced = after.trim_start();
    let unsigned =
        spaced.strip_prefix(|c| c == '-' || c == '+' || DASHES.contains(&c)).unwrap_or(spaced);
    if starts_operand(if is_joined { after } else { unsigned }) {
        return None;
    }
    let share: f64 = format!("{text}e-2").parse().ok()?;
    refuse(
        format!("`{text}%` is not a percentage: `%` gives a remainder"),
        format!("write `{share}`; for a remainder, put a space on each side of `%`"),
    )
}

pub(super) fn count(
    cursor: &mut Cursor<'_>,
    what: &str,
    allowed: RangeInclusive<u64>,
) -> Result<u64, Problem> {
    let word = cursor.word(&format!("a {what}"))?;
    parse_count(&word.text).filter(|count| allowed.contains(count)).ok_or_else(|| {
        let (least, limit) = (allowed.start(), grouped(allowed.end()));
        Problem::at(&word.place, format!("`{}` cannot be a {what}", word.text))
            .fix(format!("give a whole number from {least} up to the limit of {limit}"))
    })
}

/// A value of `field` in its units, of which `parts` make one. One too large for any field becomes
/// `i64::MAX`, which the game refuses.
pub(super) fn units(cursor: &mut Cursor<'_>, field: &str, parts: i64) -> Result<i64, Problem> {
    let Word { text, place, .. } = cursor.word("a number")?;
    let number = Decimal::parse(&text.replace(DASHES, "-"));
    let tenths = number.and_then(|number| number.in_units(-1));
    match tenths.filter(|tenths| tenths % (10 / i128::from(parts)) == 0) {
        Some(tenths) => Ok((tenths / (10 / i128::from(parts))).try_into().unwrap_or(i64::MAX)),
        // A script may show that the referee cannot write such a number.
        None if number.is_some() && cursor.rest().starts_with("=>") => Ok(i64::MAX),
        None => {
            Err(Problem::at(&place, format!("`{field}` cannot be `{text}`")).fix(match parts {
                1 => "give a whole number",
                _ => "give a number in halves, like 7 or 7.5",
            }))
        }
    }
}
