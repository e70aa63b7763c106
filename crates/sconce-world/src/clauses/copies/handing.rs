//! The one way in which copies are made, moved and destroyed, whether or not they are told apart.

use sconce_scenario::{ThingKind, Type};

use super::table::{self, layout};
use super::unordered;
use crate::clauses::counts::{self, Holder};
use crate::clauses::{stats, things};
use crate::machine::*;
use crate::state::*;

/// Where copies come from and go. Without `from` they are made, and without `to` destroyed.
#[derive(Clone, Copy)]
pub struct Way<M> {
    pub from: Option<Holder<M>>,
    pub to: Option<Holder<M>>,
    /// They go to the bottom of a pile, and not on top.
    pub under: bool,
}

impl<M: Machine> Way<M> {
    pub fn to(seat: Int<M>) -> Self {
        Self { from: None, to: Some(Keeper::Player(seat)), under: false }
    }

    pub fn from(seat: Int<M>) -> Self {
        Self { from: Some(Keeper::Player(seat)), to: None, under: false }
    }

    /// Hands over so many copies of a thing, which are there to be had and have room. Those that have been
    /// held longest go first (M6.3). `prepare` is shown each that is made and told apart, before it arrives.
    pub fn hand(self, game: &View<M>, thing: Int<M>, copies: Int<M>, prepare: &dyn Fn(Int<M>)) {
        let one_by_one = || {
            game.until_done(|| {
                game.repeat(0, copies, |_| {
                    let row = match self.from {
                        Some(from) => {
                            unordered::fix_first_of(game, table::place_of(game, from), thing);
                            table::first_of(game, table::place_of(game, from), thing)
                        }
                        None => table::make(game, thing),
                    };
                    if self.from.is_none() {
                        prepare(row);
                    }
                    self.hand_copy(game, row);
                    game.leave_if(game.has_failed(), Exit::Done)
                })
            })
        };
        let by_count = || {
            count(game, self.from, thing, -copies);
            count(game, self.to, thing, copies);
        };
        match table::is_kept(game) {
            true => {
                game.when_else(things::is(game, thing, ThingKind::Talisman), one_by_one, by_count)
            }
            false => by_count(),
        }
    }

    /// Hands over the copy in this row, which is where it comes from.
    pub fn hand_copy(self, game: &View<M>, row: Int<M>) {
        let kind = table::kind(game, row);
        if let Some(from) = self.from {
            count(game, self.from, kind, (-1).into());
            unordered::before_taking(game, table::place_of(game, from), row);
            table::take(game, row, table::place_of(game, from));
        }
        let Some(to) = self.to else { return destroy(game, row) };
        let place = table::place_of(game, to);
        unordered::before_putting(game, place, self.under);
        let above = match to {
            Keeper::Pile(_) if self.under => table::previous(game, place),
            Keeper::Pile(_) => place,
            Keeper::Player(_) | Keeper::Room(_) => last_up_to(game, place, kind),
        };
        table::put(game, row, place, above);
        unordered::after_putting(game, place);
        count(game, self.to, kind, 1.into());
    }
}

/// What is held or lies in a room goes by kind, and within a kind by how long it has been there (M6.3).
pub fn last_up_to<M: Machine>(game: &View<M>, place: Int<M>, kind: Int<M>) -> Int<M> {
    let at = game.variable(table::previous(game, place));
    game.repeat_while(
        || game.and(at.get().is_not(place), || table::kind(game, at.get()).above(kind)),
        || at.set(table::previous(game, at.get())),
    );
    at.get().within(0, (1 << 26) - 1)
}

/// Copies in a pile give no traits or triggers, and raise no event.
fn count<M: Machine>(game: &View<M>, holder: Option<Holder<M>>, thing: Int<M>, change: Int<M>) {
    match holder {
        Some(Keeper::Player(seat)) if change.range()[0] < 0 => {
            things::lose(game, seat, thing, -change)
        }
        Some(Keeper::Player(seat)) => things::gain(game, seat, thing, change),
        Some(Keeper::Room(room)) => {
            counts::set_lying(game, room, thing, counts::lying(game, room, thing) + change)
        }
        Some(Keeper::Pile(_)) | None => {}
    }
}

/// A stat that held it is `none` (M6.2). A name that stands for it can still be read.
fn destroy<M: Machine>(game: &View<M>, row: Int<M>) {
    table::put(game, row, DESTROYED.into(), DESTROYED.into());
    if game.plan.holds_copies && !game.plan.forgets_late {
        game.call_out([], forget_destroyed);
    }
}

fn forget_destroyed(game: &View<Now>, []: [i64; 0]) -> i64 {
    stats::change_each(game, Type::Copy, &mut |it| table::unless_destroyed(game, it.into()).get());
    0
}

/// A period has opened, so no name still stands for a copy that has been destroyed.
pub fn reuse_destroyed<M: Machine>(game: &View<M>) {
    game.rarely(table::count(game, DESTROYED.into()).above(0), || {
        if game.plan.forgets_late {
            game.call_out([], forget_destroyed);
        }
        table::each(game, DESTROYED.into(), |row| {
            table::take(game, row, DESTROYED.into());
            table::put(game, row, FREE.into(), FREE.into());
        })
    });
}

/// Destroys all that a player holds or has in a pile, with no event.
pub fn remove_all_of(game: &View<Now>, seat: Int<Now>) {
    let first = table::place_of(game, Keeper::Player(seat));
    game.repeat(first, first + layout(game).for_each_seat, |place| {
        table::each(game, place, |row| {
            table::take(game, row, place);
            destroy(game, row);
        })
    });
}
