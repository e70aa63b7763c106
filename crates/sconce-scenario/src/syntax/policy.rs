//! The lines of a policy.

use std::collections::HashSet;

use sconce_rules::Keyword;
use sconce_rules::luck::rule_key;

use super::Reader;
use super::action::{DESTINATION, Objects, TARGET, THING, action, warn_if_missing};
use super::arguments::{arguments, choice, sees_choice};
use super::cursor::{Cursor, Word};
use super::expression::Parser;
use super::scope::{Figures, Home, Scope};
use crate::names::fold;
use crate::place::{Locator, Text};
use crate::{
    Action, Aim, Argument, Draw, Expression, Field, Line, Parameter, Place, Policy, Problem,
    Problems, Property, Rank, Type, Verb, slot, toml_key,
};

/// Reads the policies of one scenario, which share their figures and number their lines in one series.
pub(crate) struct PolicyReader<'a> {
    reader: Reader<'a>,
    pub figures: Figures,
    lines: u32,
}

impl<'a> PolicyReader<'a> {
    pub fn new(reader: Reader<'a>) -> Self {
        Self { reader, figures: Figures::default(), lines: 0 }
    }

    pub fn read(&mut self, name: &str, lines: &[Text], problems: &mut Problems) -> Policy {
        let key = rule_key(&fold(&format!("policies.{}", toml_key(name))));
        let mut draw = Draw { key: Some(key), number: 0 };
        let lines = lines.iter().filter_map(|text| problems.note(self.line(text, &mut draw)));
        let is_business =
            |line: &Line| line.action.is_some_and(|action| action.verb().is_business());
        let (business, mut picks): (Vec<_>, Vec<_>) = lines.partition(is_business);
        picks.iter_mut().fold(0, |lot, line| {
            line.lot = lot;
            lot + u32::from(line.reads_target)
        });
        self.warn_of_unreachable(&business, &picks);
        Policy { business, picks, mind: None }
    }

    fn line(&mut self, text: &Text, draw: &mut Draw) -> Result<Line, Problem> {
        let locator = Locator::new(text);
        let cursor = &mut Cursor::new(&text.text, 0, &locator, self.reader);
        let mut parts = Parts {
            scope: Scope::own(Home::Policy, &[]),
            aim: Aim::Nothing,
            filter: None,
            amount: None,
            arguments: Vec::new(),
            choice_of_thing: None,
        };
        parts.scope.draw_from(*draw);
        parts.scope.figures = std::mem::take(&mut self.figures);
        let read = parts.action_and_condition(cursor);
        self.figures = std::mem::take(&mut parts.scope.figures);
        let (action, condition) = read?;
        *draw = parts.scope.coming_draw();
        let is_object = |part: &Expression| match *part {
            Expression::Named(slot) => {
                matches!(slot, slot::OTHER | slot::DETAIL) || parts.scope.argument(slot).is_some()
            }
            _ => false,
        };
        let reads_target = condition.as_ref().is_some_and(|condition| condition.any(&is_object));
        self.lines += 1;
        Ok(Line {
            action,
            aim: parts.aim,
            filter: parts.filter,
            amount: parts.amount,
            arguments: parts.arguments,
            choice_of_thing: parts.choice_of_thing,
            reads_target,
            condition,
            lot: 0,
            slots: parts.scope.slots(),
            number: self.lines - 1,
            text: text.text.trim().to_owned(),
            place: text.place.clone(),
        })
    }

