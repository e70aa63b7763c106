//! Plays a [`Program`] for a few trials at a time, whose columns then fit the fastest cache.

use std::ops::Range;

use fearless_simd::{dispatch, prelude::*};
use sconce_rules::PlayerId;
use sconce_rules::luck::lanes::{self, Blocks};
use sconce_rules::luck::{Dice, Draw, Luck, Purpose, Seed};
use sconce_scenario::*;

use super::{Operation, Program};
use crate::state::{Globals, Mark};

/// How many trials are played at once.
pub const WIDTH: usize = 32;

/// A value for each of them. Those beyond the last trial repeat it.
type Lanes = [f64; WIDTH];

#[derive(Default)]
pub struct Memory {
    columns: Vec<Lanes>,
    blocks: Blocks,
}

impl Program {
    /// Fills the columns that no trial changes.
    pub fn prepare(&self, memory: &mut Memory) {
        memory.columns.resize(memory.columns.len().max(self.operations.len()), [0.0; WIDTH]);
        for (column, operation) in memory.columns.iter_mut().zip(&self.operations) {
            if let Operation::Constant(value) = *operation {
                column.fill(value);
            }
        }
    }

    /// Plays the law in up to [`WIDTH`] trials, or changes nothing and returns `None`: where they are
    /// not in step, or where a number runs away, which the plain clause must report.
    pub fn play(
        &self,
        scenario: &Scenario,
        trials: &mut [&mut Globals],
        memory: &mut Memory,
    ) -> Option<()> {
        let Some(&&mut Globals { luck, period, .. }) = trials.last() else { return Some(()) };
        let (mark, mut numbers) = (Mark::Drew(self.key as u32), [luck.trial as u32; WIDTH]);
        for (globals, number) in trials.iter().zip(&mut numbers) {
            let is_in_step = globals.period == period
                && globals.luck.trial >> 32 == luck.trial >> 32
                && globals.marks.get(mark).is_none();
            *number = is_in_step.then_some(globals.luck.trial as u32)?;
        }
        dispatch!(lanes::level(), simd => self.work_out(simd, scenario, trials, (luck, period, &numbers), memory))?;
        let columns = &memory.columns;
        for &(stat, column) in &self.stats {
            for (globals, &value) in trials.iter_mut().zip(&columns[column]) {
                globals.stats[stat] = whole(value);
            }
        }
        if let Some(ended) = self.ended {
            trials
                .iter_mut()
                .zip(&columns[ended])
                .for_each(|(globals, &it)| globals.ended = it == 1.0);
        }
        if let Some(mask) = self.drew {
            let drew = mask.map_or(&[1.0; WIDTH], |mask| &columns[mask]);
            for (globals, _) in trials.iter_mut().zip(drew).filter(|(_, drew)| **drew == 1.0) {
                globals.marks.set(mark, 1);
            }
        }
        Some(())
    }

    /// Fills every other column.
    #[inline(always)]
    fn work_out<S: Simd>(
        &self,
        simd: S,
        scenario: &Scenario,
        trials: &[&mut Globals],
        (luck, period, numbers): (Luck, u32, &[u32; WIDTH]),
        Memory { columns, blocks }: &mut Memory,
    ) -> Option<()> {
        let mut drawn = None;
        for (at, operation) in self.operations.iter().enumerate() {
            let (earlier, [out, ..]) = columns.split_at_mut(at) else { return None };
            match *operation {
                Operation::Constant(_) => {}
                Operation::Period => out.fill(period.into()),
                Operation::Stat(stat) => {
                    let read = |globals: &Globals| globals.stats[stat] as f64;
                    out.fill(read(trials.last()?));
                    out.iter_mut().zip(trials).for_each(|(out, globals)| *out = read(globals));
                }
                Operation::Unary(function, inner) => unary(function, out, &earlier[inner]),
                Operation::Binary(operator, left, right) => {
                    binary(operator, out, &earlier[left], &earlier[right])
                }
                Operation::If(test, yes, no) => {
                    choose(simd, out, [&earlier[test], &earlier[yes], &earlier[no]])
                }
                Operation::Roll(dice, number) => {
                    if drawn.replace(number / 4) != Some(number / 4) {
                        let Seed::Open(key) = luck.of_rule(self.key, (number / 4).into()).seed
                        else {
                            return None;
                        };
                        let draw = Draw::new(PlayerId::GAME, period, Purpose::Rule, 1);
                        blocks.fill_at(lanes::level(), key, draw.counter(luck.trial), 0, numbers);
                    }
                    roll(dice, out, blocks.column(number as usize % 4).first_chunk()?);
                }
                Operation::Write(stat, write, before, value) => {
                    let columns = [&earlier[before], &earlier[value]];
                    written(simd, (scenario.stat(stat), write), out, columns)?
                }
            }
        }
        Some(())
    }
}

