//! The meaning of an expression (L3). Scripts, policies, measures and rules all come here.

use sconce_rules::limits;
use sconce_scenario::{
    Expression, Formula, Function, Holder, Members, Operator, Problem, Property, RuleSource,
    Search, Summary, in_units, is_true, named,
};

use super::frame::Frame;
use super::kept::Form;
use super::sets;
use super::summary::SoFar;
use crate::clauses::hooks::Names;
use crate::clauses::{counts, dice, fields, merging, players, rooms, statutes};
use crate::machine::scratch::{FOUND, turns};
use crate::machine::*;
use crate::state::*;

/// The value of a formula that rolls no dice.
#[inline]
pub fn formula<M: Machine>(
    game: &View<M>,
    formula: &Formula,
    own: Option<Int<M>>,
    names: Names<M>,
) -> Real<M> {
    value(game, &formula.expression, &Frame::new(game, own, formula.slots, names))
}

#[inline]
pub fn formula_holds<M: Machine>(
    game: &View<M>,
    formula: &Formula,
    own: Option<Int<M>>,
    names: Names<M>,
) -> Flag<M> {
    holds(game, &formula.expression, &Frame::new(game, own, formula.slots, names))
}

/// A condition that has no value does not hold.
pub fn holds<M: Machine>(game: &View<M>, condition: &Expression, frame: &Frame<M>) -> Flag<M> {
    match condition {
        Expression::Unary(Function::Not, inner) => !holds(game, inner, frame),
        Expression::Binary(operator, sides) if operator.is_test() => {
            let ([left, right], span) = (&**sides, merging::begin(game));
            let result = match operator {
                Operator::And => game.and(holds(game, left, frame), || holds(game, right, frame)),
                Operator::Or => game.or(holds(game, left, frame), || holds(game, right, frame)),
                _ => operator.holds_of(value(game, left, frame), value(game, right, frame)),
            };
            merging::on_values(game, span, || [result.get().into()]);
            result
        }
        _ => is_true(value(game, condition, frame)),
    }
}

/// The same for a condition that may be left out.
#[inline(always)]
pub fn holds_if_any<M: Machine>(
    game: &View<M>,
    condition: Option<&Expression>,
    frame: &Frame<M>,
) -> Flag<M> {
    condition.map_or(true.into(), |condition| holds(game, condition, frame))
}

#[inline(always)]
pub fn value<M: Machine>(game: &View<M>, expression: &Expression, frame: &Frame<M>) -> Real<M> {
    match expression {
        Expression::Constant(value) => (*value).into(),
        Expression::Named(slot) => frame.named(*slot),
        Expression::ReadOwn(property) => {
            frame.own.map_or(f64::NAN.into(), |own| field(game, own, *property))
        }
        _ => compound(game, expression, frame),
    }
}

#[inline(never)]
fn field<M: Machine>(game: &View<M>, seat: Int<M>, property: Property) -> Real<M> {
    fields::read(game, seat, property)
}

/// The number of the player, room or thing that an expression names, or [`NOBODY`].
#[inline(always)]
pub fn name<M: Machine>(game: &View<M>, expression: &Expression, frame: &Frame<M>) -> Int<M> {
    match expression {
        Expression::Own => frame.own.unwrap_or(NOBODY.into()),
        _ => named(value(game, expression, frame)),
    }
}

/// Whatever is read of `none` has no value.
#[inline(always)]
fn of<M: Machine>(game: &View<M>, name: Int<M>, read: impl FnOnce() -> Real<M>) -> Real<M> {
    game.either(name.at_least(0), read, || f64::NAN.into())
}

#[inline(always)]
fn of_player<M: Machine>(
    game: &View<M>,
    player: Int<M>,
    read: impl FnOnce(Int<M>) -> Real<M>,
) -> Real<M> {
    of(game, if game.plan.players() == 0 { NOBODY.into() } else { player }, || {
        read(players::seated(game, player))
    })
}

