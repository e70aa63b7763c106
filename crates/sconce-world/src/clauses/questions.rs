//! The step `ask`: a player may perform an Ordinance at once, inside another deed (M7.7).

use std::collections::BTreeMap;

use sconce_rules::{OrdinanceId, limits};
use sconce_scenario::{Action, Command, Place, Problem, Source, Usable};

use super::arguments::stated;
use super::choices::{self, Pick};
use super::policies::{figures, picks};
use super::{actions, knowing, merging, minds, players};
use crate::machine::scratch::{FOUND, VALUES, deed, turns};
use crate::machine::*;
use crate::state::*;

pub fn ask<M: Machine>(game: &View<M>, seat: Int<M>, ordinance: OrdinanceId) {
    let (open, place) =
        (game.register(deed::QUESTIONS), game.plan.lines.place_of(Usable::Ordinance(ordinance)));
    let action = game.plan.lines.actions[place];
    game.rarely(open.at_least(limits::QUESTION_DEPTH), || {
        game.fail([], move |game, []| {
            let limit = Problem::past_limit("questions inside one another", limits::QUESTION_DEPTH);
            let name = game.scenario.names.ordinance(ordinance);
            Problem::new(format!(
                "`{name}` is asked for again and again, and that is {}",
                limit.cause
            ))
            .fix("give the `ask` an `if`, or the Ordinance a `requires`, that ends it")
        })
    });
    let answer = || {
        let by_script = || {
            game.call_out([seat], move |game, [seat]| {
                answer_as_told(game, seat.into(), ordinance, action).into()
            })
            .is_not(0)
        };
        game.when(!game.and(game.own(Notes::HAS_ANSWERS).is_not(0), by_script), || {
            if game.oracle().is_some_and(|(game, oracle)| {
                answer_as_solved(game, oracle, seat.get().into(), ordinance, action)
            }) {
                return;
            }
            let (pick, has_answer) = answer_by_policy(game, seat, ordinance, place);
            if let Some(game) = game.listener() {
                let seat = seat.get().into();
                // Listening must not change the game, so it cannot fail it either.
                let may_answer = || !choices::legal_ways(game, seat, action).is_empty();
                let is_put = has_answer.get() || game.aside(may_answer).0;
                game.tell_if(is_put.into(), || Event::Asked {
                    player: game.id(seat),
                    ordinance,
                    passes: !has_answer.get(),
                });
            }
            game.when(has_answer, || actions::take(game, seat, pick.deed(game, action)));
        });
    };
    game.when(!game.has_failed() & !game.has_ended() & players::is_present(game, seat), || {
        game.with_register(deed::QUESTIONS, open + 1, || {
            game.with_register(deed::ASKED_FOR, ordinance.0 + 1, || game.restoring(VALUES, answer))
        })
    });
}

/// They take the first line of their policy for it that holds and is legal. Otherwise they pass, if they may.
fn answer_by_policy<M: Machine>(
    game: &View<M>,
    seat: Int<M>,
    ordinance: OrdinanceId,
    place: usize,
) -> (Pick<M>, Flag<M>) {
    let (action, start) = (game.plan.lines.actions[place], game.register(FOUND.top));
    let followed = game.get(Identity::POLICY, seat);
    let by_lines = || {
        picks::forget_pools(game);
        figures::work_out(game, Round::Picks);
        for &policy in &game.plan.lines.followed {
            if let Some(mind) = &game.scenario.policies[policy as usize].mind {
                let question = (place, game.scenario.ordinances[ordinance.index()].procedure.must);
                game.when(followed.is(policy), || minds::answer(game, seat, mind, question));
                continue;
            }
            let lines = game.scenario.policies[policy as usize]
                .picks
                .iter()
                .filter(|line| line.action == Some(action));
            game.when(followed.is(policy), || {
                picks::first_pick(game, seat, lines, |line, pick| {
                    game.book(seat, (Book::Done, line.number.into()), 1);
                    pick.push(game)
                })
            });
        }
    };
    choices::draw(game, seat, || {
        game.with_register(turns::IS_LATER, 1, by_lines);
        game.when(
            game.register(FOUND.top).is(start)
                & game.scenario.ordinances[ordinance.index()].procedure.must,
            || {
                game.call(Family::ListLegal.of(place as u32), &[seat]);
                let is_compelled = game.register(FOUND.top).above(start);
                game.add_to_own(Tally::COMPELLED, is_compelled.count());
                game.tell_if(is_compelled, || Event::Compelled(game.id(seat)));
            },
        );
    })
}

