//! Carries out the picks: all chosen from one state, then taken in an order drawn by lot.
//!
//! A pick touches only players who began the step in its room, so rooms are played apart, and the
//! result is that of one order over the whole House. The exceptions are *tangled* rooms, which are
//! played last and together: those at the ends of a link that spans two rooms, and those where a
//! player can be moved to an exit that someone else opens.

use std::cell::RefCell;
use std::collections::BTreeSet;

use prefetch_index::prefetch_index;
use sconce_rules::RoomId;
use sconce_scenario::Action;

use super::crosses_rooms;
use super::order::Order;
use super::outlook::Outlook;
use super::picker::{Batch, Picker};
use crate::house::{Seat, Table, with_scratch};
use crate::rooms::Occupancy;
use crate::{Event, House, Phase};

/// A batch takes rooms until it has this many players, which keeps it in the fastest cache.
const BATCH: usize = 320;

/// The players of a larger batch do not stay in the cache from picking to acting.
const CACHED: usize = 8_192;
/// How many players' components are asked of memory at a time.
const FETCHED: usize = 16;

thread_local!(static STEWARD: RefCell<Steward> = RefCell::default());

pub(crate) fn carry_out_picks(mut table: Table) {
    table.each_trial(Phase::Picks, |seated| {
        let Some(needs) = &seated.setup.plan.picks else { return };
        let mut occupancy = std::mem::take(&mut seated.trial.occupancy);
        let mut house = seated.house();
        if std::mem::take(&mut house.log.moved) || !occupancy.is_built() {
            occupancy.rebuild(house.players.location, house.scenario.names.rooms.count() as usize);
        }
        let step = Step {
            outlook: Outlook::new(needs, &house),
            spanned: house.spanned_rooms(),
            occupancy: &occupancy,
        };
        step.play(&mut house);
        seated.trial.occupancy = occupancy;
    });
}

struct Step<'a> {
    outlook: Outlook<'a>,
    occupancy: &'a Occupancy,
    /// The rooms at the ends of links that span two.
    spanned: BTreeSet<RoomId>,
}

/// Rooms that could not be played yet, by their places in the [`Occupancy`].
#[derive(Default)]
struct PutOff {
    /// Their players lie in more than one thread's seats.
    straddling: Vec<usize>,
    tangled: Vec<usize>,
}

impl Step<'_> {
    fn play(&self, house: &mut House<'_>) {
        let mut put_off = PutOff::default();
        if house.parts() == 1 {
            self.play_rooms(house, self.occupancy.rooms(), &mut put_off);
        } else {
            for part in self.play_in_parts(house) {
                put_off.tangled.extend(part.tangled);
                self.play_rooms(house, part.straddling.into_iter(), &mut put_off);
            }
        }
        if !put_off.tangled.is_empty() {
            put_off.tangled.sort_unstable();
            with_scratch(&STEWARD, |steward| {
                steward.batch.clear();
                put_off
                    .tangled
                    .iter()
                    .for_each(|&room| steward.batch.add(self.occupancy.seats(room), 0));
                steward.picker.pick(house, &self.outlook, &steward.batch);
                steward.carry_out(house);
            });
        }
    }

    /// Gives each thread a run of rooms, and the run of seats in which their players began.
    fn play_in_parts(&self, house: &mut House<'_>) -> Vec<PutOff> {
        let (parts, players) = (house.parts(), house.players.len());
        let cuts: Vec<usize> =
            (0..=parts).map(|part| self.occupancy.rooms_holding(players * part / parts)).collect();
        let ends: Vec<usize> =
            cuts[1..].iter().map(|&room| self.occupancy.players_before(room)).collect();
        house.in_runs(&ends, |part, run| {
            let mut put_off = PutOff::default();
            self.play_rooms(part, cuts[run]..cuts[run + 1], &mut put_off);
            put_off
        })
    }

    fn play_rooms(
        &self,
        house: &mut House<'_>,
        rooms: impl Iterator<Item = usize>,
        put_off: &mut PutOff,
    ) {
        let (first, may_tangle) = (house.players.first, house.setup.plan.crosses_rooms);
        with_scratch(&STEWARD, |steward| {
            steward.batch.clear();
            for room in rooms {
                let seats = self.occupancy.seats(room);
                let ends =
                    [seats[0], seats[seats.len() - 1]].map(|seat| Seat(seat.wrapping_sub(first)));
                if !ends.iter().all(|&end| house.players.holds(end)) {
                    put_off.straddling.push(room);
                } else if (may_tangle || !self.spanned.is_empty())
                    && self.is_tangled(house, seats, steward)
                {
                    put_off.tangled.push(room);
                } else {
                    steward.batch.add(seats, first);
                    if steward.batch.seats.len() >= BATCH {
                        steward.front = Seat(
                            (self.occupancy.players_before(room + 1) as u32).wrapping_sub(first),
                        );
                        steward.play(house, &self.outlook);
                    }
                }
            }
            steward.play(house, &self.outlook);
        });
    }

    #[inline(never)]
    fn is_tangled(&self, house: &House<'_>, seats: &[u32], steward: &mut Steward) -> bool {
        let room = house.room(Seat(seats[0] - house.players.first));
        if self.spanned.contains(&room) || !house.setup.plan.crosses_rooms {
            return self.spanned.contains(&room);
        }
        if !house.scenario.rooms.kind(room).openers.is_empty() {
            return true;
        }
        // Picking changes nothing, so it can be done once to look and again to play.
        steward.trial.clear();
        steward.trial.add(seats, house.players.first);
        steward.picker.pick(house, &self.outlook, &steward.trial);
        let picker = &steward.picker;
        picker.picks.iter().any(|pick| crosses_rooms(house.scenario, picker.action(pick)))
    }
}

