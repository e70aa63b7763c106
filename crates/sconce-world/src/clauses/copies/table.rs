//! Where each copy is. Nothing here raises an event or changes a count: `handing.rs` does that.
//!
//! A copy and a place are each known by their row. As a value, a copy has its kind too.

use sconce_machine::Field;
use sconce_rules::limits;
use sconce_scenario::{KIND_BITS, Owner, Problem, Type};
use smallvec::SmallVec;

use crate::clauses::counts::Holder;
use crate::machine::*;
use crate::state::*;

pub fn layout<'a, M: Machine>(game: &View<'a, M>) -> &'a CopyLayout {
    game.plan.layout.copies.as_ref().expect("copies are told apart")
}

pub fn is_kept<M: Machine>(game: &View<M>) -> bool {
    game.plan.layout.copies.is_some()
}

#[inline(always)]
pub fn get<M: Machine>(game: &View<M>, field: Field, row: Int<M>) -> Int<M> {
    game.load(field, game.own(Notes::FIRST_ROW) + row)
}

#[inline(always)]
pub fn set<M: Machine>(game: &View<M>, field: Field, row: Int<M>, value: impl Into<Int<M>>) {
    game.store(field, game.own(Notes::FIRST_ROW) + row, value);
}

pub fn kind<M: Machine>(game: &View<M>, row: Int<M>) -> Int<M> {
    get(game, layout(game).kind(), row)
}

pub fn value_of<M: Machine>(game: &View<M>, row: Int<M>) -> Int<M> {
    (row << KIND_BITS) + kind(game, row)
}

/// The same for a row that may be 0, of which nothing is then made.
pub fn value_of_any<M: Machine>(game: &View<M>, row: Int<M>) -> Int<M> {
    (row << KIND_BITS) + (get(game, layout(game).count(), row) & ((1 << KIND_BITS) - 1))
}

/// The row of a copy that is not `none`. It is 0 where Talismans are only counted.
pub fn row_of<M: Machine>(copy: Int<M>) -> Int<M> {
    (copy.max(0) >> KIND_BITS).within(0, (1 << 26) - 1)
}

/// The kind of a copy, or [`NOBODY`] for `none`.
pub fn kind_of<M: Machine>(copy: Int<M>) -> Int<M> {
    copy.at_least(0).pick(copy & ((1 << KIND_BITS) - 1), NOBODY)
}

pub fn place_of<M: Machine>(game: &View<M>, holder: Holder<M>) -> Int<M> {
    let layout = layout(game);
    match holder {
        Keeper::Player(seat) => seat * layout.for_each_seat + layout.first_seat,
        Keeper::Room(room) => room * layout.for_each_room + layout.first_room,
        Keeper::Pile(place) => place,
    }
}

/// The place that a copy is in.
pub fn place<M: Machine>(game: &View<M>, row: Int<M>) -> Int<M> {
    get(game, layout(game).place(), row)
}

/// What a stat that was given a copy holds. That is `none` once the copy has been destroyed (M6.2).
pub fn unless_destroyed<M: Machine>(game: &View<M>, copy: Int<M>) -> Int<M> {
    place(game, row_of(copy)).is(DESTROYED).pick(NOBODY, copy)
}

pub fn count<M: Machine>(game: &View<M>, place: Int<M>) -> Int<M> {
    get(game, layout(game).count(), place)
}

/// The row below this one. Below a place is its top copy, and below the bottom one is the place.
pub fn next<M: Machine>(game: &View<M>, row: Int<M>) -> Int<M> {
    get(game, layout(game).next(), row)
}

pub fn previous<M: Machine>(game: &View<M>, row: Int<M>) -> Int<M> {
    get(game, layout(game).previous(), row)
}

/// Shows `visit` each copy in a place, from the top down. It may take that copy away.
pub fn each<M: Machine, B: Body>(
    game: &View<M>,
    place: Int<M>,
    mut visit: impl FnMut(Int<M>) -> B,
) -> B {
    let at = game.variable(next(game, place));
    game.repeat_while(
        || at.get().is_not(place),
        || {
            let row = at.get().within(0, (1 << 26) - 1);
            at.set(next(game, row));
            visit(row)
        },
    )
}

/// The top copy of a place that has some, which is about to be taken.
pub fn top<M: Machine>(game: &View<M>, place: Int<M>) -> Int<M> {
    let row = next(game, place);
    // It is so already, but compiled code now knows it, and need not wait for a load.
    set(game, layout(game).previous(), row, place);
    row
}

/// The copy that has so many above it. There must be one.
pub fn nth<M: Machine>(game: &View<M>, place: Int<M>, above: Int<M>) -> Int<M> {
    let at = game.variable(next(game, place));
    game.repeat(0, above, |_| at.set(next(game, at.get())));
    at.get().within(0, (1 << 26) - 1)
}

/// The piles of the game tend to be large, so each knows how many it has of each kind.
fn is_indexed<M: Machine>(game: &View<M>, place: Int<M>) -> Flag<M> {
    place.at_least(FIRST_PILE)
        & place.below(layout(game).first_index)
        & (layout(game).first_index > FIRST_PILE)
}