#[inline(never)]
fn compound<M: Machine>(game: &View<M>, expression: &Expression, frame: &Frame<M>) -> Real<M> {
    let whole = match expression {
        Expression::Constant(_) | Expression::Named(_) | Expression::ReadOwn(_) => {
            return value(game, expression, frame);
        }
        Expression::Binary(operator, _) if operator.is_test() => {
            holds(game, expression, frame).count()
        }
        Expression::Binary(operator, sides) => {
            let span = merging::begin(game);
            let result = operator.of(value(game, &sides[0], frame), value(game, &sides[1], frame));
            merging::on_values(game, span, || [result.get()]);
            return result;
        }
        Expression::Unary(function, inner) => return function.of(value(game, inner, frame)),
        Expression::If(parts) => {
            let [condition, if_so, if_not] = &**parts;
            return game.either(
                holds(game, condition, frame),
                || value(game, if_so, frame),
                || value(game, if_not, frame),
            );
        }
        Expression::Read(whose, property) => {
            return of_player(game, name(game, whose, frame), |seat| field(game, seat, *property));
        }
        Expression::Own => name(game, expression, frame),
        Expression::Player(player) => {
            players::with_number(game, game.scenario.history.now_called(*player).0.into())
        }
        Expression::PlayerUntilGone(player) => players::with_number(game, player.0.into()),
        Expression::Period => game.own(Progress::PERIOD),
        Expression::Ended => game.has_ended().count(),
        Expression::Passed(proposal) => statutes::has_passed(game, *proposal).count(),
        Expression::InForce(law) => statutes::is_in_force(game, *law).count(),
        Expression::Setting(setting) => return setting.value(statutes::setting(game, *setting)),
        Expression::Figure(figure) => {
            return game.load(turns::FIGURE, (*figure).into()).as_bits_of_real();
        }
        Expression::GameStat(stat) => {
            let stat = game.scenario.stat(*stat);
            fields::from_stored(game, stat, game.own(game.plan.layout.stat(stat)))
        }
        Expression::Roll(dice, number) => return roll(game, dice, *number, frame),
        Expression::Search(search) => return self::search(game, search, frame),
        _ => return rare(game, expression, frame),
    };
    whole.over(1)
}

/// The rest, apart so that a call for the others costs little.
#[inline(never)]
fn rare<M: Machine>(game: &View<M>, expression: &Expression, frame: &Frame<M>) -> Real<M> {
    match expression {
        Expression::RoomStat(room, stat) => {
            let (room, stat) = (name(game, room, frame), game.scenario.stat(*stat));
            of(game, room, || {
                let (field, row) = rooms::stat(game, rooms::built(game, room), stat);
                fields::from_stored(game, stat, game.load(field, row)).over(1)
            })
        }
        Expression::Owns(owns) => {
            let (owner, thing) =
                (name(game, owns.0.expression(), frame), value(game, &owns.1, frame));
            let copies = |holder| {
                let held = || counts::held(game, holder, counts::defined(game, named(thing)));
                game.either(named(thing).at_least(0), held, || 0.into())
                    .over(1)
                    .only_if(thing.exists())
            };
            match owns.0 {
                Holder::Player(_) => of_player(game, owner, |seat| copies(Keeper::Player(seat))),
                Holder::Room(_) => {
                    of(game, owner, || copies(Keeper::Room(rooms::built(game, owner))))
                }
            }
        }
        Expression::Remaining(parts) => {
            let (player, status) = (name(game, &parts[0], frame), name(game, &parts[1], frame));
            of_player(game, player, |seat| {
                of(game, status, || {
                    counts::remaining(game, seat, counts::defined(game, status)).over(1)
                })
            })
        }
        Expression::AsSource(kind, inner) => {
            let value = value(game, inner, frame);
            named(value).at_least(0).select(kind.of(named(value)).over(1), value)
        }
        Expression::Tagged(source, tag) => {
            let (source, tag) = (name(game, source, frame), *tag);
            let has_tag = move |game: &View<Now>, [source]: [i64; 1]| {
                RuleSource::from_value(source as f64)
                    .is_some_and(|it| game.scenario.tags(it).contains(&tag))
                    .into()
            };
            of(game, source, || game.consult([source], has_tag).within(0, 1).over(1))
        }
        _ => unreachable!("`compound` has the others"),
    }
}

