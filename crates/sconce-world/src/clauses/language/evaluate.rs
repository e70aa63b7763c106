//! The meaning of an expression (L3). Scripts, policies, measures and rules all come here.

use sconce_rules::luck::{Dice, NARROW};
use sconce_rules::{PlayerId, RoomId, ThingId, limits};
use sconce_scenario::{
    Expression, Formula, Holder, Members, NONE, Operator, Problem, Property, RuleSource, Search,
    Set, Summary, in_units,
};
use smallvec::SmallVec;

use super::frame::{Frame, with_slots};
use crate::clauses::hooks::Names;
use crate::clauses::{dice, fields, merging, targets, things};
use crate::state::*;

/// The value of a formula that rolls no dice.
#[inline]
pub fn formula(
    game: &View<impl ReadsAll>,
    formula: &Formula,
    own: Option<Seat>,
    names: Names,
) -> f64 {
    with_slots(
        formula.slots,
        names,
        #[inline(always)]
        |slots| value(game, &formula.expression, &mut Frame::new(own, slots)),
    )
}

#[inline(always)]
pub fn holds(game: &View<impl ReadsAll>, condition: &Expression, frame: &mut Frame) -> bool {
    value(game, condition, frame) == 1.0
}

#[inline(always)]
pub fn value(game: &View<impl ReadsAll>, expression: &Expression, frame: &mut Frame) -> f64 {
    match expression {
        Expression::Constant(value) => *value,
        Expression::Named(slot) => frame.slots[*slot as usize],
        Expression::Binary(operator, sides) => binary(game, *operator, sides, frame),
        Expression::ReadOwn(property) => field(game, frame.own, *property),
        _ => common(game, expression, frame),
    }
}

/// The parts that most rules are made of, apart from the others so that a call costs little.
#[inline(never)]
fn common(game: &View<impl ReadsAll>, expression: &Expression, frame: &mut Frame) -> f64 {
    match expression {
        Expression::Own => frame.own.map_or(NONE, |seat| seat.0.into()),
        Expression::Read(whose, property) => {
            field(game, fields::seat(value(game, whose, frame)), *property)
        }
        Expression::GameStat(stat) => {
            let stat = game.scenario.stat(*stat);
            fields::from_stored(game, stat, game.globals.stats[stat.column])
        }
        Expression::Roll(dice, number) => roll(game, dice, *number, frame),
        _ => other(game, expression, frame),
    }
}

/// A field of `none` has no value.
#[inline(never)]
fn field(game: &View<impl ReadsAll>, whose: Option<Seat>, property: Property) -> f64 {
    whose.map_or(f64::NAN, |seat| fields::read(game, seat, property))
}

fn binary(
    game: &View<impl ReadsAll>,
    operator: Operator,
    [left, right]: &[Expression; 2],
    frame: &mut Frame,
) -> f64 {
    let span = merging::begin(game);
    let left = value(game, left, frame);
    let result = match operator {
        Operator::And if left != 1.0 => 0.0,
        Operator::Or if left == 1.0 => 1.0,
        _ => operator.apply(left, value(game, right, frame)),
    };
    merging::on_values(game, span, &[result]);
    result
}

