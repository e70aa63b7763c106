//! One line of a script.

use std::sync::Arc;

use sconce_rules::{
    Attribute, Keyword, PlayerId, Refusal, RoomId, StatId, ThingId, Turns, keywords, limits,
};

use super::action::{Objects, action, warn_if_missing};
use super::arguments::{arguments, nothing};
use super::blocks::{Lines, settled};
use super::cursor::{Cursor, Word};
use super::expression::Parser;
use super::number::{count, units};
use super::scope::{Home, Scope};
use super::step::step;
use crate::document::split_outside_quotes;
use crate::place::Text;
use crate::{
    Action, Argument, Command, Gauge, Mark, Order, Owner, Parameter, Place, Problem, Setting,
    Source, Stated, ThingKind, Type, Verb, Writable,
};

keywords! {
    /// The first word of a statement that is not a player's action.
    pub(super) enum Opening {
        Set = "set",
        Adjust = "adjust",
        Transfer = "transfer",
        Next = "next",
        Settle = "settle",
        Dice = "dice",
        Lot = "lot",
        Expect = "expect",
        Do = "do",
        Join = "join",
        Leave = "leave",
        Amend = "amend",
        Answer = "answer",
    }
}

/// A line as it is read. Those that change the scenario have yet to be checked against it.
pub(crate) enum Wording {
    Command(Command),
    /// A name, and each `KEY=VALUE`.
    Join(Text, Vec<Place>),
    Amend(Vec<Place>),
    AmendFrom(Text),
}

pub(super) fn statement(cursor: &mut Cursor<'_>) -> Result<Wording, Problem> {
    let wording = wording(cursor)?;
    if cursor.rest().starts_with("=>") {
        return Err(cursor.expected("").fix("only an action or a referee's edit can be refused"));
    }
    cursor.finish().map(|()| wording)
}

fn wording(cursor: &mut Cursor<'_>) -> Result<Wording, Problem> {
    let players = &cursor.scenario.names.players;
    let first = cursor.word("a player or a statement")?;
    let is_player = players.find(&first.text).is_some();
    let verb_follows = cursor.clone().word("").is_ok_and(|word| word.keyword::<Verb>().is_some());
    // A player may be called Dice or Set.
    let command = match first.keyword::<Opening>().filter(|_| !(is_player && verb_follows)) {
        Some(Opening::Next) if cursor.eat("until") => until(cursor)?,
        Some(Opening::Next) if cursor.eat("turn") => {
            if !cursor
                .scenario
                .can_have(Setting::Turns, |settings| settings.turns == Turns::OneByOne)
            {
                return Err(Problem::at(&first.place, "this game has no turns")
                    .fix("write `next` to end the period, or set `rules.turns = \"one by one\"`"));
            }
            Command::NextTurn
        }
        Some(Opening::Answer) => {
            let player = cursor.player()?;
            if cursor.eat("pass") {
                Command::Answer(player, None)
            } else if cursor.eat("perform") {
                Command::Answer(player, Some(stated_action(Verb::Perform, cursor)?))
            } else {
                return Err(cursor.expected("`perform` or `pass`"));
            }
        }
        Some(Opening::Next) => Command::Next(periods(cursor)?.unwrap_or(1)),
        Some(Opening::Settle) => Command::Until(None, periods(cursor)?),
        Some(Opening::Dice) => Command::Dice(numbers_of_players(
            cursor,
            "face of a die",
            "dice Alice 3 4 5, Bob 1 2 3",
        )?),
        Some(Opening::Lot) => {
            let lots = numbers_of_players(cursor, "place in a draw", "lot Alice 2, game 17")?;
            let each = |(player, places): (PlayerId, Vec<u32>)| {
                places.into_iter().map(move |place| (player.lots(), vec![place]))
            };
            Command::Dice(lots.into_iter().flat_map(each).collect())
        }
        Some(Opening::Expect) => {
            let mut scope = Scope::without_self(Home::Script);
            let mut parser = Parser::new(cursor, &mut scope);
            let (condition, terms) = (parser.expression(Type::Flag)?, parser.terms);
            Command::Expect(scope.formula(condition), terms)
        }
        Some(Opening::Do) => {
            let mut scope = Scope::without_self(Home::Steps);
            scope.moment = "do".to_owned();
            let start = cursor.clone();
            let (steps, fault) = settled(scope.moment.clone(), scope, |scope| {
                *cursor = start.clone();
                match step(&mut Parser::new(cursor, scope), &mut Lines::default()) {
                    Ok(step) => (vec![step], None),
                    Err(fault) => (Vec::new(), Some(fault)),
                }
            });
            fault.map_or(Ok(Command::Do(Arc::new(steps))), Err)?
        }
        Some(Opening::Leave) => Command::Leave(cursor.player()?),
        Some(Opening::Join) => {
            let Word { text, place, .. } = cursor.word("the new player's name")?;
            return Ok(Wording::Join(Text { text, place }, assignments(cursor)));
        }
        Some(Opening::Amend) => return amendment(cursor),
        Some(Opening::Set) => order(cursor, edit)?,
        Some(Opening::Adjust) => order(cursor, adjustment)?,
        Some(Opening::Transfer) => order(cursor, transfer)?,
        None if !is_player && !verb_follows => {
            let known = Opening::words().chain(players.defined());
            return Err(first.unknown("statement or player", known));
        }
        None => {
            let (player, verb) = (cursor.present_player(&first)?, cursor.keyword("action")?);
            let ((action, stated), mark) = (stated_action(verb, cursor)?, mark(cursor)?);
            if mark == Mark::GoesThrough {
                warn_if_missing(cursor, verb, &first.place);
            }
            Command::Order(player, Order::Act(action), mark, stated)
        }
    };
    Ok(Wording::Command(command))
}

