//! What a room is like, and who is in it.

use sconce_rules::{RoomId, limits};
use sconce_scenario::{Place, Problem, Reach, RoomKind};

use super::players;
use crate::machine::scratch::{LAST_PLACE, NEAR, list_of};
use crate::machine::*;
use crate::state::*;

/// A room that is known to be one. For [`NOBODY`] it is some room that may be read, and not written.
#[inline(always)]
pub fn built<M: Machine>(game: &View<M>, room: Int<M>) -> Int<M> {
    room.max(0).within(0, i64::from(game.scenario.names.rooms.count()) - 1)
}

/// A room's place among the kinds of room.
#[inline(always)]
pub fn kind_number<M: Machine>(game: &View<M>, room: Int<M>) -> Int<M> {
    let (rooms, last) = (&game.scenario.rooms, game.scenario.rooms.kinds.len() as i64 - 1);
    match room.known() {
        Some(room) => rooms.kind_number(RoomId(room as u32)).into(),
        None if rooms.kinds.len() == game.scenario.names.rooms.count() as usize => room,
        None => game.load(one_word(ROOM_KINDS, [0, last]), room),
    }
}

/// A fact about the kind of a room.
#[inline(always)]
pub fn of_kind<M: Machine, T: Into<i64>>(
    game: &View<M>,
    room: Int<M>,
    fact: impl Fn(&RoomKind) -> T,
) -> Int<M> {
    let kinds = &game.scenario.rooms.kinds;
    game.look_up(kind_number(game, room), kinds.len(), |kind| fact(&kinds[kind as usize]).into())
}

/// Whether an exit always leads from one room to the other.
#[inline(always)]
pub fn has_exit<M: Machine>(game: &View<M>, from: Int<M>, to: Int<M>) -> Flag<M> {
    let leads = |game: &View<Now>, [from, to]: [i64; 2]| {
        let [from, to] = [from, to].map(|room| RoomId(room as u32));
        game.scenario.rooms.kind(from).has_exit(from, to).into()
    };
    let (rooms, count) = (&game.scenario.rooms, game.scenario.names.rooms.count());
    if game.now().is_some() || count >= i64::BITS {
        return game.consult([from, to], leads).is_not(0);
    }
    let exits_of = |from| {
        rooms
            .kind(RoomId(from))
            .exits_from(RoomId(from))
            .iter()
            .fold(0, |bits, to| bits | 1 << to.0)
    };
    (game.look_up(from, count as usize, exits_of) >> to & 1).is_not(0)
}

/// Counts `members` against the limit on work, and tells whether they may be looked at.
#[inline(always)]
pub fn may_look_at<M: Machine>(game: &View<M>, members: Int<M>, place: Option<&Place>) -> Flag<M> {
    let limit = limits::members_in_a_period(game.plan.players());
    game.add_to_own(Notes::MEMBERS_SEEN, members);
    game.rarely(game.own(Notes::MEMBERS_SEEN).above(limit), || {
        let place = place.cloned();
        game.fail([], move |_, []| Problem { place: place.clone(), ..too_many_members(limit) });
    });
    !game.has_failed()
}

#[cold]
pub fn too_many_members(limit: i64) -> Problem {
    Problem::past_limit("members of sets for the rules to go through in one period", limit).fix(
        "go through `here` instead of `everyone`, or keep a running total in a stat of the game",
    )
}

/// The order in which players are shown.
#[derive(Clone, Copy, PartialEq)]
pub enum By {
    Seat,
    Definition,
}

/// With fewer players than this, testing each is quicker than finding those of a room first.
const WORTH_FINDING: usize = 8;
/// How many a room has cannot be guessed, so it is also quicker to run code without a branch for everyone, if it
/// makes no more values than these for each player, and for all of them.
const MOST_STRAIGHT_VALUES: (usize, usize) = (30, 480);

/// Some players, among whom are all those in reach of a room.
#[derive(Clone, Copy)]
pub struct Near<M> {
    among: Among<M>,
    /// How many count as looked at.
    pub count: Int<M>,
}

#[derive(Clone, Copy)]
enum Among<M> {
    Everyone(By),
    /// A bit for each, in their order.
    Found(Int<M>, By),
    /// Where they begin on the stack.
    Listed(Int<M>),
}

impl<M: Machine> Near<M> {
    /// Lends `work` everyone who might be in reach of a room, and perhaps others.
    #[inline(always)]
    pub fn with<R>(
        game: &View<M>,
        room: Int<M>,
        (reach, by): (Reach, By),
        work: impl FnOnce(Self) -> R,
    ) -> R {
        if !game.plan.is_indexed() || reach == Reach::House {
            let seats = || game.seats_with(Location::ROOM, room);
            let among = match by {
                _ if reach != Reach::Room || game.plan.players() < WORTH_FINDING => {
                    Among::Everyone(by)
                }
                By::Seat => Among::Found(seats(), by),
                By::Definition => Among::Found(game.plan.seating.by_number(seats()), by),
            };
            return work(Self { among, count: game.plan.players().into() });
        }
        let fill = || {
            _ = game.consult([room], move |game, [room]| {
                list_near(game, RoomId(room as u32), (reach, by))
            })
        };
        game.with_pushed(NEAR, fill, |start, end| {
            work(Self {
                among: Among::Listed(start),
                count: (end - start).within(0, u32::MAX.into()),
            })
        })
    }

