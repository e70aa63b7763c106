//! Formulas and procedures, which are written out wherever they are used (M2).

use super::blocks::Lines;
use super::cursor::{Cursor, Word};
use super::expression::{Parser, Read, if_exists};
use super::scope::{Home, Powers, Scope};
use super::types::Parsed;
use super::{Reader, Warnings};
use crate::place::{Locator, Text};
use crate::{Bindings, Expression, Instruction, Problem, Problems, Slot, Type};

/// The bytes of formulas and procedures that one rule may have written out in it.
const MOST_WRITTEN_OUT: usize = 500_000;

/// A formula or a procedure, as its file gives it.
#[derive(Clone, Debug)]
pub(crate) struct Routine {
    pub name: Text,
    pub parameters: Vec<String>,
    /// A formula has one text.
    pub body: Vec<Text>,
}

/// What a formula or a procedure is given.
struct Call {
    /// Its `self`, if that is not the caller's.
    own: Option<(Slot, Expression)>,
    arguments: Vec<(Slot, Expression, Type)>,
}

impl Call {
    fn into_bindings(self) -> (Option<(Slot, Expression)>, Bindings) {
        (self.own, self.arguments.into_iter().map(|(slot, value, _)| (slot, value)).collect())
    }
}

impl<'a> Parser<'_, 'a> {
    pub fn formula_named(&self, word: &Word) -> Option<&'a Routine> {
        let scenario = self.cursor.scenario;
        scenario.names.formulas.find(&word.text).map(|it| &scenario.formulas[it.0.start as usize])
    }

    /// The procedure that `word` names, if the `(` of a call comes next at `cursor`.
    pub fn procedure_named(word: &Word, cursor: &Cursor<'a>) -> Option<&'a Routine> {
        let scenario = cursor.scenario;
        let found = scenario.names.procedures.find(&word.text).filter(|_| cursor.sees(&["("]));
        found.map(|it| &scenario.procedures[it.0.start as usize])
    }

    /// Reads on from the name of a formula. `whose` is the player before it.
    pub fn read_formula(
        &mut self,
        formula: &Routine,
        word: &Word,
        whose: Option<Expression>,
        start: usize,
    ) -> Read<Parsed> {
        let call = self.arguments_of(formula, word, whose)?;
        let (reader, depth) = (self.cursor.reader, self.depth + 1);
        self.within_limit(depth, "let fewer formulas read one another")?;
        let (mut value, kind, height) = self.inside(formula, word, &call, |scope| {
            formula_text(reader, &formula.body[0], scope, depth)
        })?;
        let (own, arguments) = call.into_bindings();
        if let Some((slot, _)) = own {
            value = if_exists(Expression::Named(slot), value);
        }
        let bindings: Bindings = own.into_iter().chain(arguments).collect();
        if !bindings.is_empty() {
            value = Self::briefly(Expression::Call(Box::new((bindings, value))), kind);
        }
        self.end_of_formula = self.cursor.at;
        self.node(value, kind, start, height).map(|parsed| Parsed { height, ..parsed })
    }

    /// Reads on from the name of a procedure.
    pub fn call_procedure(
        &mut self,
        procedure: &Routine,
        word: &Word,
        whose: Option<Expression>,
    ) -> Read<Instruction> {
        let (call, reader) = (self.arguments_of(procedure, word, whose)?, self.cursor.reader);
        self.within_limit(self.scope.blocks + 1, "let fewer procedures call one another")?;
        let block = self.inside(procedure, word, &call, |scope| {
            scope.blocks += 1;
            let (block, mut faults) = Lines::read(&procedure.body, reader, scope);
            scope.blocks -= 1;
            faults.sort_by_key(|fault| fault.cause.is_empty());
            faults.into_iter().next().map_or(Ok(block), Err)
        })?;
        let (own, arguments) = call.into_bindings();
        Ok(Instruction::Call { own, arguments, block })
    }

    fn arguments_of(
        &mut self,
        routine: &Routine,
        word: &Word,
        whose: Option<Expression>,
    ) -> Read<Call> {
        let whose = whose.filter(|whose| Some(whose) != self.scope.frame.own.as_ref());
        let own = whose.map(|whose| (self.scope.new_slot(None), whose));
        let mut arguments = Vec::new();
        let is_open = match routine.parameters.is_empty() {
            true => self.cursor.touches("(") || self.cursor.sees(&["(", ")"]),
            false => true,
        };
        if is_open && self.cursor.eat("(") {
            while !self.cursor.eat(")") {
                if !arguments.is_empty() && !self.cursor.eat(",") {
                    return Err(self.cursor.expected("`,` or `)`"));
                }
                let (value, kind) = self.nested(Self::any)?;
                arguments.push((self.scope.new_slot(self.size(&value)), value, kind));
            }
        }
        let (name, wanted) = (&routine.name.text, routine.parameters.len());
        if arguments.len() != wanted {
            let (ending, given) = (if wanted == 1 { "" } else { "s" }, arguments.len());
            let cause = format!("`{name}` takes {wanted} argument{ending}, and is given {given}");
            let fix = format!("write it like `{name}({})`", routine.parameters.join(", "));
            return Err(Problem::at(&word.place, cause).fix(fix));
        }
        Ok(Call { own, arguments })
    }

    /// Reads the text of a `routine`, which sees no name of its caller's.
    fn inside<T>(
        &mut self,
        routine: &Routine,
        word: &Word,
        call: &Call,
        read: impl FnOnce(&mut Scope) -> Read<T>,
    ) -> Read<T> {
        let (scope, name) = (&mut *self.scope, &routine.name.text);
        if let Some(first) = scope.callees.iter().position(|callee| callee == name) {
            let cause =
                format!("`{name}` uses itself: {} → {name}", scope.callees[first..].join(" → "));
            return Err(
                Problem::at(&word.place, cause).fix("write a loop with `repeat` or `while`")
            );
        }
        scope.written_out += routine.body.iter().map(|text| text.text.len()).sum::<usize>() + 1;
        if scope.written_out > MOST_WRITTEN_OUT {
            let what = "bytes of formulas and procedures written out in one rule";
            return Err(Problem::past_limit(what, MOST_WRITTEN_OUT)
                .placed(&word.place)
                .fix("each use counts in full: use a loop, or name a value once with `let`"));
        }
        let own = call.own.as_ref().map(|own| Expression::Named(own.0));
        let caller = scope.enter(name, own.or_else(|| scope.frame.own.clone()));
        for (parameter, (slot, _, kind)) in routine.parameters.iter().zip(&call.arguments) {
            scope.name(parameter, *slot, Some(*kind));
        }
        let read = read(scope);
        scope.leave(caller);
        read.map_err(|problem| match scope.callees.is_empty() {
            true => {
                let fix = problem.fix.as_ref().map(|fix| format!("{fix}; ")).unwrap_or_default();
                problem.fix(format!("{fix}`{name}` is used at {}", word.place))
            }
            false => problem,
        })
    }
}

