//! Piles, and the copies of Talismans that are told apart (M6).

use sconce_rules::ThingId;
use sconce_scenario::Owner;
use sconce_world::{GameView, Keeper, PileAt};
use serde_json::{Value, json};

use super::rules;
use super::viewer::Viewer;
use super::wording::Wording;
use crate::figures::counted;

/// Each pile of one owner, given by their number, with its name.
pub(super) fn piles_of(
    game: &GameView<'_>,
    kind: Owner,
    owner: u32,
) -> impl Iterator<Item = (String, Keeper)> {
    let scenario = game.scenario();
    scenario.piles_of(kind).map(move |(pile, _)| {
        (scenario.names.pile(pile).into_owned(), Keeper::Pile(PileAt { pile, owner }))
    })
}

fn copies_json(game: &GameView<'_>, keeper: Keeper) -> Value {
    let (scenario, words) = (game.scenario(), Wording(game.scenario()));
    let copy = |(kind, values): (ThingId, Vec<_>)| {
        let stats = scenario.stats_of(Owner::Talisman).zip(&values);
        let stats =
            stats.map(|((it, _), value)| (scenario.names.stat(it), words.stat_value(it, value)));
        json!({ "kind": scenario.names.thing(kind), "stats": stats.collect::<Value>() })
    };
    game.copies(keeper).into_iter().map(copy).collect()
}

/// The keys `things` and `piles` of a player, a room or the game, where the scenario has such things.
pub fn piles_json(game: &GameView<'_>, keeper: Option<Keeper>) -> Vec<(&'static str, Value)> {
    let (kind, owner) = match keeper {
        Some(Keeper::Player(player)) => (Owner::Player, player.0),
        Some(Keeper::Room(room)) => (Owner::Room, room.0),
        _ => (Owner::Game, 0),
    };
    let has_stats = game.scenario().stats_of(Owner::Talisman).next().is_some();
    let things = keeper.filter(|_| has_stats).map(|it| ("things", copies_json(game, it)));
    let piles: Vec<_> =
        piles_of(game, kind, owner).map(|(name, pile)| (name, copies_json(game, pile))).collect();
    things
        .into_iter()
        .chain((!piles.is_empty()).then(|| ("piles", Value::from_iter(piles))))
        .collect()
}

/// What is in a pile, or how many copies if they are hidden or of more than `most` kinds.
pub(super) fn contents(game: &GameView<'_>, viewer: Viewer, pile: Keeper, most: usize) -> String {
    let kinds: Vec<_> = game.copies(pile).into_iter().map(|copy| copy.0).collect();
    let is_short = kinds.iter().collect::<std::collections::BTreeSet<_>>().len() <= most;
    match kinds.len() {
        0 => "-".to_owned(),
        _ if is_short && viewer.sees_into(game.scenario(), pile) => {
            rules::copies(Wording(game.scenario()), &kinds)
        }
        count => counted(count as u64, "card"),
    }
}
