//! Turns that players take one by one (M8.2).
//!
//! All that the turns have come to is part of the game's state, so play can stop between any two deeds.

use sconce_rules::{Turns, limits};
use sconce_scenario::{Hook, Setting};

use super::hooks::{self, Names};
use super::language::{hosts, lists};
use super::luck::{Lot, Use};
use super::policies::figures;
use super::statutes::setting;
use super::{counts, minds, players, turns};
use crate::machine::scratch::turns::{IS_LATER, SEAT};
use crate::machine::scratch::{FOUND, VALUES, list_of};
use crate::machine::*;
use crate::state::*;

/// Whether this period's business and picks go by turns.
pub fn applies<M: Machine>(game: &View<M>) -> Flag<M> {
    match game.plan.rounds.takes_turns {
        true => {
            setting(game, Setting::Turns).is(Turns::OneByOne as i32)
                | game.own(Progress::HAS_TURNS).is_not(0)
        }
        false => false.into(),
    }
}

/// Plays what is left of the period's turns.
pub fn play<M: Machine>(game: &View<M>) {
    let go_on = || {
        game.leave_if(game.is_over(), Exit::Done)?;
        minds::begin_stage(game, Stage::Step(Step::OneByOne));
        Ok(())
    };
    game.when(applies(game), || {
        game.until_done(|| go_on().and_then(|()| play_stages(game, go_on)))
    });
}

/// Plays one stage of them, and tells whether more is to come.
pub fn advance<M: Machine>(game: &View<M>) -> Flag<M> {
    minds::begin_stage(game, Stage::Step(Step::OneByOne));
    let goes_on = game.variable_of(Flag::from(false));
    game.until_done(|| {
        play_stages(game, || {
            goes_on.set(true);
            Err(Exit::Done)
        })
    });
    goes_on.get()
}

/// A stage puts the turns in order, or begins one, or makes a pick in it, or ends it. `after_stage` may stop play.
fn play_stages<M: Machine>(game: &View<M>, after_stage: impl Fn() -> Flow) -> Flow {
    let turn = || game.own(Progress::TURN);
    game.when(turn().is(0) & game.own(Progress::HAS_TURNS).is(0), || {
        put_in_order(game);
        game.set_own(Progress::HAS_TURNS, 1);
        after_stage()
    })?;
    let play_turn = || {
        game.when(turn().is(0), || {
            game.call(Family::BeginTurn, &[]);
            after_stage()
        })?;
        game.when(turn().above(0), || {
            let seat = players::seated(game, turn() - 1);
            game.repeat_while(
                || game.and(may_pick(game, seat), || pick(game, seat)),
                &after_stage,
            )?;
            game.call(Family::EndTurn, &[seat]);
            after_stage()
        })
    };
    game.repeat_while(|| (turn() | game.own(Progress::NEXT_TURN)).above(0), play_turn)?;
    game.set_own(Progress::HAS_TURNS, 0);
    Ok(())
}

/// The highest initiative goes first. Ties, and all turns if there is none, follow the setting `order`.
fn put_in_order<M: Machine>(game: &View<M>) {
    let (initiative, is_drawn) = (setting(game, Setting::Initiative), turns::is_drawn(game));
    let has_initiative = initiative.at_least(0);
    let as_listed = || {
        game.repeat(0, game.plan.players(), |later| {
            go_first(game, players::seat_of(game, -later + (game.plan.players() - 1)))
        });
    };
    let fill = || {
        players::each(game, |id| {
            let seat = players::seat_of(game, id);
            game.when(players::is_present(game, seat), || {
                let score = game.either(
                    has_initiative,
                    || hosts::combat_formula(game, seat, initiative, Names::none()),
                    || 0.0.into(),
                );
                let by_lot = is_drawn & game.plan.counts_draws();
                let place = game.either(
                    by_lot,
                    || Lot::new(Use::Order(Round::Picks), seat, 0).bits(game),
                    || id,
                );
                game.push_all(FOUND, [score.bits(), place, seat]);
            })
        })
    };
    let ranked = || {
        game.with_pushed(FOUND, fill, |start, end| {
            game.consult([start, end, is_drawn.count()], rank);
            game.repeat(0, (end - start) / 3, |later| {
                go_first(game, players::seated(game, game.load(FOUND.entry, end - later * 3 - 1)))
            })
        })
    };
    game.set_own(Progress::NEXT_TURN, 0);
    game.when_else(has_initiative | is_drawn, ranked, as_listed);
}

fn go_first<M: Machine>(game: &View<M>, seat: Int<M>) {
    counts::set_mark(game, Some(seat), Mark::NextTurn, game.own(Progress::NEXT_TURN));
    game.set_own(Progress::NEXT_TURN, seat + 1);
}

