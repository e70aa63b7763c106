//! The commonest shapes of a line of a policy, each of which has a short way to its pick.
//!
//! A line of any other shape goes through `policy::try_line`, which these must agree with.

use sconce_rules::RoomId;
use sconce_rules::luck::{NARROW, scaled};
use sconce_scenario::*;

use super::columns::Readable;
use super::pools::{Chooser, Pooled, Ranking};
use super::sieve::{self, Lines};
use super::turns::Entry;
use crate::clauses::combat::{attack, link};
use crate::clauses::language::evaluate::holds;
use crate::clauses::language::frame::Frame;
use crate::clauses::period::Turn;
use crate::clauses::policy::{self, Attempt, Pick};
use crate::clauses::{moving, usage};
use crate::state::*;

#[derive(Clone, Copy)]
#[repr(u8)]
pub enum Shape {
    Attack(Ranking),
    AnyExit,
    Exit(RoomId),
    StandDown,
    /// With no target and no amount.
    Use(Usable),
    Wait,
    Other,
}

/// When what is left of a line's condition must be worked out.
#[derive(Clone, Copy, PartialEq)]
enum Test {
    /// It has none, the sieve has settled it, or it is left to the plain clause.
    Never,
    First,
    AfterAiming,
}

/// What can be known of a pick's line beforehand.
pub struct Outline {
    pub shape: Shape,
    test: Test,
    /// The parts of its condition that the sieve does not settle.
    conditions: Box<[Expression]>,
    /// Its place among the picks of its policy, its `number` and its `lot`.
    place: u32,
    number: u32,
    lot: u32,
    /// Whether its targets are the usual ones, with no rule to ask about each.
    pub is_pooled: bool,
}

impl Outline {
    pub fn of(scenario: &Scenario, picks: &[Line], place: usize) -> Self {
        let line = &picks[place];
        let is_pooled = is_plain(scenario, line);
        let shape = if is_pooled && place < sieve::LAST { shape(line) } else { Shape::Other };
        let condition = line.condition.iter().filter(|_| !matches!(shape, Shape::Other));
        let conditions: Box<[_]> =
            condition.flat_map(|condition| sieve::unsettled(scenario, picks, condition)).collect();
        let test = match line.reads_target {
            _ if conditions.is_empty() => Test::Never,
            true => Test::AfterAiming,
            false => Test::First,
        };
        let (place, number, lot) = (place as u32, line.number, line.lot);
        Self { shape, test, conditions, place, number, lot, is_pooled }
    }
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
        (Some(Action::Attack(())), Aim::Ranked(rank)) => Shape::Attack(Ranking::of(rank)),
        (Some(Action::Move(())), Aim::Ranked(Rank::Random)) => Shape::AnyExit,
        (Some(Action::Move(())), &Aim::Named(Expression::Constant(to))) if to >= 0.0 => {
            Shape::Exit(RoomId(to as u32))
        }
        (Some(Action::StandDown), _) => Shape::StandDown,
        (Some(Action::Use(usable, None, None)), _) => Shape::Use(usable),
        _ => Shape::Other,
    }
}

/// What it takes to choose for the players of a few rooms.
pub struct Choosing<'a> {
    pub frame: Frame<'a>,
    pub pools: Pooled<'a>,
}

/// Tries a line that the sieve has left, and tells whether that decides the player's pick. Unless
/// that is to wait, it is written into their `entry`.
///
/// All but an Attack is kept in small functions, or the loop that calls this would run out of registers.
#[inline(always)]
pub fn try_line(
    game: &View<impl ReadsAll>,
    entry: &mut Entry,
    outline: &Outline,
    choosing: &mut Choosing,
) -> bool {
    let (seat, frame) = (entry.turn.seat, &mut choosing.frame);
    if outline.test == Test::First && !is_wanted(game, seat, outline, frame) {
        return false;
    }
    let chooser = || Chooser { seat, bits: entry.choice, lot: outline.lot };
    let object = match outline.shape {
        Shape::Attack(ranking) if !link::in_combat(game, seat) => {
            match attack::refusals(game, seat).is_empty() {
                true => choosing.pools.choose(game, chooser(), (ranking, false)).map(|it| it.0),
                false => None,
            }
        }
        Shape::AnyExit => any_exit(game, chooser()).map(|it| it.0),
        Shape::Exit(to) => may_take(game, seat, to).then_some(to.0),
        Shape::Use(usable) => may_use(game, seat, usable).then_some(0),
        // The sieve leaves a Stand Down only for a player who is awake and In Combat.
        Shape::StandDown => Some(0),
        Shape::Wait => {
            game.book(seat, Account::Done(outline.number), 1);
            return true;
        }
        Shape::Attack(_) | Shape::Other => return try_plainly(game, entry, outline, choosing),
    };
    let Some(object) = object else { return false };
    if outline.test == Test::AfterAiming {
        policy::name_object(object, frame);
        if !is_wanted(game, seat, outline, frame) {
            return false;
        }
    }
    entry.turn.pick = Pick { line: outline.number, object, amount: 0 };
    true
}

