//! An index from rooms to the players in them.

use std::ops::Range;

use sconce_rules::RoomId;

use super::{Location, Seat};

/// The seats of each occupied room, in the order of rooms and then of seats. A room's *place* is
/// its position among the occupied ones. A game of few players has only one place, which holds them all.
///
/// Players keep their seats when they move, and this index is rebuilt instead: that moves four
/// bytes a player, where re-sorting the components would move hundreds.
#[derive(Default)]
pub struct RoomIndex {
    seats: Vec<Seat>,
    rooms: Vec<RoomId>,
    /// Where each occupied room starts in `seats`, and where the last one ends.
    starts: Vec<u32>,
    counts: Vec<u32>,
    /// Whether `seats` only counts upward, as it does until someone moves.
    is_in_seat_order: bool,
}

impl RoomIndex {
    /// Up to this many players are not worth sorting. They are all listed at one place, by their seats.
    pub const UNSORTED: usize = 32;

    #[inline(always)]
    pub fn is_sorted(&self) -> bool {
        self.seats.len() > Self::UNSORTED
    }

    #[inline(always)]
    pub fn players(&self) -> usize {
        self.seats.len()
    }

    pub fn forget(&mut self) {
        self.starts.clear();
    }

    #[inline]
    pub fn is_built(&self) -> bool {
        !self.starts.is_empty()
    }

    pub fn rebuild(&mut self, locations: &[Location], rooms: usize) {
        if self.is_built() && !self.is_sorted() && self.seats.len() == locations.len() {
            return;
        }
        self.seats.resize(locations.len(), Seat(0));
        if !self.is_sorted() {
            self.list_as_one(locations);
        } else if rooms > 8 * locations.len() {
            self.sort(locations);
        } else {
            self.count(locations, rooms);
        }
        self.starts.push(locations.len() as u32);
        self.is_in_seat_order = self.seats.is_sorted();
    }

    fn list_as_one(&mut self, locations: &[Location]) {
        self.seats.iter_mut().zip(0..).for_each(|(slot, seat)| *slot = Seat(seat));
        self.rooms.clear();
        self.rooms.extend(locations.first().map(|location| location.0));
        self.starts.clear();
        self.starts.resize(self.rooms.len(), 0);
    }

    /// A counting sort, whose time goes with the number of players and of rooms.
    fn count(&mut self, locations: &[Location], rooms: usize) {
        self.counts.clear();
        self.counts.resize(rooms, 0);
        self.starts.resize(rooms, 0);
        self.rooms.resize(rooms, RoomId(0));
        let (counts, seats) = (self.counts.as_mut_slice(), self.seats.as_mut_slice());
        locations.iter().for_each(|location| counts[location.0.index()] += 1);
        // Every room is written, and the next overwrites an empty one.
        let (mut start, mut occupied) = (0, 0);
        for (room, count) in (0..).zip(counts.iter_mut()) {
            (self.starts[occupied], self.rooms[occupied]) = (start, RoomId(room));
            occupied += usize::from(*count > 0);
            start += std::mem::replace(count, start);
        }
        self.starts.truncate(occupied);
        self.rooms.truncate(occupied);
        for (seat, location) in (0..).zip(locations) {
            let next = &mut counts[location.0.index()];
            seats[*next as usize] = Seat(seat);
            *next += 1;
        }
    }

    /// For a few players in a vast House.
    fn sort(&mut self, locations: &[Location]) {
        let room = |seat: &Seat| locations[seat.index()].0;
        self.seats.iter_mut().zip(0..).for_each(|(slot, seat)| *slot = Seat(seat));
        self.seats.sort_by_key(room);
        self.starts.clear();
        self.rooms.clear();
        let mut start = 0;
        for mates in self.seats.chunk_by(|a, b| room(a) == room(b)) {
            self.starts.push(start);
            self.rooms.push(room(&mates[0]));
            start += mates.len() as u32;
        }
    }

    pub fn places(&self) -> Range<usize> {
        0..self.rooms.len()
    }

    /// The seats of the rooms at these places.
    #[inline(always)]
    pub fn seats(&self, places: Range<usize>) -> &[Seat] {
        &self.seats[self.starts[places.start] as usize..self.starts[places.end] as usize]
    }

    /// The same as a run, if that is known to be one.
    #[inline(always)]
    pub fn run(&self, places: Range<usize>) -> Option<Range<u32>> {
        self.is_in_seat_order.then(|| self.starts[places.start]..self.starts[places.end])
    }

    #[inline(always)]
    pub fn room_at(&self, place: usize) -> RoomId {
        self.rooms[place]
    }

    /// Only for an index that [is sorted](Self::is_sorted).
    pub fn seats_in(&self, room: RoomId) -> &[Seat] {
        self.rooms.binary_search(&room).map_or(&[], |place| self.seats(place..place + 1))
    }

    #[inline(always)]
    pub fn players_before(&self, place: usize) -> usize {
        self.starts[place] as usize
    }

    /// How many rooms hold the first `players` players.
    pub fn rooms_holding(&self, players: usize) -> usize {
        self.starts.partition_point(|&start| (start as usize) < players)
    }
}