/// One thread's working memory.
#[derive(Default)]
struct Steward {
    batch: Batch,
    /// One room, whose picks are only looked at.
    trial: Batch,
    picker: Picker,
    order: Order,
    /// Where the next batch would sit if nobody had moved. Its players are spread about there.
    front: Seat,
}

impl Steward {
    fn play(&mut self, house: &mut House<'_>, outlook: &Outlook<'_>) {
        if !self.batch.seats.is_empty() {
            self.picker.pick(house, outlook, &self.batch);
            self.carry_out(house);
            self.batch.clear();
        }
    }

    #[inline(never)]
    fn carry_out(&mut self, house: &mut House<'_>) {
        let (picks, seats) = (self.picker.picks.as_slice(), self.batch.seats.as_slice());
        self.order.sort(picks.iter().map(|pick| pick.order));
        let (turns, mut house) = (self.order.turns(), house.lend());
        let with_ledger = house.settings().kill_points > 0;
        house.players.assert_even();
        // The picks go in short runs, and before each, memory is asked for what comes later.
        let is_cached = seats.len() <= CACHED;
        let run =
            if is_cached { (turns.len() * FETCHED / seats.len()).max(1) } else { FETCHED / 2 };
        for (at, now) in turns.chunks(run).enumerate() {
            if is_cached {
                let next = Seat(self.front.0.wrapping_add((at * FETCHED) as u32)).ahead();
                house.players.prefetch(next, FETCHED, with_ledger);
            } else {
                let later = |runs| turns.iter().skip((at + runs) * run).take(run);
                later(4).for_each(|turn| prefetch_index(picks, turn.index()));
                for turn in later(1) {
                    let pick = &picks[turn.index()];
                    for seat in [pick.seat, Seat(pick.object)] {
                        house.players.prefetch_standing(seat);
                    }
                }
            }
            for pick in now.iter().map(|turn| &picks[turn.index()]) {
                // Naming the common actions lets each be compiled by itself, and testing for them
                // in turn is guessed better than one jump among all.
                let action = &self.picker.actions[pick.action as usize];
                if let Action::Attack(()) = action {
                    house.act_on_pick(
                        pick.seat,
                        Action::Attack(Seat(pick.object)),
                        Some(pick.rolls),
                    );
                } else if let Action::Move(()) = action {
                    house.act_on_pick(pick.seat, Action::Move(RoomId(pick.object)), None);
                } else if let Action::StandDown = action {
                    house.act_on_pick(pick.seat, Action::StandDown, None);
                } else {
                    house.lend().act_on_rare_pick(pick.seat, self.picker.action(pick));
                }
            }
        }
    }
}

impl House<'_> {
    /// A pick that has become illegal is dropped and counted.
    #[inline(always)]
    fn act_on_pick(&mut self, seat: Seat, action: Action<Seat>, rolls: Option<[u32; 2]>) {
        if let Err(reason) = self.act(seat, action, rolls) {
            self.log.tally.dropped += 1;
            self.tell(|house| Event::Dropped {
                player: house.id(seat),
                action: action.map(|target| house.id(target), |room| room),
                reason,
                opponent: house.opponent(seat).map(|opponent| house.id(opponent)),
            });
        }
    }

    #[inline(never)]
    pub(super) fn act_on_rare_pick(&mut self, seat: Seat, action: Action<Seat>) {
        self.act_on_pick(seat, action, None);
    }

    /// Only a script can have made such links: the last period's have ended.
    fn spanned_rooms(&self) -> BTreeSet<RoomId> {
        if !self.log.strayed {
            return BTreeSet::new();
        }
        let spanning =
            self.seats().filter(|&seat| self.room(self.other_end(seat)) != self.room(seat));
        spanning.map(|seat| self.room(seat)).collect()
    }
}
