//! How a policy picks an action, and how that is carried out.

use sconce_rules::luck::{Lot, Purpose, word};
use sconce_rules::{PolicyId, Refusal, RoomId};
use sconce_scenario::{Action, Aim, Line, Operator, Policy, Rank, Reach, in_units, slot};
use smallvec::SmallVec;

use super::combat::link;
use super::hooks::Names;
use super::language::evaluate::{self, holds, may_look_at, value};
use super::language::frame::{Frame, with_slots};
use super::{actions, dice, fields, moving, targets};
use crate::state::*;

/// What the conditions of policies see of the other players: the state as the step began (L9.2).
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Earlier {
    /// The value of each of the scenario's figures.
    pub figures: Vec<f64>,
    /// A copy of every player, if a line of business reads one.
    pub players: Vec<Player>,
}

impl Earlier {
    #[inline(always)]
    pub fn of(game: &View<impl ReadsAll>, figures: &[u32], copies_players: bool) -> Self {
        let mut earlier = Self::default();
        if copies_players || !figures.is_empty() {
            earlier.look(game, figures, copies_players);
        }
        earlier
    }

    /// Works out these `figures`, in ascending order. One may read those before it.
    #[inline]
    pub fn look(&mut self, game: &View<impl ReadsAll>, figures: &[u32], copies_players: bool) {
        self.figures.resize(game.scenario.figures.len(), 0.0);
        for &place in figures {
            let figure = &game.scenario.figures[place as usize];
            self.figures[place as usize] = with_slots(figure.slots, Names::NONE, |slots| {
                value(
                    game,
                    &figure.expression,
                    &mut Frame { figures: &self.figures, ..Frame::new(None, slots) },
                )
            });
        }
        if copies_players {
            self.players = game.copy_players();
        }
    }
}

#[inline(always)]
pub fn policy_of<'a>(game: &View<'a, impl Reads<Identity>>, seat: Seat) -> Option<&'a Policy> {
    let PolicyId(policy) = game.get::<Identity>(seat).policy;
    game.scenario.policies.get(policy as usize)
}

/// A line that a player has picked, with what it has settled on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Pick {
    /// The line's number.
    pub line: u32,
    /// The seat of its target, or the number of its room.
    pub object: u32,
    pub amount: i32,
}

impl Pick {
    /// The action of the line, made whole.
    #[inline(always)]
    pub fn action(self, of_line: Action<(), ()>) -> Action<Seat> {
        match of_line.map(|()| Seat(self.object), |()| RoomId(self.object)) {
            Action::Use(usable, target, amount) => {
                Action::Use(usable, target, amount.and(Some(self.amount)))
            }
            action => action,
        }
    }
}

/// Finds the target that a line ranks first.
pub trait Targeting {
    /// `None` leaves it to the plain search, which a faster way must agree with.
    #[inline(always)]
    fn shortcut(&mut self, _: &View<impl ReadsAll>, _: Attempt) -> Option<Option<Seat>> {
        None
    }
}

struct PlainSearch;

impl Targeting for PlainSearch {}

/// A player picks the first of their lines that holds and is legal. `wait` is a pick of nothing.
pub fn pick(game: &View<impl ReadsAll>, seat: Seat, frame: &mut Frame) -> Option<Pick> {
    let is_awake = game.get::<Vitals>(seat).condition == Condition::Awake;
    policy_of(game, seat).filter(|_| is_awake)?.picks.iter().find_map(|line| {
        try_line(game, Attempt { seat, line, luck: None }, frame, &mut PlainSearch)
    })?
}

/// One line, as an awake player comes to it.
#[derive(Clone, Copy)]
pub struct Attempt<'a> {
    pub seat: Seat,
    pub line: &'a Line,
    /// The player's word for choosing, if it has been drawn already.
    pub luck: Option<u32>,
}

