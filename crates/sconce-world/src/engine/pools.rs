//! `random`, `weakest` and `strongest`, without looking through the room for every player.
//!
//! The players who rank first in a room are its *pool*. Finding them once keeps a room of a million
//! as cheap, for each player, as a room of sixteen.

use std::hint::select_unpredictable;

use sconce_rules::Permit;
use sconce_scenario::{Action, Aim, Line, Rank};
use smallvec::SmallVec;

use super::shapes::Outline;
use crate::clauses::combat::{attack, link};
use crate::clauses::policy::Targeting;
use crate::state::*;

/// The score of a player who is no target.
const UNFIT: i32 = i32::MIN;

/// A pool for each rank, of the living and of sleepers.
#[derive(Default)]
pub struct Pools([Pool; 6]);

#[derive(Default)]
struct Pool {
    /// The place of the room that it was found for, plus 1.
    found_for: usize,
    sign: i32,
    wants_sleeper: bool,
    best: i32,
    /// The first `count` of these. It only grows, so that it is never cleared.
    members: Vec<Seat>,
    count: usize,
    last: Seat,
}

/// Chooses targets for players who come room by room.
pub struct Pooled<'a> {
    pools: &'a mut Pools,
    index: &'a RoomIndex,
    place: usize,
    pub outlines: &'a [Outline],
}

impl<'a> Pooled<'a> {
    #[inline(always)]
    pub fn new(
        pools: &'a mut Pools,
        index: &'a RoomIndex,
        place: usize,
        outlines: &'a [Outline],
    ) -> Self {
        pools.0.iter_mut().for_each(|pool| pool.found_for = 0);
        Self { pools, index, place, outlines }
    }

    /// The pool of the actor's room, and where that room is in the index.
    #[inline(always)]
    fn pool(
        &mut self,
        game: &View<impl ReadsAll>,
        actor: Seat,
        (sign, wants_sleeper): (i32, bool),
    ) -> (&Pool, &'a RoomIndex, usize) {
        while self.index.room_at(self.place) != game.room(actor) {
            self.place += 1;
        }
        let pool = &mut self.pools.0[(sign + 1) as usize + 3 * usize::from(wants_sleeper)];
        if pool.found_for != self.place + 1 {
            pool.found_for = self.place + 1;
            pool.find(game, self.index.seats(self.place..self.place + 1), sign, wants_sleeper);
        }
        (pool, self.index, self.place)
    }

    /// The target of an actor who may aim at anyone else. `wanted` is the [`sign`], and whether they must be Asleep.
    #[inline(always)]
    pub fn choose(
        &mut self,
        game: &View<impl ReadsAll>,
        actor: Seat,
        wanted: (i32, bool),
        choose: impl FnOnce(u32) -> u32,
    ) -> Option<Seat> {
        let (pool, index, place) = self.pool(game, actor, wanted);
        let is_member =
            !wanted.1 & (wanted.0 * game.get::<Vitals>(actor).health.value.0 == pool.best);
        match pool.count - usize::from(is_member) {
            0 => pool.search(game, index.seats(place..place + 1), [actor; 2], choose),
            others => {
                // If the lot falls on the actor, the last of the pool stands in.
                let drawn = pool.members[choose(others as u32) as usize];
                Some(select_unpredictable(drawn == actor, pool.last, drawn))
            }
        }
    }
}

/// What Health is multiplied by, for the highest to rank first.
pub fn sign(rank: &Rank) -> i32 {
    i32::from(matches!(rank, Rank::Strongest)) - i32::from(matches!(rank, Rank::Weakest))
}

impl Targeting for Pooled<'_> {
    fn shortcut(
        &mut self,
        game: &View<impl ReadsAll>,
        actor: Seat,
        (line, action): (&Line, Action<(), ()>),
        choose: impl FnOnce(u32) -> u32,
    ) -> Option<Option<Seat>> {
        let (Aim::Ranked(rank), true) = (&line.aim, self.outlines[line.number as usize].is_pooled)
        else {
            return None;
        };
        let wanted = (sign(rank), matches!(action, Action::Wake(())));
        if matches!(action, Action::Attack(())) && link::in_combat(game, actor) {
            let (pool, index, place) = self.pool(game, actor, wanted);
            return Some(pool.choose_in_combat(game, index.seats(place..place + 1), actor, choose));
        }
        Some(self.choose(game, actor, wanted, choose))
    }
}

