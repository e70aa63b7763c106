//! Between the table of copies and plain records, in which equal games are equal.

use std::ops::Range;

use sconce_rules::ThingId;
use sconce_scenario::{Owner, Type};

use super::table::{self, layout};
use super::{handing, piles};
use crate::clauses::{counts, stats};
use crate::machine::*;
use crate::state::*;

pub fn places(game: &View<Now>) -> impl Iterator<Item = Int<Now>> + use<> {
    let layout = layout(game);
    (FIRST_PILE..layout.first_index).chain(layout.first_room..layout.places).map(Int::from)
}

/// The number of each row's copy among all those of the game, if any stat can hold one.
pub struct Numbering(Vec<i64>);

impl Numbering {
    pub fn of(game: &View<Now>) -> Self {
        let (mut numbers, mut next) = (Vec::new(), 0);
        if game.plan.holds_copies {
            numbers.resize(game.own(Notes::ROWS_USED).get() as usize, NOBODY.into());
            for place in places(game) {
                table::each(game, place, |row| {
                    (numbers[row.get() as usize], next) = (next, next + 1)
                });
            }
        }
        Self(numbers)
    }

    /// It is -1 for `none`, whose row is no copy's.
    fn number_of(&self, copy: i64) -> i64 {
        self.0[table::row_of::<Now>(copy.into()).get() as usize]
    }

    /// Gives the copies that one owner's stats hold as their numbers.
    pub fn number_held(&self, game: &View<Now>, owner: Owner, values: &mut [i64]) {
        let holding = game.scenario.stats_of(owner).filter(|it| it.1.kind == Type::Copy);
        for column in holding.flat_map(|it| it.1.columns()) {
            let all = values.iter_mut().skip(column).step_by(game.scenario.values_of(owner));
            all.for_each(|value| *value = self.number_of(*value));
        }
    }
}

/// The values of a copy's stats.
pub fn values(game: &View<Now>, row: Int<Now>) -> impl Iterator<Item = i64> {
    (0..layout(game).values).map(move |at| table::value_at(game, row, at.into()).get())
}

/// The copies of one place, from the top down. Their stats are as the game has them.
pub fn in_place(game: &View<Now>, place: Int<Now>) -> Vec<CopyRecord> {
    let (mut records, keeper) = (Vec::new(), std::cell::OnceCell::new());
    table::each(game, place, |row| {
        let stats = values(game, row);
        let keeper = *keeper.get_or_init(|| piles::keeper_of(game, place).expect("someone has it"));
        records.push(CopyRecord {
            keeper,
            kind: ThingId(table::kind(game, row).get() as u32),
            stats: stats.collect(),
        });
    });
    records
}

pub fn all(game: &View<Now>, numbering: &Numbering) -> Vec<CopyRecord> {
    if !copies_differ(game.scenario) {
        return Vec::new();
    }
    let mut records: Vec<_> = places(game).flat_map(|place| in_place(game, place)).collect();
    records
        .iter_mut()
        .for_each(|record| numbering.number_held(game, Owner::Talisman, &mut record.stats));
    records
}

/// Gives a trial new rows at the end of the table, and these copies. Its counts say how many are held
/// and lie in rooms, and its stats have the numbers of the copies that they hold.
pub fn put(game: &View<Now>, records: &[CopyRecord]) {
    let Some(layout) = &game.plan.layout.copies else { return };
    let (words, rows) = (layout.words(), layout.places as usize + records.len());
    let first = game.memory().with_list(COPY_TABLE, |table| {
        table.resize(table.len() + rows * words, 0);
        table.len() / words - rows
    });
    game.set_own(Notes::FIRST_ROW, first);
    game.set_own(Notes::ROWS_USED, layout.places);
    game.set_own(Notes::ROWS, rows);
    for place in places(game).chain([FREE, DESTROYED].map(Int::from)) {
        [layout.next(), layout.previous()]
            .into_iter()
            .for_each(|link| table::set(game, link, place, place));
    }
    let values: Vec<_> =
        records.iter().map(|record| add(game, record).unwrap_or(NOBODY.into())).collect();
    if game.plan.holds_copies {
        stats::change_each(game, Type::Copy, &mut |number| {
            values.get(number as usize).copied().unwrap_or(NOBODY.into())
        });
    }
    let rooms = (0..game.scenario.names.rooms.count()).map(|room| Keeper::Room(room.into()));
    for holder in rooms.chain((0..game.plan.players()).map(|seat| Keeper::Player(seat.into()))) {
        make_the_rest(game, holder, layout.kinds.clone());
    }
}

/// Adds a copy unless its holder has all that they should, and gives it as a value.
fn add(game: &View<Now>, CopyRecord { keeper, kind, stats }: &CopyRecord) -> Option<i64> {
    let (holder, kind) = (piles::holder_of(game, *keeper), kind.0.into());
    let place = table::place_of(game, holder);
    let above = match holder {
        Keeper::Pile(_) => table::previous(game, place),
        _ if table::count_of(game, place, kind)
            .at_least(counts::held(game, holder, kind))
            .get() =>
        {
            return None;
        }
        _ => handing::last_up_to(game, place, kind),
    };
    let row = table::make(game, kind);
    for (at, &value) in stats.iter().enumerate() {
        let (field, row) = table::address_of_value(game, row, at.into());
        game.store(field, row, value);
    }
    table::put(game, row, place, above);
    Some(table::value_of(game, row).get())
}

fn make_the_rest(game: &View<Now>, holder: counts::Holder<Now>, kinds: Range<u32>) {
    let place = table::place_of(game, holder);
    counts::each_held(game, holder, kinds, |kind, copies| {
        for _ in (table::count_of(game, place, kind).get()..copies.get())
            .take_while(|_| !game.has_failed().get())
        {
            table::put(
                game,
                table::make(game, kind),
                place,
                handing::last_up_to(game, place, kind),
            );
        }
    });
}

/// Writes the table of a lone trial afresh, so that equal games have equal words.
pub fn tidy(game: &View<Now>) {
    places(game).for_each(|place| super::unordered::sort(game, place));
    super::unordered::keeping_runs(game, places(game), || {
        let numbering = Numbering::of(game);
        let records = all(game, &numbering);
        if game.plan.holds_copies {
            stats::change_each(game, Type::Copy, &mut |copy| numbering.number_of(copy));
        }
        game.memory().with_list(COPY_TABLE, Vec::clear);
        put(game, &records);
    });
}