fn index_of<M: Machine>(game: &View<M>, place: Int<M>, kind: Int<M>) -> Int<M> {
    let CopyLayout { kinds, first_index, .. } = layout(game);
    (place - FIRST_PILE) * kinds.len() + (kind - kinds.start) + *first_index
}

/// How many copies of a Talisman are in a place.
pub fn count_of<M: Machine>(game: &View<M>, place: Int<M>, wanted: Int<M>) -> Int<M> {
    let walk = || {
        let found = game.variable(0);
        each(game, place, |row| found.set(found.get() + kind(game, row).is(wanted).count()));
        found.get().within(0, 2 * limits::COPIES)
    };
    game.either(is_indexed(game, place), || count(game, index_of(game, place, wanted)), walk)
}

/// The topmost copy of a Talisman in a place, or 0 if there is none.
pub fn first_of<M: Machine>(game: &View<M>, place: Int<M>, wanted: Int<M>) -> Int<M> {
    let walk = || {
        let found = game.variable(0);
        game.until_found(|| {
            each(game, place, |row| {
                game.when(kind(game, row).is(wanted), || {
                    found.set(row);
                    Err(Exit::Found)
                })
            })
        });
        found.get().within(0, (1 << 26) - 1)
    };
    let look_up = || {
        let index = index_of(game, place, wanted);
        game.rarely(next(game, index).is(0) & count(game, index).above(0), || {
            set(game, layout(game).next(), index, walk())
        });
        next(game, index)
    };
    game.either(is_indexed(game, place), look_up, walk)
}

/// Puts a copy into a place, below the row `above`.
pub fn put<M: Machine>(game: &View<M>, row: Int<M>, place: Int<M>, above: Int<M>) {
    let (layout, below) = (layout(game), next(game, above));
    for (field, of, value) in [
        (layout.place(), row, place),
        (layout.previous(), row, above),
        (layout.next(), row, below),
        (layout.next(), above, row),
        (layout.previous(), below, row),
        (layout.count(), place, count(game, place) + 1),
    ] {
        set(game, field, of, value);
    }
    game.when(is_indexed(game, place), || {
        let index = index_of(game, place, kind(game, row));
        // In the middle it may or may not be the first of its kind, which is then looked for again.
        let other = below.is(place).pick(next(game, index), 0);
        let is_first = above.is(place) | count(game, index).is(0);
        set(game, layout.next(), index, is_first.select(row, other));
        set(game, layout.count(), index, count(game, index) + 1);
    });
}

/// Takes a copy out of the place that it is in.
pub fn take<M: Machine>(game: &View<M>, row: Int<M>, place: Int<M>) {
    let (layout, above, below) = (layout(game), previous(game, row), next(game, row));
    set(game, layout.next(), above, below);
    set(game, layout.previous(), below, above);
    set(game, layout.count(), place, count(game, place) - 1);
    game.when(is_indexed(game, place), || {
        let (own, index) = (kind(game, row), index_of(game, place, kind(game, row)));
        set(game, layout.count(), index, count(game, index) - 1);
        game.when(next(game, index).is(row), || {
            let is_alike = game.and(below.is_not(place), || kind(game, below).is(own));
            set(game, layout.next(), index, is_alike.pick(below, 0));
        });
    });
}

/// Lends `work` the words of this trial's rows, and what finds a field of a row among them.
#[inline(always)]
fn with_words<R>(
    game: &View<Now>,
    work: impl FnOnce(&mut [u32], &dyn Fn(Field, Int<Now>) -> usize) -> R,
) -> R {
    let (first, words) = (game.own(Notes::FIRST_ROW).get() as usize, layout(game).words());
    let at = |field: Field, row: Int<Now>| row.get() as usize * words + field.offset as usize / 4;
    game.memory().with_list(COPY_TABLE, |table| work(&mut table[first * words..], &at))
}

/// The copies of a place, from the top down.
#[inline(always)]
pub fn rows_in(game: &View<Now>, place: Int<Now>) -> SmallVec<[Int<Now>; 64]> {
    let (next, mut above) = (layout(game).next(), place);
    let mut rows = SmallVec::from_buf([place; _]);
    rows.resize(count(game, place).get() as usize, place);
    with_words(game, |words, at| {
        for row in &mut rows {
            above = words[at(next, above)].into();
            *row = above;
        }
    });
    rows
}

/// Lets `change` put the copies of a place in another order.
#[inline(always)]
pub fn rearrange(game: &View<Now>, place: Int<Now>, change: impl FnOnce(&mut [Int<Now>])) {
    let mut rows = rows_in(game, place);
    change(&mut rows);
    reorder(game, place, &rows);
}

