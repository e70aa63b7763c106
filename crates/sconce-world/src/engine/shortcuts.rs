//! What can be known of the policies and the rules beforehand, to save trying them.

use sconce_rules::{Permits, PolicyId, ThingId};
use sconce_scenario::{Action, Hook, Host, Policy, Scenario};

use super::shapes::{self, Outline, Shape};
use super::sieve::Sieve;
use crate::clauses::period::Round;
use crate::clauses::reach::Plan;
use crate::state::Modifiers;

pub struct Shortcuts {
    business: Sieve,
    picks: Sieve,
    /// The picks of each policy that anyone follows.
    pub outlines: Vec<Box<[Outline]>>,
    /// Their shapes, by the number of their lines.
    pub shapes: Vec<Shape>,
    /// For each room, whether it has an `each_period`. It is empty if none has.
    pub has_effects: Vec<bool>,
    /// Whether no line that is followed looks at anyone in another room.
    pub keep_to_rooms: bool,
    /// Whether nothing is used on a target, so that only an Attack can bar another player's pick.
    pub only_attacks_aim: bool,
    /// Whether any trait permits anything In Combat.
    pub has_permits: bool,
    /// The bits of `Modifiers::holds` for the hosts of `on.period_end` and for the statuses that run
    /// down, where all of them have one.
    ending_periods: Option<u8>,
    running_down: Option<u8>,
}

impl Shortcuts {
    pub fn new(scenario: &Scenario, plan: &Plan) -> Self {
        let outline = |(policy, id): (&Policy, u32)| {
            let places = (0..policy.picks.len()).filter(|_| plan.follows(PolicyId(id)));
            places.map(|place| Outline::of(scenario, &policy.picks, place)).collect()
        };
        let outlines: Vec<Box<[_]>> = scenario.policies.iter().zip(0..).map(outline).collect();
        let lines = || {
            let policies = scenario.policies.iter().zip(&outlines);
            policies.flat_map(|(policy, outlines)| policy.picks.iter().zip(outlines))
        };
        let mut shapes = vec![Shape::Other; scenario.line_actions.len()];
        lines().for_each(|(line, outline)| shapes[line.number as usize] = outline.shape);
        let timed = (0..).map(ThingId).zip(&scenario.things).filter(|it| it.1.lasts.is_some());
        let kinds = scenario.rooms.kinds.iter().filter(|_| plan.plays(Round::RoomEffects));
        let mut traits = (scenario.things.iter().map(|it| &it.traits))
            .chain(scenario.laws.iter().map(|it| &it.traits))
            .chain(scenario.rooms.kinds.iter().map(|it| &it.traits));
        let has_permits = traits.any(|it| it.permits != Permits::default());
        Self {
            has_permits,
            business: Sieve::new(scenario, plan, Round::Business, has_permits),
            picks: Sieve::new(scenario, plan, Round::Picks, has_permits),
            shapes,
            has_effects: kinds.flat_map(|it| it.rooms.clone().map(|_| it.has_effects)).collect(),
            keep_to_rooms: lines()
                .all(|(line, outline)| outline.is_pooled && shapes::keeps_to_room(line)),
            only_attacks_aim: !lines()
                .any(|(line, _)| matches!(line.action, Some(Action::Use(_, Some(()), _)))),
            ending_periods: bits_of(
                scenario,
                scenario.rulebook.at(Hook::PeriodEnd).iter().map(|it| it.0),
            ),
            running_down: bits_of(scenario, timed.map(|(status, _)| Host::Thing(status))),
            outlines,
        }
    }

    /// The bits of `Modifiers::holds` without any of which a player's turn in a round comes to nothing.
    #[inline(always)]
    pub fn holds_needed(&self, round: Round) -> Option<u8> {
        match round {
            Round::PeriodEnd => self.ending_periods,
            Round::Expiry => self.running_down,
            _ => None,
        }
    }

    pub fn sieve(&self, round: Round) -> &Sieve {
        if round == Round::Business { &self.business } else { &self.picks }
    }
}

fn bits_of(scenario: &Scenario, mut hosts: impl Iterator<Item = Host>) -> Option<u8> {
    hosts.try_fold(0, |bits, host| {
        let Host::Thing(thing) = host else { return None };
        Some(bits | Modifiers::bit_of(thing, scenario)?)
    })
}
