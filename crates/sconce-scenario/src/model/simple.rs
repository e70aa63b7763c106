//! Steps that only compare and change a player's own numbers or give a thing, with every lookup done beforehand.
//!
//! Most triggers and replacements are of this kind. The engine plays them from this form, and the
//! plain twin from the steps as they were written.

use sconce_rules::{StatId, ThingId, limits};

use super::*;

/// A value that takes one look at `self` or at the event.
#[derive(Clone, Copy, Debug)]
#[repr(u8)]
pub enum Operand {
    Constant(f64),
    /// One of the names that come with the event.
    Given(Slot),
    /// The stat in this column, which holds no player.
    Stat(usize),
    Field(Field),
}

/// An operator with an operand on each side.
#[derive(Clone, Copy, Debug)]
pub struct SimpleValue(pub Operand, pub Operator, pub Operand);

/// A comparison.
#[derive(Clone, Copy, Debug)]
pub struct SimpleTest {
    pub sides: [Operand; 2],
    operator: Operator,
}

impl SimpleTest {
    fn of(scenario: &Scenario, condition: &Expression) -> Option<Self> {
        let SimpleValue(left, operator, right) = match condition {
            Expression::Binary(..) => value(scenario, condition)?,
            _ => {
                SimpleValue(operand(scenario, condition)?, Operator::Equal, Operand::Constant(1.0))
            }
        };
        use Operator::*;
        matches!(operator, Equal | Unequal | AtMost | AtLeast | Less | More)
            .then_some(Self { sides: [left, right], operator })
    }

    /// The values for which it holds, where the left side is a whole number of units of which
    /// `parts` make one, and the right side is a constant.
    pub(super) fn numbers(&self, parts: i64) -> Option<Numbers> {
        let Operand::Constant(bound) = self.sides[1] else { return None };
        let units = Some(bound * parts as f64).filter(|&it| it == f64::from(it as i32))? as i64;
        let (first, last) = match self.operator {
            Operator::Unequal => (units + 1, units - 1),
            Operator::AtMost => (i64::MIN, units),
            Operator::AtLeast => (units, i64::MAX),
            Operator::Less => (i64::MIN, units - 1),
            Operator::More => (units + 1, i64::MAX),
            _ => (units, units),
        };
        Some(Numbers { first, more: last.wrapping_sub(first) as u64 })
    }

    /// Every comparison with a value that does not exist is false.
    #[inline(always)]
    pub fn holds(&self, left: f64, right: f64) -> bool {
        self.operator.apply(left, right) == 1.0
    }
}

/// A run of whole numbers. It may wrap from the greatest to the least, and so leave out any other run.
#[derive(Clone, Copy, Debug)]
pub struct Numbers {
    first: i64,
    more: u64,
}

impl Numbers {
    pub const ALL: Self = Self { first: 0, more: u64::MAX };

    #[inline(always)]
    pub fn contains(self, value: i64) -> bool {
        value.wrapping_sub(self.first) as u64 <= self.more
    }
}

/// What is written, in the units of its place if that is known beforehand.
#[derive(Clone, Copy, Debug)]
pub enum SimpleAmount {
    Fixed(i64),
    Worked(SimpleValue),
}

#[derive(Clone, Debug)]
#[repr(u8)]
pub enum SimpleChange {
    /// Of a stat that no rule watches, which stays between two bounds.
    Stat { column: usize, bounds: [i64; 2], write: Write, amount: SimpleAmount },
    /// Of a replacement's `amount`, of whose units this many make one.
    Amount { parts: i64, write: Write, amount: SimpleAmount },
    /// A gain, or a loss if negative.
    Gauge(Gauge, i64),
    /// Of copies of a Talisman or a status, to `self` or to the player whom the event names in this slot.
    Give { to: Option<Slot>, thing: ThingId, copies: u32 },
    /// Anything else, which is left to the step as it was written.
    Other,
}

/// Unless all its `tests` hold, the step is skipped.
#[derive(Clone, Debug)]
pub struct SimpleStep {
    pub tests: Vec<SimpleTest>,
    pub change: SimpleChange,
}

impl SimpleStep {
    /// One for each of the steps before the first that gives a name to a value.
    pub(super) fn of_list(scenario: &Scenario, list: &Steps) -> Vec<Self> {
        let steps =
            list.steps.iter().take_while(|step| !matches!(step.instruction, Instruction::Let(..)));
        steps.map(|step| Self::of(scenario, step)).collect()
    }

