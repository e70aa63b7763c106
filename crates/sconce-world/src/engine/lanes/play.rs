//! Plays a [`Program`] for a few trials at a time, whose columns then fit the fastest cache.

use fearless_simd::dispatch;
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
        dispatch!(lanes::level(), _simd => self.work_out(scenario, trials, (luck, period, &numbers), memory))?;
        let columns = &memory.columns;
        for &(stat, column) in &self.stats {
            for (globals, &value) in trials.iter_mut().zip(&columns[column]) {
                globals.stats[stat] = value as i64;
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

    /// Fills every other column. The compiler turns each of these loops into vectors.
    #[inline(always)]
    fn work_out(
        &self,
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
                    choose(out, &earlier[test], &earlier[yes], &earlier[no])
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
                    written(scenario.stat(stat), write, out, &earlier[before], &earlier[value])?
                }
            }
        }
        Some(())
    }
}

/// Gives each of some variants a loop of its own.
macro_rules! each_variant {
    ($value:ident is $Type:ident: $($Variant:ident)*, $out:ident[$at:ident] = $result:expr) => {
        match $value {
            $($Type::$Variant => for $at in 0..WIDTH {
                let $value = $Type::$Variant;
                $out[$at] = $result;
            },)*
        }
    };
}

#[inline(always)]
fn unary(function: Function, out: &mut Lanes, inner: &Lanes) {
    each_variant!(function is Function: Not Abs Floor Ceil, out[at] = function.apply(inner[at]))
}

#[inline(always)]
fn binary(operator: Operator, out: &mut Lanes, left: &Lanes, right: &Lanes) {
    each_variant!(
        operator is Operator:
            Or And Equal Unequal AtMost AtLeast Less More Add Subtract Multiply Divide Remainder Min Max,
        out[at] = operator.apply(left[at], right[at])
    )
}

#[inline(always)]
fn choose(out: &mut Lanes, test: &Lanes, yes: &Lanes, no: &Lanes) {
    for at in 0..WIDTH {
        let (yes, no) = (yes[at], no[at]);
        out[at] = if test[at] == 1.0 { yes } else { no };
    }
}

#[inline(always)]
fn roll(dice: Dice, out: &mut Lanes, words: &[u32; WIDTH]) {
    let mut read =
        |dice: Dice| (0..WIDTH).for_each(|at| out[at] = dice.read(words[at], drop).into());
    if dice.count == 1 { read(Dice { count: 1, ..dice }) } else { read(dice) }
}

/// A write without a value is skipped. `None` if any would run away.
#[inline(always)]
fn written(
    stat: &Stat,
    write: Write,
    out: &mut Lanes,
    before: &Lanes,
    values: &Lanes,
) -> Option<()> {
    let Values::Numbers { range, has_min, has_max } = &stat.values else {
        return None;
    };
    let (least, most, mut runs_away) = (*range.start() as f64, *range.end() as f64, false);
    let kept = if write == Write::Set { 0.0 } else { 1.0 };
    let sign = if write == Write::Subtract { -1.0 } else { 1.0 };
    for at in 0..WIDTH {
        let (before, value) = (before[at], values[at]);
        let after = kept * before + sign * (value + CLOSE.copysign(value)).trunc();
        out[at] = if value.is_nan() { before } else { after.max(least).min(most) };
        runs_away |=
            value.is_infinite() | ((after < least) & !has_min) | ((after > most) & !has_max);
    }
    (!runs_away).then_some(())
}
