//! `random`, `weakest` and `strongest`: the choice of a target among the legal ones.

use std::hint::select_unpredictable;
use std::ops::Range;

use sconce_rules::Permit;
use sconce_rules::luck::{NARROW, scaled};
use sconce_scenario::Rank;

use super::picker::Batch;
use crate::House;
use crate::house::{Seat, refill};
use crate::meters::Condition;

/// The players who rank first in each room of a batch. Finding them once keeps a room of a
/// million as cheap, for each player, as a room of sixteen.
#[derive(Default)]
pub(super) struct Pools {
    /// What the pools now hold, if they are of this batch.
    built_for: Option<Wanted>,
    /// One for each place of the batch.
    scores: Vec<i32>,
    members: Vec<Seat>,
    rooms: Vec<Pool>,
}

/// One room's pool.
struct Pool {
    places: Range<usize>,
    members: Range<usize>,
    last: Seat,
    /// The score that its members share.
    best: i32,
}

impl Pool {
    /// How many members there are, apart from a player of this `score`.
    #[inline(always)]
    fn others(&self, score: i32) -> u32 {
        (self.members.end - self.members.start) as u32 - u32::from(score == self.best)
    }

    /// If the lot falls on the actor, the last of the pool stands in.
    #[inline(always)]
    fn member(&self, members: &[Seat], lot: u32, actor: Seat) -> Seat {
        let drawn = members[self.members.start + lot as usize];
        select_unpredictable(drawn == actor, self.last, drawn)
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Wanted {
    pub rank: Rank,
    /// Sleepers only, or else all the living.
    pub asleep: bool,
}

impl Wanted {
    const UNWANTED: i32 = i32::MIN;

    /// The highest score ranks first.
    #[inline(always)]
    fn score(self, house: &House<'_>, seat: Seat) -> i32 {
        let condition = house.condition(seat);
        let fits =
            (condition == Condition::Asleep) | (!self.asleep & (condition == Condition::Awake));
        let score = match self.rank {
            Rank::Random => 0,
            Rank::Weakest => -house.players.health[seat].0.value.0,
            Rank::Strongest => house.players.health[seat].0.value.0,
        };
        select_unpredictable(fits, score, Self::UNWANTED)
    }
}

impl Pools {
    pub fn forget(&mut self) {
        self.built_for = None;
    }

    pub fn build(&mut self, house: &House<'_>, batch: &Batch, wanted: Wanted) {
        if self.built_for.replace(wanted) == Some(wanted) {
            return;
        }
        let (seats, scores) = (batch.seats.iter(), &mut self.scores);
        let score = |rank, &seat| Wanted { rank, ..wanted }.score(house, seat);
        match wanted.rank {
            Rank::Random => refill(scores, seats.map(|seat| score(Rank::Random, seat))),
            Rank::Weakest => refill(scores, seats.map(|seat| score(Rank::Weakest, seat))),
            Rank::Strongest => refill(scores, seats.map(|seat| score(Rank::Strongest, seat))),
        }
        self.rooms.clear();
        // One to spare, so that even an empty pool has somewhere to look.
        self.members.resize(batch.seats.len() + 1, Seat(0));
        let (members, mut count) = (self.members.as_mut_slice(), 0);
        for places in batch.rooms() {
            let (mates, scores) = (&batch.seats[places.clone()], &self.scores[places.clone()]);
            let best = match wanted.rank {
                Rank::Random => 0,
                _ => scores.iter().copied().fold(Wanted::UNWANTED + 1, i32::max),
            };
            let start = count;
            for (&seat, &score) in mates.iter().zip(scores) {
                members[count] = seat;
                count += usize::from(score == best);
            }
            let last = members[count.saturating_sub(1)];
            self.rooms.push(Pool { places, members: start..count, last, best });
        }
    }

    /// The target of each player at `places`, by their words of `luck`. Those for whom it is not
    /// one plain draw from the pool are left to [`Pools::choose`], and listed in `hard`.
    #[inline(never)]
    pub fn choose_plainly(
        &self,
        (house, batch): (&House<'_>, &Batch),
        (places, luck): (&[u32], &[u32]),
        is_attack: bool,
        targets: &mut [u32],
        hard: &mut [u32],
    ) -> usize {
        let (members, mut left) = (self.members.as_slice(), 0);
        let (seats, room_at) = (batch.seats.as_slice(), &batch.room_at[..batch.seats.len()]);
        let (scores, rooms) = (&self.scores[..seats.len()], self.rooms.as_slice());
        for (((&place, &bits), target), at) in places.iter().zip(luck).zip(targets).zip(0..) {
            let (actor, room) = (seats[place as usize], &rooms[room_at[place as usize] as usize]);
            let others = room.others(scores[place as usize]);
            *target = room.member(members, scaled(bits, others), actor).0;
            hard[left] = at;
            left += usize::from(
                (others == 0) | (others > NARROW) | (is_attack & house.in_combat(actor)),
            );
        }
        left
    }

    /// The target of the player at `place`. `choose` is told how many there are.
    #[inline(always)]
    pub fn choose(
        &self,
        house: &House<'_>,
        batch: &Batch,
        place: usize,
        is_attack: bool,
        choose: impl FnOnce(u32) -> u32,
    ) -> Option<Seat> {
        let (actor, room) = (batch.seats[place], &self.rooms[batch.room_at[place] as usize]);
        if is_attack && house.in_combat(actor) {
            return self.choose_in_combat(house, batch, room, actor, choose);
        }
        match room.others(self.scores[place]) {
            0 => self.search(batch, room, [actor; 2], choose),
            others => Some(room.member(&self.members, choose(others), actor)),
        }
    }

    /// In Combat the opponent may be the only legal target of an Attack, or the only illegal one.
    #[inline(never)]
    fn choose_in_combat(
        &self,
        house: &House<'_>,
        batch: &Batch,
        room: &Pool,
        actor: Seat,
        choose: impl FnOnce(u32) -> u32,
    ) -> Option<Seat> {
        let opponent = house.other_end(actor);
        let may_attack_opponent = house.can_attack_this(actor, opponent).is_clear();
        if !house.free_to(actor, Permit::Attack, false).is_clear() {
            return may_attack_opponent.then_some(opponent);
        }
        let pool = &self.members[room.members.clone()];
        let barred = [Some(actor), (!may_attack_opponent).then_some(opponent)];
        let mut skipped = barred.map(|seat| seat.and_then(|seat| pool.binary_search(&seat).ok()));
        skipped.sort_unstable();
        match pool.len() - skipped.iter().flatten().count() {
            0 => self.search(batch, room, barred.map(|seat| seat.unwrap_or(actor)), choose),
            legal => {
                let step_over = |at, &skip| at + usize::from(at >= skip);
                Some(pool[skipped.iter().flatten().fold(choose(legal as u32) as usize, step_over)])
            }
        }
    }

    /// Looks through the whole room, if everyone in its pool is `barred`: the actor, and perhaps
    /// their opponent. No more than two players of a room can need that.
    #[inline(always)]
    fn search(
        &self,
        batch: &Batch,
        room: &Pool,
        barred: [Seat; 2],
        choose: impl FnOnce(u32) -> u32,
    ) -> Option<Seat> {
        if room.members.is_empty() {
            return None;
        }
        let (mates, scores) =
            (&batch.seats[room.places.clone()], &self.scores[room.places.clone()]);
        let score = |(&seat, &score): (&Seat, &i32)| {
            select_unpredictable((seat == barred[0]) | (seat == barred[1]), Wanted::UNWANTED, score)
        };
        let scores = || mates.iter().zip(scores).map(score);
        let best = scores().max().filter(|&best| best != Wanted::UNWANTED)?;
        let drawn = choose(scores().map(|score| u32::from(score == best)).sum());
        // Counts the places before the one drawn, so that no branch depends on where it is.
        let (_, before) = scores().fold((0, 0), |(seen, before), score| {
            let seen = seen + u32::from(score == best);
            (seen, before + usize::from(seen <= drawn))
        });
        Some(mates[before])
    }
}
