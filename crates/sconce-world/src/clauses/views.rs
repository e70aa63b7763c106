//! A player's view, as a digest that is equal where two games look the same to them (M11.1).
//!
//! Searching players and the solver both go by it. None of this is ever compiled.

use sconce_scenario::{Owner, SeenBy, Stat, Type};
use xxhash_rust::xxh3::xxh3_64;
use zerocopy::IntoBytes;

use super::copies::{piles, table};
use super::{players, stats};
use crate::machine::*;
use crate::state::*;

#[inline]
pub fn mix(digest: u64, more: u64) -> u64 {
    let product = u128::from(digest ^ more ^ 0x243f_6a88_85a3_08d3) * 0x9e37_79b9_7f4a_7c15;
    product as u64 ^ (product >> 64) as u64
}

/// Whether a player sees the values that this seat, room or row of a copy has of a stat.
pub fn sees(game: &View<Now>, viewer: Int<Now>, stat: &Stat, owner: Int<Now>) -> bool {
    match (stat.seen_by, stat.owner) {
        (SeenBy::All, _) => true,
        (SeenBy::Nobody, _) | (_, Owner::Game) => false,
        (_, Owner::Player) => owner.is(viewer).get(),
        (_, Owner::Room) => owner.is(players::room(game, viewer)).get(),
        (_, Owner::Talisman) => piles::player_of(game, table::place(game, owner)).is(viewer).get(),
    }
}

pub fn places(game: &View<Now>) -> impl Iterator<Item = Int<Now>> + use<> {
    let all = game
        .plan
        .layout
        .copies
        .as_ref()
        .map(|it| (FIRST_PILE..it.first_index).chain(it.first_room..it.places));
    all.into_iter().flatten().map(Int::from)
}

/// The seats or the rooms that have the stats of one kind of owner.
pub fn owners(game: &View<Now>, owner: Owner) -> impl Iterator<Item = Int<Now>> + use<> {
    let count = match owner {
        Owner::Player => game.plan.players(),
        Owner::Room => game.scenario.names.rooms.count() as usize,
        Owner::Game => 1,
        Owner::Talisman => 0,
    };
    (0..count).map(Int::from)
}

fn of_stat(
    game: &View<Now>,
    viewer: Int<Now>,
    digest: u64,
    (stat, owner): (&Stat, Int<Now>),
) -> u64 {
    (0..stat.width).filter(|_| sees(game, viewer, stat, owner)).fold(digest, |digest, place| {
        let value = stats::Value { stat, owner, place: place.into() }.get(game);
        // The row of a copy differs between games that are equal.
        let place = || table::place(game, table::row_of(value));
        let seen = match stat.kind == Type::Copy && value.get() >= 0 {
            true => {
                (place() << 20)
                    + piles::is_seen(game, place(), viewer).pick(table::kind_of(value), 0)
            }
            false => value,
        };
        mix(digest, seen.get() as u64)
    })
}

pub fn of_copy(game: &View<Now>, viewer: Int<Now>, digest: u64, row: Int<Now>) -> u64 {
    let all = game.scenario.stats_of(Owner::Talisman);
    all.fold(mix(digest, table::kind(game, row).get() as u64), |digest, (_, stat)| {
        of_stat(game, viewer, digest, (stat, row))
    })
}

/// Whether a stat's words are the same in games that look the same to anyone.
fn is_open(stat: &Stat) -> bool {
    stat.seen_by == SeenBy::All && stat.kind != Type::Copy
}

/// A player's view: the state, less the stats and the piles' contents that they do not see.
pub fn view(game: &View<Now>, viewer: Int<Now>) -> u64 {
    let (layout, progress) = (&game.plan.layout, game.own_row::<Progress>());
    let mut digest =
        [progress.period, progress.turn, progress.picks].into_iter().map(u64::from).fold(0, mix);
    let mut open = Vec::<u32>::with_capacity(256);
    let mut add_column = |column: u8, most: usize| {
        let (words, end) = (layout.words(column, game.plan.players()), open.len());
        if words > 0 {
            open.resize(end + words.min(most), 0);
            game.memory().read_words(column, game.trial.get() as usize * words, &mut open[end..]);
        }
    };
    let in_the_open = [
        Character::COLUMN,
        Vitals::COLUMN,
        Location::COLUMN,
        Link::COLUMN,
        Abilities::COLUMN,
        Ledger::COLUMN,
    ]
    .into_iter()
    .chain([
        Activity::COLUMN,
        Belongings::COLUMN,
        Timers::COLUMN,
        Cooldowns::COLUMN,
        Statutes::COLUMN,
        Lying::COLUMN,
    ]);
    in_the_open.for_each(|column| add_column(column, usize::MAX));
    for (owner, column) in [
        (Owner::Player, Stats::COLUMN),
        (Owner::Room, RoomStats::COLUMN),
        (Owner::Game, GameStats::COLUMN),
    ] {
        let all = || game.scenario.stats_of(owner).map(|it| it.1);
        if all().all(is_open) {
            add_column(
                column,
                if owner == Owner::Game { 2 * game.scenario.values_of(owner) } else { usize::MAX },
            );
        } else {
            let values = all().flat_map(|stat| owners(game, owner).map(move |it| (stat, it)));
            digest = values.fold(digest, |digest, values| of_stat(game, viewer, digest, values));
        }
    }
    digest = mix(digest, xxh3_64(open.as_bytes()));
    let are_copies_open = game.scenario.stats_of(Owner::Talisman).all(|it| is_open(it.1));
    for place in places(game) {
        let count = table::count(game, place).get();
        digest = mix(digest, count as u64);
        if count > 0 && piles::is_seen(game, place, viewer).get() {
            match are_copies_open {
                true => table::each_as_words(game, place, |kind, values| {
                    digest = values.iter().fold(mix(digest, kind.into()), |digest, &[low, high]| {
                        mix(digest, u64::from(high) << 32 | u64::from(low))
                    })
                }),
                false => {
                    table::each(game, place, |row| digest = of_copy(game, viewer, digest, row))
                }
            }
        }
    }
    digest
}
