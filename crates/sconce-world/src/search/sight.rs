//! What a player sees, as digests that are equal where two games look the same to them (M11).

use sconce_scenario::{Action, Owner, SeenBy, Stat, Type, Usable, named};

use crate::clauses::choices::Pick;
use crate::clauses::copies::{piles, table};
use crate::clauses::language::gathered;
use crate::clauses::{players, stats};
use crate::machine::scratch::VALUES;
use crate::machine::*;
use crate::state::*;

/// The digest of passing.
pub const PASS: u64 = 0;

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

fn of_copy(game: &View<Now>, viewer: Int<Now>, digest: u64, row: Int<Now>) -> u64 {
    let all = game.scenario.stats_of(Owner::Talisman);
    all.fold(mix(digest, table::kind(game, row).get() as u64), |digest, (_, stat)| {
        of_stat(game, viewer, digest, (stat, row))
    })
}

/// A player's view: the state, less the stats and the piles' contents that they do not see.
pub fn view(game: &View<Now>, viewer: Int<Now>) -> u64 {
    let (layout, progress) = (&game.plan.layout, game.own_row::<Progress>());
    let mut digest =
        [progress.period, progress.turn, progress.picks].into_iter().map(u64::from).fold(0, mix);
    let of_column = |digest, column: u8, most: usize| {
        let words = layout.words(column, game.plan.players());
        let all = game
            .memory()
            .words(column)
            .skip(game.trial.get() as usize * words)
            .take(words.min(most));
        all.fold(digest, |digest: u64, word| {
            (digest.rotate_left(23) ^ u64::from(word)).wrapping_mul(0x9e37_79b9_7f4a_7c15)
        })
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
    digest = in_the_open.fold(digest, |digest, column| of_column(digest, column, usize::MAX));
    for (owner, column) in [
        (Owner::Player, Stats::COLUMN),
        (Owner::Room, RoomStats::COLUMN),
        (Owner::Game, GameStats::COLUMN),
    ] {
        let all = || game.scenario.stats_of(owner).map(|it| it.1);
        digest = match all().all(|stat| stat.seen_by == SeenBy::All && stat.kind != Type::Copy) {
            true => of_column(
                digest,
                column,
                if owner == Owner::Game { 2 * game.scenario.values_of(owner) } else { usize::MAX },
            ),
            false => (all().flat_map(|stat| owners(game, owner).map(move |it| (stat, it))))
                .fold(digest, |digest, values| of_stat(game, viewer, digest, values)),
        };
    }
    for place in places(game) {
        digest = mix(digest, table::count(game, place).get() as u64);
        if piles::is_seen(game, place, viewer).get() {
            table::each(game, place, |row| digest = of_copy(game, viewer, digest, row));
        }
    }
    digest
}

/// An action with its object, its amount and its arguments, as far as a player sees them.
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
        row if piles::is_seen(game, table::place(game, row), viewer).get() => {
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

/// Whether any of an action's arguments is a copy that this player does not see.
pub fn has_hidden_argument(
    game: &View<Now>,
    viewer: Int<Now>,
    action: Action<(), ()>,
    record: Int<Now>,
) -> bool {
    let Action::Use(usable, ..) = action else { return false };
    let is_hidden = |value: f64| {
        let row = table::row_of(named::<Now>(value.into()));
        row.get() != 0 && !piles::is_seen(game, table::place(game, row), viewer).get()
    };
    game.scenario.procedure(usable).takes.iter().enumerate().any(|(at, parameter)| {
        let value = game.load(VALUES.entry, record + at).as_bits_of_real().get();
        match (&parameter.count, parameter.member) {
            (Some(_), Type::Copy) | (None, Type::Set(&Type::Copy)) => {
                gathered::members(game, value).into_iter().any(is_hidden)
            }
            (None, Type::Copy) => is_hidden(value),
            _ => false,
        }
    })
}

/// The action of each of a player's choices, and its digest for this viewer. Passing comes last.
pub fn of_choices<'a>(
    game: &'a View<Now>,
    viewer: Int<Now>,
    choices: Choices,
) -> impl Iterator<Item = (Option<Action<(), ()>>, u64)> + 'a {
    let actions = if choices.kind == Decision::Business {
        &game.plan.minds.business
    } else {
        &game.plan.lines.actions
    };
    let each = (0..choices.count as i64).map(move |at| {
        let pick = Pick::found(game, (choices.start + at * i64::from(Pick::<Now>::SIZE)).into());
        let action = actions[pick.action.get() as usize];
        (
            Some(action),
            of_action(game, viewer, choices.seat, action, [pick.object, pick.amount, pick.record]),
        )
    });
    each.chain(choices.may_pass.then_some((None, PASS)))
}

/// All that one player has been shown in a stage.
#[derive(Clone, Default)]
pub struct Heard {
    pub digest: u64,
    /// Who took each action, and its digest.
    pub actions: Vec<(i64, u64)>,
}

impl Heard {
    pub fn add(&mut self, game: &View<Now>, viewer: Int<Now>, sight: Sight) {
        match sight {
            Sight::Action(actor, action, parts) => {
                let digest = of_action(game, viewer, actor, action, parts);
                self.actions.push((actor.get(), digest));
                self.digest = mix(mix(self.digest, actor.get() as u64), digest);
            }
            Sight::Words(to, words) if to.is_none_or(|to| to.is(viewer).get()) => {
                self.digest = mix(self.digest, words)
            }
            Sight::Words(..) => {}
        }
    }

    /// With the view that the player now has.
    pub fn and_view(&self, game: &View<Now>, viewer: Int<Now>) -> u64 {
        mix(self.digest, view(game, viewer))
    }
}