/// Sorts the initiatives, places and seats that have been pushed. An initiative that has no value is the lowest.
fn rank(game: &View<Now>, [start, end, is_drawn]: [i64; 3]) -> i64 {
    let bits = |[low, high]: [u32; 2]| u64::from(high) << 32 | u64::from(low);
    let score = |turn: &[_; 3]| f64::NEG_INFINITY.max(f64::from_bits(bits(turn[0]))) + 0.0;
    game.memory().with_list(list_of(FOUND.entry), |words| {
        let all = words.as_chunks_mut().0[start as usize..end as usize].as_chunks_mut().0;
        all.sort_by(|a, b| score(b).total_cmp(&score(a)).then(bits(a[1]).cmp(&bits(b[1]))));
        if let Some((_, oracle)) = game.oracle().filter(|_| is_drawn != 0) {
            for tied in all.chunk_by_mut(|a, b| score(a) == score(b)) {
                (0..tied.len()).for_each(|done| {
                    tied.swap(done, done + oracle.choose((tied.len() - done) as u32) as usize)
                });
            }
        }
    });
    0
}

/// `turn_start` is raised for the next player, living or dead, and they do their business.
pub fn begin_turn<M: Machine>(game: &View<M>) {
    let seat = players::seated(game, game.own(Progress::NEXT_TURN) - 1);
    game.set_own(
        Progress::NEXT_TURN,
        counts::mark(game, Some(seat), Mark::NextTurn).min(game.plan.players()),
    );
    counts::set_mark(game, Some(seat), Mark::NextTurn, 0.into());
    game.when(players::is_present(game, seat), || {
        game.set_own(Progress::TURN, seat + 1);
        game.tell(|| Event::TurnBegan(game.id(seat)));
        lists::open_deed_with(game, seat, Hook::TurnStart);
        hooks::finish_deed(game);
        let (policy, policies) = (turns::policy_of(game, seat), &game.plan.lines.with_business);
        game.when(
            turns::is_one_of(game, policy, policies) & game.own(Progress::TURN_IS_OVER).is(0),
            || {
                figures::work_out(game, Round::Business);
                game.call_one_of(Family::BusinessInTurn, policy, policies, &[seat]);
            },
        );
        let is_wanted = game.own(Notes::PAUSE).is(pause::WANTED) & game.plan.rounds.expects_pauses;
        game.rarely(is_wanted & policy.below(0), || game.set_own(Notes::PAUSE, pause::WAITING));
    });
}

#[inline(always)]
pub fn may_pick<M: Machine>(game: &View<M>, seat: Int<M>) -> Flag<M> {
    let (picks, most) = (game.own(Progress::PICKS), setting(game, Setting::Picks));
    let is_free = game.own(Progress::TURN_IS_OVER).is(0) & players::is_present(game, seat);
    game.rarely(is_free & most.is(0) & picks.at_least(limits::USUAL_PICKS), || {
        game.add_to_own(Tally::EXHAUSTED, 1)
    });
    is_free & picks.below(most.is(0).pick(limits::USUAL_PICKS, most))
}

/// The player picks from the game as it now stands, and does it at once. Tells whether they have.
fn pick<M: Machine>(game: &View<M>, seat: Int<M>) -> Flag<M> {
    game.restoring(VALUES, || {
        turns::prepare(game, Round::Picks, 1.into());
        figures::work_out(game, Round::Picks);
        let has_pick = game.with_register(IS_LATER, game.own(Progress::PICKS).min(1), || {
            turns::choose(game, seat, 0.into())
        });
        game.when(has_pick, || {
            count_pick(game, seat);
            game.store(SEAT, 0.into(), seat);
            turns::carry_out(game, 0.into(), true.into());
        });
        has_pick
    })
}

/// An action in one's own turn is a pick, whoever orders it. The solver has no use for the default bound.
pub fn count_pick<M: Machine>(game: &View<M>, seat: Int<M>) {
    let is_counted = setting(game, Setting::Picks).above(0) | game.plan.counts_draws();
    let picks =
        game.own(Progress::PICKS) + (is_counted & game.own(Progress::TURN).is(seat + 1)).count();
    game.set_own(Progress::PICKS, picks.min(limits::PICKS));
}

pub fn end_turn<M: Machine>(game: &View<M>, seat: Int<M>) {
    game.when(players::is_present(game, seat) & !game.is_over(), || {
        lists::open_deed_with(game, seat, Hook::TurnEnd);
        hooks::finish_deed(game);
    });
    [Progress::TURN, Progress::PICKS, Progress::TURN_IS_OVER]
        .into_iter()
        .for_each(|field| game.set_own(field, 0));
}

/// The step `end turn`. Where all pick together, its `self` has finished for the period.
pub fn cut_short<M: Machine>(game: &View<M>, own: Option<Int<M>>) {
    if game.plan.rounds.takes_turns {
        game.set_own(Progress::TURN_IS_OVER, game.own(Progress::TURN).min(1));
    }
    if game.plan.rounds.repeats_picks && own.is_some() {
        counts::set_mark(game, own, Mark::Picking, 0.into());
    }
}
