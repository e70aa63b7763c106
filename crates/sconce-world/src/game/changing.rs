//! The statements that change a game's scenario: joining, leaving and amending.

use std::sync::Arc;

use sconce_scenario::{Amendment, Command, Scenario, ensure_memory};

use super::Game;
use crate::Position;
use crate::engine::world::GameWorld;
use crate::position::newest_player;
use crate::script::Fault;
use crate::state::Journal;
use crate::systems::schedule;

impl Game {
    /// Lets a player into the scenario, or out of it.
    pub(super) fn follow(&mut self, command: &Command) {
        if !command.changes_scenario() {
            return;
        }
        self.is_changed = true;
        let setup = self.world.setup_mut();
        Scenario::follow(&mut setup.scenario, command);
        let Command::Join(newcomer) = command else { return };
        let has_new_policy =
            newcomer.cohort.policy.is_some_and(|policy| !setup.plan.follows(policy));
        let scenario = Arc::clone(&setup.scenario);
        if self.world.trials().all().len() == 1 && !has_new_policy {
            let player = newest_player(&scenario, &self.first_trial().globals);
            self.learn_cohorts();
            return self.world.add_player(player);
        }
        let mut trials = self.world.take_trials();
        for (position, _) in &mut trials {
            position.players.push(newest_player(&scenario, &position.globals));
            position.seating.add_one();
        }
        self.rebuild(trials);
    }

    pub(super) fn amend(&mut self, amendment: &Amendment) -> Result<(), Fault> {
        let playing = self.world.trials().playing.clone();
        let scenario = amendment.applied_to(self.scenario());
        // The state is held as a position, in the new world, and as it is stored.
        let bytes = Self::memory_for(&scenario).saturating_mul(2 + playing.len());
        ensure_memory(bytes, || "this amendment".to_owned()).map_err(Fault::Unamendable)?;
        let positions = playing.iter().map(|&trial| self.world.position(trial as usize));
        let amended = positions.map(|position| position.amended(&scenario, amendment));
        let amended: Vec<_> = amended.collect::<Result<_, _>>().map_err(Fault::Unamendable)?;
        let changes = self.read(|game| amendment.changes_in(game.scenario(), game.settings()));
        let journals = self.world.take_journals();
        self.rebuild(amended.into_iter().zip(journals).collect());
        self.world.write(|game, _| crate::amending::take_effect(game, &changes));
        Ok(())
    }

    /// Moves the trials into a new world, since their scenario is no longer the one that it was made for.
    fn rebuild(&mut self, trials: Vec<(Position, Journal)>) {
        self.move_into(GameWorld::of_positions(trials));
        self.is_changed = true;
    }

    pub(super) fn move_into(&mut self, mut world: GameWorld) {
        world.trials().books = self.world.trials().books.take();
        self.world = world;
        self.period = schedule::period(self.world.setup(), false);
        self.parts.into_iter().for_each(|parts| self.set_parts(parts));
        self.learn_cohorts();
    }
}
