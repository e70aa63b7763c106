//! The members of a set (L3, M3).

use std::cell::Cell;

use sconce_rules::{PlayerId, limits};
use sconce_scenario::{Members, Per, Reach, Set, ThingKind, in_units, named};

use super::evaluate::{self, holds_if_any, name, value};
use super::frame::Frame;
use super::{gathered, operands, rolls};
use crate::clauses::copies::table;
use crate::clauses::rooms::{self, By, Near};
use crate::clauses::{counts, exits, players, stats};
use crate::machine::scratch::{FOUND, NEAR};
use crate::machine::*;
use crate::state::RoomIndex;

pub type Visit<'v, M> = &'v mut dyn FnMut(Real<M>) -> Flow;

/// The most members that a set can have.
pub fn most_members<M: Machine>(game: &View<M>, set: &Set) -> usize {
    use sconce_scenario::Expression::Constant;
    match set {
        Set::Everyone | Set::Players(_) => game.plan.players(),
        Set::Group(ids) | Set::Rooms(ids) | Set::Things(ids) => ids.len(),
        Set::Exits(_) => game.scenario.names.rooms.count() as usize,
        Set::Range([Constant(low), Constant(high)]) if high - low < 1e6 => {
            (high - low + 2.0) as usize
        }
        Set::List(members) => members.len(),
        Set::Constant(start) => game.scenario.constants.0[*start as usize] as usize,
        Set::Those(those) => most_members(game, &those.0.set),
        Set::Values(_, stat) => game.scenario.stat(*stat).width,
        Set::Faces(_) => limits::RULE_DICE as usize,
        Set::Call(call) => most_members(game, &call.1),
        Set::Copies(..) if table::is_kept(game) => table::layout(game).count().range[1] as usize,
        Set::Range(_) | Set::Copies(..) | Set::Gathered(_) => u32::MAX as usize,
    }
}

/// A value that could be any member, made from a number of which nothing is known.
pub fn any_member<M: Machine>(
    game: &View<M>,
    members: &Members,
    frame: &Frame<M>,
    unknown: Int<M>,
) -> Real<M> {
    // The members may read the arguments of a formula.
    let mut set = &members.set;
    while let Set::Call(call) = set {
        evaluate::bind(game, &call.0, frame);
        set = &call.1;
    }
    gathered::narrowed(game, (unknown ^ 1).as_bits_of_real(), members.bound)
}

/// Shows `visit` each member of a set, in its order.
pub fn each<M: Machine>(game: &View<M>, set: &Set, frame: &Frame<M>, visit: Visit<M>) -> Flow {
    each_if_any(game, set, frame, &Cell::new(true.into()), visit)
}

/// Shows `visit` each member that passes the filter. The member's name stands for it meanwhile.
pub fn each_member<M: Machine>(
    game: &View<M>,
    members: &Members,
    frame: &Frame<M>,
    exists: &Cell<Flag<M>>,
    visit: Visit<M>,
) -> Flow {
    each_if_any(game, &members.set, frame, exists, &mut |member| {
        if_it_passes(game, members, frame, member, visit)
    })
}

/// The same for one member.
#[inline(always)]
pub fn if_it_passes<M: Machine>(
    game: &View<M>,
    members: &Members,
    frame: &Frame<M>,
    member: Real<M>,
    visit: Visit<M>,
) -> Flow {
    let (member, passes) = tested(game, members, frame, member);
    game.when(passes, || visit(member))
}

/// Has the members' name stand for one of the set, and tells whether that passes the filter.
#[inline]
fn tested<M: Machine>(
    game: &View<M>,
    members: &Members,
    frame: &Frame<M>,
    member: Real<M>,
) -> (Real<M>, Flag<M>) {
    let member = gathered::narrowed(game, member, members.bound);
    frame.name(members.slot, member);
    (member, holds_if_any(game, members.filter.as_ref(), frame))
}

/// What is shown each member of a set, and some values that are none, with whether each is one.
type Consider<'v, M> = &'v mut dyn FnMut(Real<M>, Flag<M>) -> Flow;

/// As [`each_if_any`], but it takes no branch on a filter, whose answers can seldom be guessed.
pub fn each_candidate<M: Machine>(
    game: &View<M>,
    set: &Set,
    frame: &Frame<M>,
    exists: &Cell<Flag<M>>,
    consider: Consider<M>,
) -> Flow {
    match set {
        Set::Those(those) if let (members, None) = &**those => {
            each_tested(game, members, frame, exists, consider)
        }
        Set::Call(call) => {
            evaluate::bind(game, &call.0, frame);
            each_candidate(game, &call.1, frame, exists, consider)
        }
        _ => each_if_any(game, set, frame, exists, &mut |member| consider(member, true.into())),
    }
}

