//! What a player sees of a game and of an action, as digests that are equal where those look the same (M11).
//!
//! Searching players and the solver both go by them. A viewer who is [`NOBODY`] sees what everyone does.
//! None of this is ever compiled.

use sconce_rules::PileId;
use sconce_scenario::{Action, Owner, SeenBy, Stat, Type, Usable, named};
use xxhash_rust::xxh3::xxh3_64;
use zerocopy::IntoBytes;

use super::copies::{piles, table};
use super::language::gathered;
use super::{players, stats};
use crate::machine::scratch::{VALUES, deed};
use crate::machine::*;
use crate::state::*;

#[inline]
pub fn mix(digest: u64, more: u64) -> u64 {
    let product = u128::from(digest ^ more ^ 0x243f_6a88_85a3_08d3) * 0x9e37_79b9_7f4a_7c15;
    product as u64 ^ (product >> 64) as u64
}

/// Whether a player sees the values that this seat, room or row of a copy has of a stat.
pub fn sees(game: &View<Now>, viewer: Int<Now>, stat: &Stat, owner: Int<Now>) -> bool {
    is_shown(game, viewer, (stat.seen_by, stat.owner), owner)
}

/// The same for any stat or pile that is seen by these, and that this kind of owner has.
#[inline]
fn is_shown(game: &View<Now>, viewer: Int<Now>, secrecy: (SeenBy, Owner), owner: Int<Now>) -> bool {
    match secrecy {
        (SeenBy::All, _) => true,
        (SeenBy::Nobody, _) | (_, Owner::Game) => false,
        _ if viewer.get() < 0 => false,
        (_, Owner::Player) => owner.is(viewer).get(),
        (_, Owner::Room) => owner.is(players::room(game, viewer)).get(),
        (_, Owner::Talisman) => piles::player_of(game, table::place(game, owner)).is(viewer).get(),
    }
}

/// Whether a player sees the copies in a place.
pub fn sees_into(game: &View<Now>, viewer: Int<Now>, place: Int<Now>) -> bool {
    if viewer.get() >= 0 {
        return piles::is_seen(game, place, viewer).get();
    }
    let is_hidden = |at: PileAt| game.scenario.pile(at.pile).seen_by != SeenBy::All;
    !matches!(piles::keeper_of(game, place), Some(Keeper::Pile(at)) if is_hidden(at))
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
            true if sees_into(game, viewer, place()) => (place() << 20) + table::kind_of(value),
            true => place() << 20,
            false => value,
        };
        mix(digest, seen.get() as u64)
    })
}

fn of_copy(game: &View<Now>, viewer: Int<Now>, digest: u64, row: Int<Now>) -> u64 {
    let all = game.scenario.stats_of(Owner::Talisman);
    all.fold(mix(digest, table::kind(game, row).get() as u64), |digest, (_, stat)| {
        of_stat(game, viewer, digest, (stat, row))
    })
}

/// The columns that are always in the open.
const OPEN: [u8; 12] = [
    Character::COLUMN,
    Vitals::COLUMN,
    Location::COLUMN,
    Link::COLUMN,
    Abilities::COLUMN,
    Ledger::COLUMN,
    Activity::COLUMN,
    Belongings::COLUMN,
    Timers::COLUMN,
    Cooldowns::COLUMN,
    Statutes::COLUMN,
    Lying::COLUMN,
];

/// Gathers the words of several columns, to hash them in runs of the longest length that is quick.
struct Words {
    digest: u64,
    run: [u32; 60],
    filled: usize,
}

impl Words {
    /// Adds the first so many words of a trial's column, or all.
    #[inline(always)]
    fn add(&mut self, game: &View<Now>, column: u8, most: usize) {
        let words = game.plan.layout.words(column, game.plan.players());
        let (mut first, mut left) = (game.trial.get() as usize * words, words.min(most));
        while left > 0 {
            if self.filled == self.run.len() {
                self.finish();
            }
            let more = left.min(self.run.len() - self.filled);
            game.memory().read_words(column, first, &mut self.run[self.filled..][..more]);
            (first, left, self.filled) = (first + more, left - more, self.filled + more);
        }
    }

    fn finish(&mut self) -> u64 {
        let run = &self.run[..std::mem::take(&mut self.filled)];
        self.digest = mix(self.digest, xxh3_64(run.as_bytes()));
        self.digest
    }
}

