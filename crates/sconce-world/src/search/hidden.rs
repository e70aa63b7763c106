//! What a player does not see of a game, and how a copy of the game is given something else in its place.

use rand::prelude::*;
use rand::rngs::Xoshiro256PlusPlus;
use sconce_rules::PileId;
use sconce_rules::luck::Seed;
use sconce_scenario::{Owner, SeenBy};

use super::copy::Copy;
use crate::clauses::copies::{piles, records, table};
use crate::clauses::{stats, views};
use crate::engine::snapshot::Snapshot;
use crate::machine::scratch::playout;
use crate::machine::*;
use crate::state::*;

pub type Luck = Xoshiro256PlusPlus;

/// Deals the copies of some places out among them again, whatever their order was.
fn deal_again(game: &View<Now>, places: &[Int<Now>], luck: &mut Luck) {
    let (mut copies, mut slots) = (Vec::new(), Vec::new());
    for &place in places {
        for (row, record) in
            table::rows_in(game, place).into_iter().zip(records::in_place(game, place))
        {
            table::take(game, row, place);
            copies.push((record.kind, record.stats, row));
            slots.push(place);
        }
    }
    copies.sort_by(|a, b| (a.0, &a.1).cmp(&(b.0, &b.1)));
    copies.shuffle(luck);
    copies.into_iter().zip(slots).for_each(|(copy, place)| table::put(game, copy.2, place, place));
}

pub fn places_of(game: &View<Now>, is_wanted: impl Fn(PileId) -> bool) -> Vec<Int<Now>> {
    let is_one = |&place: &Int<Now>| matches!(piles::keeper_of(game, place), Some(Keeper::Pile(at)) if is_wanted(at.pile));
    views::places(game).filter(is_one).collect()
}

/// The places whose order is pure luck to everyone.
pub fn mixed_places(game: &View<Now>) -> Vec<Int<Now>> {
    let mixed = &game.plan.minds.mixed;
    if mixed.is_empty() { Vec::new() } else { places_of(game, |pile| mixed.contains(&pile)) }
}

/// Gives each of some places a new order.
pub fn shuffle(game: &View<Now>, places: &[Int<Now>], luck: &mut Luck) {
    for &place in places {
        table::rearrange(game, place, |rows| rows.shuffle(luck));
        game.set_register(playout::WORK, game.register(playout::WORK) + table::count(game, place));
    }
}

/// Shows `visit` each value of the stats that not everyone sees, but for those of copies.
fn each_hidden(game: &View<Now>, visit: &mut dyn FnMut(stats::Value<Now>)) {
    let all = game.scenario.stats.iter();
    for stat in all.filter(|it| it.seen_by != SeenBy::All && it.owner != Owner::Talisman) {
        views::owners(game, stat.owner).for_each(|owner| {
            (0..stat.width).for_each(|at| visit(stats::Value { stat, owner, place: at.into() }))
        });
    }
}

/// A digest of those that a player does not see. Where luck can also be hidden in a `let` or in a copy, any draw
/// that shows may have made a secret, and so their view is a part of it.
pub fn secrets(game: &View<Now>, seat: Int<Now>, is_in_mid_deed: bool) -> u64 {
    let may_be_elsewhere = (is_in_mid_deed && game.plan.minds.names_draws)
        || game.scenario.stats_of(Owner::Talisman).any(|it| it.1.seen_by != SeenBy::All);
    let mut digest = if may_be_elsewhere { views::view(game, seat) } else { 0 };
    each_hidden(game, &mut |value| {
        if !views::sees(game, seat, value.stat, value.owner) {
            digest = views::mix(digest, value.get(game).get() as u64);
        }
    });
    digest
}

/// The real game with all that a player does not see replaced. The hidden copies are dealt again, and
/// hidden stats are as in an `other` game, or else as they start.
pub fn guess(
    copy: &mut Copy,
    seat: Int<Now>,
    (real, other): (&Snapshot, Option<&Snapshot>),
    luck: &mut Luck,
) -> Snapshot {
    let (mut values, any_luck) = (Vec::new(), (Seed::Open(0), 1));
    if let Some(other) = other {
        copy.lay_out(other, any_luck);
        copy.play(|game| each_hidden(game, &mut |value| values.push(value.get(game))));
    }
    copy.lay_out(real, any_luck);
    copy.play(|game| {
        let mut values = values.into_iter();
        each_hidden(game, &mut |value| {
            let other = values.next().filter(|_| value.stat.kind != sconce_scenario::Type::Copy);
            if !views::sees(game, seat, value.stat, value.owner) {
                value.set(game, other.unwrap_or(value.stat.start.into()));
            }
        });
        for (_, stat) in
            game.scenario.stats_of(Owner::Talisman).filter(|it| it.1.seen_by != SeenBy::All)
        {
            for row in views::places(game)
                .flat_map(|place| table::rows_in(game, place))
                .filter(|&row| !views::sees(game, seat, stat, row))
            {
                let first = &game.scenario.things[table::kind(game, row).get() as usize].stats
                    [stat.columns()];
                first.iter().enumerate().for_each(|(place, &first)| {
                    stats::Value { stat, owner: row, place: place.into() }.set(game, first.into())
                });
            }
        }
        let hidden: Vec<_> =
            views::places(game).filter(|&place| !piles::is_seen(game, place, seat).get()).collect();
        deal_again(game, &hidden, luck);
    });
    Snapshot::of_trial(&copy.game())
}
