//! One step of a rule (L4, L7, M1).

use sconce_rules::{Keyword, LawId, OrdinanceId, keywords};

use super::assignment::{SIGNS, assignment, binding};
use super::blocks::Lines;
use super::cursor::{Cursor, FOR_A_STRAY_WHERE, Word};
use super::expression::{Parser, Read};
use super::goods::{giving, taking};
use super::say::saying;
use super::types::{Operand, Parsed, is_group};
use crate::{Expression, Gauge, Instruction, Problem, Step, Type, Winners};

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
        If = "if",
        Else = "else",
        Repeat = "repeat",
        While = "while",
        Break = "break",
        Shuffle = "shuffle",
        Ask = "ask",
        Win = "win",
        Say = "say",
    }
}

/// Words that an expression would not read as a name.
pub(crate) const RESERVED: [&str; 16] = [
    "self", "none", "true", "false", "period", "ended", "rules", "and", "or", "not", "if", "where",
    "of", "by", "in", "now",
];

/// Whether what follows a step's first word shows that word to begin a place or a call.
fn goes_on(after: &Cursor<'_>) -> bool {
    after.sees(&["."]) || SIGNS.iter().any(|(sign, _)| after.sees(&[sign]))
}

pub(super) fn sees_else(cursor: &Cursor<'_>) -> bool {
    let mut ahead = cursor.clone();
    ahead.eat("else") && !goes_on(&ahead)
}

