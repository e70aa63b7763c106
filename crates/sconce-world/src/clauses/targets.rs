//! Who is a legal target (4.5, L5), and who is in a room.

use sconce_rules::{Refusal, Refusals, RoomId};
use sconce_scenario::{Reach, Targets, Whom};
use smallvec::SmallVec;

use crate::state::*;

/// Each way in which a target can be unfit, and whether this one is.
#[inline(always)]
fn flaws(
    game: &View<impl Reads<Vitals> + Reads<Location>>,
    actor: Seat,
    target: Seat,
    Targets { reach, whom }: Targets,
) -> [(Unfit, bool); 4] {
    let (vitals, [from, to]) = (game.get::<Vitals>(target), [game.room(actor), game.room(target)]);
    let is_near = match reach {
        Reach::Room => from == to,
        Reach::Adjacent => from == to || game.scenario.rooms.kind(from).has_exit(from, to),
        Reach::House => true,
    };
    [
        (Unfit::Oneself, (whom == Whom::Others) & (target == actor)),
        (Unfit::Dead, (whom != Whom::Dead) & !vitals.is_alive()),
        (Unfit::Alive, (whom == Whom::Dead) & (vitals.condition != Condition::Dead)),
        (Unfit::Elsewhere(to), !is_near),
    ]
}

/// A target is another living player in the same room, unless the thing says otherwise.
#[inline(always)]
pub fn refusals(
    game: &View<impl Reads<Vitals> + Reads<Location>>,
    actor: Seat,
    target: Seat,
    targets: Targets,
) -> Refusals {
    let [a, b, c, d] = flaws(game, actor, target, targets);
    Refusal::BadTarget.when(a.1 | b.1 | c.1 | d.1)
}

/// Why a target is not legal, if it is for one of these reasons.
pub fn unfitness(
    game: &View<impl Reads<Vitals> + Reads<Location>>,
    actor: Seat,
    target: Seat,
    targets: Targets,
) -> Option<Unfit> {
    flaws(game, actor, target, targets).into_iter().find(|flaw| flaw.1).map(|flaw| flaw.0)
}

pub type Seats = SmallVec<[Seat; 32]>;

/// Everyone in a room, the dead too, in the order of their seats.
pub fn players_in(game: &View<impl Reads<Vitals> + Reads<Location>>, room: RoomId) -> Seats {
    let is_there = |seat: &Seat| {
        game.room(*seat) == room && game.get::<Vitals>(*seat).condition != Condition::Gone
    };
    let Some(index) = game.room_index else { return game.seats().filter(is_there).collect() };
    let mut seats: Seats = index.seats_in(room).iter().copied().filter(is_there).collect();
    if let Some(arrivals) = game.journal.arrivals.as_ref().and_then(|arrivals| arrivals.get(&room))
    {
        seats.extend(arrivals.iter().copied().filter(is_there));
        seats.sort_unstable();
        seats.dedup();
    }
    seats
}

/// Everyone who might be in a player's reach, in the order of their seats.
pub fn candidates(
    game: &View<impl Reads<Vitals> + Reads<Location>>,
    actor: Seat,
    reach: Reach,
) -> Seats {
    let room = game.room(actor);
    let exits = game.scenario.rooms.kind(room).exits_from(room);
    match reach {
        Reach::Room => players_in(game, room),
        Reach::Adjacent if game.room_index.is_some() && exits.count() < game.seats.len() => {
            let rooms = exits.iter().filter(|&exit| exit != room).chain([room]);
            let mut seats: Seats = rooms.flat_map(|room| players_in(game, room)).collect();
            seats.sort_unstable();
            seats
        }
        Reach::Adjacent | Reach::House => game.seats().collect(),
    }
}
