//! A sum of floats without rounding, which is therefore the same in any order.

use num_bigint::BigInt;
use num_traits::ToPrimitive;
use num_traits::float::FloatCore;

/// A mantissa shifted by less than this, added twice in each of 10^12 trials, fits an `i128`.
const DIGIT_BITS: i32 = 32;
const MANTISSA_BITS: i32 = 53;
/// Every float, and every square of one, is a whole number of 2^-SCALE.
pub(super) const SCALE: u32 = 2_176;

/// Digits in base 2^32, as place and value, sorted and never carried. Few places are ever used.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct ExactSum(pub Vec<(u8, i128)>);

impl ExactSum {
    #[inline]
    pub fn add(&mut self, value: f64) {
        let (mantissa, exponent, sign) = value.integer_decode();
        if value != 0.0 {
            self.add_scaled(mantissa as i64 * i64::from(sign), exponent.into());
        }
    }

    #[inline]
    pub fn add_square(&mut self, value: f64) {
        let (mantissa, exponent, _) = value.integer_decode();
        let (square, exponent) = (u128::from(mantissa).pow(2), 2 * i32::from(exponent));
        if value != 0.0 {
            self.add_scaled((square % (1 << MANTISSA_BITS)) as i64, exponent);
            self.add_scaled((square >> MANTISSA_BITS) as i64, exponent + MANTISSA_BITS);
        }
    }

    #[inline]
    fn add_scaled(&mut self, mantissa: i64, exponent: i32) {
        let bit = exponent + SCALE as i32;
        self.add_digit((bit / DIGIT_BITS) as u8, i128::from(mantissa) << (bit % DIGIT_BITS));
    }

    #[inline]
    fn add_digit(&mut self, place: u8, value: i128) {
        let at = self.0.iter().take_while(|digit| digit.0 < place).count();
        match self.0.get_mut(at) {
            Some(digit) if digit.0 == place => digit.1 = digit.1.wrapping_add(value),
            _ => self.0.insert(at, (place, value)),
        }
    }

    pub fn merge(&mut self, other: &Self) {
        other.0.iter().for_each(|&(place, value)| self.add_digit(place, value));
    }

    pub fn subtract(&mut self, other: &Self) {
        other.0.iter().for_each(|&(place, value)| self.add_digit(place, value.wrapping_neg()));
    }

    /// The sum times 2^[`SCALE`].
    pub fn scaled(&self) -> BigInt {
        self.0
            .iter()
            .map(|&(place, value)| BigInt::from(value) << (i32::from(place) * DIGIT_BITS))
            .sum()
    }
}

/// `numerator / denominator / 2^scale`, as a mantissa and an even power of two.
pub(super) fn quotient(numerator: BigInt, denominator: u128, scale: u32) -> (f64, i32) {
    // Enough bits to round from, whatever the denominator.
    let excess = (numerator.bits() as i32 - 256) & !1;
    let numerator = if excess > 0 { numerator >> excess } else { numerator << -excess };
    ((numerator / denominator).to_f64().unwrap_or(f64::NAN), excess - scale as i32)
}

/// `mantissa * 2^exponent`, in steps that do not overflow before the result does.
pub(super) fn to_float(mantissa: f64, exponent: i32) -> f64 {
    mantissa * 2_f64.powi(exponent / 2) * 2_f64.powi(exponent - exponent / 2)
}
