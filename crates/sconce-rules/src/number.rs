//! Numbers that are worked out at once, or by code that is still being written.
//!
//! A rule does its sums on [`Int`], [`Flag`] and [`Real`], whatever [`Word`] lies under them. On
//! `i64` that gives the answer, and on the compiler's words it gives the code for the answer.

use std::ops::{Add, BitAnd, BitOr, BitXor, Div, Mul, Neg, Not, Shl, Shr, Sub};

/// How the 64 bits of a word are read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    Int,
    Flag,
    Real,
}

/// An operation on two words. One that needs a single word ignores the second.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Op {
    Add,
    Subtract,
    Multiply,
    /// Toward zero, by at least 1.
    Divide,
    Min,
    Max,
    And,
    Or,
    Xor,
    ShiftLeft,
    ShiftRight,
    Is,
    IsNot,
    Below,
    AtMost,
    Both,
    Either,
    Not,
    /// A flag as 0 or 1.
    Count,
    /// The place of the lowest bit that is set, or 64.
    LowestBit,
    /// The nearest whole number that a real can hold.
    AsInReal,
    ToReal,
    /// Toward zero. It stops at the ends of `i64`, and NaN gives 0.
    ToInt,
    Bits,
    FromBits,
    RealAdd,
    RealSubtract,
    RealMultiply,
    RealDivide,
    CopySign,
    Abs,
    Floor,
    Ceil,
    RealIs,
    RealBelow,
    RealAtMost,
}

impl Op {
    #[inline(always)]
    pub fn apply(self, a: i64, b: i64) -> i64 {
        let (x, y) = (f64::from_bits(a as u64), f64::from_bits(b as u64));
        let real = |value: f64| value.to_bits() as i64;
        match self {
            Self::Add => a.wrapping_add(b),
            Self::Subtract => a.wrapping_sub(b),
            Self::Multiply => a.wrapping_mul(b),
            Self::Divide => a / b.max(1),
            Self::Min => a.min(b),
            Self::Max => a.max(b),
            Self::And | Self::Both => a & b,
            Self::Or | Self::Either => a | b,
            Self::Xor => a ^ b,
            Self::ShiftLeft => a.wrapping_shl(b as u32),
            Self::ShiftRight => a.wrapping_shr(b as u32),
            Self::Is => (a == b).into(),
            Self::IsNot => (a != b).into(),
            Self::Below => (a < b).into(),
            Self::AtMost => (a <= b).into(),
            Self::Not => a ^ 1,
            Self::Count | Self::Bits | Self::FromBits => a,
            Self::LowestBit => a.trailing_zeros().into(),
            Self::AsInReal => a as f64 as i64,
            Self::ToReal => real(a as f64),
            Self::ToInt => x as i64,
            Self::RealAdd => real(x + y),
            Self::RealSubtract => real(x - y),
            Self::RealMultiply => real(x * y),
            Self::RealDivide => real(x / y),
            Self::CopySign => real(x.copysign(y)),
            Self::Abs => real(x.abs()),
            Self::Floor => real(x.floor()),
            Self::Ceil => real(x.ceil()),
            Self::RealIs => (x == y).into(),
            Self::RealBelow => (x < y).into(),
            Self::RealAtMost => (x <= y).into(),
        }
    }

    /// The kinds of what it takes and of what it gives.
    pub fn kinds(self) -> (Kind, Kind) {
        use Op::*;
        match self {
            Add | Subtract | Multiply | Divide | Min | Max | And | Or | Xor | ShiftLeft
            | ShiftRight | LowestBit | AsInReal => (Kind::Int, Kind::Int),
            Is | IsNot | Below | AtMost => (Kind::Int, Kind::Flag),
            Both | Either | Not => (Kind::Flag, Kind::Flag),
            Count => (Kind::Flag, Kind::Int),
            ToReal | FromBits => (Kind::Int, Kind::Real),
            ToInt | Bits => (Kind::Real, Kind::Int),
            RealAdd | RealSubtract | RealMultiply | RealDivide | CopySign | Abs | Floor | Ceil => {
                (Kind::Real, Kind::Real)
            }
            RealIs | RealBelow | RealAtMost => (Kind::Real, Kind::Flag),
        }
    }
}

pub trait Word: Copy {
    fn constant(bits: i64) -> Self;

    fn apply(op: Op, a: Self, b: Self) -> Self;

    fn select(kind: Kind, condition: Self, if_so: Self, if_not: Self) -> Self;

    /// Its bits, unless they will be known only when the code runs.
    fn known(self) -> Option<i64>;

