//! The members of a set (L3).

use sconce_rules::{PlayerId, RoomId};
use sconce_scenario::{Reach, Set};

use super::frame::Frame;
use crate::clauses::players;
use crate::clauses::rooms::{self, By, Near};
use crate::machine::scratch::NEAR;
use crate::machine::*;
use crate::state::RoomIndex;

/// The most members that a set can have.
pub fn most_members<M: Machine>(game: &View<M>, set: &Set) -> usize {
    match set {
        Set::Everyone | Set::Here => game.plan.players(),
        Set::Group(ids) | Set::Rooms(ids) | Set::Things(ids) => ids.len(),
        Set::Exits => game.scenario.names.rooms.count() as usize,
    }
}

/// Shows `visit` each member of a set, in the order of definition.
#[inline(always)]
pub fn each_member<M: Machine>(
    game: &View<M>,
    set: &Set,
    frame: &Frame<M>,
    mut visit: impl FnMut(Int<M>) -> Flow,
) -> Flow {
    // A small set that lies in no other cannot make a rule run away.
    let is_free = !frame.is_in_a_loop() && most_members(game, set) <= RoomIndex::FEW;
    let may_look_at = |members: Int<M>| {
        if is_free { true.into() } else { rooms::may_look_at(game, members, frame.place.get()) }
    };
    let room = frame.own.map(|seat| players::room(game, seat));
    frame.in_a_loop(|| match (set, room) {
        (Set::Everyone | Set::Group(_), _) => {
            let ids = match set {
                Set::Group(one) if one.len() == 1 => {
                    let PlayerId(player) = game.scenario.history.now_called(PlayerId(one.start));
                    player..player + 1
                }
                Set::Group(group) => group.clone(),
                _ => 0..game.plan.players() as u32,
            };
            game.when(may_look_at(ids.len().into()), || {
                game.repeat(ids.start, ids.end.min(game.plan.players() as u32), |id| {
                    let seat = players::seat_of(game, id);
                    game.when(players::is_present(game, seat), || visit(seat))
                })
            })
        }
        (Set::Rooms(ids) | Set::Things(ids), _) => {
            game.when(may_look_at(ids.len().into()), || game.repeat(ids.start, ids.end, visit))
        }
        (Set::Here, Some(room)) => Near::with(game, room, (Reach::Room, By::Definition), |near| {
            game.when(may_look_at(near.count), || {
                near.each(game, |seat| game.when(rooms::is_in(game, seat, room), || visit(seat)))
            })
        }),
        (Set::Exits, Some(room)) => {
            let fill = || _ = game.consult([room], push_exits);
            game.with_pushed(NEAR, fill, |start, end| {
                game.when(may_look_at(end - start), || {
                    game.repeat(start, end, |at| {
                        visit(rooms::built(game, game.load(NEAR.entry, at)))
                    })
                })
            })
        }
        (Set::Here | Set::Exits, None) => Ok(()),
    })
}

fn push_exits(game: &View<Now>, [room]: [i64; 1]) -> i64 {
    let room = RoomId(room as u32);
    let mut exits: smallvec::SmallVec<[_; 16]> =
        game.scenario.rooms.kind(room).exits_from(room).iter().collect();
    exits.sort_unstable();
    exits.into_iter().for_each(|exit| game.push(NEAR, exit.0.into()));
    0
}
