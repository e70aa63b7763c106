//! The lines on Levels, macks and votes, each of which is done if it holds and is legal.

use std::cell::RefCell;

use sconce_rules::RoomId;
use sconce_scenario::Action;

use super::Followers;
use super::conditions::{Evaluator, Testees};
use super::outlook::Outlook;
use crate::house::{Identity, Seat, Table, keep, with_scratch};
use crate::{House, Phase};

pub(crate) fn do_business(mut table: Table) {
    thread_local!(static CLERK: RefCell<Clerk> = RefCell::default());
    table.each_trial(Phase::Business, |seated| {
        let plan = &seated.setup.plan;
        let Some(needs) = &plan.business else { return };
        let mut house = seated.house();
        let outlook = Outlook::new(needs, &house);
        let work = |part: &mut House<'_>| {
            part.sift(
                |part, seat| {
                    plan.universal.is_some()
                        || part.players.identity(seat).policy != Identity::SCRIPTED
                },
                |part, seats| with_scratch(&CLERK, |clerk| clerk.serve(part, &outlook, seats)),
            );
        };
        // Near the limit on holdings it matters who comes first, so they must all take turns.
        if house.headroom() < (house.players.len() * plan.most_business) as i64 {
            work(&mut house);
        } else {
            house.in_parts(|part, _| work(part));
        }
    });
}

#[derive(Default)]
struct Clerk {
    followers: Followers,
    evaluator: Evaluator,
    able: Vec<Seat>,
    willing: Vec<Seat>,
}

impl Clerk {
    fn serve(&mut self, house: &mut House<'_>, outlook: &Outlook<'_>, seats: &[Seat]) {
        self.followers.start(seats.len());
        while let Some(policy) = self.followers.next(house, seats) {
            for line in &policy.business {
                // Business has neither a target nor a room.
                let Some(action) = line.action.map(|action| action.map(|_| Seat(0), |_| RoomId(0)))
                else {
                    continue;
                };
                let followers = self.followers.places.iter().map(|&place| seats[place as usize]);

                // The common actions get loops of their own, without the choice of action inside.
                match action {
                    Action::LevelUp => {
                        keep(followers, &mut self.able, |seat| house.may(seat, Action::LevelUp))
                    }
                    Action::Create(ability) => keep(followers, &mut self.able, |seat| {
                        house.may(seat, Action::Create(ability))
                    }),
                    _ => keep(followers, &mut self.able, |seat| house.may(seat, action)),
                }
                if let Some(condition) = &line.condition {
                    let testees = Testees { house, outlook, seats: &self.able, targets: &[] };
                    self.evaluator.narrow(condition, &testees, &self.able, &mut self.willing);
                    std::mem::swap(&mut self.able, &mut self.willing);
                }
                self.able.iter().for_each(|&seat| house.players.prefetch_belongings(seat));
                for &seat in &self.able {
                    house.act_on_rare_pick(seat, action);
                }
            }
        }
    }
}

impl House<'_> {
    #[inline(always)]
    fn may(&self, seat: Seat, business: Action<Seat>) -> bool {
        self.bars_to_actor(seat, &business).is_clear()
    }
}
