//! `random`, `weakest` and `strongest`, without looking through the room for every player.
//!
//! The players who rank first in a room are its *pool*. Finding them once keeps a room of a million
//! as cheap, for each player, as a room of sixteen.

use std::hint::select_unpredictable;

use sconce_rules::luck::{NARROW, Purpose, scaled, word};
use sconce_rules::{Halves, Permit, RoomId};
use sconce_scenario::{Action, Aim, Rank};

use super::columns::Readable;
use super::mates::{Mates, RoomCursor};
use crate::clauses::combat::{attack, link};
use crate::clauses::dice;
use crate::clauses::policy::{Attempt, Targeting};
use crate::state::*;

/// The score of a player who is no target.
const UNFIT: i32 = i32::MIN;

/// What Health is multiplied by, for the highest to rank first.
#[derive(Clone, Copy)]
pub enum Ranking {
    Weakest = -1,
    Random = 0,
    Strongest = 1,
}

impl Ranking {
    pub fn of(rank: &Rank) -> Self {
        match rank {
            Rank::Weakest => Self::Weakest,
            Rank::Strongest => Self::Strongest,
            Rank::Random | Rank::Best(_) => Self::Random,
        }
    }
}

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

/// A ranking, and whether only sleepers are ranked.
type Wanted = (Ranking, bool);

#[derive(Default)]
pub struct Pools {
    /// One for each ranking, of the living and of sleepers.
    kept: [Pool; 6],
    /// For a search that leaves some players out.
    spare: Pool,
}

#[derive(Default)]
pub struct Pool {
    room: Option<RoomId>,
    best: i32,
    /// The first `count` of these. It only grows, so that it is never cleared.
    members: Vec<Seat>,
    count: usize,
    last: Seat,
}

/// Chooses targets for players who come in the order of the index.
pub struct Pooled<'a> {
    pools: &'a mut Pools,
    rooms: RoomCursor<'a>,
}

impl<'a> Pooled<'a> {
    #[inline(always)]
    pub fn new<const BARE: bool>(
        pools: &'a mut Pools,
        &Readable { shift, vitals, location, .. }: &Readable<'a, BARE>,
        (index, place): (&'a RoomIndex, usize),
    ) -> Self {
        pools.kept.iter_mut().for_each(|pool| pool.room = None);
        Self { pools, rooms: RoomCursor { shift, vitals, location, index, place } }
    }

    /// The pool of an actor's room.
    #[inline(always)]
    pub fn pool(&mut self, room: RoomId, wanted @ (ranking, sleepers): Wanted) -> &Pool {
        let pool = &mut self.pools.kept[(ranking as i32 + 1) as usize + 3 * usize::from(sleepers)];
        if !pool.is_of(room) {
            pool.find(&mut self.rooms, room, wanted);
        }
        pool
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
            0 if pool.count == 0 => None,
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
        let pool = &mut self.pools.spare;
        pool.find_without(&mut self.rooms, game.room(actor.seat), wanted, [actor.seat, barred]);
        (pool.count > 0).then(|| pool.members[actor.below(game, pool.count as u32) as usize])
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

#[inline(always)]
fn score(vitals: &Vitals, (ranking, sleepers): Wanted) -> i32 {
    let fits = vitals.is_alive() & !(sleepers & (vitals.condition == Condition::Awake));
    select_unpredictable(fits, ranking as i32 * vitals.health.value.0, UNFIT)
}

impl Pool {
    #[inline(always)]
    pub fn is_of(&self, room: RoomId) -> bool {
        self.room == Some(room)
    }

    fn members(&self) -> &[Seat] {
        &self.members[..self.count]
    }

    /// How many members there are besides an awake actor with this Health.
    #[inline(always)]
    pub fn others(&self, health: Halves, (ranking, sleepers): Wanted) -> u32 {
        self.count as u32 - u32::from(!sleepers & (ranking as i32 * health.0 == self.best))
    }

    /// The member whom a lot has drawn. If it falls on the actor, the last of the pool stands in.
    #[inline(always)]
    pub fn member(&self, drawn: u32, actor: Seat) -> Seat {
        let drawn = self.members[drawn as usize];
        select_unpredictable(drawn == actor, self.last, drawn)
    }

    #[inline(never)]
    fn find(&mut self, rooms: &mut RoomCursor, room: RoomId, wanted: Wanted) {
        let mates = rooms.mates_in(room);
        if let (Ranking::Random, false) = wanted {
            let (members, mut count) = (self.slots_for(&mates), 0);
            mates.each(
                #[inline(always)]
                |seat, vitals| {
                    members[count] = seat;
                    count += usize::from(vitals.is_alive());
                },
            );
            (self.best, self.count) = (0, count);
        } else {
            self.rank(mates, |_, vitals| score(vitals, wanted));
        }
        (self.room, self.last) = (Some(room), self.members[self.count.saturating_sub(1)]);
    }

    #[inline(never)]
    fn find_without(
        &mut self,
        rooms: &mut RoomCursor,
        room: RoomId,
        wanted: Wanted,
        barred: [Seat; 2],
    ) {
        self.rank(rooms.mates_in(room), |seat, vitals| {
            let is_barred = (seat == barred[0]) | (seat == barred[1]);
            select_unpredictable(is_barred, UNFIT, score(vitals, wanted))
        });
    }

    #[inline(always)]
    fn rank(&mut self, mates: Mates, score: impl Fn(Seat, &Vitals) -> i32) {
        let (members, mut best, mut count) = (self.slots_for(&mates), UNFIT + 1, 0);
        mates.each(
            #[inline(always)]
            |seat, vitals| {
                // A better score starts the pool again.
                let score = score(seat, vitals);
                (count, best) = (select_unpredictable(score > best, 0, count), best.max(score));
                members[count] = seat;
                count += usize::from(score == best);
            },
        );
        (self.best, self.count) = (best, count);
    }

    #[inline(always)]
    fn slots_for(&mut self, mates: &Mates) -> &mut [Seat] {
        if self.members.len() < mates.most() {
            self.members.resize(mates.most(), Seat(0));
        }
        &mut self.members
    }
}
