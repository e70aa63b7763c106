//! The statements that change a game's scenario: joining, leaving and amending.

use std::mem::{replace, take};
use std::sync::Arc;

use sconce_scenario::{
    Amendment, Command, Effect, Footprint, Per, Scenario, Steps, ThingKind, ensure_memory,
};

use super::Game;
use crate::engine::world::{GameWorld, Trial};
use crate::plan::Plan;
use crate::script::Fault;
use crate::state::Player;

impl Game {
    /// Makes ready for a statement: it may let a player into the scenario or out of it, or enact a law.
    pub(super) fn follow(&mut self, command: &Command) {
        if let Command::Do(steps) = command {
            if self.lacks_timers_for(steps) {
                self.rebuild_after(command);
            }
            self.world.replan(|plan| plan.allow_for_steps(steps));
        }
        if command.is_attack() && !self.world.plan().rounds.expects_fights {
            self.world.replan(|plan| !replace(&mut plan.rounds.expects_fights, true));
            (self.period, self.opening) = Self::schedules(&self.world);
        }
        if !command.changes_scenario() {
            return;
        }
        self.is_changed = true;
        let (is_alone, plan) = (self.world.trials().journals.len() == 1, self.world.plan());
        let has_room = plan.layout.copies.is_none()
            && plan.scenario.stats.iter().all(|it| it.per != Some(Per::Player));
        let is_planned_for =
            |policy: sconce_rules::PolicyId| plan.lines.followed.contains(&policy.0);
        if let Command::Join(newcomer) = command
            && !(is_alone && has_room && newcomer.cohort.policy.is_none_or(is_planned_for))
        {
            return self.rebuild_after(command);
        }
        self.world.replan(|plan| {
            Scenario::follow(&mut plan.scenario, command);
            matches!(command, Command::Join(_)).then(|| plan.add_seat());
            true
        });
        if let Command::Join(_) = command {
            self.learn_cohorts();
            self.world.add_player(&Player::newest(self.scenario()));
        }
    }

    fn lacks_timers_for(&self, steps: &Steps) -> bool {
        let Plan { scenario, layout, .. } = self.world.plan();
        layout.timed.len() < scenario.things_of(ThingKind::Status).len()
            && Footprint::of_steps(scenario, steps).has(Effect::TimesStatuses)
    }

    fn rebuild_after(&mut self, command: &Command) {
        let (mut trials, mut scenario) = (self.world.copy_trials(), Arc::clone(self.scenario()));
        Scenario::follow(&mut scenario, command);
        trials.iter_mut().for_each(|trial| trial.position.follow(&scenario));
        self.rebuild(trials);
    }

    pub(super) fn amend(&mut self, amendment: &Amendment) -> Result<(), Fault> {
        let scenario = amendment.applied_to(self.scenario());
        // The state is held as a position, in the new world, and as it is stored.
        let bytes =
            Self::memory_for(&scenario).saturating_mul(2 + self.world.trials().playing.len());
        ensure_memory(bytes, || "this amendment".to_owned()).map_err(Fault::Unamendable)?;
        let amend = |trial: Trial| {
            Ok(Trial { position: trial.position.amended(&scenario, amendment)?, ..trial })
        };
        let amended: Result<_, _> = self.world.copy_trials().into_iter().map(amend).collect();
        let changes = self.read(|game| amendment.changes_in(game.scenario(), &game.settings()));
        self.rebuild(amended.map_err(Fault::Unamendable)?);
        self.world.write(|game| crate::amending::take_effect(game, &changes));
        Ok(())
    }

    /// Moves the trials that are playing into a new world, since their scenario is no longer the one
    /// that it was made for.
    fn rebuild(&mut self, mut trials: Vec<Trial>) {
        let old = self.world.trials();
        trials
            .iter_mut()
            .zip(&old.playing)
            .for_each(|(trial, &at)| trial.journal = take(&mut old.journals[at as usize]));
        let manner = old.manner.take();
        self.move_into(GameWorld::of_trials(trials, manner));
        self.is_changed = true;
    }

    pub(super) fn move_into(&mut self, world: GameWorld) {
        (self.period, self.opening) = Self::schedules(&world);
        (self.world, self.start) = (world, None);
        self.learn_cohorts();
    }
}
