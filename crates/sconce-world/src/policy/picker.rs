//! Finds the pick of every player in a batch of rooms: their first line that holds and is legal.

use std::ops::Range;

use sconce_rules::luck::lanes::Blocks;
use sconce_rules::luck::{Draw, Lot, Purpose, word};
use sconce_rules::{PlayerId, RoomId};
use sconce_scenario::{Action, Aim, Expression, Line, Way};

use super::Followers;
use super::conditions::{Evaluator, Testees};
use super::outlook::Outlook;
use super::targets::{Pools, Wanted};
use crate::House;
use crate::house::{Seat, keep, refill};

/// The players of some whole rooms. A *place* is an index into `seats`.
#[derive(Default)]
pub(super) struct Batch {
    pub seats: Vec<Seat>,
    /// For each place, which of the batch's rooms it is in.
    pub room_at: Vec<u32>,
    ends: Vec<u32>,
}

impl Batch {
    pub fn clear(&mut self) {
        self.seats.clear();
        self.room_at.clear();
        self.ends.clear();
    }

    /// Adds a room, given by seats of the whole trial, for a view that starts at `first`.
    #[inline(always)]
    pub fn add(&mut self, seats: &[u32], first: u32) {
        self.seats.extend(seats.iter().map(|seat| Seat(seat - first)));
        self.room_at.resize(self.seats.len(), self.ends.len() as u32);
        self.ends.push(self.seats.len() as u32);
    }

    /// The places of each room.
    #[inline(always)]
    pub fn rooms(&self) -> impl Iterator<Item = Range<usize>> {
        self.ends
            .iter()
            .scan(0, |start, &end| Some(std::mem::replace(start, end as usize)..end as usize))
    }
}

#[derive(Clone, Copy, Default)]
pub(super) struct Pick {
    pub seat: Seat,
    /// A place in [`Picker::actions`].
    pub action: u32,
    /// The seat of its target, or the number of its room.
    pub object: u32,
    /// Picks are carried out in the order of this word of luck.
    pub order: u32,
    pub rolls: [u32; 2],
}

/// Stands for a target or an exit where there is no legal one.
const NOTHING: u32 = u32::MAX;

#[derive(Default)]
pub(super) struct Picker {
    pub picks: Vec<Pick>,
    /// The action of each line that has been picked.
    pub actions: Vec<Action<(), ()>>,
    followers: Followers,
    evaluator: Evaluator,
    pools: Pools,
    decided: Vec<bool>,
    /// The places of those for whom the line at hand is still in question.
    ready: Vec<u32>,
    spare: Vec<u32>,
    // These run parallel to `ready`.
    seats: Vec<Seat>,
    players: Vec<u32>,
    blocks: Blocks,
    /// The seat of a target, or the number of a room.
    objects: Vec<u32>,
    targets: Vec<Seat>,
}

/// What stays the same while a batch picks.
struct Scene<'a> {
    house: &'a House<'a>,
    outlook: &'a Outlook<'a>,
    batch: &'a Batch,
}

impl Picker {
    pub fn pick(&mut self, house: &House<'_>, outlook: &Outlook<'_>, batch: &Batch) {
        let scene = Scene { house, outlook, batch };
        self.picks.clear();
        self.actions.clear();
        self.pools.forget();
        self.decided.clear();
        self.decided.resize(batch.seats.len(), false);
        self.followers.start(batch.seats.len());
        while let Some(policy) = self.followers.next(house, &batch.seats) {
            // A target that failed a condition must not be drawn again by the same lot.
            let mut lot = 0;
            for (at, line) in policy.picks.iter().enumerate() {
                if at > 0 {
                    let undecided = &mut self.followers.places;
                    keep(undecided.iter().copied(), &mut self.spare, |place| {
                        !self.decided[place as usize]
                    });
                    std::mem::swap(undecided, &mut self.spare);
                }
                self.try_line(&scene, line, lot);
                lot += u32::from(line.reads_target);
            }
        }
    }

    #[inline(always)]
    pub fn action(&self, pick: &Pick) -> Action<Seat> {
        self.actions[pick.action as usize].map(|()| Seat(pick.object), |()| RoomId(pick.object))
    }

    fn try_line(&mut self, scene: &Scene<'_>, line: &Line, lot: u32) {
        self.find_able(scene, line);
        if let Some(condition) = line.condition.as_ref().filter(|_| !line.reads_target) {
            self.narrow(scene, condition);
        }
        if self.ready.is_empty() {
            return;
        }
        let Some(action) = line.action else {
            return self.ready.iter().for_each(|&place| self.decided[place as usize] = true);
        };
        self.list_seats(scene);
        let house = scene.house;
        refill(&mut self.players, self.seats.iter().map(|&seat| house.id(seat).0));
        let draw = |index| Draw::new(PlayerId(0), house.period(), Purpose::Action, index);
        house.common.luck.blocks(draw(lot), &self.players, &mut self.blocks);
        self.find_objects(scene, action, draw(lot));
        if let Some(condition) = line.condition.as_ref().filter(|_| line.reads_target) {
            self.test_targets(scene, condition);
        }
        if lot > 0 {
            house.common.luck.blocks(draw(0), &self.players, &mut self.blocks);
        }
        self.record(action);
    }