/// What the player picks by this line, if it holds and is legal.
#[inline(always)]
pub fn try_line(
    game: &View<impl ReadsAll>,
    attempt @ Attempt { seat, line, luck }: Attempt,
    frame: &mut Frame,
    targeting: &mut impl Targeting,
) -> Option<Option<Pick>> {
    let (action, condition) = (line.action, line.condition.as_ref());
    let is_wanted =
        |frame: &mut Frame| condition.is_none_or(|condition| holds(game, condition, frame));
    if action.is_some_and(|action| !actions::refusals_of_actor(game, seat, &action).is_empty())
        || !(line.reads_target || is_wanted(frame))
    {
        return None;
    }
    let Some(action) = action else {
        game.book(seat, Account::Done(line.number), 1);
        return Some(None);
    };
    let choose = |count| {
        let (draw, all) = (dice::draw(game, seat, Purpose::Action, line.lot), &game.globals.luck);
        let bits = luck.filter(|_| line.lot == 0).unwrap_or_else(|| all.block(draw)[word::CHOICE]);
        dice::choose(game, all, Lot { draw, word: word::CHOICE, bits }, count)
    };
    let found = match &line.aim {
        Aim::Named(named) => {
            legal(game, seat, (line, action), fields::seat(value(game, named, frame))?.0, frame)
        }
        Aim::Ranked(rank) if matches!(action, Action::Move(())) => {
            ranked_exit(game, seat, (line, rank), frame, choose)
        }
        Aim::Ranked(rank) => match targeting.shortcut(game, attempt) {
            Some(target) => {
                target.map(|target| Pick { line: line.number, object: target.0, amount: 0 })
            }
            None => ranked_target(game, seat, (line, rank), frame, choose),
        },
        Aim::Nothing => legal(game, seat, (line, action), 0, frame),
    }?;
    // The target is chosen first, and tested afterwards.
    if line.reads_target {
        name_object(found.object, frame);
        is_wanted(frame).then_some(())?;
    }
    Some(Some(found))
}

/// Every pick that some line of a player's policy allows, with any target or exit that the line
/// could rank first. `None` is `wait`.
pub fn allowed_picks(
    game: &View<impl ReadsAll>,
    seat: Seat,
    frame: &mut Frame,
) -> Vec<Option<Pick>> {
    let is_awake = game.get::<Vitals>(seat).condition == Condition::Awake;
    let mut allowed = Vec::new();
    for line in policy_of(game, seat).filter(|_| is_awake).iter().flat_map(|policy| &policy.picks) {
        let is_wanted = |frame: &mut Frame| {
            line.condition.as_ref().is_none_or(|condition| holds(game, condition, frame))
        };
        let objects: Vec<u32> = match (line.action, &line.aim) {
            (None, _) => {
                allowed.extend(is_wanted(frame).then_some(None));
                continue;
            }
            (Some(action), _) if !actions::refusals_of_actor(game, seat, &action).is_empty() => {
                continue;
            }
            (_, Aim::Nothing) => vec![0],
            (_, Aim::Named(named)) => {
                Vec::from_iter(fields::seat(value(game, named, frame)).map(|it| it.0))
            }
            (Some(Action::Move(())), _) => {
                moving::open_exits(game, seat).iter().map(|exit| exit.0).collect()
            }
            _ => targets::candidates(game, seat, reach(game, line)).iter().map(|it| it.0).collect(),
        };
        for (object, action) in objects.into_iter().zip(line.action.iter().cycle()) {
            name_object(object, frame);
            allowed.extend(
                legal(game, seat, (line, *action), object, frame)
                    .filter(|_| is_wanted(frame))
                    .map(Some),
            );
        }
    }
    allowed
}

fn reach<P: Storage>(game: &View<P>, line: &Line) -> Reach {
    let Some(Action::Use(usable, ..)) = line.action else { return Reach::Room };
    game.scenario.procedure(usable).targets.map_or(Reach::Room, |targets| targets.reach)
}

/// A line has a `target` or a `destination`, never both, so one value can stand for either.
#[inline(always)]
pub fn name_object(object: u32, frame: &mut Frame) {
    frame.slots[slot::OTHER as usize] = object.into();
    frame.slots[slot::DETAIL as usize] = object.into();
}

/// The line's pick with this target or exit, if that is legal and passes the line's `where`.
#[inline(never)]
fn legal(
    game: &View<impl ReadsAll>,
    seat: Seat,
    (line, action): (&Line, Action<(), ()>),
    object: u32,
    frame: &mut Frame,
) -> Option<Pick> {
    let mut pick = Pick { line: line.number, object, amount: 0 };
    if let (Action::Use(.., Some(_)), Some(amount)) = (action, &line.amount) {
        name_object(object, frame);
        let amount = Some(value(game, amount, frame)).filter(|amount| !amount.is_nan())?;
        pick.amount = in_units(amount, 1).clamp(i32::MIN.into(), i32::MAX.into()) as i32;
    }
    actions::refusals_of_object(game, seat, pick.action(action)).is_empty().then_some(())?;
    let passes = |filter| {
        name_object(object, frame);
        holds(game, filter, frame)
    };
    line.filter.as_ref().is_none_or(passes).then_some(pick)
}

/// How high `weakest` or `strongest` ranks a player.
#[inline(always)]
fn score_by_health(game: &View<impl Reads<Vitals>>, seat: Seat, rank: &Rank) -> i32 {
    match rank {
        Rank::Weakest => -game.get::<Vitals>(seat).health.value.0,
        Rank::Strongest => game.get::<Vitals>(seat).health.value.0,
        Rank::Random | Rank::Best(_) => 0,
    }
}

