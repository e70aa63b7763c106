//! The view through which every rule reads and writes the world.

mod columns;
mod parts;
mod table;
mod trial;

use sconce_rules::luck::{Draw, Purpose};
use sconce_rules::{PlayerId, Settings};
use sconce_scenario::Scenario;

use crate::Event;
pub(crate) use columns::{Columns, Identity, Player, Seat};
pub(crate) use parts::{keep, refill, with_scratch};
pub(crate) use table::{Seated, Setup, Stopwatch, Table};
pub use trial::Tally;
pub(crate) use trial::{Common, Log, Trial, Trials};

/// The players of one trial, or a run of them that one thread has to itself.
pub struct House<'a> {
    pub(crate) scenario: &'a Scenario,
    pub(crate) setup: &'a Setup,
    pub(crate) common: &'a Common,
    pub(crate) players: Columns<'a>,
    pub(crate) log: &'a mut Log,
}

impl<'a> House<'a> {
    pub fn period(&self) -> u32 {
        self.common.period
    }

    #[inline(always)]
    pub fn settings(&self) -> &'a Settings {
        &self.common.settings
    }

    pub fn tally(&self) -> &Tally {
        &self.log.tally
    }

    /// The same view, to hand to a call. While only such copies leave a function, the compiler
    /// keeps the original in registers and builds only the columns that are used.
    #[inline(always)]
    pub(crate) fn lend(&mut self) -> House<'_> {
        House { players: self.players.reborrow(), log: self.log, ..*self }
    }

    #[inline(always)]
    pub(crate) fn seats(&self) -> impl Iterator<Item = Seat> + use<> {
        (0..self.players.len() as u32).map(Seat)
    }

    /// Where a player sits. In a part of the House, that may be outside it.
    #[inline]
    pub(crate) fn seat_of(&self, player: PlayerId) -> Seat {
        Seat(self.setup.seat_of[player.index()].wrapping_sub(self.players.first))
    }

    #[inline(always)]
    pub(crate) fn id(&self, seat: Seat) -> PlayerId {
        self.players.identity(seat).player
    }

    #[inline(always)]
    pub(crate) fn draw(&self, seat: Seat, purpose: Purpose, index: u32) -> Draw {
        Draw::new(self.id(seat), self.period(), purpose, index)
    }

    /// Records an event, which is not even made if nobody listens.
    #[inline(always)]
    pub(crate) fn tell(&mut self, event: impl FnOnce(&House<'_>) -> Event) {
        if self.log.listening {
            std::hint::cold_path();
            let event = event(&self.lend());
            self.log.events.push(event);
        }
    }
}
