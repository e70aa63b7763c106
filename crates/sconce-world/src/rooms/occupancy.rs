//! An index from rooms to the players in them.

use std::ops::Range;

use super::Location;

/// The seats of each occupied room, in the order of rooms and then of seats.
///
/// Players keep their seats when they move, and this index is rebuilt instead: that moves four
/// bytes a player, where re-sorting the components would move hundreds.
#[derive(Default)]
pub(crate) struct Occupancy {
    seats: Vec<u32>,
    /// Where each occupied room starts in `seats`, and where the last one ends.
    starts: Vec<u32>,
    counts: Vec<u32>,
}

impl Occupancy {
    pub fn forget(&mut self) {
        self.starts.clear();
    }

    pub fn is_built(&self) -> bool {
        !self.starts.is_empty()
    }

    pub fn rebuild(&mut self, locations: &[Location], rooms: usize) {
        self.seats.resize(locations.len(), 0);
        self.starts.clear();
        if rooms > 8 * locations.len() {
            self.sort(locations);
        } else {
            self.count(locations, rooms);
        }
        self.starts.push(locations.len() as u32);
    }

    /// A counting sort, whose time goes with the number of players and of rooms.
    fn count(&mut self, locations: &[Location], rooms: usize) {
        self.counts.clear();
        self.counts.resize(rooms, 0);
        let (counts, seats) = (self.counts.as_mut_slice(), self.seats.as_mut_slice());
        locations.iter().for_each(|location| counts[location.0.index()] += 1);
        let mut start = 0;
        for count in counts.iter_mut().filter(|count| **count > 0) {
            self.starts.push(start);
            start += std::mem::replace(count, start);
        }
        for (seat, location) in (0..).zip(locations) {
            let next = &mut counts[location.0.index()];
            seats[*next as usize] = seat;
            *next += 1;
        }
    }

    /// For a few players in a vast House.
    fn sort(&mut self, locations: &[Location]) {
        let room = |seat: &u32| locations[*seat as usize].0;
        self.seats.iter_mut().zip(0..).for_each(|(slot, seat)| *slot = seat);
        self.seats.sort_by_key(room);
        let mut start = 0;
        for mates in self.seats.chunk_by(|a, b| room(a) == room(b)) {
            self.starts.push(start);
            start += mates.len() as u32;
        }
    }

    /// The occupied rooms, by their places in this index.
    pub fn rooms(&self) -> Range<usize> {
        0..self.starts.len() - 1
    }

    /// Never empty.
    #[inline(always)]
    pub fn seats(&self, room: usize) -> &[u32] {
        &self.seats[self.starts[room] as usize..self.starts[room + 1] as usize]
    }

    pub fn players_before(&self, room: usize) -> usize {
        self.starts[room] as usize
    }

    /// How many rooms hold the first `players` players.
    pub fn rooms_holding(&self, players: usize) -> usize {
        self.starts.partition_point(|&start| (start as usize) < players)
    }
}
