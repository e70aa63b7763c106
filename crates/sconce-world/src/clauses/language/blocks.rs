//! The steps that have blocks: `if`, the loops and procedures (M1, M2).

use std::cell::Cell;

use sconce_rules::limits;
use sconce_scenario::{Bindings, Expression, Instruction, Members, Problem, Set, Slot, Step, Type};

use super::evaluate::{self, holds, holds_if_any, value};
use super::operands::{amount, player};
use super::steps::{self, Run};
use super::{gathered, sets};
use crate::clauses::merging;
use crate::machine::scratch::{FOUND, VALUES, deed, list_of};
use crate::machine::*;

/// All that steps can have changed of a list's names, for the solver.
fn written<M: Machine>(run: &Run<M>) -> Vec<f64> {
    let amount = run.frame.amount.iter().map(|amount| amount.0.get().get() as f64);
    run.list.written.iter().map(|written| run.frame.named(written.0).get()).chain(amount).collect()
}

fn run_block<'p, M: Machine>(game: &View<M>, block: &'p [Step], run: &Run<'_, 'p, M>) -> Flow {
    let span = merging::begin(game);
    block.iter().enumerate().try_for_each(|(at, step)| {
        merging::on_state(game, (span, at), || {
            let named = block[..at].iter().filter_map(|step| match step.instruction {
                Instruction::Let(slot, _) => Some(run.frame.named(slot).get()),
                _ => None,
            });
            named.chain(written(run))
        });
        steps::run(game, step, run)
    })
}

/// Runs the first block whose condition holds.
pub fn choose<'p, M: Machine>(
    game: &View<M>,
    arms: &'p [(Option<Expression>, Vec<Step>)],
    run: &Run<'_, 'p, M>,
) -> Flow {
    let Some(((condition, block), rest)) = arms.split_first() else { return Ok(()) };
    game.when_else(
        holds_if_any(game, condition.as_ref(), &run.frame),
        || run_block(game, block, run),
        || choose(game, rest, run),
    )
}

/// Runs a loop, which `break` leaves. `go_round` is given what runs the block once. The slot is that of a
/// member whose set is worked out within the loop.
fn run_loop<'p, M: Machine>(
    game: &View<M>,
    (block, member): (&'p [Step], Option<Slot>),
    run: &Run<'_, 'p, M>,
    go_round: impl FnOnce(&mut dyn FnMut() -> Flow) -> Flow,
) -> Flow {
    // Such a set may roll dice before its first member, and ways with different sets must not merge.
    let mut span = member.is_none().then(|| merging::begin(game));
    let (mut rounds, place) = (0.., run.frame.place.get());
    let gathers = run.list.number.is_none_or(|list| game.plan.lists[list].gathers);
    let keeps_sets = run.list.written.iter().any(|written| matches!(written.1, Type::Set(_)));
    let mut once = || {
        let span = *span.get_or_insert_with(|| merging::begin(game));
        merging::on_state(game, (span, rounds.next().unwrap_or(0)), || {
            written(run).into_iter().chain(member.map(|slot| run.frame.named(slot).get()))
        });
        let flow = match gathers && !keeps_sets {
            true => game.restoring(VALUES, || run_block(game, block, run)),
            false => run_block(game, block, run),
        };
        run.frame.place.set(place);
        flow
    };
    game.scope(Exit::Break, || run.frame.in_a_loop(|| go_round(&mut once)))
}

/// A deed's loops may go round only so often.
fn count_round<M: Machine>(game: &View<M>, run: &Run<M>) -> Flow {
    let rounds = game.register(deed::ROUNDS) + 1;
    game.set_register(deed::ROUNDS, rounds.min(u32::MAX));
    game.rarely(rounds.above(limits::ROUNDS), || {
        let name = run.list.name.clone();
        run.frame.fail(game, [], move |_, []| {
            let limit =
                Problem::past_limit("rounds of `repeat` and `while` in one deed", limits::ROUNDS);
            Problem::new(format!(
                "this loop of `{name}` goes on and on, and that is {}",
                limit.cause
            ))
            .fix("see that its block brings it to an end, or leave it with `break`")
        });
        Err(Exit::Done)
    })?;
    game.leave_if(game.has_failed(), Exit::Done)
}

