//! The parts of policies that are the same for every player, and so are worked out once (L9.2).

use crate::clauses::hooks::Names;
use crate::clauses::language::evaluate;
use crate::machine::scratch::turns::FIGURE;
use crate::machine::*;
use crate::state::Round;

/// Works out the figures that the lines of a round read, as it begins. One may read those before it.
#[inline]
pub fn work_out<M: Machine>(game: &View<M>, round: Round) {
    for &figure in game.plan.rounds.figures(round) {
        let value =
            evaluate::formula(game, &game.scenario.figures[figure as usize], None, Names::none());
        game.reserve(FIGURE, game.scenario.figures.len());
        game.store(FIGURE, figure.into(), value.bits());
    }
}
