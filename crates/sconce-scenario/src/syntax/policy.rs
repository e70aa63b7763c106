//! The lines of a policy.

use sconce_rules::{Keyword, PlayerId, RoomId};

use super::action::{Verb, action};
use super::cursor::Cursor;
use super::expression::{Parser, Scope};
use crate::place::{Locator, Text};
use crate::{
    Action, Aim, Expression, Line, Policy, Problem, Problems, Rank, Scenario, Subject, Way,
};

const AIMS: [(&str, Aim); 4] = [
    ("random", Aim::Ranked(Rank::Random)),
    ("weakest", Aim::Ranked(Rank::Weakest)),
    ("strongest", Aim::Ranked(Rank::Strongest)),
    ("opponent", Aim::Opponent),
];

pub(crate) fn policy(lines: &[Text], scenario: &Scenario, problems: &mut Problems) -> Policy {
    let lines = lines.iter().filter_map(|text| {
        let locator = Locator::new(text);
        problems.note(line(&mut Cursor::new(&text.text, 0, &locator, scenario)))
    });
    let (business, picks) = lines.partition(|line| line.action.is_some_and(Action::is_business));
    Policy { business, picks }
}

fn line(cursor: &mut Cursor<'_>) -> Result<Line, Problem> {
    let first = cursor.word("an action")?;
    let action = match first.keyword() {
        Some(verb) => Some(action(verb, cursor, aim, way)?),
        None if first.is("wait") => None,
        None => return Err(first.unknown("action", Verb::words().chain(["wait"]))),
    };
    let scope = Scope::Policy { has_target: action.and_then(Action::target).is_some() };
    let condition = cursor.eat("if").then(|| Parser::new(cursor, scope).condition()).transpose()?;
    if condition.is_none() && !cursor.is_done() {
        return Err(cursor.expected("`if`, or the end of the line,"));
    }
    cursor.finish()?;
    let (condition, mut reads_target) = (condition.map(|(condition, _)| condition), false);
    if let Some(condition) = &condition {
        condition.leaves(&mut |leaf| {
            reads_target |= matches!(leaf, Expression::Read(Subject::Target, _))
        });
    }
    Ok(Line { action, condition, reads_target })
}

fn aim(cursor: &mut Cursor<'_>) -> Result<Aim, Problem> {
    const OPPONENT: &str = ".opponent";
    let players = &cursor.scenario.names.players;
    let mut word = cursor.word("a player, `random`, `weakest` or `strongest`")?;
    if let Some(&(_, aim)) = AIMS.iter().find(|(keyword, _)| word.is(keyword)) {
        return Ok(aim);
    }
    let mut of_opponent = cursor.eat(OPPONENT);
    if !word.quoted && word.text.to_ascii_lowercase().ends_with(OPPONENT) {
        word.text.truncate(word.text.len() - OPPONENT.len());
        of_opponent = true;
    }
    if players.find(&word.text).is_none() && !word.text.ends_with(']') {
        return Err(word.unknown("target", AIMS.iter().map(|aim| aim.0).chain(players.defined())));
    }
    let player = PlayerId(word.among(players)?);
    Ok(if of_opponent { Aim::OpponentOf(player) } else { Aim::Player(player) })
}

fn way(cursor: &mut Cursor<'_>) -> Result<Way, Problem> {
    let rooms = &cursor.scenario.names.rooms;
    let word = cursor.word("a room or `random`")?;
    if word.is("random") {
        return Ok(Way::Random);
    }
    if rooms.find(&word.text).is_none() && !word.text.ends_with(']') {
        return Err(word.unknown("room", rooms.defined().chain(["random"])));
    }
    Ok(Way::To(RoomId(word.among(rooms)?)))
}
