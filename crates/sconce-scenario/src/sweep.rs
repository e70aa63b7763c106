//! `--vary`: the values of a key, and the grid of several.

use sconce_rules::limits;

use crate::count::Decimal;
use crate::document::split_outside_quotes;
use crate::{Override, Place, Problem, Source, plain};

const FLAG: &str = "--vary";

/// The values that one key takes.
#[derive(Clone, Debug)]
pub struct Axis {
    key: String,
    values: Vec<String>,
}

impl Axis {
    /// Reads `KEY=1,2,4` or `KEY=0..2:0.5`.
    fn parse(text: &str, cells_left: u64) -> Result<Self, Problem> {
        let key = Override::parse(FLAG, text)?.key().to_owned();
        let source = Source::new(FLAG, text);
        let start = split_outside_quotes(text, '=')[0].end + 1;
        let mut values = Vec::new();
        for span in split_outside_quotes(&text[start..], ',') {
            let place = Place::new(&source, start + span.start..start + span.end);
            let (item, room) = (place.text().trim(), cells_left - values.len() as u64);
            if item.is_empty() {
                return Err(Problem::at(&place, "a value is missing").fix("remove the spare comma"));
            } else if room == 0 {
                return Err(too_many_cells(&place));
            } else if item.contains("..") && !plain(item).starts_with(['"', '\'', '[', '{']) {
                values.extend(range(&place, room)?);
            } else {
                values.push(item.to_owned());
            }
        }
        Ok(Self { key, values })
    }

    pub fn key(&self) -> &str {
        &self.key
    }

    pub fn count(&self) -> usize {
        self.values.len()
    }

    pub fn setting(&self, step: usize) -> Override {
        let text = format!("{}={}", self.key, self.values[step]);
        Override::parse(FLAG, &text).expect("the key was read before, and no value is empty")
    }
}

fn too_many_cells(place: &Place) -> Problem {
    Problem::past_limit("cells in a sweep", limits::CELLS)
        .placed(place)
        .fix("take larger steps or fewer keys")
}

/// The values of `LOW..HIGH:STEP`, in decimal, so that 0.1 three times is exactly 0.3.
fn range(place: &Place, room: u64) -> Result<Vec<String>, Problem> {
    let refuse = |cause: &str, fix: &str| Problem::at(place, cause).fix(fix);
    let unreadable =
        || refuse("this is not a range of numbers", "write LOW..HIGH or LOW..HIGH:STEP");
    let (ends, step) = place.text().split_once(':').unwrap_or((place.text(), "1"));
    let (low, high) = ends.split_once("..").ok_or_else(unreadable)?;
    let [Some(low), Some(high), Some(step)] = [low, high, step].map(Decimal::parse) else {
        return Err(unreadable());
    };
    let exponent = low.exponent.min(high.exponent).min(step.exponent).min(0);
    let in_units =
        |number: Decimal| number.in_units(exponent).filter(|units| units.unsigned_abs() < 1 << 120);
    let [Some(low), Some(high), Some(step)] = [low, high, step].map(in_units) else {
        return Err(too_many_cells(place));
    };
    if step <= 0 {
        return Err(refuse(
            "the step of a range cannot be zero or less",
            "give a step above 0, like 0..2:0.5",
        ));
    }
    if low > high {
        return Err(refuse("this range is reversed", "put the lower end first"));
    }
    let steps = (high - low) / step;
    if steps >= i128::from(room) {
        return Err(too_many_cells(place));
    }
    Ok((0..=steps).map(|at| decimal(low + at * step, exponent.unsigned_abs() as usize)).collect())
}

fn decimal(units: i128, places: usize) -> String {
    let digits = format!("{:0width$}", units.abs(), width = places + 1);
    let (whole, fraction) = digits.split_at(digits.len() - places);
    let sign = if units < 0 { "-" } else { "" };
    match fraction.trim_end_matches('0') {
        "" => format!("{sign}{whole}"),
        fraction => format!("{sign}{whole}.{fraction}"),
    }
}

/// A grid of settings. Without axes it has one cell, which changes nothing.
#[derive(Clone, Debug, Default)]
pub struct Sweep {
    axes: Vec<Axis>,
}

impl Sweep {
    pub fn parse(flags: &[String]) -> Result<Self, Problem> {
        let mut sweep = Self::default();
        for text in flags {
            let axis = Axis::parse(text, limits::CELLS / sweep.cells() as u64)?;
            let path = axis.setting(0).folded();
            if sweep.axes.iter().any(|earlier| earlier.setting(0).folded() == path) {
                let place = Place::whole(&Source::new(FLAG, text));
                let cause = format!("`{}` is varied twice", axis.key);
                return Err(Problem::at(&place, cause).fix("list all its values in one flag"));
            }
            sweep.axes.push(axis);
        }
        Ok(sweep)
    }

    pub fn axes(&self) -> &[Axis] {
        &self.axes
    }

    /// Flags that [`Sweep::parse`] reads as this sweep.
    pub fn flags(&self) -> Vec<String> {
        self.axes.iter().map(|axis| format!("{}={}", axis.key, axis.values.join(","))).collect()
    }

    pub fn cells(&self) -> usize {
        self.axes.iter().map(Axis::count).product()
    }

    /// The step of each axis in a cell. The last axis changes fastest.
    pub fn steps(&self, mut cell: usize) -> Vec<usize> {
        let mut steps = vec![0; self.axes.len()];
        for (step, axis) in steps.iter_mut().zip(&self.axes).rev() {
            (cell, *step) = (cell / axis.count(), cell % axis.count());
        }
        steps
    }

    pub fn settings(&self, cell: usize) -> Vec<Override> {
        self.axes.iter().zip(self.steps(cell)).map(|(axis, step)| axis.setting(step)).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(flags: &[&str]) -> Result<Sweep, Problem> {
        Sweep::parse(&flags.iter().map(|flag| flag.to_string()).collect::<Vec<_>>())
    }

    #[test]
    fn steps_are_decimal_and_ends_included() {
        assert_eq!(parse(&["k=0..0.3:0.1"]).unwrap().flags(), ["k=0,0.1,0.2,0.3"]);
        assert_eq!(parse(&["k=-1..1:0.5,9"]).unwrap().flags(), ["k=-1,-0.5,0,0.5,1,9"]);
        assert_eq!(parse(&["k=1k..2k:500"]).unwrap().flags(), ["k=1000,1500,2000"]);
    }

    #[test]
    fn the_last_flag_changes_fastest() {
        let sweep = parse(&["a=1,2", "b=1..3"]).unwrap();
        assert_eq!((sweep.cells(), sweep.steps(1), sweep.steps(3)), (6, vec![0, 1], vec![1, 0]));
    }

    #[test]
    fn bad_ranges_name_their_cause() {
        let cases: [(&[&str], &str); 6] = [
            (&["k=0..1:0"], "zero"),
            (&["k=3..1"], "reversed"),
            (&["k=a..b"], "not a range"),
            (&["k=0..1e30"], "limit"),
            (&["a=1..1001", "b=1..1000"], "limit"),
            (&["k=1", "K=2"], "twice"),
        ];
        for (flags, cause) in cases {
            assert!(parse(flags).unwrap_err().cause.contains(cause), "{flags:?}");
        }
    }
}
