//! How a policy chooses an action's arguments (M7.4).

use sconce_scenario::{Argument, Expression, Operator, Slot, is_true, slot};

use super::Using;
use super::several::Pool;
use crate::clauses::dice;
use crate::clauses::language::{evaluate, gathered, sets};
use crate::clauses::luck::Lot;
use crate::machine::scratch::FOUND;
use crate::machine::*;
use crate::state::key_of_choices;

/// One of so many choices, each as likely. No lot is drawn if there is only one.
pub fn draw<M: Machine>(game: &View<M>, seat: Int<M>, count: Int<M>) -> Int<M> {
    let by_lot = || {
        dice::choose(
            game,
            Lot::next(game, Some(seat), key_of_choices()),
            count.within(2, u32::MAX.into()),
        )
    };
    game.either(count.above(1), by_lot, || 0.into())
}

/// Keeps on [`FOUND`], from `start` on, only those that share the highest score so far.
pub struct Ranking<'a, M: Machine + 'a> {
    start: Int<M>,
    best: Variable<'a, M, Real<M>>,
}

impl<'a, M: Machine> Ranking<'a, M> {
    pub fn new(game: &View<'a, M>) -> Self {
        Self { start: game.register(FOUND.top), best: game.variable_of(Real::from(0.0)) }
    }

    /// Whether one with this score is to be pushed.
    pub fn admits(&self, game: &View<M>, score: Real<M>) -> Flag<M> {
        let top = game.register(FOUND.top);
        let is_higher =
            score.exists() & (top.is(self.start) | Operator::More.holds_of(score, self.best.get()));
        self.best.set(is_higher.select(score, self.best.get()));
        game.set_register(FOUND.top, is_higher.select(self.start, top));
        Operator::Equal.holds_of(score, self.best.get())
    }
}

/// Records each argument as the line gives it. It skips the line unless the action is then legal.
pub fn choose<M: Machine>(using: &Using<M>, game: &View<M>) -> Flow {
    for (at, argument) in using.given.0.iter().enumerate() {
        match argument {
            Argument::Given(given, kind) => {
                game.require(using.accept(game, at, using.work_out(game, given, at), *kind))?
            }
            Argument::Chosen { score, filter } if using.procedure.takes[at].count.is_some() => {
                choose_several(using, game, at, [score.as_ref(), filter.as_ref()])?
            }
            Argument::Chosen { score, filter } => {
                choose_one(using, game, at, [score.as_ref(), filter.as_ref()])?
            }
        }
    }
    match using.given.0.last() {
        Some(Argument::Chosen { .. }) => Ok(()),
        _ => game.require(using.meets_requirement(game)),
    }
}

fn passes<M: Machine>(
    using: &Using<M>,
    game: &View<M>,
    at: usize,
    filter: Option<&Expression>,
) -> Flag<M> {
    filter.map_or(true.into(), |filter| is_true(using.work_out(game, filter, at + 1)))
}

fn choose_one<M: Machine>(
    using: &Using<M>,
    game: &View<M>,
    at: usize,
    [score, filter]: [Option<&Expression>; 2],
) -> Flow {
    let (parameter, ranking) = (&using.procedure.takes[at], Ranking::new(game));
    let is_read = score.or(filter).is_some()
        || using.procedure.requires.is_some()
        || at + 1 < using.procedure.takes.len();
    let fill = || {
        let is_empty = using.push_choices(game, (at, FOUND), &mut |member| {
            if is_read {
                using.set(game, at, member);
            }
            let fits = game.and(passes(using, game, at, filter), || using.can_finish(game, at + 1));
            game.and(fits, || {
                score.map_or(true.into(), |score| {
                    ranking.admits(game, using.work_out(game, score, at + 1))
                })
            })
        });
        game.when(is_empty & parameter.is_optional, || {
            using.set(game, at, using.nothing(game, at));
            game.when(using.can_finish(game, at + 1), || {
                game.push(FOUND, using.nothing(game, at).bits())
            });
        });
    };
    let count = game.with_pushed(FOUND, fill, |start, end| {
        game.when(end.above(start), || {
            using.set(game, at, sets::found(game, start + draw(game, using.seat, end - start)))
        });
        end - start
    });
    game.require(count.above(0))
}