/// The number of dice and their sides are cut to whole numbers. Below 1 they give 0 and draw nothing.
#[inline(never)]
fn roll<M: Machine>(
    game: &View<M>,
    [count, sides]: &[Expression; 2],
    number: u32,
    frame: &Frame<M>,
) -> Real<M> {
    let (count, sides) = (value(game, count, frame), value(game, sides, frame));
    let (exists, count, sides) =
        (count.exists() & sides.exists(), in_units(count, 1), in_units(sides, 1));
    let is_rolled = count.above(0) & sides.above(0);
    let is_too_large =
        is_rolled & (count.above(limits::RULE_DICE) | sides.above(limits::RULE_SIDES));
    game.rarely(is_too_large, || {
        frame.fail(game, [count], |_, [count]| {
            let (what, limit) = match count > limits::RULE_DICE {
                true => ("dice in one roll", limits::RULE_DICE),
                false => ("sides on a die", limits::RULE_SIDES),
            };
            Problem::past_limit(what, limit).fix("hold the number down with `min`")
        });
    });
    let throw = || {
        let dice = [count.within(1, limits::RULE_DICE), sides.within(1, limits::RULE_SIDES)];
        dice::roll(game, frame.lot(game, number), dice, frame.cause)
    };
    game.either(is_rolled & !is_too_large, throw, || 0.into())
        .over(1)
        .only_if(exists & !is_too_large)
}

/// Shows `visit` each member of a set that passes its filter. The member's name stands for it meanwhile.
#[inline(always)]
pub fn each_member<M: Machine>(
    game: &View<M>,
    members: &Members,
    frame: &Frame<M>,
    mut visit: impl FnMut(Int<M>) -> Flow,
) -> Flow {
    sets::each_member(game, &members.set, frame, |member| {
        frame.name(members.slot, member.over(1));
        game.when(holds_if_any(game, members.filter.as_ref(), frame), || visit(member))
    })
}

/// Lends `work` where on the stack the members lie that a set is found to have.
#[inline]
pub fn with_members<M: Machine, R>(
    game: &View<M>,
    members: &Members,
    frame: &Frame<M>,
    work: impl FnOnce(Int<M>, Int<M>) -> R,
) -> R {
    let find = || {
        let push = |member| {
            game.push(FOUND, member);
            Ok(())
        };
        each_member(game, members, frame, push).expect("it leaves no scope");
    };
    game.with_pushed(FOUND, find, work)
}

#[inline(never)]
fn search<M: Machine>(
    game: &View<M>,
    Search { members, summary, value: each }: &Search,
    frame: &Frame<M>,
) -> Real<M> {
    if let Summary::Random(number) = *summary {
        return with_members(game, members, frame, |start, end| {
            let draw = || {
                let count = (end - start).within(1, u32::MAX.into());
                game.load(FOUND.entry, start + dice::choose(game, frame.lot(game, number), count))
            };
            game.either(end.above(start), draw, || NOBODY.into()).over(1)
        });
    }
    let form = Form::of(game, |member| {
        frame.name(members.slot, member.over(1));
        frame.in_a_loop(|| value(game, each, frame))
    });
    let (so_far, span) = (
        SoFar::new(game, *summary, sets::most_members(game, &members.set), form),
        merging::begin(game),
    );
    let add = |member: Int<M>| {
        merging::on_values(game, span, || {
            so_far.numbers().into_iter().chain([member.get() as f64])
        });
        so_far.add(member, value(game, each, frame));
        Ok(())
    };
    each_member(game, members, frame, add).expect("it leaves no scope");
    so_far.result(game)
}