/// Reads what follows `verb`.
fn stated_action(
    verb: Verb,
    cursor: &mut Cursor<'_>,
) -> Result<(Action, Option<Arc<Stated>>), Problem> {
    let start = cursor.start();
    let mut said = Outright {
        scope: Scope::own(Home::Script, &[]),
        copy: None,
        arguments: Vec::new(),
        text: String::new(),
    };
    let action = action(verb, cursor, &mut said)?;
    let Action::Use(usable, ..) = action else { return Ok((action, None)) };
    let complete = |(given, parameter): (Option<Argument>, &Parameter)| {
        given.or_else(|| parameter.is_optional.then(|| nothing(parameter))).ok_or_else(|| {
            let name = &parameter.name;
            Problem::at(
                &cursor.place(start..cursor.at),
                format!("the argument `{name}` is missing"),
            )
            .fix(format!("give it like `with {name} = …`, with commas between arguments"))
        })
    };
    let arguments =
        said.arguments.into_iter().zip(&cursor.scenario.procedure(usable).takes).map(complete);
    let arguments: Vec<_> = arguments.collect::<Result<_, _>>()?;
    let says_more = said.copy.is_some() || !arguments.is_empty();
    let stated = Stated { copy: said.copy, arguments, slots: said.scope.slots(), text: said.text };
    Ok((action, says_more.then(|| Arc::new(stated))))
}

/// A script names its targets, rooms, amounts and arguments outright.
struct Outright {
    scope: Scope,
    copy: Option<u32>,
    arguments: Vec<Option<Argument>>,
    text: String,
}

fn room(cursor: &mut Cursor<'_>) -> Result<RoomId, Problem> {
    cursor.word("a room")?.among(&cursor.scenario.names.rooms).map(RoomId)
}

impl Objects for Outright {
    type Target = PlayerId;
    type Room = RoomId;

    fn target(&mut self, cursor: &mut Cursor<'_>) -> Result<PlayerId, Problem> {
        cursor.player()
    }

    fn room(&mut self, cursor: &mut Cursor<'_>) -> Result<RoomId, Problem> {
        room(cursor)
    }

    fn amount(&mut self, cursor: &mut Cursor<'_>) -> Result<i32, Problem> {
        Ok(units(cursor, "amount", 1)?.clamp(i32::MIN.into(), i32::MAX.into()) as i32)
    }

    fn copy(&mut self, copy: u32, _: &Place) -> Result<(), Problem> {
        self.copy = Some(copy);
        Ok(())
    }

