//! The copy that an action uses, and the arguments that it takes (M6.5, M7).

pub mod chosen;
mod several;
pub mod stated;

use std::cell::Cell;

use sconce_rules::limits;
use sconce_scenario::{
    Argument, Expression, NONE, Operator, Owner, Parameter, Procedure, Slot, ThingKind, Type,
    Usable, named, slot,
};
use smallvec::SmallVec;

use self::several::Pool;
use super::copies::{piles, table};
use super::hooks::Names;
use super::language::evaluate;
use super::language::frame::Frame;
use super::language::{gathered, sets};
use super::usage;
use crate::machine::scratch::{CHOICES, Stack, VALUES};
use crate::machine::*;
use crate::state::*;

/// What is known of a deed's arguments.
#[derive(Clone, Copy)]
pub enum Arguments<M> {
    /// They are yet to be chosen, and the deed is legal if any will do.
    Any,
    /// Neither they nor the action's `requires` are to be judged yet.
    Unread,
    /// Their place among the [`VALUES`].
    At(Int<M>),
}

/// A `use` or a `perform`, whose arguments are being chosen or judged, first to last.
#[derive(Clone, Copy)]
pub struct Using<'p, M> {
    pub seat: Int<M>,
    pub usable: Usable,
    pub procedure: &'p Procedure,
    pub names: Names<M>,
    pub record: Int<M>,
    /// How a policy's line or a statement gives them, if one does, and the slots that its expressions need.
    pub given: (&'p [Argument], Slot),
}

/// Makes room among the [`VALUES`] for the arguments of one action.
pub fn new_record<M: Machine>(game: &View<M>, procedure: &Procedure) -> Int<M> {
    if procedure.takes.is_empty() {
        return 0.into();
    }
    let record = game.register(VALUES.top);
    game.reserve(VALUES.entry, record + procedure.takes.len());
    game.set_register(VALUES.top, record + procedure.takes.len());
    record
}

/// The places from which a player can use copies: what they hold, and then their usable piles.
pub fn places_at_hand<'a, M: Machine>(
    game: &View<'a, M>,
    seat: Int<M>,
) -> impl Iterator<Item = Int<M>> + use<'a, M> {
    let (game, usable) = (*game, game.scenario.piles_of(Owner::Player).filter(|it| it.1.is_usable));
    [table::place_of(&game, Keeper::Player(seat))]
        .into_iter()
        .chain(usable.map(move |it| piles::place_of(&game, it.0, seat)))
}

/// Whether using this has a `this`.
pub fn has_copy<M: Machine>(game: &View<M>, usable: Usable) -> bool {
    matches!(usable, Usable::Thing(id) if table::is_kept(game) && game.scenario.thing(id).kind == ThingKind::Talisman)
}

impl<'p, M: Machine> Using<'p, M> {
    pub fn new(
        game: &View<'p, M>,
        seat: Int<M>,
        usable: Usable,
        names: Names<M>,
        record: Int<M>,
    ) -> Self {
        let names = Names { copies: usage::copies(game, seat, usable), ..names };
        Self {
            seat,
            usable,
            procedure: game.scenario.procedure(usable),
            names,
            record,
            given: (&[], 0),
        }
    }

    pub fn value(&self, game: &View<M>, at: usize) -> Real<M> {
        let (parameter, value) = (
            &self.procedure.takes[at],
            game.load(VALUES.entry, self.record + at).as_bits_of_real(),
        );
        gathered::narrowed(
            game,
            value,
            if parameter.count.is_some() { Some(u32::MAX.into()) } else { parameter.bound },
        )
    }

    pub fn values(&self, game: &View<M>) -> SmallVec<[Real<M>; limits::ARGUMENTS]> {
        (0..self.procedure.takes.len()).map(|at| self.value(game, at)).collect()
    }

    pub fn shown(&self, game: &View<M>) -> Vec<Shown> {
        let all = self.values(game).into_iter().zip(&self.procedure.takes);
        all.filter_map(|(value, it)| Some(Shown::of(game.now()?, value.get(), it.kind()))).collect()
    }

    fn set(&self, game: &View<M>, at: usize, value: Real<M>) {
        game.store(VALUES.entry, self.record + at, value.bits());
    }

