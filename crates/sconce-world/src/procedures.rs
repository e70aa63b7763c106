//! Using Talismans and performing Ordinances (4.2 to 4.4, 4.7, 4.8).

use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};

use bevy_ecs::prelude::*;
use sconce_rules::luck::{Dice, Purpose};
use sconce_rules::{Bars, OrdinanceId, Permit, ProposalId, Refusal, RoomId, ThingId};
use sconce_scenario::{Check, Procedure, Talisman};
use smallvec::SmallVec;

use crate::house::Seat;
use crate::{Cause, Event, House, Means};

/// Something that a player has done this period, and that counts until its end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Mark {
    Used(Means),
    Voted(ProposalId, bool),
}

/// Players have this only in a scenario with Talismans, Ordinances or proposals.
#[derive(Component, Clone, Debug, Default)]
pub(crate) struct Doings {
    /// The Ordinance that is kept up, and where.
    pub activity: Option<(OrdinanceId, RoomId)>,
    pub marks: SmallVec<[Mark; 2]>,
}

/// How many players keep each exit open, so that a move need not search its room.
#[derive(Default)]
pub(crate) struct Keepers(Mutex<BTreeMap<(OrdinanceId, RoomId), i32>>);

impl Keepers {
    /// Adds `change` to a count, and returns the result.
    pub fn count(&self, activity: (OrdinanceId, RoomId), change: i32) -> i32 {
        let mut counts = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let count = counts.entry(activity).or_default();
        *count += change;
        *count
    }

    /// Every count that is not 0.
    pub fn all(&self) -> BTreeMap<(OrdinanceId, RoomId), i32> {
        let mut counts = self.0.lock().unwrap_or_else(PoisonError::into_inner).clone();
        counts.retain(|_, count| *count != 0);
        counts
    }
}

