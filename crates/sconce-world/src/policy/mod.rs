//! Policies: how players act without a script.
//!
//! A line is tried for a few hundred players at a time, a column at a time. What the line says is
//! then looked at once for all of them, and the inner loops take no branch on their state.

mod business;
mod conditions;
mod order;
mod outlook;
mod picker;
mod picks;
mod targets;

use bevy_ecs::prelude::*;
use sconce_rules::PolicyId;
use sconce_scenario::{Action, Line, Policy, Scenario};

use crate::House;
use crate::house::{Identity, Seat, Setup, keep};
pub(crate) use business::do_business;
use outlook::Needs;
pub(crate) use picks::carry_out_picks;

/// What the policies in use ask of the engine, so that it can skip the rest.
pub(crate) struct Plan {
    business: Option<Needs>,
    picks: Option<Needs>,
    /// The policy of every player, if they all have the same.
    universal: Option<PolicyId>,
    /// The most lines of business in one policy.
    most_business: usize,
    /// Whether one pick can move a player into a room where another can open or close an exit.
    crosses_rooms: bool,
}

impl Plan {
    pub fn new(scenario: &Scenario) -> Self {
        let mut used: Vec<_> = scenario.cohorts.iter().map(|cohort| cohort.policy).collect();
        used.sort_unstable();
        used.dedup();
        let policies = || used.iter().flatten().map(|policy| &scenario.policies[policy.index()]);
        let picks = || policies().flat_map(|policy| &policy.picks);
        Self {
            business: Needs::of(policies().flat_map(|policy| &policy.business)),
            picks: Needs::of(picks()),
            universal: if used.len() == 1 { used[0] } else { None },
            most_business: policies().map(|policy| policy.business.len()).max().unwrap_or(0),
            crosses_rooms: picks().any(|line: &Line| {
                line.action.is_some_and(|action| crosses_rooms(scenario, action))
            }),
        }
    }
}

/// Whether an action moves its target into a room whose exits an Ordinance can change.
fn crosses_rooms<T, R>(scenario: &Scenario, action: Action<T, R>) -> bool {
    let procedure = match action {
        Action::Use(id, _) => {
            scenario.thing(id).talisman.as_ref().map(|talisman| &talisman.procedure)
        }
        Action::Perform(id, _) => Some(&scenario.ordinances[id.index()].procedure),
        _ => None,
    };
    let landing = procedure.and_then(|procedure| procedure.target?.move_to);
    landing.is_some_and(|room| !scenario.rooms.kind(room).openers.is_empty())
}

pub(crate) fn any_business(setup: Res<Setup>) -> bool {
    setup.plan.business.is_some()
}

pub(crate) fn any_picks(setup: Res<Setup>) -> bool {
    setup.plan.picks.is_some()
}

/// Sorts players by their policies.
#[derive(Default)]
struct Followers {
    unsorted: Vec<u32>,
    spare: Vec<u32>,
    /// The places of those who follow the policy that [`Followers::next`] returned.
    places: Vec<u32>,
}

impl Followers {
    fn start(&mut self, players: usize) {
        self.unsorted.clear();
        self.unsorted.extend(0..players as u32);
    }

    /// The next policy that any of `seats` follow, in the order of the file.
    fn next<'a>(&mut self, house: &House<'a>, seats: &[Seat]) -> Option<&'a Policy> {
        let policy_at = |place: u32| house.players.identity(seats[place as usize]).policy;
        let policy = match house.setup.plan.universal {
            _ if self.unsorted.is_empty() => return None,
            Some(policy) => {
                std::mem::swap(&mut self.places, &mut self.unsorted);
                self.unsorted.clear();
                policy
            }
            None => {
                let first = self.unsorted.iter().map(|&place| policy_at(place)).min();
                let policy = first.filter(|&policy| policy != Identity::SCRIPTED)?;
                keep(self.unsorted.iter().copied(), &mut self.places, |place| {
                    policy_at(place) == policy
                });
                keep(self.unsorted.iter().copied(), &mut self.spare, |place| {
                    policy_at(place) != policy
                });
                std::mem::swap(&mut self.unsorted, &mut self.spare);
                policy
            }
        };
        Some(&house.scenario.policies[policy.index()])
    }
}
