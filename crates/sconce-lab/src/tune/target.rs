//! `--target NAME=LOW..HIGH`.

use sconce_scenario::{Place, Problem, Source};

use crate::stats::Interval;
use crate::{Direction, Objective, parse_figure};

#[derive(Clone, Debug)]
pub struct Target {
    pub(super) name: Place,
    /// Both ends are included, and one may be infinite.
    pub low: f64,
    pub high: f64,
    /// Which way is better within the range, if one is.
    pub direction: Option<Direction>,
}

impl Target {
    /// An end may be a percentage, and one of them may be left out.
    pub fn parse(text: &str) -> Result<Self, Problem> {
        let source = Source::new("--target", text);
        let refuse = |cause: &str, fix: &str| Problem::at(&Place::whole(&source), cause).fix(fix);
        let unreadable = || {
            refuse(
                "this is not a name with a range",
                "write NAME=LOW..HIGH, like `attacker_wins=0.45..0.55`",
            )
        };
        let (name, range) = text.rsplit_once('=').ok_or_else(unreadable)?;
        let (low, high) =
            range.split_once("..").filter(|_| range.trim() != "..").ok_or_else(unreadable)?;
        let end = |text: &str, open: f64| match text.trim() {
            "" => Some(open),
            text => parse_figure(text),
        };
        let (low, high) =
            end(low, f64::NEG_INFINITY).zip(end(high, f64::INFINITY)).ok_or_else(unreadable)?;
        if low > high {
            return Err(refuse("this range is reversed", "put the lower end first"));
        }
        let start = name.len() - name.trim_start().len();
        Ok(Self {
            name: Place::new(&source, start..start + name.trim().len()),
            low,
            high,
            direction: None,
        })
    }

    /// Adds `objective` to the target of the same name, or as one that any value meets.
    pub fn add_objective(targets: &mut Vec<Self>, objective: &Objective) {
        let (name, direction) = (objective.measure.trim(), Some(objective.direction));
        match targets.iter_mut().find(|it| it.name.text().to_lowercase() == name.to_lowercase()) {
            Some(target) => target.direction = direction,
            None => targets.push(Self {
                name: Place::whole(&Source::new(objective.direction.flag(), name)),
                low: f64::NEG_INFINITY,
                high: f64::INFINITY,
                direction,
            }),
        }
    }

    /// Whether some of `interval` lies within.
    pub fn is_reached_by(&self, Interval { estimate, low, high }: Interval) -> bool {
        self.miss(estimate) == 0.0 || (low <= self.high && self.low <= high)
    }

    /// Whether all of `interval` does. No number of trials proves a chance to be 0 or 1, so one
    /// that was never seen, or always, counts as such.
    pub fn holds(&self, Interval { estimate, low, high }: Interval, is_chance: bool) -> bool {
        let ends = match is_chance {
            true if self.low == 1.0 || self.high == 0.0 => [estimate; 2],
            true => [low.max(0.0), high.min(1.0)],
            false => [low, high],
        };
        !estimate.is_nan() && (self.is_open() || ends.into_iter().all(|end| self.miss(end) == 0.0))
    }

    /// Whether any value meets it.
    pub fn is_open(&self) -> bool {
        self.low.is_infinite() && self.high.is_infinite()
    }

    /// How far a value lies outside, as a share of the target's size, so that misses can be added.
    pub fn miss(&self, value: f64) -> f64 {
        // An exact 50% must meet a target that ends there, whichever way it was rounded.
        const CLOSE: f64 = 1e-12;
        let size = [self.low, self.high]
            .into_iter()
            .filter(|end| end.is_finite())
            .fold(0.0, |size, end| end.abs().max(size));
        let outside = (self.low - value).max(value - self.high);
        match outside {
            _ if value.is_nan() => f64::MAX.sqrt(),
            _ if outside <= CLOSE * size => 0.0,
            _ => outside / if size > 0.0 { size } else { 1.0 },
        }
    }
}
