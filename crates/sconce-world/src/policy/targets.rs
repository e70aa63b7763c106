//! `random`, `weakest` and `strongest`: the choice of a target among the legal ones.

use std::ops::Range;

use sconce_scenario::{Action, Rank};

use super::picker::Batch;
use crate::House;
use crate::house::Seat;
use crate::meters::Condition;

/// The players who rank first in each room of a batch. Finding them once keeps a room of a
/// million as cheap, for each player, as a room of sixteen.
#[derive(Default)]
pub(super) struct Pools {
    /// What the pools now hold, if they are of this batch.
    built_for: Option<Wanted>,
    members: Vec<Seat>,
    /// Each room's stretch of `members`, and the score that they share.
    rooms: Vec<(Range<usize>, i32)>,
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
        std::hint::select_unpredictable(fits, score, Self::UNWANTED)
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
        self.rooms.clear();
        self.members.resize(batch.seats.len(), Seat(0));
        let (members, mut count) = (self.members.as_mut_slice(), 0);
        for mates in batch.rooms() {
            let best = match wanted.rank {
                Rank::Random => 0,
                _ => mates
                    .iter()
                    .fold(Wanted::UNWANTED + 1, |best, &seat| best.max(wanted.score(house, seat))),
            };
            let start = count;
            for &seat in mates {
                members[count] = seat;
                count += usize::from(wanted.score(house, seat) == best);
            }
            self.rooms.push((start..count, best));
        }
    }

    /// The target of `actor`, in the batch's room `room`. `choose` is told how many there are.
    #[inline(always)]
    pub fn choose(
        &self,
        house: &House<'_>,
        (batch, room): (&Batch, usize),
        (actor, action): (Seat, Action<(), ()>),
        choose: impl FnOnce(u32) -> u32,
    ) -> Option<Seat> {
        let wanted = self.built_for?;
        let (stretch, best) = &self.rooms[room];
        let pool = &self.members[stretch.clone()];
        if matches!(action, Action::Attack(_)) && house.in_combat(actor) {
            return self.choose_in_combat(house, (batch, room), (actor, action), choose);
        }
        // If the lot falls on the actor, the last of the pool stands in.
        let others = pool.len() - usize::from(wanted.score(house, actor) == *best);
        if pool.is_empty() {
            return None;
        } else if others == 0 {
            return search(house, batch.room(room), wanted, (actor, action), choose);
        }
        let drawn = pool[choose(others as u32) as usize];
        Some(std::hint::select_unpredictable(drawn == actor, pool[pool.len() - 1], drawn))
    }

    /// In Combat the opponent may be the only legal target of an Attack, or the only illegal one.
    fn choose_in_combat(
        &self,
        house: &House<'_>,
        (batch, room): (&Batch, usize),
        (actor, action): (Seat, Action<(), ()>),
        choose: impl FnOnce(u32) -> u32,
    ) -> Option<Seat> {
        let (wanted, opponent) = (self.built_for?, house.other_end(actor));
        let may_attack_opponent = house.can_attack_this(actor, opponent).is_clear();
        if !house.free_to(actor, sconce_rules::Permit::Attack, false).is_clear() {
            return may_attack_opponent.then_some(opponent);
        }
        let pool = &self.members[self.rooms[room].0.clone()];
        let barred = [Some(actor), (!may_attack_opponent).then_some(opponent)];
        let mut skipped = barred.map(|seat| seat.and_then(|seat| pool.binary_search(&seat).ok()));
        skipped.sort_unstable();
        match pool.len() - skipped.iter().flatten().count() {
            0 => search(house, batch.room(room), wanted, (actor, action), choose),
            legal => {
                let drawn = choose(legal as u32) as usize;
                Some(
                    pool[skipped
                        .iter()
                        .flatten()
                        .fold(drawn, |at, &skip| at + usize::from(at >= skip))],
                )
            }
        }
    }
}

/// Looks through the whole room. Only one who ranks first, or is fighting such a one, needs this.
#[inline(never)]
fn search(
    house: &House<'_>,
    mates: &[Seat],
    wanted: Wanted,
    (actor, action): (Seat, Action<(), ()>),
    choose: impl FnOnce(u32) -> u32,
) -> Option<Seat> {
    let is_legal = |seat: Seat| {
        house.bars_to_object(actor, action.map(|()| seat, |()| house.room(seat))).is_clear()
    };
    let score = |seat: Seat| {
        std::hint::select_unpredictable(is_legal(seat), wanted.score(house, seat), Wanted::UNWANTED)
    };
    let best =
        mates.iter().map(|&seat| score(seat)).max().filter(|&best| best != Wanted::UNWANTED)?;
    let mut first = mates.iter().copied().filter(|&seat| score(seat) == best);
    let drawn = choose(first.clone().count() as u32);
    first.nth(drawn as usize)
}
