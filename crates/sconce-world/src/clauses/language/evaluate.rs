//! The meaning of an expression (L3). Scripts, policies, measures and rules all come here.

use sconce_scenario::{
    Bindings, Expression, Fact, Formula, Function, OfCopy, Operator, Property, Scenario, Set,
    SourceKind, ThingKind, Whose, is_true, named,
};

use super::frame::Frame;
use super::{gathered, operands, rolls, searches, sets};
use crate::clauses::copies::{piles, table};
use crate::clauses::hooks::Names;
use crate::clauses::{counts, dice, fields, merging, players, rooms, stats, statutes};
use crate::machine::scratch::{VALUES, deed, turns};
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
        Expression::Asker => game.register(deed::ASKER) - 1,
        Expression::Passed(proposal) => statutes::has_passed(game, *proposal).count(),
        Expression::InForce(law) => statutes::is_in_force(game, *law).count(),
        Expression::Setting(setting) => return setting.value(statutes::setting(game, *setting)),
        Expression::Figure(figure) => {
            return game.load(turns::FIGURE, (*figure).into()).as_bits_of_real();
        }
        Expression::Stat(read) => {
            let (value, is_there) = operands::stat_if_any(game, read, frame);
            return game.either(is_there, || stat(game, &read.whose, value), || f64::NAN.into());
        }
        Expression::Roll(roll) => return rolls::sum(game, roll, frame),
        Expression::Search(search) => return searches::search(game, search, frame),
        Expression::Call(call) => {
            bind(game, &call.0, frame);
            return value(game, &call.1, frame);
        }
        _ => return rare(game, expression, frame),
    };
    whole.over(1)
}

/// The rest, apart so that a call for the others costs little.
#[inline(never)]
fn rare<M: Machine>(game: &View<M>, expression: &Expression, frame: &Frame<M>) -> Real<M> {
    match expression {
        Expression::Owns(owns) => {
            let ((holder, is_there), thing) =
                (operands::holder_if_any(game, &owns.0, frame), value(game, &owns.1, frame));
            let held = || counts::held(game, holder, counts::defined(game, named(thing)));
            game.either(is_there & named(thing).at_least(0), held, || 0.into())
                .over(1)
                .only_if(is_there & thing.exists())
        }
        Expression::Member(member) => searches::member(game, member, frame),
        Expression::Gather(set) if let Set::Faces(roll) = &**set => rolls::faces(game, roll, frame),
        Expression::Gather(set) => gathered::gather(game, |exists| {
            sets::push_members(game, set, |it| sets::each_candidate(game, set, frame, exists, it))
        }),
        Expression::Brief(inner) => game.restoring(VALUES, || value(game, inner, frame)),
        Expression::Chance(chance, draw) => {
            let chance = value(game, chance, frame);
            game.and(chance.exists(), || dice::chance(game, frame.lot(game, *draw), chance))
                .count()
                .over(1)
        }
        Expression::OfCopy(copy, OfCopy::Kind) => {
            let copy = value(game, copy, frame);
            table::kind_of(named(copy)).over(1).only_if(copy.exists())
        }
        Expression::OfCopy(copy, what) => {
            let copy = name(game, copy, frame);
            of(game, copy, || {
                match (table::is_kept(game).then(|| table::place(game, table::row_of(copy))), what)
                {
                    (Some(place), OfCopy::Holder) => piles::player_of(game, place).over(1),
                    (Some(place), _) => piles::is_pile(game, place).pick(place, NOBODY).over(1),
                    (None, _) => Int::from(NOBODY).over(1),
                }
            })
        }
        Expression::Fact(which, fact) => {
            let which = name(game, which, frame);
            of(game, which, || self::fact(game, which, *fact))
        }
        Expression::Pile(pile, owner) => {
            let owner = owner.as_ref().map_or(0.into(), |owner| name(game, owner, frame));
            of(game, owner, || piles::place_of(game, *pile, owner.max(0).min(1 << 26)).over(1))
        }
        Expression::Sees(parts) => {
            let [pile, viewer] = parts.each_ref().map(|part| name(game, part, frame));
            let is_seen = || piles::is_seen(game, pile, players::seated(game, viewer));
            game.or(pile.below(0) | !table::is_kept(game), is_seen).count().over(1)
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
            let source = name(game, source, frame);
            of(game, source, || is_tagged(game, source, *tag).count().over(1))
        }
        _ => unreachable!("`compound` has the others"),
    }
}

/// Gives a formula's or a procedure's arguments their values, in order (M2.2).
pub fn bind<M: Machine>(game: &View<M>, bindings: &Bindings, frame: &Frame<M>) {
    bindings.iter().for_each(|(slot, argument)| frame.name(*slot, value(game, argument, frame)));
}

/// One value of a stat, which is there to be read.
pub fn stat<M: Machine>(game: &View<M>, whose: &Whose, value: stats::Value<M>) -> Real<M> {
    let stat = value.stat;
    let of_kind = || {
        let kinds = game.scenario.things_of(ThingKind::Talisman);
        game.look_up(
            (value.owner - kinds.start) * stat.width + value.place,
            kinds.len() * stat.width,
            |at| {
                game.scenario.things[kinds.start as usize + at as usize / stat.width].stats
                    [stat.column + at as usize % stat.width]
            },
        )
    };
    let stored = if matches!(whose, Whose::Kind(_)) { of_kind() } else { value.get(game) };
    stats::from_stored(game, stat, stored).over(1)
}

fn is_tagged<M: Machine>(game: &View<M>, source: Int<M>, tag: u32) -> Flag<M> {
    let has_it = |tags: &[u32]| i64::from(tags.contains(&tag));
    let Scenario { laws, ordinances, .. } = game.scenario;
    let if_it_is = |kind: SourceKind, read: &dyn Fn(Int<M>) -> Int<M>| {
        let number = kind.number_in(source);
        game.and(number.at_least(0), || read(number.max(0)).is_not(0))
    };
    if_it_is(SourceKind::Thing, &|id| counts::of_thing(game, id, |it| has_it(&it.tags)))
        | if_it_is(SourceKind::Room, &|id| rooms::of_kind(game, id, |it| has_it(&it.tags)))
        | if_it_is(SourceKind::Law, &|id| {
            game.look_up(id, laws.len(), |id| has_it(&laws[id as usize].tags))
        })
        | if_it_is(SourceKind::Ordinance, &|id| {
            game.look_up(id, ordinances.len(), |id| has_it(&ordinances[id as usize].tags))
        })
}

fn fact<M: Machine>(game: &View<M>, which: Int<M>, fact: Fact) -> Real<M> {
    match fact {
        Fact::Price => {
            counts::of_thing(game, counts::defined(game, which), |it| it.price.unwrap_or(0)).over(1)
        }
        Fact::Cost => counts::of_thing(game, counts::defined(game, which), |it| {
            it.procedure.as_ref().map_or(0, |it| it.cost)
        })
        .over(1),
        Fact::X | Fact::Y => {
            let room = rooms::built(game, which);
            let length = rooms::of_kind(game, room, |kind| kind.row_length.unwrap_or(0));
            let before = (room - rooms::of_kind(game, room, |kind| kind.rooms.start)).max(0);
            let rows = before / length;
            (if fact == Fact::X { before - rows * length } else { rows } + 1)
                .over(1)
                .only_if(length.above(0))
        }
    }
}