/// Reads a step to the end of its line, and any block that it opens from the `lines` below.
pub(super) fn step(parser: &mut Parser<'_, '_>, lines: &mut Lines<'_>) -> Read<Step> {
    let start = parser.cursor.start();
    let mut ahead = parser.cursor.clone();
    let first = ahead.name("a step")?;
    let opening = first.keyword::<Opening>();
    if let Some(procedure) =
        Parser::procedure_named(&first, &ahead).filter(|_| opening.is_none() || ahead.touches("("))
    {
        *parser.cursor = ahead;
        let call = parser.call_procedure(procedure, &first, None)?;
        return finish(parser, call, start);
    }
    let is_indexed = ahead.touches("[") && (opening.is_none() || parser.stat(&first).is_some());
    let assigns = goes_on(&ahead) || is_indexed;
    let Some(opening) = opening.filter(|_| !assigns) else {
        let is_function =
            ahead.sees(&["("]) && (is_function(&first) || parser.formula_named(&first).is_some());
        if !assigns && !is_function && !ahead.rest().starts_with(['*', '/', '+', '-']) {
            return Err(unknown_step(&first, &ahead));
        }
        let instruction = place_or_call(parser)?;
        return finish(parser, instruction, start);
    };
    *parser.cursor = ahead;
    let instruction = match opening {
        Opening::Let => return binding(parser, start),
        Opening::For => for_each(parser, lines)?,
        Opening::If => {
            let condition = parser.expression(Type::Flag)?;
            Instruction::If(vec![(Some(condition), lines.after_colon(parser)?)])
        }
        Opening::Else => {
            return Err(Problem::at(&first.place, "this `else` follows no `if`")
                .fix("begin a line with it, under a line like `if CONDITION:`"));
        }
        Opening::Repeat => Instruction::Repeat(parser.amount(1)?, loop_block(parser, lines)?),
        Opening::While => {
            Instruction::While(parser.expression(Type::Flag)?, loop_block(parser, lines)?)
        }
        Opening::Break if parser.scope.frame.loops > 0 => Instruction::Break,
        Opening::Break => {
            return Err(Problem::at(&first.place, "there is no loop to leave here")
                .fix("to end a list or a procedure, write `done`"));
        }
        Opening::Damage => Instruction::Damage {
            dealer: parser.scope.other_self(),
            victim: who(parser)?,
            amount: parser.amount(Gauge::Health.parts())?,
        },
        Opening::Give => giving(parser)?,
        Opening::Take | Opening::Transfer => taking(parser, opening == Opening::Transfer)?,
        Opening::Shuffle => {
            Instruction::Shuffle(parser.expression(Type::Pile)?, parser.scope.new_key("shuffle"))
        }
        Opening::Ask => {
            let (player, name) = (who(parser)?, parser.cursor.name("an Ordinance")?);
            Instruction::Ask(
                player,
                OrdinanceId(name.among(&parser.cursor.scenario.names.ordinances)?),
            )
        }
        Opening::Win => Instruction::Win(winners(parser)?),
        Opening::Say => saying(parser)?,
        Opening::Disengage => {
            Instruction::Disengage { player: who(parser)?, now: parser.cursor.eat("now") }
        }
        Opening::Enact | Opening::Repeal => {
            let law = parser.cursor.name("a law")?.among(&parser.cursor.scenario.names.laws)?;
            Instruction::Enforce(LawId(law), opening == Opening::Enact)
        }
        Opening::Done if parser.scope.callees.is_empty() => Instruction::Done,
        Opening::Done => Instruction::Return,
        Opening::End if parser.cursor.eat("turn") => Instruction::EndTurn,
        Opening::End if parser.cursor.eat("game") => Instruction::EndGame,
        Opening::End => {
            return Err(parser
                .cursor
                .expected("")
                .fix("write `end game` or `end turn`; a block ends with its indentation"));
        }
        Opening::Cancel if parser.scope.powers.cancel => Instruction::Cancel,
        Opening::Redirect if parser.scope.powers.redirect => match who(parser)? {
            guard if parser.cursor.is_done() || parser.cursor.sees(&["if"]) => {
                Instruction::Redirect(guard)
            }
            guard => Instruction::RedirectPart([guard, parser.amount(Gauge::Health.parts())?]),
        },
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
pub(super) fn finish(
    parser: &mut Parser<'_, '_>,
    instruction: Instruction,
    start: usize,
) -> Read<Step> {
    let condition = parser.cursor.eat("if").then(|| parser.expression(Type::Flag)).transpose()?;
    let cursor = &parser.cursor;
    if cursor.is_done() {
        return Ok(Step { condition, instruction, place: cursor.place(start..cursor.at) });
    }
    let problem = cursor.expected("`if`, or the end of the step,");
    Err(if cursor.rest().starts_with([';', ',']) || cursor.sees(&["and"]) {
        problem.fix("a step does one thing: give each its own text in the list")
    } else if cursor.sees(&["else"]) {
        problem.fix("write `if CONDITION: STEP`, and `else: STEP` on the next line")
    } else if cursor.sees(&["where"]) {
        problem.fix(FOR_A_STRAY_WHERE)
    } else if matches!(instruction, Instruction::Enforce(..)) {
        problem.fix("a law takes no time limit: have its `each_period` steps `repeal` it")
    } else {
        problem
    })
}

fn unknown_step(first: &Word, after: &Cursor<'_>) -> Problem {
    let procedures = &after.scenario.names.procedures;
    let problem = first.unknown("step", Opening::words().chain(procedures.defined()));
    let fix = match first.text.to_ascii_lowercase().as_str() {
        _ if procedures.find(&first.text).is_some() => {
            format!("call a procedure with parentheses: `{}(…)`", first.text)
        }
        "elif" | "elseif" | "elsif" => "write `else if`".to_owned(),
        "otherwise" => "write `else:`".to_owned(),
        "move" | "go" => {
            "write a player's room, like `room = Hall` or `Bob.room = Hall`".to_owned()
        }
        "foreach" => "write `for each`".to_owned(),
        "return" => "to end a list or a procedure, write `done`".to_owned(),
        "continue" => "put the rest of the loop under an `if`".to_owned(),
        _ => format!("{}; or assign, like `rage += 1`", problem.fix.as_deref().unwrap_or_default()),
    };
    problem.fix(fix)
}

/// An assignment, or a call like `Alice.pay(Bob, 10)`.
fn place_or_call(parser: &mut Parser<'_, '_>) -> Read<Instruction> {
    let place = match parser.cursor.clone().name("").is_ok_and(|word| is_function(&word)) {
        true => parser.primary()?,
        false => parser.chain("a step")?,
    };
    let mut ahead = parser.cursor.clone();
    if ahead.eat(".")
        && let Ok(name) = ahead.name("")
        && let Some(procedure) = Parser::procedure_named(&name, &ahead)
    {
        *parser.cursor = ahead;
        let whose = parser.player(place)?;
        return parser.call_procedure(procedure, &name, Some(whose));
    }
    assignment(parser, place)
}

fn for_each(parser: &mut Parser<'_, '_>, lines: &mut Lines<'_>) -> Read<Instruction> {
    parser.within_limit(parser.scope.blocks + 1, "use fewer `for each` in one step")?;
    parser.cursor.require("each")?;
    let mark = parser.scope.open();
    let read = parser.members().and_then(|(members, _)| {
        let by = parser.cursor.eat("by").then(|| parser.score()).transpose()?;
        Ok(Instruction::ForEach { members, by, block: loop_block(parser, lines)? })
    });
    parser.scope.close(mark);
    read
}

fn loop_block(parser: &mut Parser<'_, '_>, lines: &mut Lines<'_>) -> Read<Vec<Step>> {
    parser.scope.frame.loops += 1;
    let block = lines.after_colon(parser);
    parser.scope.frame.loops -= 1;
    block
}

fn winners(parser: &mut Parser<'_, '_>) -> Read<Winners> {
    let (scenario, parsed) = (parser.cursor.scenario, parser.whole()?);
    if !matches!(parsed.natural_type(scenario), Some(Type::Set(_)))
        && !is_group(scenario, &parsed, Some(Type::Player))
    {
        return parser.player(parsed).map(Winners::One);
    }
    let (span, players) = (parsed.span.clone(), Type::set_of(Type::Player));
    let operand = Operand::Typed(parser.typed(parsed, players)?, players);
    Ok(Winners::All(parser.as_set(Parsed { operand, span, height: 0 }, None)?.0))
}

pub(super) fn who(parser: &mut Parser<'_, '_>) -> Read<Expression> {
    let chain = simple(parser, "a player")?;
    parser.player(chain)
}

/// A name or a chain of fields.
pub(super) fn simple(parser: &mut Parser<'_, '_>, wanted: &str) -> Read<Parsed> {
    let chain = parser.chain(wanted)?;
    match &chain.operand {
        Operand::Name(word)
            if parser.cursor.rest().starts_with('(')
                && is_function(word)
                && !parser.cursor.scenario.has_value_named(&word.text) =>
        {
            Err(Problem::at(&word.place, "only a name or a chain of fields can stand here")
                .fix(format!("name it in a step before, like `let p = {}(…)`", word.text)))
        }
        _ => Ok(chain),
    }
}

fn is_function(word: &Word) -> bool {
    super::expression::FUNCTIONS.iter().any(|function| word.is(function))
}
