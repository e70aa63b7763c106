//! Operators: their precedence, their types, and the limit on nesting.

use std::ops::Range;

use sconce_rules::{Keyword, limits};

use super::cursor::{Cursor, Word};
use crate::Operator::*;
use crate::{Expression, NONE, Operator, Problem, Term, Type};

/// From the loosest to the tightest. `not` binds just more loosely than the comparisons.
const LEVELS: [&[Operator]; 5] = [
    &[Or],
    &[And],
    &[Equal, Unequal, AtMost, AtLeast, Less, More],
    &[Add, Subtract],
    &[Multiply, Divide],
];
const COMPARISONS: usize = 2;

/// Which words are in reach.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Scope {
    Game,
    Policy { has_target: bool },
}

pub(super) enum Operand {
    Typed(Expression, Type),
    /// A player, a room or an Ordinance. What it is compared with says which.
    Name(Word),
    None,
}

struct Parsed {
    operand: Operand,
    span: Range<usize>,
    /// How many operators deep it is.
    height: usize,
}

pub(super) struct Parser<'c, 'a> {
    pub cursor: &'c mut Cursor<'a>,
    pub scope: Scope,
    /// How many parentheses and prefixes are open.
    depth: usize,
    /// The parts whose values would explain a false condition.
    terms: Vec<Term>,
}

impl<'c, 'a> Parser<'c, 'a> {
    pub fn new(cursor: &'c mut Cursor<'a>, scope: Scope) -> Self {
        Self { cursor, scope, depth: 0, terms: Vec::new() }
    }

    /// An expression of any type.
    pub fn term(mut self) -> Result<Term, Problem> {
        let parsed = self.whole()?;
        let text = self.cursor.slice(parsed.span.clone()).to_owned();
        let kind = self.natural_type(&parsed).unwrap_or(Type::Player);
        Ok(Term { text, expression: self.typed(parsed, kind)?, kind })
    }

    /// An expression that is true or false, and its telling parts.
    pub fn condition(mut self) -> Result<(Expression, Vec<Term>), Problem> {
        let parsed = self.whole()?;
        Ok((self.explained(parsed, Type::Flag, false)?, self.terms))
    }

    fn whole(&mut self) -> Result<Parsed, Problem> {
        let parsed = self.level(0)?;
        if self.cursor.rest().starts_with('=') && !self.cursor.rest().starts_with("=>") {
            return Err(self.cursor.expected("`==`"));
        }
        for (symbol, word) in [('&', "`and`"), ('|', "`or`")] {
            if self.cursor.rest().starts_with(symbol) {
                return Err(self.cursor.expected(word));
            }
        }
        Ok(parsed)
    }

    fn level(&mut self, level: usize) -> Result<Parsed, Problem> {
        let start = self.cursor.start();
        if level == COMPARISONS && self.cursor.eat("not") {
            let inner = self.nested(|parser| parser.level(level))?;
            let height = inner.height;
            let inner = self.explained(inner, Type::Flag, false)?;
            return self.node(Expression::Not(Box::new(inner)), Type::Flag, start, height);
        }
        let Some(operators) = LEVELS.get(level) else { return self.primary() };
        let mut left = self.level(level + 1)?;
        let mut compared = false;
        while let Some(&operator) =
            operators.iter().find(|operator| self.cursor.eat(operator.word()))
        {
            if std::mem::replace(&mut compared, level == COMPARISONS) {
                let place = self.cursor.place(start..self.cursor.at);
                return Err(
                    Problem::at(&place, "comparisons do not chain").fix("join two with `and`")
                );
            }
            let right = self.level(level + 1)?;
            left = self.binary(operator, left, right)?;
        }
        Ok(left)
    }

    fn primary(&mut self) -> Result<Parsed, Problem> {
        let start = self.cursor.start();
        if self.cursor.eat("(") {
            let inner = self.nested(Self::whole)?;
            self.cursor.require(")")?;
            return Ok(Parsed { span: start..self.cursor.at, ..inner });
        }
        if self.cursor.rest().starts_with('!') {
            return Err(self.cursor.expected("`not`"));
        }
        for sign in [Subtract, Add] {
            if self.cursor.eat(sign.word()) {
                let inner = self.nested(Self::primary)?;
                let height = inner.height;
                let signed =
                    fold(sign, Expression::Constant(0.0), self.typed(inner, Type::Number)?);
                return self.node(signed, Type::Number, start, height);
            }
        }
        Ok(Parsed { operand: self.operand()?, span: start..self.cursor.at, height: 0 })
    }

    fn nested(
        &mut self,
        inner: impl FnOnce(&mut Self) -> Result<Parsed, Problem>,
    ) -> Result<Parsed, Problem> {
        self.depth += 1;
        self.within_limit(self.depth, "remove some parentheses, signs or `not`s")?;
        let parsed = inner(self);
        self.depth -= 1;
        parsed
    }

