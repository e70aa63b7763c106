//! How a policy picks an action, and how that is carried out.

use sconce_rules::luck::word;
use sconce_scenario::{Action, Aim, Argument, Line, Policy, Rank, Usable, Verb, slot};

use super::candidates::Attempt;
use super::{pools, things};
use crate::clauses::actions::{self, Deed};
use crate::clauses::arguments::{self, Arguments, Using, chosen};
use crate::clauses::choices::{self, Pick};
use crate::clauses::copies::table;
use crate::clauses::language::evaluate::{self, holds_if_any};
use crate::clauses::luck::{Lot, Use};
use crate::clauses::rooms::By;
use crate::clauses::{dice, exits, minds, players, rooms};
use crate::machine::scratch::{FOUND, turns};
use crate::machine::*;
use crate::state::*;

pub use pools::forget as forget_pools;

/// In place of a line: for a pick that no policy has made, and for that of a policy without lines.
pub const NO_LINE: u32 = u32::MAX;
const BY_A_MIND: u32 = NO_LINE - 1;

/// Only the awake have anything to pick, unless some action is open to others.
pub fn may_pick<M: Machine>(game: &View<M>, seat: Int<M>) -> Flag<M> {
    match game.plan.needs_waking {
        true => players::is(game, seat, condition::AWAKE),
        false => players::is_present(game, seat),
    }
}

/// A player picks the first of their lines that holds and is legal. The pick goes into the turn
/// at this place. Tells whether there is one, which for `wait` there is not.
pub fn choose<M: Machine>(game: &View<M>, seat: Int<M>, policy: &Policy, turn: Int<M>) -> Flag<M> {
    if let Some(mind) = &policy.mind {
        return game.with_pushed(
            FOUND,
            || minds::pick(game, seat, mind),
            |start, end| {
                game.when(end.above(start), || {
                    write_pick(game, turn, BY_A_MIND, Pick::found(game, start))
                });
                end.above(start)
            },
        );
    }
    let has_pick = game.variable_of(Flag::from(false));
    first_pick(game, seat, policy.picks.iter(), |line, pick| {
        write_pick(game, turn, line.number, pick);
        has_pick.set(true);
    });
    has_pick.get()
}

/// Shows `take` what a player picks by the first of these lines that holds and is legal, unless that is `wait`.
pub fn first_pick<'l, M: Machine>(
    game: &View<M>,
    seat: Int<M>,
    mut lines: impl Iterator<Item = &'l Line>,
    take: impl Fn(&Line, Pick<M>),
) {
    game.until_done(|| {
        game.leave_if(!may_pick(game, seat), Exit::Done)?;
        lines.try_for_each(|line| {
            game.scope(Exit::Skip, || {
                try_line(game, seat, line)?.into_iter().for_each(|pick| take(line, pick));
                Err(Exit::Done)
            })
        })
    });
}

/// While an action that they `must` take is legal, a player cannot pass, and one is drawn by lot (M7.6).
pub fn compel<M: Machine>(game: &View<M>, seat: Int<M>, turn: Int<M>) -> Flag<M> {
    let fill = || {
        game.plan
            .lines
            .compulsory
            .iter()
            .for_each(|&action| _ = game.call(Family::ListLegal.of(action), &[seat]))
    };
    let (pick, is_compelled) = choices::draw(game, seat, fill);
    write_pick(game, turn, NO_LINE, pick);
    game.add_to_own(Tally::COMPELLED, is_compelled.count());
    is_compelled
}

pub fn write_pick<M: Machine>(game: &View<M>, turn: Int<M>, line: u32, pick: Pick<M>) {
    game.store(turns::LINE, turn, line);
    game.store(turns::ACTION, turn, pick.action);
    game.store(turns::OBJECT, turn, pick.object);
    game.store(turns::AMOUNT, turn, pick.amount);
    if game.plan.rounds.has_choices || table::is_kept(game) {
        game.store(turns::ARGUMENTS, turn, pick.record);
        game.store(turns::THIS, turn, pick.this);
    }
}

