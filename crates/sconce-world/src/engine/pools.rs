//! `random`, `weakest` and `strongest`, without looking through the room for every player.
//!
//! The players who rank first in a room are its *pool*. Finding them once keeps a room of a million
//! as cheap, for each player, as a room of sixteen.

use std::hint::select_unpredictable;

use sconce_rules::luck::{NARROW, Purpose, scaled, word};
use sconce_rules::{Halves, Permit, RoomId};
use sconce_scenario::{Action, Aim, Rank};
use smallvec::SmallVec;

use super::parts::mask;
use super::shapes::Outline;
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

/// A pool for each ranking, of the living and of sleepers.
#[derive(Default)]
pub struct Pools([Pool; 6]);

#[derive(Default)]
pub struct Pool {
    wanted: Wanted,
    best: i32,
    /// The first `count` of these. It only grows, so that it is never cleared.
    members: Vec<Seat>,
    count: usize,
    last: Seat,
}

/// Chooses targets for players who come in the order of the index.
pub struct Pooled<'a> {
    pools: &'a mut Pools,
    index: &'a RoomIndex,
    place: usize,
    outlines: &'a [Outline],
}

impl<'a> Pooled<'a> {
    #[inline(always)]
    pub fn new(
        pools: &'a mut Pools,
        index: &'a RoomIndex,
        place: usize,
        outlines: &'a [Outline],
    ) -> Self {
        pools.0.iter_mut().for_each(|pool| pool.wanted.room = None);
        Self { pools, index, place, outlines }
    }

    /// The pool of the actor's room.
    #[inline(always)]
    pub fn pool(
        &mut self,
        game: &View<impl ReadsAll>,
        actor: Seat,
        (ranking, wants_sleeper): (Ranking, bool),
    ) -> &Pool {
        let (room, sign) = (game.room(actor), ranking as i32);
        let pool = &mut self.pools.0[(sign + 1) as usize + 3 * usize::from(wants_sleeper)];
        if !pool.is_of(room) {
            while self.index.is_sorted() && self.index.room_at(self.place) != room {
                self.place += 1;
            }
            pool.wanted =
                Wanted { room: Some(room), place: self.place, sign, is_asleep: wants_sleeper };
            pool.find(game, self.index);
        }
        pool
    }

    /// The target of an actor who may aim at anyone else. `wanted` also says if they must be Asleep.
    #[inline(always)]
    pub fn choose(
        &mut self,
        game: &View<impl ReadsAll>,
        actor: Chooser,
        wanted: (Ranking, bool),
    ) -> Option<Seat> {
        let (index, health) = (self.index, game.get::<Vitals>(actor.seat).health.value);
        let pool = self.pool(game, actor.seat, wanted);
        match pool.others(health) {
            0 => pool.search(game, index, actor, actor.seat),
            others => Some(pool.member(actor.below(game, others), actor.seat)),
        }
    }
}

impl Targeting for Pooled<'_> {
    fn shortcut(
        &mut self,
        game: &View<impl ReadsAll>,
        Attempt { seat, line, luck }: Attempt,
    ) -> Option<Option<Seat>> {
        let (Aim::Ranked(rank), true) = (&line.aim, self.outlines[line.number as usize].is_pooled)
        else {
            return None;
        };
        let (actor, index) = (Chooser { seat, bits: luck?, lot: line.lot }, self.index);
        let wanted = (Ranking::of(rank), matches!(line.action, Some(Action::Wake(()))));
        if matches!(line.action, Some(Action::Attack(()))) && link::in_combat(game, seat) {
            return Some(self.pool(game, seat, wanted).choose_in_combat(game, index, actor));
        }
        Some(self.choose(game, actor, wanted))
    }
}

/// Who can be in a pool.
#[derive(Clone, Copy, Default)]
struct Wanted {
    room: Option<RoomId>,
    /// That room's place in the index.
    place: usize,
    /// A player's score is their Health times this.
    sign: i32,
    is_asleep: bool,
}

impl Wanted {
    /// Shows `visit` everyone in the room, in the order of their seats.
    #[inline(always)]
    fn each_mate(self, game: &View<impl ReadsAll>, index: &RoomIndex, mut visit: impl FnMut(Seat)) {
        if index.is_sorted() {
            return index.seats(self.place..self.place + 1).iter().copied().for_each(visit);
        }
        let mut mates = mask(game.seats.clone(), |seat| Some(game.room(Seat(seat))) == self.room);
        while mates != 0 {
            visit(Seat(game.seats.start + mates.trailing_zeros()));
            mates &= mates - 1;
        }
    }