/// The solver answers for a player whom it plays, among their lines unless they are free. Tells whether it has.
fn answer_as_solved(
    game: &View<Now>,
    oracle: &dyn Oracle,
    seat: Int<Now>,
    ordinance: OrdinanceId,
    action: Action<(), ()>,
) -> bool {
    let solved = game
        .plan
        .solving
        .as_ref()
        .and_then(|it| it.side_of(game.id(seat)).map(|side| (side, it.players[side].1)));
    let Some((side, is_free)) = solved else { return false };
    let must = game.scenario.ordinances[ordinance.index()].procedure.must;
    figures::work_out(game, Round::Picks);
    let mut deeds: Vec<_> = picks::allowed(game, seat, Some(action))
        .into_iter()
        .flatten()
        .map(|it| it.deed(game, action))
        .collect();
    if is_free || (must && deeds.is_empty()) {
        deeds = choices::legal_ways(game, seat, action);
    }
    let mut answers: BTreeMap<_, _> =
        deeds.into_iter().map(|deed| (knowing::own_words(game, seat, deed), Some(deed))).collect();
    if !answers.is_empty() {
        knowing::be_asked(game, seat);
    }
    if !must || answers.is_empty() {
        answers.insert("pass".to_owned(), None);
    }
    match if answers.len() > 1 {
        oracle.answer(side, answers.keys().cloned().collect())
    } else {
        Some(0)
    } {
        Some(answer) => answers
            .into_values()
            .nth(answer)
            .flatten()
            .into_iter()
            .for_each(|deed| actions::take(game, seat, deed)),
        None => merging::stop(game),
    }
    true
}

/// Takes the answer that waits for a player, if they have any legal one. Tells whether that has settled it.
fn answer_as_told(
    game: &View<Now>,
    seat: Int<Now>,
    ordinance: OrdinanceId,
    action: Action<(), ()>,
) -> bool {
    let player = game.id(seat);
    let waiting =
        game.journal().lock().forced.answers.iter().position(|answer| answer.player == player);
    let is_needed =
        game.lent().attendance.wants_answers && game.get(Identity::POLICY, seat).get() < 0;
    let legal = if waiting.is_some() || is_needed {
        choices::legal_ways(game, seat, action)
    } else {
        Vec::new()
    };
    let may_pass = !game.scenario.ordinances[ordinance.index()].procedure.must;
    let Some(waiting) = waiting.filter(|_| !legal.is_empty()) else {
        if !legal.is_empty() {
            let answers = legal
                .iter()
                .map(|&deed| stated::words(game, seat, deed))
                .chain(may_pass.then(|| "pass".to_owned()));
            game.journal().lock().question =
                Some(Question { player, ordinance, answers: answers.collect() });
            game.fail_now(Problem::new(""));
        }
        return !legal.is_empty();
    };
    let Answer { text, place, .. } = game.journal().lock().forced.answers.remove(waiting);
    let read = game.scenario.parse_script(&Place::whole(&Source::new("", &*text)));
    let deed = match read.as_ref().ok().and_then(|it| it.first()).map(|it| &it.command) {
        Some(Command::Answer(_, None)) if may_pass => Ok(None),
        Some(Command::Answer(_, None)) => Err("it cannot be passed over".to_owned()),
        Some(Command::Answer(
            _,
            Some((answer @ Action::Use(Usable::Ordinance(id), ..), given)),
        )) if *id == ordinance => {
            let refused = |reason: Reason| {
                format!(
                    "this answer is refused as `{}`",
                    sconce_rules::Keyword::word(reason.refusal)
                )
            };
            stated::deed(game, seat, *answer, given.as_deref()).map(Some).map_err(refused)
        }
        _ => Err("this is no answer to that".to_owned()),
    };
    match deed {
        Ok(deed) => {
            game.tell(|| Event::Asked { player, ordinance, passes: deed.is_none() });
            deed.into_iter().for_each(|deed| actions::take(game, seat, deed));
            true
        }
        Err(why) => {
            let names = &game.scenario.names;
            let cause = format!(
                "{} is asked for `{}`, and {why}",
                names.player(player),
                names.ordinance(ordinance)
            );
            let problem = Problem::new(cause)
                .fix(format!("a legal answer is `{}`", stated::words(game, seat, legal[0])));
            game.journal().lock().forced.wrong_answers.push(Problem { place, ..problem });
            false
        }
    }
}
