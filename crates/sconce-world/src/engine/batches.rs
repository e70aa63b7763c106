//! Cuts the rooms of a House into a run for each thread, and each run into batches.

use std::ops::Range;

use crate::state::RoomIndex;

/// So many players fit the fastest cache. A game with no more is not cut into batches.
pub const BATCH: usize = 320;

/// A batch takes rooms until it has this many players. A bare round needs more, to fill its waves.
pub const fn batch_size(is_bare: bool) -> usize {
    if is_bare { 1_024 } else { BATCH }
}

/// Some rooms, by their places in the index, and the seats in which their players began.
#[derive(Default)]
pub struct RunOfRooms {
    pub places: Range<usize>,
    pub seats: Range<u32>,
}

/// The seats that the players of some rooms would have if nobody had moved.
#[inline(always)]
pub fn first_seats(index: &RoomIndex, places: &Range<usize>) -> Range<u32> {
    index.players_before(places.start) as u32..index.players_before(places.end) as u32
}

/// Runs with about as many players each.
pub fn runs_of_rooms(
    index: &RoomIndex,
    players: usize,
    parts: usize,
) -> impl Iterator<Item = RunOfRooms> {
    let cut = move |part: usize| index.rooms_holding(players * part / parts);
    (0..parts).map(move |part| {
        let places = cut(part)..cut(part + 1);
        RunOfRooms { seats: first_seats(index, &places), places }
    })
}

impl RunOfRooms {
    /// Each batch, and whether all its players are in this run's seats. One that is not is a single room.
    #[inline(always)]
    pub fn batches<const BARE: bool>(
        &self,
        index: &RoomIndex,
        players: usize,
    ) -> impl Iterator<Item = (Range<usize>, bool)> {
        let (is_whole, Range { mut start, end: last }) =
            (self.seats.len() == players, self.places.clone());
        let straddles = move |place: usize| {
            let seats = index.seats(place..place + 1);
            ![seats[0], seats[seats.len() - 1]].iter().all(|seat| self.seats.contains(&seat.0))
        };
        std::iter::from_fn(move || {
            let full = (start < last).then(|| index.players_before(start) + batch_size(BARE))?;
            let is_last = |&place: &usize| {
                index.players_before(place) >= full || (!is_whole && straddles(place))
            };
            let end = match index.players_before(last) <= full && is_whole {
                true => last,
                false => (start..last).find(is_last).unwrap_or(last),
            };
            let first = start;
            start = end.max(first + 1);
            Some((first..start, end > first))
        })
    }
}