    #[inline(always)]
    fn score(self, game: &View<impl ReadsAll>, seat: Seat) -> i32 {
        let Vitals { health, condition, .. } = *game.get::<Vitals>(seat);
        let fits =
            (condition == Condition::Asleep) | (!self.is_asleep & (condition == Condition::Awake));
        select_unpredictable(fits, self.sign * health.value.0, UNFIT)
    }
}

impl Pool {
    #[inline(always)]
    pub fn is_of(&self, room: RoomId) -> bool {
        self.wanted.room == Some(room)
    }

    /// How many members there are besides an awake actor with this Health.
    #[inline(always)]
    pub fn others(&self, health: Halves) -> u32 {
        self.count as u32
            - u32::from(!self.wanted.is_asleep & (self.wanted.sign * health.0 == self.best))
    }

    /// The member whom a lot has drawn. If it falls on the actor, the last of the pool stands in.
    #[inline(always)]
    pub fn member(&self, drawn: u32, actor: Seat) -> Seat {
        let drawn = self.members[drawn as usize];
        select_unpredictable(drawn == actor, self.last, drawn)
    }

    #[inline(never)]
    fn find(&mut self, game: &View<impl ReadsAll>, index: &RoomIndex) {
        let wanted = self.wanted;
        let most = index.seats(wanted.place..wanted.place + 1).len();
        if self.members.len() < most {
            self.members.resize(most, Seat(0));
        }
        let members = &mut self.members[..];
        let (mut best, mut count) = (if wanted.sign == 0 { 0 } else { UNFIT + 1 }, 0);
        if wanted.sign == 0 && !wanted.is_asleep {
            wanted.each_mate(
                game,
                index,
                #[inline(always)]
                |seat| {
                    members[count] = seat;
                    count += usize::from(game.get::<Vitals>(seat).is_alive());
                },
            );
        } else {
            // A better score starts the pool again.
            wanted.each_mate(
                game,
                index,
                #[inline(always)]
                |seat| {
                    let score = wanted.score(game, seat);
                    (count, best) = (select_unpredictable(score > best, 0, count), best.max(score));
                    members[count] = seat;
                    count += usize::from(score == best);
                },
            );
        }
        (self.last, self.best, self.count) = (members[count.saturating_sub(1)], best, count);
    }

    /// In Combat the opponent may be the only legal target of an Attack, or the only illegal one.
    #[inline(never)]
    fn choose_in_combat(
        &self,
        game: &View<impl ReadsAll>,
        index: &RoomIndex,
        chooser: Chooser,
    ) -> Option<Seat> {
        let (actor, opponent) = (chooser.seat, link::other_end(game, chooser.seat));
        let may_attack_opponent = attack::refusals_of_defender(game, actor, opponent).is_empty();
        if !link::unless_free_to(game, actor, Permit::Attack, false).is_empty() {
            return may_attack_opponent.then_some(opponent);
        }
        let barred = [Some(actor), (!may_attack_opponent).then_some(opponent)];
        let mut skipped = barred
            .map(|seat| seat.and_then(|seat| self.members[..self.count].binary_search(&seat).ok()));
        skipped.sort_unstable();
        match self.count - skipped.iter().flatten().count() {
            0 => self.search(game, index, chooser, barred[1].unwrap_or(actor)),
            legal => {
                let step_over = |at, &skip| at + usize::from(at >= skip);
                Some(
                    self.members[skipped
                        .iter()
                        .flatten()
                        .fold(chooser.below(game, legal as u32) as usize, step_over)],
                )
            }
        }
    }

    /// Looks through the whole room, if everyone in its pool is the actor or their `barred`
    /// opponent. No more than two players of a room can need that.
    #[inline(never)]
    fn search(
        &self,
        game: &View<impl ReadsAll>,
        index: &RoomIndex,
        actor: Chooser,
        barred: Seat,
    ) -> Option<Seat> {
        if self.count == 0 || self.wanted.sign == 0 {
            return None;
        }
        let (mut ranked, mut best) = (SmallVec::<[(Seat, i32); 32]>::new(), UNFIT);
        self.wanted.each_mate(game, index, |seat| {
            let is_barred = (seat == actor.seat) | (seat == barred);
            let score = select_unpredictable(is_barred, UNFIT, self.wanted.score(game, seat));
            best = best.max(score);
            ranked.push((seat, score));
        });
        let mut first = ranked.iter().filter(|mate| mate.1 == best && best != UNFIT);
        let count = Some(first.clone().count() as u32).filter(|&count| count > 0)?;
        first.nth(actor.below(game, count) as usize).map(|mate| mate.0)
    }
}
