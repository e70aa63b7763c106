//! Taking an exit, and being moved (4.1).

use sconce_rules::{Permit, Refusal, Refusals, RoomId, limits};
use sconce_scenario::{Hook, RoomKind, Setting};

use super::combat::link;
use super::hooks::{self, Names};
use super::language::hosts;
use super::statutes::setting;
use super::{modifiers, players, rooms, sleep};
use crate::machine::*;
use crate::plan::Sum;
use crate::state::*;

/// A living, awake player may take `moves_per_period` exits a period.
#[inline(always)]
pub fn refusals<M: Machine>(game: &View<M>, seat: Int<M>) -> Refusals<M> {
    let allowed = (setting(game, Setting::MovesPerPeriod) + hosts::stat_traits(game, seat, None))
        .min(limits::MOVES);
    sleep::unless_awake(game, seat)
        | link::unless_free_to(game, seat, Permit::Move, false)
        | Refusal::Already.when(game.get(Vitals::MOVES, seat).at_least(allowed))
}

pub fn take_exit<M: Machine>(game: &View<M>, seat: Int<M>, to: Int<M>) {
    game.set(Vitals::MOVES, seat, game.get(Vitals::MOVES, seat) + 1);
    relocate(game, seat, to, None);
}

/// Puts a player in a room: by their own move, or by `cause`. It breaks their link (3.10).
#[inline]
pub fn relocate<M: Machine>(game: &View<M>, seat: Int<M>, to: Int<M>, cause: Option<Int<M>>) {
    let from = players::room(game, seat);
    game.when(from.is_not(to), || {
        game.set(Location::ROOM, seat, to);
        rooms::note_arrival(game, seat, to);
        game.tell(|| {
            let [from, to] = [from, to].map(|room| RoomId(room.get() as u32));
            Event::Moved { player: game.id(seat), from, to, cause: cause.map(Cause::of) }
        });
        game.when(link::in_combat(game, seat), || game.set_own(Notes::LINKS_SPAN, 1));
        link::break_link(game, seat);
        let has_traits =
            |room| rooms::of_kind(game, room, |kind: &RoomKind| Sum::bear_on_kept(&kind.traits));
        modifiers::refresh_if(game, seat, (has_traits(from) | has_traits(to)).is_not(0));
        hooks::raise(game, seat, Hook::Enter, || Names::detail(from));
    });
}