    fn find_able(&mut self, Scene { house, batch, .. }: &Scene<'_>, line: &Line) {
        let (undecided, ready) = (self.followers.places.iter().copied(), &mut self.ready);
        let seat = |place: u32| batch.seats[place as usize];
        // The common actions get loops of their own, without the choice of action inside.
        match line.action {
            None => keep(undecided, ready, |_| true),
            Some(Action::Attack(_)) => {
                keep(undecided, ready, |place| house.can_attack(seat(place)).is_clear())
            }
            Some(Action::Move(_)) => {
                keep(undecided, ready, |place| house.can_move(seat(place)).is_clear())
            }
            Some(Action::StandDown) => {
                keep(undecided, ready, |place| house.can_stand_down(seat(place)).is_clear())
            }
            Some(action) => {
                keep(undecided, ready, |place| house.bars_to_actor(seat(place), &action).is_clear())
            }
        }
    }

    fn list_seats(&mut self, scene: &Scene<'_>) {
        refill(&mut self.seats, self.ready.iter().map(|&place| scene.batch.seats[place as usize]));
    }

    /// Keeps those for whom the condition holds.
    fn narrow(
        &mut self,
        scene @ &Scene { house, outlook, .. }: &Scene<'_>,
        condition: &Expression,
    ) {
        self.list_seats(scene);
        let testees = Testees { house, outlook, seats: &self.seats, targets: &[] };
        self.evaluator.narrow(condition, &testees, &self.ready, &mut self.spare);
        std::mem::swap(&mut self.ready, &mut self.spare);
    }

    /// Finds each one's target or exit.
    fn find_objects(
        &mut self,
        &Scene { house, outlook, batch }: &Scene<'_>,
        action: Action<Aim, Way>,
        draw: Draw,
    ) {
        let (players, luck) = (self.players.as_slice(), self.blocks.column(word::CHOICE));
        let chooser = |(&player, &bits): (&u32, &u32)| {
            let draw = Draw { player: PlayerId(player), ..draw };
            move |count| house.common.luck.below(Lot { draw, word: word::CHOICE, bits }, count)
        };
        let (seats, objects) = (self.seats.iter().copied(), &mut self.objects);
        let legal = |seat, object| {
            let bars = house.bars_to_object(seat, action.map(|_| Seat(object), |_| RoomId(object)));
            if bars.is_clear() { object } else { NOTHING }
        };
        match (action, action.target()) {
            (Action::Move(Way::To(room)), _) => {
                refill(objects, seats.map(|seat| legal(seat, room.0)))
            }
            (Action::Move(Way::Random), _) => refill(
                objects,
                seats.zip(players.iter().zip(luck).map(chooser)).map(|(seat, choose)| {
                    house.choose_exit(seat, choose).map_or(NOTHING, |exit| exit.0)
                }),
            ),
            (_, None) => refill(objects, seats.map(|_| 0)),
            (_, Some(Aim::Opponent)) => {
                refill(objects, seats.map(|seat| legal(seat, house.other_end(seat).0)))
            }
            (_, Some(Aim::Ranked(rank))) => {
                self.pools.build(
                    house,
                    batch,
                    Wanted { rank, asleep: matches!(action, Action::Wake(_)) },
                );
                let is_attack = matches!(action, Action::Attack(_));
                let (ready, hard) = (self.ready.as_slice(), &mut self.spare);
                objects.resize(ready.len(), 0);
                hard.resize(ready.len(), 0);
                let left = self.pools.choose_plainly(
                    (house, batch),
                    (ready, luck),
                    is_attack,
                    objects,
                    hard,
                );
                for at in hard[..left].iter().map(|&at| at as usize) {
                    let (place, choose) = (ready[at] as usize, chooser((&players[at], &luck[at])));
                    let target = self.pools.choose(house, batch, place, is_attack, choose);
                    objects[at] = target.map_or(NOTHING, |target| target.0);
                }
            }
            // Another thread may have the named player, unless they began the step in this room.
            (_, Some(named)) => {
                let named = outlook.aim(named);
                refill(
                    objects,
                    seats.map(|seat| match named {
                        Some((target, room)) if room == house.room(seat) => {
                            legal(seat, house.seat_of(target).0)
                        }
                        _ => NOTHING,
                    }),
                );
            }
        }
    }

    /// Takes the target from those for whom the condition does not hold of it.
    fn test_targets(&mut self, &Scene { house, outlook, .. }: &Scene<'_>, condition: &Expression) {
        let or_self =
            |(&object, &seat): (&u32, &Seat)| if object == NOTHING { seat } else { Seat(object) };
        refill(&mut self.targets, self.objects.iter().zip(&self.seats).map(or_self));
        let testees = Testees { house, outlook, seats: &self.seats, targets: &self.targets };
        for (object, holds) in
            self.objects.iter_mut().zip(self.evaluator.holds(condition, &testees))
        {
            *object = std::hint::select_unpredictable(holds, *object, NOTHING);
        }
    }

    fn record(&mut self, action: Action<Aim, Way>) {
        let (tried, mut kept) = (self.objects.len(), self.picks.len());
        let [first, second, order] = [word::ATTACK, word::ATTACK + 1, word::ORDER]
            .map(|word| &self.blocks.column(word)[..tried]);
        let (ready, seats, objects) =
            (&self.ready[..tried], &self.seats[..tried], &self.objects[..]);
        self.actions.push(action.map(drop, drop));
        self.picks.resize(kept + tried, Pick::default());
        let (picks, decided) = (self.picks.as_mut_slice(), self.decided.as_mut_slice());
        let action = self.actions.len() as u32 - 1;
        // As in `keep`, every pick is written, and the next overwrites one without an object.
        for at in 0..tried {
            let (object, rolls) = (objects[at], [first[at], second[at]]);
            picks[kept] = Pick { seat: seats[at], action, object, order: order[at], rolls };
            decided[ready[at] as usize] = object != NOTHING;
            kept += usize::from(object != NOTHING);
        }
        self.picks.truncate(kept);
    }
}