pub fn repeat<'p, M: Machine>(
    game: &View<M>,
    times: &Expression,
    block: &'p [Step],
    run: &Run<'_, 'p, M>,
) -> Flow {
    let times = amount(game, times, 1, &run.frame)?.clamp(0, limits::ROUNDS + 1);
    run_loop(game, (block, None), run, |once| {
        game.repeat(0, times, |_| count_round(game, run).and_then(|()| once()))
    })
}

pub fn repeat_while<'p, M: Machine>(
    game: &View<M>,
    condition: &Expression,
    block: &'p [Step],
    run: &Run<'_, 'p, M>,
) -> Flow {
    let mut rounds = 0..;
    run_loop(game, (block, None), run, |once| {
        game.repeat_while(
            || holds(game, condition, &run.frame),
            || {
                merging::before_round(game, rounds.next().unwrap_or(0));
                count_round(game, run).and_then(|()| once())
            },
        )
    })
}

/// Finds the members first, and then runs the block for each. With `by`, the highest goes first.
pub fn for_each<'p, M: Machine>(
    game: &View<M>,
    (members, by): (&Members, Option<&Expression>),
    block: &'p [Step],
    run: &Run<'_, 'p, M>,
) -> Flow {
    let (frame, exists) = (&run.frame, &Cell::new(true.into()));
    // No step can change what is in one of these sets.
    let is_settled = matches!(
        members.set,
        Set::Everyone
            | Set::Group(_)
            | Set::Rooms(_)
            | Set::Things(_)
            | Set::Range(_)
            | Set::Constant(_)
            | Set::Gathered(_)
    ) || matches!(&members.set, Set::List(list) if list.len() <= 2);
    if is_settled && members.filter.is_none() && by.is_none() {
        let is_nested = frame.is_in_a_loop();
        return run_loop(game, (block, Some(members.slot)), run, |once| {
            frame.as_if_in_a_loop(is_nested, || {
                sets::each_member(game, members, frame, exists, &mut |_| once())
            })
        });
    }
    let push_with_scores = |by| {
        let mut push = |member: Real<M>| {
            let score = value(game, by, frame);
            game.when(score.exists(), || game.push_all(FOUND, [member.bits(), score.bits()]));
            Ok(())
        };
        sets::each_member(game, members, frame, exists, &mut push).expect("it leaves no scope")
    };
    let fill = || match by {
        Some(by) => push_with_scores(by),
        None => sets::push_passing(game, members, frame, exists),
    };
    game.with_pushed(FOUND, fill, |start, end| {
        let end = if by.is_some() {
            game.consult([start, end], rank).within(0, u32::MAX.into())
        } else {
            end
        };
        run_loop(game, (block, None), run, |once| {
            game.repeat(start, end, |at| {
                frame.name(
                    members.slot,
                    gathered::narrowed(game, sets::found(game, at), members.bound),
                );
                once()
            })
        })
    })
}

/// Turns pairs of a member and its score into the members alone, highest first. Returns where they end.
fn rank(game: &View<Now>, [start, end]: [i64; 2]) -> i64 {
    game.memory().with_list(list_of(FOUND.entry), |words| {
        let score = |pair: &[u32; 4]| f64::from_bits(u64::from(pair[3]) << 32 | u64::from(pair[2]));
        let found = &mut words[2 * start as usize..2 * end as usize];
        // Scores that are equal on paper tie.
        for pair in found.as_chunks_mut().0.iter_mut().filter(|it| score(it).abs() < 1e6) {
            let level = ((score(pair) * 1e9).round() / 1e9 + 0.0).to_bits();
            (pair[2], pair[3]) = (level as u32, (level >> 32) as u32);
        }
        found.as_chunks_mut().0.sort_by(|a, b| score(b).total_cmp(&score(a)));
        (0..found.len() / 4).for_each(|at| found.copy_within(4 * at..4 * at + 2, 2 * at));
    });
    start + (end - start) / 2
}

/// Runs a procedure, which `done` leaves.
pub fn call<'p, M: Machine>(
    game: &View<M>,
    (own, arguments): (Option<&(Slot, Expression)>, &Bindings),
    block: &'p [Step],
    run: &Run<'_, 'p, M>,
) -> Flow {
    if let Some((slot, whose)) = own {
        run.frame.name(*slot, player(game, whose, &run.frame)?.over(1));
    }
    for (slot, argument) in arguments {
        super::writes::name(game, *slot, evaluate::value(game, argument, &run.frame), run)?;
    }
    game.scope(Exit::Return, || run_block(game, block, run))
}
