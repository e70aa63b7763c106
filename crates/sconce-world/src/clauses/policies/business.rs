//! The lines of a policy on Levels, macks and votes.

use sconce_scenario::{Line, Policy};

use crate::clauses::actions::{self, Deed};
use crate::clauses::hooks::{self, Names};
use crate::clauses::language::evaluate::holds;
use crate::clauses::language::frame::Frame;
use crate::clauses::{minds, players};
use crate::machine::*;
use crate::state::*;

/// A player does each line of business that is legal and holds, once each and in order.
/// Unless it is `in_turn`, all do theirs at once.
pub fn do_all<M: Machine>(game: &View<M>, seat: Int<M>, policy: &Policy, in_turn: bool) {
    policy.mind.iter().for_each(|mind| minds::do_business(game, seat, mind));
    policy.business.iter().for_each(|line| game.attempt(|| do_line(game, seat, line, in_turn)));
}

/// Where their order cannot matter, a listener hears the lines one at a time, for all who follow them.
pub fn do_line_by_line(game: &View<Now>) {
    let policy_of = |seat: usize| (game.get(Identity::POLICY, seat.into()).get(), seat);
    let mut followers: Vec<_> =
        (0..game.plan.players()).map(policy_of).filter(|it| it.0 >= 0).collect();
    followers.sort_unstable();
    for followers in followers.chunk_by(|a, b| a.0 == b.0) {
        for line in &game.scenario.policies[followers[0].0 as usize].business {
            followers
                .iter()
                .for_each(|&(_, seat)| game.attempt(|| do_line(game, seat.into(), line, false)));
        }
    }
}

#[inline]
pub fn do_line<M: Machine>(game: &View<M>, seat: Int<M>, line: &Line, in_turn: bool) -> Flow {
    let deed = Deed::new(line.action.ok_or(Exit::Skip)?);
    game.require(actions::refusals_of_actor(game, seat, deed.action).is_empty())?;
    if let Some(condition) = &line.condition {
        // The other players are seen as they were when the round began (L9.2).
        let seen = if game.plan.rounds.business_reads_others && !in_turn {
            game.around(seat)
        } else {
            *game
        };
        let frame = Frame::new(&seen, Some(seat), line.slots, Names::none());
        frame.place.set(Some(&line.place));
        game.require(holds(&seen, condition, &frame))?;
    }
    game.require(!game.is_over() & players::is_present(game, seat))?;
    game.require(game.own(Progress::TURN_IS_OVER).is(0) | !in_turn)?;
    game.require(!actions::is_forbidden(game, seat, deed))?;
    actions::take(game, seat, deed);
    game.book(seat, (Book::Done, line.number.into()), 1);
    hooks::finish_deed(game);
    Ok(())
}
