//! The functions of an expression.

use sconce_rules::{Keyword, LawId, ProposalId, limits};

use super::{Parser, Read, fold, to_round};
use crate::Operator::{Max, Min};
use crate::syntax::cursor::Word;
use crate::syntax::format2;
use crate::syntax::types::{Operand, Parsed, common_type, describe};
use crate::{Expression, Function, Holder, Problem, Type};

pub const FUNCTIONS: [&str; 21] = [
    "if",
    "abs",
    "floor",
    "ceil",
    "min",
    "max",
    "sum",
    "mean",
    "count",
    "best",
    "random",
    "roll",
    "passed",
    "in_force",
    "owns",
    "remaining",
    "round",
    "those",
    "any",
    "faces",
    "chance",
];

impl Parser<'_, '_> {
    /// Reads on from the opening parenthesis of `function`.
    pub(super) fn call(&mut self, function: &Word, start: usize) -> Read<Parsed> {
        let names = &self.cursor.scenario.names;
        let name = FUNCTIONS.into_iter().find(|name| function.is(name));
        let unknown = || match names.procedures.find(&function.text) {
            Some(_) => Problem::at(
                &function.place,
                format!("`{}` is a procedure, and has no value", function.text),
            )
            .fix("call it as a step of its own, or make it a formula"),
            None if ["can", "may", "legal"].iter().any(|word| function.is(word)) => {
                function.unknown("function", FUNCTIONS).fix(
                    "no function tests an action; let the player take it, and add steps with `on`",
                )
            }
            None => {
                function.unknown("function", FUNCTIONS.into_iter().chain(names.formulas.defined()))
            }
        };
        let mut parsed = match name.ok_or_else(unknown)? {
            "passed" => {
                let proposal = ProposalId(self.cursor.name("a proposal")?.among(&names.proposals)?);
                self.leaf(Expression::Passed(proposal), Type::Flag, start)
            }
            "in_force" => {
                let law = LawId(self.cursor.name("a law")?.among(&names.laws)?);
                self.leaf(Expression::InForce(law), Type::Flag, start)
            }
            "owns" | "remaining" if !self.scope.has_self() => {
                let (text, place) = (&function.text, &function.place);
                return Err(Problem::at(place, format!("whose `{text}`?"))
                    .fix(format!("name the player, like `Alice.{text}(…)`")));
            }
            "owns" | "remaining" => {
                let own = self.scope.frame.own.clone().expect("there is a `self`");
                let held = self.held(Holder::Player(own), function)?;
                self.leaf(held, Type::Number, start)
            }
            "if" => self.either(start)?,
            "roll" => self.roll_of(self.scope.other_self(), start)?,
            "faces" => self.faces(start)?,
            "chance" => self.chance(start)?,
            "those" => self.those(start)?,
            name @ ("abs" | "floor" | "ceil" | "round") => {
                let first = self.whole()?;
                let (mut one, height) = self.numbers(first, 1..=1)?;
                let function = Function::from_word(name).expect("these are functions");
                let expression = match (function, one.remove(0)) {
                    (_, inner) if self.cursor.is_of_format_2() => format2::unary(function, inner),
                    (Function::Abs | Function::Round, inner) => {
                        Expression::Unary(function, inner.into())
                    }
                    (_, inner) => Expression::Unary(function, to_round(inner).into()),
                };
                self.node(expression, Type::Number, start, height)?
            }
            name @ ("min" | "max") if !self.sees_members() && !self.sees_group_field() => {
                let (first_slot, first) = (self.scope.slots(), self.whole()?);
                if matches!(self.type_of(&first), Ok(Type::Set(_) | Type::Pile))
                    && self.cursor.sees(&[")"])
                {
                    self.search(name, function, Some((first, first_slot)), start)?
                } else {
                    let (values, height) = self.numbers(first, 2..=limits::NESTING)?;
                    let (operator, count) = (if name == "min" { Min } else { Max }, values.len());
                    let chain =
                        values.into_iter().reduce(|left, right| fold(operator, left, right));
                    self.node(
                        chain.expect("two were read"),
                        Type::Number,
                        start,
                        height + count - 2,
                    )?
                }
            }
            name => self.search(name, function, None, start)?,
        };
        self.cursor.require(")")?;
        parsed.span.end = self.cursor.at;
        Ok(parsed)
    }

    /// Numbers between commas, and the height of the highest.
    pub(super) fn numbers(
        &mut self,
        mut parsed: Parsed,
        count: std::ops::RangeInclusive<usize>,
    ) -> Read<(Vec<Expression>, usize)> {
        let (mut numbers, mut height) = (Vec::new(), 0);
        loop {
            height = height.max(parsed.height);
            numbers.push(self.typed(parsed, Type::Number)?);
            if numbers.len() < *count.start() {
                self.cursor.require(",")?;
            } else if numbers.len() == *count.end() || !self.cursor.eat(",") {
                return Ok((numbers, height));
            }
            parsed = self.whole()?;
        }
    }

    fn either(&mut self, start: usize) -> Read<Parsed> {
        let condition = self.whole()?;
        self.cursor.require(",")?;
        let yes = self.whole()?;
        self.cursor.require(",")?;
        let no = self.whole()?;
        let height = condition.height.max(yes.height).max(no.height);
        let condition = self.typed(condition, Type::Flag)?;
        if yes.stated_type().or(no.stated_type()).is_none() {
            let operand = Operand::Either(Box::new((condition, [yes, no])));
            return Ok(Parsed { operand, span: start..self.cursor.at, height: height + 1 });
        }
        let kind = common_type(self.cursor.scenario, [&yes, &no]);
        let parts = [condition, self.typed(yes, kind)?, self.typed(no, kind)?];
        self.node(Expression::If(Box::new(parts)), kind, start, height)
    }

    /// Whether `GROUP.FIELD)` comes next, where the group may be one player.
    fn sees_group_field(&self) -> bool {
        let mut ahead = self.cursor.clone();
        let Ok(group) = ahead.name("") else { return false };
        let is_group =
            group.is("everyone") || ahead.scenario.names.players.find(&group.text).is_some();
        let has_field = ahead.eat(".") && ahead.name("").is_ok();
        let is_whole = !ahead.eat("(") || (ahead.name("").is_ok() && ahead.eat(")"));
        is_group && has_field && is_whole && ahead.eat(")")
    }

    /// A number, or a flag, which counts as 1 or 0.
    pub fn countable(&self, parsed: Parsed) -> Read<Expression> {
        match parsed.stated_type() {
            Some(Type::Flag) => self.typed(parsed, Type::Flag),
            Some(kind) if kind != Type::Number => {
                let text = self.cursor.slice(parsed.span.clone());
                let cause = format!("`{text}` is {}, not a number", describe(kind));
                Err(Problem::at(&self.cursor.place(parsed.span), cause)
                    .fix("use a field that is a number, or true or false"))
            }
            _ => self.typed(parsed, Type::Number),
        }
    }

    /// A number or a flag, as `best by` ranks.
    pub fn score(&mut self) -> Read<Expression> {
        let parsed = self.whole()?;
        self.countable(parsed)
    }
}
