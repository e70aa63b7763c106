//! Exact fractions (1.3): state is integers, so nothing is ever rounded.

use std::fmt;
use std::ops::{Add, AddAssign, Mul, Neg, Sub};

macro_rules! fraction {
    ($(#[$doc:meta])* $name:ident, $parts:literal) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(pub i32);

        impl $name {
            pub const ZERO: Self = Self(0);
            /// How many of these make one.
            pub const PARTS: i32 = $parts;

            #[inline]
            pub const fn whole(value: i32) -> Self {
                Self(value * $parts)
            }

            #[inline]
            pub fn to_f64(self) -> f64 {
                f64::from(self.0) / f64::from($parts)
            }
        }

        impl Add for $name {
            type Output = Self;
            #[inline]
            fn add(self, other: Self) -> Self {
                Self(self.0 + other.0)
            }
        }

        impl AddAssign for $name {
            #[inline]
            fn add_assign(&mut self, other: Self) {
                self.0 += other.0;
            }
        }

        impl Sub for $name {
            type Output = Self;
            #[inline]
            fn sub(self, other: Self) -> Self {
                Self(self.0 - other.0)
            }
        }

        impl Neg for $name {
            type Output = Self;
            #[inline]
            fn neg(self) -> Self {
                Self(-self.0)
            }
        }

        impl Mul<i32> for $name {
            type Output = Self;
            #[inline]
            fn mul(self, times: i32) -> Self {
                Self(self.0 * times)
            }
        }

        impl From<$name> for i64 {
            #[inline]
            fn from(value: $name) -> i64 {
                i64::from(value.0)
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
                self.to_f64().fmt(out)
            }
        }
    };
}

fraction! {
    /// Health, in half points.
    Halves, 2
}

fraction! {
    /// Vote Power, in tenths.
    Tenths, 10
}

/// A whole number with commas between its thousands.
pub fn grouped(number: impl fmt::Display) -> String {
    let digits = number.to_string();
    let mut text = String::new();
    for (at, digit) in digits.char_indices() {
        let follows_digit = text.ends_with(|last: char| last.is_ascii_digit());
        if follows_digit && (digits.len() - at).is_multiple_of(3) {
            text.push(',');
        }
        text.push(digit);
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quantities_print_as_users_write_them() {
        assert_eq!(Halves(15).to_string(), "7.5");
        assert_eq!(Halves(-4).to_string(), "-2");
        assert_eq!(Tenths(13).to_string(), "1.3");
        assert_eq!(grouped(-100_000), "-100,000");
        assert_eq!(grouped(1_000_000), "1,000,000");
    }
}
