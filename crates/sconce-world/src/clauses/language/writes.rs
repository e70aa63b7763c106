//! The steps `=`, `+=` and `-=` (L4, M1, M5, M9.4).

use sconce_rules::{RoomId, StatId, ThingId, limits};
use sconce_scenario::{
    Expression, Holds, Operator, Owner, Slot, StatValue, Type, Values, Variable as Place, Watched,
    Writable, Write,
};

use super::evaluate::{self, value};
use super::frame::Frame;
use super::operands::{self, amount, player, runaway};
use super::steps::Run;
use crate::clauses::copies::{piles, table};
use crate::clauses::{counts, effects, recovery, stats, writing};
use crate::machine::*;
use crate::state::{Cause, Event, Having, Written};

/// `PLACE = X`, `PLACE += X` or `PLACE -= X`.
pub fn write<M: Machine>(
    game: &View<M>,
    place: &Place,
    (write, written): (Write, &Expression),
    run: &Run<M>,
) -> Flow {
    let frame = &run.frame;
    match place {
        Place::Player(whose, field) => {
            write_player(game, player(game, whose, frame)?, *field, (write, written), frame)
        }
        Place::Stat(place) => write_stat(game, place, (write, written), frame),
        Place::Named(slot) => {
            let new = value(game, written, frame);
            game.require(new.exists())?;
            let after = match write {
                Write::Set => new,
                Write::Add => Operator::Add.of(frame.named(*slot), new),
                Write::Subtract => Operator::Subtract.of(frame.named(*slot), new),
            };
            name(game, *slot, after, run)
        }
        &Place::Amount(parts) => {
            let Some((units, _)) = &frame.amount else {
                unreachable!("only a replacement has one")
            };
            let most = limits::WEALTH * parts;
            let after = write.apply(
                units.get().within(-2 * most, 2 * most),
                amount(game, written, parts, frame)?,
            );
            frame.fail_if(game, after.above(most) | after.below(-most), |_| runaway("`amount`"))?;
            units.set(after.within(-most, most));
            Ok(())
        }
        Place::Remaining([whose, status]) => {
            let (seat, status) = (player(game, whose, frame)?, evaluate::name(game, status, frame));
            let (new, thing) = (amount(game, written, 1, frame)?, counts::defined(game, status));
            game.require(
                status.at_least(0)
                    & counts::is_timed(game, thing)
                    & counts::copies(game, seat, thing).above(0),
            )?;
            let before = counts::remaining(game, seat, thing);
            // A status that has no time is given one only by `=`.
            game.require(before.above(0) | (write == Write::Set))?;
            let after = write.apply(before, new).clamp(0, limits::AMOUNT);
            game.tell_if(after.is_not(before) & after.above(0), || Event::Written {
                variable: Written::Remaining(game.id(seat), ThingId(thing.get() as u32)),
                before: before.get(),
                after: after.get(),
                cause: Cause::of(frame.cause),
            });
            recovery::set_time(game, seat, thing, after);
            Ok(())
        }
    }
}

/// Gives a `let` a value. A number that steps write is held to the limit on numbers.
pub fn name<M: Machine>(game: &View<M>, slot: Slot, value: Real<M>, run: &Run<M>) -> Flow {
    if run.list.written.iter().any(|written| (written.0, written.1) == (slot, Type::Number)) {
        let is_too_large = Operator::More
            .holds_of(sconce_scenario::Function::Abs.of(value), (limits::WEALTH as f64).into());
        run.frame.fail_if(game, is_too_large | sconce_scenario::is_infinite(value), |_| {
            runaway("this `let`")
        })?;
    }
    run.frame.name(slot, value);
    Ok(())
}

