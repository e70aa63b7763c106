//! What can be known of the policies and the rules beforehand, to save trying them.

use sconce_rules::{PolicyId, ThingId};
use sconce_scenario::{Action, Hook, Host, Line, Policy, Scenario};

use super::shapes::{self, Outline};
use super::sieve::Sieve;
use crate::clauses::period::Round;
use crate::clauses::reach::Plan;
use crate::state::Modifiers;

pub struct Shortcuts {
    business: Sieve,
    picks: Sieve,
    /// By the number of their lines, and again by their policies.
    pub outlines: Vec<Outline>,
    pub of_policies: Vec<Box<[Outline]>>,
    /// Whether no line that is followed looks at anyone in another room.
    pub keep_to_rooms: bool,
    /// Whether nothing is used on a target, so that only an Attack can bar another player's pick.
    pub only_attacks_aim: bool,
    /// The bits of `Modifiers::holds` for the hosts of `on.period_end` and for the statuses that run
    /// down, where all of them have one.
    ending_periods: Option<u8>,
    running_down: Option<u8>,
}

impl Shortcuts {
    pub fn new(scenario: &Scenario, plan: &Plan) -> Self {
        let outlines = shapes::outlines(scenario, plan);
        let outline = |line: &Line| outlines[line.number as usize];
        let followed =
            scenario.policies.iter().zip(0..).filter(|&(_, id)| plan.follows(PolicyId(id)));
        let lines = || followed.clone().flat_map(|(policy, _)| &policy.picks);
        let timed = (0..).map(ThingId).zip(&scenario.things).filter(|it| it.1.lasts.is_some());
        let of_policy = |policy: &Policy| policy.picks.iter().map(outline).collect();
        Self {
            business: Sieve::new(scenario, plan, Round::Business),
            picks: Sieve::new(scenario, plan, Round::Picks),
            of_policies: scenario.policies.iter().map(of_policy).collect(),
            keep_to_rooms: lines()
                .all(|line| outline(line).is_pooled && shapes::keeps_to_room(line)),
            only_attacks_aim: !lines()
                .any(|line| matches!(line.action, Some(Action::Use(_, Some(()), _)))),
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