/// Shows `visit` the kind of each, and the two words of each of its values.
#[inline]
pub fn each_as_words(game: &View<Now>, place: Int<Now>, mut visit: impl FnMut(u32, &[[u32; 2]])) {
    let (layout, mut row) = (layout(game), place);
    with_words(game, |words, at| {
        for _ in 0..words[at(layout.count(), place)] {
            row = words[at(layout.next(), row)].into();
            let values = &words[at(layout.value(), row)..][..2 * layout.values as usize];
            visit(words[at(layout.kind(), row)], values.as_chunks().0);
        }
    });
}

/// Gives them this order.
#[inline]
pub fn reorder(game: &View<Now>, place: Int<Now>, rows: &[Int<Now>]) {
    let (layout, mut above) = (layout(game), place);
    with_words(game, |words, at| {
        for &below in rows.iter().chain([&place]) {
            words[at(layout.next(), above)] = below.get() as u32;
            words[at(layout.previous(), below)] = std::mem::replace(&mut above, below).get() as u32;
        }
    });
    for &row in rows.iter().rev().take_while(|_| is_indexed(game, place).get()) {
        set(game, layout.next(), index_of(game, place, kind(game, row)), row);
    }
}

/// Where the value at one place among a copy's stats is, in a table whose rows are single values.
pub fn address_of_value<M: Machine>(game: &View<M>, row: Int<M>, at: Int<M>) -> (Field, Int<M>) {
    let first = (game.own(Notes::FIRST_ROW) + row) * (layout(game).words() / 2) + 2;
    (Field { stride: 8, offset: 0, ..layout(game).value() }, first + at)
}

/// The value at one place among a copy's stats.
pub fn value_at<M: Machine>(game: &View<M>, row: Int<M>, at: Int<M>) -> Int<M> {
    let is_copy = |at| {
        let mut stats = game.scenario.stats_of(Owner::Talisman).map(|it| it.1);
        game.plan.forgets_late
            && stats.any(|it| it.kind == Type::Copy && it.columns().contains(&(at as usize)))
    };
    let holds_copy = game.look_up(at, layout(game).values as usize, |at| is_copy(at).into());
    let (field, row) = address_of_value(game, row, at);
    let value = game.load(field, row);
    game.either(holds_copy.is(0), || value, || unless_destroyed(game, value))
}

/// Whether two copies are of one kind, and have equal stats (M7.2).
pub fn are_alike<M: Machine>(game: &View<M>, [a, b]: [Int<M>; 2]) -> Flag<M> {
    let values = game.plan.layout.copies.as_ref().map_or(0, |layout| layout.values);
    game.and(kind_of(a).is(kind_of(b)), || {
        let differ = game.variable(0);
        game.when(a.at_least(0) & (values > 0), || {
            game.repeat(0, values, |at| {
                let [a, b] = [a, b].map(|copy| value_at(game, row_of(copy), at));
                differ.set(differ.get() | (a ^ b));
            })
        });
        differ.get().is(0)
    })
}

/// A new copy, which is in no place yet.
pub fn make<M: Machine>(game: &View<M>, kind: Int<M>) -> Int<M> {
    let layout = layout(game);
    let reused = || {
        let row = next(game, FREE.into());
        take(game, row, FREE.into());
        row
    };
    let added = || {
        let row = game.own(Notes::ROWS_USED);
        game.rarely(row.is(game.own(Notes::ROWS)), || _ = game.call_out([], |game, []| grow(game)));
        game.set_own(Notes::ROWS_USED, row + 1);
        row
    };
    let row = game.either(count(game, FREE.into()).above(0), reused, added);
    set(game, layout.kind(), row, kind);
    game.repeat(0, layout.values, |at| {
        let (things, values) = (&game.scenario.things, layout.values as usize);
        let first = game.look_up(
            (kind - layout.kinds.start) * values + at,
            layout.kinds.len() * values,
            |at| {
                things[layout.kinds.start as usize + at as usize / values].stats
                    [at as usize % values]
            },
        );
        let (field, row) = address_of_value(game, row, at);
        game.store(field, row, first);
    });
    row
}

/// Moves a trial's rows to the end of the table, with room for as many again.
fn grow(game: &View<Now>) -> i64 {
    let [first, rows] = [Notes::FIRST_ROW, Notes::ROWS].map(|field| game.own(field).get() as usize);
    let (words, most) =
        (layout(game).words(), layout(game).places as usize + limits::COPIES as usize);
    if rows >= most && !game.has_failed().get() {
        let problem = Problem::past_limit("copies in a game that tells them apart", limits::COPIES);
        game.fail_now(problem.fix("make fewer, or count them in a stat"));
    }
    let more = if rows < most { (rows + 8).min(most - rows) } else { 64 };
    let start = game.memory().with_list(COPY_TABLE, |table| {
        let start = if (first + rows) * words == table.len() { first } else { table.len() / words };
        if start != first {
            table.extend_from_within(first * words..(first + rows) * words);
        }
        table.resize((start + rows + more) * words, 0);
        start
    });
    game.set_own(Notes::FIRST_ROW, start);
    game.set_own(Notes::ROWS, rows + more);
    0
}
