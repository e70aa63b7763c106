//! Dice resolution and disengagement.

use bevy_ecs::prelude::*;

use crate::clauses::combat::disengage::{after_the_period, tell_of_endings};
use crate::clauses::period::Round;
use crate::clauses::reach::Spread;
use crate::engine::agenda;
use crate::engine::columns::{Fighters, Links, WholePlayer, Writable};
use crate::engine::exchanges::{
    fight_all, fight_all_under_rules, fight_if_few, fight_these, strike_all,
};
use crate::engine::parts::in_parts;
use crate::engine::trials::{Games, each};
use crate::state::*;

/// Every link makes an exchange (3.5). The loser may Die, which stops their Ordinance.
#[allow(clippy::type_complexity, reason = "the query is the system's contract")]
pub fn resolve_exchanges(
    mut games: Games,
    mut fighters: Query<(
        &Identity,
        &Modifiers,
        &Location,
        &mut Vitals,
        &mut Link,
        &mut Ledger,
        Option<&mut Activity>,
    )>,
) {
    let columns = Fighters::of(&mut fighters);
    if games.are_packed() && !columns.link.iter().any(|link| link.exists()) {
        return;
    }
    if games.is_bare(None) {
        games.each(columns.bare(), |game, tools| {
            if !fight_if_few(game) {
                let put_off = in_parts(game.through(Fighters::lend), tools, strike_all);
                fight_these(game, put_off);
            }
        });
    } else {
        games.each(columns, |game, tools| {
            let put_off = in_parts(game.through(Fighters::lend), tools, fight_all);
            fight_these(game, put_off);
        });
    }
}

/// The same where rules can step in, whose steps can write anything.
pub fn resolve_exchanges_under_rules(mut games: Games, mut players: Query<WholePlayer>) {
    games.each(Writable::of(&mut players), |game, tools| {
        match tools.setup.plan.spread(game, Round::Exchanges) {
            Spread::Alone => {
                if !fight_if_few(game) {
                    let put_off =
                        in_parts(game.through(Writable::lend), tools, fight_all_under_rules);
                    fight_these(game, put_off);
                }
            }
            spread => {
                agenda::play_in_order(game, tools, (Round::Exchanges, spread), &Default::default())
            }
        }
    });
}

/// Broken links end, and so do those where both Stood Down. Stand Downs lapse (3.8 to 3.10).
pub fn disengage(mut games: Games, mut links: Query<(&Identity, &mut Link)>) {
    let columns = Links::of(&mut links);
    if games.are_packed() && !columns.link.iter().any(|link| link.exists()) {
        return;
    }
    each!(games, None, columns, |game, tools| {
        game.journal.links_span = false;
        if game.is_heard() {
            tell_of_endings(game);
        }
        in_parts(
            game.through(Links::lend),
            tools,
            #[inline(always)]
            |part, _, _| {
                let (settings, rows) = (*part.settings(), part.players.row(Seat(part.seats.start)));
                for link in &mut part.players.link[rows..][..part.seats.len()] {
                    *link = after_the_period(*link, &settings);
                }
            },
        );
    });
}