/// The same in place of [`each_member`].
fn each_tested<M: Machine>(
    game: &View<M>,
    members: &Members,
    frame: &Frame<M>,
    exists: &Cell<Flag<M>>,
    consider: Consider<M>,
) -> Flow {
    each_if_any(game, &members.set, frame, exists, &mut |member| {
        let (member, passes) = tested(game, members, frame, member);
        consider(member, passes)
    })
}

/// Pushes the members of a set on [`FOUND`]. `go_through` shows them, among other candidates.
pub fn push_members<M: Machine>(
    game: &View<M>,
    set: &Set,
    go_through: impl FnOnce(Consider<M>) -> Flow,
) {
    let push_if = game.pusher(FOUND, most_members(game, set));
    let mut consider = |candidate: Real<M>, is_member| {
        push_if(is_member, candidate.bits());
        Ok(())
    };
    go_through(&mut consider).expect("it leaves no scope");
}

/// The same for those that pass a filter.
pub fn push_passing<M: Machine>(
    game: &View<M>,
    members: &Members,
    frame: &Frame<M>,
    exists: &Cell<Flag<M>>,
) {
    push_members(game, &members.set, |it| each_tested(game, members, frame, exists, it));
}

/// The same as [`each`], and says whether the set `exists`. That of `none` does not, and has no members.
pub fn each_if_any<M: Machine>(
    game: &View<M>,
    set: &Set,
    frame: &Frame<M>,
    exists: &Cell<Flag<M>>,
    visit: Visit<M>,
) -> Flow {
    // A small set that lies in no other cannot make a rule run away.
    let is_free = !frame.is_in_a_loop() && most_members(game, set) <= RoomIndex::FEW;
    let look_at = |members: Int<M>, each: &mut dyn FnMut() -> Flow| {
        let may = if is_free {
            true.into()
        } else {
            rooms::may_look_at(game, members, frame.place.get())
        };
        frame.in_a_loop(|| game.when(may, each))
    };
    let given = |is_there: Flag<M>, each: &mut dyn FnMut() -> Flow| {
        exists.set(is_there);
        game.when(is_there, each)
    };
    let each_gathered = |set: Int<M>, visit: Visit<M>| {
        let count = gathered::count(game, set);
        look_at(count, &mut || game.repeat(0, count, |at| visit(gathered::member(game, set, at))))
    };
    match set {
        Set::Everyone | Set::Group(_) => {
            let ids = match set {
                Set::Group(one) if one.len() == 1 => {
                    let PlayerId(player) = game.scenario.history.now_called(PlayerId(one.start));
                    player..player + 1
                }
                Set::Group(group) => group.clone(),
                _ => 0..game.plan.players() as u32,
            };
            look_at(ids.len().into(), &mut || {
                game.repeat(ids.start, ids.end.min(game.plan.players() as u32), |id| {
                    let seat = players::seat_of(game, id);
                    game.when(players::is_present(game, seat), || visit(seat.over(1)))
                })
            })
        }
        Set::Rooms(ids) | Set::Things(ids) => look_at(ids.len().into(), &mut || {
            game.repeat(ids.start, ids.end, |id| visit(id.over(1)))
        }),
        Set::Players(room) => {
            let room = name(game, room, frame);
            given(room.at_least(0), &mut || {
                let room = rooms::built(game, room);
                Near::with(game, room, (Reach::Room, By::Definition), |near| {
                    look_at(near.count, &mut || {
                        near.each_in(game, room, |seat| visit(seat.over(1)))
                    })
                })
            })
        }
        Set::Exits(room) => {
            let room = name(game, room, frame);
            given(room.at_least(0), &mut || {
                exits::with_listed(game, rooms::built(game, room), |count, nth| {
                    look_at(count, &mut || game.repeat(0, count, |at| visit(nth(at).over(1))))
                })
            })
        }
        Set::Range(ends) => {
            let [low, high] = ends.each_ref().map(|end| value(game, end, frame));
            let [first, last] =
                [low, high].map(|end| in_units(end, 1).clamp(-limits::WEALTH, limits::WEALTH));
            given(low.exists() & high.exists(), &mut || {
                look_at((last - first + 1).max(0), &mut || {
                    game.repeat(first, last + 1, |number| visit(number.over(1)))
                })
            })
        }
        // A member's code would be written once for each, so a long list is gone through as a loop.
        Set::List(members) if members.len() <= 4 => {
            let values: smallvec::SmallVec<[_; 4]> =
                members.iter().map(|member| value(game, member, frame)).collect();
            look_at(members.len().into(), &mut || {
                values.iter().try_for_each(|&member| visit(member))
            })
        }
        Set::List(members) => {
            let push = |member| game.push(FOUND, value(game, member, frame).bits());
            each_gathered(named(gathered::gather(game, |_| members.iter().for_each(push))), visit)
        }
        Set::Faces(roll) => {
            let set = named(rolls::faces(game, roll, frame));
            given(set.at_least(0), &mut || each_gathered(set, visit))
        }
        Set::Constant(start) => {
            let members =
                &game.scenario.constants.0[*start as usize + 1..][..most_members(game, set)];
            look_at(members.len().into(), &mut || {
                game.repeat(0, members.len(), |at| visit(gathered::constant(game, members, at)))
            })
        }
        Set::Gathered(set) => {
            let set = name(game, set, frame);
            given(set.at_least(0), &mut || each_gathered(set, visit))
        }
        Set::Those(those) => {
            each_member(game, &those.0, frame, exists, &mut |member| match &those.1 {
                None => visit(member),
                Some(of) => {
                    let value = value(game, of, frame);
                    game.when(value.exists(), || visit(value))
                }
            })
        }
        Set::Call(call) => {
            evaluate::bind(game, &call.0, frame);
            each_if_any(game, &call.1, frame, exists, visit)
        }
        Set::Copies(holder, seen) => {
            let (holder, is_there) = operands::holder_if_any(game, holder, frame);
            let is_seen = holds_if_any(game, seen.as_ref(), frame);
            given(is_there, &mut || match table::is_kept(game) {
                true => {
                    let place = table::place_of(game, holder);
                    look_at(table::count(game, place), &mut || {
                        table::each(game, place, |row| {
                            visit(table::value_of(game, row).over(1).only_if(is_seen))
                        })
                    })
                }
                // A copy that is only counted is its kind.
                false => {
                    let fill = || {
                        counts::each_held(
                            game,
                            holder,
                            game.scenario.things_of(ThingKind::Talisman),
                            |kind, copies| {
                                look_at(copies, &mut || {
                                    game.repeat(0, copies, |_| {
                                        game.push(FOUND, kind.over(1).bits())
                                    });
                                    Ok(())
                                })
                                .expect("it leaves no scope")
                            },
                        )
                    };
                    each_gathered(named(gathered::gather(game, |_| fill())), visit)
                }
            })
        }
        Set::Values(whose, stat) => {
            let (stat, (owner, is_there)) =
                (game.scenario.stat(*stat), operands::owner_if_any(game, whose, frame));
            given(is_there, &mut || {
                look_at(stat.width.into(), &mut || {
                    game.repeat(0, stat.width, |place| {
                        let counts = if stat.per == Some(Per::Player) {
                            players::with_number(game, place).at_least(0)
                        } else {
                            true.into()
                        };
                        game.when(counts, || {
                            visit(evaluate::stat(game, whose, stats::Value { stat, owner, place }))
                        })
                    })
                })
            })
        }
    }
}