/// The same for the first of these `entries`, for as long as their players all come first to this
/// line, and it is an Attack that needs no test. Returns how many have their picks.
#[inline(always)]
pub fn aim_attacks<const BARE: bool>(
    game: &View<Readable<BARE>>,
    entries: &mut [Entry],
    (outline, kept): (&Outline, &[Lines]),
    pools: &mut Pooled,
) -> usize {
    match *outline {
        Outline { shape: Shape::Attack(ranking), test: Test::Never, lot: 0, number, .. } => {
            aim_alike(&game.players, entries, (number, ranking), kept, pools)
        }
        _ => 0,
    }
}

#[inline(never)]
fn aim_alike<const BARE: bool>(
    players: &Readable<BARE>,
    entries: &mut [Entry],
    (line, ranking): (u32, Ranking),
    kept: &[Lines],
    pools: &mut Pooled,
) -> usize {
    let Readable { identity, vitals, link, location, .. } = *players;
    let rows = identity.len();
    let (vitals, link, location) = (&vitals[..rows], &link[..rows], &location[..rows]);
    let likeness = |seat: Seat| (identity[players.row(seat)].policy, kept[seat.index()]);
    let first = likeness(entries[0].turn.seat);
    let wanted = (ranking, false);
    let pools = pools.pools_from(location[players.row(entries[0].turn.seat)].0, wanted);
    for (aimed, Entry { turn: Turn { seat, pick }, choice, .. }) in entries.iter_mut().enumerate() {
        let row = players.row(*seat);
        if likeness(*seat) != first || link[row].exists() || vitals[row].has_attacked {
            return aimed;
        }
        players.prefetch_modifiers(*seat);
        let Some(pool) = pools.get(location[row].0, wanted) else { return aimed };
        let others = pool.others(vitals[row].health.value, wanted);
        if !(1..=NARROW).contains(&others) {
            return aimed;
        }
        (pick.line, pick.object) = (line, pool.member(scaled(*choice, others), *seat).0);
    }
    entries.len()
}

#[inline(never)]
fn is_wanted(game: &View<impl ReadsAll>, seat: Seat, outline: &Outline, frame: &mut Frame) -> bool {
    frame.own = Some(seat);
    outline.conditions.iter().all(|condition| holds(game, condition, frame))
}

#[inline(never)]
fn any_exit(game: &View<impl ReadsAll>, chooser: Chooser) -> Option<RoomId> {
    moving::refusals(game, chooser.seat).is_empty().then_some(())?;
    moving::any_exit(game, chooser.seat, |count| chooser.below(game, count))
}

#[inline(never)]
fn may_take(game: &View<impl ReadsAll>, seat: Seat, to: RoomId) -> bool {
    (moving::refusals(game, seat) | moving::refusals_of_exit(game, seat, to)).is_empty()
}

#[inline(never)]
fn may_use(game: &View<impl ReadsAll>, seat: Seat, usable: Usable) -> bool {
    usage::refusals(game, seat, usable).is_empty()
}

#[inline(never)]
fn try_plainly(
    game: &View<impl ReadsAll>,
    entry: &mut Entry,
    outline: &Outline,
    Choosing { frame, pools }: &mut Choosing,
) -> bool {
    let seat = *frame.own.insert(entry.turn.seat);
    let policy = &game.scenario.policies[game.get::<Identity>(seat).policy.index()];
    let line = &policy.picks[outline.place as usize];
    let attempt = Attempt { seat, line, luck: Some(entry.choice) };
    let tried = policy::try_line(game, attempt, frame, &mut outline.is_pooled.then_some(pools));
    entry.turn.pick = tried.flatten().unwrap_or(entry.turn.pick);
    tried.is_some()
}
