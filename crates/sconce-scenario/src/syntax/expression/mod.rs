//! Reads an expression. This file has the operators; their operands are in the two beside it.

mod functions;
mod words;

use sconce_rules::{Keyword, limits};

use super::cursor::Cursor;
use super::format2;
use super::number::{Literal, literal};
use super::scope::{Home, Scope};
use super::types::{self, Operand, Parsed, common_type};
use crate::Operator::*;
use crate::{Expression, Field, Function, Operator, Problem, Term, Type};
pub(super) use functions::FUNCTIONS;
pub(super) use words::read;

/// From the loosest to the tightest. `not` binds just more loosely than the comparisons.
const LEVELS: [&[Operator]; 5] = [
    &[Or],
    &[And],
    &[Equal, Unequal, AtMost, AtLeast, Less, More],
    &[Add, Subtract],
    &[Multiply, Divide, Remainder],
];
const COMPARISONS: usize = 2;
/// With a smaller one, a quotient of whole numbers is a whole number or is well clear of one.
const LARGE_DIVISOR: f64 = 1e8;

pub(super) struct Parser<'c, 'a> {
    pub cursor: &'c mut Cursor<'a>,
    pub scope: &'c mut Scope,
    /// How many parentheses and prefixes are open.
    depth: usize,
    /// The parts whose values would explain a false condition.
    pub terms: Vec<Term>,
}

type Read<T> = Result<T, Problem>;

impl<'c, 'a> Parser<'c, 'a> {
    pub fn new(cursor: &'c mut Cursor<'a>, scope: &'c mut Scope) -> Self {
        Self { cursor, scope, depth: 0, terms: Vec::new() }
    }

    /// An expression of the `wanted` type.
    pub fn expression(&mut self, wanted: Type) -> Read<Expression> {
        let parsed = self.whole()?;
        self.explained(parsed, wanted, false)
    }

    /// A number that is cut to its units, of which `parts` make one.
    pub fn amount(&mut self, parts: i64) -> Read<Expression> {
        self.expression(Type::Number).map(|amount| self.cut(amount, parts))
    }

    pub fn cut(&self, amount: Expression, parts: i64) -> Expression {
        if self.cursor.is_of_format_2() { format2::amount(amount, parts) } else { to_round(amount) }
    }

    /// An expression of any type.
    pub fn any(&mut self) -> Read<(Expression, Type)> {
        let parsed = self.whole()?;
        let kind = self.type_of(&parsed)?;
        Ok((self.typed(parsed, kind)?, kind))
    }

    fn type_of(&self, parsed: &Parsed) -> Read<Type> {
        match (parsed.natural_type(self.cursor.scenario), &parsed.operand) {
            (None, Operand::Name(word))
                if self.scope.home != Home::Script || self.scope.has_self =>
            {
                Err(types::unknown_word(self.cursor.scenario, self.scope, word))
            }
            (kind, _) => Ok(kind.unwrap_or(Type::Player)),
        }
    }

    pub fn typed(&self, parsed: Parsed, wanted: Type) -> Read<Expression> {
        types::typed(self.cursor, self.scope, parsed, wanted)
    }

