//! The values of stats: where each one lies, and what traits add to it (L1, M5).

use sconce_machine::Field;
use sconce_rules::{StatId, limits};
use sconce_scenario::{Owner, Per, Stat, ThingKind, Type, Values, as_whole, named};

use super::copies::table;
use super::language::hosts;
use super::players;
use crate::machine::*;
use crate::state::*;

/// One value of a stat.
#[derive(Clone, Copy)]
pub struct Value<'a, M> {
    pub stat: &'a Stat,
    /// A seat, a room or the row of a copy. It is not read for the game.
    pub owner: Int<M>,
    /// Its place among the values that the owner has of this stat.
    pub place: Int<M>,
}

impl<M: Machine> Value<'_, M> {
    fn address(self, game: &View<M>) -> (Field, Int<M>) {
        let first = game.plan.layout.stat(self.stat);
        let row = match self.stat.owner {
            Owner::Player => game.row(self.owner),
            Owner::Room => game.trial * game.scenario.names.rooms.count() + self.owner,
            Owner::Game => game.trial,
            Owner::Talisman => game.own(Notes::FIRST_ROW) + self.owner,
        };
        match self.place.known() {
            Some(place) => (nth(first, place as u32), row),
            None => (
                Field { stride: 8, offset: 0, ..first },
                row * (first.stride / 8) + self.place + first.offset / 8,
            ),
        }
    }

    /// In the form that is stored.
    pub fn get(self, game: &View<M>) -> Int<M> {
        let (field, row) = self.address(game);
        let stored = match self.stat.owner {
            Owner::Player => game.get_at(field, self.owner, row),
            Owner::Talisman if let Some(range) = game.plan.range_on_copies(self.stat) => {
                game.load(Field { range, ..field }, row)
            }
            Owner::Talisman | Owner::Room | Owner::Game => game.load(field, row),
        };
        let may_be_stale = game.plan.forgets_late && self.stat.kind == Type::Copy;
        if may_be_stale { table::unless_destroyed(game, stored) } else { stored }
    }

    pub fn set(self, game: &View<M>, stored: Int<M>) {
        let (field, row) = self.address(game);
        game.store(field, row, stored);
    }
}

/// A stat keeps a player's number, which outlasts a save, and not their seat.
pub fn from_stored<M: Machine>(game: &View<M>, stat: &Stat, stored: Int<M>) -> Int<M> {
    match stat.kind {
        Type::Player => {
            players::with_number(game, stored.within(-1, game.plan.players() as i64 - 1))
        }
        _ => stored,
    }
}

pub fn to_stored<M: Machine>(game: &View<M>, stat: &Stat, value: Int<M>) -> Int<M> {
    match stat.kind {
        Type::Player if game.plan.players() > 0 => value
            .at_least(0)
            .select(game.get(Identity::PLAYER, players::seated(game, value)), value),
        _ => value,
    }
}

/// The place among a stat's values that an index stands for, and whether it has one (M5).
pub fn place_for<M: Machine>(game: &View<M>, stat: &Stat, index: Real<M>) -> (Int<M>, Flag<M>) {
    let mut has_index = Flag::from(true);
    let place = match stat.per.as_ref().expect("only such a stat has an index") {
        Per::Player if game.plan.players() == 0 => NOBODY.into(),
        Per::Player => named(index)
            .at_least(0)
            .pick(game.get(Identity::PLAYER, players::seated(game, named(index))), NOBODY),
        Per::Room => named(index),
        Per::Talisman => named(index) - game.scenario.things_of(ThingKind::Talisman).start,
        Per::Range(range) => {
            let (whole, is_whole) = as_whole(index, limits::WEALTH + 1);
            has_index = is_whole;
            whole - *range.start()
        }
        Per::Choices(choices) => {
            game.look_up(named(index) + 1, game.scenario.names.choices.count() as usize + 1, |id| {
                choices
                    .iter()
                    .position(|&choice| choice + 1 == i64::from(id))
                    .map_or(-1, |place| place as i64)
            })
        }
    };
    let is_there = has_index & place.at_least(0) & place.below(stat.width);
    (is_there.pick(place, 0).within(0, stat.width.max(1) as i64 - 1), is_there)
}

/// A player's stat that has no `per`, in the form that is stored.
#[inline]
pub fn base<M: Machine>(game: &View<M>, seat: Int<M>, id: StatId) -> Int<M> {
    Value { stat: game.scenario.stat(id), owner: seat, place: 0.into() }.get(game)
}

/// The same with its traits, held in its range (M5).
pub fn with_traits<M: Machine>(game: &View<M>, seat: Int<M>, id: StatId) -> Int<M> {
    let (stat, base) = (game.scenario.stat(id), base(game, seat, id));
    match &stat.values {
        Values::Numbers { range, .. } if stat.has_traits => {
            (base + hosts::stat_traits(game, seat, Some(id))).clamp(*range.start(), *range.end())
        }
        _ => from_stored(game, stat, base),
    }
}

/// Changes every value of every stat of one type. That is no change that a rule can watch.
pub fn change_each(game: &View<Now>, kind: Type, change: &mut impl FnMut(i64) -> i64) {
    for stat in game.scenario.stats.iter().filter(|stat| stat.kind == kind) {
        let owners = match stat.owner {
            Owner::Player => 0..game.plan.players() as i64,
            Owner::Room => 0..game.scenario.names.rooms.count().into(),
            Owner::Game => 0..1,
            Owner::Talisman => table::layout(game).places.into()..game.own(Notes::ROWS_USED).get(),
        };
        let (first, first_row) = Value { stat, owner: 0.into(), place: 0.into() }.address(game);
        for row in owners.map(|owner| first_row + owner) {
            for field in (0..stat.width as u32).map(|place| nth(first, place)) {
                game.store(field, row, change(game.load(field, row).get()));
            }
        }
    }
}
