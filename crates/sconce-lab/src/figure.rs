//! A figure as it is typed in a flag.

use sconce_scenario::plain;

/// Reads a finite number, which may be a percentage.
pub fn parse_figure(text: &str) -> Option<f64> {
    let text = plain(text.trim());
    // Moving the exponent, and not dividing, makes `45%` the very number that `0.45` is.
    let number = match text.strip_suffix('%') {
        Some(percent) => format!("{}e-2", percent.trim_end()).parse(),
        None => text.parse::<f64>(),
    };
    number.ok().filter(|number| number.is_finite())
}