    /// A frame in which the first so many arguments have their names.
    fn frame<'a>(&self, game: &View<'a, M>, slots: Slot, known: usize) -> Frame<'a, 'static, M> {
        let frame = Frame::new(
            game,
            Some(self.seat),
            slots.max(slot::FIRST_FREE + known as Slot),
            self.names,
        );
        (0..known).for_each(|at| frame.name(slot::FIRST_FREE + at as Slot, self.value(game, at)));
        frame
    }

    /// The value of one of the expressions that are [given](Self::given).
    fn work_out(&self, game: &View<M>, expression: &Expression, known: usize) -> Real<M> {
        evaluate::value(game, expression, &self.frame(game, self.given.1, known))
    }

    pub fn meets_requirement(&self, game: &View<M>) -> Flag<M> {
        self.procedure.requires.as_ref().map_or(true.into(), |requires| {
            evaluate::holds(
                game,
                &requires.expression,
                &self.frame(game, requires.slots, self.procedure.takes.len()),
            )
        })
    }

    /// The first copy at hand with which a test passes, and whether it does (M6.5). If a copy has been
    /// named, no other will do.
    pub fn first_copy(&self, game: &View<M>, test: impl Fn(&Self) -> Flag<M>) -> (Int<M>, Flag<M>) {
        let (Usable::Thing(thing), true) = (self.usable, has_copy(game, self.usable)) else {
            return (NOBODY.into(), test(self));
        };
        let (found, named) = (game.variable(NOBODY), self.names.this);
        game.until_found(|| {
            places_at_hand(game, self.seat).try_for_each(|place| {
                table::each(game, place, |row| {
                    let this = table::value_of(game, row);
                    let fits =
                        table::kind(game, row).is(thing.0) & (named.below(0) | named.is(this));
                    game.when(
                        game.and(fits, || {
                            test(&Self { names: Names { this, ..self.names }, ..*self })
                        }),
                        || {
                            found.set(this);
                            Err(Exit::Found)
                        },
                    )
                })
            })
        });
        (found.get().within(COPY[0], COPY[1]), found.get().at_least(0))
    }

    /// Shows `visit` each member that an argument is drawn from. One that has no value is left out.
    fn each_member(&self, game: &View<M>, at: usize, visit: sets::Visit<M>) {
        let Parameter { set, slots, bound, .. } = &self.procedure.takes[at];
        let frame = self.frame(game, *slots, at);
        sets::until_found(game, set, || {
            sets::each(game, set, &frame, &mut |member| {
                let member = gathered::narrowed(game, member, *bound);
                game.when(member.exists(), || visit(member))
            })
        });
    }

    /// Members that are equal are one choice, and so are copies that are alike (M7.2).
    fn are_one(&self, game: &View<M>, at: usize, [a, b]: [Real<M>; 2]) -> Flag<M> {
        match self.procedure.takes[at].member {
            Type::Copy => table::are_alike(game, [named(a), named(b)]),
            _ => Operator::Equal.holds_of(a, b),
        }
    }

    /// Pushes each different choice for an argument that `keep` wants, which may drop those before. Tells whether the argument's set is empty.
    fn push_choices(
        &self,
        game: &View<M>,
        (at, stack): (usize, Stack),
        keep: &mut dyn FnMut(Real<M>) -> Flag<M>,
    ) -> Flag<M> {
        let (parameter, start) = (&self.procedure.takes[at], game.register(stack.top));
        let (is_empty, last) =
            (game.variable_of(Flag::from(true)), game.variable_of(Real::from(NONE)));
        let is_repeated = |member: Real<M>| {
            if !parameter.may_repeat() {
                return false.into();
            }
            let is_one = |other: Real<M>| {
                self.are_one(game, at, [member, gathered::narrowed(game, other, parameter.bound)])
            };
            // Like members mostly come together, and those that were not wanted are not among the kept.
            let found = game.variable_of(game.and(!is_empty.get(), || is_one(last.get())));
            last.set(member);
            game.when(!found.get(), || {
                game.repeat(start, game.register(stack.top), |other| {
                    let other = || game.load(stack.entry, other).as_bits_of_real();
                    found.set(game.or(found.get(), || is_one(other())))
                })
            });
            found.get()
        };
        let frame = self.frame(game, parameter.slots, at);
        let push_if = game.pusher(stack, sets::most_members(game, &parameter.set));
        let mut consider = |member: Real<M>, is_member: Flag<M>| {
            let member = gathered::narrowed(game, member, parameter.bound);
            let is_member = is_member & member.exists();
            let is_new = game.and(is_member, || !is_repeated(member));
            is_empty.set(is_empty.get() & !is_member);
            push_if(game.and(is_new, || keep(member)), member.bits());
            Ok(())
        };
        sets::each_candidate(game, &parameter.set, &frame, &Cell::new(true.into()), &mut consider)
            .expect("it leaves no scope");
        is_empty.get()
    }

    /// What an optional argument is when its set is empty (M7.1).
    fn nothing(&self, game: &View<M>, at: usize) -> Real<M> {
        match &self.procedure.takes[at] {
            Parameter { count: Some(_), .. } => gathered::gather(game, |_| {}),
            Parameter { member: Type::Number | Type::Flag | Type::Set(_), .. } => f64::NAN.into(),
            _ => NONE.into(),
        }
    }

    fn has_members(&self, game: &View<M>, at: usize) -> Flag<M> {
        let has_any = game.variable_of(Flag::from(false));
        self.each_member(game, at, &mut |_| {
            has_any.set(true);
            Err(Exit::Found)
        });
        has_any.get()
    }

    /// Takes a value of this type as an argument, if it is in the argument's set. A kind stands for its
    /// first copy there (M7.2).
    pub fn accept(&self, game: &View<M>, at: usize, value: Real<M>, kind: Type) -> Flag<M> {
        let parameter = &self.procedure.takes[at];
        if parameter.count.is_some() {
            return several::accept(self, game, at, value, kind);
        }
        let (frame, is_kind) = (
            self.frame(game, parameter.slots, at),
            parameter.member == Type::Copy && kind != Type::Copy,
        );
        let member = match sets::as_place(game, &parameter.set, &frame) {
            Some(place) => {
                let wanted = named(value);
                let find = || match is_kind {
                    true => table::first_of(game, place, wanted),
                    false => table::place(game, table::row_of(wanted))
                        .is(place)
                        .pick(table::row_of(wanted), 0),
                };
                let is_wanted = if is_kind {
                    wanted.is_among(&table::layout(game).kinds)
                } else {
                    wanted.at_least(0)
                };
                let row = game.either(place.at_least(0) & is_wanted, find, || 0.into());
                table::value_of_any(game, row).over(1).only_if(row.above(0))
            }
            None => sets::first(game, &parameter.set, &frame, |member| {
                Operator::Equal.holds_of(
                    if is_kind { table::kind_of(named(member)).over(1) } else { member },
                    value,
                )
            }),
        };
        if !parameter.is_optional {
            self.set(game, at, member);
            return member.exists();
        }
        let is_none = game.and(!member.exists() & (!value.exists() | value.is(NONE)), || {
            !self.has_members(game, at)
        });
        self.set(game, at, is_none.select(self.nothing(game, at), member));
        member.exists() | is_none
    }

    /// The first of the recorded arguments that is not in its set, or [`NOBODY`].
    pub fn first_stray(&self, game: &View<M>) -> Int<M> {
        self.procedure.takes.iter().enumerate().fold(
            NOBODY.into(),
            |first: Int<M>, (at, parameter)| {
                let (value, kind) = (self.value(game, at), parameter.kind());
                let strays = game.and(first.is(NOBODY), || !self.accept(game, at, value, kind));
                self.set(game, at, value);
                strays.pick(at, first)
            },
        )
    }

    /// Whether the arguments from this one on can be chosen so that the action is legal.
    pub fn can_finish(&self, game: &View<M>, at: usize) -> Flag<M> {
        let Some(parameter) = self.procedure.takes.get(at) else {
            return self.meets_requirement(game);
        };
        if let Some(Argument::Given(given, kind)) = self.given.0.get(at) {
            return game.and(self.accept(game, at, self.work_out(game, given, at), *kind), || {
                self.can_finish(game, at + 1)
            });
        }
        let is_found = game.variable_of(Flag::from(false));
        let mut try_with = |value: Real<M>| {
            self.set(game, at, value);
            is_found.set(self.can_finish(game, at + 1));
            game.leave_if(is_found.get(), Exit::Found)
        };
        match parameter.count {
            Some(_) => Pool::with(self, game, at, |pool| pool.each_set(game, &mut try_with)),
            None => self.each_member(game, at, &mut try_with),
        }
        if parameter.is_optional {
            game.when(game.and(!is_found.get(), || !self.has_members(game, at)), || {
                game.until_found(|| try_with(self.nothing(game, at)))
            });
        }
        is_found.get()
    }

    /// Records each legal choice of the arguments from this one on, and shows it to `visit`.
    pub fn each_choice(&self, game: &View<M>, at: usize, visit: &mut dyn FnMut()) {
        let Some(parameter) = self.procedure.takes.get(at) else {
            return game.when(self.meets_requirement(game), visit);
        };
        let mut go_on = |value: Real<M>| {
            self.set(game, at, value);
            self.each_choice(game, at + 1, visit);
            Ok(())
        };
        if parameter.count.is_some() {
            return Pool::with(self, game, at, |pool| {
                pool.each_set(game, &mut go_on)?;
                game.when(pool.size.is(0) & parameter.is_optional, || go_on(self.nothing(game, at)))
            });
        }
        let fill = || {
            let is_empty = self.push_choices(game, (at, CHOICES), &mut |_| true.into());
            game.when(is_empty & parameter.is_optional, || {
                game.push(CHOICES, self.nothing(game, at).bits())
            });
        };
        game.with_pushed(CHOICES, fill, |start, end| {
            game.repeat(start, end, |at| go_on(game.load(CHOICES.entry, at).as_bits_of_real()))
        })
        .expect("it leaves no scope");
    }
}