    /// Shows those who are in the `room` that these are near to `visit`, which must not move anyone.
    #[inline(always)]
    pub fn each_in<B: Body>(
        self,
        game: &View<M>,
        room: Int<M>,
        mut visit: impl FnMut(Int<M>) -> B,
    ) -> B {
        let mut show = |seat, is_found: bool| {
            let is_there = if is_found { true.into() } else { players::room(game, seat).is(room) };
            game.when(is_there & players::is_present(game, seat), || visit(seat))
        };
        let most = MOST_STRAIGHT_VALUES.0.min(MOST_STRAIGHT_VALUES.1 / game.plan.players().max(1));
        let among = match self.among {
            Among::Found(_, by)
                if game.is_straight(most, |it| show(players::seated(game, it), false)) =>
            {
                Among::Everyone(by)
            }
            among => among,
        };
        Self { among, ..self }.each(game, |seat| show(seat, matches!(among, Among::Found(..))))
    }

    #[inline(always)]
    pub fn each<B: Body>(self, game: &View<M>, mut visit: impl FnMut(Int<M>) -> B) -> B {
        let seat_at = |at| match self.among {
            Among::Listed(start) => players::seated(game, game.load(NEAR.entry, start + at)),
            Among::Everyone(By::Definition) | Among::Found(_, By::Definition) => {
                players::seat_of(game, at)
            }
            Among::Everyone(By::Seat) | Among::Found(_, By::Seat) => at,
        };
        match self.among {
            Among::Found(bits, _) => game.each_bit(bits, |at| visit(seat_at(at))),
            _ => game.repeat(0, self.count, |at| visit(seat_at(at))),
        }
    }
}

fn list_near(game: &View<Now>, room: RoomId, (reach, by): (Reach, By)) -> i64 {
    let (start, by_number) = (
        game.register(NEAR.top).get() as usize,
        by == By::Definition && !game.plan.seating.is_by_number(),
    );
    let sort = |seats: &mut [u32]| {
        if by_number { sort_by_number(game, seats) } else { seats.sort_unstable() }
    };
    let exits = (reach == Reach::Adjacent).then(|| game.scenario.rooms.kind(room).exits_from(room));
    let index = game
        .room_index()
        .filter(|_| exits.as_ref().is_none_or(|it| it.count() < game.plan.players()));
    // Tells whether they are in order, and each there once.
    let add_room = |index: &RoomIndex, room: RoomId, seats: &mut Vec<u32>| {
        if let Some(place) = index.place_of(room.0, game.register(LAST_PLACE).get() as usize) {
            game.set_register(LAST_PLACE, place);
            seats.extend_from_slice(if by_number {
                index.by_number_at(place, sort)
            } else {
                index.seats_at(place)
            });
        }
        game.own(Notes::HAS_MOVES).get() == 0 || !index.add_arrivals(room.0, seats)
    };
    let end = game.memory().with_list(list_of(NEAR.entry), |seats| {
        seats.truncate(start);
        let is_in_order = match (index, &exits) {
            (Some(index), None) => add_room(index, room, seats),
            (Some(index), Some(exits)) => {
                exits.iter().chain([room]).for_each(|room| _ = add_room(index, room, seats));
                false
            }
            (None, _) => {
                let is_there = |&seat: &u32| {
                    exits.is_some() || players::room(game, seat.into()).get() == i64::from(room.0)
                };
                seats.extend((0..game.plan.players() as u32).filter(is_there));
                !by_number
            }
        };
        if !is_in_order {
            let mut near = seats.split_off(start);
            sort(&mut near);
            near.dedup();
            seats.append(&mut near);
        }
        seats.len()
    });
    game.set_register(NEAR.top, end);
    0
}

fn sort_by_number(game: &View<Now>, seats: &mut [u32]) {
    seats.iter_mut().for_each(|it| *it = game.get(Identity::PLAYER, (*it).into()).get() as u32);
    seats.sort_unstable();
    seats.iter_mut().for_each(|it| *it = game.plan.seating.seats()[*it as usize]);
}

/// Notes that a player has come into a room, for the index.
#[inline(always)]
pub fn note_arrival<M: Machine>(game: &View<M>, seat: Int<M>, room: Int<M>) {
    if game.plan.is_indexed() {
        game.set_own(Notes::HAS_MOVES, 1);
        if game.plan.rounds.look_into_rooms {
            game.consult([seat, room], |game, [seat, room]| {
                game.room_index().inspect(|index| index.note_arrival(seat as u32, room as u32));
                0
            });
        }
    }
}

/// The seat at a position in the index of rooms. A game that has no index goes by its seats.
#[inline(always)]
pub fn seat_at<M: Machine>(game: &View<M>, position: Int<M>) -> Int<M> {
    let range = [0, game.plan.players() as i64 - 1];
    let column = one_word(SEATS_BY_ROOM, range);
    if game.plan.is_indexed() { game.load(column, position) } else { position }
}
