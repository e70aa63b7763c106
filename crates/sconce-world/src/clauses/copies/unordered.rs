//! How the solver avoids taking a pile in every order. None of this is ever compiled.
//!
//! A pile whose order cannot matter is kept *sorted* by kind. In one whose order no expression reads, a
//! shuffle leaves a *run* of copies that are in every order alike, which are drawn only as they are taken.
//! Those above and below the run have their places. If rules read only the top few, those are kept above it.

use smallvec::SmallVec;

use super::piles;
use super::table::{self, layout};
use crate::clauses::knowing;
use crate::machine::*;
use crate::state::*;

/// How many copies are above the run and below it. A place keeps them where a copy has its place.
type Ends = [i64; 2];
const BITS: u32 = 13;

#[inline(always)]
fn ends<'v, 'a, M: Machine>(
    game: &'v View<'a, M>,
    place: Int<M>,
) -> Option<(&'v View<'a, Now>, Int<Now>, Ends)> {
    let (game, place) = game.oracle().map(|it| (it.0, Int::from(place.get())))?;
    let word = table::place(game, place).get().checked_sub(1).filter(|&word| word >= 0)?;
    Some((game, place, [word >> BITS, word & ((1 << BITS) - 1)]))
}

/// The place has so many `copies`. A run of one has its order.
fn set_ends(game: &View<Now>, place: Int<Now>, [above, below]: Ends, copies: i64) {
    let word = if copies - above - below > 1 { 1 + (above << BITS) + below } else { 0 };
    table::set(game, layout(game).place(), place, word);
}

fn run_of(game: &View<Now>, place: Int<Now>, [above, below]: Ends) -> SmallVec<[Int<Now>; 64]> {
    let mut rows = table::rows_in(game, place);
    rows.truncate(rows.len() - below as usize);
    rows.drain(..above as usize);
    rows
}

fn is_sorted(game: &View<Now>, place: Int<Now>) -> bool {
    let sorted = game.plan.solving.as_ref().map(|it| &it.sorted).filter(|it| it.contains(&true));
    sorted.is_some_and(|sorted| {
        matches!(piles::keeper_of(game, place), Some(Keeper::Pile(at)) if sorted[at.pile.index()])
    })
}

/// Whether no two copies of one kind in a place can be told apart.
fn kinds_are_alike(game: &View<Now>, place: Int<Now>) -> bool {
    let mut copies =
        Vec::from_iter(run_of(game, place, [0, 0]).iter().map(|&it| table::value_of(game, it)));
    copies.sort_by_key(|&copy| table::kind_of(copy).get());
    let is_alike = |a: Int<Now>, b: Int<Now>| {
        table::kind_of(a).is_not(table::kind_of(b)).get() || table::are_alike(game, [a, b]).get()
    };
    !game.plan.holds_copies && copies.windows(2).all(|pair| is_alike(pair[0], pair[1]))
}

/// Sorts a pile whose order cannot matter. One with a run is left, since that has no order either.
pub fn sort(game: &View<Now>, place: Int<Now>) {
    if table::count(game, place).get() > 1 && is_sorted(game, place) && ends(game, place).is_none()
    {
        let (mut rows, kind) =
            (run_of(game, place, [0, 0]), |row: &_| table::kind(game, *row).get());
        if !rows.is_sorted_by_key(kind) {
            rows.sort_by_key(kind);
            for &row in rows.iter().rev() {
                table::take(game, row, place);
                table::put(game, row, place, place);
            }
        }
    }
}

/// A copy has come into a place. With secrets it is sorted later, since the order may tell a player something.
#[inline(always)]
pub fn after_putting<M: Machine>(game: &View<M>, place: Int<M>) {
    if let Some((game, _)) = game.oracle().filter(|_| !knowing::is_followed(game)) {
        sort(game, place.get().into());
    }
}

/// How many copies are above one that is drawn from a sorted pile, with copies that are alike as one.
#[inline(always)]
pub fn draw_any<M: Machine>(
    game: &View<M>,
    place: Int<M>,
    named: impl FnOnce() -> Vec<f64>,
) -> Option<Int<M>> {
    let (game, place) = game.oracle().map(|it| (it.0, Int::from(place.get())))?;
    (is_sorted(game, place) && ends(game, place).is_none() && kinds_are_alike(game, place))
        .then(|| piles::draw_unlike(game, &run_of(game, place, [0, 0]), &named()).into())
}

/// Shuffles a pile without drawing anything, if that may wait. Tells whether it has.
pub fn shuffle(game: &View<Now>, place: Int<Now>, named: &[f64]) -> bool {
    // Copies of one kind keep their order in a sorted pile, so they must be drawn if they can differ.
    if is_sorted(game, place) && kinds_are_alike(game, place) {
        return true;
    }
    let copies = table::count(game, place).get();
    let waits = drawn_at_once(game, place).is_some()
        && !game.lent().attendance.may_be_forced
        && copies < 1 << (BITS - 1);
    set_ends(game, place, [0, 0], if waits { copies } else { 0 });
    fix_top(game, place, || named.to_vec());
    waits
}

