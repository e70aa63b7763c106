//! Goes through the players of one room after another, by the quickest way that the index allows.

use sconce_rules::RoomId;

use super::masks::{mask, seats_of};
use crate::state::*;

/// The rooms of the index from one `place` on.
#[derive(Clone, Copy)]
pub struct RoomCursor<'a> {
    /// What to add to a seat to get its row.
    pub shift: u32,
    pub vitals: &'a [Vitals],
    pub location: &'a [Location],
    pub index: &'a RoomIndex,
    pub place: usize,
}

/// The players of a room.
pub enum Mates<'a> {
    /// Neighbours, from this seat on.
    Run(Seat, &'a [Vitals]),
    /// Some of the players of a small game, with a bit for each.
    Few(u64, &'a [Vitals]),
    Listed(&'a [Seat], u32, &'a [Vitals]),
}

impl<'a> RoomCursor<'a> {
    /// `room` comes no earlier in the index than the last that was asked for.
    #[inline(always)]
    pub fn mates_in(&mut self, room: RoomId) -> Mates<'a> {
        let Self { shift, vitals, location, index, .. } = *self;
        let row = |seat: u32| seat.wrapping_add(shift) as usize;
        if !index.is_sorted() {
            let rows = row(0)..row(0) + index.players();
            return Mates::Few(mask(&location[rows.clone()], |it| it.0 == room), &vitals[rows]);
        }
        self.go_to(room);
        self.mates_at(self.place)
    }

    /// Moves on to a room, in an index that is sorted.
    #[inline(always)]
    pub fn go_to(&mut self, room: RoomId) {
        while self.index.room_at(self.place) != room {
            self.place += 1;
        }
    }

    /// The players of the room at a place of such an index.
    #[inline(always)]
    pub fn mates_at(&self, place: usize) -> Mates<'a> {
        let Self { shift, vitals, index, .. } = *self;
        let row = |seat: u32| seat.wrapping_add(shift) as usize;
        match index.run(place..place + 1) {
            Some(run) => Mates::Run(Seat(run.start), &vitals[row(run.start)..row(run.end)]),
            None => Mates::Listed(index.seats(place..place + 1), shift, vitals),
        }
    }
}

impl Mates<'_> {
    /// They are no more than this many.
    #[inline(always)]
    pub fn most(&self) -> usize {
        match self {
            Self::Run(_, vitals) | Self::Few(_, vitals) => vitals.len(),
            Self::Listed(seats, ..) => seats.len(),
        }
    }

    /// Shows them to `visit`, in the order of their seats.
    #[inline(always)]
    pub fn each(self, mut visit: impl FnMut(Seat, &Vitals)) {
        match self {
            Self::Run(first, vitals) => {
                for (at, vitals) in vitals.iter().enumerate() {
                    visit(Seat(first.0 + at as u32), vitals);
                }
            }
            Self::Few(bits, vitals) => {
                for seat in seats_of(bits, 0) {
                    visit(seat, &vitals[seat.index()]);
                }
            }
            Self::Listed(seats, shift, vitals) => {
                for &seat in seats {
                    visit(seat, &vitals[seat.0.wrapping_add(shift) as usize]);
                }
            }
        }
    }
}