/// The legal picks among `objects` that share the highest score, and that score.
#[inline(never)]
fn first_ranked(
    game: &View<impl ReadsAll>,
    seat: Seat,
    (line, rank): (&Line, &Rank),
    objects: impl Iterator<Item = u32>,
    frame: &mut Frame,
) -> (SmallVec<[Pick; 16]>, f64) {
    let (mut first, mut best) = (SmallVec::new(), f64::NEG_INFINITY);
    for object in objects {
        let Some(pick) =
            line.action.and_then(|action| legal(game, seat, (line, action), object, frame))
        else {
            continue;
        };
        name_object(object, frame);
        let score = match rank {
            Rank::Best(score) => value(game, score, frame),
            _ => score_by_health(game, Seat(object), rank).into(),
        };
        if Operator::More.apply(score, best) == 1.0 {
            (best, _) = (score, first.clear());
        }
        if Operator::Equal.apply(score, best) == 1.0 {
            first.push(pick);
        }
    }
    (first, best)
}

/// The legal target that ranks first. Ties are drawn by lot, among the targets in the order of their seats.
#[inline(never)]
fn ranked_target(
    game: &View<impl ReadsAll>,
    seat: Seat,
    (line, rank): (&Line, &Rank),
    frame: &mut Frame,
    choose: impl FnOnce(u32) -> u32,
) -> Option<Pick> {
    let candidates = targets::candidates(game, seat, reach(game, line));
    may_look_at(
        game,
        candidates.len(),
        &Frame { place: Some(&line.place), ..Frame::new(None, &mut []) },
    )
    .then_some(())?;
    let (mut first, best) =
        first_ranked(game, seat, (line, rank), candidates.iter().map(|target| target.0), frame);
    // An actor who would rank first themselves keeps their place in the draw, and the last stands in for them.
    let is_passed_over = match line.action? {
        Action::Attack(()) => !link::in_combat(game, seat),
        Action::Use(..) => first.iter().all(|pick| pick.object != seat.0),
        _ => false,
    };
    if is_passed_over
        && !matches!(rank, Rank::Best(_))
        && f64::from(score_by_health(game, seat, rank)) == best
    {
        let place = first.partition_point(|pick| pick.object < seat.0);
        if place < first.len() {
            first[place..].rotate_right(1);
        }
    }
    (!first.is_empty()).then(|| first[choose(first.len() as u32) as usize])
}

/// The open exit that ranks first. Ties are drawn by lot.
#[inline(always)]
fn ranked_exit<P: ReadsAll>(
    game: &View<P>,
    seat: Seat,
    (line, rank): (&Line, &Rank),
    frame: &mut Frame,
    choose: impl FnOnce(u32) -> u32,
) -> Option<Pick> {
    // Where every open exit will do, none need be looked at.
    let is_forbidden =
        P::HAS_RULES && !game.scenario.rulebook.forbids(sconce_scenario::Verb::Move).is_empty();
    if matches!(rank, Rank::Random) && line.filter.is_none() && !is_forbidden {
        return moving::any_exit(game, seat, choose).map(|exit| Pick {
            line: line.number,
            object: exit.0,
            amount: 0,
        });
    }
    let exits = moving::open_exits(game, seat);
    evaluate::may_look_at(game, exits.count(), frame).then_some(())?;
    let (first, _) = first_ranked(game, seat, (line, rank), exits.iter().map(|exit| exit.0), frame);
    (!first.is_empty()).then(|| first[choose(first.len() as u32) as usize])
}

/// A pick that an earlier one has made illegal is dropped and counted. `luck` is as for an Attack.
#[inline(always)]
pub fn carry_out(
    game: &mut View<impl WritesAll>,
    seat: Seat,
    pick: Pick,
    action: Action<Seat>,
    luck: Option<[u32; 2]>,
) {
    let taken = actions::act(game, seat, action, luck);
    count(game, seat, pick, action, taken);
}

#[inline(always)]
pub fn count(
    game: &mut View<impl ReadsAll>,
    seat: Seat,
    pick: Pick,
    action: Action<Seat>,
    taken: Result<(), Refusal>,
) {
    game.journal.tally.picks += 1;
    match taken {
        Ok(()) => game.book(seat, Account::Done(pick.line), 1),
        Err(refusal) => {
            game.journal.tally.dropped += 1;
            game.book(seat, Account::Dropped(pick.line), 1);
            game.tell(|| Event::Dropped {
                player: game.id(seat),
                action: action.map(|target| game.id(target), |room| room),
                reason: actions::explained(game, seat, action, refusal),
            });
        }
    }
}
