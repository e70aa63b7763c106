//! The players who follow policies act.

use bevy_ecs::prelude::*;

use crate::clauses::period::Round;
use crate::clauses::policy;
use crate::clauses::reach::Spread;
use crate::engine::columns::{Readable, WholePlayer, WholePlayerReadOnly, Writable};
use crate::engine::parts::in_parts;
use crate::engine::{agenda, picks, trials::Games};
use crate::state::*;

/// Keeps the index from rooms to their players fresh.
pub fn index_rooms(mut games: Games, locations: Query<&Location>) {
    let table = locations.contiguous_iter().expect("every component is in a table").next();
    games.index_rooms(table.unwrap_or_default());
}

/// Each player does their lines on Levels, macks and votes.
pub fn do_business(mut games: Games, mut players: Query<WholePlayer>) {
    games.each(Writable::of(&mut players), |game, tools| {
        let (plan, mut earlier) = (&tools.setup.plan, std::mem::take(tools.earlier));
        earlier.look(game, &plan.figures[0], plan.business_reads_others);
        match plan.spread(game, Round::Business) {
            Spread::Alone if game.journal.listening => policy::do_business_by_line(game, &earlier),
            Spread::Alone if !plan.has_rules(Round::Business) => {
                in_parts(game.through(Writable::lend), tools, |part, _, _| {
                    part.seats().for_each(|seat| policy::do_business(part, seat, &earlier));
                });
            }
            _ => agenda::play_round(game, tools, Round::Business, &earlier),
        }
        *tools.earlier = earlier;
    });
}

/// From one shared state, each player picks the first of their other lines that holds and is legal.
pub fn choose_picks(mut games: Games, mut players: Query<WholePlayerReadOnly>) {
    games.each(Readable::of(&mut players), picks::choose);
}

/// The picks happen one by one. One that has become illegal is dropped.
pub fn carry_out_picks(mut games: Games, mut players: Query<WholePlayer>) {
    games.each(Writable::of(&mut players), picks::carry_out);
}
