//! The steps of a period that a scenario's own data drives. An effect or a step can write anything.

use bevy_ecs::prelude::*;

use crate::clauses::period::{self, Round};
use crate::clauses::{recovery, votes};
use crate::engine::agenda::{play_in_any_order, play_round};
use crate::engine::columns::{WholePlayer, Writable};
use crate::engine::trials::Games;

// The site has one copy for all rounds, to keep its download small.
#[cfg_attr(not(target_family = "wasm"), inline(always))]
fn play(mut games: Games, mut players: Query<WholePlayer>, round: Round) {
    games.each(
        Writable::of(&mut players),
        #[inline(always)]
        |game, tools| {
            play_round(game, tools, round, &Default::default());
            if round == Round::Recovery {
                recovery::tell_of_income(game);
            }
        },
    );
}

/// `on.start`, as the game begins.
pub fn start(games: Games, players: Query<WholePlayer>) {
    play(games, players, Round::Start);
}

/// Each living player gets the effects of the room that they are in as this step starts.
pub fn apply_room_effects(mut games: Games, mut players: Query<WholePlayer>) {
    if !games.is_bare(Some(Round::RoomEffects)) {
        return play(games, players, Round::RoomEffects);
    }
    games.each(Writable::of(&mut players).bare(), |game, tools| {
        play_in_any_order(game, tools, Round::RoomEffects, &Default::default())
    });
}

/// `on.period_end`, for each player who is alive at their turn.
pub fn end_period(games: Games, players: Query<WholePlayer>) {
    play(games, players, Round::PeriodEnd);
}

/// Each law's `each_period`.
pub fn run_laws(mut games: Games, mut players: Query<WholePlayer>) {
    for law in (0..games.setup.scenario.laws.len() as u32).map(sconce_rules::LawId) {
        if games.setup.scenario.laws[law.index()].each_period.is_some()
            && let Some(first_left) = games.play_in_lanes(law)
        {
            games.each(Writable::of(&mut players), |game, tools| {
                if tools.trial >= first_left {
                    period::run_law(game, law);
                }
            });
        }
    }
}

/// All of each player's recovery as one deed, where rules can step in.
pub fn recover_under_rules(games: Games, players: Query<WholePlayer>) {
    play(games, players, Round::Recovery);
}

/// Every timed status loses a period, and those at 0 expire.
pub fn expire_statuses(games: Games, players: Query<WholePlayer>) {
    play(games, players, Round::Expiry);
}

/// Each proposal that has a vote on it is counted.
pub fn count_votes(mut games: Games, mut players: Query<WholePlayer>) {
    games.each(Writable::of(&mut players), |game, _| {
        if game.journal.marked {
            votes::count(game);
        }
    });
}
