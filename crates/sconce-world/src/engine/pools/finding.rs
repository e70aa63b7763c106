//! Finds the players who rank first in a room, and keeps them while its players choose.

use std::hint::select_unpredictable;

use sconce_rules::{Halves, RoomId};
use sconce_scenario::Rank;

use crate::engine::mates::{Mates, RoomCursor};
use crate::state::*;

/// The score of a player who is no target.
const UNFIT: i32 = i32::MIN;
/// The pools of so many rooms with consecutive numbers are kept at once.
const ROOMS: usize = 64;
/// The pool of a room with more players than this is not found before it is wanted.
const CROWDED: usize = 256;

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

/// A ranking, and whether only sleepers are ranked.
pub type Wanted = (Ranking, bool);

pub struct Pools {
    /// For each ranking, of the living and of sleepers.
    kept: [[Kept; ROOMS]; 6],
    /// The members of one pool after another, in the first `used` places. It only grows, so that it
    /// is never cleared.
    members: Vec<Seat>,
    used: usize,
    /// Counts the times that all pools have been forgotten.
    age: u64,
}

/// A pool as it is kept, with its members from `start` on.
#[derive(Clone, Copy, Default)]
struct Kept {
    age: u64,
    room: RoomId,
    best: i32,
    start: u32,
    count: u32,
    last: Seat,
}

#[derive(Clone, Copy)]
pub struct Pool<'a> {
    kept: &'a Kept,
    /// Of all pools.
    members: &'a [Seat],
}

impl Default for Pools {
    fn default() -> Self {
        Self { kept: [[Kept::default(); _]; _], members: Vec::new(), used: 0, age: 1 }
    }
}

impl Pools {
    #[inline(always)]
    pub fn forget(&mut self) {
        (self.age, self.used) = (self.age + 1, 0);
    }

    /// A room's pool, if it has been found.
    #[inline(always)]
    pub fn get(&self, room: RoomId, wanted: Wanted) -> Option<Pool<'_>> {
        let kept = &self.kept[kind(wanted)][room.index() % ROOMS];
        (kept.age == self.age && kept.room == room).then_some(Pool { kept, members: &self.members })
    }

    #[inline(always)]
    pub fn get_or_find(
        &mut self,
        rooms: &mut RoomCursor,
        room: RoomId,
        wanted: Wanted,
    ) -> Pool<'_> {
        if self.get(room, wanted).is_none() {
            self.find(rooms, room, wanted);
        }
        Pool { kept: &self.kept[kind(wanted)][room.index() % ROOMS], members: &self.members }
    }

    #[inline(never)]
    fn find(&mut self, rooms: &mut RoomCursor, room: RoomId, wanted: Wanted) {
        self.keep(room, rooms.mates_in(room), wanted);
    }

    /// Finds the pools of as many rooms as can be kept, from the `first` up to the place `end`.
    #[inline(never)]
    pub fn find_many(
        &mut self,
        rooms: &mut RoomCursor,
        (first, end): (RoomId, usize),
        wanted: Wanted,
    ) {
        rooms.go_to(first);
        let rooms = *rooms;
        for place in rooms.place..end {
            let (room, mates) = (rooms.index.room_at(place), rooms.mates_at(place));
            if room.index() >= first.index() + ROOMS || (mates.most() > CROWDED && room != first) {
                break;
            }
            self.keep(room, mates, wanted);
        }
    }

    /// Those who would rank first without two `barred` players. They are not kept.
    #[inline(never)]
    pub fn find_without(
        &mut self,
        rooms: &mut RoomCursor,
        (room, barred): (RoomId, [Seat; 2]),
        wanted: Wanted,
    ) -> &[Seat] {
        let mates = rooms.mates_in(room);
        let members = self.free_places(&mates);
        let (_, count) = rank(mates, members, |seat, vitals| {
            let is_barred = (seat == barred[0]) | (seat == barred[1]);
            select_unpredictable(is_barred, UNFIT, score(vitals, wanted))
        });
        &members[..count]
    }

    #[inline(always)]
    fn keep(&mut self, room: RoomId, mates: Mates, wanted: Wanted) {
        let members = self.free_places(&mates);
        let (best, count) = match wanted {
            (Ranking::Random, false) => (0, list_living(mates, members)),
            _ => rank(mates, members, |_, vitals| score(vitals, wanted)),
        };
        let (last, start) = (members[count.saturating_sub(1)], self.used as u32);
        self.kept[kind(wanted)][room.index() % ROOMS] =
            Kept { age: self.age, room, best, start, count: count as u32, last };
        self.used += count;
    }

    #[inline(always)]
    fn free_places(&mut self, mates: &Mates) -> &mut [Seat] {
        let end = self.used + mates.most();
        if self.members.len() < end {
            self.members.resize(end, Seat(0));
        }
        &mut self.members[self.used..end]
    }
}

impl<'a> Pool<'a> {
    /// In the order of their seats.
    #[inline(always)]
    pub fn members(self) -> &'a [Seat] {
        &self.members[self.kept.start as usize..][..self.kept.count as usize]
    }

    /// How many members there are besides an awake actor with this Health.
    #[inline(always)]
    pub fn others(self, health: Halves, (ranking, sleepers): Wanted) -> u32 {
        self.kept.count - u32::from(!sleepers & (ranking as i32 * health.0 == self.kept.best))
    }

    /// The member whom a lot has drawn. If it falls on the actor, the last of the pool stands in.
    #[inline(always)]
    pub fn member(self, drawn: u32, actor: Seat) -> Seat {
        let drawn = self.members[(self.kept.start + drawn) as usize];
        select_unpredictable(drawn == actor, self.kept.last, drawn)
    }
}

#[inline(always)]
fn kind((ranking, sleepers): Wanted) -> usize {
    (ranking as i32 + 1) as usize + 3 * usize::from(sleepers)
}

#[inline(always)]
fn score(vitals: &Vitals, (ranking, sleepers): Wanted) -> i32 {
    let fits = vitals.is_alive() & !(sleepers & (vitals.condition == Condition::Awake));
    select_unpredictable(fits, ranking as i32 * vitals.health.value.0, UNFIT)
}

/// Fills `members` with those who have the best `score`. Returns that, and how many they are.
#[inline(always)]
fn rank(mates: Mates, members: &mut [Seat], score: impl Fn(Seat, &Vitals) -> i32) -> (i32, usize) {
    let (mut best, mut count) = (UNFIT + 1, 0);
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
    (best, count)
}

/// The same where all the living rank alike.
#[inline(always)]
fn list_living(mates: Mates, members: &mut [Seat]) -> usize {
    let mut count = 0;
    mates.each(
        #[inline(always)]
        |seat, vitals| {
            members[count] = seat;
            count += usize::from(vitals.is_alive());
        },
    );
    count
}