    fn of(scenario: &Scenario, step: &Step) -> Self {
        let (mut tests, mut waiting) = (Vec::new(), Vec::from_iter(&step.condition));
        while let Some(condition) = waiting.pop() {
            match (condition, SimpleTest::of(scenario, condition)) {
                (_, Some(test)) => tests.push(test),
                (Expression::Binary(Operator::And, sides), _) => waiting.extend(sides.iter().rev()),
                _ => return Self { tests, change: SimpleChange::Other },
            }
        }
        Self { tests, change: change(scenario, &step.instruction).unwrap_or(SimpleChange::Other) }
    }
}

fn change(scenario: &Scenario, instruction: &Instruction) -> Option<SimpleChange> {
    match instruction {
        Instruction::Write(variable, write, value) => {
            change_of(scenario, variable, (*write, value))
        }
        &Instruction::Give {
            to: Holder::Player(ref to),
            copies: Expression::Constant(copies),
            thing: Expression::Constant(thing),
            ..
        } if thing >= scenario.ability_count.into()
            && (1.0..limits::HELD as f64).contains(&copies) =>
        {
            let to = match *to {
                Expression::Own => None,
                Expression::Named(slot) if slot < slot::FIRST_FREE => Some(slot),
                _ => return None,
            };
            let (thing, copies) = (ThingId(thing as u32), in_units(copies, 1) as u32);
            Some(SimpleChange::Give { to, thing, copies })
        }
        _ => None,
    }
}

fn change_of(
    scenario: &Scenario,
    variable: &Variable,
    (write, written): (Write, &Expression),
) -> Option<SimpleChange> {
    let amount = |parts: i64| match *written {
        Expression::Constant(value) if value.abs() <= i32::MAX.into() => {
            Some(SimpleAmount::Fixed(in_units(value, parts)))
        }
        _ => value(scenario, written).map(SimpleAmount::Worked),
    };
    match *variable {
        Variable::Amount(parts) => {
            Some(SimpleChange::Amount { parts, write, amount: amount(parts)? })
        }
        Variable::Player(Expression::Own, Writable::Stat(stat)) if !is_watched(scenario, stat) => {
            let Stat { column, values: Values::Numbers { range, .. }, .. } = scenario.stat(stat)
            else {
                return None;
            };
            let (column, bounds) = (*column, [*range.start(), *range.end()]);
            Some(SimpleChange::Stat { column, bounds, write, amount: amount(1)? })
        }
        Variable::Player(Expression::Own, Writable::Gauge(gauge)) => {
            match (write, amount(gauge.parts())?) {
                (Write::Add, SimpleAmount::Fixed(amount)) => {
                    Some(SimpleChange::Gauge(gauge, amount))
                }
                (Write::Subtract, SimpleAmount::Fixed(amount)) => {
                    Some(SimpleChange::Gauge(gauge, -amount))
                }
                _ => None,
            }
        }
        _ => None,
    }
}

fn is_watched(scenario: &Scenario, stat: StatId) -> bool {
    let hooks = [Hook::Change, Hook::WouldGain, Hook::WouldLose];
    hooks.into_iter().any(|hook| scenario.rulebook.has(hook(Watched::Stat(stat))))
}

fn value(scenario: &Scenario, expression: &Expression) -> Option<SimpleValue> {
    let operand = |expression| operand(scenario, expression);
    match expression {
        Expression::Binary(operator, sides) => {
            Some(SimpleValue(operand(&sides[0])?, *operator, operand(&sides[1])?))
        }
        _ => Some(SimpleValue(operand(expression)?, Operator::Add, Operand::Constant(0.0))),
    }
}

fn operand(scenario: &Scenario, expression: &Expression) -> Option<Operand> {
    match *expression {
        Expression::Constant(value) => Some(Operand::Constant(value)),
        Expression::Named(slot) if slot < slot::FIRST_FREE => Some(Operand::Given(slot)),
        Expression::ReadOwn(Property::Field(field)) if !field.depends_on_formulas() => {
            Some(Operand::Field(field))
        }
        Expression::ReadOwn(Property::Stat(stat)) if scenario.stat(stat).kind != Type::Player => {
            Some(Operand::Stat(scenario.stat(stat).column))
        }
        _ => None,
    }
}
