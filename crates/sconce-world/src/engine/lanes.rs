//! A law that only works with the game's own stats, played for all packed trials at once.
//!
//! Its steps become a list of operations, each of which fills a column with a value for each trial.
//! Reading a step is then paid for once, and not in every trial.

use sconce_rules::luck::lanes::{self, Blocks};
use sconce_rules::luck::{Dice, Draw, Purpose, Seed};
use sconce_rules::{PlayerId, StatId};
use sconce_scenario::*;

use super::trials::Trial;
use crate::state::Mark;

/// The place of an operation, and of the column that it fills.
type Column = usize;
/// The trials in which something happens. `None` is all of them.
type Mask = Option<Column>;

#[derive(Clone, Copy)]
enum Operation {
    Constant(f64),
    /// The stat in this column of the game's, as the law begins.
    Stat(usize),
    Period,
    Unary(Function, Column),
    Binary(Operator, Column, Column),
    If(Column, Column, Column),
    Roll(Dice, u32),
    /// A stat's value after a write: what it was, and what is written.
    Write(StatId, Write, Column, Column),
}

#[derive(Default)]
pub struct Program {
    operations: Vec<Operation>,
    key: u64,
    /// The latest value of each name, and of each stat that has been read or written.
    names: Vec<Column>,
    stats: Vec<(usize, Column)>,
    ended: Option<Column>,
    /// The trials that have drawn on the law's luck, once any can have.
    drew: Option<Mask>,
}

impl Program {
    /// `None` if a step reaches beyond the game's own numbers.
    pub fn of(scenario: &Scenario, list: &Steps) -> Option<Self> {
        let mut program =
            Self { key: list.key, names: vec![0; list.slots as usize], ..Self::default() };
        let (no_value, mut going) = (program.add(Operation::Constant(f64::NAN)), None);
        for step in &list.steps {
            let holds = step
                .condition
                .as_ref()
                .map_or(Some(None), |it| program.value(scenario, it, going).map(Some))?;
            let mask = program.both(going, holds);
            let masked = |program: &mut Self, value| {
                let value = program.value(scenario, value, mask)?;
                Some(mask.map_or(value, |mask| program.add(Operation::If(mask, value, no_value))))
            };
            let always =
                |program: &mut Self| mask.unwrap_or_else(|| program.add(Operation::Constant(1.0)));
            match &step.instruction {
                Instruction::Let(slot, value) => {
                    program.names[*slot as usize] = masked(&mut program, value)?
                }
                &Instruction::Write(Variable::Game(stat), write, ref value) => {
                    matches!(scenario.stat(stat).values, Values::Numbers { .. }).then_some(())?;
                    let (value, before) =
                        (masked(&mut program, value)?, program.stat(scenario, stat)?);
                    let after = program.add(Operation::Write(stat, write, before, value));
                    program
                        .stats
                        .iter_mut()
                        .filter(|held| held.1 == before)
                        .for_each(|held| held.1 = after);
                }
                Instruction::EndGame => {
                    let now = always(&mut program);
                    program.ended = Some(program.ended.map_or(now, |earlier| {
                        program.add(Operation::Binary(Operator::Or, earlier, now))
                    }));
                }
                Instruction::Done => {
                    let stops = always(&mut program);
                    let others = program.add(Operation::Unary(Function::Not, stops));
                    going = program.both(going, Some(others));
                }
                _ => return None,
            }
        }
        Some(program)
    }

    fn add(&mut self, operation: Operation) -> Column {
        self.operations.push(operation);
        self.operations.len() - 1
    }

    fn both(&mut self, one: Mask, other: Mask) -> Mask {
        one.zip(other)
            .map(|(one, other)| self.add(Operation::Binary(Operator::And, one, other)))
            .or(one)
            .or(other)
    }

