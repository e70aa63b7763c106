//! Numbers as people type them, read without floating point.

/// The number `digits` × 10^`exponent`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Decimal {
    digits: i128,
    pub exponent: i32,
}

impl Decimal {
    /// Reads `2.5`, `-3`, `1_000`, `1e6` or `1M`.
    pub fn parse(text: &str) -> Option<Self> {
        let text = crate::plain(text.trim()).replace('_', "").to_ascii_lowercase();
        let (number, exponent) = match text.chars().last()? {
            'k' => (&text[..text.len() - 1], 3),
            'm' => (&text[..text.len() - 1], 6),
            'g' | 'b' => (&text[..text.len() - 1], 9),
            _ => match text.split_once('e') {
                Some((number, exponent)) => (number, i32::from(exponent.parse::<i16>().ok()?)),
                None => (text.as_str(), 0),
            },
        };
        let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
        if !fraction.bytes().all(|digit| digit.is_ascii_digit()) || fraction.len() > 30 {
            return None;
        }
        let digits = format!("{whole}{fraction}").parse().ok()?;
        Some(Self { digits, exponent: exponent - fraction.len() as i32 })
    }

    /// How many of 10^`exponent` this is, if a whole number of them.
    pub fn in_units(self, exponent: i32) -> Option<i128> {
        let scale = 10_i128.checked_pow(self.exponent.abs_diff(exponent))?;
        if self.exponent >= exponent {
            return self.digits.checked_mul(scale);
        }
        (self.digits % scale == 0).then(|| self.digits / scale)
    }
}

/// Reads a count typed as `1000000`, `1_000_000`, `1e6` or `1M`.
pub fn parse_count(text: &str) -> Option<u64> {
    Decimal::parse(text)?.in_units(0)?.try_into().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_read_in_every_spelling() {
        for text in ["1000000", "1_000_000", "1e6", "1M", "1000k", "0.001G", "1.0E6"] {
            assert_eq!(parse_count(text), Some(1_000_000), "{text}");
        }
        for text in ["", "M", "-1", "1.5", "1e400", "nan", "inf", "1e", "1.-5", "é"] {
            assert_eq!(parse_count(text), None, "{text}");
        }
    }
}
