//! An estimate, and how far luck may have moved it.

use serde::Serialize;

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

    /// How many trials would narrow this interval of `trials` to `error`, at the usual rate.
    pub(crate) fn trials_for(self, trials: u64, error: f64) -> f64 {
        trials as f64 * (self.half_width() / error).powi(2)
    }
}
