//! The lines of a policy on Levels, macks and votes.

use sconce_rules::RoomId;
use sconce_scenario::Line;

use super::actions;
use super::hooks::{self, Names};
use super::language::evaluate::holds;
use super::language::frame::{Frame, with_slots};
use super::policy::{Earlier, policy_of};
use crate::state::*;

/// A player does each line of business that is legal and holds, once each and in order.
#[inline(always)]
pub fn do_business(game: &mut View<impl WritesAll>, seat: Seat, earlier: &Earlier) {
    for line in policy_of(game, seat).iter().flat_map(|policy| &policy.business) {
        do_line(game, seat, line, earlier);
    }
}

/// Where their order cannot matter, the lines are told one at a time for all who follow them.
pub fn do_business_by_line(game: &mut View<impl WritesAll>, earlier: &Earlier) {
    let mut followers: Vec<_> =
        game.seats().map(|seat| (game.get::<Identity>(seat).policy, seat)).collect();
    followers.sort_unstable();
    for followers in followers.chunk_by(|a, b| a.0 == b.0) {
        for line in policy_of(game, followers[0].1).iter().flat_map(|policy| &policy.business) {
            for &(_, seat) in followers {
                do_line(game, seat, line, earlier);
            }
        }
    }
}

/// Tells whether the line was done.
#[inline(always)]
pub fn do_line(
    game: &mut View<impl WritesAll>,
    seat: Seat,
    line: &Line,
    earlier: &Earlier,
) -> bool {
    let Some(action) = &line.action else { return false };
    actions::refusals_of_actor(game, seat, action).is_empty()
        && do_line_if_it_holds(game, seat, line, earlier)
}

#[inline(never)]
fn do_line_if_it_holds(
    game: &mut View<impl WritesAll>,
    seat: Seat,
    line: &Line,
    earlier: &Earlier,
) -> bool {
    if game.is_over() || game.get::<Vitals>(seat).condition == Condition::Gone {
        return false;
    }
    let is_wanted = line.condition.as_ref().is_none_or(|condition| {
        with_slots(line.slots, Names::NONE, |slots| {
            let frame = &mut Frame {
                figures: &earlier.figures,
                place: Some(&line.place),
                ..Frame::new(Some(seat), slots)
            };
            if earlier.players.is_empty() {
                return holds(game, condition, frame);
            }
            let among = |present| AmongEarlier { own: seat, present, earlier: &earlier.players };
            let mut game = game.through(|present| among(&*present));
            game.seats = 0..earlier.players.len() as u32;
            holds(&game, condition, frame)
        })
    });
    let Some(action) = line.action.filter(|_| is_wanted) else { return false };
    // Business has neither a target nor a room.
    let action = action.map(|()| seat, |()| RoomId(0));
    if actions::is_forbidden(game, seat, action) {
        return false;
    }
    actions::take_slowly(game, seat, action);
    game.book(seat, Account::Done(line.number), 1);
    hooks::finish_deed(game);
    true
}
