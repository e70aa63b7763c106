//! The steps that write a value, and the `let`s that name one (L4, M1).

use sconce_rules::{Attribute, Keyword};

use super::expression::{Parser, Read};
use super::format2;
use super::size::{ANY_STAT, Size};
use super::step::{RESERVED, finish};
use super::types::{Operand, Parsed, unknown_word};
use crate::{
    Expression, Field, Gauge, Instruction, Problem, Property, Slot, Step, Type, Variable, Whose,
    Writable, Write, slot,
};

pub(super) const SIGNS: [(&str, Write); 3] =
    [("+=", Write::Add), ("-=", Write::Subtract), ("=", Write::Set)];

pub(super) fn binding(parser: &mut Parser<'_, '_>, start: usize) -> Read<Step> {
    let name = parser.cursor.name("a name")?;
    if name.quoted || RESERVED.iter().any(|word| name.is(word)) {
        return Err(Problem::at(&name.place, format!("`{}` cannot name a value", name.text))
            .fix("choose a plain word that the language does not use"));
    }
    let read = parser.cursor.require("=").and_then(|()| parser.any()).and_then(|(value, kind)| {
        let size = parser.size(&value);
        Ok((finish(parser, Instruction::Let(0, value), start)?, kind, size))
    });
    // The name is bound even after an error, so that its uses raise no more.
    let bound = parser.scope.bind(&name.text, read.as_ref().ok().map(|read| read.1), None);
    parser.scope.lets.all.insert(bound);
    let (mut step, _, size) = read?;
    note_value(parser, bound, size);
    let lets = &parser.scope.lets;
    parser.scope.sizes[bound as usize] = match lets.written.get(&bound) {
        None => size,
        Some(Type::Number) if !lets.assumes_fractions && !lets.fractional.contains(&bound) => {
            ANY_STAT
        }
        Some(_) => None,
    };
    if let Instruction::Let(slot, _) = &mut step.instruction {
        *slot = bound;
    }
    Ok(step)
}

fn note_value(parser: &mut Parser<'_, '_>, slot: Slot, size: Size) {
    parser.scope.lets.fractional.extend(size.is_none().then_some(slot));
}

/// Reads on from the `place` that is written.
pub(super) fn assignment(parser: &mut Parser<'_, '_>, place: Parsed) -> Read<Instruction> {
    let is_formula = parser.end_of_formula == place.span.end;
    let (text, operand) = (parser.cursor.slice(place.span.clone()), place.operand);
    let place = parser.cursor.place(place.span);
    let (read, kind) = match operand {
        Operand::Typed(read, kind) => (read, kind),
        Operand::Name(word) => {
            return Err(unknown_word(parser.cursor.scenario, parser.scope, &word));
        }
        _ => (Expression::Constant(0.0), Type::Number),
    };
    let refuse = |fix: &str| Problem::at(&place, format!("`{text}` cannot be written")).fix(fix);
    let variable = match read {
        _ if is_formula => Err("a formula is only read: write the stats that it reads"),
        Expression::ReadOwn(Property::Stat(stat)) | Expression::Read(_, Property::Stat(stat))
            if parser.cursor.scenario.stat(stat).has_traits =>
        {
            let name = parser.cursor.scenario.names.stat(stat);
            return Err(refuse(&format!("it includes traits: write `base_{name}`")));
        }
        Expression::Named(slot) if parser.scope.lets.all.contains(&slot) => {
            Ok(Variable::Named(slot))
        }
        read => variable(read, parser.scope.powers.amount),
    };
    let variable = variable.map_err(refuse)?;
    let is_comparison = parser.cursor.sees(&["=="]);
    let sign = SIGNS.into_iter().find(|(sign, _)| !is_comparison && parser.cursor.eat(sign));
    let (_, write) = sign.ok_or_else(|| parser.cursor.expected("`=`, `+=` or `-=`"))?;
    if write != Write::Set && kind != Type::Number {
        return Err(Problem::at(&place, format!("`{text}` is not a number")).fix("set it with `=`"));
    }
    let mut value = match variable {
        _ if kind != Type::Number => parser.expression(kind)?,
        Variable::Named(_) => parser.expression(kind)?,
        Variable::Amount(parts) => parser.amount(parts)?,
        Variable::Player(_, field) => parser.amount(field.parts())?,
        Variable::Stat(_) | Variable::Remaining(_) => parser.amount(1)?,
    };
    if let Variable::Named(slot) = variable {
        parser.scope.lets.written.insert(slot, kind);
        note_value(parser, slot, parser.size(&value));
    }
    if parser.cursor.is_of_format_2() {
        value = format2::written(&variable, write, value);
    }
    Ok(Instruction::Write(variable, write, value))
}

/// What an expression reads, as something to write; or else how to get the effect.
fn variable(read: Expression, amount: Option<i64>) -> Result<Variable, &'static str> {
    let (whose, property) = match read {
        Expression::ReadOwn(property) => (Expression::Own, property),
        Expression::Read(whose, property) => (*whose, property),
        Expression::Stat(value) if matches!(value.whose, Whose::Kind(_)) => {
            return Err("that is what new copies start with: write it of one copy, like `this`");
        }
        Expression::Stat(value) => return Ok(Variable::Stat(*value)),
        Expression::Remaining(parts) => return Ok(Variable::Remaining(*parts)),
        Expression::Named(slot::AMOUNT) => {
            return amount
                .map(Variable::Amount)
                .ok_or("only a `would` list can change its `amount`");
        }
        Expression::Named(_) => return Err("name the new value with `let`, or keep it in a stat"),
        Expression::Setting(_) => {
            return Err("only a proposal or `amend` changes a setting; use a stat of the game");
        }
        Expression::Gather(_) => {
            return Err(
                "write one value at a time, like `for each i in 1..3: list[i] = if(i <= count(chosen), chosen[i], none)`",
            );
        }
        Expression::Owns(_) | Expression::Pile(..) => return Err("use `give` or `take`"),
        Expression::InForce(_) => return Err("use `enact` or `repeal`"),
        Expression::Ended => return Err("write `end game`"),
        _ => return Err("a step writes a stat, a meter, `points`, `macks`, `level` or `room`"),
    };
    let field = match property {
        Property::Stat(stat) | Property::BaseStat(stat) => {
            return Ok(Variable::Player(whose, Writable::Stat(stat)));
        }
        Property::BaseMaxHealth => return Ok(Variable::Player(whose, Writable::BaseMaxHealth)),
        Property::Won => return Err("write `win` and the player"),
        Property::Field(field) => field,
    };
    let writable = match field {
        Field::BaseStrength => Writable::Attribute(Attribute::Strength),
        Field::BaseSkill => Writable::Attribute(Attribute::Skill),
        Field::BaseAcuity => Writable::Attribute(Attribute::Acuity),
        Field::Level => Writable::Level,
        Field::Room => Writable::Room,
        Field::Asleep => Writable::Asleep,
        Field::MaxCalm => Writable::MaxCalm,
        Field::MaxAlertness => Writable::MaxAlertness,
        Field::Strength | Field::Skill | Field::Acuity | Field::MaxHealth => {
            return Err(
                "it includes traits: write its base, like `base_strength` or `base_max_health`",
            );
        }
        Field::Alive => return Err("set `health`: 0 kills, and more revives"),
        Field::InCombat | Field::Opponent => return Err("end a fight with `disengage`"),
        Field::VotePower => return Err("give a host the trait `vote_power`"),
        _ => {
            Writable::Gauge(Gauge::from_word(field.word()).ok_or("keep your own count in a stat")?)
        }
    };
    Ok(Variable::Player(whose, writable))
}
