//! Piles: whose they are, who sees them, and shuffling them (M6, M11).

use sconce_rules::{PileId, PlayerId, RoomId};
use sconce_scenario::{Owner, Pile, SeenBy};
use smallvec::SmallVec;

use super::table::{self, layout};
use crate::clauses::counts::Holder;
use crate::clauses::{dice, merging, players};
use crate::machine::*;
use crate::state::*;

/// The place of a pile. `owner` is a seat or a room, and is not read for a pile of the game.
pub fn place_of<M: Machine>(game: &View<M>, pile: PileId, owner: Int<M>) -> Int<M> {
    let Pile { owner: kind, column, .. } = *game.scenario.pile(pile);
    match kind {
        Owner::Player => table::place_of(game, Keeper::Player(owner)) + 1 + column,
        Owner::Room => table::place_of(game, Keeper::Room(owner)) + 1 + column,
        Owner::Game | Owner::Talisman => (FIRST_PILE as usize + column).into(),
    }
}

/// The seat or the room that a place belongs to, if it is one of theirs, and which of their places it is.
fn split<M: Machine>(game: &View<M>, place: Int<M>, owner: Owner) -> (Flag<M>, Int<M>, Int<M>) {
    let layout = layout(game);
    let (range, each) = match owner {
        Owner::Player => (layout.first_seat..layout.places, layout.for_each_seat),
        Owner::Room => (layout.first_room..layout.first_seat, layout.for_each_room),
        Owner::Game | Owner::Talisman => (FIRST_PILE - 1..layout.first_index, u32::MAX),
    };
    let within = (place - range.start).clamp(0, (range.len() as i64 - 1).max(0));
    (place.is_among(&range), within / each, within - within / each * each)
}

/// The player who holds a place's copies or whose pile it is, or [`NOBODY`].
pub fn player_of<M: Machine>(game: &View<M>, place: Int<M>) -> Int<M> {
    let (is_theirs, seat, _) = split(game, place, Owner::Player);
    is_theirs.pick(seat, NOBODY)
}

pub fn is_pile<M: Machine>(game: &View<M>, place: Int<M>) -> Flag<M> {
    [Owner::Game, Owner::Room, Owner::Player].into_iter().fold(false.into(), |any, owner| {
        let (is_theirs, _, which) = split(game, place, owner);
        any | (is_theirs & which.above(0))
    })
}

/// Whether a player sees what is in a place (M11.1).
pub fn is_seen<M: Machine>(game: &View<M>, place: Int<M>, viewer: Int<M>) -> Flag<M> {
    let secret = game.scenario.piles.iter().filter(|pile| pile.seen_by != SeenBy::All);
    secret.fold(true.into(), |is_seen, pile| {
        let (is_theirs, owner, which) = split(game, place, pile.owner);
        let is_owner = match pile.owner {
            Owner::Player => owner.is(viewer),
            Owner::Room => owner.is(players::room(game, viewer)),
            Owner::Game | Owner::Talisman => false.into(),
        };
        is_seen
            & (!(is_theirs & which.is(pile.column + 1))
                | (is_owner & (pile.seen_by == SeenBy::Owner)))
    })
}

/// Who or what has a place, in code that is only ever interpreted. Nobody has a copy that is destroyed.
pub fn keeper_of<M: Machine>(game: &View<M>, place: Int<M>) -> Option<Keeper> {
    [Owner::Game, Owner::Room, Owner::Player].into_iter().find_map(|kind| {
        let (is_theirs, owner, which) = split(game, place, kind);
        is_theirs.get().then_some(())?;
        let owner = if kind == Owner::Player { game.id(owner).0 } else { owner.get() as u32 };
        match (kind, (which.get() as usize).checked_sub(1)) {
            (_, Some(column)) => Some(Keeper::Pile(PileAt {
                pile: game.scenario.piles_of(kind).nth(column)?.0,
                owner,
            })),
            (Owner::Player, None) => Some(Keeper::Player(PlayerId(owner))),
            (Owner::Room, None) => Some(Keeper::Room(RoomId(owner))),
            _ => None,
        }
    })
}

