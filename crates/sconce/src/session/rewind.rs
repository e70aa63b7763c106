//! Goes back in a game by playing its record again, from the start or from a copy kept on the way.

use std::ops::ControlFlow;
use std::sync::Arc;

use sconce_rules::luck::Seed;
use sconce_scenario::{Place, Problem, Problems, Scenario, Statement};
use sconce_world::{Game, Strictness, Watcher};

use super::record::Record;

/// Of a game with more players only the latest copy is kept, for the memory that they would take,
const MOST_COPIED: usize = 10_000;
/// and of one with more than this, none.
pub(super) const MOST_COPIED_ONCE: usize = 1_000_000;

/// How a game began. Play may since have changed its scenario.
#[derive(Clone)]
pub(super) struct Start {
    pub scenario: Arc<Scenario>,
    pub seed: Seed,
    pub trial: u64,
}

impl Start {
    pub fn game(&self) -> Result<Game, Problem> {
        Game::check_memory(&self.scenario)?;
        Ok(Game::new(Arc::clone(&self.scenario), self.seed, self.trial))
    }
}

/// Copies of a game, each with the number of statements that led to it, in order.
///
/// There is one at most for each doubling of the distance from the end. An undo then plays few
/// statements on average, however long the record is.
#[derive(Default)]
pub(super) struct Copies(Vec<(usize, Game)>);

impl Copies {
    /// The game after the first `count` of the statements that stand. Copies of later ones go.
    pub fn game_after(
        &mut self,
        start: &Start,
        record: &Record,
        count: usize,
    ) -> Result<Game, Problems> {
        self.0.retain(|(played, _)| *played <= count);
        let (from, mut game) = match self.0.last_mut() {
            Some((played, copy)) => (*played, copy.copy()),
            None => (0, start.game()?),
        };
        for played in from + 1..=count {
            play_recorded(
                &mut game,
                &record.place(played - 1),
                &mut |_| ControlFlow::Continue(()),
            )?;
            let players = game.scenario().players();
            if (count - played + 1).is_power_of_two() && players <= MOST_COPIED {
                self.0.push((played, game.copy()));
            } else if played == count && players <= MOST_COPIED_ONCE {
                self.0 = vec![(played, game.copy())];
            }
        }
        self.0.dedup_by_key(|(played, _)| (count - *played).checked_ilog2());
        Ok(game)
    }
}

/// Plays a statement from a record. Whether it did the same again is for the hashes to say.
pub(super) fn play_recorded(
    game: &mut Game,
    place: &Place,
    attend: Watcher<'_>,
) -> Result<Vec<Statement>, Problems> {
    let statements = game.scenario().parse_script(place)?;
    for statement in &statements {
        // A lenient statement fails only at the limit on periods, and then does nothing.
        let _ = game.play(statement, Strictness::Lenient, attend);
        let _ = attend(game);
    }
    Ok(statements)
}