    /// The least and the most that it can be.
    fn range(self) -> [i64; 2];

    /// The same word, of which the caller knows that it lies in `range`.
    fn within(self, range: [i64; 2]) -> Self;

    fn from_fraction(fraction: Fraction<Self>) -> Real<Self>;

    /// What a real was made from, where that would save working with it as a real.
    fn fraction(real: Real<Self>) -> Option<Fraction<Self>>;
}

/// A word that is worked out at once.
pub type Now = i64;

impl Word for Now {
    #[inline(always)]
    fn constant(bits: i64) -> Self {
        bits
    }

    #[inline(always)]
    fn apply(op: Op, a: Self, b: Self) -> Self {
        op.apply(a, b)
    }

    #[inline(always)]
    fn select(_: Kind, condition: Self, if_so: Self, if_not: Self) -> Self {
        if condition != 0 { if_so } else { if_not }
    }

    #[inline(always)]
    fn known(self) -> Option<i64> {
        Some(self)
    }

    #[inline(always)]
    fn range(self) -> [i64; 2] {
        [self, self]
    }

    #[inline(always)]
    fn within(self, [low, high]: [i64; 2]) -> Self {
        debug_assert!((low..=high).contains(&self), "{self} is not in {low}..={high}");
        self
    }

    #[inline(always)]
    fn from_fraction(Fraction { units, parts, exists }: Fraction<Self>) -> Real<Self> {
        exists.select(units.to_real() / parts as f64, f64::NAN.into())
    }

    #[inline(always)]
    fn fraction(_: Real<Self>) -> Option<Fraction<Self>> {
        None
    }
}

/// `units / parts`, or NaN unless it `exists`. `parts` is a power of two, and a real holds `units` exactly.
#[derive(Clone, Copy, Debug)]
pub struct Fraction<W> {
    pub units: Int<W>,
    pub parts: i64,
    pub exists: Flag<W>,
}

/// An [`Int`], a [`Flag`] or a [`Real`].
pub trait Number<W>: Copy {
    const KIND: Kind;

    fn of(word: W) -> Self;

    fn word(self) -> W;
}

macro_rules! numbers {
    ($($name:ident from $($plain:ty)*: $bits:expr;)*) => {$(
        #[derive(Clone, Copy, Debug)]
        pub struct $name<W>(W);

        impl<W: Word> Number<W> for $name<W> {
            const KIND: Kind = Kind::$name;

            #[inline(always)]
            fn of(word: W) -> Self {
                Self(word)
            }

            #[inline(always)]
            fn word(self) -> W {
                self.0
            }
        }

        $(impl<W: Word> From<$plain> for $name<W> {
            #[inline(always)]
            fn from(value: $plain) -> Self {
                Self(W::constant($bits(value)))
            }
        })*
    )*};
}

numbers! {
    Int from i64 i32 u32 usize: |value| value as i128 as i64;
    Flag from bool: i64::from;
    Real from f64: |value: f64| value.to_bits() as i64;
}

macro_rules! operators {
    ($($number:ident: $($trait:ident $method:ident $op:ident),*;)*) => {$($(
        impl<W: Word, R: Into<$number<W>>> $trait<R> for $number<W> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: R) -> Self {
                Self(W::apply(Op::$op, self.0, other.into().0))
            }
        }
    )*)*};
}

operators! {
    Int: Add add Add, Sub sub Subtract, Mul mul Multiply, Div div Divide, BitAnd bitand And,
        BitOr bitor Or, BitXor bitxor Xor, Shl shl ShiftLeft, Shr shr ShiftRight;
    Flag: BitAnd bitand Both, BitOr bitor Either;
    Real: Add add RealAdd, Sub sub RealSubtract, Mul mul RealMultiply, Div div RealDivide;
}

macro_rules! methods {
    ($($number:ident {
        $($binary:ident $op:ident -> $result:ident),*; $($unary:ident $only:ident -> $gives:ident),*
    })*) => {$(
        impl<W: Word> $number<W> {
            $(#[inline(always)]
            pub fn $binary(self, other: impl Into<Self>) -> $result<W> {
                $result(W::apply(Op::$op, self.0, other.into().0))
            })*

            $(#[inline(always)]
            pub fn $unary(self) -> $gives<W> {
                $gives(W::apply(Op::$only, self.0, W::constant(0)))
            })*
        }
    )*};
}