/// A holder as events name it, in code that is only ever interpreted.
pub fn told<M: Machine>(game: &View<M>, holder: Holder<M>) -> Keeper {
    match holder {
        Keeper::Player(seat) => Keeper::Player(game.id(seat)),
        Keeper::Room(room) => Keeper::Room(RoomId(room.get() as u32)),
        Keeper::Pile(place) => keeper_of(game, place).expect("it is a pile"),
    }
}

pub fn holder_of(game: &View<Now>, keeper: Keeper) -> Holder<Now> {
    let seat = |player| game.plan.seating.seat(player).into();
    match keeper {
        Keeper::Player(player) => Keeper::Player(seat(player)),
        Keeper::Room(room) => Keeper::Room(room.0.into()),
        Keeper::Pile(PileAt { pile, owner }) => {
            let is_players = game.scenario.pile(pile).owner == Owner::Player;
            Keeper::Pile(place_of(
                game,
                pile,
                if is_players { seat(PlayerId(owner)) } else { owner.into() },
            ))
        }
    }
}

/// Every order is as likely. Each copy from the top down is drawn from those that are left.
pub fn shuffle(game: &View<Now>, place: Int<Now>, luck: (Option<Int<Now>>, u64), named: &[f64]) {
    if game.plan.solving.is_some() && super::unordered::shuffle(game, place, named) {
        return;
    }
    table::rearrange(game, place, |rows| {
        let draws = rows.len().saturating_sub(1);
        if game.oracle().is_none() || game.lent().attendance.may_be_forced {
            let count = rows.len();
            dice::series(
                game,
                luck,
                draws,
                |done| count - done,
                |done, drawn| rows.swap(done, done + drawn),
            );
        } else {
            let span = merging::begin(game);
            for done in 0..draws {
                merging::on_values(game, span, || rows[..done].iter().map(|row| row.get() as f64));
                rows.swap(done, done + draw_unlike(game, &rows[done..], named));
            }
        }
    });
}

/// The solver draws one of some rows, taking copies that are alike as one. Those that are `named` differ from all others.
pub fn draw_unlike(game: &View<Now>, rows: &[Int<Now>], named: &[f64]) -> usize {
    let is_named = |copy: Int<Now>| game.plan.holds_copies || named.contains(&(copy.get() as f64));
    // The place and the copy of the first of each sort, unless it is named, and how many there are.
    let mut firsts = SmallVec::<[(usize, f64, Option<Int<Now>>); 16]>::new();
    for (at, &row) in rows.iter().enumerate() {
        let copy = Some(table::value_of(game, row)).filter(|&copy| !is_named(copy));
        let is_alike = |first: Option<Int<Now>>| {
            first.zip(copy).is_some_and(|(first, copy)| {
                table::kind_of(first).is(table::kind_of(copy)).get()
                    && table::are_alike(game, [first, copy]).get()
            })
        };
        match firsts.iter_mut().rev().find(|first| is_alike(first.2)) {
            Some(first) => first.1 += 1.0,
            None => firsts.push((at, 1.0, copy)),
        }
    }
    let chances: SmallVec<[_; 16]> =
        firsts.iter().map(|first| first.1 / rows.len() as f64).collect();
    firsts[game.lent().oracle.expect("it is there").weigh(&chances)].0
}

/// Shuffles those piles of one owner that begin shuffled.
pub fn shuffle_at_start(game: &View<Now>, kind: Owner, owner: Int<Now>) {
    for (pile, _) in game.scenario.piles_of(kind).filter(|it| it.1.is_shuffled) {
        let luck = ((kind == Owner::Player).then_some(owner), game.plan.pile_keys[pile.index()]);
        shuffle(game, place_of(game, pile, owner), luck, &[]);
    }
}
