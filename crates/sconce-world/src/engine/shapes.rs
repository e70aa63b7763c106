//! The commonest shapes of a line of a policy, each of which has a short way to its pick.
//!
//! A line of any other shape goes through `policy::try_line`, which these must agree with.

use sconce_rules::luck::{NARROW, Purpose, scaled, word};
use sconce_rules::{PolicyId, RoomId};
use sconce_scenario::*;

use super::agenda::Entry;
use super::pools::Pooled;
use super::sieve;
use crate::clauses::combat::{attack, link};
use crate::clauses::language::evaluate::holds;
use crate::clauses::language::frame::Frame;
use crate::clauses::period::Turn;
use crate::clauses::policy::{self, Attempt, Pick};
use crate::clauses::reach::Plan;
use crate::clauses::{dice, moving, usage};
use crate::state::*;

#[derive(Clone, Copy, Default)]
#[repr(u8)]
pub enum Shape {
    /// On whoever ranks first by Health times this.
    Attack(i32),
    AnyExit,
    Exit(RoomId),
    StandDown,
    /// With no target and no amount.
    Use(Usable),
    Wait,
    #[default]
    Other,
}

/// When a line's condition must be worked out.
#[derive(Clone, Copy, Default, PartialEq)]
enum Test {
    /// It has none, or the sieve has settled it.
    #[default]
    Never,
    First,
    AfterAiming,
}

/// What can be known of a line beforehand.
#[derive(Clone, Copy, Default)]
pub struct Outline {
    pub shape: Shape,
    test: Test,
    /// Whether its targets are the usual ones, with no rule to ask about each.
    pub is_pooled: bool,
}

/// An outline for every line, by its number.
pub fn outlines(scenario: &Scenario, plan: &Plan) -> Vec<Outline> {
    let mut outlines = vec![Outline::default(); scenario.line_actions.len()];
    for (policy, _) in
        scenario.policies.iter().zip(0..).filter(|&(_, id)| plan.follows(PolicyId(id)))
    {
        for (place, line) in policy.picks.iter().enumerate() {
            let test = match line.condition {
                Some(_) if line.reads_target => Test::AfterAiming,
                Some(_) if !sieve::settles(scenario, &policy.picks, place) => Test::First,
                _ => Test::Never,
            };
            let is_pooled = is_plain(scenario, line);
            let shape = if is_pooled && place < sieve::LAST { shape(line) } else { Shape::Other };
            outlines[line.number as usize] = Outline { shape, test, is_pooled };
        }
    }
    outlines
}

fn is_plain(scenario: &Scenario, line: &Line) -> bool {
    let Some(action) = line.action else { return true };
    let is_usual = match action {
        Action::Use(usable, ..) => {
            let Procedure { targets, requires, amount, .. } = scenario.procedure(usable);
            targets.is_none_or(|targets| targets == Targets::USUAL)
                && requires.is_none()
                && amount.is_none()
        }
        _ => true,
    };
    is_usual
        && !matches!(line.aim, Aim::Ranked(Rank::Best(_)))
        && line.filter.is_none()
        && scenario.rulebook.forbids(action.verb()).is_empty()
}

/// Whether a line reads no player but its own, their opponent and their target.
pub fn keeps_to_room(line: &Line) -> bool {
    let is_near = |player: &Expression| {
        matches!(
            player,
            Expression::Own
                | Expression::Named(_)
                | Expression::ReadOwn(Property::Field(Field::Opponent))
        )
    };
    let looks_further = |part: &Expression| match part {
        Expression::Read(player, _) => !is_near(player),
        Expression::Owns(owns) => !matches!(&owns.0, Holder::Player(player) if is_near(player)),
        Expression::Remaining(_) | Expression::Search(_) | Expression::RoomStat(..) => true,
        _ => false,
    };
    let aims_further = matches!((&line.aim, line.action.and_then(Action::target)), (Aim::Named(target), Some(())) if !is_near(target));
    !aims_further && !line.expressions().any(|it| it.any(&looks_further))
}

