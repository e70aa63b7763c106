//! Taking an exit, and being moved (4.1).

use sconce_rules::{Permit, Refusal, Refusals, RoomId};
use sconce_scenario::{Exits, Hook};

use super::combat::link;
use super::hooks::{self, Names};
use super::{modifiers, ongoing, sleep};
use crate::state::*;

/// A living, awake player may take `moves_per_period` exits a period.
#[inline(always)]
pub fn refusals(game: &View<impl ReadsAll>, seat: Seat) -> Refusals {
    sleep::unless_awake(game, seat)
        | link::unless_free_to(game, seat, Permit::Move, false)
        | Refusal::Already.when(game.get::<Vitals>(seat).moves >= game.settings().moves_per_period)
}

#[inline(always)]
pub fn refusals_of_exit(game: &View<impl ReadsAll>, seat: Seat, to: RoomId) -> Refusals {
    let room = game.room(seat);
    let is_open = game.scenario.rooms.kind(room).has_exit(room, to)
        || ongoing::opened_exits(game, seat).any(|exit| exit == to);
    Refusal::NoExit.when(!is_open)
}

/// The exits that are open to a player.
#[inline(always)]
pub fn open_exits<'a>(game: &View<'a, impl ReadsAll>, seat: Seat) -> Exits<'a> {
    let room = game.room(seat);
    let kind = game.scenario.rooms.kind(room);
    let exits = kind.exits_from(room);
    if kind.openers.is_empty() { exits } else { exits.and(ongoing::opened_exits(game, seat)) }
}

/// One of the open exits, by lot.
#[inline(always)]
pub fn any_exit(
    game: &View<impl ReadsAll>,
    seat: Seat,
    choose: impl FnOnce(u32) -> u32,
) -> Option<RoomId> {
    let kind = game.scenario.rooms.kind(game.room(seat));
    if !kind.only_exits.is_empty() && kind.openers.is_empty() {
        return Some(kind.only_exits[choose(kind.only_exits.len() as u32) as usize]);
    }
    any_open_exit(game, seat, choose)
}

#[inline(never)]
fn any_open_exit(
    game: &View<impl ReadsAll>,
    seat: Seat,
    choose: impl FnOnce(u32) -> u32,
) -> Option<RoomId> {
    let exits = open_exits(game, seat);
    (exits.count() > 0).then(|| exits.nth(choose(exits.count() as u32)))
}

#[inline(always)]
pub fn take_exit(game: &mut View<impl WritesAll>, seat: Seat, to: RoomId) {
    game.get_mut::<Vitals>(seat).moves += 1;
    relocate(game, seat, to, None);
}

/// Puts a player in a room: by their own move, or by `cause`. It breaks their link (3.10).
#[inline(always)]
pub fn relocate(game: &mut View<impl WritesAll>, seat: Seat, to: RoomId, cause: Option<Cause>) {
    let from = std::mem::replace(&mut game.get_mut::<Location>(seat).0, to);
    if from == to {
        return;
    }
    let is_linked = link::in_combat(game, seat);
    game.journal.note_move(seat, to, is_linked);
    game.tell(|| Event::Moved { player: game.id(seat), from, to, cause });
    link::break_link(game, seat);
    if game.scenario.rooms.traits_differ(from, to) {
        modifiers::refresh(game, seat);
    } else {
        ongoing::interrupt(game, seat);
    }
    hooks::raise(game, seat, Hook::Enter, Names::NONE.detail(from.0));
}