#[inline(never)]
fn other(game: &View<impl ReadsAll>, expression: &Expression, frame: &mut Frame) -> f64 {
    let (scenario, globals) = (game.scenario, &*game.globals);
    let of = |name: f64, read: &dyn Fn(u32) -> f64| {
        if name >= 0.0 { read(name as u32) } else { f64::NAN }
    };
    match expression {
        Expression::Constant(_)
        | Expression::Named(_)
        | Expression::Binary(..)
        | Expression::Own
        | Expression::ReadOwn(_)
        | Expression::Read(..)
        | Expression::GameStat(_)
        | Expression::Roll(..) => value(game, expression, frame),
        Expression::Player(player) => fields::player(game, scenario.history.now_called(*player)),
        Expression::PlayerUntilGone(player) => fields::player(game, *player),
        Expression::Period => globals.period.into(),
        Expression::Ended => globals.ended.into(),
        Expression::Passed(proposal) => {
            (globals.standings[proposal.index()] == Standing::Passed).into()
        }
        Expression::InForce(law) => globals.in_force[law.index()].into(),
        Expression::Setting(setting) => setting.read(&globals.settings),
        Expression::Figure(figure) => frame.figures[*figure as usize],
        Expression::RoomStat(room, stat) => of(value(game, room, frame), &|room| {
            let stat = scenario.stat(*stat);
            fields::from_stored(game, stat, globals.rooms.stat(RoomId(room), stat).get())
        }),
        Expression::Owns(owns) => match (keeper(game, &owns.0, frame), value(game, &owns.1, frame))
        {
            (Some(keeper), thing) if thing >= 0.0 => {
                things::holdings(game, keeper).copies(ThingId(thing as u32)).into()
            }
            (Some(_), NONE) => 0.0,
            _ => f64::NAN,
        },
        Expression::Remaining(parts) => {
            let (player, status) = (value(game, &parts[0], frame), value(game, &parts[1], frame));
            of(player, &|seat| {
                of(status, &|status| things::remaining(game, Seat(seat), ThingId(status)).into())
            })
        }
        Expression::AsSource(kind, name) => kind.value(value(game, name, frame)),
        Expression::Tagged(source, tag) => RuleSource::from_value(value(game, source, frame))
            .map_or(f64::NAN, |source| scenario.tags(source).contains(tag).into()),
        Expression::Unary(function, inner) => function.apply(value(game, inner, frame)),
        Expression::If(parts) => {
            let chosen = if holds(game, &parts[0], frame) { &parts[1] } else { &parts[2] };
            value(game, chosen, frame)
        }
        Expression::Search(search) => self::search(game, search, frame),
    }
}

#[inline(always)]
pub fn keeper(
    game: &View<impl ReadsAll>,
    holder: &Holder,
    frame: &mut Frame,
) -> Option<Keeper<Seat>> {
    match holder {
        Holder::Player(Expression::Own) => frame.own.map(Keeper::Player),
        Holder::Player(player) => fields::seat(value(game, player, frame)).map(Keeper::Player),
        Holder::Room(room) => Some(value(game, room, frame))
            .filter(|&room| room >= 0.0)
            .map(|room| Keeper::Room(RoomId(room as u32))),
    }
}

/// The number of dice and their sides are cut to whole numbers. Below 1 they give 0 and draw nothing.
#[inline(never)]
fn roll(
    game: &View<impl ReadsAll>,
    [count, sides]: &[Expression; 2],
    number: u32,
    frame: &mut Frame,
) -> f64 {
    let (count, sides) = (value(game, count, frame), value(game, sides, frame));
    if count.is_nan() || sides.is_nan() {
        return f64::NAN;
    }
    let (count, sides) = (in_units(count, 1), in_units(sides, 1));
    if count < 1 || sides < 1 {
        return 0.0;
    }
    if count > limits::RULE_DICE || sides > limits::RULE_SIDES {
        let (what, limit) = if count > limits::RULE_DICE {
            ("dice in one roll", limits::RULE_DICE)
        } else {
            ("sides on a die", limits::RULE_SIDES)
        };
        frame.fail(game, Problem::past_limit(what, limit).fix("hold the number down with `min`"));
        return f64::NAN;
    }
    let dice = Dice { count: count as u32, sides: sides as u32 };
    let (luck, lot) = frame.luck.lot(game, frame.own, number, !dice.is_narrow());
    dice::roll(game, || lot.draw.player, dice, (&luck, lot), frame.cause).into()
}

/// A number below `count`, by the rule's lot with this number.
pub fn draw_lot(game: &View<impl ReadsAll>, count: u32, number: u32, frame: &mut Frame) -> u32 {
    let (luck, lot) = frame.luck.lot(game, frame.own, number, count > NARROW);
    dice::draw_lot(game, &luck, lot, count)
}

/// Counts `members` against the limit on work, and tells whether they may be looked at.
#[inline]
pub fn may_look_at<P: Storage>(game: &View<P>, members: usize, frame: &Frame) -> bool {
    let (seen, limit) =
        (&game.journal.members_seen, limits::members_in_a_period(game.seating.count()));
    seen.set(seen.get() + members as i64);
    if seen.get() > limit {
        frame.fail(game, too_many_members(limit));
    }
    !game.journal.has_failed()
}

#[cold]
pub fn too_many_members(limit: i64) -> Problem {
    Problem::past_limit("members of sets for the rules to go through in one period", limit).fix(
        "go through `here` instead of `everyone`, or keep a running total in a stat of the game",
    )
}