/// A player's view: the state, less the stats and the piles' contents that they do not see (M11.1).
pub fn view(game: &View<Now>, viewer: Int<Now>) -> u64 {
    let hidden = &game.plan.minds.with_hidden_stats;
    let progress = [Progress::PERIOD, Progress::TURN, Progress::PICKS];
    let digest = progress.into_iter().fold(0, |digest, it| mix(digest, game.own(it).get() as u64));
    let digest = digest ^ game.register(deed::ASKER).get() as u64;
    let mut open = Words { digest, run: [0; _], filled: 0 };
    OPEN.into_iter().for_each(|column| open.add(game, column, usize::MAX));
    for (owner, column, most) in [
        (Owner::Player, Stats::COLUMN, usize::MAX),
        (Owner::Room, RoomStats::COLUMN, usize::MAX),
        (Owner::Game, GameStats::COLUMN, 2 * game.scenario.values_of(Owner::Game)),
    ] {
        if hidden.contains(&owner) {
            let all = game.scenario.stats_of(owner);
            let values = all.flat_map(|(_, stat)| owners(game, owner).map(move |it| (stat, it)));
            open.digest = values.fold(open.digest, |digest, it| of_stat(game, viewer, digest, it));
        } else {
            open.add(game, column, most);
        }
    }
    let digest = open.finish();
    if table::is_kept(game) { of_copies(game, viewer, digest) } else { digest }
}

/// The size of each place, and the copies in those that a player sees.
fn of_copies(game: &View<Now>, viewer: Int<Now>, mut digest: u64) -> u64 {
    let are_open = !game.plan.minds.with_hidden_stats.contains(&Owner::Talisman);
    let mut add = |place: Int<Now>, is_seen: bool| {
        digest = mix(digest, 1 << 40);
        match (is_seen, are_open) {
            (false, _) => digest = mix(digest, table::count(game, place).get() as u64),
            (true, true) => table::each_as_words(game, place, |kind, values| {
                digest = values.iter().fold(mix(digest, kind.into()), |digest, &[low, high]| {
                    mix(digest, u64::from(high) << 32 | u64::from(low))
                })
            }),
            (true, false) => {
                table::each(game, place, |row| digest = of_copy(game, viewer, digest, row))
            }
        }
    };
    let holders = owners(game, Owner::Room).map(Keeper::Room);
    for holder in holders.chain(owners(game, Owner::Player).map(Keeper::Player)) {
        add(table::place_of(game, holder), true);
    }
    for (id, pile) in (0..).map(PileId).zip(&game.scenario.piles) {
        for owner in owners(game, pile.owner) {
            add(
                piles::place_of(game, id, owner),
                is_shown(game, viewer, (pile.seen_by, pile.owner), owner),
            );
        }
    }
    digest
}

/// An action with its object, its amount and its arguments, as far as a player sees them (M11.2).
#[inline]
pub fn of_action(
    game: &View<Now>,
    viewer: Int<Now>,
    actor: Int<Now>,
    action: Action<(), ()>,
    [object, amount, record]: [Int<Now>; 3],
) -> u64 {
    let thing = match action {
        Action::Use(Usable::Thing(thing), ..) | Action::Create(thing) | Action::Buy(thing) => {
            thing.0
        }
        Action::Use(Usable::Ordinance(ordinance), ..) => ordinance.0,
        Action::Vote(proposal, in_favour) => 2 * proposal.0 + u32::from(in_favour),
        _ => 0,
    };
    let (digest, is_own) =
        (mix(action.verb() as u64, u64::from(thing) << 8), viewer.is(actor).get());
    let Action::Use(usable, target, with) = action else {
        return mix(
            digest,
            if matches!(action, Action::Attack(()) | Action::Wake(()) | Action::Move(())) {
                object.get() as u64
            } else {
                0
            },
        );
    };
    let procedure = game.scenario.procedure(usable);
    if procedure.is_secret && !is_own {
        return digest;
    }
    let of_member = |digest, value: f64, kind: Type| match table::row_of(named::<Now>(value.into()))
    {
        row if kind != Type::Copy || row.get() == 0 => mix(digest, value.to_bits()),
        row if sees_into(game, viewer, table::place(game, row)) => {
            of_copy(game, viewer, digest, row)
        }
        _ => mix(digest, 1),
    };
    let given = [target.map(|()| object), with.map(|_| amount)]
        .into_iter()
        .flatten()
        .fold(digest, |digest, it| mix(digest, it.get() as u64));
    procedure.takes.iter().enumerate().fold(given, |digest, (at, parameter)| {
        let value = game.load(VALUES.entry, record + at).as_bits_of_real().get();
        match (&parameter.count, parameter.member) {
            (Some(_), member) | (None, Type::Set(&member)) => mix(
                digest,
                gathered::members(game, value)
                    .into_iter()
                    .fold(0, |sum: u64, it| sum.wrapping_add(of_member(0, it, member))),
            ),
            (None, member) => of_member(digest, value, member),
        }
    })
}
