//! An estimate and its interval in words, with no more digits than the interval supports.

use sconce_lab::sim::Measured;
use sconce_lab::stats::Interval;

use crate::figures::{chance, fixed, rough};
use crate::page::{Bar, Point, Unit};

#[derive(Clone, Copy)]
pub(crate) struct Estimate {
    pub interval: Interval,
    pub is_chance: bool,
    /// Whether some trials gave no value.
    pub has_gaps: bool,
}

impl Estimate {
    pub fn new(interval: Interval, is_chance: bool) -> Self {
        Self { interval, is_chance, has_gaps: false }
    }

    /// A measure of a cell that has had so many `trials`.
    pub fn of(measured: &Measured, trials: u64) -> Self {
        let is_chance = matches!(measured, Measured::Flag(_));
        Self { interval: measured.interval(), is_chance, has_gaps: measured.values() < trials }
    }

    /// The paired change of a measure from the first cell, if this is the cell `cell`.
    pub fn of_change(measured: &Measured, cell: usize, trials: u64) -> Self {
        let has_gaps = measured.pairs() < trials;
        Self { interval: measured.difference(cell), has_gaps, ..Self::of(measured, trials) }
    }

    pub fn of_chance(interval: Interval) -> Self {
        Self::new(interval, true)
    }

    pub fn of_number(interval: Interval) -> Self {
        Self::new(interval, false)
    }

    pub fn at(point: &Point, unit: &Unit) -> Self {
        let [low, high] = point.band.unwrap_or([point.y; 2]);
        Self::new(Interval { estimate: point.y, low, high }, *unit == Unit::Chance)
    }

    pub fn unit(self, name: &str) -> Unit {
        if self.is_chance { Unit::Chance } else { Unit::Named(name.to_owned()) }
    }

    fn scale(self) -> f64 {
        if self.is_chance { 100.0 } else { 1.0 }
    }

    /// The place of the half-width's first digit, or of its second if the first is a 1.
    fn places(self) -> Option<i32> {
        let half_width = self.scale() * self.interval.half_width();
        (half_width > 0.0 && half_width.is_finite())
            .then(|| (-(half_width / 2.0).log10().floor() as i32).min(15))
    }

    fn figure(self, value: f64) -> String {
        match self.places() {
            _ if value.is_nan() => "none".to_owned(),
            places if self.is_chance => chance(value, places.unwrap_or(1).max(0) as usize),
            Some(places) => fixed(value, places),
            None => rough(value),
        }
    }

    /// What was never seen, or always, is given by its bound: the trials do not prove the rest.
    pub fn value(self) -> String {
        let Interval { estimate, low, high } = self.interval;
        match estimate {
            0.0 if self.is_chance && high > 0.0 => format!("under {}", self.figure(high)),
            1.0 if self.is_chance && low < 1.0 => {
                format!("over {}", self.figure(low).trim_start_matches("over "))
            }
            _ => self.figure(estimate),
        }
    }

    fn range_by(self, figure: impl Fn(f64) -> String) -> String {
        let Interval { estimate, low, high } = self.interval;
        match self.places() {
            Some(_) => format!("{} to {}", figure(low), figure(high)),
            None if estimate.is_nan() => "no trial gave a value".to_owned(),
            None if low == high && self.has_gaps => "same wherever it has a value".to_owned(),
            None if low == high => "same in every trial".to_owned(),
            None => "too few trials".to_owned(),
        }
    }

    pub fn range(self) -> String {
        self.range_by(|end| self.figure(end))
    }

    /// `58.1% (57.2% to 59.1%)`.
    pub fn in_full(self) -> String {
        match self.value() {
            bound if bound.starts_with(char::is_alphabetic) => bound,
            value => format!("{value} ({})", self.range()),
        }
    }

    /// As a difference, which for chances is in percentage points: `+2.1 (+1.7 to +2.5)`.
    pub fn change(self) -> String {
        let figure = |value: f64| match (self.scale() * value, self.places()) {
            (value, _) if value.is_nan() => "none".to_owned(),
            (value, Some(places)) => signed(fixed(value, places)),
            (value, None) => signed(rough(value)),
        };
        format!("{} ({})", figure(self.interval.estimate), self.range_by(figure))
    }

    fn band(self) -> Option<[f64; 2]> {
        self.places().map(|_| [self.interval.low, self.interval.high])
    }

    pub fn bar(self, label: impl Into<String>) -> Bar {
        let value = if self.interval.estimate.is_nan() { 0.0 } else { self.interval.estimate };
        Bar { label: label.into(), value, shown: self.value(), interval: self.band() }
    }

    pub fn point(self, x: f64) -> Point {
        Point { x, y: self.interval.estimate, band: self.band() }
    }
}

/// Puts a plus before a figure that is above zero.
pub(crate) fn signed(figure: String) -> String {
    let is_positive =
        !figure.starts_with('-') && figure.contains(|digit| ('1'..='9').contains(&digit));
    if is_positive { format!("+{figure}") } else { figure }
}

#[cfg(test)]
mod tests {
    use sconce_lab::stats::Proportion;

    use super::*;

    fn counted(count: u64, trials: u64) -> String {
        Estimate::of_chance(Proportion::of(count, trials).interval()).in_full()
    }

    #[test]
    fn digits_follow_the_interval() {
        assert_eq!(counted(58, 100), "58% (48% to 67%)");
        assert_eq!(counted(5_815, 10_000), "58.1% (57.2% to 59.1%)");
        assert_eq!(counted(581_456, 1_000_000), "58.15% (58.05% to 58.24%)");
        let wide = Interval { estimate: 12_345.6, low: 12_000.1, high: 12_691.1 };
        assert_eq!(Estimate::of_number(wide).in_full(), "12,300 (12,000 to 12,700)");
    }

    #[test]
    fn what_was_never_seen_shows_its_bound() {
        assert_eq!(counted(0, 1_000), "under 0.38%");
        assert_eq!(counted(1_000, 1_000), "over 99.62%");
        assert_eq!(counted(1, 1_000), "0.1% (0.02% to 0.6%)");
    }

    #[test]
    fn a_change_has_its_sign() {
        let change = Interval { estimate: 0.004, low: -0.001, high: 0.009 };
        assert_eq!(Estimate::of_chance(change).change(), "+0.4 (-0.1 to +0.9)");
    }
}
