//! The players who follow policies act.

use bevy_ecs::prelude::*;

use crate::clauses::business;
use crate::clauses::period::Round;
use crate::clauses::policy::Earlier;
use crate::clauses::reach::Spread;
use crate::engine::columns::{Readable, WholePlayer, WholePlayerReadOnly, Writable};
use crate::engine::trials::{Games, each};
use crate::engine::{agenda, picks};
use crate::state::*;

/// Keeps the index from rooms to their players fresh.
pub fn index_rooms(mut games: Games, locations: Query<&Location>) {
    let table = locations.contiguous_iter().expect("every component is in a table").next();
    games.index_rooms(table.unwrap_or_default());
}

/// Each player does their lines on Levels, macks and votes.
pub fn do_business(mut games: Games, mut players: Query<WholePlayer>) {
    let mut columns = Writable::of(&mut players);
    games.sift(Round::Business, &columns.readable());
    if games.is_bare(Some(Round::Business)) && !games.is_near_the_limit_on_holdings() {
        return games.each(columns.bare(), picks::do_business);
    }
    games.each(columns, |game, tools| {
        let plan = &tools.setup.plan;
        let spread = plan.spread(game, Round::Business);
        if spread == Spread::Alone && !game.is_heard() && !plan.has_rules(Round::Business) {
            return picks::do_business(game, tools);
        }
        let earlier = Earlier::of(game, &plan.figures[0], plan.business_reads_others);
        match spread {
            Spread::Alone if game.is_heard() => business::do_business_by_line(game, &earlier),
            _ => agenda::play_round(game, tools, Round::Business, &earlier),
        }
    });
}

/// From one shared state, each player picks the first of their other lines that holds and is legal.
pub fn choose_picks(mut games: Games, mut players: Query<WholePlayerReadOnly>) {
    let columns = Readable::of(&mut players);
    games.sift(Round::Picks, &columns);
    each!(games, Some(Round::Picks), columns, picks::choose);
}

/// The picks happen one by one. One that has become illegal is dropped. In a large game whose
/// policies keep to their rooms, each room's are only chosen now, while its players are in the cache.
pub fn carry_out_picks(mut games: Games, mut players: Query<WholePlayer>) {
    each!(games, Some(Round::Picks), Writable::of(&mut players), picks::carry_out);
}
