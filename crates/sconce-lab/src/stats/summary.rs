//! Everything that is kept of a number over many trials.

use super::histogram::Histogram;
use super::interval::Interval;
use super::moments::{Moments, mean_interval, mean_p_value};
use super::pairs::Pairs;

/// A value, and the first trial that gave it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Extreme {
    pub value: f64,
    pub trial: u64,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Summary {
    /// Of the trials in which the number exists.
    pub moments: Moments,
    /// Empty in the first cell.
    pub(crate) pairs: Pairs,
    pub(crate) histogram: Histogram,
    /// The least and the greatest.
    pub extremes: Option<[Extreme; 2]>,
}

impl Summary {
    #[inline]
    pub fn add(&mut self, trial: u64, value: f64, in_first_cell: Option<f64>) {
        if let Some(first) = in_first_cell {
            self.pairs.add(value, first);
        }
        if !value.is_finite() {
            return;
        }
        // Adding 0 makes -0 into 0.
        let value = value + 0.0;
        self.moments.add(value);
        self.histogram.add(value);
        self.widen([Extreme { value, trial }; 2]);
    }

    pub fn merge(&mut self, other: &Self) {
        self.moments.merge(&other.moments);
        self.pairs.merge(&other.pairs);
        self.histogram.merge(&other.histogram);
        other.extremes.into_iter().for_each(|extremes| self.widen(extremes));
    }

    #[inline]
    fn widen(&mut self, [low, high]: [Extreme; 2]) {
        let [least, greatest] = self.extremes.get_or_insert([low, high]);
        if (low.value, low.trial) < (least.value, least.trial) {
            *least = low;
        }
        if (-high.value, high.trial) < (-greatest.value, greatest.trial) {
            *greatest = high;
        }
    }

    /// The mean here less the mean in the first cell.
    pub fn difference(&self) -> Interval {
        let (mean, spread, count) = self.pairs.change(&self.moments);
        mean_interval(mean, spread, count)
    }

    /// The chance of so large a difference, if there were none.
    pub(crate) fn p_value(&self) -> f64 {
        let (mean, spread, count) = self.pairs.change(&self.moments);
        mean_p_value(mean, spread, count)
    }

    /// About how many trials would narrow both intervals to `error`, if these came from `trials`.
    pub(crate) fn trials_for(&self, trials: u64, error: f64) -> f64 {
        // A spread from a handful of values is too unsure to stop on.
        const FEWEST_VALUES: f64 = 100.0;
        // A value that has seldom varied says little of how it might, and to stop on seeing it vary
        // would inflate it. By the rule of three, this many trials bound what is unseen by `error`.
        let unsteady = 10_000_f64.max(3.0 / error);
        let needs = |interval: Interval, values: &Moments, range: Option<[f64; 2]>| {
            let is_steady = range.is_some_and(|range| values.is_steady(range));
            interval.trials_for(trials, error).max(if is_steady { 0.0 } else { unsteady })
        };
        let range = self.extremes.map(|ends| ends.map(|end| end.value));
        let (own, pairs) = (self.moments.interval(), &self.pairs);
        let mut needed = needs(own, &self.moments, range);
        if own.half_width() > 0.0 {
            needed = needed.max(trials as f64 * FEWEST_VALUES / self.moments.count as f64);
        }
        if pairs.differences.count > 0 || !pairs.are_whole() {
            needed = needed.max(needs(self.difference(), &pairs.differences, pairs.range));
        }
        needed
    }

    /// Whether [`Summary::values`] has every value as it was, not rounded towards zero.
    pub fn is_exact(&self) -> bool {
        self.histogram.is_exact()
    }

    /// The values in order, each with its count.
    pub fn values(&self) -> impl Iterator<Item = (f64, u64)> {
        let [least, greatest] = self.extremes.map_or([0.0; 2], |ends| ends.map(|end| end.value));
        self.histogram.buckets().map(move |(value, count)| (value.max(least).min(greatest), count))
    }

    /// The least value that at least `percent` of the trials do not exceed.
    pub fn quantile(&self, percent: u64) -> f64 {
        let (rank, mut seen) = ((self.moments.count * percent).div_ceil(100), 0);
        let reached = self.values().find(|&(_, count)| {
            seen += count;
            seen >= rank
        });
        reached.map_or(f64::NAN, |(value, _)| value)
    }

    pub(crate) fn is_of(&self, trials: u64) -> bool {
        self.moments.count <= trials
            && self.pairs.is_of(self.moments.count, trials)
            && self.histogram.is_of(self.moments.count)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn summary(trials: impl Iterator<Item = u64>) -> Summary {
        let mut summary = Summary::default();
        trials.for_each(|trial| {
            summary.add(trial, (trial * 7_919 % 10_007) as f64 / 3.0 - 500.0, Some(0.1))
        });
        summary
    }

    #[test]
    fn the_order_and_the_cuts_do_not_show() {
        let mut merged = summary((9_000..30_000).rev());
        merged.merge(&summary(0..10));
        merged.merge(&summary(10..9_000));
        assert_eq!(merged, summary(0..30_000));
        assert_eq!(merged.extremes.unwrap()[0], Extreme { value: -500.0, trial: 0 });
    }

    #[test]
    fn memory_is_bounded_and_quantiles_stay_close() {
        let summary = summary(0..100_070);
        assert!(!summary.is_exact() && summary.values().count() <= 1_024);
        for (percent, exact) in [(5, -333.3), (50, 1_167.7), (95, 2_668.7)] {
            assert!((summary.quantile(percent) / exact - 1.0).abs() < 0.02, "{percent}");
        }
    }
}
