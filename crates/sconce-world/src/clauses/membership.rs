//! Coming into a game, and leaving it.

use sconce_rules::{Keyword, RoomId};
use sconce_scenario::{Gauge, Hook, Owner, Type};

use super::combat::link;
use super::copies::{handing, piles, table};
use super::language::lists;
use super::{counts, gauges, hooks, modifiers, ongoing, players, recovery, rooms, stats};
use crate::machine::*;
use crate::state::*;

/// A player who has been given a seat comes into the game, and `start` is a deed for them (L6).
pub fn join(game: &View<Now>, seat: Int<Now>) {
    let room = players::room(game, seat);
    rooms::note_arrival(game, seat, room);
    game.tell(|| Event::Joined { player: game.id(seat), room: RoomId(room.get() as u32) });
    piles::shuffle_at_start(game, Owner::Player, seat);
    recovery::wind_first_timers(game, seat);
    lists::open_deed_with(game, seat, Hook::Start);
    hooks::finish_deed(game);
}

/// Their link ends at once, their Ordinance stops, their votes are withdrawn and their belongings go
/// with them. A stat that held them is `none`.
pub fn leave(game: &View<Now>, seat: Int<Now>) {
    let frees = game.id_if_any(link::opponent_or(game, seat, NOBODY));
    ongoing::stop(game, seat, false);
    game.tell(|| Event::Left { player: game.id(seat), frees });
    for &gauge in Gauge::ALL {
        game.book(
            seat,
            (Book::Change(gauge), Cause::Membership.code()),
            -gauges::value(game, seat, gauge),
        );
    }
    for (thing, copies) in counts::holdings(game, Keeper::Player(seat)).iter() {
        game.add_to_own(Notes::HELD, -i64::from(copies));
        counts::set_copies(game, seat, thing.0.into(), 0.into());
        counts::set_remaining(game, seat, thing.0.into(), 0.into());
    }
    for (mark, _) in
        counts::marks::<Vec<_>>(game, Some(seat)).into_iter().filter(|it| it.0 != Mark::NextTurn)
    {
        counts::set_mark(game, Some(seat), mark, 0.into());
    }
    for field in [
        Ledger::POINTS,
        Ledger::MACKS,
        Ledger::KILLS,
        Ledger::DEATHS,
        Vitals::HEALTH,
        Character::LEVEL,
    ] {
        game.set(field, seat, 0);
    }
    game.set(Vitals::CONDITION, seat, condition::GONE);
    game.when(link::in_combat(game, seat), || link::end_link(game, seat));
    modifiers::refresh(game, seat);
    if table::is_kept(game) {
        handing::remove_all_of(game, seat);
    }
    let player = game.get(Identity::PLAYER, seat).get();
    stats::change_each(game, Type::Player, &mut |held| {
        if held == player { NOBODY.into() } else { held }
    });
    hooks::finish_deed(game);
}