fn shape(line: &Line) -> Shape {
    // A search counts against a limit, so it must be made just when the plain clause would.
    let searches =
        line.expressions().any(|it| it.any(&|part| matches!(part, Expression::Search(_))));
    match (line.action, &line.aim) {
        _ if searches => Shape::Other,
        (None, _) => Shape::Wait,
        (Some(Action::Attack(())), Aim::Ranked(rank)) => Shape::Attack(super::pools::sign(rank)),
        (Some(Action::Move(())), Aim::Ranked(Rank::Random)) => Shape::AnyExit,
        (Some(Action::Move(())), &Aim::Named(Expression::Constant(to))) if to >= 0.0 => {
            Shape::Exit(RoomId(to as u32))
        }
        (Some(Action::StandDown), _) => Shape::StandDown,
        (Some(Action::Use(usable, None, None)), _) => Shape::Use(usable),
        _ => Shape::Other,
    }
}

/// Tries a line that the sieve has left, and tells whether that decides the player's pick. Unless
/// that is to wait, their `entry` is listed with it. `bits` is their word for choosing.
#[inline(always)]
pub fn try_line(
    game: &View<impl ReadsAll>,
    (seat, bits): (Seat, u32),
    line: &Line,
    (frame, pools): (&mut Frame, &mut Pooled),
    entries: &mut Vec<Entry>,
    entry: Entry,
) -> bool {
    let outline = pools.outlines[line.number as usize];
    let is_wanted =
        |frame: &mut Frame| line.condition.as_ref().is_none_or(|it| holds(game, it, frame));
    let choose = |count| match count {
        ..=NARROW if line.lot == 0 => scaled(bits, count),
        _ => choose_afresh(game, seat, line, count),
    };
    let (is_free, fails_first) = (!link::in_combat(game, seat), |frame: &mut Frame| {
        outline.test == Test::First && !is_wanted(frame)
    });
    let object = match outline.shape {
        Shape::Attack(sign) if is_free => {
            if !attack::refusals(game, seat).is_empty() || fails_first(frame) {
                return false;
            }
            let Some(target) = pools.choose(game, seat, (sign, false), choose) else {
                return false;
            };
            target.0
        }
        Shape::AnyExit if is_free => {
            if !moving::refusals(game, seat).is_empty() || fails_first(frame) {
                return false;
            }
            let Some(exit) = moving::any_exit(game, seat, choose) else { return false };
            exit.0
        }
        Shape::Exit(to) if is_free => {
            if !(moving::refusals(game, seat) | moving::refusals_of_exit(game, seat, to)).is_empty()
                || fails_first(frame)
            {
                return false;
            }
            to.0
        }
        Shape::Use(usable) if !usage::refusals(game, seat, usable).is_empty() => return false,
        Shape::StandDown | Shape::Use(_) | Shape::Wait if fails_first(frame) => return false,
        // The sieve leaves a Stand Down only for a player who is awake and In Combat.
        Shape::StandDown | Shape::Use(_) => 0,
        Shape::Wait if !game.keeps_books() => return true,
        _ => {
            let tried = try_plainly(game, (seat, bits), line, frame, pools);
            entries
                .extend(tried.flatten().map(|pick| Entry { turn: Turn { seat, pick }, ..entry }));
            return tried.is_some();
        }
    };
    if outline.test == Test::AfterAiming {
        policy::name_object(object, frame);
        if !is_wanted(frame) {
            return false;
        }
    }
    entries.push(Entry {
        turn: Turn { seat, pick: Pick { line: line.number, object, amount: 0 } },
        ..entry
    });
    true
}

#[inline(never)]
fn choose_afresh(game: &View<impl ReadsAll>, seat: Seat, line: &Line, count: u32) -> u32 {
    let luck = &game.globals.luck;
    luck.below(luck.lot(dice::draw(game, seat, Purpose::Action, line.lot), word::CHOICE), count)
}

#[inline(never)]
fn try_plainly(
    game: &View<impl ReadsAll>,
    (seat, bits): (Seat, u32),
    line: &Line,
    frame: &mut Frame,
    pools: &mut Pooled,
) -> Option<Option<Pick>> {
    policy::try_line(game, Attempt { seat, line, luck: Some(bits) }, frame, pools)
}