/// A member that has been pushed.
pub fn found<M: Machine>(game: &View<M>, at: Int<M>) -> Real<M> {
    game.load(FOUND.entry, at).as_bits_of_real()
}

/// Runs a body that goes through a set until it leaves by [`Exit::Found`].
pub fn until_found<M: Machine>(game: &View<M>, set: &Set, body: impl FnOnce() -> Flow) {
    match is_pushed(set) {
        true => game.restoring(NEAR, || game.until_found(body)),
        false => game.until_found(body),
    }
}

/// Whether a set's members lie on a stack while they are gone through.
fn is_pushed(set: &Set) -> bool {
    match set {
        Set::Players(_) | Set::Exits(_) => true,
        Set::Those(those) => is_pushed(&those.0.set),
        Set::Call(call) => is_pushed(&call.1),
        _ => false,
    }
}

/// The first member for which `is_wanted` holds. It has no value if there is none.
pub fn first<M: Machine>(
    game: &View<M>,
    set: &Set,
    frame: &Frame<M>,
    mut is_wanted: impl FnMut(Real<M>) -> Flag<M>,
) -> Real<M> {
    let first = game.variable_of(Real::from(f64::NAN));
    until_found(game, set, || {
        each(game, set, frame, &mut |member| {
            game.when(is_wanted(member), || {
                first.set(member);
                Err(Exit::Found)
            })
        })
    });
    first.get()
}

/// The place whose copies are all the members of a set, if it is such a set. A place knows more of them
/// than can be seen by going through them. It is [`NOBODY`] for the copies of `none`.
pub fn as_place<M: Machine>(game: &View<M>, set: &Set, frame: &Frame<M>) -> Option<Int<M>> {
    let Set::Copies(holder, _) = set else { return None };
    table::is_kept(game).then(|| {
        let (holder, is_there) = operands::holder_if_any(game, holder, frame);
        is_there.pick(table::place_of(game, holder), NOBODY)
    })
}

/// How many members a set has, if that is kept with them and so need not be counted.
pub fn kept_count<M: Machine>(game: &View<M>, set: &Set, frame: &Frame<M>) -> Option<Real<M>> {
    let of = |whose: Int<M>, count: fn(&View<M>, Int<M>) -> Int<M>| {
        game.either(whose.at_least(0), || count(game, whose).over(1), || f64::NAN.into())
    };
    match set {
        Set::Gathered(set) => Some(of(name(game, set, frame), gathered::count)),
        _ => as_place(game, set, frame).map(|place| of(place, table::count)),
    }
}
