//! Where each player's components are kept.

use sconce_rules::PlayerId;
use sconce_rules::number::{Int, Word};
use sconce_scenario::Scenario;

/// A player's row among those of one trial. It never changes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Seat(pub u32);

impl<W: Word> From<Seat> for Int<W> {
    #[inline]
    fn from(seat: Seat) -> Self {
        seat.0.into()
    }
}

/// Players are seated by starting room, and within a room by number, so that room-mates are
/// neighbours in memory. Those who join later are seated after them.
#[derive(Clone, Debug)]
pub struct Seating(Vec<u32>, bool);

impl Seating {
    pub fn new(scenario: &Scenario) -> Self {
        let founders =
            &scenario.cohorts[..scenario.cohorts.len() - scenario.history.joined as usize];
        let rooms = || {
            founders.iter().flat_map(|cohort| {
                cohort.players.clone().map(move |player| cohort.room_of(PlayerId(player)).index())
            })
        };
        let known_rooms = founders.iter().map(|cohort| cohort.rooms.end).max().unwrap_or(0);
        let mut next_seat = vec![0_u32; known_rooms as usize];
        rooms().for_each(|room| next_seat[room] += 1);
        next_seat.iter_mut().fold(0, |start, count| start + std::mem::replace(count, start));
        let mut seats = Vec::with_capacity(scenario.players());
        seats.extend(rooms().map(|room| {
            next_seat[room] += 1;
            next_seat[room] - 1
        }));
        seats.extend(seats.len() as u32..scenario.players() as u32);
        let is_by_number = seats.iter().copied().eq(0..seats.len() as u32);
        Self(seats, is_by_number)
    }

    /// Whether each player's seat is their number.
    #[inline]
    pub fn is_by_number(&self) -> bool {
        self.1
    }

    /// In a small game, makes a bit for each seat into a bit for each player.
    pub fn by_number<W: Word>(&self, seats: Int<W>) -> Int<W> {
        let (mut players, mut number) = (Int::from(0), 0);
        for run in self.0.chunk_by(|&seat, &next| next == seat + 1) {
            players = players | (seats >> run[0] & ((1_i64 << run.len()) - 1)) << number;
            number += run.len();
        }
        players
    }

    #[inline]
    pub fn seat(&self, player: PlayerId) -> Seat {
        Seat(self.0[player.index()])
    }

    #[inline]
    pub fn count(&self) -> usize {
        self.0.len()
    }

    pub fn add_one(&mut self) {
        self.0.push(self.0.len() as u32);
    }

    /// The seat of each player.
    pub fn seats(&self) -> &[u32] {
        &self.0
    }

    /// The player in each seat.
    pub fn players(&self) -> Vec<PlayerId> {
        let mut players = vec![PlayerId(0); self.count()];
        self.0
            .iter()
            .zip(0..)
            .for_each(|(seat, player)| players[*seat as usize] = PlayerId(player));
        players
    }
}
