//! What a player wants. Higher is better.

use sconce_scenario::Setting;

use super::hooks::Names;
use super::language::hosts;
use super::statutes::setting;
use super::{counts, players};
use crate::machine::*;
use crate::state::*;

/// The setting `goal`. Without it, a game that can be won gives the player's share of the win, and any
/// other their points, with those that their Levels have cost.
pub fn goal<M: Machine>(game: &View<M>, seat: Int<M>) -> Real<M> {
    let formula = setting(game, Setting::Goal);
    let usual = || {
        if game.plan.can_be_won {
            share_of_the_win(game, seat)
        } else {
            points_with_levels(game, seat)
        }
    };
    game.either(
        formula.at_least(0),
        || hosts::combat_formula(game, seat, formula, Names::none()),
        usual,
    )
}

/// In a draw everyone has an equal share.
pub fn share_of_the_win<M: Machine>(game: &View<M>, seat: Int<M>) -> Real<M> {
    let (winners, has_won) =
        (game.variable(0), |seat| counts::mark(game, Some(seat), Mark::Won).min(1));
    players::each(game, |seat| winners.set(winners.get() + has_won(seat)));
    let in_a_draw = 1.0 / game.scenario.players_present() as f64;
    winners.get().is(0).select(in_a_draw.into(), has_won(seat).to_real() / winners.get().to_real())
}

pub fn points_with_levels<M: Machine>(game: &View<M>, seat: Int<M>) -> Real<M> {
    let level = game.get(Character::LEVEL, seat);
    game.get(Ledger::POINTS, seat).to_real()
        + setting(game, Setting::LevelCost).to_real() * (level * (level + 1) / 2).to_real()
}
