//! An estimate, and how far luck may have moved it.

use serde::Serialize;
use statrs::distribution::{ContinuousCDF, StudentsT};

/// The normal quantile of 97.5%.
pub(super) const Z: f64 = 1.959_963_984_540_054;

/// An estimate with its 95% interval. What too few trials cannot give is NaN.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Interval {
    pub estimate: f64,
    pub low: f64,
    pub high: f64,
}

impl Interval {
    /// A value that is known.
    pub fn exactly(value: f64) -> Self {
        Self { estimate: value, low: value, high: value }
    }

    pub fn half_width(self) -> f64 {
        (self.high - self.low) / 2.0
    }

    pub fn covers(self, value: f64) -> bool {
        (self.low..=self.high).contains(&value)
    }

    /// Each end moved `factor` times as far from the estimate.
    pub(crate) fn widened(self, factor: f64) -> Self {
        let Self { estimate, low, high } = self;
        let [low, high] = [low, high].map(|end| estimate + factor * (end - estimate));
        Self { estimate, low, high }
    }

    /// How many trials would narrow this interval of `trials` to `error`, at the usual rate.
    pub(crate) fn trials_for(self, trials: u64, error: f64) -> f64 {
        trials as f64 * (self.half_width() / error).powi(2)
    }
}

/// How much wider `count` intervals, of so many `values` each, must be for all to hold together
/// in 95% of studies. This is Bonferroni's bound.
pub(crate) fn widening(count: u64, values: u64) -> f64 {
    let freedom = values.saturating_sub(1).clamp(1, 500) as f64;
    let t = StudentsT::new(0.0, 1.0, freedom).expect("there is some freedom");
    let factor = t.inverse_cdf(1.0 - 0.025 / count.max(1) as f64) / t.inverse_cdf(0.975);
    // Its last digits depend on the system's logarithm, and a result must be the same everywhere.
    (1e3 * factor).round() / 1e3
}
