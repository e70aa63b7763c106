//! The points inside a deed at which the solver merges ways of rolling that have come to the same.
//!
//! Ten dice then take sixty ways and not sixty million. None of this is ever compiled.

use std::cell::Cell;
use std::hash::Hash;

use sconce_scenario::{Expression, Instruction, Members, Problem, Scenario, Slot, Steps, slot};

use super::language::frame::Frame;
use super::language::{evaluate, sets};
use crate::machine::scratch::{VALUES, deed, list_of};
use crate::machine::*;
use crate::state::*;

/// Marks the start of a list, a loop or an expression.
#[inline(always)]
pub fn begin<M: Machine>(game: &View<M>) -> Span {
    game.oracle().map_or_else(Span::default, |(_, oracle)| oracle.begin_span())
}

/// Inside an expression, which changes nothing: the rest depends only on these `values`.
#[inline(always)]
pub fn on_values<M: Machine, I: IntoIterator<Item = f64>>(
    game: &View<M>,
    span: Span,
    values: impl Fn() -> I,
) {
    if let Some((game, oracle)) = game.oracle() {
        merge(game, (oracle, span), &|description| description.numbers(values()));
    }
}

/// Between two steps or lists: the rest depends on the game, its queue, the `place` that has been
/// reached, and these `values`.
#[inline(always)]
pub fn on_state<M: Machine, I: IntoIterator<Item = f64>>(
    game: &View<M>,
    (span, place): (Span, usize),
    values: impl Fn() -> I,
) {
    if let Some((game, oracle)) = game.oracle() {
        merge(game, (oracle, span), &|description| {
            place.hash(description);
            description.numbers(values());
            describe_state(game, description);
        });
    }
}

fn describe_state(game: &View<Now>, description: &mut Description) {
    let [next, end] = [deed::NEXT_TRIGGER, deed::QUEUED]
        .map(|it| (game.register(it) * (deed::LIST.stride / 4)).get() as usize);
    game.memory().with_list(list_of(deed::LIST), |triggers| {
        (end - next).hash(description);
        let [list, amount] = [deed::LIST, deed::AMOUNT].map(|field| field.offset as usize / 4);
        for trigger in triggers[next..end].chunks(deed::LIST.stride as usize / 4) {
            let is_read = game.plan.lists[trigger[list] as usize].reads[slot::AMOUNT as usize];
            let unread = amount..if is_read { amount } else { amount + 2 };
            description
                .words(trigger[..unread.start].iter().chain(&trigger[unread.end..]).copied());
        }
    });
    describe_game(game, description);
    let values = 2 * game.register(VALUES.top).get() as usize;
    game.memory().with_list(list_of(VALUES.entry), |all| all[..values].hash(description));
}

/// The state, apart from the deed in hand.
pub fn describe_game(game: &View<Now>, description: &mut Description) {
    for column in game.plan.layout.columns().filter(|&column| is_state(column)) {
        description.words(game.memory().words(column));
    }
    game.overflow(None).lock().hash(description);
    game.memory().with_list(COPY_TABLE, |copies| copies.hash(description));
}

#[cold]
fn merge(
    game: &View<Now>,
    (oracle, span): (&dyn Oracle, Span),
    describe: &dyn Fn(&mut Description),
) {
    let describe = |description: &mut Description| {
        describe(description);
        if game.lent().attendance.may_be_forced {
            game.journal().lock().forced.hash(description);
        }
    };
    if !game.has_failed().get() && oracle.has_been_here(span, &describe) {
        stop(game);
    }
}

/// Plays the `let`s from this step on as one, if they roll dice. Returns how many they were.
#[inline(always)]
pub fn roll_together<M: Machine>(
    game: &View<M>,
    (list, at): (&Steps, usize),
    frame: &Frame<M>,
) -> usize {
    let may = |game: &View<Now>| !game.lent().attendance.may_be_forced && !game.has_failed().get();
    match game.oracle() {
        Some((now, oracle))
            if matches!(list.steps[at].instruction, Instruction::Let(..)) && may(now) =>
        {
            oracle.roll_together((list, at), &(game, frame))
        }
        _ => 0,
    }
}

impl<M: Machine> Evaluator for (&View<'_, M>, &Frame<'_, '_, M>) {
    fn scenario(&self) -> &Scenario {
        self.0.scenario
    }

    fn value(&self, expression: &Expression) -> f64 {
        evaluate::value(self.0, expression, self.1).get()
    }

    fn name(&self, slot: Slot, value: f64) {
        self.1.name(slot, value.into());
    }

    fn each_member(&self, members: &Members, visit: &mut dyn FnMut()) {
        let mut once = |_| {
            visit();
            Ok(())
        };
        sets::each_member(self.0, members, self.1, &Cell::new(true.into()), &mut once)
            .expect("it leaves no scope");
    }

    fn copy_sets(&self, into: &mut Bits) {
        let end = self.0.register(VALUES.top).get();
        into.push(end as u64);
        into.extend((0..end).map(|at| self.0.load(VALUES.entry, at.into()).get() as u64));
    }

    fn keep_sets(&self, copied: &[u64]) {
        self.0.set_register(VALUES.top, 0);
        let (_count, values) = copied.split_at(1);
        values.iter().for_each(|&bits| self.0.push(VALUES, (bits as i64).into()));
    }

    fn count_members_aside(&self, work: &mut dyn FnMut()) -> Option<i64> {
        let (game, names) = (self.0.now()?, self.1.values());
        let (members, failure) = game.aside(|| {
            game.restoring(VALUES, work);
            game.own(Notes::MEMBERS_SEEN).get()
        });
        (0..).zip(names).for_each(|(slot, value)| self.name(slot, value));
        failure.is_none().then_some(members)
    }
}

/// A `while` is about to go round again. The solver leaves a way that has become too unlikely to matter.
pub fn before_round<M: Machine>(game: &View<M>, rounds: i64) {
    if let Some((game, oracle)) = game.oracle()
        && !game.has_failed().get()
        && !oracle.follows(rounds)
    {
        stop(game);
    }
}

/// A failure is what stops a deed at once. The solver never reads this one.
pub fn stop(game: &View<Now>) {
    game.fail([], |_, []| Problem::new(""));
}
