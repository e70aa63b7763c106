//! Goes through the lines of an [entrant](crate::plan::Entrants) of a search, each of which is a routine.

use crate::machine::*;
use crate::plan::LineTable;
use crate::state::*;

/// Runs the routine in this `family` of each line, and shows `visit` the line's number and the result.
pub fn run_lines<M: Machine, B: Body>(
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
