//! The limits at which rules that set each other off fail the run (L6.4, L7.2).

use sconce_rules::limits;
use sconce_scenario::{ListId, Problem};

use crate::machine::scratch::deed;
use crate::machine::*;

#[inline(always)]
pub fn check_depth<M: Machine>(game: &View<M>, list: ListId) {
    if game.plan.replacements_nest {
        game.rarely(game.register(deed::DEPTH).at_least(limits::REPLACEMENT_DEPTH), || {
            game.fail([], move |game, []| {
                let running = (0..limits::REPLACEMENT_DEPTH)
                    .map(|at| (game.load(deed::REPLACING, at.into()).get() >> 32) as ListId);
                let problem = Problem::past_limit(
                    "replacements inside one another",
                    limits::REPLACEMENT_DEPTH,
                );
                in_a_loop(game, problem, running.chain([list]).collect())
            });
        });
    }
}

/// A deed that runs too many lists fails the run, with a message that names the loop (L6.4).
#[inline(always)]
pub fn count_list<M: Machine>(game: &View<M>, list: ListId) {
    const WATCHED: usize = 200;
    let (limit, lists) =
        (limits::lists_in_a_deed(game.plan.players()), game.register(deed::LISTS) + 1);
    game.set_register(deed::LISTS, lists);
    game.rarely(lists.above(limit - WATCHED), || {
        game.consult([lists], move |game, [lists]| {
            game.memory().with_list(deed::LAST_LISTS, |watched| {
                watched.truncate(lists as usize + WATCHED - limit - 1);
                watched.push(list as u32);
            });
            0
        });
        game.when(lists.above(limit), || {
            game.fail([], move |game, []| {
                let watched = game.memory().with_list(deed::LAST_LISTS, |watched| watched.clone());
                let problem = Problem::past_limit("lists of steps for one deed to run", limit);
                in_a_loop(game, problem, watched.into_iter().map(|it| it as ListId).collect())
            })
        });
    });
}

fn in_a_loop(game: &View<Now>, problem: Problem, lists: Vec<ListId>) -> Problem {
    let (all, mut names) = (&game.scenario.rulebook.lists, Vec::new());
    for name in lists.iter().map(|&list| &*all[list].name) {
        if !names.contains(&name) && names.len() < 8 {
            names.push(name);
        }
    }
    let place =
        lists.first().and_then(|&list| all[list].steps.first()).map(|step| step.place.clone());
    if (1..lists.len()).all(|at| !lists[..at].contains(&lists[at])) {
        let cause = format!("`{}` and other rules follow one deed: {}", names[0], problem.cause);
        let problem = Problem::new(cause).fix("put the steps of several of them in one list");
        return Problem { place, ..problem };
    }
    let cause =
        format!("the rules loop through `{}`, and that is {}", names.join("` → `"), problem.cause);
    let problem = Problem::new(cause)
        .fix("give one of these steps an `if` that ends the loop, such as `if exchange`");
    Problem { place, ..problem }
}
