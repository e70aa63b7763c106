//! The steps that give, take and transfer things (L4, M6).

use super::expression::{Parser, Read};
use super::step::simple;
use super::types::Parsed;
use crate::{
    Draw, End, Expression, Goods, Holder, Instruction, Owner, Place, Problem, ThingKind, Type,
};

const THING: &str = "an Ability, a Talisman or a status";
const ONE: Expression = Expression::Constant(1.0);

fn holder(parser: &mut Parser<'_, '_>) -> Read<Holder> {
    let chain = simple(parser, "a player or a room")?;
    parser.holder(chain)
}

/// Who receives something, and whether it goes `under` their pile.
fn receiver(parser: &mut Parser<'_, '_>) -> Read<(Holder, bool)> {
    let is_name =
        parser.scope.local("under").is_some() || parser.cursor.scenario.has_value_named("under");
    let (start, under) = (parser.cursor.start(), !is_name && parser.cursor.eat("under"));
    match holder(parser)? {
        Holder::Player(_) | Holder::Room(_) if under => {
            let place = parser.cursor.place(start..parser.cursor.at);
            Err(Problem::at(&place, "only a pile has a bottom")
                .fix("name a pile, or remove `under`"))
        }
        to => Ok((to, under)),
    }
}

/// The count of `[N] THING`, or else the thing, with which the text begins.
fn count_or_thing(parser: &mut Parser<'_, '_>) -> Read<Result<Expression, Parsed>> {
    let is_counted = parser.cursor.rest().starts_with(|c: char| c.is_ascii_digit() || c == '(');
    let first = if is_counted { parser.primary()? } else { simple(parser, THING)? };
    Ok(match first.stated_type() {
        Some(Type::Copy | Type::Thing) => Err(first),
        kind if is_counted || kind == Some(Type::Number) && !parser.cursor.is_done() => {
            Ok(parser.cut(parser.typed(first, Type::Number)?, 1))
        }
        _ => Err(first),
    })
}

/// A kind of thing, with what it is if that is known, and its place.
fn kind_of(parser: &Parser<'_, '_>, thing: Parsed) -> Read<(Expression, Option<ThingKind>, Place)> {
    let (place, is_copy) =
        (parser.cursor.place(thing.span.clone()), thing.stated_type() == Some(Type::Copy));
    let thing = parser.typed(thing, Type::Thing)?;
    let kind = match thing {
        Expression::Constant(id) if id >= 0.0 => {
            Some(parser.cursor.scenario.things[id as usize].kind)
        }
        _ => is_copy.then_some(ThingKind::Talisman),
    };
    Ok((thing, kind, place))
}

fn check_holder(holder: &Holder, kind: Option<ThingKind>, place: &Place) -> Read<()> {
    match holder {
        _ if kind.is_none_or(|kind| kind == ThingKind::Talisman) => Ok(()),
        Holder::Player(_) => Ok(()),
        Holder::Room(_) => Err(Problem::at(place, "only Talismans can lie in a room")
            .fix("name a player, or give the room a stat instead")),
        Holder::Pile(_) => {
            Err(Problem::at(place, "only Talismans can be in a pile").fix("name a player"))
        }
    }
}