    fn stat(&mut self, scenario: &Scenario, stat: StatId) -> Option<Column> {
        let column = Some(scenario.stat(stat)).filter(|stat| stat.kind != Type::Player)?.column;
        if let Some(held) = self.stats.iter().find(|held| held.0 == column) {
            return Some(held.1);
        }
        let read = self.add(Operation::Stat(column));
        self.stats.push((column, read));
        Some(read)
    }

    /// Every part is worked out in every trial. The `mask` only tells in which a roll counts as drawn.
    fn value(
        &mut self,
        scenario: &Scenario,
        expression: &Expression,
        mask: Mask,
    ) -> Option<Column> {
        let part = |program: &mut Self, part: &Expression, (gate, wanted): (Column, bool)| {
            if program.drew == Some(None) || !part.any(&|it| matches!(it, Expression::Roll(..))) {
                return program.value(scenario, part, mask);
            }
            let gate =
                if wanted { gate } else { program.add(Operation::Unary(Function::Not, gate)) };
            let mask = program.both(mask, Some(gate));
            program.value(scenario, part, mask)
        };
        let operation = match expression {
            &Expression::Named(slot) if slot >= slot::FIRST_FREE => {
                return Some(self.names[slot as usize]);
            }
            &Expression::GameStat(stat) => return self.stat(scenario, stat),
            &Expression::Constant(value) => Operation::Constant(value),
            Expression::Period => Operation::Period,
            Expression::Unary(function, inner) => {
                Operation::Unary(*function, self.value(scenario, inner, mask)?)
            }
            Expression::Binary(operator, sides) => {
                let left = self.value(scenario, &sides[0], mask)?;
                let right = match operator {
                    Operator::And | Operator::Or => {
                        part(self, &sides[1], (left, *operator == Operator::And))?
                    }
                    _ => self.value(scenario, &sides[1], mask)?,
                };
                Operation::Binary(*operator, left, right)
            }
            Expression::If(parts) => {
                let test = self.value(scenario, &parts[0], mask)?;
                Operation::If(
                    test,
                    part(self, &parts[1], (test, true))?,
                    part(self, &parts[2], (test, false))?,
                )
            }
            Expression::Roll(dice, number) => {
                let [Expression::Constant(count), Expression::Constant(sides)] = **dice else {
                    return None;
                };
                let [count, sides] = [count, sides]
                    .map(|it| u32::try_from(in_units(it, 1)).ok().filter(|&it| it > 0));
                self.drew = Some(match (self.drew, mask) {
                    (Some(Some(earlier)), Some(now)) => {
                        Some(self.add(Operation::Binary(Operator::Or, earlier, now)))
                    }
                    (None, now) => now,
                    _ => None,
                });
                Operation::Roll(
                    Some(Dice { count: count?, sides: sides? }).filter(|it| it.is_narrow())?,
                    *number,
                )
            }
            _ => return None,
        };
        Some(self.add(operation))
    }

