//! The meaning of a step (L4), and of those that only a replacement has (L7).

use sconce_rules::{RoomId, StatId, grouped, limits};
use sconce_scenario::{
    Expression, Gauge, Instruction, Members, NONE, Problem, Step, Steps, Type, Values, Variable,
    Watched, Writable, Write, in_units, slot,
};
use smallvec::SmallVec;

use super::evaluate::{self, holds, value};
use super::frame::{Frame, RuleLuck, with_slots};
use super::goods;
use crate::clauses::combat::disengage;
use crate::clauses::damage::{self, Blow, halves};
use crate::clauses::hooks::Names;
use crate::clauses::{effects, fields, merging, writing};
use crate::state::*;

/// Why a list of steps stopped before its end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stop {
    Done,
    Cancel,
    Redirect(Seat),
}

/// Who a list is run for, and why.
#[derive(Clone, Copy)]
pub struct Occasion {
    pub own: Option<Seat>,
    pub cause: Cause,
    pub names: Names,
    pub may_redirect: bool,
}

/// Runs a list from top to bottom. Returns what stopped it, and the `amount` as it left it.
#[inline(always)]
pub fn run<P: WritesAll>(
    game: &mut View<P>,
    list: &Steps,
    mut occasion: Occasion,
) -> (Option<Stop>, f64) {
    let mut progress = match occasion.own {
        Some(own) => P::play_first_steps(game, list, (own, occasion.cause), &mut occasion.names.0),
        None => Progress::default(),
    };
    let outcome = match progress.steps < list.steps.len() {
        true => run_the_rest(game, list, &mut progress, &occasion),
        false => (None, occasion.names.0[slot::AMOUNT as usize]),
    };
    if let Some(number) = list.number.filter(|_| game.keeps_books() && progress.has_fired) {
        let player = occasion.own.map_or(sconce_rules::PlayerId::GAME, |seat| game.id(seat));
        game.journal.book(player, Account::Fired(number as u32), 1);
    }
    outcome
}

#[inline(never)]
fn run_the_rest(
    game: &mut View<impl WritesAll>,
    list: &Steps,
    Progress { steps, has_fired }: &mut Progress,
    occasion: &Occasion,
) -> (Option<Stop>, f64) {
    with_slots(list.slots, occasion.names, |slots| {
        let mut frame = Frame {
            luck: RuleLuck::of(list.key),
            cause: occasion.cause,
            ..Frame::new(occasion.own, slots)
        };
        let (mut stop, span) = (None, merging::begin(game));
        for (step, at) in list.steps[*steps..].iter().zip(*steps..) {
            merging::on_state(game, (span, at), || {
                let named = frame.slots.iter().zip(&list.read_until);
                named.filter(move |&(_, &until)| at < until).map(|(&value, _)| value)
            });
            frame.place = Some(&step.place);
            stop = run_step(game, step, &mut frame, (occasion.may_redirect, has_fired));
            if stop.is_some() || game.journal.has_failed() {
                break;
            }
        }
        frame.luck.remember(game, occasion.own);
        (stop, frame.slots[slot::AMOUNT as usize])
    })
}

/// Runs a list that has no `self`.
pub fn run_for_the_game(game: &mut View<impl WritesAll>, list: &Steps, cause: Cause) {
    run(game, list, Occasion { own: None, cause, names: Names::NONE, may_redirect: false });
}