    fn expect(&mut self, parameters: &[Parameter]) {
        self.scope.reserve_arguments(parameters.len());
        self.arguments = vec![None; parameters.len()];
    }

    fn arguments(
        &mut self,
        cursor: &mut Cursor<'_>,
        parameters: &[Parameter],
    ) -> Result<(), Problem> {
        let start = cursor.start();
        self.arguments = arguments(cursor, &mut self.scope, parameters, false)?;
        self.text = format!("with {}", cursor.slice(start..cursor.at));
        Ok(())
    }
}

fn order(
    cursor: &mut Cursor<'_>,
    read: fn(&mut Cursor<'_>) -> Result<Order, Problem>,
) -> Result<Command, Problem> {
    Ok(Command::Order(cursor.player()?, read(cursor)?, mark(cursor)?, None))
}

fn mark(cursor: &mut Cursor<'_>) -> Result<Mark, Problem> {
    if !cursor.eat("=>") {
        return Ok(Mark::GoesThrough);
    }
    cursor.require("refused")?;
    Ok(Mark::Refused((!cursor.is_done()).then(|| cursor.keyword::<Refusal>("reason")).transpose()?))
}

fn periods(cursor: &mut Cursor<'_>) -> Result<Option<u32>, Problem> {
    if cursor.is_done() || cursor.rest().starts_with("=>") {
        return Ok(None);
    }
    Ok(Some(count(cursor, "number of periods", 0..=u64::from(limits::PERIODS))? as u32))
}

fn until(cursor: &mut Cursor<'_>) -> Result<Command, Problem> {
    let mut scope = Scope::without_self(Home::Script);
    let condition = Parser::new(cursor, &mut scope).expression(Type::Flag)?;
    let mut bound = None;
    if cursor.eat("at") {
        cursor.require("most")?;
        bound = Some(periods(cursor)?.ok_or_else(|| cursor.expected("a number of periods"))?);
    }
    Ok(Command::Until(Some(scope.formula(condition)), bound))
}

fn numbers_of_players(
    cursor: &mut Cursor<'_>,
    what: &str,
    example: &str,
) -> Result<Vec<(PlayerId, Vec<u32>)>, Problem> {
    let mut rolls = Vec::new();
    loop {
        let name = cursor.word("a player")?;
        let players = &cursor.scenario.names.players;
        let player = match players.find(&name.text) {
            None if name.is("game") => PlayerId::GAME,
            None if name.is("newcomer") => PlayerId(players.count()),
            _ => cursor.present_player(&name)?,
        };
        let mut faces = Vec::new();
        while faces.is_empty() || cursor.rest().starts_with(|c: char| c.is_ascii_digit()) {
            faces.push(count(cursor, what, 0..=u64::from(u32::MAX))? as u32);
        }
        rolls.push((player, faces));
        if cursor.is_done() || cursor.rest().starts_with("=>") {
            return Ok(rolls);
        }
        let unexpected = cursor.clone();
        if !cursor.eat(",")
            || cursor.rest().starts_with(|c: char| c.is_ascii_digit())
                && cursor.clone().player().is_err()
        {
            return Err(unexpected.expected("").fix(format!("write it like `{example}`")));
        }
    }
}

fn edit(cursor: &mut Cursor<'_>) -> Result<Order, Problem> {
    let (scenario, field) = (cursor.scenario, cursor.word("a field")?);
    // `base_strength` is how expressions and the JSON name the same field.
    let attribute = Attribute::from_word(field.text.to_lowercase().trim_start_matches("base_"));
    let name = field.text.split('[').next().unwrap_or_default();
    let find = |name| scenario.names.stats.find(name).map(|(ids, _)| StatId(ids.start));
    let stat = find(&field.text).or(find(name).filter(|&stat| scenario.stat(stat).per.is_some()));
    let stat = stat.or_else(|| scenario.stat_with_base(&field.text));
    let writable = match (field.keyword::<Gauge>(), attribute, stat) {
        (Some(gauge), ..) => Writable::Gauge(gauge),
        (_, Some(attribute), _) => Writable::Attribute(attribute),
        (.., Some(stat)) if scenario.stat(stat).per.is_some() => {
            return Err(Problem::at(&field.place, format!("`{name}` has several values"))
                .fix(format!("write one with `do`, like `do Alice.{name}[…] = 3`")));
        }
        (.., Some(stat)) if scenario.stat(stat).owner == Owner::Player => Writable::Stat(stat),
        (.., Some(_)) => {
            return Err(Problem::at(
                &field.place,
                format!("`{}` is not a player's stat", field.text),
            )
            .fix("write it with `do`, like `do pot = 3` or `do Cellar.dark = true`"));
        }
        _ if field.is("level") => Writable::Level,
        _ if field.is("room") => Writable::Room,
        _ => {
            let known = Gauge::words().chain(Attribute::words()).chain(["level", "room"]);
            return Err(field.unknown("field to set:", known.chain(scenario.names.stats.defined())));
        }
    };
    let value = match writable {
        Writable::Room => room(cursor)?.0.into(),
        Writable::Stat(stat) if scenario.stat(stat).kind != Type::Number => {
            let word = cursor.word("a value")?;
            if scenario.stat(stat).kind == Type::Player && !word.is("none") {
                cursor.present_player(&word)?;
            }
            scenario.named_value(stat, &word.text, &word.place)?
        }
        _ => units(cursor, &field.text, writable.parts())?,
    };
    Ok(Order::Set(writable, value))
}

fn adjustment(cursor: &mut Cursor<'_>) -> Result<Order, Problem> {
    let field = cursor.word("a field")?;
    let gauge: Gauge = field.keyword().ok_or_else(|| {
        let problem = field.unknown("field to adjust:", Gauge::words());
        match cursor.scenario.names.stats.find(&field.text) {
            Some(_) => problem.fix(format!("for a stat, write `do Alice.{} += 1`", field.text)),
            None => problem,
        }
    })?;
    Ok(Order::Adjust(gauge, units(cursor, &field.text, gauge.parts())?))
}

fn transfer(cursor: &mut Cursor<'_>) -> Result<Order, Problem> {
    let (scenario, name) = (cursor.scenario, cursor.word("an Ability or a Talisman")?);
    let thing = ThingId(name.among(&scenario.names.things)?);
    if scenario.thing(thing).kind == ThingKind::Status {
        return Err(Problem::at(&name.place, "a status cannot be transferred")
            .fix("use `do take` and `do give`"));
    }
    let owner = cursor.word("a player or `none`")?;
    if owner.is("none") {
        cursor.warn_if_named(&owner, &scenario.names.players);
        return Ok(Order::Transfer(thing, None));
    }
    Ok(Order::Transfer(thing, Some(cursor.present_player(&owner)?)))
}

fn amendment(cursor: &mut Cursor<'_>) -> Result<Wording, Problem> {
    if cursor.is_done() {
        return Err(cursor.expected("`KEY=VALUE`, or `from` and a file,"));
    }
    if !cursor.eat("from") {
        return Ok(Wording::Amend(assignments(cursor)));
    }
    let Word { text, place, .. } = cursor.word("a file")?;
    Ok(Wording::AmendFrom(Text { text, place }))
}

/// The rest of the line, as `KEY=VALUE`s between commas.
fn assignments(cursor: &mut Cursor<'_>) -> Vec<Place> {
    let (start, rest) = (cursor.start(), cursor.rest());
    let line = rest[split_outside_quotes(rest, '#').remove(0)].trim_end();
    if line.is_empty() {
        return Vec::new();
    }
    let mut whole = cursor.take(line.len()).place;
    // Keys and values are read from their source, where a script in double quotes has escapes.
    if whole.text() != line {
        whole = Place::whole(&Source::stored(
            cursor.place(start..start).to_string(),
            line,
            cursor.is_of_format_2(),
        ));
    }
    let part = |span: std::ops::Range<usize>| {
        Place::new(&whole.source, whole.span.start + span.start..whole.span.start + span.end)
    };
    let parts = split_outside_quotes(line, ',').into_iter().map(part);
    parts.filter(|part| !part.text().trim().is_empty()).collect()
}
