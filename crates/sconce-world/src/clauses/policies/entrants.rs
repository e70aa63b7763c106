//! How an [entrant](crate::plan::Entrants) of a search follows its policy, each line of which is a routine.

use sconce_scenario::Line;

use super::picks::{may_pick, try_line, write_pick};
use crate::machine::scratch::turns;
use crate::machine::*;
use crate::plan::LineTable;
use crate::state::*;

// What can come of trying a line.
const PASSED_OVER: i32 = 0;
const WAITS: i32 = 1;
const PICKED: i32 = 2;

/// As [`do_all`](super::business::do_all).
pub fn do_business<M: Machine>(game: &View<M>, seat: Int<M>, in_turn: bool) {
    let family = if in_turn { Family::DoLineInTurn } else { Family::DoLine };
    run_lines(game, family, [seat, 0.into()], |_, _| {});
}

/// As [`choose`](super::picks::choose).
pub fn choose<M: Machine>(game: &View<M>, seat: Int<M>, turn: Int<M>) -> Flag<M> {
    let outcome = game.variable(PASSED_OVER);
    game.until_done(|| {
        game.leave_if(!may_pick(game, seat), Exit::Done)?;
        run_lines(game, Family::TryLine, [seat, turn], |number, tried| {
            outcome.set(tried);
            game.store(turns::LINE, turn, number);
            game.leave_if(tried.is_not(PASSED_OVER), Exit::Done)
        })
    });
    outcome.get().is(PICKED)
}

/// What one line comes to. Its pick goes into the turn at this place.
pub fn choose_by<M: Machine>(game: &View<M>, seat: Int<M>, line: &Line, turn: Int<M>) -> Int<M> {
    let outcome = game.variable(PASSED_OVER);
    game.attempt(|| {
        let pick = try_line(game, seat, line)?;
        pick.into_iter().for_each(|pick| write_pick(game, turn, line.number, pick));
        outcome.set(if pick.is_some() { PICKED } else { WAITS });
        Ok(())
    });
    outcome.get()
}

/// Runs the routine in this `family` of each line, and shows `visit` the line's number and the result.
fn run_lines<M: Machine, B: Body>(
    game: &View<M>,
    family: Family,
    arguments @ [seat, _]: [Int<M>; 2],
    mut visit: impl FnMut(Int<M>, Int<M>) -> B,
) -> B {
    let all = game.plan.lines.entrants.as_ref().expect("only their routines come here");
    let LineTable { starts, lines, different } =
        if family == Family::TryLine { &all.picks } else { &all.business };
    let entrant = game.get(Identity::POLICY, seat) - all.policies.start;
    let [first, end] = [entrant, entrant + 1]
        .map(|at| game.look_up(at, starts.len(), |at| starts[at as usize].into()));
    game.repeat(first, end, |at| {
        let [number, same] =
            [0, 1].map(|part| game.look_up(at, lines.len(), |at| lines[at as usize][part].into()));
        visit(number, game.call_one_of(family, same, different, &arguments))
    })
}
