//! Arithmetic that comes out as it does on paper, although floats cannot hold 0.1 or 1.15 (L3).

use sconce_rules::number::{Flag, Int, Now, Real, Word};

use super::expression::{Function, Operator};
use super::narrowing;

/// Small numbers this close are equal, so that 1.1 - 1 is 0.1.
const CLOSE: f64 = 1e-9;
/// The share of their size by which large numbers may differ. That covers the rounding of a few
/// products, and is less than a quotient of whole numbers up to 10¹⁵ can miss a whole number by.
const CLOSE_SHARE: f64 = 3.0 * f64::EPSILON;
/// No tolerance is wider, so whole numbers and halves stay apart.
const WIDEST_TOLERANCE: f64 = 0.25;

impl Operator {
    /// Arithmetic on a value that does not exist has no value.
    #[inline(always)]
    pub fn of<W: Word>(self, left: Real<W>, right: Real<W>) -> Real<W> {
        if let Some(narrow) = narrowing::operate(self, left, right) {
            return narrow;
        }
        let unless_by_zero = |result: Real<W>| result.only_if(!right.is(0.0));
        match self {
            Self::Add => left + right,
            Self::Subtract => left - right,
            Self::Multiply => left * right,
            Self::Divide => unless_by_zero(left / right),
            Self::DivideToRound => unless_by_zero(quotient_to_round(left, right)),
            Self::Remainder => unless_by_zero(remainder(left, right)),
            Self::FixedRemainder => unless_by_zero(left - right * (left / right + CLOSE).floor()),
            Self::Min => least(left, right).only_if(left.exists()),
            Self::Max => greatest(left, right).only_if(left.exists()),
            Self::Or
            | Self::And
            | Self::Equal
            | Self::Unequal
            | Self::AtMost
            | Self::AtLeast
            | Self::Less
            | Self::More => self.holds_of(left, right).count().over(1),
        }
    }

    /// Whether it gives true or false.
    #[inline]
    pub fn is_test(self) -> bool {
        self <= Self::More
    }

    /// The answer of a [test](Self::is_test). Every comparison with a value that does not exist is false.
    #[inline(always)]
    pub fn holds_of<W: Word>(self, left: Real<W>, right: Real<W>) -> Flag<W> {
        if let Some(narrow) = narrowing::compare(self, left, right) {
            return narrow;
        }
        let (gap, close) = (left - right, tolerance(greatest(left.abs(), right.abs())));
        match self {
            Self::Or => is_true(left) | is_true(right),
            Self::And => is_true(left) & is_true(right),
            Self::Equal => gap.abs().at_most(close),
            Self::Unequal => gap.abs().above(close),
            Self::AtMost => gap.at_most(close),
            Self::AtLeast => (right - left).at_most(close),
            Self::Less => (right - left).above(close),
            Self::More => gap.above(close),
            _ => unreachable!("{self:?} is no test"),
        }
    }

    pub fn apply(self, left: f64, right: f64) -> f64 {
        self.of::<Now>(left.into(), right.into()).get()
    }
}

impl Function {
    /// A number that is equal to a whole one rounds as that one.
    #[inline(always)]
    pub fn of<W: Word>(self, value: Real<W>) -> Real<W> {
        // Adding 0 turns -0 into 0.
        let up = |close: Real<W>| (value - close).ceil() + 0.0;
        narrowing::function(self, value).unwrap_or_else(|| match self {
            Self::Not => (!is_true(value)).count().over(1),
            Self::Abs => value.abs(),
            Self::Floor => (value + tolerance(value)).floor(),
            Self::Ceil => up(tolerance(value)),
            Self::Round => (value.abs() + 0.5 + tolerance(value)).floor().copysign(value) + 0.0,
            Self::FixedFloor => (value + CLOSE).floor(),
            Self::FixedCut => value.below(0.0).select(up(CLOSE.into()), (value + CLOSE).floor()),
        })
    }

    pub fn apply(self, value: f64) -> f64 {
        self.of::<Now>(value.into()).get()
    }
}

#[inline(always)]
pub fn is_true<W: Word>(value: Real<W>) -> Flag<W> {
    narrowing::compare(Operator::Equal, value, 1.0.into()).unwrap_or_else(|| value.is(1.0))
}

#[inline(always)]
pub fn is_infinite<W: Word>(value: Real<W>) -> Flag<W> {
    W::fraction(value).map_or_else(|| value.abs().is(f64::INFINITY), |_| false.into())
}

/// The number of the player, room or thing that a value names. It is -1 for `none`, and for no value.
#[inline(always)]
pub fn named<W: Word>(value: Real<W>) -> Int<W> {
    match W::fraction(value).filter(|fraction| fraction.parts == 1) {
        Some(whole) => whole.exists.pick(whole.units.max(-1), -1),
        None => Real::from(0.0).at_most(value).pick(value.to_int(), -1).within(-1, 1 << 47),
    }
}

/// An amount as a whole number of its units, of which `parts` make one. It is cut toward zero (L4),
/// and is 0 if it does not exist.
#[inline(always)]
pub fn in_units<W: Word>(amount: Real<W>, parts: i64) -> Int<W> {
    narrowing::in_units(amount, parts).unwrap_or_else(|| {
        let units = amount * parts as f64;
        (units + tolerance(units).copysign(units)).to_int()
    })
}

/// The whole number that a value is equal to, and whether there is one. Beyond `most` there may be none.
#[inline(always)]
pub fn as_whole<W: Word>(value: Real<W>, most: i64) -> (Int<W>, Flag<W>) {
    match W::fraction(value).filter(|fraction| fraction.parts == 1) {
        Some(whole) => (whole.units, whole.exists),
        None => {
            let whole = in_units(value, 1).clamp(-most, most);
            (whole, Operator::Equal.holds_of(value, whole.over(1)))
        }
    }
}

/// It has no value if `right` has none.
#[inline(always)]
fn least<W: Word>(left: Real<W>, right: Real<W>) -> Real<W> {
    left.below(right).select(left, right)
}

#[inline(always)]
fn greatest<W: Word>(left: Real<W>, right: Real<W>) -> Real<W> {
    right.below(left).select(left, right)
}

/// How far a number of this size may be from another, and still be equal to it.
#[inline(always)]
fn tolerance<W: Word>(size: Real<W>) -> Real<W> {
    least(greatest(size.abs() * CLOSE_SHARE, CLOSE.into()), WIDEST_TOLERANCE.into())
}

/// It has the sign of `divisor`, which is not 0.
fn remainder<W: Word>(value: Real<W>, divisor: Real<W>) -> Real<W> {
    let quotient = value / divisor;
    let rest = value - divisor * (quotient + tolerance(quotient)).floor();
    let signed = (rest * divisor).below(0.0).select(rest + divisor, rest);
    rest.abs().at_most(tolerance(value)).select(0.0.into(), signed)
}

/// A quotient that is about to be rounded. 999,999,999 / 10⁹ is within the tolerance of 1 and yet
/// a whole unit short of it, so it is moved to where it rounds as it should.
fn quotient_to_round<W: Word>(value: Real<W>, divisor: Real<W>) -> Real<W> {
    let quotient = value / divisor;
    let nearest = (quotient + 0.5).floor();
    let gap = quotient - nearest;
    let rounds_rightly =
        gap.is(0.0) | gap.abs().above(2.0 * CLOSE) | (value - nearest * divisor).abs().below(0.5);
    rounds_rightly.select(quotient, nearest + Real::from(0.25).copysign(gap))
}
