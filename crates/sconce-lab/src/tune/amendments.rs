//! Every way to change some of the varied keys, the smallest first.

use sconce_rules::limits;
use sconce_scenario::{Axis, Draft, Override, Problem, Problems, Sweep};
use serde_json::Value;

use crate::cells::refuse_varied_seed;

pub(super) struct Amendments<'a> {
    keys: Vec<Choice<'a>>,
    /// Each amendment as a number whose digits are the choices made for the keys.
    order: Vec<usize>,
}

/// One key. At position 0 it is left as it is, whether or not that value was listed.
struct Choice<'a> {
    axis: &'a Axis,
    present: Option<Value>,
    /// The step of the axis at each further position, and how far that moves the key.
    moves: Vec<(usize, f64)>,
}

impl<'a> Choice<'a> {
    fn new(present: Option<Value>, axis: &'a Axis) -> Self {
        let values: Vec<Value> = (0..axis.count()).map(|step| axis.setting(step).value()).collect();
        let numbers = || values.iter().filter_map(Value::as_f64);
        let range = numbers().fold(f64::MIN, f64::max) - numbers().fold(f64::MAX, f64::min);
        let movement = |value: &Value| match (value, present.as_ref().unwrap_or(&Value::Null)) {
            (Value::Number(to), Value::Number(from)) => {
                let distance = (to.as_f64()? - from.as_f64()?).abs();
                (distance > 0.0).then_some(if range > 0.0 { distance / range } else { 1.0 })
            }
            (Value::String(to), Value::String(from)) => {
                (to.to_lowercase() != from.to_lowercase()).then_some(1.0)
            }
            (to, from) => (to != from).then_some(1.0),
        };
        let moves = values
            .iter()
            .enumerate()
            .filter_map(|(step, value)| Some((step, movement(value)?)))
            .collect();
        Self { axis, present, moves }
    }

    /// Finds a mistyped value before any search. Of a long list, only the ends are looked at now,
    /// and the rest if they are ever tried.
    fn check(&self, draft: &Draft) -> Result<(), Problems> {
        const AT_EACH_END: usize = 32;
        let (first, rest) = self.moves.split_at(self.moves.len().min(AT_EACH_END));
        let mut ends = first.iter().chain(rest.iter().rev().take(AT_EACH_END));
        ends.try_for_each(|&(step, _)| draft.with(&[self.axis.setting(step)])?.check().map(drop))
    }
}

impl<'a> Amendments<'a> {
    pub fn new(draft: &Draft, sweep: &'a Sweep) -> Result<Self, Problems> {
        refuse_varied_seed(sweep)?;
        // The search may end before it has tried two spellings of one key together.
        draft.with(&sweep.settings(0))?;
        let scenario = draft.check()?;
        let key =
            |axis: &'a Axis| Choice::new(draft.present_value(&scenario, &axis.setting(0)), axis);
        let keys: Vec<_> = sweep.axes().iter().map(key).collect();
        let count =
            keys.iter().fold(1_u64, |count, key| count.saturating_mul(key.moves.len() as u64 + 1));
        if count > limits::CELLS {
            let fix = "vary fewer keys or values; leaving a key as it is counts as one more value";
            return Err(Problem::past_limit("amendments to try", limits::CELLS).fix(fix).into());
        }
        keys.iter().try_for_each(|key| key.check(draft))?;
        let mut amendments = Self { keys, order: Vec::new() };
        let mut order: Vec<usize> = (0..count as usize).collect();
        order.sort_by_cached_key(|&number| {
            let moves = amendments.moves(number);
            // Rounded, so that movements which are equal on paper stay in the order of the flags.
            (
                moves.len(),
                (1e9 * moves.iter().map(|(_, (_, movement))| movement).sum::<f64>()).round() as u64,
            )
        });
        amendments.order = order;
        Ok(amendments)
    }

    pub fn len(&self) -> usize {
        self.order.len()
    }

    fn moves(&self, mut number: usize) -> Vec<(&Choice<'a>, (usize, f64))> {
        let mut moves = Vec::new();
        for key in self.keys.iter().rev() {
            let position = number % (key.moves.len() + 1);
            number /= key.moves.len() + 1;
            moves.extend(position.checked_sub(1).map(|at| (key, key.moves[at])));
        }
        moves.reverse();
        moves
    }

    /// What an amendment sets, each with the value that it replaces. Amendment 0 sets nothing.
    pub fn changes(&self, amendment: usize) -> impl Iterator<Item = (Override, Option<Value>)> {
        let moves = self.moves(self.order[amendment]).into_iter();
        moves.map(|(key, (step, _))| (key.axis.setting(step), key.present.clone()))
    }

    pub fn overrides(&self, amendment: usize) -> Vec<Override> {
        self.changes(amendment).map(|change| change.0).collect()
    }
}
