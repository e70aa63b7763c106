//! Where players are, how they move, and what rooms do to them (4.1, 4.5, 4.8).

mod occupancy;

use bevy_ecs::prelude::*;
use sconce_rules::{Bars, Permit, Refusal, RoomId};

use crate::house::{Seat, Setup, Table};
use crate::{Cause, Event, House, Phase};
pub(crate) use occupancy::Occupancy;

#[derive(Component, Clone, Copy, Debug)]
pub(crate) struct Location(pub RoomId);

pub(crate) fn any_room_effects(setup: Res<Setup>) -> bool {
    setup.has_room_effects
}

/// Each living player gets the effects of the room that they are in as this step starts.
pub(crate) fn apply_room_effects(mut table: Table) {
    table.each_trial(Phase::RoomEffects, |seated| {
        let mut house = seated.house();
        let put_off = house.in_parts(|part, put_off| {
            for seat in part.seats() {
                // An effect can break a link, which writes to both its ends.
                if part.players.holds(part.other_end(seat)) {
                    part.feel_room(seat);
                } else {
                    put_off.push(seat);
                }
            }
        });
        put_off.into_iter().for_each(|seat| house.feel_room(seat));
    });
}

impl House<'_> {
    #[inline(always)]
    pub(crate) fn room(&self, seat: Seat) -> RoomId {
        self.players.location[seat].0
    }

    #[inline]
    fn feel_room(&mut self, seat: Seat) {
        let room = self.room(seat);
        self.affect(seat, &self.scenario.rooms.kind(room).each_period, Cause::Room(room), None);
    }

    /// A target is another living player in the same room.
    #[inline(always)]
    pub(crate) fn can_reach(&self, actor: Seat, target: Seat) -> Bars {
        Refusal::BadTarget.when(
            (target == actor) | !self.is_alive(target) | (self.room(target) != self.room(actor)),
        )
    }

    #[inline(always)]
    pub(crate) fn can_move(&self, seat: Seat) -> Bars {
        self.able(seat)
            | self.free_to(seat, Permit::Move, false)
            | Refusal::Already
                .when(self.players.status[seat].moves >= self.settings().moves_per_period)
    }

    #[inline(always)]
    pub(crate) fn can_move_to(&self, seat: Seat, to: RoomId) -> Bars {
        let room = self.room(seat);
        let is_open = self.scenario.rooms.kind(room).has_exit(room, to)
            || self.opened_exits(seat).any(|exit| exit == to);
        Refusal::NoExit.when(!is_open)
    }

    /// One of the exits that are open to a player. `choose` is told how many there are.
    #[inline(always)]
    pub(crate) fn choose_exit(
        &self,
        seat: Seat,
        choose: impl FnOnce(u32) -> u32,
    ) -> Option<RoomId> {
        let room = self.room(seat);
        let kind = self.scenario.rooms.kind(room);
        let (ring, distinct) = kind.neighbours(room);
        if kind.exits.is_empty() && kind.openers.is_empty() {
            return (distinct > 0).then(|| ring[choose(distinct as u32) as usize]);
        }
        let mut unlisted: smallvec::SmallVec<[RoomId; 4]> = ring[..distinct].into();
        unlisted.extend(self.opened_exits(seat));
        unlisted.retain(|exit| !kind.lists_exit(*exit));
        unlisted.sort_unstable();
        unlisted.dedup();
        let count = unlisted.len() + kind.exits.iter().map(ExactSizeIterator::len).sum::<usize>();
        let listed = kind.exits.iter().cloned().flatten().map(RoomId);
        listed.chain(unlisted).nth(choose(count as u32) as usize)
    }

    #[inline(always)]
    pub(crate) fn take_exit(&mut self, seat: Seat, to: RoomId) {
        self.players.status[seat].moves += 1;
        self.relocate(seat, to, None);
    }

    /// Puts a player in a room: by their own move, or by `cause`.
    #[inline(always)]
    pub(crate) fn relocate(&mut self, seat: Seat, to: RoomId, cause: Option<Cause>) {
        let from = self.room(seat);
        if from == to {
            return;
        }
        self.players.location[seat].0 = to;
        self.log.moved = true;
        self.log.strayed |= self.in_combat(seat);
        self.tell(|house| Event::Moved { player: house.id(seat), from, to, cause });
        self.break_link(seat);
        let rooms = &self.scenario.rooms;
        if std::ptr::eq(rooms.kind(from), rooms.kind(to)) {
            self.interrupt(seat);
        } else {
            self.lend().refresh(seat);
        }
    }
}