methods! {
    Int {
        min Min -> Int, max Max -> Int, is Is -> Flag, is_not IsNot -> Flag, below Below -> Flag,
        at_most AtMost -> Flag;
        lowest_bit LowestBit -> Int, to_real ToReal -> Real, as_bits_of_real FromBits -> Real
    }
    Flag { ; count Count -> Int }
    Real {
        copysign CopySign -> Real, is RealIs -> Flag, below RealBelow -> Flag,
        at_most RealAtMost -> Flag;
        abs Abs -> Real, floor Floor -> Real, ceil Ceil -> Real, to_int ToInt -> Int, bits Bits -> Int
    }
}

impl<W: Word> Real<W> {
    /// [`Self::to_int`], for a whole number that is no further from 0 than `most`, or has no value.
    #[inline]
    pub fn to_int_within(self, most: i64) -> Int<W> {
        // Adding this leaves a small number in the low bits, and needs no test of its size.
        const ALIGNING: f64 = (3_u64 << 51) as f64;
        let small = || ((self + ALIGNING).bits() << 32) >> 32;
        if most <= i32::MAX.into() { small() } else { self.to_int() }.within(-most, most)
    }
}

impl<W: Word> Int<W> {
    #[inline(always)]
    pub fn above(self, other: impl Into<Self>) -> Flag<W> {
        other.into().below(self)
    }

    #[inline(always)]
    pub fn at_least(self, other: impl Into<Self>) -> Flag<W> {
        other.into().at_most(self)
    }

    #[inline(always)]
    pub fn clamp(self, low: impl Into<Self>, high: impl Into<Self>) -> Self {
        self.max(low).min(high)
    }

    #[inline(always)]
    pub fn abs(self) -> Self {
        let [low, high] = self.range();
        self.max(-self).within(0, high.max(low.saturating_neg()))
    }

    #[inline(always)]
    pub fn is_among(self, range: &std::ops::Range<u32>) -> Flag<W> {
        match range.len() {
            1 => self.is(range.start),
            _ => self.at_least(range.start) & self.below(range.end),
        }
    }

    #[inline(always)]
    pub fn known(self) -> Option<i64> {
        self.0.known()
    }

    /// Its value, in code that is only ever interpreted.
    #[inline(always)]
    pub fn get(self) -> i64 {
        self.0.known().expect("only the interpreter comes here")
    }

    #[inline(always)]
    pub fn range(self) -> [i64; 2] {
        self.0.range()
    }

    #[inline(always)]
    pub fn within(self, low: i64, high: i64) -> Self {
        Self(self.0.within([low, high]))
    }

    /// The number of which these are the units. `parts` is a power of two.
    #[inline(always)]
    pub fn over(self, parts: i64) -> Real<W> {
        W::from_fraction(Fraction { units: self, parts, exists: true.into() })
    }
}

impl<W: Word> Neg for Int<W> {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        Self::from(0) - self
    }
}

impl<W: Word> Not for Flag<W> {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        Self(W::apply(Op::Not, self.0, W::constant(0)))
    }
}

impl<W: Word> Flag<W> {
    #[inline(always)]
    pub fn select<N: Number<W>>(self, if_so: N, if_not: N) -> N {
        N::of(W::select(N::KIND, self.0, if_so.word(), if_not.word()))
    }

    /// [`Flag::select`] for whole numbers, which may be plain ones.
    #[inline(always)]
    pub fn pick(self, if_so: impl Into<Int<W>>, if_not: impl Into<Int<W>>) -> Int<W> {
        self.select(if_so.into(), if_not.into())
    }

    #[inline(always)]
    pub fn known(self) -> Option<bool> {
        self.0.known().map(|bits| bits != 0)
    }

    /// Its value, in code that is only ever interpreted.
    #[inline(always)]
    pub fn get(self) -> bool {
        Int(self.0).get() != 0
    }
}

impl<W: Word> Real<W> {
    #[inline(always)]
    pub fn above(self, other: impl Into<Self>) -> Flag<W> {
        other.into().below(self)
    }

    /// Whether it is not NaN.
    #[inline(always)]
    pub fn exists(self) -> Flag<W> {
        W::fraction(self).map_or_else(|| self.is(self), |fraction| fraction.exists)
    }

    /// NaN unless `condition` holds.
    #[inline(always)]
    pub fn only_if(self, condition: Flag<W>) -> Self {
        condition.select(self, f64::NAN.into())
    }

    /// Its value, in code that is only ever interpreted.
    #[inline(always)]
    pub fn get(self) -> f64 {
        f64::from_bits(Int(self.0).get() as u64)
    }
}
