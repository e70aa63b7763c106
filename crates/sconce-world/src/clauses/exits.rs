//! The exits that a room lists, and those that are open to a player (4.1, 4.8) in the order in which a lot counts them.

use sconce_rules::RoomId;
use sconce_scenario::{Exits, Scenario};

use super::{ongoing, players, rooms};
use crate::machine::scratch::exits::{EXIT, MOST_KEPT, SIZE, TAG};
use crate::machine::scratch::{NEAR, list_of};
use crate::machine::*;
use crate::state::nth;

/// The exits of so many rooms are remembered, under so many Ordinances that open one.
const ROOMS_KEPT: u32 = 64;
const MOST_OPENERS: usize = 30;
/// Compiled code has a table of all listed exits, if it is about this small.
const MOST_IN_A_TABLE: usize = 8_192;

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

/// Lends `work` the number of exits that a room lists, and what gives each in the order of the rooms (L3).
pub fn with_listed<M: Machine, R>(
    game: &View<M>,
    room: Int<M>,
    work: impl FnOnce(Int<M>, &dyn Fn(Int<M>) -> Int<M>) -> R,
) -> R {
    if let Some(table) = game.now().is_none().then(|| table_of_listed(game.scenario)).flatten() {
        let entry = |at: Int<M>| game.look_up(at, table.len(), |at| table[at as usize].into());
        let first = entry(room);
        return work((entry(room + 1) - first).max(0), &|at| {
            let last_room = i64::from(game.scenario.names.rooms.count()) - 1;
            entry(first + at).within(0, last_room)
        });
    }
    let push = |game: &View<Now>, [room]: [i64; 1]| {
        let end = game.memory().with_list(list_of(NEAR.entry), |listed| {
            listed.truncate(game.register(NEAR.top).get() as usize);
            add_listed(game.scenario, RoomId(room as u32), listed);
            listed.len()
        });
        game.set_register(NEAR.top, end);
        0
    };
    game.with_pushed(
        NEAR,
        || _ = game.consult([room], push),
        |start, end| work(end - start, &|at| rooms::built(game, game.load(NEAR.entry, start + at))),
    )
}

fn add_listed(scenario: &Scenario, room: RoomId, list: &mut Vec<u32>) {
    let start = list.len();
    scenario.rooms.kind(room).exits_from(room).iter().for_each(|exit| list.push(exit.0));
    list[start..].sort_unstable();
}

/// Where each room's exits begin and the last one's end, and then the exits, unless they are too many.
fn table_of_listed(scenario: &Scenario) -> Option<Vec<u32>> {
    let rooms = scenario.names.rooms.count() as usize;
    let mut table = vec![0; rooms.min(MOST_IN_A_TABLE) + 1];
    for room in 0..rooms {
        (table.len() <= MOST_IN_A_TABLE).then_some(())?;
        table[room] = table.len() as u32;
        add_listed(scenario, RoomId(room as u32), &mut table);
    }
    table[rooms] = table.len() as u32;
    Some(table)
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
