//! Players whose policy has no lines. They choose among all their legal actions, by lot or by a search.

use sconce_scenario::{Action, Mind};

use super::actions::{self, Deed};
use super::arguments::chosen;
use super::choices::Pick;
use super::{counts, hooks, players};
use crate::machine::scratch::{FOUND, PLAYOUT, playout};
use crate::machine::*;
use crate::state::*;

/// A player does no more business than this in a period, however often they could.
const MOST_BUSINESS: i32 = 50;

/// The searching players learn that play has come to a point from which it can be played again.
pub fn begin_stage<M: Machine>(game: &View<M>, stage: Stage) {
    if game.plan.minds.watches(&stage) {
        game.when(game.register(PLAYOUT).is(0), || {
            game.consult([], move |game, []| {
                (game.lent().dispatch.thinker.begin_stage)(game, stage.clone());
                0
            });
        });
    }
}

/// Whether what happens is noted. In the tree it matters only for what it tells of secrets.
fn is_attended<M: Machine>(game: &View<M>) -> Flag<M> {
    let last = if game.plan.minds.has_secrets { playout::IN_TREE } else { playout::REPLAYING };
    game.register(PLAYOUT).at_most(last)
}

/// They see every action that is taken (M11.2).
pub fn show_action<M: Machine>(game: &View<M>, seat: Int<M>, deed: Deed<M>) {
    if game.plan.minds.observes {
        let (action, Pick { object, amount, record, .. }) = (deed.action, Pick::of(0, deed));
        game.when(is_attended(game), || {
            game.consult([seat, object, amount, record], move |game, parts| {
                let [seat, parts @ ..] = parts.map(Int::from);
                (game.lent().dispatch.thinker.observe)(game, Sight::Action(seat, action, parts));
                0
            });
        });
    }
}

/// And they hear what is said to all, or to them. `words` is a digest of it.
pub fn show_words<M: Machine>(
    game: &View<M>,
    is_to_all: bool,
    to_and_words: impl FnOnce() -> [Int<M>; 2],
) {
    if game.plan.minds.observes {
        game.when(is_attended(game), || {
            game.consult(to_and_words(), move |game, [to, words]| {
                if is_to_all || to >= 0 {
                    let sight = Sight::Words((!is_to_all).then_some(to.into()), words as u64);
                    (game.lent().dispatch.thinker.observe)(game, sight);
                }
                0
            });
        });
    }
}

/// Chooses one of the picks that lie on [`FOUND`] from `start` on, or passes. Only the chosen one stays there.
fn decide<M: Machine>(
    game: &View<M>,
    seat: Int<M>,
    (kind, start): (Decision, Int<M>),
    may_pass: Flag<M>,
) {
    let count = (game.register(FOUND.top) - start) / Pick::<M>::SIZE;
    let choices = count + may_pass.count();
    if game.plan.minds.has_searchers {
        let looked_at =
            game.plan.lines.picked.len() + game.plan.minds.business.len() + game.plan.players();
        game.set_register(playout::WORK, game.register(playout::WORK) + count + looked_at);
    }
    let think = || {
        game.call_out(
            [seat, start, count, may_pass.count()],
            move |game, [seat, start, count, may_pass]| {
                let choices = Choices {
                    kind,
                    seat: seat.into(),
                    start,
                    count: count as usize,
                    may_pass: may_pass != 0,
                };
                (game.lent().dispatch.thinker.decide)(game, choices)
                    .map_or(-1, |chosen| chosen as i64)
            },
        )
    };
    let is_thought = choices.above(1)
        & game.register(PLAYOUT).is_not(playout::BY_LOT)
        & (game.plan.minds.has_searchers || game.plan.minds.has_people);
    let thought = game.either(is_thought, think, || NOBODY.into());
    let chosen = game.either(thought.at_least(0), || thought, || chosen::draw(game, seat, choices));
    let kept = game.either(
        chosen.below(count),
        || {
            let pick = Pick::found(game, start + chosen * Pick::<M>::SIZE);
            game.set_register(FOUND.top, start);
            pick.push(game);
            start + Pick::<M>::SIZE
        },
        || start,
    );
    game.set_register(FOUND.top, kept);
}

/// Pushes a player's pick on [`FOUND`], unless they pass. They cannot while an action that they `must` take is legal.
pub fn pick<M: Machine>(game: &View<M>, seat: Int<M>, mind: &Mind) {
    let (lines, start, may_pass) =
        (&game.plan.lines, game.register(FOUND.top), game.variable_of(Flag::from(true)));
    for &place in lines.picked.iter().filter(|&&place| mind.allows(lines.actions[place as usize])) {
        let before = game.register(FOUND.top);
        game.call(Family::ListLegal.of(place), &[seat]);
        if lines.compulsory.contains(&place) {
            may_pass.set(may_pass.get() & game.register(FOUND.top).is(before));
        }
    }
    decide(game, seat, (Decision::Pick, start), may_pass.get());
}

/// The same for their answer to a question about the action at this place.
pub fn answer<M: Machine>(game: &View<M>, seat: Int<M>, mind: &Mind, (place, must): (usize, bool)) {
    if mind.allows(game.plan.lines.actions[place]) {
        let start = game.register(FOUND.top);
        game.call(Family::ListLegal.of(place as u32), &[seat]);
        decide(game, seat, (Decision::Answer, start), (!must).into());
    }
}

/// They do one piece of business after another, until they pass. They vote once on a proposal.
pub fn do_business<M: Machine>(game: &View<M>, seat: Int<M>, mind: &Mind) {
    let all = || (0_usize..).zip(&game.plan.minds.business).filter(|it| mind.allows(*it.1));
    let list = || {
        let start = game.register(FOUND.top);
        for (place, &action) in all() {
            let is_new = if let Action::Vote(it, _) = action {
                counts::mark(game, Some(seat), Mark::Voted(it)).is(0)
            } else {
                true.into()
            };
            let deed = Deed::new(action);
            game.when(game.and(is_new, || actions::refusals(game, seat, deed).is_empty()), || {
                Pick::of(place, deed).push(game)
            });
        }
        decide(game, seat, (Decision::Business, start), true.into());
    };
    game.until_done(|| {
        game.repeat(0, MOST_BUSINESS, |_| {
            game.leave_if(
                game.is_over()
                    | !players::is_present(game, seat)
                    | game.own(Progress::TURN_IS_OVER).is_not(0),
                Exit::Done,
            )?;
            let chosen = game.with_pushed(FOUND, list, |start, end| {
                game.either(end.above(start), || game.load(FOUND.entry, start), || NOBODY.into())
            });
            game.leave_if(chosen.below(0), Exit::Done)?;
            all().for_each(|(place, &action)| {
                game.when(chosen.is(place), || actions::take(game, seat, Deed::new(action)))
            });
            hooks::finish_deed(game);
            Ok(())
        })
    });
}
