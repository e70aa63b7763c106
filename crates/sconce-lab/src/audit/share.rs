//! The mean of values from 0 to 1, such as shares of a win.

use crate::stats::{Interval, wilson};

#[derive(Clone, Copy, Default)]
pub(super) struct Share {
    total: f64,
    pub count: u64,
}

impl Share {
    pub fn of(values: impl IntoIterator<Item = impl Into<f64>>) -> Self {
        let add = |all: Self, it: f64| Self { total: all.total + it, count: all.count + 1 };
        values.into_iter().map(Into::into).fold(Self::default(), add)
    }

    pub fn mean(self) -> f64 {
        self.total / self.count as f64
    }

    pub fn interval(self) -> Interval {
        self.widened(1.0)
    }

    /// No such values scatter more than those of 0 and 1, so Wilson's interval is safe for all.
    pub fn widened(self, factor: f64) -> Interval {
        wilson(self.total, self.count, factor)
    }
}

/// The share whose odds are `ratio` times those of `share`.
pub(super) fn at_odds(share: f64, ratio: f64) -> f64 {
    ratio * share / (1.0 + (ratio - 1.0) * share)
}
