//! How often something is true.

use statrs::distribution::{Binomial, DiscreteCDF};

use super::interval::{Interval, Z};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Proportion {
    pub trials: u64,
    pub count: u64,
    /// Trials in which it is true here and false in the first cell.
    pub(crate) gained: u64,
    /// Trials in which it is false here and true in the first cell.
    pub(crate) lost: u64,
}

impl Proportion {
    #[inline(always)]
    pub fn add(&mut self, holds: bool, in_first_cell: bool) {
        self.trials += 1;
        self.count += u64::from(holds);
        self.gained += u64::from(holds & !in_first_cell);
        self.lost += u64::from(!holds & in_first_cell);
    }

    /// Counts that are paired with nothing.
    pub fn of(count: u64, trials: u64) -> Self {
        Self { trials, count, gained: 0, lost: 0 }
    }

    pub fn merge(&mut self, other: &Self) {
        self.trials += other.trials;
        self.count += other.count;
        self.gained += other.gained;
        self.lost += other.lost;
    }

    /// Wilson's score interval, which stays honest at 0 and at all of the trials.
    pub fn interval(&self) -> Interval {
        let (count, trials) = (self.count as f64, self.trials as f64);
        let centre = (count + Z * Z / 2.0) / (trials + Z * Z);
        let reach = Z * (count * (trials - count) / trials + Z * Z / 4.0).sqrt() / (trials + Z * Z);
        Interval {
            estimate: count / trials,
            low: if self.count == 0 { 0.0 } else { centre - reach },
            high: if self.count == self.trials { 1.0 } else { centre + reach },
        }
    }

    /// The paired change from the first cell, by Bonett and Price's adjusted Wald interval. It has
    /// a width even if no trial has differed yet.
    pub fn difference(&self) -> Interval {
        let trials = self.trials as f64;
        let [gained, lost] =
            [self.gained, self.lost].map(|count| (count as f64 + 1.0) / (trials + 2.0));
        let reach = Z * ((gained + lost - (gained - lost).powi(2)) / (trials + 2.0)).sqrt();
        Interval {
            estimate: (self.gained as f64 - self.lost as f64) / trials,
            low: (gained - lost - reach).max(-1.0),
            high: (gained - lost + reach).min(1.0),
        }
    }

    /// McNemar's exact test: the chance that the trials which differ from the first cell would
    /// be split so unevenly, if each were as likely to go either way.
    pub fn p_value(&self) -> f64 {
        let split = Binomial::new(0.5, self.gained + self.lost).expect("a half is a chance");
        (2.0 * split.cdf(self.gained.min(self.lost))).min(1.0)
    }

    /// About how many trials would narrow both intervals to `error`.
    pub fn trials_for(&self, error: f64) -> f64 {
        // While all trials agree, an interval narrows with their number, not with its root.
        let project = |interval: Interval, all_agree: bool| match all_agree {
            true => self.trials as f64 * interval.half_width() / error,
            false => interval.trials_for(self.trials, error),
        };
        let own = project(self.interval(), self.count == 0 || self.count == self.trials);
        own.max(project(self.difference(), self.gained + self.lost == 0))
    }

    pub(crate) fn is_of(&self, trials: u64) -> bool {
        self.trials == trials
            && self.count <= trials
            && self.gained.saturating_add(self.lost) <= trials
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The examples of Newcombe, "Two-sided confidence intervals for the single proportion".
    #[test]
    fn wilson_matches_published_values() {
        for (count, trials, low, high) in
            [(81, 263, 0.2553, 0.3662), (0, 20, 0.0, 0.1611), (1, 29, 0.0061, 0.1718)]
        {
            let interval = Proportion::of(count, trials).interval();
            assert!(
                (interval.low - low).abs() < 5e-5 && (interval.high - high).abs() < 5e-5,
                "{interval:?}"
            );
        }
    }
}
