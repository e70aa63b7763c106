//! Scripts, policies, steps and expressions: parsed and type-checked in one pass.

mod action;
mod cursor;
mod expression;
pub(crate) mod format2;
mod number;
mod policy;
mod scope;
mod statement;
mod step;
mod types;

use std::ops::Range;

use sconce_rules::luck::rule_key;
use sconce_rules::{Keyword, PlayerId};

use crate::names::fold;
use crate::place::{Locator, Text};
use crate::{Formula, Problem, Problems, Scenario, Steps, Term, Type, Verb};
pub(crate) use action::{AMOUNT, TARGET, names_of};
use cursor::Cursor;
pub(crate) use cursor::Warnings;
pub use cursor::quoted;
use expression::Parser;
pub(crate) use policy::PolicyReader;
pub(crate) use scope::{Given, Home, Powers, Scope};
pub(crate) use statement::Wording;
pub(crate) use step::RESERVED;

/// Every word of the script's own, for completion.
pub fn statement_words() -> impl Iterator<Item = &'static str> {
    let joints = ["on", "with", "for", "against", "none", "refused", "until", "from"];
    statement::Opening::words().chain(Verb::words()).chain(joints)
}

/// The words that open a step, and the names of the functions, for completion.
pub fn step_words() -> impl Iterator<Item = &'static str> {
    step::Opening::words().chain(expression::FUNCTIONS)
}

/// Reads texts against the names of one scenario.
#[derive(Clone, Copy)]
pub(crate) struct Reader<'a> {
    pub scenario: &'a Scenario,
    pub warnings: &'a Warnings,
}

impl Reader<'_> {
    /// Reads the whole of `text`.
    fn read<T>(
        self,
        text: &Text,
        read: impl FnOnce(&mut Cursor<'_>) -> Result<T, Problem>,
    ) -> Result<T, Problem> {
        let locator = Locator::new(text);
        let mut cursor = Cursor::new(&text.text, 0, &locator, self.scenario, self.warnings);
        let value = read(&mut cursor)?;
        cursor.finish().map(|()| value)
    }

    /// The statement on one `line` of a script, and where it stands without its comment.
    pub fn statement(
        self,
        script: &str,
        line: Range<usize>,
        locator: &Locator,
    ) -> Result<Option<(Wording, Range<usize>)>, Problem> {
        let text = &script[..line.end];
        let mut cursor = Cursor::new(text, line.start, locator, self.scenario, self.warnings);
        let start = cursor.start();
        let wording = (!cursor.is_done()).then(|| statement::statement(&mut cursor)).transpose()?;
        Ok(wording.map(|wording| (wording, start..cursor.at)))
    }

    /// An expression of any type.
    pub fn term(self, text: &Text, mut scope: Scope) -> Result<Term, Problem> {
        let (expression, kind) = self.read(text, |cursor| Parser::new(cursor, &mut scope).any())?;
        Ok(Term { text: text.text.trim().to_owned(), expression: scope.formula(expression), kind })
    }

    pub fn formula(self, text: &Text, mut scope: Scope, kind: Type) -> Result<Formula, Problem> {
        let expression =
            self.read(text, |cursor| Parser::new(cursor, &mut scope).expression(kind))?;
        Ok(scope.formula(expression))
    }

    /// The list at the key `name`. Every faulty step is reported.
    pub fn steps(
        self,
        texts: &[Text],
        name: String,
        mut scope: Scope,
        problems: &mut Problems,
    ) -> Steps {
        let mut steps = Vec::new();
        for text in texts {
            match self.read(text, |cursor| step::step(&mut Parser::new(cursor, &mut scope), 0)) {
                Ok(step) => steps.push(step),
                Err(problem) if problem.cause.is_empty() => {}
                Err(problem) => problems.push(problem),
            }
        }
        let key = rule_key(&fold(&name));
        Steps::new(steps, scope.slots, name, key)
    }

    /// A list of players, with names written as in a script.
    pub fn players(self, text: &Text) -> Result<Vec<PlayerId>, Problem> {
        self.read(text, |cursor| {
            std::iter::from_fn(|| (!cursor.is_done()).then(|| cursor.player())).collect()
        })
    }
}
