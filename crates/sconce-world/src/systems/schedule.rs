//! The order of a period (section 6, L9). A step that a scenario cannot need is left out.

use std::sync::Arc;
use std::time::Duration;

use bevy_ecs::prelude::*;
use bevy_ecs::schedule::{ScheduleConfigs, SingleThreadedExecutor};
use bevy_ecs::system::ScheduleSystem;
use sconce_rules::{Halves, Keyword, Settings, keywords};

use super::{combat, policies, rules, upkeep};
use crate::clauses::period::Round;
use crate::clauses::reach::all_settings;
use crate::engine::trials::Setup;

keywords! {
    /// A step of the schedule, for timing.
    pub enum Phase {
        Business = "levels and macks",
        Picks = "picks",
        RoomEffects = "room effects",
        Disengagement = "disengagement",
        Recovery = "recovery",
        Votes = "votes",
        Modifiers = "modifiers",
        Opening = "new period",
        Exchanges = "exchanges",
    }
}

/// Runs from the end of one period's script to the start of the next one's.
pub fn period(setup: &Setup, is_timed: bool) -> Schedule {
    let (scenario, plan) = (&*setup.scenario, &setup.plan);
    let can_be = |test: fn(&Settings) -> bool| {
        all_settings(scenario).any(test) || scenario.history.amendments > 0
    };
    let mut steps = Steps { setup, systems: Vec::new(), is_timed };

    // 2. Actions: the script has had its turn, and the policies follow.
    steps.round(Phase::Business, Round::Business, policies::do_business);
    steps.round(
        Phase::Picks,
        Round::Picks,
        (policies::choose_picks, policies::carry_out_picks).chain(),
    );
    // 3. Room effects.
    steps.round(Phase::RoomEffects, Round::RoomEffects, rules::apply_room_effects);
    steps.round(Phase::RoomEffects, Round::PeriodEnd, rules::end_period);
    steps.add_if(
        scenario.laws.iter().any(|law| law.each_period.is_some()),
        Phase::RoomEffects,
        rules::run_laws,
    );
    // 4. Disengagement.
    steps.add_if(true, Phase::Disengagement, combat::disengage);
    // 5. Recovery. Rest comes before respawning, so whoever lives again does not also heal.
    if plan.has_rules(Round::Recovery) {
        steps.round(Phase::Recovery, Round::Recovery, rules::recover_under_rules);
    } else {
        steps.add_if(
            can_be(|settings| settings.rest_heal > Halves::ZERO),
            Phase::Recovery,
            upkeep::rest,
        );
        steps.add_if(true, Phase::Recovery, upkeep::wake_and_respawn);
        steps.add_if(
            can_be(|settings| settings.points_income + settings.macks_income > 0),
            Phase::Recovery,
            upkeep::pay_income,
        );
    }
    steps.round(Phase::Recovery, Round::Expiry, rules::expire_statuses);
    // 6. Votes.
    steps.add_if(!scenario.proposals.is_empty(), Phase::Votes, rules::count_votes);
    steps.add_if(!scenario.proposals.is_empty(), Phase::Modifiers, upkeep::apply_modifiers);
    // 1. Exchanges, which open the next period.
    steps.add_if(true, Phase::Opening, upkeep::open_period);
    if plan.has_rules(Round::Exchanges) {
        steps.round(Phase::Exchanges, Round::Exchanges, combat::resolve_exchanges_under_rules);
    } else {
        steps.add_if(true, Phase::Exchanges, combat::resolve_exchanges);
    }
    steps.schedule()
}

/// Runs once, as a game begins.
pub fn start(setup: &Setup) -> Schedule {
    let mut steps = Steps { setup, systems: Vec::new(), is_timed: false };
    steps.round(Phase::Opening, Round::Start, rules::start);
    steps.schedule()
}

/// The systems of a schedule, in their order.
struct Steps<'a> {
    setup: &'a Setup,
    systems: Vec<ScheduleConfigs<ScheduleSystem>>,
    is_timed: bool,
}

impl Steps<'_> {
    fn add_if<M>(
        &mut self,
        is_needed: bool,
        phase: Phase,
        system: impl IntoScheduleConfigs<ScheduleSystem, M>,
    ) {
        if is_needed {
            self.systems.push(system.into_configs());
            let lap = move |mut stopwatch: ResMut<Stopwatch>| stopwatch.lap(Some(phase));
            self.systems.extend(self.is_timed.then(|| lap.into_configs()));
        }
    }

    /// Adds the system of a round, and before it the index of rooms, if the round may need that.
    fn round<M>(
        &mut self,
        phase: Phase,
        round: Round,
        system: impl IntoScheduleConfigs<ScheduleSystem, M>,
    ) {
        let plan = &self.setup.plan;
        let needs_index =
            plan.goes_by_room(round) || plan.looks_into_rooms || round == Round::Business;
        self.add_if(plan.plays(round) && needs_index, phase, policies::index_rooms);
        self.add_if(plan.plays(round), phase, system);
    }

    fn schedule(self) -> Schedule {
        let mut schedule = Schedule::default();
        // The systems form one chain, and each spreads its own work over the threads.
        schedule.set_executor(SingleThreadedExecutor::new());
        self.systems
            .into_iter()
            .reduce(|earlier, later| (earlier, later).chain())
            .map(|chain| schedule.add_systems(chain));
        schedule
    }
}

/// Tells the time since any fixed moment.
pub type Clock = Arc<dyn Fn() -> Duration + Send + Sync>;

/// The time spent in each [`Phase`].
#[derive(Resource)]
pub struct Stopwatch {
    clock: Clock,
    last: Duration,
    pub spent: [Duration; Phase::ALL.len()],
}

impl Stopwatch {
    pub fn new(clock: Clock) -> Self {
        Self { last: clock(), clock, spent: Default::default() }
    }

    /// Counts the time since the last lap for a phase, or for none.
    pub fn lap(&mut self, phase: Option<Phase>) {
        let now = (self.clock)();
        let spent = now.saturating_sub(std::mem::replace(&mut self.last, now));
        phase.into_iter().for_each(|phase| self.spent[phase as usize] += spent);
    }
}