/// `value as i64` for a whole number within the limits, without that cast's care for any other.
#[inline(always)]
fn whole(value: f64) -> i64 {
    /// Beside this, the last bit of a float is worth 1.
    const OFFSET: f64 = (3_u64 << 51) as f64;
    (value + OFFSET).to_bits() as i64 - OFFSET.to_bits() as i64
}

/// Works out a few values before it writes any. The compiler then need not fear that `out` overlaps
/// what is read, and uses vectors.
#[inline(always)]
fn fill(out: &mut Lanes, mut value: impl FnMut(usize) -> f64) {
    const FEW: usize = 8;
    for (group, out) in out.as_chunks_mut::<FEW>().0.iter_mut().enumerate() {
        let mut values = [0.0; FEW];
        for (at, slot) in values.iter_mut().enumerate() {
            *slot = value(FEW * group + at);
        }
        *out = values;
    }
}

/// Gives each of some variants a loop of its own.
macro_rules! each_variant {
    ($value:ident is $Type:ident: $($Variant:ident)*, $out:ident[$at:ident] = $result:expr) => {
        match $value {
            $($Type::$Variant => fill($out, #[inline(always)] |$at| {
                let $value = $Type::$Variant;
                $result
            }),)*
        }
    };
}

#[inline(always)]
fn unary(function: Function, out: &mut Lanes, inner: &Lanes) {
    each_variant!(function is Function: Not Abs Floor Ceil FixedFloor FixedCut, out[at] = function.apply(inner[at]))
}

#[inline(always)]
fn binary(operator: Operator, out: &mut Lanes, left: &Lanes, right: &Lanes) {
    each_variant!(
        operator is Operator:
            Or And Equal Unequal AtMost AtLeast Less More Add Subtract Multiply Divide Remainder Min Max
            DivideToRound FixedRemainder,
        out[at] = operator.apply(left[at], right[at])
    )
}

/// The places of each vector's lanes in a column.
#[inline(always)]
fn vectors<S: Simd>() -> impl Iterator<Item = Range<usize>> {
    (0..WIDTH / S::f64s::LEN).map(|at| at * S::f64s::LEN..(at + 1) * S::f64s::LEN)
}

#[inline(always)]
fn choose<S: Simd>(simd: S, out: &mut Lanes, [test, yes, no]: [&Lanes; 3]) {
    for lanes in vectors::<S>() {
        let holds = S::f64s::from_slice(simd, &test[lanes.clone()]).simd_eq(1.0);
        let yes = S::f64s::from_slice(simd, &yes[lanes.clone()]);
        let no = S::f64s::from_slice(simd, &no[lanes.clone()]);
        holds.select(yes, no).store_slice(&mut out[lanes]);
    }
}

#[inline(always)]
fn roll(dice: Dice, out: &mut Lanes, words: &[u32; WIDTH]) {
    if dice.count > 1 {
        return fill(out, |at| dice.read(words[at], drop).into());
    }
    // One face is the whole part of a product that a float holds exactly.
    let scale = f64::from(dice.sides) / (1_u64 << u32::BITS) as f64;
    fill(
        out,
        #[inline(always)]
        |at| (f64::from(words[at]) * scale).floor() + 1.0,
    );
}

/// A write without a value is skipped. `None` if any would run away.
#[inline(always)]
fn written<S: Simd>(
    simd: S,
    (stat, write): (&Stat, Write),
    out: &mut Lanes,
    [before, values]: [&Lanes; 2],
) -> Option<()> {
    let Values::Numbers { range, has_min, has_max } = &stat.values else {
        return None;
    };
    let (least, most) = (*range.start() as f64, *range.end() as f64);
    let lowest_safe = if *has_min { f64::MIN } else { least };
    let highest_safe = if *has_max { f64::MAX } else { most };
    let kept = if write == Write::Set { 0.0 } else { 1.0 };
    let sign = if write == Write::Subtract { -1.0 } else { 1.0 };
    for lanes in vectors::<S>() {
        let before = S::f64s::from_slice(simd, &before[lanes.clone()]);
        let value = S::f64s::from_slice(simd, &values[lanes.clone()]);
        let tolerance = (value.abs() * CLOSE_SHARE).max(CLOSE).min(WIDEST_TOLERANCE);
        let units = (value + tolerance.copysign(value)).trunc();
        let after = before * kept + units * sign;
        if (after.simd_lt(lowest_safe) | after.simd_gt(highest_safe)).any_true() {
            return None;
        }
        value.is_nan().select(before, after.max(least).min(most)).store_slice(&mut out[lanes]);
    }
    Some(())
}
