//! How a policy picks an action, and how that is carried out.

use sconce_rules::luck::word;
use sconce_scenario::{Action, Aim, Line, Policy, Rank, Verb};

use super::candidates::Attempt;
use super::pools;
use crate::clauses::actions::{self, Deed};
use crate::clauses::language::evaluate::{self, holds_if_any};
use crate::clauses::luck::{Lot, Use};
use crate::clauses::rooms::By;
use crate::clauses::{dice, exits, players, rooms};
use crate::machine::scratch::turns;
use crate::machine::*;
use crate::state::*;

pub use pools::forget as forget_pools;

/// An awake player picks the first of their lines that holds and is legal. The pick goes into the turn
/// at this place. Tells whether there is one, which for `wait` there is not.
pub fn choose<M: Machine>(game: &View<M>, seat: Int<M>, policy: &Policy, turn: Int<M>) -> Flag<M> {
    let has_pick = game.variable_of(Flag::from(false));
    game.until_done(|| {
        game.leave_if(!players::is(game, seat, condition::AWAKE), Exit::Done)?;
        policy.picks.iter().try_for_each(|line| {
            game.scope(Exit::Skip, || {
                if let Some(deed) = try_line(game, seat, line)? {
                    write_pick(game, turn, line, deed);
                    has_pick.set(true);
                }
                Err(Exit::Done)
            })
        })
    });
    has_pick.get()
}

pub fn write_pick<M: Machine>(game: &View<M>, turn: Int<M>, line: &Line, deed: Deed<M>) {
    game.store(turns::LINE, turn, line.number);
    game.store(turns::ACTION, turn, game.plan.lines.action_of(line));
    game.store(turns::OBJECT, turn, deed.object);
    game.store(turns::AMOUNT, turn, deed.amount);
}

/// What a player picks by this line. `None` is `wait`.
#[inline(always)]
fn try_line<M: Machine>(game: &View<M>, seat: Int<M>, line: &Line) -> Flow<Option<Deed<M>>> {
    if let Some(action) = line.action {
        game.require(actions::refusals_of_actor(game, seat, action).is_empty())?;
    }
    let attempt = &Attempt::new(game, seat, line);
    let is_wanted = || game.require(holds_if_any(game, line.condition.as_ref(), &attempt.frame));
    if !line.reads_target {
        is_wanted()?;
    }
    for part in game.plan.lines.preconditions(line) {
        game.require(evaluate::holds(game, part, &attempt.frame))?;
    }
    if line.action.is_none() {
        game.book(seat, (line.number.into(), Account::Done), 1);
        return Ok(None);
    }
    let (deed, _) = attempt.deed(game, object(game, attempt)?);
    // The target is chosen first, and tested afterwards.
    if line.reads_target {
        is_wanted()?;
    }
    Ok(Some(deed))
}

/// The target or the exit at which a line aims.
#[inline(always)]
fn object<M: Machine>(game: &View<M>, attempt: &Attempt<M>) -> Flow<Int<M>> {
    let (line, is_move) = (attempt.line, attempt.action() == Action::Move(()));
    let lot = |count: Int<M>| {
        dice::choose(game, Lot::new(Use::Action(line.lot), attempt.seat, word::CHOICE), count)
    };
    let object = match &line.aim {
        Aim::Nothing => 0.into(),
        Aim::Named(named) => {
            let named = evaluate::name(game, named, &attempt.frame);
            game.require(named.at_least(0))?;
            if is_move { rooms::built(game, named) } else { players::seated(game, named) }
        }
        Aim::Ranked(_) if !is_move => return pools::target(game, attempt, lot),
        // Where every open exit will do, none need be looked at.
        Aim::Ranked(Rank::Random)
            if line.filter.is_none() && game.scenario.rulebook.forbids(Verb::Move).is_empty() =>
        {
            let exits = exits::Open::to(game, attempt.seat);
            game.require(exits.count.above(0))?;
            return Ok(exits.nth(game, lot(exits.count)));
        }
        Aim::Ranked(_) => return Ok(rooms::built(game, pools::exit(game, attempt, lot)?)),
    };
    game.require(game.and(attempt.may_aim_at(game, object), || attempt.fits(game, object)))?;
    Ok(object)
}

/// Every pick that some line of a player's policy allows, with any target or exit that the line could
/// rank first. `None` is `wait`.
pub fn allowed<'a>(game: &View<'a, Now>, seat: Int<Now>) -> Vec<Option<(&'a Line, Deed<Now>)>> {
    let policy = game.scenario.policies.get(game.get(Identity::POLICY, seat).get() as usize);
    let mut allowed = Vec::new();
    for line in policy
        .filter(|_| players::is(game, seat, condition::AWAKE).get())
        .iter()
        .flat_map(|it| &it.picks)
    {
        let attempt = Attempt::new(game, seat, line);
        let is_wanted = || holds_if_any(game, line.condition.as_ref(), &attempt.frame).get();
        let objects = match (line.action, &line.aim) {
            (None, _) => {
                allowed.extend(is_wanted().then_some(None));
                continue;
            }
            (Some(action), _)
                if !actions::refusals_of_actor(game, seat, action).is_empty().get() =>
            {
                continue;
            }
            (_, Aim::Named(named)) => vec![evaluate::name(game, named, &attempt.frame)],
            (Some(action), _) => actions::objects(game, seat, action, By::Seat),
        };
        let is_allowed = |&object: &Int<Now>| {
            object.get() >= 0
                && (attempt.may_aim_at(game, object) & attempt.fits(game, object)).get()
                && is_wanted()
        };
        allowed.extend(
            objects.into_iter().filter(is_allowed).map(|it| Some((line, attempt.deed(game, it).0))),
        );
    }
    allowed
}

/// Carries out the pick of the turn at this place. One that an earlier one has made illegal is dropped.
pub fn carry_out<M: Machine>(game: &View<M>, action: Action<(), ()>, turn: Int<M>) {
    let [seat, line, object, amount] =
        [turns::SEAT, turns::LINE, turns::OBJECT, turns::AMOUNT].map(|it| game.load(it, turn));
    let object = if action == Action::Move(()) {
        rooms::built(game, object)
    } else {
        players::seated(game, object)
    };
    let (seat, deed) = (players::seated(game, seat), Deed { action, object, amount });
    game.add_to_own(Tally::PICKS, 1);
    let drop_it = || {
        game.add_to_own(Tally::DROPPED, 1);
        game.book(seat, (line, Account::Dropped), 1);
        if let Some(game) = game.listener() {
            let [seat, object, amount] = [seat, object, amount].map(|number| number.get().into());
            let deed = Deed { action, object, amount };
            let reason = actions::judge(game, seat, deed).expect_err("it has just been refused");
            game.tell(|| Event::Dropped { player: game.id(seat), action: deed.told(game), reason });
        }
    };
    let take_it = || {
        actions::take(game, seat, deed);
        game.book(seat, (line, Account::Done), 1);
    };
    game.when_else(actions::refusals(game, seat, deed).is_empty(), take_it, drop_it);
}
