//! The meaning of a step (L4), and of those that only a replacement has (L7).

use sconce_rules::{RoomId, StatId, limits};
use sconce_scenario::{
    Expression, Gauge, Instruction, Members, Set, Step, Values, Variable as Place, Watched,
    Writable, Write,
};

use super::evaluate::{self, holds_if_any, value};
use super::frame::Frame;
use super::goods;
use super::operands::{self, amount, player, runaway};
use crate::clauses::combat::disengage;
use crate::clauses::damage::{self, Blow, bounded};
use crate::clauses::hooks::fate;
use crate::clauses::{counts, effects, fields, merging, players, rooms, writing};
use crate::machine::scratch::FOUND;
use crate::machine::*;
use crate::state::{Cause, Event, Progress, Written};

/// What the steps of one list have in common as it runs.
pub struct Run<'a, 'p, M: Machine + 'a> {
    pub frame: Frame<'a, 'p, M>,
    pub may_redirect: Flag<M>,
    /// One of [`fate`], or the seat to which the event has been redirected.
    pub fate: Variable<'a, M>,
    /// Whether any step was not skipped, for the books.
    pub has_fired: Variable<'a, M, Flag<M>>,
}

/// Its `if` is worked out first. The rest goes from left to right, and the step is skipped at the
/// first part that has no value, or that is `none` where a player or a room is needed.
#[inline(always)]
pub fn run<M: Machine>(game: &View<M>, step: &Step, run: &Run<M>) -> Flow {
    let is_due = holds_if_any(game, step.condition.as_ref(), &run.frame);
    if let Instruction::Let(slot, named) = &step.instruction {
        run.frame.name(
            *slot,
            game.either(is_due, || value(game, named, &run.frame), || f64::NAN.into()),
        );
        return Ok(());
    }
    game.when(is_due, || game.scope(Exit::Skip, || carry_out(game, &step.instruction, run)))
}

fn carry_out<M: Machine>(game: &View<M>, instruction: &Instruction, run: &Run<M>) -> Flow {
    let (frame, stop) = (&run.frame, |fate: Int<M>| {
        run.fate.set(fate);
        Err(Exit::Done)
    });
    if !matches!(instruction, Instruction::ForEach(..) | Instruction::Done) {
        run.has_fired.set(true);
    }
    match instruction {
        Instruction::Let(..) => unreachable!("it is given a value even if it is skipped"),
        Instruction::Write(place, write, written) => {
            self::write(game, place, (*write, written), frame)?
        }
        Instruction::Damage { victim, amount: dealt } => {
            let (victim, dealt) =
                (player(game, victim, frame)?, amount(game, dealt, Gauge::Health.parts(), frame)?);
            game.require(dealt.above(0))?;
            let dealer = frame.own.unwrap_or(NOBODY.into());
            damage::strike(
                game,
                Blow { dealer, victim, difference: bounded(dealt), cause: frame.cause },
            );
        }
        Instruction::Give { to, copies, thing, stops_at_limit } => {
            goods::give(game, to, [copies, thing], *stops_at_limit, frame)?
        }
        Instruction::Take { from, goods, to } => {
            goods::take(game, from, goods, to.as_ref(), frame)?
        }
        Instruction::Disengage { player: whose, now } => {
            disengage::part(game, player(game, whose, frame)?, *now, frame.cause)
        }
        Instruction::ForEach(members, step) => for_each(game, members, step, run)?,
        Instruction::Enforce(law, in_force) => {
            writing::enforce(game, [(*law, *in_force)].into_iter(), frame.cause)
        }
        Instruction::EndGame => {
            game.tell_if(!game.has_ended(), || Event::Ended(Cause::of(frame.cause)));
            game.set_own(Progress::HAS_ENDED, 1);
        }
        Instruction::Done => return stop(fate::DONE.into()),
        Instruction::Cancel => return stop(fate::CANCELLED.into()),
        // A `redirect` that cannot happen is skipped (L7.3).
        Instruction::Redirect(guard) => {
            let guard = player(game, guard, frame)?;
            game.require(
                run.may_redirect
                    & guard.is_not(frame.own.unwrap_or(NOBODY.into()))
                    & players::is_alive(game, guard),
            )?;
            return stop(guard);
        }
    }
    Ok(())
}

/// Finds the members first, then runs the step for each.
fn for_each<M: Machine>(game: &View<M>, members: &Members, step: &Step, run: &Run<M>) -> Flow {
    let (frame, span, mut done) = (&run.frame, std::cell::OnceCell::new(), 0..);
    let mut run_for = |member: Int<M>| {
        let (span, amount) = (*span.get_or_init(|| merging::begin(game)), || {
            frame.amount.iter().map(|it| it.0.get().get() as f64)
        });
        merging::on_state(game, (span, done.next().unwrap_or(0)), amount);
        frame.name(members.slot, member.over(1));
        game.leave_if(game.has_failed(), Exit::Done)?;
        self::run(game, step, run)
    };
    // No step can change who is in one of these sets.
    if members.filter.is_none() && !matches!(members.set, Set::Here | Set::Exits) {
        return evaluate::each_member(game, members, frame, run_for);
    }
    evaluate::with_members(game, members, frame, |start, end| {
        frame.in_a_loop(|| {
            game.until_done(|| game.repeat(start, end, |at| run_for(game.load(FOUND.entry, at))))
        });
    });
    game.leave_if(run.fate.get().is_not(fate::HAPPENS), Exit::Done)
}

/// `PLACE = X`, `PLACE += X` or `PLACE -= X`.
fn write<M: Machine>(
    game: &View<M>,
    place: &Place,
    (write, written): (Write, &Expression),
    frame: &Frame<M>,
) -> Flow {
    let (field, row, stat, room) = match *place {
        Place::Player(ref whose, field) => {
            return write_player(game, player(game, whose, frame)?, field, (write, written), frame);
        }
        Place::Amount(parts) => {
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
            return Ok(());
        }
        Place::Game(stat) => {
            (game.plan.layout.stat(game.scenario.stat(stat)), game.trial, stat, None)
        }
        Place::Room(ref room, stat) => {
            let room = operands::room(game, room, frame)?;
            let (field, row) = rooms::stat(game, room, game.scenario.stat(stat));
            (field, row, stat, Some(room))
        }
    };
    let new = fields::to_stored(game, game.scenario.stat(stat), amount(game, written, 1, frame)?);
    let before = game.load(field, row);
    let after = held_in_range(game, stat, write.apply(before, new), frame)?;
    game.store(field, row, after);
    game.tell_if(after.is_not(before), || Event::Written {
        variable: room
            .map_or(Written::Game(stat), |room| Written::Room(RoomId(room.get() as u32), stat)),
        before: before.get(),
        after: after.get(),
        cause: Cause::of(frame.cause),
    });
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
                Write::Set => fields::to_stored(game, game.scenario.stat(stat), new),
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
fn held_in_range<M: Machine>(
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
