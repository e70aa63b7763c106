//! Arithmetic on whole numbers in place of floats, wherever their ranges prove the answer the same.
//!
//! Each function gives `None` where it cannot. That is always so in the interpreter, which keeps to
//! the floats of `arithmetic.rs`, and so checks all of this in the tests of random games.

use sconce_rules::number::{Flag, Fraction, Int, Real, Word};

use super::expression::{Function, Operator};

/// The finest fraction of one that is kept as a whole number.
const MOST_PARTS: i64 = 16;
/// Floats hold every whole number up to this.
const EXACT: i64 = 1 << 53;
/// Up to this, a whole number is kept as one all the same, and rounded as a float would be.
const WHOLE: i64 = 1 << 62;
/// Up to this many units, a tolerance is less than one of them.
const PLAIN: i64 = 1 << 48;

fn is_within<W: Word>(units: Int<W>, bound: i64) -> bool {
    let [low, high] = units.range();
    -bound <= low && high <= bound
}

fn is_held<W: Word>(units: Int<W>, parts: i64) -> bool {
    is_within(units, if parts == 1 { WHOLE } else { EXACT })
}

fn real<W: Word>(units: Int<W>, parts: i64, exists: Flag<W>) -> Option<Real<W>> {
    let fits = parts <= MOST_PARTS && is_held(units, parts);
    fits.then(|| W::from_fraction(Fraction { units, parts, exists }))
}

/// The units of both over the same parts, those parts, and whether both exist.
fn alike<W: Word>(a: Fraction<W>, b: Fraction<W>) -> Option<([Int<W>; 2], i64, Flag<W>)> {
    let parts = a.parts.max(b.parts);
    let units = [a, b].map(|side| side.units * (parts / side.parts));
    units.iter().all(|&it| is_held(it, parts)).then_some((units, parts, a.exists & b.exists))
}

#[inline(always)]
pub fn operate<W: Word>(operator: Operator, left: Real<W>, right: Real<W>) -> Option<Real<W>> {
    let (left, right) = (W::fraction(left)?, W::fraction(right)?);
    let ([a, b], parts, exists) = alike(left, right)?;
    match operator {
        Operator::Add => real(a + b, parts, exists),
        Operator::Subtract => real(a - b, parts, exists),
        Operator::Min => real(a.min(b), parts, exists),
        Operator::Max => real(a.max(b), parts, exists),
        Operator::Multiply => real(left.units * right.units, left.parts * right.parts, exists),
        Operator::Divide | Operator::DivideToRound => {
            let divisor = right.units.known().filter(|&it| it > 0 && it.count_ones() == 1)?;
            real(left.units * right.parts, left.parts.checked_mul(divisor)?, exists)
        }
        Operator::Remainder if parts == 1 && b.range()[0] > 0 && is_within(a, EXACT / 2) => {
            let rest = (a - a / b * b).within(a.range()[0].clamp(-b.range()[1], 0), b.range()[1]);
            real(rest + rest.below(0).pick(b, 0), 1, exists)
        }
        _ => None,
    }
}

#[inline(always)]
pub fn compare<W: Word>(operator: Operator, left: Real<W>, right: Real<W>) -> Option<Flag<W>> {
    let ([a, b], parts, exists) = alike(W::fraction(left)?, W::fraction(right)?)?;
    (parts <= 2 || is_within(a, PLAIN) && is_within(b, PLAIN)).then_some(())?;
    let holds = match operator {
        Operator::Equal => a.is(b),
        Operator::Unequal => a.is_not(b),
        Operator::AtMost => a.at_most(b),
        Operator::AtLeast => a.at_least(b),
        Operator::Less => a.below(b),
        Operator::More => a.above(b),
        _ => return None,
    };
    Some(exists & holds)
}

#[inline(always)]
pub fn function<W: Word>(function: Function, value: Real<W>) -> Option<Real<W>> {
    let Fraction { units, parts, exists } = W::fraction(value)?;
    is_within(units, if parts <= 2 { EXACT / 4 } else { PLAIN }).then_some(())?;
    let down = |units: Int<W>| units >> parts.ilog2();
    match function {
        Function::Not => None,
        Function::Abs => real(units.abs(), parts, exists),
        Function::Floor | Function::FixedFloor => real(down(units), 1, exists),
        Function::Ceil => real(-down(-units), 1, exists),
        Function::Round => {
            let size = down(units.abs() + parts / 2);
            real(units.below(0).select(-size, size), 1, exists)
        }
        Function::FixedCut => real(units / parts, 1, exists),
    }
}

#[inline(always)]
pub fn in_units<W: Word>(amount: Real<W>, wanted: i64) -> Option<Int<W>> {
    let Fraction { units, parts, exists } = W::fraction(amount)?;
    let (is_whole, scaled) = (wanted % parts == 0, units * wanted);
    let cut = if is_whole { units * (wanted / parts) } else { scaled / parts };
    let is_same = if is_whole { is_held(cut, wanted) } else { is_within(scaled, PLAIN) };
    is_same.then(|| exists.pick(cut, 0))
}