    fn whole(&mut self) -> Read<Parsed> {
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

    fn level(&mut self, level: usize) -> Read<Parsed> {
        let start = self.cursor.start();
        if level == COMPARISONS && self.cursor.eat("not") {
            let inner = self.nested(|parser| parser.level(level))?;
            let height = inner.height;
            let inner = self.explained(inner, Type::Flag, false)?;
            return self.node(
                Expression::Unary(Function::Not, inner.into()),
                Type::Flag,
                start,
                height,
            );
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

    pub fn primary(&mut self) -> Read<Parsed> {
        let start = self.cursor.start();
        if self.cursor.eat("(") {
            let inner = self.nested(Self::whole)?;
            self.cursor.require(")")?;
            return self.fields_of(Parsed { span: start..self.cursor.at, ..inner });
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
        let first = match literal(self.cursor)? {
            Some(Literal::Number(number)) => {
                self.leaf(Expression::Constant(number), Type::Number, start)
            }
            Some(Literal::Dice(dice)) => self.roll(dice.map(Expression::Constant), start, 0)?,
            None => {
                let word = self.cursor.name("a number, a name or `(`")?;
                let is_field = self.scope.has_self && word.keyword::<Field>().is_some();
                match !is_field && self.cursor.eat("(") {
                    true => self.nested(|parser| parser.call(&word, start))?,
                    false => self.word(word, start)?,
                }
            }
        };
        self.fields_of(first)
    }

    fn nested<T>(&mut self, inner: impl FnOnce(&mut Self) -> Read<T>) -> Read<T> {
        self.depth += 1;
        self.within_limit(self.depth, "remove some parentheses, signs or `not`s")?;
        let parsed = inner(self);
        self.depth -= 1;
        parsed
    }

    pub fn within_limit(&self, levels: usize, fix: &str) -> Read<()> {
        if levels <= limits::NESTING {
            return Ok(());
        }
        Err(Problem::past_limit("levels of nesting in an expression", limits::NESTING)
            .placed(&self.cursor.place(self.cursor.at - 1..self.cursor.at))
            .fix(fix))
    }

    fn leaf(&self, expression: Expression, kind: Type, start: usize) -> Parsed {
        Parsed { operand: Operand::Typed(expression, kind), span: start..self.cursor.at, height: 0 }
    }

    fn node(&self, expression: Expression, kind: Type, start: usize, below: usize) -> Read<Parsed> {
        let fix = "each operator of a chain is a level: put parts of it in parentheses, \
            or read a whole group with `sum`, `min` or `max`";
        self.within_limit(below + 1, fix)?;
        Ok(Parsed { height: below + 1, ..self.leaf(expression, kind, start) })
    }

    fn binary(&mut self, operator: Operator, left: Parsed, right: Parsed) -> Read<Parsed> {
        let (start, height) = (left.span.start, left.height.max(right.height));
        let (sides, result) = match operator {
            Or | And => (Type::Flag, Type::Flag),
            Equal | Unequal => (common_type(self.cursor.scenario, [&left, &right]), Type::Flag),
            AtMost | AtLeast | Less | More => (Type::Number, Type::Flag),
            _ => (Type::Number, Type::Number),
        };
        let compares = LEVELS[COMPARISONS].contains(&operator);
        let left = self.explained(left, sides, compares)?;
        let right = self.explained(right, sides, compares)?;
        let expression = match sides == Type::Number && self.cursor.is_of_format_2() {
            true => format2::binary(operator, left, right),
            false => fold(operator, left, right),
        };
        self.node(expression, result, start, height)
    }

    /// Like [`Self::typed`], and keeps the sides of comparisons and lone flags as terms.
    fn explained(&mut self, parsed: Parsed, kind: Type, compared: bool) -> Read<Expression> {
        let telling = compared || (kind == Type::Flag && parsed.height == 0);
        let text = self.cursor.slice(parsed.span.clone());
        let expression = self.typed(parsed, kind)?;
        if telling && self.scope.home == Home::Script && self.scope.local_names().next().is_none() {
            let expression = self.scope.formula(expression.clone());
            self.terms.push(Term { text: text.to_owned(), expression, kind });
        }
        Ok(expression)
    }
}

pub(super) fn fold(operator: Operator, left: Expression, right: Expression) -> Expression {
    match (left, right) {
        // A quotient is left as it is written, where rounding it would take both sides.
        (Expression::Constant(left), Expression::Constant(right))
            if operator != Divide || right.abs() < LARGE_DIVISOR =>
        {
            Expression::Constant(operator.apply(left, right))
        }
        (left, right) => Expression::Binary(operator, Box::new([left, right])),
    }
}

/// An expression whose value is about to be rounded.
fn to_round(expression: Expression) -> Expression {
    let is_small =
        |it: &Expression| matches!(it, Expression::Constant(it) if it.abs() < LARGE_DIVISOR);
    match expression {
        Expression::Binary(Divide, sides) if !is_small(&sides[1]) => {
            Expression::Binary(DivideToRound, sides)
        }
        other => other,
    }
}