impl Pool {
    /// `sign` times Health is a player's score.
    #[inline(always)]
    fn score(&self, game: &View<impl Reads<Vitals>>, seat: Seat) -> i32 {
        let Vitals { health, condition, .. } = *game.get::<Vitals>(seat);
        let fits = (condition == Condition::Asleep)
            | (!self.wants_sleeper & (condition == Condition::Awake));
        select_unpredictable(fits, self.sign * health.value.0, UNFIT)
    }

    #[inline(never)]
    fn find(
        &mut self,
        game: &View<impl Reads<Vitals>>,
        mates: &[Seat],
        sign: i32,
        wants_sleeper: bool,
    ) {
        let mut members = std::mem::take(&mut self.members);
        members.resize(members.len().max(mates.len()), Seat(0));
        (self.sign, self.wants_sleeper) = (sign, wants_sleeper);
        let (mut best, mut count) = (if sign == 0 { 0 } else { UNFIT + 1 }, 0);
        if sign == 0 && !wants_sleeper {
            for &seat in mates {
                members[count] = seat;
                count += usize::from(game.get::<Vitals>(seat).is_alive());
            }
        } else {
            // A better score starts the pool again.
            for &seat in mates {
                let score = self.score(game, seat);
                (count, best) = (select_unpredictable(score > best, 0, count), best.max(score));
                members[count] = seat;
                count += usize::from(score == best);
            }
        }
        (self.last, self.members) = (members[count.saturating_sub(1)], members);
        (self.best, self.count) = (best, count);
    }

    /// In Combat the opponent may be the only legal target of an Attack, or the only illegal one.
    #[inline(never)]
    fn choose_in_combat(
        &self,
        game: &View<impl ReadsAll>,
        mates: &[Seat],
        actor: Seat,
        choose: impl FnOnce(u32) -> u32,
    ) -> Option<Seat> {
        let opponent = link::other_end(game, actor);
        let may_attack_opponent = attack::refusals_of_defender(game, actor, opponent).is_empty();
        if !link::unless_free_to(game, actor, Permit::Attack, false).is_empty() {
            return may_attack_opponent.then_some(opponent);
        }
        let barred = [Some(actor), (!may_attack_opponent).then_some(opponent)];
        let mut skipped = barred
            .map(|seat| seat.and_then(|seat| self.members[..self.count].binary_search(&seat).ok()));
        skipped.sort_unstable();
        match self.count - skipped.iter().flatten().count() {
            0 => self.search(game, mates, barred.map(|seat| seat.unwrap_or(actor)), choose),
            legal => {
                let step_over = |at, &skip| at + usize::from(at >= skip);
                Some(
                    self.members
                        [skipped.iter().flatten().fold(choose(legal as u32) as usize, step_over)],
                )
            }
        }
    }

    /// Looks through the whole room, if everyone in its pool is `barred`: the actor, and perhaps
    /// their opponent. No more than two players of a room can need that.
    #[inline(never)]
    fn search(
        &self,
        game: &View<impl Reads<Vitals>>,
        mates: &[Seat],
        barred: [Seat; 2],
        choose: impl FnOnce(u32) -> u32,
    ) -> Option<Seat> {
        if self.count == 0 || self.sign == 0 {
            return None;
        }
        let score = |&seat: &Seat| {
            select_unpredictable(
                (seat == barred[0]) | (seat == barred[1]),
                UNFIT,
                self.score(game, seat),
            )
        };
        let all: SmallVec<[i32; 32]> = mates.iter().map(score).collect();
        let scores = || all.iter().copied();
        let best = scores().max().filter(|&best| best != UNFIT)?;
        let drawn = choose(scores().map(|score| u32::from(score == best)).sum());
        // Counts the places before the one drawn, so that no branch depends on where it is.
        let (_, before) = scores().fold((0, 0), |(seen, before), score| {
            let seen = seen + u32::from(score == best);
            (seen, before + usize::from(seen <= drawn))
        });
        Some(mates[before])
    }
}
