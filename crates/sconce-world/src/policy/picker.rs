//! Finds the pick of every player in a batch of rooms: their first line that holds and is legal.

use sconce_rules::luck::lanes::Blocks;
use sconce_rules::luck::{Draw, Lot, Purpose, word};
use sconce_rules::{PlayerId, RoomId};
use sconce_scenario::{Action, Aim, Expression, Line, Way};

use super::Followers;
use super::conditions::{Evaluator, Testees};
use super::outlook::Outlook;
use super::targets::{Pools, Wanted};
use crate::House;
use crate::house::{Seat, keep};

/// The players of some whole rooms. A *place* is an index into `seats`.
#[derive(Default)]
pub(super) struct Batch {
    pub seats: Vec<Seat>,
    /// For each place, which of the batch's rooms it is in.
    room_at: Vec<u32>,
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

    #[inline(always)]
    pub fn room(&self, room: usize) -> &[Seat] {
        let start = room.checked_sub(1).map_or(0, |before| self.ends[before]);
        &self.seats[start as usize..self.ends[room] as usize]
    }

    #[inline(always)]
    pub fn rooms(&self) -> impl Iterator<Item = &[Seat]> {
        (0..self.ends.len()).map(|room| self.room(room))
    }
}

#[derive(Clone, Copy)]
pub(super) struct Pick {
    pub seat: Seat,
    pub action: Action<Seat>,
    /// Picks are carried out in the order of this word of luck.
    pub order: u32,
    pub rolls: [u32; 2],
}

/// Stands for a target or an exit where there is no legal one.
const NOTHING: u32 = u32::MAX;

#[derive(Default)]
pub(super) struct Picker {
    pub picks: Vec<Pick>,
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
        self.players.clear();
        self.players.extend(self.seats.iter().map(|&seat| house.id(seat).0));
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
        self.seats.clear();
        self.seats.extend(self.ready.iter().map(|&place| scene.batch.seats[place as usize]));
    }

    /// Keeps those for whom the condition holds.
    fn narrow(
        &mut self,
        scene @ &Scene { house, outlook, .. }: &Scene<'_>,
        condition: &Expression,
    ) {
        self.list_seats(scene);
        let testees = Testees { house, outlook, seats: &self.seats, targets: &[] };
        let mut holds = self.evaluator.holds(condition, &testees);
        keep(self.ready.iter().copied(), &mut self.spare, |_| holds.next() == Some(true));
        std::mem::swap(&mut self.ready, &mut self.spare);
    }

    /// Finds each one's target or exit.
    fn find_objects(
        &mut self,
        &Scene { house, outlook, batch }: &Scene<'_>,
        action: Action<Aim, Way>,
        draw: Draw,
    ) {
        let lots =
            self.players.iter().zip(self.blocks.column(word::CHOICE)).map(|(&player, &bits)| {
                let lot = Lot {
                    draw: Draw { player: PlayerId(player), ..draw },
                    word: word::CHOICE,
                    bits,
                };
                move |count| house.common.luck.below(lot, count)
            });
        let (seats, objects) = (self.seats.iter().copied(), &mut self.objects);
        let legal = |seat, object| {
            let bars = house.bars_to_object(seat, action.map(|_| Seat(object), |_| RoomId(object)));
            if bars.is_clear() { object } else { NOTHING }
        };
        objects.clear();
        match (action, action.target()) {
            (Action::Move(Way::To(room)), _) => {
                objects.extend(seats.map(|seat| legal(seat, room.0)))
            }
            (Action::Move(Way::Random), _) => {
                objects.extend(seats.zip(lots).map(|(seat, choose)| {
                    house.choose_exit(seat, choose).map_or(NOTHING, |exit| exit.0)
                }))
            }
            (_, None) => objects.resize(seats.len(), 0),
            (_, Some(Aim::Opponent)) => {
                objects.extend(seats.map(|seat| legal(seat, house.other_end(seat).0)))
            }
            (_, Some(Aim::Ranked(rank))) => {
                self.pools.build(
                    house,
                    batch,
                    Wanted { rank, asleep: matches!(action, Action::Wake(_)) },
                );
                let action = action.map(drop, drop);
                objects.extend(self.ready.iter().zip(seats).zip(lots).map(
                    |((&place, seat), choose)| {
                        let room = batch.room_at[place as usize] as usize;
                        self.pools
                            .choose(house, (batch, room), (seat, action), choose)
                            .map_or(NOTHING, |target| target.0)
                    },
                ));
            }
            // Another thread may have the named player, unless they began the step in this room.
            (_, Some(named)) => {
                let named = outlook.aim(named);
                objects.extend(seats.map(|seat| match named {
                    Some((target, room)) if room == house.room(seat) => {
                        legal(seat, house.seat_of(target).0)
                    }
                    _ => NOTHING,
                }));
            }
        }
    }

    /// Takes the target from those for whom the condition does not hold of it.
    fn test_targets(&mut self, &Scene { house, outlook, .. }: &Scene<'_>, condition: &Expression) {
        let or_self =
            |(&object, &seat): (&u32, &Seat)| if object == NOTHING { seat } else { Seat(object) };
        let targets: Vec<Seat> = self.objects.iter().zip(&self.seats).map(or_self).collect();
        let testees = Testees { house, outlook, seats: &self.seats, targets: &targets };
        for (object, holds) in
            self.objects.iter_mut().zip(self.evaluator.holds(condition, &testees))
        {
            *object = if holds { *object } else { NOTHING };
        }
    }

    fn record(&mut self, action: Action<Aim, Way>) {
        let [first, second, order] =
            [word::ATTACK, word::ATTACK + 1, word::ORDER].map(|word| self.blocks.column(word));
        for (at, &object) in
            self.objects.iter().enumerate().filter(|&(_, &object)| object != NOTHING)
        {
            self.decided[self.ready[at] as usize] = true;
            self.picks.push(Pick {
                seat: self.seats[at],
                action: action.map(|_| Seat(object), |_| RoomId(object)),
                order: order[at],
                rolls: [first[at], second[at]],
            });
        }
    }
}
