//! Duels played by the real world, to which the kernel is held.

use std::ops::{ControlFlow, Range};
use std::sync::Arc;

use sconce_rules::PlayerId;
use sconce_rules::luck::Seed;
use sconce_scenario::{Place, Problems, Scenario, Source, Statement};
use sconce_world::{Game, Strictness};

use super::endings::{Fights, check_length};
use super::fight::Duel;
use crate::Control;
use crate::sampling::Halt;

pub(super) struct WorldEngine {
    game: Game,
    attack: Statement,
}

impl WorldEngine {
    /// A world with room for `most` fights at once.
    pub fn new(scenario: Scenario, seed: u64, most: u64) -> Result<Self, Problems> {
        let line = Source::new("duel", "Attacker attack Defender");
        let attack = scenario.parse_script(&Place::whole(&line))?.remove(0);
        Ok(Self { game: Game::packed(Arc::new(scenario), Seed::Open(seed), 1..1 + most), attack })
    }

    pub fn fight(
        &mut self,
        trials: Range<u64>,
        fights: &mut Fights,
        control: &Control,
    ) -> Result<(), Halt> {
        fights.start(trials.clone());
        self.game.restart(trials);
        let attacked =
            self.game.play(&self.attack, Strictness::Strict, &mut |_| ControlFlow::Continue(()));
        attacked.expect("`Duel::of` has seen that the Attack is legal");
        for period in 1.. {
            let goes_on = self.game.retain(|at, house| {
                let duel = Duel::between(
                    [0, 1].map(|player| house.fighter(PlayerId(player))),
                    house.settings(),
                );
                let outcome = duel.outcome_at(duel.health());
                outcome.inspect(|&outcome| fights.end(at, outcome, period)).is_none()
            });
            if !goes_on {
                break;
            }
            check_length(period + 1, control)?;
            self.game.advance();
        }
        Ok(())
    }
}
