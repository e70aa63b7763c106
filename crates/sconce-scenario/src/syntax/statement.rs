//! One line of a script.

use sconce_rules::{Attribute, Keyword, PlayerId, Refusal, RoomId, ThingId, keywords, limits};

use super::action::{Verb, action, count};
use super::cursor::{Cursor, Word};
use super::expression::{Parser, Scope};
use crate::count::Decimal;
use crate::{Command, Edit, Gauge, Mark, Order, Problem, Statement};

const SETTLE_BOUND: u32 = 1_000;

keywords! {
    /// The first word of a statement that is not a player's action.
    pub(super) enum Opening {
        Set = "set",
        Adjust = "adjust",
        Transfer = "transfer",
        Next = "next",
        Settle = "settle",
        Dice = "dice",
        Expect = "expect",
    }
}

pub(super) fn statement(cursor: &mut Cursor<'_>) -> Result<Statement, Problem> {
    let start = cursor.start();
    let command = command(cursor)?;
    if cursor.rest().starts_with("=>") {
        return Err(cursor.expected("").fix("only an action or a referee's edit can be refused"));
    }
    cursor.finish()?;
    let span = start..cursor.at;
    Ok(Statement {
        command,
        text: cursor.slice(span.clone()).to_owned(),
        place: cursor.place(span),
    })
}

fn command(cursor: &mut Cursor<'_>) -> Result<Command, Problem> {
    let players = &cursor.scenario.names.players;
    let first = cursor.word("a player or a statement")?;
    let is_player = players.find(&first.text).is_some();
    let verb_follows = cursor.clone().word("").is_ok_and(|word| word.keyword::<Verb>().is_some());
    // A player may be called Dice or Set.
    let (player, order) = match first.keyword::<Opening>().filter(|_| !(is_player && verb_follows))
    {
        Some(Opening::Next) => return periods(cursor, 1).map(Command::Next),
        Some(Opening::Settle) => return periods(cursor, SETTLE_BOUND).map(Command::Settle),
        Some(Opening::Dice) => return dice(cursor),
        Some(Opening::Expect) => {
            let (condition, terms) = Parser::new(cursor, Scope::Game).condition()?;
            return Ok(Command::Expect(condition, terms));
        }
        Some(Opening::Set) => (cursor.player()?, Order::Set(edit(cursor)?)),
        Some(Opening::Adjust) => (cursor.player()?, adjustment(cursor)?),
        Some(Opening::Transfer) => (cursor.player()?, transfer(cursor)?),
        None if !is_player && !verb_follows => {
            return Err(
                first.unknown("statement or player", Opening::words().chain(players.defined()))
            );
        }
        None => {
            let player = PlayerId(first.among(players)?);
            let verb = cursor.keyword("action")?;
            (player, Order::Act(action(verb, cursor, |cursor| cursor.player(), room)?))
        }
    };
    Ok(Command::Order(player, order, mark(cursor)?))
}

fn room(cursor: &mut Cursor<'_>) -> Result<RoomId, Problem> {
    cursor.word("a room")?.among(&cursor.scenario.names.rooms).map(RoomId)
}

fn mark(cursor: &mut Cursor<'_>) -> Result<Mark, Problem> {
    if !cursor.eat("=>") {
        return Ok(Mark::GoesThrough);
    }
    cursor.require("refused")?;
    Ok(Mark::Refused((!cursor.is_done()).then(|| cursor.keyword::<Refusal>("reason")).transpose()?))
}

fn periods(cursor: &mut Cursor<'_>, default: u32) -> Result<u32, Problem> {
    if cursor.is_done() || cursor.rest().starts_with("=>") {
        return Ok(default);
    }
    count(cursor, "number of periods", 0..=u64::from(limits::PERIODS)).map(|periods| periods as u32)
}

fn dice(cursor: &mut Cursor<'_>) -> Result<Command, Problem> {
    let mut rolls = Vec::new();
    loop {
        let (player, mut faces) = (cursor.player()?, Vec::new());
        while faces.is_empty() || cursor.rest().starts_with(|c: char| c.is_ascii_digit()) {
            faces.push(count(cursor, "face of a die", 0..=u64::from(u32::MAX))? as u32);
        }
        rolls.push((player, faces));
        if cursor.is_done() || cursor.rest().starts_with("=>") {
            return Ok(Command::Dice(rolls));
        }
        let unexpected = cursor.clone();
        if !cursor.eat(",")
            || cursor.rest().starts_with(|c: char| c.is_ascii_digit())
                && cursor.clone().player().is_err()
        {
            return Err(unexpected.expected("").fix("write it like `dice Alice 3 4 5, Bob 1 2 3`"));
        }
    }
}

fn edit(cursor: &mut Cursor<'_>) -> Result<Edit, Problem> {
    let field = cursor.word("a field")?;
    // `base_strength` is how expressions and the JSON name the same field.
    let attribute = Attribute::from_word(field.text.to_lowercase().trim_start_matches("base_"));
    if let Some(gauge) = field.keyword::<Gauge>() {
        Ok(Edit::Gauge(gauge, amount(cursor, &field, gauge.parts())?))
    } else if let Some(attribute) = attribute {
        Ok(Edit::Attribute(attribute, amount(cursor, &field, 1)?))
    } else if field.is("level") {
        Ok(Edit::Level(amount(cursor, &field, 1)?))
    } else if field.is("room") {
        room(cursor).map(Edit::Room)
    } else {
        let known = Gauge::words().chain(Attribute::words()).chain(["level", "room"]);
        Err(field.unknown("field to set:", known))
    }
}

fn adjustment(cursor: &mut Cursor<'_>) -> Result<Order, Problem> {
    let field = cursor.word("a field")?;
    let gauge: Gauge =
        field.keyword().ok_or_else(|| field.unknown("field to adjust:", Gauge::words()))?;
    Ok(Order::Adjust(gauge, amount(cursor, &field, gauge.parts())?))
}

/// A number of steps. One too large for any field becomes `i64::MAX`, which the game refuses.
fn amount(cursor: &mut Cursor<'_>, field: &Word, parts: i64) -> Result<i64, Problem> {
    let word = cursor.word("a number")?;
    let number = Decimal::parse(&word.text);
    let tenths = number.and_then(|number| number.in_units(-1));
    match tenths.filter(|tenths| tenths % (10 / i128::from(parts)) == 0) {
        Some(tenths) => Ok((tenths / (10 / i128::from(parts))).try_into().unwrap_or(i64::MAX)),
        // A script may show that the referee cannot write such a number.
        None if number.is_some() && cursor.rest().starts_with("=>") => Ok(i64::MAX),
        None => {
            Err(Problem::at(&word.place, format!("`{}` cannot be `{}`", field.text, word.text))
                .fix(if parts == 1 {
                    "give a whole number"
                } else {
                    "give a number in halves, like 7 or 7.5"
                }))
        }
    }
}

fn transfer(cursor: &mut Cursor<'_>) -> Result<Order, Problem> {
    let names = &cursor.scenario.names;
    let thing = ThingId(cursor.word("an Ability or a Talisman")?.among(&names.things)?);
    let owner = cursor.word("a player or `none`")?;
    let owner = (!owner.is("none")).then(|| owner.among(&names.players)).transpose()?;
    Ok(Order::Transfer(thing, owner.map(PlayerId)))
}
