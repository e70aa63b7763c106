//! `random`, `weakest` and `strongest`, without looking through the room for every player.
//!
//! The players who rank first in a room are its *pool*. Finding them once keeps a room of a million
//! as cheap, for each player, as a room of sixteen.

use std::hint::select_unpredictable;

use sconce_rules::Permit;
use sconce_scenario::{Action, Aim, Line, Rank};

use crate::clauses::combat::{attack, link};
use crate::clauses::policy::{Targeting, score_by_health};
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
    /// One for each player in the room.
    scores: Vec<i32>,
    best: i32,
    members: Vec<Seat>,
}

/// Chooses targets for players who come room by room.
pub struct Pooled<'a> {
    pools: &'a mut Pools,
    index: &'a RoomIndex,
    place: usize,
    is_pooled: &'a [bool],
}

impl<'a> Pooled<'a> {
    #[inline(always)]
    pub fn new(
        pools: &'a mut Pools,
        index: &'a RoomIndex,
        place: usize,
        is_pooled: &'a [bool],
    ) -> Self {
        pools.0.iter_mut().for_each(|pool| pool.found_for = 0);
        Self { pools, index, place, is_pooled }
    }
}

impl Targeting for Pooled<'_> {
    #[inline(always)]
    fn shortcut(
        &mut self,
        game: &View<impl ReadsAll>,
        actor: Seat,
        (line, action): (&Line, Action<(), ()>),
        choose: impl FnOnce(u32) -> u32,
    ) -> Option<Option<Seat>> {
        let (Aim::Ranked(rank), true) = (&line.aim, self.is_pooled[line.number as usize]) else {
            return None;
        };
        let wants_sleeper = matches!(action, Action::Wake(()));
        while self.index.room_at(self.place) != game.room(actor) {
            self.place += 1;
        }
        let mates = self.index.seats(self.place..self.place + 1);
        let sign =
            i32::from(matches!(rank, Rank::Strongest)) - i32::from(matches!(rank, Rank::Weakest));
        let pool = &mut self.pools.0[(sign + 1) as usize + 3 * usize::from(wants_sleeper)];
        if std::mem::replace(&mut pool.found_for, self.place + 1) != self.place + 1 {
            pool.find(game, mates, sign, wants_sleeper);
        }
        if matches!(action, Action::Attack(())) && link::in_combat(game, actor) {
            return Some(pool.choose_in_combat(game, mates, actor, choose));
        }
        let is_member = !wants_sleeper & (score_by_health(game, actor, rank) == pool.best);
        Some(match pool.members.len() - usize::from(is_member) {
            0 => pool.search(mates, [actor; 2], choose),
            others => {
                // If the lot falls on the actor, the last of the pool stands in.
                let drawn = pool.members[choose(others as u32) as usize];
                Some(select_unpredictable(
                    drawn == actor,
                    pool.members[pool.members.len() - 1],
                    drawn,
                ))
            }
        })
    }
}

impl Pool {
    /// `sign` times Health is a player's score.
    #[inline(never)]
    fn find(
        &mut self,
        game: &View<impl Reads<Vitals>>,
        mates: &[Seat],
        sign: i32,
        wants_sleeper: bool,
    ) {
        self.scores.resize(mates.len(), 0);
        self.members.resize(mates.len(), Seat(0));
        let (scores, members, mut best) = (&mut self.scores[..], &mut self.members[..], UNFIT + 1);
        for (score, &seat) in scores.iter_mut().zip(mates) {
            let Vitals { health, condition, .. } = *game.get::<Vitals>(seat);
            let fits = (condition == Condition::Asleep)
                | (!wants_sleeper & (condition == Condition::Awake));
            *score = select_unpredictable(fits, sign * health.value.0, UNFIT);
            best = best.max(*score);
        }
        let mut count = 0;
        for (&seat, &score) in mates.iter().zip(&*scores) {
            members[count] = seat;
            count += usize::from(score == best);
        }
        self.members.truncate(count);
        self.best = best;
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
        let mut skipped =
            barred.map(|seat| seat.and_then(|seat| self.members.binary_search(&seat).ok()));
        skipped.sort_unstable();
        match self.members.len() - skipped.iter().flatten().count() {
            0 => self.search(mates, barred.map(|seat| seat.unwrap_or(actor)), choose),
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
        mates: &[Seat],
        barred: [Seat; 2],
        choose: impl FnOnce(u32) -> u32,
    ) -> Option<Seat> {
        if self.members.is_empty() {
            return None;
        }
        let score = |(&seat, &score): (&Seat, &i32)| {
            select_unpredictable((seat == barred[0]) | (seat == barred[1]), UNFIT, score)
        };
        let scores = || mates.iter().zip(&self.scores).map(score);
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