/// It takes as many as allowed: the first legal set of those that rank highest, with ties drawn by lot.
fn choose_several<M: Machine>(
    using: &Using<M>,
    game: &View<M>,
    at: usize,
    [score, filter]: [Option<&Expression>; 2],
) -> Flow {
    let (parameter, is_found) = (&using.procedure.takes[at], game.variable_of(Flag::from(false)));
    let mut try_with = |set: Real<M>| {
        using.set(game, at, set);
        is_found.set(using.can_finish(game, at + 1));
        game.leave_if(is_found.get(), Exit::Found)
    };
    Pool::with(using, game, at, |all| {
        let pool = ranked(using, game, (at, all), [score, filter]);
        let [least, most] = pool.sizes();
        let lots_matter =
            most.below(pool.size) | using.procedure.requires.is_some() | pool.is_ordered(game);
        game.when(lots_matter, || draw_ties(game, using.seat, pool, most));
        let least = (all.size.is(0) & parameter.is_optional).pick(0, least);
        game.repeat(0, most + 1 - least, |fewer| {
            pool.each_set_of(game, most - fewer, &mut try_with)
        })
    });
    game.require(is_found.get())
}

/// The members that pass the filter, from the highest score down. The notes are their scores.
fn ranked<'p, M: Machine>(
    using: &Using<M>,
    game: &View<M>,
    (at, mut pool): (usize, Pool<'p, M>),
    [score, filter]: [Option<&Expression>; 2],
) -> Pool<'p, M> {
    let kept = game.variable(0);
    game.repeat(0, pool.size, |place| {
        let (member, end) = (pool.member(game, place), kept.get());
        let of_member = |expression| {
            let frame = using.frame(game, using.given.1.max(slot::FIRST_FREE + 1 + at as Slot), at);
            frame.name(slot::FIRST_FREE + at as Slot, member);
            evaluate::value(game, expression, &frame)
        };
        game.attempt(|| {
            game.require(filter.map_or(true.into(), |filter| is_true(of_member(filter))))?;
            let (score, place) = (score.map_or(0.0.into(), of_member), game.variable(end));
            game.require(score.exists())?;
            let is_higher =
                || Operator::More.holds_of(score, pool.notes.get(game, place.get() - 1));
            game.repeat_while(
                || game.and(place.get().above(0), is_higher),
                || place.set(place.get() - 1),
            );
            pool.members.insert(game, [place.get(), end], member);
            pool.notes.insert(game, [place.get(), end], score);
            kept.set(end + 1);
            Ok(())
        })
    });
    pool.size = kept.get();
    pool
}

/// Fills each of the first places of a [`ranked`] pool by lot, from those who tie for it.
fn draw_ties<M: Machine>(game: &View<M>, seat: Int<M>, pool: Pool<M>, places: Int<M>) {
    let end_of_tie = game.variable(0);
    game.repeat(0, places, |place| {
        let score = pool.notes.get(game, place);
        end_of_tie.set(end_of_tie.get().max(place + 1));
        let is_tied = || Operator::Equal.holds_of(pool.notes.get(game, end_of_tie.get()), score);
        game.repeat_while(
            || game.and(end_of_tie.get().below(pool.size), is_tied),
            || end_of_tie.set(end_of_tie.get() + 1),
        );
        let drawn = place + draw(game, seat, end_of_tie.get() - place);
        let [first, other] = [place, drawn].map(|place| pool.members.get(game, place));
        pool.members.set(game, place, other);
        pool.members.set(game, drawn, first);
    })
}

/// Whether the recorded arguments, which are legal, are among those that the line could choose.
pub fn allows(using: &Using<Now>, game: &View<Now>) -> bool {
    let words = |using: &Using<Now>, at| super::stated::argument(using, game, at, &|_| None);
    let trial = Using { record: super::new_record(game, using.procedure), ..*using };
    using.given.0.iter().enumerate().all(|(at, argument)| {
        let (value, is_set) = (using.value(game, at), using.procedure.takes[at].count.is_some());
        let is_allowed = match argument {
            Argument::Given(given, kind) => {
                trial.accept(game, at, trial.work_out(game, given, at), *kind).get()
                    && words(&trial, at) == words(using, at)
            }
            Argument::Chosen { filter, .. } => {
                let members =
                    if is_set { gathered::members(game, value.get()) } else { vec![value.get()] };
                let is_left_out =
                    using.procedure.takes[at].is_optional && !using.has_members(game, at).get();
                let mut each =
                    members.into_iter().inspect(|&member| trial.set(game, at, member.into()));
                is_left_out || each.all(|_| passes(&trial, game, at, filter.as_ref()).get())
            }
        };
        trial.set(game, at, value);
        is_allowed
    })
}
