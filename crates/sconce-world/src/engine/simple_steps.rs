//! Plays the first steps of a list from their simple form, for as long as they have one.
//!
//! This restates `steps::write` and `goods::give` for those, and leaves to them any number that is about to run away.

use std::hint::select_unpredictable;

use sconce_rules::{ThingId, limits};
use sconce_scenario::{
    Field, Operand, Property, SimpleAmount, SimpleChange, SimpleStep, SimpleTest, SimpleValue,
    Steps, Write, in_units, slot,
};

use crate::clauses::{effects, fields, things};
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
            // An effect can set off a rule that runs away, and then no more steps are played.
            if game.journal.has_failed() {
                return Progress { steps: list.steps.len(), ..progress };
            }
        }
        progress.steps += 1;
    }
    progress
}

#[inline(always)]
fn all_hold(game: &View<impl ReadsAll>, own: Seat, given: &Given, tests: &[SimpleTest]) -> bool {
    for test in tests {
        if !holds(game, own, given, test) {
            return false;
        }
    }
    true
}

#[inline(always)]
pub fn holds(game: &View<impl ReadsAll>, own: Seat, given: &Given, test: &SimpleTest) -> bool {
    test.holds(read(game, own, given, &test.sides[0]), read(game, own, given, &test.sides[1]))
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
        SimpleChange::Stat { column, bounds, write, ref amount } => {
            write_stat(game, own, (column, bounds), (write, units(game, own, given, (amount, 1))?))?
        }
        SimpleChange::Amount { parts, write, ref amount } => {
            write_amount(game, own, given, (write, amount, parts))?
        }
        SimpleChange::Gauge(gauge, amount) => effects::add(game, own, gauge, amount, cause),
        SimpleChange::Give { to, thing, copies } => {
            if let Some(to) = to.map_or(Some(own), |slot| fields::seat(given[slot as usize])) {
                give(game, to, thing, copies)?
            }
        }
        SimpleChange::Other => return None,
    }
    Some(())
}

#[inline(never)]
pub fn give(game: &mut View<impl WritesAll>, to: Seat, thing: ThingId, copies: u32) -> Option<()> {
    let copies = things::within_stacks(game, to, thing, copies);
    (copies <= things::room_for(game, to, thing)).then_some(())?;
    if copies > 0 {
        things::gain(game, to, thing, copies);
    }
    things::wind_timer(game, to, thing);
    Some(())
}

#[inline(always)]
pub fn write_stat(
    game: &mut View<impl WritesAll>,
    own: Seat,
    (column, [least, most]): (usize, [i64; 2]),
    (write, amount): (Write, i64),
) -> Option<()> {
    let held = &mut game.get_mut::<Stats>(own).0[column];
    let after = write.apply(*held, amount);
    // Whether a stat is at its bound is as good as random.
    let kept =
        select_unpredictable(after > most, most, select_unpredictable(after < least, least, after));
    *held = (after.abs() <= limits::WEALTH).then_some(kept)?;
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

#[inline(always)]
pub fn worked_units(
    game: &View<impl ReadsAll>,
    own: Seat,
    given: &Given,
    amount: &SimpleValue,
    parts: i64,
) -> Option<i64> {
    let amount =
        amount.1.apply(read(game, own, given, &amount.0), read(game, own, given, &amount.2));
    (amount.abs() <= limits::WEALTH as f64).then(|| in_units(amount, parts))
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
