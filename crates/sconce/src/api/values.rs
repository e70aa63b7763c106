//! Numbers that have been checked. Each can be given as a number, or as the command line's text.

use std::str::FromStr;

use sconce_lab::{exploit, parse_figure};
use sconce_rules::{grouped, limits};
use sconce_scenario::{Problem, parse_count};
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Value;

use crate::Error;

/// A whole number from `LEAST` to `MOST`. As text it is like `1000000`, `1_000_000`, `1e6` or `1M`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Count<const LEAST: u64, const MOST: u64>(u64);

/// How many trials to play, or which one.
pub type Trials = Count<1, { limits::TRIALS }>;
/// How many trials a search may play.
pub type Budget = Count<{ exploit::LEAST_BUDGET }, { exploit::MOST_BUDGET }>;
/// How many games an audit may play.
pub type Games = Count<{ sconce_lab::audit::LEAST_BUDGET }, { sconce_lab::audit::MOST_BUDGET }>;
/// How many states the solver may find.
pub type States = Count<1, 1_000_000_000>;
/// The exploitability at which a search stops, which is written in the same way as a half-width.
pub type Tolerance = HalfWidth;
/// The seed of all luck. JavaScript must send one above 2^53 as text.
pub type Seed = Count<0, { u64::MAX }>;

impl<const LEAST: u64, const MOST: u64> Count<LEAST, MOST> {
    /// The number.
    pub fn get(self) -> u64 {
        self.0
    }

    fn checked(count: u64) -> Result<Self, String> {
        match count {
            _ if count < LEAST => Err(format!("give at least {LEAST}")),
            _ if count > MOST => Err(format!("the limit is {}", grouped(MOST))),
            _ => Ok(Self(count)),
        }
    }
}

impl<const LEAST: u64, const MOST: u64> TryFrom<u64> for Count<LEAST, MOST> {
    type Error = Error;

    fn try_from(count: u64) -> Result<Self, Error> {
        let refuse = |fix| Problem::new(format!("{count} is out of range here")).fix(fix).into();
        Self::checked(count).map_err(refuse)
    }
}

impl<const LEAST: u64, const MOST: u64> FromStr for Count<LEAST, MOST> {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        Self::checked(parse_count(text).ok_or("give a whole number, like 1000, 1_000, 1e3 or 1k")?)
    }
}

impl<'de, const LEAST: u64, const MOST: u64> Deserialize<'de> for Count<LEAST, MOST> {
    fn deserialize<D: Deserializer<'de>>(value: D) -> Result<Self, D::Error> {
        as_typed(value)
    }
}

/// Half the width of an interval, above zero. As text it is like `0.005` or `0.5%`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct HalfWidth(f64);

impl HalfWidth {
    /// The number.
    pub fn get(self) -> f64 {
        self.0
    }
}

impl FromStr for HalfWidth {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let width = parse_figure(text).filter(|&width| width > 0.0);
        width.map(Self).ok_or("give a number above zero, like 0.005 or 0.5%")
    }
}

impl<'de> Deserialize<'de> for HalfWidth {
    fn deserialize<D: Deserializer<'de>>(value: D) -> Result<Self, D::Error> {
        as_typed(value)
    }
}

/// Reads a JSON value as if it had been typed, so that both have the same guards.
pub(super) fn as_typed<'de, D: Deserializer<'de>, T: FromStr<Err: std::fmt::Display>>(
    value: D,
) -> Result<T, D::Error> {
    let text = match Value::deserialize(value)? {
        Value::String(text) => text,
        other => other.to_string(),
    };
    text.parse().map_err(serde::de::Error::custom)
}
