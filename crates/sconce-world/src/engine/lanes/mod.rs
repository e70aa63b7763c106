//! A law that only works with the game's own stats, played for all packed trials at once.
//!
//! Its steps become a list of operations, each of which fills a column with a value for each trial.
//! Reading a step is then paid for once, and not in every trial.

mod play;

use sconce_rules::StatId;
use sconce_rules::luck::Dice;
use sconce_scenario::*;

pub use play::{Memory, WIDTH};

/// The place of an operation, and of the column that it fills.
type Column = usize;
/// The trials in which something happens. `None` is all of them.
type Mask = Option<Column>;

#[derive(Clone, Copy, PartialEq)]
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

    /// An operation that was made lately is not made again.
    fn add(&mut self, operation: Operation) -> Column {
        const LATELY: usize = 200;
        let mut recent = self.operations.iter().enumerate().rev().take(LATELY);
        recent.find(|made| *made.1 == operation).map(|made| made.0).unwrap_or_else(|| {
            self.operations.push(operation);
            self.operations.len() - 1
        })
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
}
