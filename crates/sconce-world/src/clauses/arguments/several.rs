//! Arguments that are themselves sets (M7.1).

use sconce_scenario::{Operator, Type, named};

use super::Using;
use crate::clauses::copies::table;
use crate::clauses::language::{gathered, sets};
use crate::clauses::rooms;
use crate::machine::scratch::{CHOICES, FOUND};
use crate::machine::*;

/// Values that lie side by side among the [`CHOICES`], one for each member of a pool.
#[derive(Clone, Copy)]
pub struct Values<M>(Int<M>);

impl<M: Machine> Values<M> {
    pub fn get(self, game: &View<M>, place: Int<M>) -> Real<M> {
        game.load(CHOICES.entry, self.0 + place).as_bits_of_real()
    }

    pub fn set(self, game: &View<M>, place: Int<M>, value: Real<M>) {
        game.store(CHOICES.entry, self.0 + place, value.bits());
    }

    /// Puts a value at a place. Those from there up to the `end` move on by one.
    pub fn insert(self, game: &View<M>, [place, end]: [Int<M>; 2], value: Real<M>) {
        game.repeat(0, end - place, |moved| {
            self.set(game, end - moved, self.get(game, end - moved - 1))
        });
        self.set(game, place, value);
    }
}

/// The members that an argument is drawn from.
#[derive(Clone, Copy)]
pub struct Pool<'p, M> {
    using: Using<'p, M>,
    /// Which argument it is.
    at: usize,
    pub size: Int<M>,
    pub members: Values<M>,
    /// Room for a number about each member.
    pub notes: Values<M>,
}

impl<'p, M: Machine> Pool<'p, M> {
    /// Shows `visit` the pool, in which members that are one choice are together. It may leave by [`Exit::Found`].
    pub fn with(using: &Using<'p, M>, game: &View<M>, at: usize, visit: impl FnOnce(Self) -> Flow) {
        let members = Values(game.register(CHOICES.top));
        let empty = Self { using: *using, at, size: 0.into(), members, notes: members };
        let fill = || {
            using.each_member(game, at, &mut |member| {
                let size = game.register(CHOICES.top) - members.0;
                let place = Self { size, ..empty }.place_for(game, member);
                game.push(CHOICES, 0.into());
                members.insert(game, [place, size], member);
                game.leave_if(!rooms::may_look_at(game, size + 1, None), Exit::Found)
            })
        };
        game.with_pushed(CHOICES, fill, |start, end| {
            let size = end - start;
            game.reserve(CHOICES.entry, end + size);
            game.set_register(CHOICES.top, end + size);
            game.until_found(|| visit(Self { size, notes: Values(end), ..empty }))
        })
    }

    pub fn member(&self, game: &View<M>, place: Int<M>) -> Real<M> {
        let bound = self.using.procedure.takes[self.at].bound;
        gathered::narrowed(game, self.members.get(game, place), bound)
    }

    fn is_alike(&self, game: &View<M>, place: Int<M>, member: Real<M>) -> Flag<M> {
        let may_repeat = self.using.procedure.takes[self.at].may_repeat();
        game.and(may_repeat.into(), || {
            self.using.are_one(game, self.at, [member, self.member(game, place)])
        })
    }

    /// A new member goes after the last that is like it, or else at the end.
    fn place_for(&self, game: &View<M>, member: Real<M>) -> Int<M> {
        let place = game.variable(self.size);
        if self.using.procedure.takes[self.at].may_repeat() {
            game.repeat(0, self.size, |other| {
                place.set(self.is_alike(game, other, member).select(other + 1, place.get()))
            });
        }
        place.get()
    }

    /// The fewest and the most members that a set from this pool can have.
    pub fn sizes(&self) -> [Int<M>; 2] {
        let count = self.using.procedure.takes[self.at].count.as_ref().expect("it is a set");
        [(*count.start()).into(), self.size.min(*count.end())]
    }

    /// Whether each order of the same members is a choice of its own (M7.2).
    pub fn is_ordered(&self, game: &View<M>) -> bool {
        game.plan.ordered_sets.contains(&(self.using.usable, self.at))
    }

    /// While sets are gone through, the notes hold the places of the members that are taken.
    fn taken(&self, game: &View<M>, nth: Int<M>) -> Int<M> {
        self.notes.get(game, nth).bits()
    }

    fn take(&self, game: &View<M>, nth: Int<M>, place: Int<M>) {
        self.notes.set(game, nth, place.as_bits_of_real());
    }

    /// Shows `visit` each different set that the argument can be, the smallest first.
    pub fn each_set(&self, game: &View<M>, visit: sets::Visit<M>) -> Flow {
        let [least, most] = self.sizes();
        game.repeat(least, most + 1, |size| self.each_set_of(game, size, visit))
    }

