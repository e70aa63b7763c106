//! One step of a rule (L4, L7).

use sconce_rules::{Attribute, Keyword, LawId, keywords};

use super::cursor::Word;
use super::expression::Parser;
use super::format2;
use super::types::{Operand, Parsed, unknown_word};
use crate::{
    Expression, Field, Gauge, Goods, Holder, Instruction, Problem, Property, Step, ThingKind, Type,
    Variable, Writable, Write, slot,
};

keywords! {
    /// The first word of a step that is not an assignment.
    pub(super) enum Opening {
        Let = "let",
        Damage = "damage",
        Give = "give",
        Take = "take",
        Transfer = "transfer",
        Disengage = "disengage",
        For = "for",
        Enact = "enact",
        Repeal = "repeal",
        Done = "done",
        End = "end",
        Cancel = "cancel",
        Redirect = "redirect",
    }
}

const SIGNS: [(&str, Write); 3] = [("+=", Write::Add), ("-=", Write::Subtract), ("=", Write::Set)];

/// Words that an expression would not read as a name.
pub(crate) const RESERVED: [&str; 16] = [
    "self", "none", "true", "false", "period", "ended", "rules", "and", "or", "not", "if", "where",
    "of", "by", "in", "now",
];

type Read<T> = Result<T, Problem>;

/// Reads a step to the end of its line, inside `loops` of `for each`.
pub(super) fn step(parser: &mut Parser<'_, '_>, loops: usize) -> Read<Step> {
    let start = parser.cursor.start();
    let mut ahead = parser.cursor.clone();
    let first = ahead.name("a step")?;
    let assigns = ahead.sees(&["."]) || SIGNS.iter().any(|(sign, _)| ahead.sees(&[sign]));
    let Some(opening) = first.keyword::<Opening>().filter(|_| !assigns) else {
        if !assigns && !ahead.rest().starts_with(['*', '/', '+', '-']) {
            let problem = first.unknown("step", Opening::words());
            let fix = problem.fix.as_ref().map(|fix| format!("{fix}; or assign, like `rage += 1`"));
            return Err(Problem { fix, ..problem });
        }
        let instruction = assignment(parser)?;
        return finish(parser, instruction, start);
    };
    *parser.cursor = ahead;
    let instruction = match opening {
        Opening::Let => return binding(parser, start),
        Opening::For => for_each(parser, loops)?,
        Opening::Damage => Instruction::Damage {
            victim: who(parser)?,
            amount: parser.amount(Gauge::Health.parts())?,
        },
        Opening::Give => {
            let to = holder(parser)?;
            let (copies, thing) = copies(parser, &[&to], false)?;
            Instruction::Give { to, copies, thing, stops_at_limit: parser.cursor.is_of_format_2() }
        }
        Opening::Take | Opening::Transfer => taking(parser, opening == Opening::Transfer)?,
        Opening::Disengage => {
            Instruction::Disengage { player: who(parser)?, now: parser.cursor.eat("now") }
        }
        Opening::Enact | Opening::Repeal => {
            let law = parser.cursor.name("a law")?.among(&parser.cursor.scenario.names.laws)?;
            Instruction::Enforce(LawId(law), opening == Opening::Enact)
        }
        Opening::Done => Instruction::Done,
        Opening::End => parser.cursor.require("game").map(|()| Instruction::EndGame)?,
        Opening::Cancel if parser.scope.powers.cancel => Instruction::Cancel,
        Opening::Redirect if parser.scope.powers.redirect => Instruction::Redirect(who(parser)?),
        Opening::Cancel => {
            let fix = "it belongs in a `would` list other than `would.roll`; \
                to end a list write `done`, and to bar an action use `forbid`";
            return Err(Problem::at(&first.place, "there is nothing to cancel here").fix(fix));
        }
        Opening::Redirect => {
            return Err(Problem::at(&first.place, "there is no damage to redirect here")
                .fix("it belongs in `would.take_damage`"));
        }
    };
    finish(parser, instruction, start)
}

