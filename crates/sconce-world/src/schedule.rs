//! The order of a period (section 6).

use bevy_ecs::prelude::*;
use bevy_ecs::schedule::{LogLevel, ScheduleBuildSettings, SingleThreadedExecutor};
use sconce_rules::keywords;

use crate::house::Table;
use crate::{Event, attributes, combat, policy, recovery, rooms, votes};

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
pub(crate) fn period() -> Schedule {
    let mut schedule = Schedule::default();
    // The systems form one chain, and each spreads its own work over the threads.
    schedule.set_executor(SingleThreadedExecutor::new());
    schedule.set_build_settings(ScheduleBuildSettings {
        ambiguity_detection: LogLevel::Error,
        ..ScheduleBuildSettings::default()
    });
    schedule.add_systems(
        (
            // 2. Actions: the script has had its turn, and the policies follow.
            policy::do_business.run_if(policy::any_business),
            policy::carry_out_picks.run_if(policy::any_picks),
            // 3 to 6.
            rooms::apply_room_effects.run_if(rooms::any_room_effects),
            combat::disengage,
            recovery::recover,
            votes::count_votes.run_if(votes::any_proposals),
            attributes::refresh_modifiers.run_if(votes::any_proposals),
            // 1 of the next period.
            open_period,
            combat::resolve_exchanges,
        )
            .chain(),
    );
    schedule
}

/// Whatever may be done once a period may be done again.
fn open_period(mut table: Table) {
    table.each_trial(
        Phase::Opening,
        #[inline(always)]
        |seated| {
            seated.trial.common.period += 1;
            seated.trial.log.destructions = 0;
            let (marked, period) = (seated.trial.log.marked, seated.trial.common.period);
            seated.trial.log.marked = false;
            let mut house = seated.house();
            house.tell(|_| Event::PeriodOpened(period));
            house.in_parts(
                #[inline(always)]
                |part, _| {
                    part.players.status.iter_mut().for_each(|status| status.renew());
                    if marked {
                        part.players.doings.iter_mut().for_each(|doings| doings.marks.clear());
                    }
                },
            );
        },
    );
}
