//! How a policy chooses an action's arguments (M7.4).

use sconce_scenario::{Argument, Expression, Operator, is_true};

use super::{Using, several};
use crate::clauses::dice;
use crate::clauses::language::{gathered, sets};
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
    let (parameter, pool) = (&using.procedure.takes[at], several::pool(using, game, at));
    let sizes = parameter.count.clone().expect("it is a set");
    let scored = pool.iter().filter_map(|&member| {
        using.set(game, at, member);
        let score = passes(using, game, at, filter)
            .get()
            .then(|| score.map_or(0.0, |it| using.work_out(game, it, at + 1).get()))?;
        (!score.is_nan()).then_some((member, score))
    });
    let mut scored: Vec<_> = scored.collect();
    scored.sort_by(|a, b| b.1.total_cmp(&a.1));
    let most = scored.len().min(*sizes.end() as usize);
    for place in 0..if most < scored.len() || using.procedure.requires.is_some() { most } else { 0 }
    {
        let tied = scored[place..]
            .iter()
            .take_while(|other| Operator::Equal.apply(other.1, scored[place].1) == 1.0)
            .count();
        scored.swap(place, place + draw(game, using.seat, tied.into()).get() as usize);
    }
    let (ranked, mut is_found) = (Vec::from_iter(scored.iter().map(|it| it.0)), false);
    let mut try_with = |set: Real<M>| {
        using.set(game, at, set);
        is_found = using.can_finish(game, at + 1).get();
        game.leave_if(is_found.into(), Exit::Found)
    };
    game.until_found(|| match pool.is_empty() && parameter.is_optional {
        true => try_with(gathered::gather(game, |_| {})),
        false => (*sizes.start() as usize..=most).rev().try_for_each(|size| {
            several::each_of_size(
                using,
                game,
                (at, size),
                (&ranked, &mut Vec::new()),
                &mut try_with,
            )
        }),
    });
    game.require(is_found.into())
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
