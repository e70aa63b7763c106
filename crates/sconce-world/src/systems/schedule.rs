//! The schedule of a period. A step that a scenario cannot need is left out.

use std::sync::Arc;
use std::time::Duration;

use bevy_ecs::prelude::*;
use bevy_ecs::schedule::{ScheduleConfigs, SingleThreadedExecutor};
use bevy_ecs::system::ScheduleSystem;
use sconce_rules::{Keyword, keywords};

use super::{disengage, open_period, resolve_exchanges, under_rules};
use crate::plan::Plan;
use crate::state::{Round, Step};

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

impl Phase {
    fn of(step: Step) -> Self {
        match step {
            Step::Round(Round::Business) => Self::Business,
            Step::Round(Round::Picks) | Step::MorePicks | Step::OneByOne => Self::Picks,
            Step::Round(Round::RoomEffects | Round::PeriodEnd) | Step::Laws => Self::RoomEffects,
            Step::Round(Round::FightEnds) | Step::Disengagement => Self::Disengagement,
            Step::Round(Round::Recovery | Round::Expiry) => Self::Recovery,
            Step::Votes => Self::Votes,
            Step::Modifiers => Self::Modifiers,
            Step::Setup | Step::Round(Round::Start | Round::PeriodStart) | Step::Opening => {
                Self::Opening
            }
            Step::Round(Round::Exchanges) => Self::Exchanges,
        }
    }
}

fn system(plan: &Plan, step: Step) -> ScheduleConfigs<ScheduleSystem> {
    match step {
        _ if plan.minds.observes => under_rules(step).into_configs(),
        Step::Disengagement => disengage.into_configs(),
        // This system is not lent the stats, which may have copies to forget.
        Step::Opening if !plan.forgets_late => open_period.into_configs(),
        Step::Round(round @ Round::Exchanges) if !plan.rounds.has_rules_when_heard(round) => {
            resolve_exchanges.into_configs()
        }
        _ => under_rules(step).into_configs(),
    }
}

/// A schedule that plays these steps in their order.
pub fn of_steps(plan: &Plan, steps: &[Step], is_timed: bool) -> Schedule {
    let systems = steps.iter().filter(|&&step| plan.rounds.plays(step)).flat_map(|&step| {
        let lap = move |mut stopwatch: ResMut<Stopwatch>| stopwatch.lap(Some(Phase::of(step)));
        [system(plan, step)].into_iter().chain(is_timed.then(|| lap.into_configs()))
    });
    let mut schedule = Schedule::default();
    // The systems form one chain, and each spreads its own work over the threads.
    schedule.set_executor(SingleThreadedExecutor::new());
    systems
        .reduce(|earlier, later| (earlier, later).chain())
        .map(|chain| schedule.add_systems(chain));
    schedule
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
