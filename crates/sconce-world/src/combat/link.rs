//! Being In Combat.

use bevy_ecs::prelude::*;
use sconce_rules::{Bars, Permit, Refusal};

use crate::House;
use crate::house::Seat;

/// One end of a link, or none: the distance to the opponent's seat, above four flags.
///
/// Every player has one for good, so combat never moves an entity between tables. A distance
/// holds in any view of the House, and each end knows enough to disengage without the other.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Link(i32);

impl Link {
    pub const NONE: Link = Link(0);
    /// This end made the Attack, and its luck drives the link's later exchanges.
    pub const ATTACKER: i32 = 1;
    pub const BROKEN: i32 = 2;
    pub const STOOD_DOWN: i32 = 4;
    pub const OPPONENT_STOOD_DOWN: i32 = 8;
    const FLAG_BITS: u32 = 4;

    #[inline(always)]
    pub fn new(from: Seat, to: Seat) -> Self {
        Self((to.0.wrapping_sub(from.0) as i32) << Self::FLAG_BITS)
    }

    #[inline(always)]
    pub fn exists(self) -> bool {
        self != Self::NONE
    }

    /// The opponent of the player at `own`, or `own` again if there is none.
    #[inline(always)]
    pub fn other_end(self, own: Seat) -> Seat {
        Seat(own.0.wrapping_add_signed(self.0 >> Self::FLAG_BITS))
    }

    #[inline(always)]
    pub fn has(self, flags: i32) -> bool {
        self.0 & flags == flags
    }

    #[inline(always)]
    pub fn with(self, flags: i32, set: bool) -> Self {
        Self(self.0 | (flags * i32::from(set)))
    }

    #[inline(always)]
    pub fn without(self, flags: i32) -> Self {
        Self(self.0 & !flags)
    }
}

impl House<'_> {
    #[inline(always)]
    pub(crate) fn in_combat(&self, seat: Seat) -> bool {
        self.players.link[seat].exists()
    }

    /// The opponent, or the player themselves if they have none.
    #[inline(always)]
    pub(crate) fn other_end(&self, seat: Seat) -> Seat {
        self.players.link[seat].other_end(seat)
    }

    #[inline]
    pub(crate) fn opponent(&self, seat: Seat) -> Option<Seat> {
        self.in_combat(seat).then(|| self.other_end(seat))
    }

    /// In Combat, a player may do only what a trait or the thing itself makes an exception of (3.6).
    #[inline(always)]
    pub(crate) fn free_to(&self, seat: Seat, permit: Permit, exception: bool) -> Bars {
        let permitted = self.players.modifiers[seat].permits.allow(permit);
        Refusal::InCombat.when(self.in_combat(seat) & !permitted & !exception)
    }

    /// A broken link ends with the period, even if its cause is undone first (3.10).
    #[inline(always)]
    pub(crate) fn break_link(&mut self, seat: Seat) {
        let linked = self.in_combat(seat);
        for end in [seat, self.other_end(seat)] {
            self.players.link[end] = self.players.link[end].with(Link::BROKEN, linked);
        }
    }
}
