//! The mean and the spread of some numbers.

use statrs::distribution::{ContinuousCDF, StudentsT};

use super::exact_sum::{ExactSum, SCALE, quotient, to_float};
use super::interval::{Interval, Z};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Moments {
    pub count: u64,
    pub(crate) sum: ExactSum,
    pub(crate) squares: ExactSum,
}

impl Moments {
    /// A value that does not exist is left out.
    #[inline]
    pub fn add(&mut self, value: f64) {
        if value.is_finite() {
            self.count += 1;
            self.sum.add(value);
            self.squares.add_square(value);
        }
    }

    pub fn merge(&mut self, other: &Self) {
        self.count = self.count.saturating_add(other.count);
        self.sum.merge(&other.sum);
        self.squares.merge(&other.squares);
    }

    /// What is left without a `part` of these values.
    pub(super) fn without(&self, part: &Self) -> Self {
        let mut rest = Self { count: self.count.saturating_sub(part.count), ..self.clone() };
        rest.sum.subtract(&part.sum);
        rest.squares.subtract(&part.squares);
        rest
    }

    pub fn mean(&self) -> f64 {
        if self.count == 0 {
            return f64::NAN;
        }
        let (mantissa, exponent) = quotient(self.sum.scaled(), self.count.into(), SCALE);
        to_float(mantissa, exponent)
    }

    /// The sample standard deviation. Exact sums keep it right for a small spread about 10^15.
    pub fn spread(&self) -> f64 {
        if self.count < 2 {
            return f64::NAN;
        }
        let scatter = ((self.squares.scaled() * self.count) << SCALE) - self.sum.scaled().pow(2);
        let pairs = u128::from(self.count) * u128::from(self.count - 1);
        let (mantissa, exponent) = quotient(scatter, pairs, 2 * SCALE);
        to_float(mantissa.sqrt(), exponent / 2)
    }

    pub fn interval(&self) -> Interval {
        mean_interval(self.mean(), self.spread(), self.count)
    }

    /// Whether the spread of these values, which lie in `range`, comes from many of them and not
    /// from a few rare ones.
    pub(super) fn is_steady(&self, [least, greatest]: [f64; 2]) -> bool {
        /// The scatter must be that of so many values as far out as the farthest.
        const FARTHEST_VALUES: f64 = 50.0;
        let farthest = (greatest - self.mean()).max(self.mean() - least);
        self.count as f64 * (self.spread() / farthest).powi(2) >= FARTHEST_VALUES
    }
}

/// The chance of a mean at least this far from 0, if the true mean were 0.
pub(super) fn mean_p_value(mean: f64, spread: f64, count: u64) -> f64 {
    let count = count as f64;
    let distance = mean.abs() * count.sqrt() / spread;
    match StudentsT::new(0.0, 1.0, count - 1.0) {
        // A few values can be equal by luck, so nothing is surer than their all sharing a sign.
        Ok(t) if distance > 0.0 => (2.0 * t.sf(distance)).max(0.5_f64.powf(count - 1.0)),
        _ => 1.0,
    }
}

/// Student's interval for the mean of `count` values.
pub(crate) fn mean_interval(mean: f64, spread: f64, count: u64) -> Interval {
    let reach = student(count as f64 - 1.0) * spread / (count as f64).sqrt();
    Interval { estimate: mean, low: mean - reach, high: mean + reach }
}

/// The 97.5% quantile of Student's t.
fn student(freedom: f64) -> f64 {
    if freedom < 500.0 {
        // Its last digits depend on the system's logarithm, and a result must be the same everywhere.
        return student_in_billionths(freedom).round() / 1e9;
    }
    // The series in 1/freedom is good to 1e-7 from here on, and far quicker.
    let second = (5.0 * Z.powi(5) + 16.0 * Z.powi(3) + 3.0 * Z) / 96.0;
    Z + (Z.powi(3) + Z) / (4.0 * freedom) + second / (freedom * freedom)
}

fn student_in_billionths(freedom: f64) -> f64 {
    1e9 * StudentsT::new(0.0, 1.0, freedom).map_or(f64::NAN, |t| t.inverse_cdf(0.975))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn moments(values: &[f64]) -> Moments {
        let mut moments = Moments::default();
        values.iter().for_each(|&value| moments.add(value));
        moments
    }

    #[test]
    fn nothing_is_lost_to_rounding() {
        assert_eq!(moments(&[1e300, 3.0, -1e300]).mean(), 1.0);
        assert_eq!(moments(&[1e15 - 1.0, 1e15, 1e15 + 1.0]).spread(), 1.0);
        assert_eq!(moments(&[0.1; 7]).interval(), Interval::exactly(0.1));
        assert_eq!(moments(&[0.0; 3]).interval(), Interval::exactly(0.0));
        assert_eq!(moments(&[f64::MAX, f64::MAX]).mean(), f64::MAX);
        assert_eq!(moments(&[-5e-324, f64::NAN]).mean(), -5e-324);
    }

    #[test]
    fn student_matches_the_tables() {
        for (freedom, quantile) in
            [(1.0, 12.706_205), (10.0, 2.228_139), (499.0, 1.964_729), (1000.0, 1.962_339)]
        {
            assert!((student(freedom) - quantile).abs() < 1e-5, "{freedom}");
        }
        assert!(moments(&[4.0]).interval().low.is_nan());
    }

    #[test]
    fn no_quantile_is_so_near_a_half_that_another_system_would_round_it_the_other_way() {
        for freedom in 1..500 {
            let fraction = student_in_billionths(freedom.into()).fract();
            assert!((fraction - 0.5).abs() > 3e-4, "{freedom}");
        }
    }
}
