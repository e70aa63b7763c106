//! The exits that are open to a player (4.1, 4.8), in the order in which a lot counts them.

use sconce_rules::RoomId;
use sconce_scenario::Exits;

use super::{ongoing, players, rooms};
use crate::machine::scratch::exits::{EXIT, MOST_KEPT, SIZE, TAG};
use crate::machine::*;
use crate::state::nth;

/// The exits of so many rooms are remembered, under so many Ordinances that open one.
const ROOMS_KEPT: u32 = 64;
const MOST_OPENERS: usize = 30;

#[inline(always)]
pub fn is_open<M: Machine>(game: &View<M>, seat: Int<M>, to: Int<M>) -> Flag<M> {
    let mut is_open = rooms::has_exit(game, players::room(game, seat), to);
    ongoing::each_opened_exit(game, seat, |_, exit, is_kept| {
        is_open = is_open | (to.is(exit.0) & is_kept)
    });
    is_open
}

pub fn all_open<'a>(game: &View<'a, Now>, seat: Int<Now>) -> Exits<'a> {
    let (room, mut opened) = (RoomId(players::room(game, seat).get() as u32), Vec::new());
    let kind = game.scenario.rooms.kind(room);
    ongoing::each_opened_exit(game, seat, |_, exit, is_kept| {
        opened.extend(is_kept.get().then_some(exit))
    });
    if kind.openers.is_empty() { kind.exits_from(room) } else { kind.exits_from(room).and(opened) }
}

/// [`all_open`], remembered by the room and by what is kept open there.
#[derive(Clone, Copy)]
pub struct Open<M> {
    seat: Int<M>,
    slot: Int<M>,
    pub count: Int<M>,
}

impl<M: Machine> Open<M> {
    #[inline(always)]
    pub fn to(game: &View<M>, seat: Int<M>) -> Self {
        let (room, mut opened) = (players::room(game, seat), Int::from(0));
        ongoing::each_opened_exit(game, seat, |number, _, is_kept| {
            opened = opened | is_kept.count() << number.min(MOST_OPENERS);
        });
        let (slot, tag) = ((room + opened * 37) & (ROOMS_KEPT - 1), (opened << 32) + room + 1);
        game.reserve(TAG, ROOMS_KEPT);
        game.rarely(game.load(TAG, slot).is_not(tag) | opened.at_least(1 << MOST_OPENERS), || {
            game.consult([seat, slot, tag], |game, [seat, slot, tag]| {
                let (exits, slot) = (all_open(game, seat.into()), slot.into());
                game.store(TAG, slot, tag);
                game.store(SIZE, slot, exits.count());
                exits
                    .iter()
                    .zip(0..MOST_KEPT)
                    .for_each(|(exit, at)| game.store(nth(EXIT, at), slot, exit.0));
                0
            });
        });
        Self { seat, slot, count: game.load(SIZE, slot) }
    }

    /// The exit at a place below `count`.
    #[inline(always)]
    pub fn nth(self, game: &View<M>, place: Int<M>) -> Int<M> {
        let find = |game: &View<Now>, [seat, place]: [i64; 2]| {
            all_open(game, seat.into()).nth(place as u32).0.into()
        };
        let exit = game.rarely_else(
            place.at_least(MOST_KEPT),
            || game.consult([self.seat, place], find),
            || {
                let (field, row) = game.nth(EXIT, self.slot, place).unwrap_or_else(|word| word);
                game.load(field, row)
            },
        );
        rooms::built(game, exit.within(0, u32::MAX.into()))
    }
}