pub(super) fn giving(parser: &mut Parser<'_, '_>) -> Read<Instruction> {
    let (to, under) = receiver(parser)?;
    let (copies, thing) = match count_or_thing(parser)? {
        Ok(count) => (count, simple(parser, THING)?),
        Err(thing) => (ONE, thing),
    };
    let (thing, kind, place) = kind_of(parser, thing)?;
    check_holder(&to, kind, &place)?;
    let require = |wanted: ThingKind, cause: &str, fix: &str| match kind {
        Some(kind) if kind != wanted => Err(Problem::at(&place, cause).fix(fix)),
        _ => Ok(()),
    };
    let (mut values, mut periods) = (Vec::new(), None);
    if parser.cursor.eat("with") {
        require(ThingKind::Talisman, "only the copies of a Talisman have stats", "remove `with`")?;
        while values.is_empty() || parser.cursor.eat(",") {
            let (scenario, name) =
                (parser.cursor.scenario, parser.cursor.name("a stat of Talismans")?);
            let stats =
                || scenario.stats_of(Owner::Talisman).filter(|(_, stat)| stat.per.is_none());
            let Some((id, stat)) = stats().find(|(id, _)| Some(*id) == parser.stat(&name)) else {
                let known: Vec<_> = stats().map(|(id, _)| scenario.names.stat(id)).collect();
                return Err(
                    name.unknown("stat of Talismans without `per`:", known.iter().map(|it| &**it))
                );
            };
            if values.iter().any(|(given, _)| *given == id) {
                return Err(Problem::at(&name.place, format!("`{}` is given twice", name.text))
                    .fix("remove one"));
            }
            parser.cursor.require("=")?;
            let value = if stat.kind == Type::Number {
                parser.amount(1)?
            } else {
                parser.expression(stat.kind)?
            };
            values.push((id, value));
        }
    } else if parser.cursor.eat("for") {
        require(ThingKind::Status, "only a status lasts for some periods", "remove `for`")?;
        periods = Some(parser.amount(1)?);
    }
    let stops_at_limit = parser.cursor.is_of_format_2();
    Ok(Instruction::Give { to, copies, thing, stops_at_limit, under, values, periods })
}

/// Reads `WORD talisman`, if that comes next.
fn eat_talisman(parser: &mut Parser<'_, '_>, word: &str) -> bool {
    let mut nouns = ["talisman", "talismans"].into_iter();
    let noun = nouns.find(|noun| parser.cursor.sees(&[word, noun]));
    noun.is_some_and(|noun| parser.cursor.eat(word) && parser.cursor.eat(noun))
}

fn end(parser: &mut Parser<'_, '_>) -> Option<End> {
    match ["top", "bottom", "random"].into_iter().find(|word| eat_talisman(parser, word))? {
        "top" => Some(End::Top),
        "bottom" => Some(End::Bottom),
        _ => Some(End::Random(parser.scope.next_draw())),
    }
}

pub(super) fn taking(parser: &mut Parser<'_, '_>, moves: bool) -> Read<Instruction> {
    let (from, mut named) = (holder(parser)?, None);
    let goods = if eat_talisman(parser, "every") {
        Goods::EveryTalisman
    } else if let Some(end) = end(parser) {
        Goods::From(end, ONE)
    } else {
        let before = parser.scope.coming_draw();
        let first = count_or_thing(parser)?;
        match (first.is_ok().then(|| end(parser)).flatten(), first) {
            (Some(end), Ok(count)) => Goods::From(end, count),
            (_, Err(copy)) if copy.stated_type() == Some(Type::Copy) => {
                Goods::Copy(parser.typed(copy, Type::Copy)?)
            }
            (_, first) => {
                // The rolls in the count of a `transfer` take two numbers each, and stored games rely on that.
                let after = parser.scope.coming_draw();
                let skipped = if moves { after.number - before.number } else { 0 };
                parser.scope.draw_from(Draw { number: after.number + skipped, ..after });
                let (copies, thing) = match first {
                    Ok(count) => (count, simple(parser, THING)?),
                    Err(thing) => (ONE, thing),
                };
                let (thing, kind, place) = kind_of(parser, thing)?;
                if moves && kind == Some(ThingKind::Status) {
                    return Err(Problem::at(&place, "a status cannot be transferred")
                        .fix("`take` it from one player and `give` it to the other"));
                }
                check_holder(&from, kind, &place)?;
                named = Some((kind, place));
                Goods::Copies { copies, thing }
            }
        }
    };
    let (to, under) = moves.then(|| receiver(parser)).transpose()?.unzip();
    if let Some((to, (kind, place))) = to.as_ref().zip(named) {
        check_holder(to, kind, &place)?;
    }
    Ok(Instruction::Take { from, goods, to, under: under == Some(true) })
}