    /// The same for the sets of one size, from that of the first members on.
    pub fn each_set_of(&self, game: &View<M>, size: Int<M>, visit: sets::Visit<M>) -> Flow {
        let (taken, take) = (|nth| self.taken(game, nth), |nth, place| self.take(game, nth, place));
        let (moving, has_moved) = (game.variable(0), game.variable_of(Flag::from(true)));
        let next = game.variable(0);
        game.repeat_while(
            || has_moved.get(),
            || {
                let (first, place) = (moving.get(), next.get());
                game.repeat(first, size, |nth| take(nth, place + nth - first));
                self.each_order(game, size, visit)?;
                // The last that can do so moves on to a member of another kind, and the rest follow it.
                moving.set(size - 1);
                has_moved.set(false);
                let try_next = || {
                    let (nth, from) = (moving.get(), taken(moving.get()));
                    next.set(from + 1);
                    take(nth, from + 1);
                    game.when_else(
                        (from + size - nth).at_least(self.size),
                        || moving.set(nth - 1),
                        || has_moved.set(!self.is_alike(game, from, self.member(game, from + 1))),
                    )
                };
                game.repeat_while(|| moving.get().at_least(0) & !has_moved.get(), try_next);
                Ok(())
            },
        )
    }

    /// Shows `visit` the members that are taken, in each order that is a choice. They end as they began.
    fn each_order(&self, game: &View<M>, size: Int<M>, visit: sets::Visit<M>) -> Flow {
        let mut show = || {
            game.leave_if(!rooms::may_look_at(game, size * 10 + 10, None), Exit::Found)?;
            let push = |nth| game.push(FOUND, self.members.get(game, self.taken(game, nth)).bits());
            visit(gathered::gather(game, |_| game.repeat(0, size, push)))
        };
        if !self.is_ordered(game) {
            return show();
        }
        let goes_on = game.variable_of(Flag::from(true));
        game.repeat_while(
            || goes_on.get(),
            || show().map(|()| goes_on.set(self.take_next_order(game, size))),
        )
    }

    /// Puts those that are taken in the order that a dictionary has next, and tells whether there is one.
    fn take_next_order(&self, game: &View<M>, size: Int<M>) -> Flag<M> {
        let precedes = |one: Int<M>, other: Int<M>| {
            let [one, other] = [one, other].map(|nth| self.taken(game, nth));
            game.and(one.below(other), || !self.is_alike(game, one, self.member(game, other)))
        };
        let swap = |one: Int<M>, other: Int<M>| {
            let places = [one, other].map(|nth| self.taken(game, nth));
            self.take(game, one, places[1]);
            self.take(game, other, places[0]);
        };
        let (tail, last) = (game.variable((size - 1).max(0)), game.variable(size - 1));
        let falls = || !precedes(tail.get() - 1, tail.get());
        game.repeat_while(|| game.and(tail.get().above(0), falls), || tail.set(tail.get() - 1));
        let tail = tail.get();
        game.when(tail.above(0), || {
            game.repeat_while(|| !precedes(tail - 1, last.get()), || last.set(last.get() - 1));
            swap(tail - 1, last.get());
        });
        game.repeat(0, (size - tail) / 2, |done| swap(tail + done, size - 1 - done));
        tail.above(0)
    }

    /// Takes out the first member that is `wanted`. It has no value if there is none.
    fn remove(&self, game: &View<M>, is_wanted: impl Fn(Real<M>) -> Flag<M>) -> Real<M> {
        let found = game.variable_of(Real::from(f64::NAN));
        game.until_found(|| {
            game.repeat(0, self.size, |place| {
                let member = self.members.get(game, place);
                game.when(game.and(member.exists(), || is_wanted(member)), || {
                    found.set(member);
                    self.members.set(game, place, f64::NAN.into());
                    Err(Exit::Found)
                })
            })
        });
        found.get()
    }
}

/// Takes a set as an argument, if it has a right size and each of its members is another of the pool's.
pub fn accept<M: Machine>(
    using: &Using<M>,
    game: &View<M>,
    at: usize,
    set: Real<M>,
    kind: Type,
) -> Flag<M> {
    let (parameter, is_taken) = (&using.procedure.takes[at], game.variable_of(Flag::from(true)));
    let is_kind = parameter.member == Type::Copy && kind != Type::set_of(Type::Copy);
    let wanted = named(set);
    let count = game.either(wanted.at_least(0), || gathered::count(game, wanted), || 0.into());
    Pool::with(using, game, at, |pool| {
        let members = gathered::gather(game, |_| {
            game.repeat(0, count, |nth| {
                let wanted = gathered::member(game, wanted, nth);
                let member = pool.remove(game, |member| {
                    let member =
                        if is_kind { table::kind_of(named(member)).over(1) } else { member };
                    Operator::Equal.holds_of(member, wanted)
                });
                is_taken.set(is_taken.get() & member.exists());
                game.push(FOUND, member.bits());
            })
        });
        using.set(game, at, members);
        let ([least, most], is_left_out) = (pool.sizes(), pool.size.is(0) & parameter.is_optional);
        let fits = set.exists() & count.at_least(least) & !count.above(most);
        is_taken.set(is_taken.get() & (is_left_out | fits));
        Ok(())
    });
    is_taken.get()
}
