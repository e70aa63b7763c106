//! What is made of a set's members: a summary of them all, or one by its place (L3, M3).

use std::cell::Cell;

use sconce_scenario::{Bound, Expression, Operator, Search, Set, Summary, as_whole};

use super::evaluate::value;
use super::frame::Frame;
use super::kept::Form;
use super::summary::SoFar;
use super::{gathered, sets};
use crate::clauses::{dice, merging};
use crate::machine::scratch::FOUND;
use crate::machine::*;

#[inline(never)]
pub fn search<M: Machine>(
    game: &View<M>,
    Search { members, summary, value: each }: &Search,
    frame: &Frame<M>,
) -> Real<M> {
    let exists = &Cell::new(true.into());
    let result = match *summary {
        Summary::Random(draw) => {
            let fill = || sets::push_passing(game, members, frame, exists);
            game.with_pushed(FOUND, fill, |start, end| {
                let draw = || {
                    let drawn = dice::choose(
                        game,
                        frame.lot(game, draw),
                        (end - start).within(1, u32::MAX.into()),
                    );
                    gathered::narrowed(game, sets::found(game, start + drawn), members.bound)
                };
                game.either(end.above(start), draw, || members.nothing().into())
            })
        }
        Summary::Any => {
            let is_found = game.variable(0);
            sets::until_found(game, &members.set, || {
                sets::each_member(game, members, frame, exists, &mut |_| {
                    is_found.set(1);
                    Err(Exit::Found)
                })
            });
            return is_found.get().within(0, 1).over(1);
        }
        _ => {
            if let (Summary::Sum, None, Expression::Constant(each)) =
                (summary, &members.filter, each)
                && let Some(count) = sets::kept_count(game, &members.set, frame)
            {
                return Operator::Multiply.of(count, (*each).into());
            }
            let form = Form::of(game, |unknown| {
                frame.name(members.slot, sets::any_member(game, members, frame, unknown));
                frame.in_a_loop(|| value(game, each, frame))
            });
            let so_far = SoFar::new(game, *summary, sets::most_members(game, &members.set), form);
            // The set may roll dice before its first member, and ways with different sets must not merge.
            let (mut span, mut places) = (None, 0..);
            let mut add = |member: Real<M>| {
                if game.oracle().is_some() && has_fixed_places(&members.set) {
                    let place = f64::from(places.next().unwrap_or(0));
                    merging::on_values(
                        game,
                        *span.get_or_insert_with(|| merging::begin(game)),
                        || so_far.numbers().into_iter().chain([place, member.get()]),
                    );
                }
                sets::if_it_passes(game, members, frame, member, &mut |member| {
                    so_far.add(member, value(game, each, frame));
                    Ok(())
                })
            };
            sets::each_if_any(game, &members.set, frame, exists, &mut add)
                .expect("it leaves no scope");
            match summary {
                Summary::Best => game.either(
                    so_far.has_any(),
                    || gathered::narrowed(game, so_far.best(), members.bound),
                    || members.nothing().into(),
                ),
                _ => so_far.result(game),
            }
        }
    };
    result.only_if(exists.get())
}

/// Whether a member's place tells what is left of a set. It need not if dice can have passed over some.
fn has_fixed_places(set: &Set) -> bool {
    use Expression::{Chance, Gather, Member, Roll, Search};
    let may_roll = |part: &Expression| {
        matches!(part, Roll(_) | Chance(..) | Search(_) | Gather(_) | Member(_))
    };
    match set {
        Set::Those(those) => {
            let mut parts = those.0.filter.iter().chain(&those.1);
            has_fixed_places(&those.0.set) && !parts.any(|part| part.any(&may_roll))
        }
        Set::Call(call) => has_fixed_places(&call.1),
        _ => true,
    }
}

/// `SET[i]`. Past either end it has no value.
pub fn member<M: Machine>(
    game: &View<M>,
    (set, index, bound): &(Set, Expression, Bound),
    frame: &Frame<M>,
) -> Real<M> {
    let at = |index: Real<M>| {
        let (whole, is_whole) = as_whole(index, u32::MAX.into());
        is_whole.pick(whole.max(0) - 1, -1)
    };
    let among = |at: Int<M>, count: Int<M>, member: &dyn Fn(Int<M>) -> Real<M>| {
        let member = || gathered::narrowed(game, member(at.max(0)), *bound);
        game.either(at.at_least(0) & at.below(count), member, || f64::NAN.into())
    };
    match set {
        Set::Constant(start) => {
            let members =
                &game.scenario.constants.0[*start as usize + 1..][..sets::most_members(game, set)];
            among(at(value(game, index, frame)), members.len().into(), &|at| {
                gathered::constant(game, members, at)
            })
        }
        Set::Gathered(set) => {
            let set = super::evaluate::name(game, set, frame);
            let count = game.either(set.at_least(0), || gathered::count(game, set), || 0.into());
            among(at(value(game, index, frame)), count, &|at| gathered::member(game, set, at))
        }
        _ => {
            let left = game.variable(at(value(game, index, frame)));
            let member = sets::first(game, set, frame, |_| {
                left.set(left.get() - 1);
                left.get().is(-1)
            });
            gathered::narrowed(game, member, *bound)
        }
    }
}