    /// Plays the law in these trials, or changes nothing and returns `None`: where they are not in
    /// step, or where a number runs away, which the plain clause must report.
    pub fn play(
        &self,
        scenario: &Scenario,
        trials: &mut [&mut Trial],
        memory: &mut Memory,
    ) -> Option<()> {
        let (count, luck, period) =
            (trials.len(), trials.first()?.globals.luck, trials[0].globals.period);
        let mark = Mark::Drew(self.key as u32);
        let is_in_step = |trial: &&mut Trial| {
            let globals = &trial.globals;
            globals.period == period
                && globals.luck.trial >> 32 == luck.trial >> 32
                && globals.marks.get(mark).is_none()
        };
        trials.iter().all(is_in_step).then_some(())?;
        let Memory { values, numbers, blocks } = memory;
        values.resize(values.len().max(self.operations.len() * count), 0.0);
        numbers.clear();
        numbers.extend(trials.iter().map(|trial| trial.globals.luck.trial as u32));
        let mut drawn = None;
        for (at, &operation) in self.operations.iter().enumerate() {
            let (earlier, later) = values.split_at_mut(at * count);
            let (out, column) =
                (&mut later[..count], |column: Column| &earlier[column * count..][..count]);
            match operation {
                Operation::Constant(value) => out.fill(value),
                Operation::Period => out.fill(period.into()),
                Operation::Stat(stat) => {
                    fill(out, trials.iter().map(|trial| trial.globals.stats[stat] as f64))
                }
                Operation::Unary(function, inner) => {
                    fill(out, column(inner).iter().map(|&value| function.apply(value)))
                }
                Operation::Binary(operator, left, right) => {
                    apply(operator, out, column(left), column(right))
                }
                Operation::If(test, yes, no) => {
                    let sides = column(yes).iter().zip(column(no));
                    fill(
                        out,
                        column(test)
                            .iter()
                            .zip(sides)
                            .map(|(&test, (&yes, &no))| if test == 1.0 { yes } else { no }),
                    );
                }
                Operation::Roll(dice, number) => {
                    if drawn.replace(number / 4) != Some(number / 4) {
                        let Seed::Open(key) = luck.of_rule(self.key, (number / 4).into()).seed
                        else {
                            return None;
                        };
                        let counter =
                            Draw::new(PlayerId::GAME, period, Purpose::Rule, 1).counter(luck.trial);
                        blocks.fill_at(lanes::level(), key, counter, 0, numbers);
                    }
                    let words = blocks.column(number as usize % 4).iter();
                    match dice.count {
                        1 => fill(
                            out,
                            words.map(|&bits| Dice { count: 1, ..dice }.read(bits, drop).into()),
                        ),
                        _ => fill(out, words.map(|&bits| dice.read(bits, drop).into())),
                    }
                }
                Operation::Write(stat, write, before, value) => {
                    written(scenario.stat(stat), write, out, column(before), column(value))?
                }
            }
        }
        for (at, trial) in trials.iter_mut().enumerate() {
            let (globals, value) =
                (&mut trial.globals, |column: Column| values[column * count + at]);
            self.stats
                .iter()
                .for_each(|&(stat, column)| globals.stats[stat] = value(column) as i64);
            globals.ended = self.ended.is_some_and(|ended| value(ended) == 1.0);
            if self.drew.is_some_and(|mask| mask.is_none_or(|mask| value(mask) == 1.0)) {
                globals.marks.set(mark, 1);
            }
        }
        Some(())
    }
}

#[derive(Default)]
pub struct Memory {
    values: Vec<f64>,
    numbers: Vec<u32>,
    blocks: Blocks,
}

#[inline(always)]
fn fill(out: &mut [f64], values: impl Iterator<Item = f64>) {
    out.iter_mut().zip(values).for_each(|(out, value)| *out = value);
}

/// Each operator has a loop of its own, which the compiler turns into vectors.
fn apply(operator: Operator, out: &mut [f64], left: &[f64], right: &[f64]) {
    macro_rules! each {
        ($($name:ident)*) => {
            match operator {
                $(Operator::$name => fill(out, left.iter().zip(right).map(|(&left, &right)| Operator::$name.apply(left, right))),)*
            }
        };
    }
    each!(Or And Equal Unequal AtMost AtLeast Less More Add Subtract Multiply Divide Remainder Min Max)
}

/// A write without a value is skipped. `None` if any would run away.
fn written(
    stat: &Stat,
    write: Write,
    out: &mut [f64],
    before: &[f64],
    values: &[f64],
) -> Option<()> {
    let Values::Numbers { range, has_min, has_max } = &stat.values else { return None };
    let (least, most, mut runs_away) = (*range.start() as f64, *range.end() as f64, false);
    for ((out, &before), &value) in out.iter_mut().zip(before).zip(values) {
        let amount = in_units(value, 1) as f64;
        let after = match write {
            Write::Set => amount,
            Write::Add => before + amount,
            Write::Subtract => before - amount,
        };
        *out = if value.is_nan() { before } else { after.clamp(least, most) };
        runs_away |=
            value.is_infinite() | ((after < least) & !has_min) | ((after > most) & !has_max);
    }
    (!runs_away).then_some(())
}
