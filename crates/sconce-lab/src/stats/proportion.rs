//! How often something is true.

use serde::{Deserialize, Serialize};
use statrs::distribution::{Binomial, ContinuousCDF, DiscreteCDF, Normal};

use super::interval::{Interval, Z};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Proportion {
    /// Those in which it has a value.
    pub trials: u64,
    pub count: u64,
    /// Trials in which it is true here and false in the first cell.
    pub(crate) gained: u64,
    /// Trials in which it is false here and true in the first cell.
    pub(crate) lost: u64,
    /// The trials with a value only here, and only in the first cell: the false and then the true.
    pub(crate) unpaired: [[u64; 2]; 2],
}

impl Proportion {
    #[inline(always)]
    pub fn add(&mut self, holds: bool, in_first_cell: bool) {
        self.trials += 1;
        self.count += u64::from(holds);
        self.gained += u64::from(holds & !in_first_cell);
        self.lost += u64::from(!holds & in_first_cell);
    }

    /// As [`Proportion::add`], where either may have no value.
    #[inline(always)]
    pub(crate) fn add_known(&mut self, holds: Option<bool>, in_first_cell: Option<bool>) {
        match (holds, in_first_cell) {
            (Some(holds), Some(first)) => self.add(holds, first),
            (Some(holds), None) => {
                self.add(holds, holds);
                self.unpaired[0][usize::from(holds)] += 1;
            }
            (None, Some(first)) => self.unpaired[1][usize::from(first)] += 1,
            (None, None) => {}
        }
    }

    /// Counts that are paired with nothing.
    pub fn of(count: u64, trials: u64) -> Self {
        Self { trials, count, ..Self::default() }
    }

    pub fn merge(&mut self, other: &Self) {
        self.trials += other.trials;
        self.count += other.count;
        self.gained += other.gained;
        self.lost += other.lost;
        let unpaired = self.unpaired.as_flattened_mut().iter_mut();
        unpaired.zip(other.unpaired.as_flattened()).for_each(|(sum, more)| *sum += more);
    }

    /// Whether each trial has a value in both cells or in neither.
    pub(crate) fn has_whole_pairs(&self) -> bool {
        self.unpaired == [[0; 2]; 2]
    }

    /// The trials with a value in both cells, and those of them that are true here.
    pub(crate) fn paired(&self) -> Self {
        let [false_here, true_here] = self.unpaired[0];
        Self::of(self.count - true_here, self.trials - false_here - true_here)
    }

    /// The counts of the first cell.
    pub(crate) fn first(&self) -> Self {
        let (paired, [false_there, true_there]) = (self.paired(), self.unpaired[1]);
        let count = paired.count + self.lost - self.gained + true_there;
        Self::of(count, paired.trials + false_there + true_there)
    }

    pub fn interval(&self) -> Interval {
        wilson(self.count as f64, self.trials, 1.0)
    }

    /// The paired change from the first cell, by Bonett and Price's adjusted Wald interval. It has
    /// a width even if no trial has differed yet.
    pub fn difference(&self) -> Interval {
        if !self.has_whole_pairs() || self.trials == 0 {
            return self.partly_paired_difference();
        }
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

    /// Newcombe's interval, which joins those of the two chances by their correlation.
    fn partly_paired_difference(&self) -> Interval {
        let (first, paired) = (self.first(), self.paired());
        let [before, after] = [first.interval(), self.interval()];
        let [both, here, there] =
            [paired.count - self.gained, paired.count, paired.count - self.gained + self.lost]
                .map(|count| count as f64);
        let (earlier, later) = (before.estimate, after.estimate);
        let products =
            both - earlier * here - later * there + earlier * later * paired.trials as f64;
        let scatter = |it: &Self| it.count as f64 * (1.0 - it.count as f64 / it.trials as f64);
        let scatters = (scatter(&first) * scatter(self)).sqrt();
        // Taking off a half keeps a width where hardly any trial has differed.
        let products = products - products.clamp(0.0, 0.5);
        let correlation = if scatters > 0.0 { products / scatters } else { 0.0 };
        let reach = |one: f64, other: f64| {
            (one * one + other * other - 2.0 * correlation * one * other).sqrt()
        };
        Interval {
            estimate: later - earlier,
            low: later - earlier - reach(later - after.low, before.high - earlier),
            high: later - earlier + reach(after.high - later, earlier - before.low),
        }
    }

    /// McNemar's exact test: the chance that the trials which differ from the first cell would
    /// be split so unevenly, if each were as likely to go either way.
    /// Where some trials have no pair, it is read from the interval.
    pub fn p_value(&self) -> f64 {
        if !self.has_whole_pairs() {
            let Interval { estimate, low, high } = self.difference();
            let distance = Z * estimate / (estimate - if estimate > 0.0 { low } else { high });
            return if distance > 0.0 { 2.0 * Normal::standard().sf(distance) } else { 1.0 };
        }
        let split = Binomial::new(0.5, self.gained + self.lost).expect("a half is a chance");
        (2.0 * split.cdf(self.gained.min(self.lost))).min(1.0)
    }

    /// About how many trials would narrow both intervals to `error`, if these came from `trials`.
    pub fn trials_for(&self, trials: u64, error: f64) -> f64 {
        // With this many values, any count up to 25 meets `error`. So whether a rare event has
        // been seen yet has no say in where a study stops, which would bias it.
        let fewest = trials as f64 / self.trials as f64 * 10.0 / error;
        let widths = [self.interval(), self.difference()].map(|it| it.trials_for(trials, error));
        match self.trials {
            0 => 10_000.0,
            // Until then, an interval narrows with the number of trials, not with its root.
            _ if fewest > trials as f64 && self.count.min(self.trials - self.count) < 25 => fewest,
            _ => widths.into_iter().fold(fewest, f64::max),
        }
    }

    pub(crate) fn is_of(&self, trials: u64) -> bool {
        let [[false_here, true_here], there] = self.unpaired.map(|it| it.map(u128::from));
        let [values, count, gained, lost] =
            [self.trials, self.count, self.gained, self.lost].map(u128::from);
        values + there[0] + there[1] <= trials.into()
            && true_here + gained <= count
            && count + false_here + lost <= values
    }
}

/// Wilson's score interval, which stays honest at 0 and at all of the trials.
pub(crate) fn wilson(count: f64, trials: u64, widening: f64) -> Interval {
    if trials == 0 {
        return Interval::exactly(f64::NAN);
    }
    let (trials, z) = (trials as f64, Z * widening);
    let centre = (count + z * z / 2.0) / (trials + z * z);
    let reach = z * (count * (trials - count) / trials + z * z / 4.0).sqrt() / (trials + z * z);
    Interval {
        estimate: count / trials,
        low: if count == 0.0 { 0.0 } else { centre - reach },
        high: if count == trials { 1.0 } else { centre + reach },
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
