//! A number beside its value in the same trials of the first cell.

use super::moments::Moments;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Pairs {
    /// Of the trials with a value in both cells: the changes, and the first cell's values.
    pub differences: Moments,
    pub firsts: Moments,
    /// The least and the greatest of the differences.
    pub range: Option<[f64; 2]>,
    /// The values of the trials that have one only here, and only in the first cell.
    pub unpaired: [Moments; 2],
}

impl Pairs {
    #[inline]
    pub fn add(&mut self, value: f64, first: f64) {
        if value.is_finite() && first.is_finite() {
            self.differences.add(value - first);
            self.firsts.add(first);
            self.widen([value - first + 0.0; 2]);
        } else {
            self.unpaired[0].add(value);
            self.unpaired[1].add(first);
        }
    }

    pub fn merge(&mut self, other: &Self) {
        self.differences.merge(&other.differences);
        self.firsts.merge(&other.firsts);
        self.unpaired.iter_mut().zip(&other.unpaired).for_each(|(sum, more)| sum.merge(more));
        other.range.into_iter().for_each(|range| self.widen(range));
    }

    #[inline]
    fn widen(&mut self, [low, high]: [f64; 2]) {
        let [least, greatest] = self.range.get_or_insert([low, high]);
        (*least, *greatest) = (least.min(low), greatest.max(high));
    }

    /// Whether each trial has a value in both cells or in neither.
    pub fn are_whole(&self) -> bool {
        self.unpaired.iter().all(|values| values.count == 0)
    }

    /// The mean of `own`, which is all the values here, less the first cell's mean. It is given as
    /// the mean, the spread and the count of a sample that would be as sure of it.
    pub fn change(&self, own: &Moments) -> (f64, f64, u64) {
        let Self { differences, firsts, unpaired, .. } = self;
        if self.are_whole() {
            return (differences.mean(), differences.spread(), differences.count);
        }
        let (mut first, seconds) = (firsts.clone(), own.without(&unpaired[0]));
        first.merge(&unpaired[1]);
        // The two means covary only through the trials that they share.
        let (pairs, variance) = (differences.count as f64, |it: &Moments| it.spread().powi(2));
        let within = (variance(firsts) + variance(&seconds) - variance(differences)) / 2.0;
        let between = (firsts.mean() - first.mean()) * (seconds.mean() - own.mean());
        let products = if pairs > 1.0 { (pairs - 1.0) * within + pairs * between } else { 0.0 };
        let [before, after] = [first.count as f64, own.count as f64];
        let error =
            variance(&first) / before + variance(own) / after - 2.0 * products / (before * after);
        let count = first.count.min(own.count);
        (own.mean() - first.mean(), (count as f64 * error.abs()).sqrt(), count)
    }

    pub fn is_of(&self, values: u64, trials: u64) -> bool {
        let (pairs, [here, there]) = (self.differences.count, &self.unpaired);
        pairs == self.firsts.count
            && pairs.saturating_add(here.count) <= values
            && pairs.saturating_add(there.count) <= trials
    }
}
