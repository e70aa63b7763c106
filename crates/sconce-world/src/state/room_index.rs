//! An index from rooms to the players in them.

use std::ops::Range;
use std::sync::{Mutex, OnceLock, PoisonError};

use hashbrown::HashMap;

use super::components::Location;

/// The seats of each occupied room, in the order of rooms and then of seats. A room's *place* is its
/// position among the occupied ones.
///
/// Players keep their seats when they move, and this index is rebuilt instead: that moves four
/// bytes a player, where sorting the components again would move hundreds.
#[derive(Default)]
pub struct RoomIndex {
    seats: Vec<u32>,
    rooms: Vec<u32>,
    /// Where each occupied room starts in `seats`, and where the last one ends.
    starts: Vec<u32>,
    counts: Vec<u32>,
    /// The seats at each place in the order of their players, once that has been asked for.
    by_number: OnceLock<Vec<OnceLock<Vec<u32>>>>,
    /// Who has come into each room since it was built, if that is kept.
    pub keeps_arrivals: bool,
    arrivals: Mutex<HashMap<u32, Vec<u32>>>,
}

impl RoomIndex {
    /// With no more players than this, looking at every seat is as fast as an index.
    pub const FEW: usize = 32;

    pub fn rebuild(&mut self, locations: &[Location], rooms: usize) {
        self.arrivals.get_mut().unwrap_or_else(PoisonError::into_inner).clear();
        self.by_number.take();
        self.seats.resize(locations.len(), 0);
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
        self.starts.resize(rooms, 0);
        self.rooms.resize(rooms, 0);
        let (counts, seats) = (self.counts.as_mut_slice(), self.seats.as_mut_slice());
        locations.iter().for_each(|location| counts[location.room as usize] += 1);
        // Every room is written, and the next overwrites an empty one.
        let (mut start, mut occupied) = (0, 0);
        for (room, count) in (0..).zip(counts.iter_mut()) {
            (self.starts[occupied], self.rooms[occupied]) = (start, room);
            occupied += usize::from(*count > 0);
            start += std::mem::replace(count, start);
        }
        self.starts.truncate(occupied);
        self.rooms.truncate(occupied);
        for (seat, location) in (0..).zip(locations) {
            let next = &mut counts[location.room as usize];
            seats[*next as usize] = seat;
            *next += 1;
        }
    }

    /// For a few players in a vast House.
    fn sort(&mut self, locations: &[Location]) {
        let room = |&seat: &u32| locations[seat as usize].room;
        self.seats.iter_mut().zip(0..).for_each(|(slot, seat)| *slot = seat);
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

    pub fn seats(&self) -> &[u32] {
        &self.seats
    }

    /// The place of a room, if anyone was in it when the index was built. It is likely to be `near` another.
    #[inline]
    pub fn place_of(&self, room: u32, near: usize) -> Option<usize> {
        let guess = near
            .wrapping_add(room as usize)
            .wrapping_sub(*self.rooms.get(near).unwrap_or(&0) as usize);
        let is_right = |&place: &usize| self.rooms.get(place) == Some(&room);
        [guess, near + 1]
            .into_iter()
            .find(is_right)
            .or_else(|| self.rooms.binary_search(&room).ok())
    }

    #[inline]
    pub fn seats_at(&self, place: usize) -> &[u32] {
        &self.seats[self.starts[place] as usize..self.starts[place + 1] as usize]
    }

    /// The same in the order of their players, in which `sort` puts them the first time.
    #[inline]
    pub fn by_number_at(&self, place: usize, sort: impl FnOnce(&mut [u32])) -> &[u32] {
        self.by_number.get_or_init(|| vec![OnceLock::new(); self.rooms.len()])[place].get_or_init(
            || {
                let mut seats = self.seats_at(place).to_vec();
                sort(&mut seats);
                seats
            },
        )
    }

    pub fn note_arrival(&self, seat: u32, room: u32) {
        self.arrivals
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .entry(room)
            .or_default()
            .push(seat);
    }

    /// Tells whether there are any.
    pub fn add_arrivals(&self, room: u32, seats: &mut Vec<u32>) -> bool {
        let arrivals = self.arrivals.lock().unwrap_or_else(PoisonError::into_inner);
        arrivals.get(&room).inspect(|arrived| seats.extend(*arrived)).is_some()
    }

    /// The first position in [`Self::seats`] from this one on at which a room begins, or the end.
    pub fn room_start_from(&self, position: usize) -> usize {
        self.starts_from(position).next().unwrap_or(self.seats.len())
    }

    fn starts_from(&self, position: usize) -> impl Iterator<Item = usize> {
        let place = self.starts.partition_point(|&start| (start as usize) < position);
        self.starts[place..].iter().map(|&start| start as usize)
    }

    /// Cuts a run of whole rooms into runs that have at least `size` players, but for the last.
    pub fn batches(&self, run: Range<usize>, size: usize) -> impl Iterator<Item = Range<usize>> {
        let (mut start, mut ends) = (run.start, self.starts_from(run.start));
        std::iter::from_fn(move || {
            let least = (start < run.end).then(|| run.end.min(start + size))?;
            let end = ends.find(|&end| end >= least)?;
            assert!(end <= run.end, "the run ends with a room");
            Some(std::mem::replace(&mut start, end)..end)
        })
    }
}