/// Its `if` is worked out first. The rest goes from left to right, and the step is skipped at the
/// first part that has no value, or that is `none` where a player or a room is needed.
#[inline(always)]
fn run_step(
    game: &mut View<impl WritesAll>,
    step: &Step,
    frame: &mut Frame,
    (may_redirect, has_fired): (bool, &mut bool),
) -> Option<Stop> {
    let is_skipped =
        step.condition.as_ref().is_some_and(|condition| !holds(game, condition, frame));
    match &step.instruction {
        Instruction::Let(slot, named) => {
            frame.slots[*slot as usize] =
                if is_skipped { f64::NAN } else { value(game, named, frame) };
            return None;
        }
        _ if is_skipped => return None,
        Instruction::ForEach(members, inner) => {
            return for_each(game, members, inner, frame, (may_redirect, has_fired));
        }
        Instruction::Done => return Some(Stop::Done),
        _ => *has_fired = true,
    }
    match &step.instruction {
        Instruction::Write(variable, write, written) => {
            self::write(game, variable, (*write, written), frame)?
        }
        Instruction::Damage { victim, amount } => deal_damage(game, victim, amount, frame)?,
        Instruction::Give { to, copies, thing, stops_at_limit } => {
            goods::give(game, to, [copies, thing], *stops_at_limit, frame)?
        }
        Instruction::Take { from, goods, to } => {
            goods::take(game, from, goods, to.as_ref(), frame)?
        }
        Instruction::Disengage { player, now } => {
            let seat = fields::seat(value(game, player, frame))?;
            disengage::part(game, seat, *now, frame.cause);
        }
        Instruction::Enforce(law, in_force) => {
            writing::enforce(game, [(*law, *in_force)].into_iter(), frame.cause)
        }
        Instruction::EndGame if !game.globals.ended => {
            game.globals_mut().ended = true;
            game.tell(|| Event::Ended(frame.cause));
        }
        Instruction::Cancel => return Some(Stop::Cancel),
        // A `redirect` that cannot happen is skipped (L7.3).
        Instruction::Redirect(guard) => {
            let guard = fields::seat(value(game, guard, frame))?;
            let can_happen =
                may_redirect && Some(guard) != frame.own && game.get::<Vitals>(guard).is_alive();
            return can_happen.then_some(Stop::Redirect(guard));
        }
        Instruction::EndGame
        | Instruction::Let(..)
        | Instruction::ForEach(..)
        | Instruction::Done => {}
    }
    None
}

/// Finds the members first, then runs the step for each.
#[inline(never)]
fn for_each(
    game: &mut View<impl WritesAll>,
    members: &Members,
    step: &Step,
    frame: &mut Frame,
    (may_redirect, has_fired): (bool, &mut bool),
) -> Option<Stop> {
    let mut found = SmallVec::<[f64; 16]>::new();
    evaluate::each_member(game, members, frame, |member, _| found.push(member));
    frame.luck.loops += 1;
    let span = merging::begin(game);
    let stop = found.into_iter().enumerate().find_map(|(at, member)| {
        merging::on_state(game, (span, at), || [frame.slots[slot::AMOUNT as usize]]);
        frame.slots[members.slot as usize] = member;
        let stop = run_step(game, step, frame, (may_redirect, has_fired));
        stop.or(game.journal.has_failed().then_some(Stop::Done))
    });
    frame.luck.loops -= 1;
    stop
}

/// An amount in units of which `parts` make one, if it has a value.
#[inline(always)]
pub(super) fn amount(
    game: &View<impl ReadsAll>,
    amount: &Expression,
    parts: i64,
    frame: &mut Frame,
) -> Option<i64> {
    /// Past every range, yet safe to add to.
    const HUGE: i64 = 1 << 60;
    let amount = value(game, amount, frame);
    if amount.is_infinite() {
        frame.fail(game, runaway("this number"));
    }
    amount.is_finite().then(|| in_units(amount, parts).clamp(-HUGE, HUGE))
}

#[cold]
fn runaway(what: &str) -> Problem {
    Problem::new(format!(
        "{what} has run away: the limit on numbers is {}",
        grouped(limits::WEALTH)
    ))
    .fix("give the stat a `min` and a `max`, or hold the number down with `min(…)`")
}

fn deal_damage(
    game: &mut View<impl WritesAll>,
    victim: &Expression,
    dealt: &Expression,
    frame: &mut Frame,
) -> Option<()> {
    let victim = fields::seat(value(game, victim, frame))?;
    let difference =
        halves(amount(game, dealt, Gauge::Health.parts(), frame).filter(|&amount| amount > 0)?);
    let source = if let Cause::Rule(source) = frame.cause { Some(source) } else { None };
    damage::deal(game, Blow { dealer: frame.own, victim, difference, source, cause: frame.cause });
    Some(())
}

