//! The systems of a period. Each one's parameters name all that it reads and writes of the players,
//! and `schedule.rs` puts them in order.

#![allow(clippy::type_complexity, reason = "the query is the system's contract")]

pub mod schedule;

use bevy_ecs::prelude::*;

use crate::engine::world::{Everything, Games};
use crate::state::*;

/// A step into which a policy or a rule of the language can step, and so may touch anything.
fn under_rules(step: Step) -> impl Fn(Games, Everything) {
    move |mut games, everything| games.play(step, everything)
}

/// Broken links end, and so do those where both Stood Down. Stand Downs lapse (3.8 to 3.10).
fn disengage(mut games: Games, links: Query<(&Identity, &mut Link)>) {
    games.play(Step::Disengagement, links);
}

/// Whatever may be done once a period may be done again, and cooldowns run down.
fn open_period(
    mut games: Games,
    players: Query<(&Identity, &Location, &mut Vitals)>,
    marks: (ResMut<Marks>, ResMut<Cooldowns>),
) {
    games.play(Step::Opening, (players, marks));
}

/// Every link makes an exchange (3.5). The loser may Die, which stops their Ordinance.
fn resolve_exchanges(
    mut games: Games,
    fighters: Query<(
        &Identity,
        &Modifiers,
        &Location,
        &mut Vitals,
        &mut Link,
        &mut Ledger,
        Option<&mut Activity>,
    )>,
    keepers: ResMut<Keepers>,
) {
    games.play(Step::Round(Round::Exchanges), (fighters, keepers));
}
