//! Tells the usual Attack from any other, and starts its fight.

use sconce_rules::Permit;
use sconce_rules::combat::Edge;

use crate::engine::columns::Writable;
use crate::engine::turns::Entry;
use crate::state::*;

/// What becomes of a pick to Attack.
pub enum Verdict {
    /// It starts a fight between these rows, and stops no Ordinance.
    Usual([usize; 2]),
    Dropped,
    /// It is left to the clause.
    Unusual,
}

/// The columns that an Attack only reads.
#[derive(Clone, Copy)]
pub struct Scene<'a> {
    shift: u32,
    modifiers: &'a [Modifiers],
    location: &'a [Location],
    activity: &'a [Activity],
}

impl<'a> Scene<'a> {
    /// Also gives the columns that an Attack writes.
    #[inline(always)]
    pub fn of<const BARE: bool>(
        players: &'a mut Writable<BARE>,
    ) -> (Self, &'a mut [Vitals], &'a mut [Link]) {
        let Writable { shift, vitals, link, modifiers, location, activity, .. } = players;
        (Self { shift: *shift, modifiers, location, activity }, vitals, link)
    }

    /// With one length for all columns, a row is checked once.
    #[inline(always)]
    pub fn with_length(self, rows: usize) -> Self {
        Self { modifiers: &self.modifiers[..rows], location: &self.location[..rows], ..self }
    }

    #[inline(always)]
    fn row(self, seat: Seat) -> usize {
        seat.0.wrapping_add(self.shift) as usize
    }

    /// The rows of an actor and of their target.
    #[inline(always)]
    pub fn rows(self, entry: &Entry) -> [usize; 2] {
        entry.pair().map(|seat| self.row(seat))
    }

    #[inline(always)]
    pub fn edge(self, row: usize) -> &'a Edge {
        &self.modifiers[row].edge
    }

    /// Whether one player may start a fight with another, with no need of a permit.
    #[inline(always)]
    pub fn may_start(self, vitals: &[Vitals], link: &[Link], [own, other]: [usize; 2]) -> bool {
        !link[own].exists()
            & vitals[other].is_alive()
            & (vitals[own].condition == Condition::Awake)
            & !vitals[own].has_attacked
            & (self.location[own] == self.location[other])
    }

    /// Whether either keeps up an Ordinance.
    #[inline(always)]
    pub fn is_busy(self, [own, other]: [usize; 2]) -> bool {
        !self.activity.is_empty() && self.activity[own].0.or(self.activity[other].0).is_some()
    }

    #[inline(always)]
    pub fn judge(self, vitals: &[Vitals], link: &[Link], entry: &Entry, reattack: bool) -> Verdict {
        let rows @ [own, _] = self.rows(entry);
        if self.may_start(vitals, link, rows) {
            if self.is_busy(rows) { Verdict::Unusual } else { Verdict::Usual(rows) }
        } else if reattack || self.modifiers[own].permits.allow(Permit::Attack) {
            Verdict::Unusual
        } else {
            Verdict::Dropped
        }
    }

    /// All of a usual Attack but its exchange.
    #[inline(always)]
    pub fn engage(self, vitals: &mut [Vitals], link: &mut [Link], [attacker, defender]: [Seat; 2]) {
        let (own, other) = (self.row(attacker), self.row(defender));
        vitals[own].has_attacked = true;
        vitals[other].condition = Condition::Awake;
        link[self.row(link[other].other_end(defender))] = Link::NONE;
        (link[own], link[other]) =
            (Link::to(defender).with(Link::ATTACKER, true), Link::to(attacker));
    }
}