/// Shows `visit` each member of a set that passes its filter, in the order of definition. The
/// member's name stands for it meanwhile.
pub fn each_member<P: ReadsAll>(
    game: &View<P>,
    members: &Members,
    frame: &mut Frame,
    mut visit: impl FnMut(f64, &mut Frame),
) {
    let own = frame.own;
    let mut go_through = |set: &mut dyn Iterator<Item = f64>, size: usize| {
        if !may_look_at(game, size, frame) {
            return;
        }
        frame.luck.loops += 1;
        for member in set.take_while(|_| !game.journal.has_failed()) {
            frame.slots[members.slot as usize] = member;
            if members.filter.as_ref().is_none_or(|filter| holds(game, filter, frame)) {
                visit(member, frame);
            }
        }
        frame.luck.loops -= 1;
    };
    let players = |ids: std::ops::Range<u32>| {
        ids.map(|id| fields::player(game, PlayerId(id))).filter(|&player| player != NONE)
    };
    match &members.set {
        Set::Everyone => {
            go_through(&mut players(0..game.seating.count() as u32), game.seating.count())
        }
        Set::Group(one) if one.len() == 1 => {
            let player = game.scenario.history.now_called(PlayerId(one.start)).0;
            go_through(&mut players(player..player + 1), 1)
        }
        Set::Group(group) => go_through(&mut players(group.clone()), group.len()),
        Set::Rooms(ids) | Set::Things(ids) => {
            go_through(&mut ids.clone().map(f64::from), ids.len())
        }
        Set::Here | Set::Exits => {
            let Some(room) = own.map(|seat| game.room(seat)) else { return };
            let mut ids: SmallVec<[(u32, u32); 32]> = match members.set {
                Set::Here => targets::players_in(game, room)
                    .into_iter()
                    .map(|seat| (game.id(seat).0, seat.0))
                    .collect(),
                _ => game
                    .scenario
                    .rooms
                    .kind(room)
                    .exits_from(room)
                    .iter()
                    .map(|exit| (exit.0, exit.0))
                    .collect(),
            };
            ids.sort_unstable();
            go_through(&mut ids.iter().map(|id| f64::from(id.1)), ids.len());
        }
    }
}

/// A member whose value does not exist is left out.
#[inline(never)]
fn search(game: &View<impl ReadsAll>, search: &Search, frame: &mut Frame) -> f64 {
    let (mut count, mut sum, mut drawn_from) = (0, ExactSum::default(), Vec::new());
    let (mut least, mut most, mut best) = (f64::NAN, f64::NAN, NONE);
    let span = merging::begin(game);
    each_member(game, &search.members, frame, |member, frame| {
        if drawn_from.is_empty() {
            let so_far = [member, count.into(), sum.tenths as f64, sum.rest, least, most, best];
            merging::on_values(game, span, &so_far);
        }
        let value = value(game, &search.value, frame);
        if value.is_nan() {
            return;
        }
        match search.summary {
            Summary::Sum | Summary::Mean => sum.add(value),
            Summary::Min => least = least.min(value),
            Summary::Max => most = most.max(value),
            Summary::Best if count == 0 || Operator::More.apply(value, most) == 1.0 => {
                (most, best) = (value, member)
            }
            Summary::Best => {}
            Summary::Random(_) => drawn_from.push(member),
        }
        count += 1;
    });
    match search.summary {
        Summary::Sum => sum.divided_by(1),
        Summary::Mean => sum.divided_by(count),
        Summary::Min => least,
        Summary::Max => most,
        Summary::Best => best,
        Summary::Random(_) if count == 0 => NONE,
        Summary::Random(number) => drawn_from[draw_lot(game, count, number, frame) as usize],
    }
}

/// Every field is a whole number of tenths, and those are summed without rounding.
#[derive(Default)]
struct ExactSum {
    tenths: i128,
    rest: f64,
}

impl ExactSum {
    #[inline]
    fn add(&mut self, value: f64) {
        let tenths = in_units(value, 10);
        if tenths as f64 / 10.0 == value {
            self.tenths += i128::from(tenths);
        } else {
            self.rest += value;
        }
    }

    fn divided_by(&self, count: u32) -> f64 {
        let count = f64::from(count);
        match self.tenths % 10 {
            0 => (self.tenths / 10) as f64 / count + self.rest / count,
            _ => self.tenths as f64 / (10.0 * count) + self.rest / count,
        }
    }
}