/// What a player picks by this line. `None` is `wait`.
pub fn try_line<M: Machine>(game: &View<M>, seat: Int<M>, line: &Line) -> Flow<Option<Pick<M>>> {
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
    let pick = match (line.action, &line.choice_of_thing) {
        (Some(_), _) => {
            let (deed, _) = attempt.deed(game, object(game, attempt)?);
            Pick::of(game.plan.lines.action_of(line), with_arguments(game, attempt, deed)?)
        }
        (None, Some(choice)) => things::choose(game, attempt, choice)?,
        (None, None) => {
            let is_awake = players::is(game, seat, condition::AWAKE);
            game.when(is_awake, || game.book(seat, (Book::Done, line.number.into()), 1));
            return Ok(None);
        }
    };
    // The target and the arguments are chosen first, and tested afterwards.
    if line.reads_target {
        is_wanted()?;
    }
    Ok(Some(pick))
}

/// The deed with the arguments that its line chooses, which then have their names in the line.
fn with_arguments<M: Machine>(
    game: &View<M>,
    attempt: &Attempt<M>,
    deed: Deed<M>,
) -> Flow<Deed<M>> {
    let (Action::Use(usable, ..), false) = (deed.action, attempt.line.arguments.is_empty()) else {
        return Ok(deed);
    };
    let (seat, line) = (attempt.seat, attempt.line);
    let record = arguments::new_record(game, game.scenario.procedure(usable));
    let mut using = Using {
        given: (&line.arguments, line.slots),
        ..Using::new(game, seat, usable, deed.names(), record)
    };
    if arguments::has_copy(game, usable) {
        using.names.this = using.first_copy(game, |using| using.can_finish(game, 0)).0;
        game.require(using.names.this.at_least(0))?;
    }
    chosen::choose(&using, game)?;
    let values = using.values(game);
    (slot::FIRST_FREE..).zip(values).for_each(|(slot, value)| attempt.frame.name(slot, value));
    Ok(Deed { this: using.names.this, arguments: Arguments::At(record), ..deed })
}

/// Whether the pick in hand is not the first of the period, whose luck has addresses of its own.
pub fn is_later<M: Machine>(game: &View<M>) -> Flag<M> {
    if game.plan.rounds.picks_again {
        game.register(turns::IS_LATER).is_not(0)
    } else {
        false.into()
    }
}