/// Reads the step's `if`, and sees that nothing else follows.
fn finish(parser: &mut Parser<'_, '_>, instruction: Instruction, start: usize) -> Read<Step> {
    let condition = parser.cursor.eat("if").then(|| parser.expression(Type::Flag)).transpose()?;
    if !parser.cursor.is_done() {
        let problem = parser.cursor.expected("`if`, or the end of the step,");
        return Err(
            match parser.cursor.rest().starts_with([';', ',']) || parser.cursor.sees(&["and"]) {
                true => problem.fix("a step does one thing: give each its own text in the list"),
                false => problem,
            },
        );
    }
    Ok(Step { condition, instruction, place: parser.cursor.place(start..parser.cursor.at) })
}

fn binding(parser: &mut Parser<'_, '_>, start: usize) -> Read<Step> {
    let name = parser.cursor.name("a name")?;
    if name.quoted || RESERVED.iter().any(|word| name.is(word)) {
        return Err(Problem::at(&name.place, format!("`{}` cannot name a value", name.text))
            .fix("choose a plain word that the language does not use"));
    }
    let read =
        parser.cursor.require("=").and_then(|()| parser.any()).and_then(|(value, kind)| {
            Ok((finish(parser, Instruction::Let(0, value), start)?, kind))
        });
    // The name is bound even after an error, so that its uses raise no more.
    let bound = parser.scope.bind(&name.text, read.as_ref().ok().map(|(_, kind)| *kind));
    let (mut step, _) = read?;
    if let Instruction::Let(slot, _) = &mut step.instruction {
        *slot = bound;
    }
    Ok(step)
}

fn for_each(parser: &mut Parser<'_, '_>, loops: usize) -> Read<Instruction> {
    parser.within_limit(loops + 1, "use fewer `for each` in one step")?;
    parser.cursor.require("each")?;
    let mark = parser.scope.open();
    let read = parser.members().and_then(|(members, _)| {
        parser.cursor.require(":")?;
        Ok(Instruction::ForEach(members, Box::new(step(parser, loops + 1)?)))
    });
    parser.scope.close(mark);
    read
}

fn who(parser: &mut Parser<'_, '_>) -> Read<Expression> {
    let chain = simple(parser, "a player")?;
    parser.player(chain)
}

fn holder(parser: &mut Parser<'_, '_>) -> Read<Holder> {
    let chain = simple(parser, "a player or a room")?;
    parser.holder(chain)
}

/// A name or a chain of fields.
fn simple(parser: &mut Parser<'_, '_>, wanted: &str) -> Read<Parsed> {
    let chain = parser.chain(wanted)?;
    match &chain.operand {
        Operand::Name(word) if parser.cursor.rest().starts_with('(') && is_function(word) => {
            Err(Problem::at(&word.place, "only a name or a chain of fields can stand here")
                .fix(format!("name it in a step before, like `let p = {}(…)`", word.text)))
        }
        _ => Ok(chain),
    }
}

fn is_function(word: &Word) -> bool {
    super::expression::FUNCTIONS.iter().any(|function| word.is(function))
}

/// `[N] THING`, for these holders.
fn copies(
    parser: &mut Parser<'_, '_>,
    holders: &[&Holder],
    moves: bool,
) -> Read<(Expression, Expression)> {
    let is_counted = parser.cursor.rest().starts_with(|c: char| c.is_ascii_digit() || c == '(');
    let copies = match is_counted {
        true => {
            let count = parser.primary()?;
            parser.cut(parser.typed(count, Type::Number)?, 1)
        }
        false => Expression::Constant(1.0),
    };
    let chain = simple(parser, "an Ability, a Talisman or a status")?;
    let place = parser.cursor.place(chain.span.clone());
    let thing = parser.typed(chain, Type::Thing)?;
    let kind = match thing {
        Expression::Constant(id) if id >= 0.0 => parser.cursor.scenario.things[id as usize].kind,
        _ => ThingKind::Talisman,
    };
    if moves && kind == ThingKind::Status {
        return Err(Problem::at(&place, "a status cannot be transferred")
            .fix("`take` it from one player and `give` it to the other"));
    }
    if kind != ThingKind::Talisman && holders.iter().any(|holder| matches!(holder, Holder::Room(_)))
    {
        return Err(Problem::at(&place, "only Talismans can lie in a room")
            .fix("name a player, or give the room a stat instead"));
    }
    Ok((copies, thing))
}

