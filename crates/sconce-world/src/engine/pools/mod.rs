//! `random`, `weakest` and `strongest`, without looking through the room for every player.
//!
//! The players who rank first in a room are its *pool*. Finding them once keeps a room of a million
//! as cheap, for each player, as a room of sixteen.

mod finding;

use std::ops::Range;

use sconce_rules::luck::{NARROW, Purpose, scaled, word};
use sconce_rules::{Permit, RoomId};
use sconce_scenario::{Action, Aim};

use super::columns::Readable;
use super::mates::RoomCursor;
use crate::clauses::combat::{attack, link};
use crate::clauses::dice;
use crate::clauses::policy::{Attempt, Targeting};
use crate::state::*;
use finding::{Pool, Wanted};
pub use finding::{Pools, Ranking};

/// A player who chooses by lot: their word for choosing, and the `lot` of their line.
#[derive(Clone, Copy)]
pub struct Chooser {
    pub seat: Seat,
    pub bits: u32,
    pub lot: u32,
}

impl Chooser {
    #[inline(always)]
    pub fn below(self, game: &View<impl Reads<Identity>>, count: u32) -> u32 {
        match count {
            ..=NARROW if self.lot == 0 => scaled(self.bits, count),
            _ => draw_afresh(game, self.seat, self.lot, count),
        }
    }
}

#[inline(never)]
fn draw_afresh(game: &View<impl Reads<Identity>>, seat: Seat, lot: u32, count: u32) -> u32 {
    let luck = &game.globals.luck;
    luck.below(luck.lot(dice::draw(game, seat, Purpose::Action, lot), word::CHOICE), count)
}

/// Chooses targets for players who come in the order of the index.
pub struct Pooled<'a> {
    pools: &'a mut Pools,
    rooms: RoomCursor<'a>,
    /// The place after that of the last room.
    end: usize,
}

impl<'a> Pooled<'a> {
    #[inline(always)]
    pub fn new<const BARE: bool>(
        pools: &'a mut Pools,
        &Readable { shift, vitals, location, .. }: &Readable<'a, BARE>,
        (index, places): (&'a RoomIndex, Range<usize>),
    ) -> Self {
        pools.forget();
        let rooms = RoomCursor { shift, vitals, location, index, place: places.start };
        Self { pools, rooms, end: places.end }
    }

    /// The pool of an actor's room.
    #[inline(always)]
    fn pool(&mut self, room: RoomId, wanted: Wanted) -> Pool<'_> {
        self.pools.get_or_find(&mut self.rooms, room, wanted)
    }

    /// The pools, with that of an actor's room among them. Those of the next rooms are found with it,
    /// so that no branch need guess where one room's actors end. The index must be sorted.
    #[inline(always)]
    pub fn pools_from(&mut self, room: RoomId, wanted: Wanted) -> &Pools {
        if self.pools.get(room, wanted).is_none() {
            self.pools.find_many(&mut self.rooms, (room, self.end), wanted);
        }
        self.pools
    }

    /// The target of an actor who may aim at anyone else.
    #[inline(always)]
    pub fn choose(
        &mut self,
        game: &View<impl ReadsAll>,
        actor: Chooser,
        wanted: Wanted,
    ) -> Option<Seat> {
        let pool = self.pool(game.room(actor.seat), wanted);
        match pool.others(game.get::<Vitals>(actor.seat).health.value, wanted) {
            0 if pool.members().is_empty() => None,
            0 => self.search(game, actor, actor.seat, wanted),
            others => Some(pool.member(actor.below(game, others), actor.seat)),
        }
    }

    /// In Combat the opponent may be the only legal target of an Attack, or the only illegal one.
    #[inline(never)]
    fn choose_in_combat(
        &mut self,
        game: &View<impl ReadsAll>,
        chooser: Chooser,
        wanted: Wanted,
    ) -> Option<Seat> {
        let (actor, opponent) = (chooser.seat, link::other_end(game, chooser.seat));
        let may_attack_opponent = attack::refusals_of_defender(game, actor, opponent).is_empty();
        if !link::unless_free_to(game, actor, Permit::Attack, false).is_empty() {
            return may_attack_opponent.then_some(opponent);
        }
        let members = self.pool(game.room(actor), wanted).members();
        let barred = [Some(actor), (!may_attack_opponent).then_some(opponent)];
        let mut skipped = barred.map(|seat| members.binary_search(&seat?).ok());
        skipped.sort_unstable();
        match members.len() - skipped.iter().flatten().count() {
            0 => self.search(game, chooser, barred[1].unwrap_or(actor), wanted),
            legal => {
                let drawn = chooser.below(game, legal as u32) as usize;
                let step_over = |at, &skip| at + usize::from(at >= skip);
                Some(members[skipped.iter().flatten().fold(drawn, step_over)])
            }
        }
    }

    /// Looks through the whole room again, if everyone in its pool is the actor or their `barred`
    /// opponent. No more than two players of a room can need that.
    #[inline(always)]
    fn search(
        &mut self,
        game: &View<impl ReadsAll>,
        actor: Chooser,
        barred: Seat,
        wanted: Wanted,
    ) -> Option<Seat> {
        let room = game.room(actor.seat);
        let members =
            self.pools.find_without(&mut self.rooms, (room, [actor.seat, barred]), wanted);
        (!members.is_empty()).then(|| members[actor.below(game, members.len() as u32) as usize])
    }
}

/// `None` is for a line whose targets are not the usual ones.
impl Targeting for Option<&mut Pooled<'_>> {
    fn shortcut(
        &mut self,
        game: &View<impl ReadsAll>,
        Attempt { seat, line, luck }: Attempt,
    ) -> Option<Option<Seat>> {
        let (Aim::Ranked(rank), Some(pools)) = (&line.aim, self) else { return None };
        let actor = Chooser { seat, bits: luck?, lot: line.lot };
        let wanted = (Ranking::of(rank), matches!(line.action, Some(Action::Wake(()))));
        if matches!(line.action, Some(Action::Attack(()))) && link::in_combat(game, seat) {
            return Some(pools.choose_in_combat(game, actor, wanted));
        }
        Some(pools.choose(game, actor, wanted))
    }
}