/// The target or the exit at which a line aims.
#[inline(always)]
fn object<M: Machine>(game: &View<M>, attempt: &Attempt<M>) -> Flow<Int<M>> {
    let (line, is_move) = (attempt.line, attempt.action() == Action::Move(()));
    let lot = |count: Int<M>| {
        let first = || {
            dice::choose(game, Lot::new(Use::Action(line.lot), attempt.seat, word::CHOICE), count)
        };
        game.either(is_later(game), || chosen::draw(game, attempt.seat, count), first)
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

/// Every pick that some line of a player's policy allows, with any target, exit, thing or arguments that the
/// line could rank first. `None` is `wait`. If they are `asked` for an action, only its lines count.
pub fn allowed(
    game: &View<Now>,
    seat: Int<Now>,
    asked: Option<Action<(), ()>>,
) -> Vec<Option<Pick<Now>>> {
    let policy = game.scenario.policies.get(game.get(Identity::POLICY, seat).get() as usize);
    let lines = policy.filter(|_| may_pick(game, seat).get()).into_iter().flat_map(|it| &it.picks);
    let mut allowed = Vec::new();
    for line in lines.filter(|line| asked.is_none() || line.action == asked) {
        let attempt = Attempt::new(game, seat, line);
        let holds =
            |condition: &Option<_>| holds_if_any(game, condition.as_ref(), &attempt.frame).get();
        match (line.action, &line.choice_of_thing) {
            (Some(action), _) => allow_action(game, &attempt, action, &mut |deed| {
                allowed.extend(
                    holds(&line.condition)
                        .then(|| Some(Pick::of(game.plan.lines.action_of(line), deed))),
                )
            }),
            (None, Some(Argument::Chosen { filter, .. })) => {
                for (place, &action) in game.plan.lines.actions.iter().enumerate() {
                    let Action::Use(Usable::Thing(thing), ..) = action else { continue };
                    attempt.frame.name(slot::DETAIL, Int::from(thing.0).over(1));
                    if holds(filter) && holds(&line.condition) {
                        allowed.extend(
                            choices::legal_ways(game, seat, action)
                                .into_iter()
                                .map(|deed| Some(Pick::of(place, deed))),
                        );
                    }
                }
            }
            (None, _) => allowed.extend(holds(&line.condition).then_some(None)),
        }
    }
    allowed
}

/// Shows `visit` each deed that a line could pick but for its condition, with its names ready for that.
fn allow_action(
    game: &View<Now>,
    attempt: &Attempt<Now>,
    action: Action<(), ()>,
    visit: &mut dyn FnMut(Deed<Now>),
) {
    let (seat, line, mut objects) = (attempt.seat, attempt.line, Vec::new());
    match &line.aim {
        _ if !actions::refusals_of_actor(game, seat, action).is_empty().get() => return,
        Aim::Named(named) => objects.push(evaluate::name(game, named, &attempt.frame)),
        _ => choices::each_object(game, seat, action, By::Seat, |object| objects.push(object)),
    }
    let ways = if line.arguments.is_empty() {
        Vec::new()
    } else {
        choices::legal_ways(game, seat, action)
    };
    for object in objects.into_iter().filter(|&it| {
        it.get() >= 0 && (attempt.may_aim_at(game, it) & attempt.fits(game, it)).get()
    }) {
        let deed = attempt.deed(game, object).0;
        if line.arguments.is_empty() {
            visit(deed);
        }
        for &way in
            ways.iter().filter(|way| (way.object.is(object) & way.amount.is(deed.amount)).get())
        {
            let (Action::Use(usable, ..), Arguments::At(record)) = (action, way.arguments) else {
                continue;
            };
            let using = Using {
                given: (&line.arguments, line.slots),
                ..Using::new(game, seat, usable, way.names(), record)
            };
            if chosen::allows(&using, game) {
                (slot::FIRST_FREE..)
                    .zip(using.values(game))
                    .for_each(|(slot, value)| attempt.frame.name(slot, value));
                visit(way);
            }
        }
    }
}

/// Carries out the pick of the turn at this place. Unless it `is_fresh`, an earlier one may have made it
/// illegal, and it is then dropped.
pub fn carry_out<M: Machine>(
    game: &View<M>,
    action: Action<(), ()>,
    turn: Int<M>,
    is_fresh: Flag<M>,
) {
    let [seat, line, object, amount] =
        [turns::SEAT, turns::LINE, turns::OBJECT, turns::AMOUNT].map(|it| game.load(it, turn));
    let [this, record] = [turns::THIS, turns::ARGUMENTS].map(|it| game.load(it, turn));
    let (seat, deed) = (
        players::seated(game, seat),
        Pick { action: 0.into(), object, amount, this, record }.deed(game, action),
    );
    game.add_to_own(Tally::PICKS, 1);
    game.tell_if(line.is(NO_LINE), || Event::Compelled(game.id(seat)));
    let book = |book| {
        game.when(line.below(BY_A_MIND) & game.plan.keeps_books, || {
            game.book(seat, (book, line), 1)
        })
    };
    let drop_it = || {
        game.add_to_own(Tally::DROPPED, 1);
        book(Book::Dropped);
        if let Some(game) = game.listener() {
            let [seat, object, amount, this, record] =
                [seat, object, amount, this, record].map(|number| number.get().into());
            let deed = Pick { action: 0.into(), object, amount, this, record }.deed(game, action);
            let reason = actions::judge(game, seat, deed).expect_err("it has just been refused");
            game.tell(|| Event::Dropped { player: game.id(seat), action: deed.told(game), reason });
        }
    };
    let take_it = || {
        actions::take(game, seat, deed);
        book(Book::Done);
    };
    game.when_else(
        game.or(is_fresh, || actions::refusals(game, seat, deed).is_empty()),
        take_it,
        drop_it,
    );
}
