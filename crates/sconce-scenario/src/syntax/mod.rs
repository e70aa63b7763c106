//! Scripts, policies, steps and expressions: parsed and type-checked in one pass.

mod action;
mod arguments;
mod assignment;
mod blocks;
mod cursor;
mod expression;
pub(crate) mod format2;
mod goods;
mod number;
mod policy;
mod routine;
mod say;
mod scope;
mod secrets;
mod size;
mod statement;
mod step;
mod types;

use std::cell::RefCell;
use std::ops::Range;

use sconce_rules::{Keyword, PlayerId};

use crate::place::{Locator, Text};
use crate::{Bound, Formula, Problem, Problems, Scenario, Set, Slot, Steps, Term, Type, Verb};
pub(crate) use action::{AMOUNT, TARGET, names_of};
use cursor::Cursor;
pub(crate) use cursor::Warnings;
pub use cursor::quoted;
pub(crate) use expression::FUNCTIONS;
use expression::Parser;
pub(crate) use policy::PolicyReader;
pub(crate) use routine::Routine;
pub(crate) use scope::{Given, Home, Powers, Scope};
pub(crate) use secrets::never_seen;
pub(crate) use size::Lists;
pub(crate) use statement::Wording;
pub(crate) use step::RESERVED;

/// Every word of the script's own, for completion.
pub fn statement_words() -> impl Iterator<Item = &'static str> {
    let joints =
        ["on", "with", "for", "against", "none", "refused", "until", "from", "turn", "pass"];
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
    /// Where lists of constants are kept, while the rules and the policies are read.
    pub lists: Option<&'a RefCell<Lists>>,
}

impl<'a> Reader<'a> {
    /// For a scenario that has been built.
    pub fn new(scenario: &'a Scenario, warnings: &'a Warnings) -> Self {
        Self { scenario, warnings, lists: None }
    }

    /// Reads the whole of `text`.
    fn read<T>(
        self,
        text: &Text,
        read: impl FnOnce(&mut Cursor<'_>) -> Result<T, Problem>,
    ) -> Result<T, Problem> {
        let locator = Locator::new(text);
        let mut cursor = Cursor::new(&text.text, 0, &locator, self);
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
        let mut cursor = Cursor::new(text, line.start, locator, self);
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

    /// A set, the type of its members, their bound, and how many slots it needs.
    pub fn set(self, text: &Text, mut scope: Scope) -> Result<(Set, Type, Bound, Slot), Problem> {
        self.read(text, |cursor| {
            let mut parser = Parser::new(cursor, &mut scope);
            let (set, member) = parser.set()?;
            let bound = size::bound(member, parser.size_of_members(&set));
            Ok((set, member, bound, scope.slots()))
        })
    }

    /// The list at the key `name`. Every faulty step is reported.
    pub fn steps(
        self,
        texts: &[Text],
        name: String,
        scope: Scope,
        problems: &mut Problems,
    ) -> Steps {
        let (steps, faults) =
            blocks::settled(name, scope, |scope| blocks::Lines::read(texts, self, scope));
        faults.into_iter().for_each(|it| problems.push(it));
        steps
    }

    /// A list of players, with names written as in a script.
    pub fn players(self, text: &Text) -> Result<Vec<PlayerId>, Problem> {
        self.read(text, |cursor| {
            std::iter::from_fn(|| (!cursor.is_done()).then(|| cursor.player())).collect()
        })
    }
}