/// A formula's value, its type and its height.
fn formula_text(
    reader: Reader<'_>,
    text: &Text,
    scope: &mut Scope,
    depth: usize,
) -> Read<(Expression, Type, usize)> {
    let locator = Locator::new(text);
    let mut cursor = Cursor::new(&text.text, 0, &locator, reader);
    let mut parser = Parser::new(&mut cursor, scope);
    parser.depth = depth;
    let parsed = parser.whole()?;
    let height = parsed.height;
    let (value, kind) = parser.as_it_is(parsed)?;
    cursor.finish().map(|()| (value, kind, height))
}

impl Reader<'_> {
    /// Finds what is wrong with each formula and procedure wherever it is used, and whatever it is given.
    pub fn check_routines(self, problems: &mut Problems) {
        let reader = Reader { warnings: &Warnings::default(), lists: None, ..self };
        let formulas = self.scenario.formulas.iter().map(|it| (it, true));
        for (routine, is_formula) in
            formulas.chain(self.scenario.procedures.iter().map(|it| (it, false)))
        {
            let mut scope = Scope::own(Home::Steps, &[]);
            scope.powers = Powers { amount: None, cancel: true, redirect: true };
            scope.enter(&routine.name.text, Some(Expression::Own));
            routine.parameters.iter().for_each(|name| _ = scope.bind(name, None, None));
            let faults = match is_formula {
                true => Vec::from_iter(formula_text(reader, &routine.body[0], &mut scope, 0).err()),
                false => Lines::read(&routine.body, reader, &mut scope).1,
            };
            faults.into_iter().for_each(|it| problems.push(it));
        }
    }
}
