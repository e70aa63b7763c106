//! What the players whom the solver plays come to know (M11.2). None of this is ever compiled.

use std::hash::{Hash, Hasher};

use sconce_rules::{RoomId, StatId, ThingId};
use sconce_scenario::{Action, Owner, Stat, Type, Usable, Values};

use super::actions::Deed;
use super::arguments::stated;
use super::choices::Pick;
use super::copies::{piles, table};
use super::views::{self, owners, sees, sees_into};
use super::{counts, merging, players, stats};
use crate::machine::scratch::deed;
use crate::machine::*;
use crate::state::*;

/// Has each solved player who is in the game learn what `lesson` makes for their seat, if any has secrets.
#[inline(always)]
fn teach<M: Machine>(game: &View<M>, lesson: impl Fn(&View<Now>, Int<Now>) -> Option<Lesson>) {
    let Some((game, oracle)) = game.oracle().filter(|_| is_followed(game)) else { return };
    for (side, (player, _)) in game.plan.solving.iter().flat_map(|it| it.players.iter().enumerate())
    {
        let seat = players::with_number(game, player.0.into());
        if seat.get() >= 0 && !game.has_failed().get() {
            lesson(game, seat).into_iter().for_each(|lesson| oracle.learn(side, lesson));
        }
    }
}

#[inline(always)]
pub fn is_followed<M: Machine>(game: &View<M>) -> bool {
    game.plan.solving.as_ref().is_some_and(|solving| solving.has_secrets)
}

fn heard(what: impl Hash) -> Lesson {
    let mut description = Description::default();
    what.hash(&mut description);
    Lesson::Heard(description.finish())
}

/// Each has their view, between two deeds.
#[inline(always)]
pub fn look_around<M: Machine>(game: &View<M>) {
    if let Some((game, oracle)) = game.oracle().filter(|_| is_followed(game)) {
        show_views(game, oracle);
    }
}

fn show_views(game: &View<Now>, oracle: &dyn Oracle) {
    let Some(solving) = game.plan.solving.as_ref().filter(|_| !game.has_failed().get()) else {
        return;
    };
    let seats = [0, 1].map(|side| {
        let seat = players::with_number(game, solving.players.get(side)?.0.0.into());
        (seat.get() >= 0).then_some(seat)
    });
    let describe = |description: &mut Description| {
        (std::ptr::from_ref(game.plan), game.register(deed::ASKER).get()).hash(description);
        merging::describe_game(game, description);
    };
    let seen = oracle.views(&describe, &|| seats.map(|it| it.map_or(0, |seat| view(game, seat))));
    for side in (0..2).filter(|&side| seats[side].is_some()) {
        oracle.learn(side, Lesson::View(seen[side]));
    }
}

/// A player who is asked has their view.
pub fn be_asked(game: &View<Now>, asked: Int<Now>) {
    teach(game, |game, seat| seat.is(asked).get().then(|| Lesson::View(view(game, seat))));
}

/// Something is said to one player, or to all.
pub fn hear(game: &View<Now>, text: &str, to: Option<sconce_rules::PlayerId>) {
    teach(game, |game, seat| to.is_none_or(|to| to == game.id(seat)).then(|| heard(text)));
}

/// An action is taken.
#[inline(always)]
pub fn witness<M: Machine>(game: &View<M>, doer: Int<M>, deed: Deed<M>) {
    teach(game, |game, seat| {
        let Pick { object, amount, record, .. } = Pick::of(0, deed);
        let [doer, parts @ ..] = [doer, object, amount, record].map(|it| Int::from(it.get()));
        Some(heard((doer.get(), views::of_action(game, seat, doer, deed.action, parts))))
    });
}

/// A deed in words, as far as every other player knows it.
pub fn public_words(game: &View<Now>, doer: Int<Now>, deed: Deed<Now>) -> String {
    match deed.action {
        Action::Use(usable, ..) if game.scenario.procedure(usable).is_secret => {
            stated::words(game, doer, Deed::new(Action::Use(usable, None, None)))
        }
        _ => stated::words_with(game, doer, deed, &|place| {
            (!sees_into(game, NOBODY.into(), place)).then(|| "?".to_owned())
        }),
    }
}

