//! Plays the first steps of a list from their simple form, for as long as they have one.
//!
//! This restates `steps::write` for those, and leaves to it any number that is about to run away.

use sconce_rules::limits;
use sconce_scenario::{
    Field, Operand, Property, SimpleAmount, SimpleChange, SimpleStep, SimpleValue, Steps, Write,
    in_units, slot,
};

use crate::clauses::{effects, fields};
use crate::state::*;

/// Plays the first steps of a list, and tells how far it came.
#[inline(always)]
pub fn play_first(
    game: &mut View<impl WritesAll>,
    list: &Steps,
    (own, cause): (Seat, Cause),
    given: &mut Given,
) -> Progress {
    let mut progress = Progress::default();
    if game.is_heard() {
        return progress;
    }
    for SimpleStep { tests, change } in &list.simple {
        if all_hold(game, own, given, tests) {
            if make(game, (own, cause), given, change).is_none() {
                break;
            }
            progress.has_fired = true;
        }
        progress.steps += 1;
    }
    progress
}

/// The `amount` that a list of replacements leaves, if it does nothing but work that out.
#[inline(always)]
pub fn amount_after(
    game: &View<impl ReadsAll>,
    list: &Steps,
    own: Seat,
    mut given: Given,
) -> Option<f64> {
    (list.simple.len() == list.steps.len()).then_some(())?;
    for SimpleStep { tests, change } in &list.simple {
        if all_hold(game, own, &given, tests) {
            let &SimpleChange::Amount { parts, write, ref amount } = change else { return None };
            write_amount(game, own, &mut given, (write, amount, parts))?;
        }
    }
    Some(given[slot::AMOUNT as usize])
}

#[inline(always)]
fn all_hold(game: &View<impl ReadsAll>, own: Seat, given: &Given, tests: &[SimpleValue]) -> bool {
    for test in tests {
        if value(game, own, given, test) != 1.0 {
            return false;
        }
    }
    true
}

/// `None` if nothing was done, and the step is left to the plain clause.
#[inline(always)]
fn make(
    game: &mut View<impl WritesAll>,
    (own, cause): (Seat, Cause),
    given: &mut Given,
    change: &SimpleChange,
) -> Option<()> {
    match *change {
        SimpleChange::Stat { column, bounds: [least, most], write, ref amount } => {
            let amount = units(game, own, given, (amount, 1))?;
            let held = &mut game.get_mut::<Stats>(own).0[column];
            let after = write.apply(*held, amount);
            *held = (after.abs() <= limits::WEALTH).then_some(after.max(least).min(most))?;
        }
        SimpleChange::Amount { parts, write, ref amount } => {
            write_amount(game, own, given, (write, amount, parts))?
        }
        SimpleChange::Gauge(gauge, amount) if !game.journal.has_failed() => {
            effects::apply(game, own, gauge, amount, cause)
        }
        SimpleChange::Gauge(..) | SimpleChange::Other => return None,
    }
    Some(())
}

#[inline(always)]
fn write_amount(
    game: &View<impl ReadsAll>,
    own: Seat,
    given: &mut Given,
    (write, amount, parts): (Write, &SimpleAmount, i64),
) -> Option<()> {
    let amount = units(game, own, given, (amount, parts))?;
    let held = &mut given[slot::AMOUNT as usize];
    let after = write.apply(in_units(*held, parts), amount);
    *held = (after.abs() <= limits::WEALTH).then_some(after as f64 / parts as f64)?;
    Some(())
}

#[inline(always)]
fn units(
    game: &View<impl ReadsAll>,
    own: Seat,
    given: &Given,
    (amount, parts): (&SimpleAmount, i64),
) -> Option<i64> {
    match amount {
        SimpleAmount::Fixed(amount) => Some(*amount),
        SimpleAmount::Worked(amount) => worked_units(game, own, given, amount, parts),
    }
}

#[inline(never)]
fn worked_units(
    game: &View<impl ReadsAll>,
    own: Seat,
    given: &Given,
    amount: &SimpleValue,
    parts: i64,
) -> Option<i64> {
    let amount = value(game, own, given, amount);
    (amount.abs() <= limits::WEALTH as f64).then(|| in_units(amount, parts))
}

#[inline(always)]
fn value(game: &View<impl ReadsAll>, own: Seat, given: &Given, value: &SimpleValue) -> f64 {
    value.1.apply(read(game, own, given, &value.0), read(game, own, given, &value.2))
}

#[inline(always)]
fn read(game: &View<impl ReadsAll>, own: Seat, given: &Given, operand: &Operand) -> f64 {
    match *operand {
        Operand::Constant(value) => value,
        Operand::Given(slot) => given[slot as usize],
        Operand::Stat(column) => game.get::<Stats>(own).0[column] as f64,
        Operand::Field(field) => read_field(game, own, field),
    }
}

#[inline(never)]
fn read_field(game: &View<impl ReadsAll>, own: Seat, field: Field) -> f64 {
    fields::read(game, own, Property::Field(field))
}