fn taking(parser: &mut Parser<'_, '_>, moves: bool) -> Read<Instruction> {
    let from = holder(parser)?;
    let mut eats = |first: &str| {
        let follows = parser.cursor.sees(&[first, "talisman"]);
        follows && parser.cursor.eat(first) && parser.cursor.eat("talisman")
    };
    let goods = if eats("every") {
        Goods::EveryTalisman
    } else if eats("random") {
        Goods::RandomTalisman(parser.scope.next_draw())
    } else {
        let start = parser.cursor.clone();
        let (copies, thing) = self::copies(parser, &[&from], moves)?;
        if moves {
            let to = holder(parser)?;
            *parser.cursor = start;
            self::copies(parser, &[&to], moves)?;
        }
        Goods::Copies { copies, thing }
    };
    Ok(Instruction::Take { from, goods, to: moves.then(|| holder(parser)).transpose()? })
}

fn assignment(parser: &mut Parser<'_, '_>) -> Read<Instruction> {
    let chain = parser.chain("a step")?;
    let (text, place) = (parser.cursor.slice(chain.span.clone()), parser.cursor.place(chain.span));
    let (read, kind) = match chain.operand {
        Operand::Typed(read, kind) => (read, kind),
        Operand::Name(word) => {
            return Err(unknown_word(parser.cursor.scenario, parser.scope, &word));
        }
        _ => (Expression::Constant(0.0), Type::Number),
    };
    let variable = variable(read, parser.scope.powers.amount)
        .map_err(|fix| Problem::at(&place, format!("`{text}` cannot be written")).fix(fix))?;
    let is_comparison = parser.cursor.sees(&["=="]);
    let sign = SIGNS.into_iter().find(|(sign, _)| !is_comparison && parser.cursor.eat(sign));
    let (_, write) = sign.ok_or_else(|| parser.cursor.expected("`=`, `+=` or `-=`"))?;
    if write != Write::Set && kind != Type::Number {
        return Err(Problem::at(&place, format!("`{text}` is not a number")).fix("set it with `=`"));
    }
    let mut value = match variable {
        _ if kind != Type::Number => parser.expression(kind)?,
        Variable::Amount(parts) => parser.amount(parts)?,
        Variable::Player(_, field) => parser.amount(field.parts())?,
        Variable::Room(..) | Variable::Game(_) => parser.amount(1)?,
    };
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
        Expression::RoomStat(room, stat) => return Ok(Variable::Room(*room, stat)),
        Expression::GameStat(stat) => return Ok(Variable::Game(stat)),
        Expression::Named(slot::AMOUNT) => {
            return amount
                .map(Variable::Amount)
                .ok_or("only a `would` list can change its `amount`");
        }
        Expression::Named(_) => return Err("name the new value with `let`, or keep it in a stat"),
        Expression::Setting(_) => {
            return Err("only a proposal or `amend` changes a setting; use a stat of the game");
        }
        Expression::Owns(_) | Expression::Remaining(_) => return Err("use `give` or `take`"),
        Expression::InForce(_) => return Err("use `enact` or `repeal`"),
        Expression::Ended => return Err("write `end game`"),
        _ => return Err("a step writes a stat, a meter, `points`, `macks`, `level` or `room`"),
    };
    let field = match property {
        Property::Stat(stat) => return Ok(Variable::Player(whose, Writable::Stat(stat))),
        Property::BaseMaxHealth => return Ok(Variable::Player(whose, Writable::BaseMaxHealth)),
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
