//! What each routine does. This is the one place where arguments are given their meaning again.

use sconce_machine::{CAN_COMPILE, Later};
use sconce_rules::{Keyword, OrdinanceId, StatId, Trait};

use crate::clauses::damage::{self, Blow, Stage, bounded};
use crate::clauses::hooks::{self, Names};
use crate::clauses::language::{evaluate, hosts, lists};
use crate::clauses::policies::candidates::Attempt;
use crate::clauses::policies::{business, entrants, picks};
use crate::clauses::{choices, death, modifiers, one_by_one, period, questions, things, turns};
use crate::machine::*;
use crate::state::*;

pub static DISPATCH: Dispatch =
    Dispatch { now: run, later: write, thinker: crate::search::THINKER };

/// Where nothing can be compiled, the test leaves the second copy of the clauses out of the program.
fn write<'b>(
    game: &View<Later<'b>>,
    routine: Routine,
    arguments: &[Int<Later<'b>>],
) -> Int<Later<'b>> {
    if CAN_COMPILE { run(game, routine, arguments) } else { unreachable!("no routine is built") }
}

fn run<M: Machine>(
    game: &View<M>,
    routine @ Routine { family, index }: Routine,
    arguments: &[Int<M>],
) -> Int<M> {
    let everyone = game.plan.players() as i64;
    let seat = |at: usize| arguments[at].within(0, everyone - 1);
    let seat_if_any = |at: usize| arguments[at].within(-1, everyone - 1);
    let number = |at: usize| arguments[at].within(0, u32::MAX.into());
    let run_of_seats = || [arguments[0].within(0, everyone), arguments[1].within(0, everyone)];
    let (step, round, at) =
        (|| Step::with_number(index), || Round::ALL[index as usize], index as usize);
    let line = || game.plan.lines.line(game.scenario, index);
    match family {
        Family::EveryTrial => {
            period::each_trial(game, number(0), |game| period::play(game, step()))
        }
        Family::Unsettled => {
            return period::list_unsettled(game, number(0), game.plan.conditions[at].as_ref());
        }
        Family::BeforeSeats => period::before_seats(game, step()),
        Family::ForSeats => period::for_seats(game, step(), run_of_seats()),
        Family::ListTurns => turns::list(game, round(), run_of_seats()),
        Family::PlayTurns => turns::play_listed(game, round()),
        Family::PlaySome => turns::play_some(game, round(), run_of_seats()),
        Family::Formulas => return hosts::sum_formulas(game, seat(0), Trait::ALL[at]),
        Family::Arrive => {
            let [first, end] = run_of_seats();
            game.repeat(first, end, |seat| modifiers::arrive(game, seat));
        }
        Family::Refresh => modifiers::sum_again(game, seat(0)),
        Family::Die => death::die(game, seat(0), seat_if_any(1)),
        Family::Deal | Family::PassOn => {
            let difference = bounded(arguments[2]);
            let blow =
                Blow { dealer: seat_if_any(0), victim: seat(1), difference, cause: number(3) };
            if family == Family::Deal {
                damage::deal(game, blow);
            } else {
                damage::land(game, blow, difference, Stage::PassedOn);
            }
        }
        Family::DestroyAbility => things::destroy_one(game, seat(0)),
        Family::RunTriggers => hooks::run_triggers(game),
        Family::Trigger => lists::run_trigger(game, at, number(0)),
        Family::Replacement => {
            let (detail, flag) = (arguments[4].within(-1, i32::MAX.into()), |bit: i32| {
                (arguments[5] & bit).is_not(0)
            });
            let (copies, this) = (number(6), arguments[7].within(COPY[0], COPY[1]));
            let names = Names {
                detail,
                flag: flag(1),
                attacking: flag(2),
                copies,
                this,
                ..Names::other(seat_if_any(2))
            };
            return lists::run_replacement(
                game,
                at,
                (seat(0), number(1)),
                (arguments[3], names),
                flag(4),
            );
        }
        Family::CarryOut => picks::carry_out(
            game,
            game.plan.lines.actions[at],
            number(0),
            arguments[1].is_not(0) & game.plan.rounds.takes_turns,
        ),
        Family::ListLegal => choices::push_legal(game, seat(0), at),
        Family::Compel => return picks::compel(game, seat(0), number(1)).count(),
        Family::Ask => questions::ask(game, seat(0), OrdinanceId(index)),
        Family::PlayOn => period::play_on(game, number(0), number(1)),
        Family::Advance => return one_by_one::advance(game).count(),
        Family::BeginTurn => one_by_one::begin_turn(game),
        Family::EndTurn => one_by_one::end_turn(game, seat(0)),
        Family::StatTraits => {
            return hosts::sum_stat_traits(
                game,
                seat(0),
                (at < game.scenario.stats.len()).then_some(StatId(index)),
            );
        }
        Family::Business | Family::BusinessInTurn if routine.serves_entrants(game.plan) => {
            entrants::do_business(game, seat(0), family == Family::BusinessInTurn)
        }
        Family::Choose if routine.serves_entrants(game.plan) => {
            return entrants::choose(game, seat(0), number(1)).count();
        }
        Family::DoLine | Family::DoLineInTurn => game
            .attempt(|| business::do_line(game, seat(0), line(), family == Family::DoLineInTurn)),
        Family::TryLine => return entrants::choose_by(game, seat(0), line(), number(1)),
        Family::Business | Family::BusinessInTurn => business::do_all(
            game,
            seat(0),
            &game.scenario.policies[at],
            family == Family::BusinessInTurn,
        ),
        Family::Choose => {
            return picks::choose(game, seat(0), &game.scenario.policies[at], number(1)).count();
        }
        Family::Measure => {
            let formula = game.scenario.measures[at].under(game.scenario);
            let value = |formula| evaluate::formula(game, formula, None, Names::none());
            return formula.map_or(f64::NAN.into(), value).bits();
        }
        Family::Rank => {
            let attempt = Attempt::new(game, seat(0), line());
            attempt.find_pool(game, number(1), arguments[2].is_not(0));
        }
    }
    0.into()
}