/// How many copies at the top of a place must have their places, if the others need not.
fn drawn_at_once(game: &View<Now>, place: Int<Now>) -> Option<u32> {
    let Keeper::Pile(at) = piles::keeper_of(game, place)? else { return None };
    game.plan.solving.as_ref()?.drawn_at_once[at.pile.index()]
}

/// Draws the copies at the top of a place that a rule could read.
#[inline(always)]
pub fn fix_top<M: Machine>(game: &View<M>, place: Int<M>, named: impl Fn() -> Vec<f64>) {
    while let Some((game, place, ends)) = ends(game, place)
        && drawn_at_once(game, place).is_some_and(|copies| ends[0] < copies.into())
    {
        fix_next(game, place, ends, false, &named());
    }
}

/// Draws the copy at the top or at the bottom of a place, if that is still open.
#[inline(always)]
pub fn fix_end<M: Machine>(
    game: &View<M>,
    place: Int<M>,
    is_bottom: bool,
    named: impl FnOnce() -> Vec<f64>,
) {
    if let Some((game, place, ends)) =
        ends(game, place).filter(|it| it.2[usize::from(is_bottom)] == 0)
    {
        fix_next(game, place, ends, is_bottom, &named());
    }
}

fn fix_next(
    game: &View<Now>,
    place: Int<Now>,
    mut ends: Ends,
    is_bottom: bool,
    named: &[f64],
) -> Int<Now> {
    let run = run_of(game, place, ends);
    let (drawn, end) = (
        run[piles::draw_unlike(game, &run, named)],
        run[if is_bottom { run.len() - 1 } else { 0 }],
    );
    if drawn.is_not(end).get() {
        table::take(game, drawn, place);
        table::put(game, drawn, place, if is_bottom { end } else { table::previous(game, end) });
    }
    ends[usize::from(is_bottom)] += 1;
    set_ends(game, place, ends, table::count(game, place).get());
    drawn
}

/// Draws from the top down, until the first copy of a kind has its place.
#[inline(always)]
pub fn fix_first_of<M: Machine>(game: &View<M>, place: Int<M>, kind: Int<M>) {
    while let Some((game, place, ends)) = ends(game, place) {
        let first = table::first_of(game, place, kind.get().into());
        if !run_of(game, place, ends).iter().any(|row| row.is(first).get()) {
            return;
        }
        fix_next(game, place, ends, false, &[]);
    }
}

/// A copy is about to leave a place. If it is one of the run, the rest are still in every order alike.
#[inline(always)]
pub fn before_taking<M: Machine>(game: &View<M>, place: Int<M>, row: Int<M>) {
    if let Some((game, place, [above, below])) = ends(game, place) {
        let copies = table::count(game, place).get();
        let at = std::iter::successors(Some(table::next(game, place)), |&it| {
            Some(table::next(game, it))
        });
        let at = at.take_while(|it| it.get() != row.get()).count() as i64;
        set_ends(
            game,
            place,
            [above - i64::from(at < above), below - i64::from(at >= copies - below)],
            copies - 1,
        );
    }
}

/// A copy is about to come into a pile, on top or `under`.
#[inline(always)]
pub fn before_putting<M: Machine>(game: &View<M>, place: Int<M>, under: bool) {
    while let Some((game, place, mut ends)) = ends(game, place) {
        if ends.iter().all(|&end| end < (1 << BITS) - 2) {
            ends[usize::from(under)] += 1;
            return set_ends(game, place, ends, table::count(game, place).get() + 1);
        }
        fix_next(game, place, ends, false, &[]);
    }
}

/// Puts the run of each place into one order of all, and has `rewrite` keep it a run.
pub fn keeping_runs(
    game: &View<Now>,
    places: impl Iterator<Item = Int<Now>>,
    rewrite: impl FnOnce(),
) {
    let open: Vec<_> = places.filter_map(|place| Some((place, ends(game, place)?.2))).collect();
    for &(place, ends) in &open {
        let mut run = run_of(game, place, ends);
        let above = table::previous(game, run[0]);
        run.sort_by_cached_key(|&row| {
            (
                table::kind(game, row).get(),
                super::records::values(game, row).collect::<SmallVec<[_; 4]>>(),
            )
        });
        for &row in run.iter().rev() {
            table::take(game, row, place);
            table::put(game, row, place, above);
        }
    }
    rewrite();
    open.into_iter()
        .for_each(|(place, ends)| set_ends(game, place, ends, table::count(game, place).get()));
}