/// `PLACE = X`, `PLACE += X` or `PLACE -= X`.
#[inline(always)]
fn write(
    game: &mut View<impl WritesAll>,
    variable: &Variable,
    (write, written): (Write, &Expression),
    frame: &mut Frame,
) -> Option<()> {
    let signed = |amount: i64| if write == Write::Subtract { -amount } else { amount };
    let cause = frame.cause;
    let tell = |game: &View<_>, variable, before, after| {
        if after != before {
            game.tell(|| Event::Written { variable, before, after, cause });
        }
    };
    match *variable {
        Variable::Amount(parts) => {
            let before = in_units(frame.slots[slot::AMOUNT as usize], parts);
            let after = write.apply(before, amount(game, written, parts, frame)?);
            if after.abs() > limits::WEALTH * parts {
                frame.fail(game, runaway("`amount`"));
            }
            frame.slots[slot::AMOUNT as usize] = after as f64 / parts as f64;
        }
        Variable::Game(stat) => {
            let (column, new) =
                (game.scenario.stat(stat).column, stat_value(game, stat, written, frame)?);
            let before = game.globals.stats[column];
            let after = held_in_range(game, stat, write.apply(before, new), frame)?;
            game.globals_mut().stats[column] = after;
            tell(game, Written::Game(stat), before, after);
        }
        Variable::Room(ref room, stat) => {
            let room = RoomId(fields::seat(value(game, room, frame))?.0);
            let (new, held) = (
                stat_value(game, stat, written, frame)?,
                game.globals.rooms.stat(room, game.scenario.stat(stat)),
            );
            let (before, after) =
                (held.get(), held_in_range(game, stat, write.apply(held.get(), new), frame)?);
            held.set(after);
            tell(game, Written::Room(room, stat), before, after);
        }
        Variable::Player(ref whose, field) => {
            let seat = fields::seat(value(game, whose, frame))?;
            let mut new = match field {
                Writable::Stat(stat) => stat_value(game, stat, written, frame)?,
                Writable::Room => amount(game, written, 1, frame).filter(|&room| room >= 0)?,
                _ => amount(game, written, field.parts(), frame)?,
            };
            match field {
                Writable::Gauge(gauge) if write != Write::Set => {
                    effects::add(game, seat, gauge, signed(new), cause);
                    return Some(());
                }
                Writable::Stat(stat) if write != Write::Set && new != 0 => {
                    new = signed(effects::replaced(game, seat, Watched::Stat(stat), signed(new))?);
                }
                _ => {}
            }
            let after = write.apply(writing::value(game, seat, field), new);
            let after = match field {
                Writable::Stat(stat) => held_in_range(game, stat, after, frame)?,
                _ => {
                    let range = writing::range(game, seat, field);
                    after.clamp(*range.start(), *range.end())
                }
            };
            writing::write(game, seat, field, after, cause);
        }
    }
    Some(())
}

/// The value of an expression as a stat would keep it.
#[inline(always)]
fn stat_value(
    game: &View<impl ReadsAll>,
    stat: StatId,
    written: &Expression,
    frame: &mut Frame,
) -> Option<i64> {
    let value = amount(game, written, 1, frame)?;
    let is_player = game.scenario.stat(stat).kind == Type::Player && value >= 0;
    Some(if is_player { game.id(Seat(value as u32)).0.into() } else { value })
}

/// A number out of its stat's range is held in range. A name that the stat cannot hold is skipped.
#[inline(always)]
fn held_in_range<P: Storage>(
    game: &View<P>,
    stat: StatId,
    value: i64,
    frame: &Frame,
) -> Option<i64> {
    match &game.scenario.stat(stat).values {
        Values::Numbers { range, has_min, has_max } => {
            if (value < *range.start() && !has_min) || (value > *range.end() && !has_max) {
                frame.fail(game, runaway(&format!("`{}`", game.scenario.names.stat(stat))));
            }
            Some(value.clamp(*range.start(), *range.end()))
        }
        Values::Choices(choices) => choices.contains(&value).then_some(value),
        Values::Names(holds) => {
            let kind = |thing: usize| game.scenario.things[thing].kind;
            (value == NONE as i64
                || holds.thing_kind().is_none_or(|wanted| kind(value as usize) == wanted))
            .then_some(value)
        }
        Values::Flag => Some(value),
    }
}
