//! Players whose choices are made outside the engine: by a person, or by a program.

use sconce_rules::PlayerId;
use sconce_rules::luck::rule_key;
use sconce_scenario::{Owner, Problem, Type};

use super::sight;
use crate::GameView;
use crate::clauses::arguments::stated;
use crate::clauses::copies::{piles, table};
use crate::clauses::luck::Lot;
use crate::clauses::stats;
use crate::clauses::views;
use crate::machine::*;
use crate::state::*;

/// Gives a place among the choices, or stops the game. It is called in mid-play, and may take its time.
pub type Chooser = Box<dyn FnMut(&GameView<'_>, Offer) -> Option<usize> + Send>;

pub struct Offer {
    pub player: PlayerId,
    pub decision: Decision,
    /// As a statement would give each after the player's name. If they may pass, that is the last.
    pub choices: Vec<String>,
    /// All that has happened since the events were last taken.
    pub events: Vec<Event>,
}

pub const PASS: &str = "pass";
const UNSEEN: &str = "an unseen copy";

/// Choices that the player cannot tell apart are offered as one, and a lot decides among them.
pub(super) fn ask(game: &View<Now>, choices: Choices) -> Option<usize> {
    let (seat, mut groups) = (choices.seat, Vec::<(u64, String, Vec<usize>)>::new());
    let mut digests = Vec::new();
    sight::of_choices(game, seat, choices, &mut digests);
    for (at, digest) in digests.into_iter().enumerate() {
        if let Some(group) = groups.iter_mut().find(|it| it.0 == digest) {
            group.2.push(at);
            continue;
        }
        let words = sight::choice(game, choices, at).map_or(PASS.to_owned(), |(action, pick)| {
            let hidden = |place| (!views::sees_into(game, seat, place)).then(|| UNSEEN.to_owned());
            stated::words_with(game, seat, pick.deed(game, action), &hidden)
        });
        groups.push((digest, words, vec![at]));
    }
    let (chooser, events) = {
        let mut journal = game.journal().lock();
        (journal.chooser.take(), std::mem::take(&mut journal.events))
    };
    let mut chooser = chooser?.downcast::<Chooser>().ok()?;
    let words = groups.iter().map(|it| it.1.clone()).collect();
    let offer = Offer { player: game.id(seat), decision: choices.kind, choices: words, events };
    let chosen = chooser(&GameView(&game.lent().view(game.trial.get() as usize)), offer)
        .and_then(|it| groups.get(it));
    game.journal().lock().chooser = Some(chooser);
    let Some((_, _, alike)) = chosen else {
        game.fail_now(Problem::new("a player has left the table"));
        return None;
    };
    let lot = Lot::next(game, Some(seat), rule_key("unseen")).bits(game).get() as u64;
    Some(alike[(lot % alike.len() as u64) as usize])
}

/// Shows `visit` each stat and each pile as a player sees it, with a way to name the number. A value that
/// they do not see is 0, and a pile is its size and its copies of each kind.
pub fn numbers_seen(
    game: &View<Now>,
    viewer: Int<Now>,
    visit: &mut dyn FnMut(&dyn Fn() -> String, f64),
) {
    let (scenario, names) = (game.scenario, &game.scenario.names);
    let named = |owner: Owner, number: u32, name: &str| match owner {
        Owner::Player => format!("{}.{name}", names.players.name(number)),
        Owner::Room => format!("{}.{name}", names.rooms.name(number)),
        _ => name.to_owned(),
    };
    for (name, stat) in
        names.stats.defined().zip(&scenario.stats).filter(|it| it.1.kind != Type::Copy)
    {
        for (owner, place) in views::owners(game, stat.owner)
            .flat_map(|it| (0..stat.width).map(move |place| (it, place)))
        {
            let value = stats::Value { stat, owner, place: place.into() }.get(game).get();
            let index = || if stat.width > 1 { format!("[{}]", place + 1) } else { String::new() };
            let seen = if views::sees(game, viewer, stat, owner) { value as f64 } else { 0.0 };
            visit(&|| named(stat.owner, owner.get() as u32, name) + &index(), seen);
        }
    }
    for place in views::places(game) {
        let Some(Keeper::Pile(at)) = piles::keeper_of(game, place) else { continue };
        let name = || named(scenario.pile(at.pile).owner, at.owner, &names.pile(at.pile));
        visit(&name, table::count(game, place).get() as f64);
        let mut kinds = vec![0.0; scenario.things.len()];
        if piles::is_seen(game, place, viewer).get() {
            table::each(game, place, |row| kinds[table::kind(game, row).get() as usize] += 1.0);
        }
        for kind in scenario.things_of(sconce_scenario::ThingKind::Talisman) {
            visit(&|| format!("{}: {}", name(), names.things.name(kind)), kinds[kind as usize]);
        }
    }
}
