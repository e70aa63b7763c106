//! `--maximize` and `--minimize`.

use serde::Serialize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Direction {
    Maximize,
    Minimize,
}

impl Direction {
    /// 1 or -1, so that a figure times this is higher when it is better.
    pub fn sign(self) -> f64 {
        if self == Self::Maximize { 1.0 } else { -1.0 }
    }

    /// Higher for a better `value`, and lowest of all for one that does not exist.
    pub(crate) fn merit(self, value: f64) -> f64 {
        if value.is_nan() { f64::NEG_INFINITY } else { self.sign() * value + 0.0 }
    }

    pub(crate) fn flag(self) -> &'static str {
        if self == Self::Maximize { "--maximize" } else { "--minimize" }
    }
}

/// A figure to be made as high or as low as it can be.
#[derive(Clone, Debug)]
pub struct Objective {
    pub measure: String,
    pub direction: Direction,
}
