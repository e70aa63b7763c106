//! The script, policies and expressions: parsed and type-checked in one pass.

mod action;
mod cursor;
mod expression;
mod operand;
mod policy;
mod statement;

use sconce_rules::{Keyword, ThingId, limits};

use crate::place::{Locator, Text};
use crate::{
    Command, Measure, Place, Problem, Problems, Scenario, Statement, Term, Type, ensure_memory,
};
use cursor::Cursor;
pub use cursor::quoted;
use expression::{Parser, Scope};
pub(crate) use policy::policy;

/// Every word of the script's own, for completion.
pub fn statement_words() -> impl Iterator<Item = &'static str> {
    let joints = ["on", "for", "against", "none", "refused"];
    statement::Opening::words().chain(action::Verb::words()).chain(joints)
}

pub(crate) fn script(text: &Text, scenario: &Scenario, problems: &mut Problems) -> Vec<Statement> {
    let locator = Locator::new(text);
    let Some(mut statements) = problems.note(room_for_statements(text)) else { return Vec::new() };
    let mut start = 0;
    for line in text.text.split('\n') {
        let mut cursor = Cursor::new(&text.text[..start + line.len()], start, &locator, scenario);
        start += line.len() + 1;
        if !cursor.is_done() && !problems.is_full() {
            statements.extend(problems.note(statement::statement(&mut cursor)));
        }
    }
    let mut period = 1;
    let too_late = statements.iter().find(|statement| {
        if let Command::Next(periods) = statement.command {
            period += periods;
        }
        period > limits::PERIODS
    });
    if let Some(statement) = too_late {
        let problem = Problem::past_limit("periods in one game", limits::PERIODS);
        problems.push(problem.placed(&statement.place).fix("play fewer"));
    }
    statements
}

fn room_for_statements(text: &Text) -> Result<Vec<Statement>, Problem> {
    /// For a statement's own text, and the nodes of an expression.
    const PER_BYTE: usize = 16;
    let lines =
        text.text.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with('#'));
    let (count, bytes) = lines.fold((0, 0), |(count, bytes), line| (count + 1, bytes + line.len()));
    ensure_memory(count * size_of::<Statement>() + bytes * PER_BYTE, || "this script".to_owned())
        .map_err(|problem| problem.placed(&text.place))?;
    Ok(Vec::with_capacity(count))
}

pub(crate) fn measure(name: String, text: &Text, scenario: &Scenario) -> Result<Measure, Problem> {
    let Term { expression, kind, .. } = term(text, scenario)?;
    if !matches!(kind, Type::Number | Type::Flag) {
        return Err(Problem::at(&text.place, "a measure must be a number, or true or false")
            .fix("compare the name with another, like `Alice.room == Hall`"));
    }
    Ok(Measure { name, expression, kind })
}

fn term(text: &Text, scenario: &Scenario) -> Result<Term, Problem> {
    let locator = Locator::new(text);
    let mut cursor = Cursor::new(&text.text, 0, &locator, scenario);
    let term = Parser::new(&mut cursor, Scope::Game).term()?;
    cursor.finish()?;
    Ok(term)
}

fn typed(place: &Place) -> Text {
    Text { text: place.text().to_owned(), place: place.clone() }
}

impl Scenario {
    /// Reads more statements for this scenario's game.
    pub fn parse_script(&self, place: &Place) -> Result<Vec<Statement>, Problems> {
        let mut problems = Problems::default();
        let statements = script(&typed(place), self, &mut problems);
        problems.or(statements)
    }

    /// Reads an expression about this scenario's game.
    pub fn parse_expression(&self, place: &Place) -> Result<Term, Problem> {
        term(&typed(place), self)
    }

    /// Reads a list of players, with names written as in a script.
    pub fn parse_players(&self, place: &Place) -> Result<Vec<sconce_rules::PlayerId>, Problem> {
        let text = typed(place);
        let locator = Locator::new(&text);
        let mut cursor = Cursor::new(&text.text, 0, &locator, self);
        std::iter::from_fn(|| (!cursor.is_done()).then(|| cursor.player())).collect()
    }

    /// Finds an Ability, or else a Talisman.
    pub(crate) fn find_thing(
        &self,
        name: &str,
        place: &Place,
        is_ability: bool,
    ) -> Result<ThingId, Problem> {
        let (what, wrong) = match is_ability {
            true => ("Ability", "a Talisman, not an Ability"),
            false => ("Talisman", "an Ability, not a Talisman"),
        };
        match self.names.things.find(name).map(|(ids, _)| ThingId(ids.start)) {
            Some(thing) if self.thing(thing).is_ability() == is_ability => Ok(thing),
            Some(_) => Err(Problem::at(place, format!("`{name}` is {wrong}"))
                .fix("Abilities are created, and Talismans are bought and used")),
            None => {
                let things = self.names.things.defined().zip(&self.things);
                let known = things.filter(|(_, thing)| thing.is_ability() == is_ability);
                Err(Problem::unknown(place, what, name, known.map(|(name, _)| name)))
            }
        }
    }
}