impl<'a> House<'a> {
    fn talisman(&self, id: ThingId) -> &'a Talisman {
        self.scenario.thing(id).talisman.as_ref().expect("the reader lets only Talismans be used")
    }

    pub(crate) fn procedure(&self, means: Means) -> &'a Procedure {
        match means {
            Means::Talisman(id) => &self.talisman(id).procedure,
            Means::Ordinance(id) => &self.scenario.ordinances[id.index()].procedure,
        }
    }

    pub(crate) fn can_employ(&self, seat: Seat, means: Means) -> Bars {
        let procedure = self.procedure(means);
        let (at_hand, permit) = match means {
            Means::Talisman(id) => (self.owns(seat, id), Permit::Talismans),
            Means::Ordinance(id) => {
                let is_here =
                    self.scenario.ordinances[id.index()].rooms.contains(&self.room(seat).0);
                (Refusal::NotHere.when(!is_here), Permit::Ordinances)
            }
        };
        self.able(seat)
            | at_hand
            | self.free_to(seat, permit, procedure.in_combat)
            | Refusal::Already.when(self.players.doings[seat].marks.contains(&Mark::Used(means)))
            | self.can_pay(seat, procedure.cost)
    }

    /// Uses a Talisman or performs an Ordinance, in the order of 4.3.
    pub(crate) fn employ(&mut self, seat: Seat, means: Means, target: Option<Seat>) {
        let (procedure, room) = (self.procedure(means), self.room(seat));
        self.mark(seat, Mark::Used(means));
        let paid = self.pay(seat, procedure.cost);
        self.tell(|house| Event::Employed {
            player: house.id(seat),
            means,
            target: target.map(|target| house.id(target)),
            paid,
        });
        if procedure.check.is_none_or(|check| self.passes(seat, means, check)) {
            if let Some((target, effects)) = target.zip(procedure.target.as_ref()) {
                self.affect(target, effects, Cause::Means(means), Some(seat));
            }
            self.affect(seat, &procedure.user, Cause::Means(means), None);
            if let Means::Ordinance(id) = means
                && self.scenario.ordinances[id.index()].ongoing
            {
                self.begin(seat, id, room);
            }
        }
        if let Means::Talisman(talisman) = means
            && self.talisman(talisman).consumed
        {
            self.tell(|house| Event::Consumed { player: house.id(seat), talisman });
            self.lose(seat, talisman);
        }
    }

    pub(crate) fn mark(&mut self, seat: Seat, mark: Mark) {
        self.players.doings[seat].marks.push(mark);
        self.log.marked = true;
    }

    /// A check rolls dice with as many sides as an effective attribute (4.4).
    fn passes(&mut self, seat: Seat, means: Means, check: Check) -> bool {
        let draw = match means {
            Means::Talisman(id) => self.draw(seat, Purpose::TalismanCheck, id.0),
            Means::Ordinance(id) => self.draw(seat, Purpose::OrdinanceCheck, id.0),
        };
        let dice = Dice {
            count: self.settings().dice,
            sides: self.attribute(seat, check.attribute) as u32,
        };
        let roll = self.roll(seat, dice, self.common.luck.lot(draw, 0));
        let passed = roll.total() >= check.at_least;
        self.tell(|_| Event::Checked { roll: Box::new(roll), check, passed });
        passed
    }

    #[inline(always)]
    pub(crate) fn activity(&self, seat: Seat) -> Option<(OrdinanceId, RoomId)> {
        self.players.doings.get(seat.0 as usize)?.activity
    }

    fn begin(&mut self, seat: Seat, ordinance: OrdinanceId, room: RoomId) {
        if self.activity(seat) != Some((ordinance, room)) {
            self.stop(seat, false);
            self.keep_up(seat, (ordinance, room));
            self.tell(|house| Event::Began { player: house.id(seat), ordinance });
        }
        // Its own effects may already have made it impossible.
        self.interrupt(seat);
    }

    pub(crate) fn keep_up(&mut self, seat: Seat, activity: (OrdinanceId, RoomId)) {
        self.players.doings[seat].activity = Some(activity);
        self.count_keeper(activity, 1);
    }

    fn count_keeper(&self, activity: (OrdinanceId, RoomId), change: i32) {
        if self.scenario.ordinances[activity.0.index()].opens.is_some() {
            self.common.keepers.count(activity, change);
        }
    }

    pub(crate) fn stop(&mut self, seat: Seat, interrupted: bool) {
        if let Some(activity @ (ordinance, _)) = self.players.doings[seat].activity.take() {
            self.count_keeper(activity, -1);
            self.tell(|house| Event::Stopped { player: house.id(seat), ordinance, interrupted });
        }
    }

    /// Whether a player is awake, in the Ordinance's room, and free of combat or excepted (4.7).
    pub(crate) fn can_keep_up(&self, seat: Seat, (ordinance, room): (OrdinanceId, RoomId)) -> bool {
        let exception = self.procedure(Means::Ordinance(ordinance)).in_combat;
        (self.able(seat) | self.free_to(seat, Permit::Ordinances, exception)).is_clear()
            && self.room(seat) == room
    }

    /// Stops an ongoing Ordinance that can no longer be kept up.
    #[inline(always)]
    pub(crate) fn interrupt(&mut self, seat: Seat) {
        if let Some(activity) = self.activity(seat) {
            let mut house = self.lend();
            if !house.can_keep_up(seat, activity) {
                house.stop(seat, true);
            }
        }
    }

    /// The exits that other players keep open from this player's room (4.8).
    #[inline(always)]
    pub(crate) fn opened_exits(&self, seat: Seat) -> impl Iterator<Item = RoomId> {
        let room = self.room(seat);
        let (scenario, keepers, activity) =
            (self.scenario, &self.common.keepers, self.activity(seat));
        let kept_open = scenario.rooms.kind(room).openers.iter().filter(move |&&ordinance| {
            let own = activity == Some((ordinance, room));
            keepers.count((ordinance, room), 0) > i32::from(own)
        });
        kept_open.filter_map(|ordinance| scenario.ordinances[ordinance.index()].opens)
    }
}