    fn warn_of_unreachable(&self, business: &[Line], picks: &[Line]) {
        let warn = |line: &Line, why: String, fix: &str| {
            let cause = format!("this line can never be picked: {why}");
            self.reader.warnings.borrow_mut().push(Problem::at(&line.place, cause).fix(fix));
        };
        let never = |line: &&Line| line.condition == Some(Expression::Constant(0.0));
        for line in business.iter().chain(picks).filter(never) {
            warn(
                line,
                "its condition is always false".to_owned(),
                "remove it, or mend the condition",
            );
        }
        let always = |line: &Line| matches!(line.condition, None | Some(Expression::Constant(1.0)));
        let (mut waits, mut taken) = (false, HashSet::new());
        for line in picks {
            let deed = format!(
                "{:?}",
                (
                    line.action,
                    &line.aim,
                    &line.filter,
                    &line.amount,
                    &line.arguments,
                    &line.choice_of_thing
                )
            );
            let again = format!("{deed}{:?}", line.condition);
            if waits {
                let fix = "move it above the `wait`, or give that a condition";
                warn(line, "a `wait` above it always holds".to_owned(), fix);
            } else if taken.contains(&deed) || (!line.reads_target && !taken.insert(again)) {
                let why = "a line above it does the same whenever this one could".to_owned();
                warn(line, why, "remove one of them, or give them different conditions");
            }
            if always(line) {
                waits |= line.action.is_none() && line.choice_of_thing.is_none();
                taken.insert(deed);
            }
        }
    }
}

/// What a line works out as it is played.
struct Parts {
    scope: Scope,
    aim: Aim,
    filter: Option<Expression>,
    amount: Option<Expression>,
    arguments: Vec<Argument>,
    choice_of_thing: Option<Argument>,
}

/// The action of a line, or none for `wait`.
type Choice = Option<Action<(), ()>>;

impl Parts {
    fn action_and_condition(
        &mut self,
        cursor: &mut Cursor<'_>,
    ) -> Result<(Choice, Option<Expression>), Problem> {
        let first = cursor.word("an action")?;
        let is_thing = |cursor: &Cursor<'_>| {
            cursor
                .clone()
                .word("")
                .is_ok_and(|word| cursor.scenario.names.things.find(&word.text).is_some())
                && !cursor.sees(&["best", "by"])
        };
        let action = match first.keyword() {
            Some(Verb::Use) if sees_choice(cursor) && !is_thing(cursor) => {
                self.scope.name(THING.0, THING.1, Some(THING.2));
                self.choice_of_thing = Some(choice(&mut Parser::new(cursor, &mut self.scope))?);
                None
            }
            Some(verb) => {
                warn_if_missing(cursor, verb, &first.place);
                Some(action(verb, cursor, self)?)
            }
            None if first.is("wait") => None,
            None => return Err(first.unknown("action", Verb::words().chain(["wait"]))),
        };
        if let Some(Action::Use(usable, ..)) = action {
            self.scope.name_arguments(&cursor.scenario.procedure(usable).takes);
        }
        self.scope.is_line_condition = true;
        let condition = self.after("if", cursor)?;
        if condition.is_none() && !cursor.is_done() {
            return Err(cursor.expected("`if`, or the end of the line,"));
        }
        cursor.finish()?;
        Ok((action, condition))
    }

    /// The condition after `keyword`, if that comes next.
    fn after(
        &mut self,
        keyword: &str,
        cursor: &mut Cursor<'_>,
    ) -> Result<Option<Expression>, Problem> {
        let follows = cursor.eat(keyword);
        follows.then(|| Parser::new(cursor, &mut self.scope).expression(Type::Flag)).transpose()
    }

    /// Reads an aim and its `where`. `plain` knows the aims that are one word.
    fn aim(
        &mut self,
        cursor: &mut Cursor<'_>,
        given: super::scope::Given,
        plain: impl FnOnce(&mut Cursor<'_>) -> Result<Aim, Problem>,
    ) -> Result<(), Problem> {
        let name = |scope: &mut Scope| scope.name(given.0, given.1, Some(given.2));
        let start = cursor.clone();
        self.aim = if cursor.sees(&["best", "by"]) {
            let _ = cursor.eat("best") && cursor.eat("by");
            name(&mut self.scope);
            Aim::Ranked(Rank::Best(Parser::new(cursor, &mut self.scope).score()?))
        } else {
            let aim = plain(cursor).or_else(|unknown| {
                *cursor = start;
                let mut parser = Parser::new(cursor, &mut self.scope);
                let chain = parser.chain("").ok().filter(|chain| chain.stated_type().is_some());
                parser.typed(chain.ok_or(unknown)?, given.2).map(Aim::Named)
            })?;
            name(&mut self.scope);
            aim
        };
        self.filter = self.after("where", cursor)?;
        Ok(())
    }
}