fn write_stat<M: Machine>(
    game: &View<M>,
    place: &StatValue,
    (write, written): (Write, &Expression),
    frame: &Frame<M>,
) -> Flow {
    let (value, is_there) = operands::stat_if_any(game, place, frame);
    game.require(is_there)?;
    let (stats::Value { stat, owner, .. }, id) = (value, place.stat);
    let mut new = stats::to_stored(game, stat, amount(game, written, 1, frame)?);
    if stat.owner == Owner::Player && write != Write::Set {
        new = write.apply(
            0.into(),
            effects::replaced(game, owner, Watched::Stat(id), write.apply(0.into(), new)),
        );
    }
    let before = value.get(game);
    let after = held_in_range(game, id, write.apply(before, new), frame)?;
    value.set(game, after);
    game.tell_if(after.is_not(before), || {
        let having = match stat.owner {
            Owner::Game => Having::Game,
            Owner::Player => Having::Player(game.id(owner)),
            Owner::Room => Having::Room(RoomId(owner.get() as u32)),
            Owner::Talisman => Having::Copy(
                ThingId(table::kind(game, owner).get() as u32),
                piles::keeper_of(game, table::place(game, owner)),
            ),
        };
        let [before, after] = [before, after]
            .map(|it| if stat.kind == Type::Copy { table::kind_of(it) } else { it }.get());
        let variable =
            Written::Stat(having, id, stat.per.as_ref().map(|_| value.place.get() as usize));
        Event::Written { variable, before, after, cause: Cause::of(frame.cause) }
    });
    match stat.owner {
        Owner::Player => writing::note_change(game, owner, id, [before, after], frame.cause),
        Owner::Game => writing::book_change(game, NOBODY.into(), id, after - before, frame.cause),
        Owner::Room | Owner::Talisman => {}
    }
    Ok(())
}

fn write_player<M: Machine>(
    game: &View<M>,
    seat: Int<M>,
    field: Writable,
    (write, written): (Write, &Expression),
    frame: &Frame<M>,
) -> Flow {
    let (signed, new) = (
        |amount: Int<M>| write.apply(0.into(), amount),
        amount(game, written, field.parts(), frame)?,
    );
    let after = match field {
        Writable::Gauge(gauge) if write != Write::Set => {
            effects::add(game, seat, gauge, signed(new), frame.cause);
            return Ok(());
        }
        Writable::Stat(stat) => {
            let new = match write {
                Write::Set => stats::to_stored(game, game.scenario.stat(stat), new),
                Write::Add | Write::Subtract => {
                    signed(effects::replaced(game, seat, Watched::Stat(stat), signed(new)))
                }
            };
            held_in_range(game, stat, write.apply(writing::value(game, seat, field), new), frame)?
        }
        _ => {
            game.require(new.at_least(0) | (field != Writable::Room))?;
            let [low, high] = writing::range(game, seat, field);
            write.apply(writing::value(game, seat, field), new).clamp(low, high)
        }
    };
    writing::write(game, seat, field, after, frame.cause);
    Ok(())
}

/// A number out of its stat's range is held in range. A name that the stat cannot hold is skipped.
#[inline(always)]
pub fn held_in_range<M: Machine>(
    game: &View<M>,
    stat: StatId,
    value: Int<M>,
    frame: &Frame<M>,
) -> Flow<Int<M>> {
    match &game.scenario.stat(stat).values {
        Values::Numbers { range, has_min, has_max } => {
            let (low, high) = (*range.start(), *range.end());
            let has_run_away = (value.below(low) & !has_min) | (value.above(high) & !has_max);
            frame.fail_if(game, has_run_away, move |game| {
                runaway(&format!("`{}`", game.scenario.names.stat(stat)))
            })?;
            let held = if *has_min { value.max(low) } else { value };
            return Ok((if *has_max { held.min(high) } else { held }).within(low, high));
        }
        Values::Choices(choices) => {
            game.require(choices.iter().fold(false.into(), |any, &choice| any | value.is(choice)))?
        }
        Values::Names(Holds::Copy) => return Ok(table::unless_destroyed(game, value)),
        Values::Names(holds) => {
            if let Some(kind) = holds.thing_kind() {
                game.require(
                    value.is(NOBODY)
                        | counts::of_thing(game, value, |thing| thing.kind == kind).is_not(0),
                )?;
            }
        }
        Values::Flag => {}
    }
    Ok(value)
}
