//! The arguments of an action, as policies and scripts give them (M7.3, M7.4).

use super::cursor::Cursor;
use super::expression::{NO_VALUE, Parser, Read, gathered};
use super::scope::Scope;
use super::types::Operand;
use crate::names::fold;
use crate::{Argument, Expression, NONE, Parameter, Problem, Set, Type};

/// Whether `NAME =` comes next.
pub(super) fn sees_argument(cursor: &Cursor<'_>) -> bool {
    let mut ahead = cursor.clone();
    ahead.name("").is_ok() && ahead.sees(&["="]) && !ahead.sees(&["=="]) && !ahead.sees(&["=>"])
}

/// Reads `NAME = …, …`, and gives what is said of each of the `parameters`.
pub(super) fn arguments(
    cursor: &mut Cursor<'_>,
    scope: &mut Scope,
    parameters: &[Parameter],
    may_choose: bool,
) -> Read<Vec<Option<Argument>>> {
    let mut given = vec![None; parameters.len()];
    loop {
        let name = cursor.name("the name of an argument")?;
        let at = parameters.iter().position(|parameter| fold(&parameter.name) == fold(&name.text));
        let at = at.ok_or_else(|| {
            name.unknown("argument", parameters.iter().map(|it| it.name.as_str()))
        })?;
        if given[at].is_some() {
            return Err(Problem::at(&name.place, format!("`{}` is given twice", name.text))
                .fix("remove one"));
        }
        cursor.require("=")?;
        let (mark, parameter) = (scope.open(), &parameters[at]);
        let argument = if sees_choice(cursor) && may_choose {
            // The member is called by the argument's name, even if that is a set of them.
            let mut named = parameters[..=at].to_vec();
            named[at].count = None;
            scope.name_arguments(&named);
            choice(&mut Parser::new(cursor, scope))
        } else if sees_choice(cursor) && !cursor.scenario.has_value_named("random") {
            Err(cursor
                .expected("a value")
                .fix("a script states its arguments; only a policy chooses them"))
        } else {
            scope.name_arguments(&parameters[..if may_choose { at } else { 0 }]);
            value(&mut Parser::new(cursor, scope), parameter)
        };
        scope.close(mark);
        given[at] = Some(argument?);
        if !cursor.eat(",") {
            return Ok(given);
        }
    }
}

pub(super) fn sees_choice(cursor: &Cursor<'_>) -> bool {
    cursor.sees(&["best", "by"]) || (cursor.sees(&["random"]) && !cursor.sees(&["random", "("]))
}

/// `random` or `best by X`, and its `where`.
pub(super) fn choice(parser: &mut Parser<'_, '_>) -> Read<Argument> {
    let is_ranked =
        !parser.cursor.eat("random") && parser.cursor.eat("best") && parser.cursor.eat("by");
    let score = is_ranked.then(|| parser.score()).transpose()?;
    let filter = parser.cursor.eat("where").then(|| parser.expression(Type::Flag)).transpose()?;
    Ok(Argument::Chosen { score, filter })
}

/// What an optional argument is when it has no member: an empty set, `none`, or else no value.
pub(super) fn nothing(parameter: &Parameter) -> Argument {
    let kind = parameter.kind();
    let value = match parameter.count {
        Some(_) => gathered(Set::List(Vec::new())),
        None if kind.is_name() => Expression::Constant(NONE),
        None => NO_VALUE,
    };
    Argument::Given(value, kind)
}

fn value(parser: &mut Parser<'_, '_>, parameter: &Parameter) -> Read<Argument> {
    let parsed = parser.whole()?;
    if parameter.is_faulty {
        return Ok(nothing(parameter));
    }
    if parameter.is_optional && matches!(parsed.operand, Operand::None) {
        return Ok(nothing(parameter));
    }
    let copies = Type::set_of(Type::Copy);
    let gives_copies = matches!(parsed.stated_type(), Some(kind) if [Type::Copy, Type::Pile, copies].contains(&kind));
    let member = if parameter.member == Type::Copy && !gives_copies {
        Type::Thing
    } else {
        parameter.member
    };
    let kind = if parameter.count.is_some() { Type::set_of(member) } else { member };
    Ok(Argument::Given(parser.typed(parsed, kind)?, kind))
}
