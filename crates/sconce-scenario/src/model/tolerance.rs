//! Arithmetic that comes out as it does on paper, although floats cannot hold 0.1 or 1.15 (L3).

/// Small numbers this close are equal, so that 1.1 - 1 is 0.1.
pub const CLOSE: f64 = 1e-9;
/// The share of their size by which large numbers may differ. That covers the rounding of a few
/// products, and is less than a quotient of whole numbers up to 10¹⁵ can miss a whole number by.
pub const CLOSE_SHARE: f64 = 3.0 * f64::EPSILON;
/// No tolerance is wider, so whole numbers and halves stay apart.
pub const WIDEST_TOLERANCE: f64 = 0.25;

/// How far a number of this size may be from another, and still be equal to it.
#[inline(always)]
#[expect(clippy::manual_clamp, reason = "`clamp` would pass a NaN on")]
pub fn tolerance(size: f64) -> f64 {
    (size.abs() * CLOSE_SHARE).max(CLOSE).min(WIDEST_TOLERANCE)
}

/// The tolerance with which two numbers are compared.
#[inline(always)]
pub fn tolerance_between(left: f64, right: f64) -> f64 {
    tolerance(left.abs().max(right.abs()))
}

#[inline(always)]
pub fn floor_within(value: f64, tolerance: f64) -> f64 {
    (value + tolerance).floor()
}

#[inline(always)]
pub fn ceil_within(value: f64, tolerance: f64) -> f64 {
    // Adding 0 turns -0 into 0.
    (value - tolerance).ceil() + 0.0
}

/// An amount as a whole number of its units, of which `parts` make one. It is cut toward zero (L4).
#[inline]
pub fn in_units(amount: f64, parts: i64) -> i64 {
    let units = amount * parts as f64;
    (units + tolerance(units).copysign(units)) as i64
}

/// It has the sign of `divisor`, which is not 0.
#[inline(always)]
pub fn remainder(value: f64, divisor: f64) -> f64 {
    let quotient = value / divisor;
    let rest = value - divisor * floor_within(quotient, tolerance(quotient));
    if rest.abs() <= tolerance(value) {
        0.0
    } else if rest * divisor < 0.0 {
        rest + divisor
    } else {
        rest
    }
}

/// A quotient that is about to be rounded. 999,999,999 / 10⁹ is within the tolerance of 1 and yet
/// a whole unit short of it, so it is moved to where it rounds as it should.
#[inline(always)]
pub fn quotient_to_round(value: f64, divisor: f64) -> f64 {
    let quotient = value / divisor;
    let nearest = (quotient + 0.5).floor();
    let gap = quotient - nearest;
    if gap == 0.0 || gap.abs() > 2.0 * CLOSE || (value - nearest * divisor).abs() < 0.5 {
        quotient
    } else if gap < 0.0 {
        nearest - 0.25
    } else {
        nearest + 0.25
    }
}
