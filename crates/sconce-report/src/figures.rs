//! Numbers in words, with no more digits than they deserve.

use sconce_rules::grouped;

/// A chance as a percentage with `places` decimals, or with more where it would otherwise look
/// impossible or certain without being so.
pub fn chance(chance: f64, places: usize) -> String {
    const MOST_PLACES: usize = 7;
    let nearest_end = 100.0 * chance.min(1.0 - chance);
    if nearest_end <= 0.0 {
        return if chance < 0.5 { "0%" } else { "100%" }.to_owned();
    }
    let needed = if nearest_end < 1.0 { (-nearest_end.log10()).ceil() as usize } else { 0 };
    match places.max(needed) {
        places if needed <= MOST_PLACES => format!("{:.places$}%", 100.0 * chance),
        _ if chance < 1e-102 => "under 1e-100%".to_owned(),
        _ if chance < 0.5 => format!("{:.1e}%", 100.0 * chance),
        _ => "over 99.9999999%".to_owned(),
    }
}

/// A number with `places` decimals. Below zero places, it is rounded to tens, hundreds and so on.
pub fn fixed(value: f64, places: i32) -> String {
    let scale = 10_f64.powi(-places.min(0));
    let rounded = if places < 0 { (value / scale).round() * scale } else { value };
    if rounded.abs() >= 1e18 {
        return format!("{rounded:.3e}");
    }
    let text = format!("{:.*}", places.max(0) as usize, rounded.abs());
    let sign =
        if rounded < 0.0 && text.contains(|digit| ('1'..='9').contains(&digit)) { "-" } else { "" };
    match text.split_once('.') {
        Some((whole, fraction)) => format!("{sign}{}.{fraction}", grouped(whole)),
        None => format!("{sign}{}", grouped(text)),
    }
}

/// A number to about four digits, without trailing zeros.
pub fn rough(value: f64) -> String {
    let places =
        if value == 0.0 { 0 } else { (3 - value.abs().log10().floor() as i32).clamp(0, 15) };
    let text = fixed(value, places);
    if places == 0 { text } else { text.trim_end_matches('0').trim_end_matches('.').to_owned() }
}

/// `1 trial`, `2,000 trials`.
pub fn counted(count: u64, noun: &str) -> String {
    format!("{} {noun}{}", grouped(count), if count == 1 { "" } else { "s" })
}

/// `a`, `a and b`, `a, b and c`.
pub fn in_a_list(items: &[impl AsRef<str>]) -> String {
    let items: Vec<&str> = items.iter().map(AsRef::as_ref).collect();
    match items.split_last() {
        Some((last, rest)) if !rest.is_empty() => format!("{} and {last}", rest.join(", ")),
        _ => items.concat(),
    }
}

/// `word` as a shell would take it.
pub fn shell_word(word: &str) -> String {
    let is_plain =
        !word.is_empty() && word.chars().all(|c| c.is_alphanumeric() || "-_=.,:/+@".contains(c));
    if is_plain { word.to_owned() } else { format!("'{}'", word.replace('\'', r"'\''")) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_impossible_and_the_certain_print_as_such() {
        assert_eq!(chance(0.0, 1), "0%");
        assert_eq!(chance(1.0, 1), "100%");
        assert_eq!(chance(0.581_456, 1), "58.1%");
        assert_eq!(chance(0.000_003, 1), "0.0003%");
        assert_eq!(chance(0.999_96, 1), "99.996%");
        assert_eq!(chance(0.996, 0), "99.6%");
        assert_eq!(chance(3e-20, 1), "3.0e-18%");
        assert_eq!(chance(1.0 - 1e-13, 1), "over 99.9999999%");
    }

    #[test]
    fn numbers_round_to_their_place() {
        assert_eq!(fixed(12_345.678, -2), "12,300");
        assert_eq!(fixed(-0.004, 2), "0.00");
        assert_eq!(rough(6.673_708), "6.674");
        assert_eq!(rough(7.5), "7.5");
        assert_eq!(rough(1200.0), "1,200");
    }
}