/// A deed as its own player would name it. They name a copy that they do not see by its place.
pub fn own_words(game: &View<Now>, doer: Int<Now>, deed: Deed<Now>) -> String {
    stated::words_with(game, doer, deed, &|place| (!sees_into(game, doer, place)).then(String::new))
}

/// The values of one owner, with each copy as its kind.
fn values<'a>(game: &'a View<Now>, stat: &'a Stat, owner: Int<Now>) -> impl Iterator<Item = i64> {
    let stored = (0..stat.width)
        .map(move |place| stats::Value { stat, owner, place: place.into() }.get(game));
    stored
        .map(move |value| if stat.kind == Type::Copy { table::kind_of(value) } else { value }.get())
}

/// A player's view, with the marks of this period that it leaves out, such as the order of the turns.
fn view(game: &View<Now>, viewer: Int<Now>) -> u64 {
    let mut seen = Description::default();
    views::view(game, viewer).hash(&mut seen);
    seen.words(game.memory().words(Marks::COLUMN).chain(game.memory().words(Progress::COLUMN)));
    game.overflow(None).lock().hash(&mut seen);
    seen.finish()
}

/// Shows `visit` the name and the contents of all that a player sees and that no single expression gives:
/// piles, stats that are no single number, flag or choice, and what is used up of their allowances.
pub fn each_list(game: &View<Now>, viewer: Int<Now>, visit: &mut dyn FnMut(String, String)) {
    const MOST_OWNERS: usize = 24;
    let names = &game.scenario.names;
    let name = |kind, owner: Int<Now>, own: &str| match kind {
        Owner::Player if viewer.is_not(owner).get() => {
            format!("{}.{own}", names.player(game.id(owner)))
        }
        Owner::Room => format!("{}.{own}", names.room(RoomId(owner.get() as u32))),
        _ => own.to_owned(),
    };
    for (pile, id) in game.scenario.piles.iter().zip((0..).map(sconce_rules::PileId)) {
        for owner in owners(game, pile.owner).take(MOST_OWNERS) {
            let (place, mut kinds) = (piles::place_of(game, id, owner), Vec::new());
            if piles::is_seen(game, place, viewer).get() {
                table::each(game, place, |row| {
                    kinds.push(names.thing(ThingId(table::kind(game, row).get() as u32)))
                });
                visit(
                    name(pile.owner, owner, &names.pile(id)),
                    if kinds.is_empty() { "empty".to_owned() } else { kinds.join(", ") },
                );
            }
        }
    }
    let stats = game.scenario.stats.iter().zip((0..).map(StatId));
    for (stat, id) in
        stats.filter(|it| it.0.per.is_some() || matches!(it.0.values, Values::Names(_)))
    {
        for owner in
            owners(game, stat.owner).take(MOST_OWNERS).filter(|&it| sees(game, viewer, stat, it))
        {
            let words = values(game, stat, owner).map(|value| {
                match Reading::stored(value as f64, stat.kind) {
                    Reading::Nothing if stat.per.is_some() => "-".to_owned(),
                    reading => reading.in_words(game.scenario),
                }
            });
            visit(name(stat.owner, owner, &names.stat(id)), words.collect::<Vec<_>>().join(" "));
        }
    }
    for usable in game.scenario.usables() {
        let own = match usable {
            Usable::Thing(thing) => names.thing(thing),
            Usable::Ordinance(ordinance) => names.ordinance(ordinance),
        };
        for (what, mark) in [("uses", Mark::Used(usable)), ("cooldown", Mark::Cooling(usable))] {
            visit(
                format!("{what} of {own}"),
                counts::mark(game, Some(viewer), mark).get().to_string(),
            );
        }
    }
    visit("picks made".to_owned(), game.own(Progress::PICKS).get().to_string());
}
