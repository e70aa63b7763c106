//! From values to positions, with round numbers as ticks.

use std::fmt;

use maud::Render;

use crate::figures::{chance, fixed, rough};
use crate::page::Unit;

/// About as many steps as a phone has room to label.
const STEPS: f64 = 5.0;

/// A position, as a percentage of a plot's width or height.
#[derive(Clone, Copy)]
pub(super) struct Percent(pub f64);

impl Render for Percent {
    fn render_to(&self, out: &mut String) {
        *out += &format!("{self}%");
    }
}

/// The bare number, for paths.
impl fmt::Display for Percent {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{:.2}", self.0)
    }
}

pub(super) struct Axis {
    low: f64,
    high: f64,
    /// Each tick's value and label.
    pub ticks: Vec<(f64, String)>,
}

/// The least and the greatest of the finite values.
pub(super) fn extent(values: impl IntoIterator<Item = f64>) -> Option<[f64; 2]> {
    let finite = values.into_iter().filter(|value| value.is_finite());
    finite.map(|value| [value; 2]).reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])])
}

/// One value, for a tooltip or a key.
pub(super) fn worded(value: f64, unit: &Unit) -> String {
    match unit {
        Unit::Chance if (0.0..=1.0).contains(&value) => chance(value, 1),
        Unit::Chance => format!("{}%", rough(100.0 * value)),
        Unit::Named(_) => rough(value),
    }
}

/// The first `most` characters of a label that SVG cannot wrap.
pub(super) fn shortened(label: &str, most: usize) -> String {
    if label.chars().count() <= most {
        return label.to_owned();
    }
    label.chars().take(most - 1).chain(['…']).collect()
}

impl Axis {
    /// For results: widened to the round numbers on either side.
    pub fn around(extent: [f64; 2], unit: &Unit) -> Self {
        let is_chance = *unit == Unit::Chance;
        let [low, high] = match extent {
            _ if !is_point(extent) => extent,
            [value, _] if is_chance && (0.0..=1.0).contains(&value) => [0.0, 1.0],
            [0.0, _] => [0.0, 1.0],
            [value, _] => [value.min(0.0), value.max(0.0)],
        };
        let step = round_step((high - low) / STEPS);
        let ends = [(low / step + 1e-9).floor() * step, (high / step - 1e-9).ceil() * step];
        Self::stepped(ends, step, is_chance)
    }

    /// For inputs: exactly this stretch. With `whole`, no tick falls between two whole numbers.
    pub fn along(extent: [f64; 2], whole: bool) -> Self {
        let [low, high] = extent;
        if is_point(extent) {
            let room = low.abs().max(1.0);
            return Self { low: low - room, high: low + room, ticks: vec![(low, rough(low))] };
        }
        let step = round_step((high - low) / (STEPS + 2.0));
        Self::stepped(extent, if whole { step.max(1.0) } else { step }, false)
    }

    fn stepped([low, high]: [f64; 2], step: f64, is_chance: bool) -> Self {
        let (scale, suffix) = match low.abs().max(high.abs()) {
            _ if is_chance => (100.0, "%"),
            size if size >= 1e12 && step >= 1e11 => (1e-12, "T"),
            size if size >= 1e9 && step >= 1e8 => (1e-9, "B"),
            size if size >= 1e6 && step >= 1e5 => (1e-6, "M"),
            size if size >= 1e4 && step >= 1e3 => (1e-3, "k"),
            _ => (1.0, ""),
        };
        let places = (-((step * scale).log10() + 1e-9).floor()).max(0.0) as i32;
        let multiples = (low / step - 1e-6).ceil() as i64..=(high / step + 1e-6).floor() as i64;
        let tick = |multiple| match multiple as f64 * step {
            0.0 if !is_chance => (0.0, "0".to_owned()),
            value => (value, fixed(value * scale, places) + suffix),
        };
        Self { low, high, ticks: multiples.map(tick).collect() }
    }

    /// From the left.
    pub fn x(&self, value: f64) -> Percent {
        Percent(100.0 * ((value - self.low) / (self.high - self.low)).clamp(0.0, 1.0))
    }

    /// From the top.
    pub fn y(&self, value: f64) -> Percent {
        Percent(100.0 - self.x(value).0)
    }
}

/// Whether the ends differ by no more than rounding.
fn is_point([low, high]: [f64; 2]) -> bool {
    high - low <= (1e-9 * low.abs()).max(1e-15)
}

/// The first of 1, 2, 5, 10, 20… and their tenths that is at least `least`.
fn round_step(least: f64) -> f64 {
    let power = 10_f64.powf(least.log10().floor());
    let factor = [1.0, 2.0, 5.0].into_iter().find(|factor| factor * power >= least * (1.0 - 1e-9));
    factor.unwrap_or(10.0) * power
}

#[cfg(test)]
mod tests {
    use super::*;

    fn labels(axis: Axis) -> String {
        axis.ticks.into_iter().map(|tick| tick.1).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn ticks_are_round_and_cover_the_values() {
        let plain = Unit::Named(String::new());
        assert_eq!(labels(Axis::around([0.51, 0.68], &Unit::Chance)), "50% 55% 60% 65% 70%");
        assert_eq!(labels(Axis::around([-0.3, 0.3], &plain)), "-0.4 -0.2 0 0.2 0.4");
        assert_eq!(labels(Axis::around([0.0, 1.4e6], &plain)), "0 0.5M 1.0M 1.5M");
        assert_eq!(labels(Axis::along([1.0, 3.0], true)), "1 2 3");
    }

    #[test]
    fn a_single_value_still_gets_a_scale() {
        assert_eq!(labels(Axis::around([1.0; 2], &Unit::Chance)), "0% 20% 40% 60% 80% 100%");
        assert_eq!(labels(Axis::around([-3.0; 2], &Unit::Named(String::new()))), "-3 -2 -1 0");
        assert_eq!(Axis::along([7.0; 2], true).x(7.0).0, 50.0);
    }
}