impl Objects for Parts {
    type Target = ();
    type Room = ();

    fn target(&mut self, cursor: &mut Cursor<'_>) -> Result<(), Problem> {
        self.aim(cursor, TARGET, plain_target)
    }

    fn room(&mut self, cursor: &mut Cursor<'_>) -> Result<(), Problem> {
        self.aim(cursor, DESTINATION, plain_exit)
    }

    fn amount(&mut self, cursor: &mut Cursor<'_>) -> Result<i32, Problem> {
        self.amount = Some(Parser::new(cursor, &mut self.scope).amount(1)?);
        Ok(0)
    }

    fn copy(&mut self, _: u32, place: &Place) -> Result<(), Problem> {
        Err(Problem::at(place, "a policy cannot name one copy")
            .fix("name the kind; `use` takes the first copy that meets its `requires`"))
    }

    fn expect(&mut self, parameters: &[Parameter]) {
        self.scope.reserve_arguments(parameters.len());
        self.arguments = vec![Argument::Chosen { score: None, filter: None }; parameters.len()];
    }

    fn arguments(
        &mut self,
        cursor: &mut Cursor<'_>,
        parameters: &[Parameter],
    ) -> Result<(), Problem> {
        let given = arguments(cursor, &mut self.scope, parameters, true)?;
        for (argument, given) in self.arguments.iter_mut().zip(given) {
            given.into_iter().for_each(|given| *argument = given);
        }
        Ok(())
    }
}

fn plain_target(cursor: &mut Cursor<'_>) -> Result<Aim, Problem> {
    const OPPONENT: &str = ".opponent";
    let opponent = Property::Field(Field::Opponent);
    let aims = [
        ("random", Aim::Ranked(Rank::Random)),
        ("weakest", Aim::Ranked(Rank::Weakest)),
        ("strongest", Aim::Ranked(Rank::Strongest)),
        ("opponent", Aim::Named(Expression::ReadOwn(opponent))),
    ];
    let players = &cursor.scenario.names.players;
    let mut word = cursor.word("a player, `random`, `weakest` or `strongest`")?;
    if let Some((_, aim)) = aims.iter().find(|(keyword, _)| word.is(keyword)) {
        cursor.warn_if_named(&word, players);
        return Ok(aim.clone());
    }
    let mut of_opponent = cursor.eat(OPPONENT);
    if !word.quoted && word.text.to_ascii_lowercase().ends_with(OPPONENT) {
        word.text.truncate(word.text.len() - OPPONENT.len());
        of_opponent = true;
    }
    let keywords = aims.iter().map(|aim| aim.0).chain(["best by"]);
    let player = cursor.named_player(named(&word, "target", players, keywords)?);
    Ok(Aim::Named(if of_opponent { Expression::Read(player.into(), opponent) } else { player }))
}

fn plain_exit(cursor: &mut Cursor<'_>) -> Result<Aim, Problem> {
    let rooms = &cursor.scenario.names.rooms;
    let word = cursor.word("a room or `random`")?;
    if word.is("random") {
        cursor.warn_if_named(&word, rooms);
        return Ok(Aim::Ranked(Rank::Random));
    }
    Ok(Aim::Named(Expression::Constant(named(&word, "room", rooms, ["random", "best by"])?.into())))
}

fn named<'a>(
    word: &Word,
    what: &str,
    names: &'a crate::Names,
    keywords: impl IntoIterator<Item = &'a str>,
) -> Result<u32, Problem> {
    if names.find(&word.text).is_none() && !word.text.ends_with(']') {
        return Err(word.unknown(what, keywords.into_iter().chain(names.defined())));
    }
    word.among(names)
}