    fn within_limit(&self, levels: usize, fix: &str) -> Result<(), Problem> {
        if levels <= limits::NESTING {
            return Ok(());
        }
        Err(Problem::past_limit("levels of nesting in an expression", limits::NESTING)
            .placed(&self.cursor.place(self.cursor.at - 1..self.cursor.at))
            .fix(fix))
    }

    fn node(
        &self,
        expression: Expression,
        kind: Type,
        start: usize,
        below: usize,
    ) -> Result<Parsed, Problem> {
        let fix = "each operator of a chain is a level: put parts of it in parentheses, \
            or read a whole group with `sum`, `min` or `max`";
        self.within_limit(below + 1, fix)?;
        let operand = Operand::Typed(expression, kind);
        Ok(Parsed { operand, span: start..self.cursor.at, height: below + 1 })
    }

    fn binary(
        &mut self,
        operator: Operator,
        left: Parsed,
        right: Parsed,
    ) -> Result<Parsed, Problem> {
        let (start, height) = (left.span.start, left.height.max(right.height));
        let (sides, result) = match operator {
            Or | And => (Type::Flag, Type::Flag),
            Equal | Unequal => (self.common_type(&left, &right), Type::Flag),
            AtMost | AtLeast | Less | More => (Type::Number, Type::Flag),
            Add | Subtract | Multiply | Divide => (Type::Number, Type::Number),
        };
        let compares = LEVELS[COMPARISONS].contains(&operator);
        let left = self.explained(left, sides, compares)?;
        let right = self.explained(right, sides, compares)?;
        self.node(fold(operator, left, right), result, start, height)
    }

    fn common_type(&self, left: &Parsed, right: &Parsed) -> Type {
        let stated = [left, right].into_iter().find_map(|side| match side.operand {
            Operand::Typed(_, kind) => Some(kind),
            _ => None,
        });
        stated.or(self.natural_type(left)).or(self.natural_type(right)).unwrap_or(Type::Player)
    }

    fn natural_type(&self, parsed: &Parsed) -> Option<Type> {
        match &parsed.operand {
            Operand::Typed(_, kind) => Some(*kind),
            Operand::Name(name) => {
                [Type::Player, Type::Room, Type::Ordinance].into_iter().find(|&kind| {
                    self.names_of(kind).is_some_and(|names| names.find(&name.text).is_some())
                })
            }
            Operand::None => None,
        }
    }

    /// Like [`Self::typed`], and keeps the sides of comparisons and lone flags as terms.
    fn explained(
        &mut self,
        parsed: Parsed,
        kind: Type,
        compared: bool,
    ) -> Result<Expression, Problem> {
        let telling = compared || (kind == Type::Flag && parsed.height == 0);
        let text = self.cursor.slice(parsed.span.clone());
        let expression = self.typed(parsed, kind)?;
        if telling && self.scope == Scope::Game {
            self.terms.push(Term { text: text.to_owned(), expression: expression.clone(), kind });
        }
        Ok(expression)
    }

    fn typed(&self, parsed: Parsed, wanted: Type) -> Result<Expression, Problem> {
        let found = match (self.natural_type(&parsed), parsed.operand, self.names_of(wanted)) {
            (_, Operand::Typed(expression, kind), _) if kind == wanted => return Ok(expression),
            (_, Operand::Name(name), Some(names)) => {
                return Ok(Expression::Constant(name.among(names)?.into()));
            }
            (_, Operand::None, Some(_)) => return Ok(Expression::Constant(NONE)),
            (None, Operand::Name(name), _) => return Err(self.unknown_word(&name)),
            (kind, ..) => kind.map_or("nothing", describe),
        };
        let text = crate::problem::brief(self.cursor.slice(parsed.span.clone()));
        let cause = format!("`{text}` is {found}, and {} is needed here", describe(wanted));
        let fix = match wanted {
            Type::Flag => "make a comparison, like `Alice.health > 0`",
            Type::Number => "use a number or a numeric field, like `Alice.health`",
            _ => "compare it with a name of the same kind, or with `none`",
        };
        Err(Problem::at(&self.cursor.place(parsed.span), cause).fix(fix))
    }
}

fn fold(operator: Operator, left: Expression, right: Expression) -> Expression {
    match (left, right) {
        (Expression::Constant(left), Expression::Constant(right)) => {
            Expression::Constant(operator.apply(left, right))
        }
        (left, right) => Expression::Binary(operator, Box::new([left, right])),
    }
}

fn describe(kind: Type) -> &'static str {
    match kind {
        Type::Number => "a number",
        Type::Flag => "true or false",
        Type::Player => "a player",
        Type::Room => "a room",
        Type::Ordinance => "an Ordinance",
    }
}
