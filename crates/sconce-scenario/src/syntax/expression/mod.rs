//! Reads an expression. This file has the operators; their operands are in those beside it.

mod dice;
mod fields;
mod functions;
mod sets;
mod words;

use sconce_rules::{Keyword, limits};

use super::cursor::{Cursor, FOREIGN_SIGNS};
use super::format2;
use super::number::literal;
use super::scope::{Home, Scope};
use super::types::{self, Operand, Parsed, common_type};
use crate::Operator::*;
use crate::{Expression, Field, Function, NONE, Operator, Problem, Set, Term, Type};
pub(crate) use functions::FUNCTIONS;
pub(super) use sets::gathered;
pub(super) use words::read;

/// From the loosest to the tightest. `not` binds just more loosely than the comparisons,
/// and `..` just more tightly.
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

pub(super) const NO_VALUE: Expression = Expression::Constant(f64::NAN);

pub(super) struct Parser<'c, 'a> {
    pub cursor: &'c mut Cursor<'a>,
    pub scope: &'c mut Scope,
    /// How many parentheses and prefixes are open.
    pub depth: usize,
    /// Where the last formula that was read ends.
    pub end_of_formula: usize,
    /// The parts whose values would explain a false condition.
    pub terms: Vec<Term>,
}

pub(super) type Read<T> = Result<T, Problem>;

impl<'c, 'a> Parser<'c, 'a> {
    pub fn new(cursor: &'c mut Cursor<'a>, scope: &'c mut Scope) -> Self {
        Self { cursor, scope, depth: 0, end_of_formula: 0, terms: Vec::new() }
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
        self.as_it_is(parsed)
    }

    /// What has been read, with the type that it has if nothing asks for another.
    pub fn as_it_is(&self, parsed: Parsed) -> Read<(Expression, Type)> {
        let kind = self.type_of(&parsed)?;
        Ok((self.typed(parsed, kind)?, kind))
    }

    fn type_of(&self, parsed: &Parsed) -> Read<Type> {
        match (parsed.natural_type(self.cursor.scenario), &parsed.operand) {
            (None, Operand::Name(word))
                if self.scope.home != Home::Script || self.scope.has_self() =>
            {
                Err(types::unknown_word(self.cursor.scenario, self.scope, word))
            }
            (Some(kind), _) if types::is_group(self.cursor.scenario, parsed, Some(kind)) => {
                Ok(Type::set_of(kind))
            }
            (kind, _) => Ok(kind.unwrap_or(Type::Player)),
        }
    }

    pub fn typed(&self, parsed: Parsed, wanted: Type) -> Read<Expression> {
        types::typed(self.cursor, self.scope, parsed, wanted)
    }

    pub fn whole(&mut self) -> Read<Parsed> {
        let parsed = self.level(0)?;
        if self.cursor.rest().starts_with('=') && !self.cursor.rest().starts_with("=>") {
            return Err(self.cursor.expected("`==`"));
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
        let tighter = |parser: &mut Self| {
            if level == COMPARISONS { parser.range() } else { parser.level(level + 1) }
        };
        let (first_slot, mut left, mut compared) = (self.scope.slots(), tighter(self)?, false);
        if level == COMPARISONS && (self.cursor.sees(&["in"]) || self.cursor.sees(&["not", "in"])) {
            let (is_negated, height) = (self.cursor.eat("not"), left.height);
            self.cursor.require("in")?;
            let found = self.contains(left, first_slot)?;
            let found =
                if is_negated { Expression::Unary(Function::Not, found.into()) } else { found };
            (left, compared) = (self.node(found, Type::Flag, start, height)?, true);
        }
        while let Some(&operator) =
            operators.iter().find(|operator| self.cursor.eat(operator.word()))
        {
            if std::mem::replace(&mut compared, level == COMPARISONS) {
                let place = self.cursor.place(start..self.cursor.at);
                return Err(
                    Problem::at(&place, "comparisons do not chain").fix("join two with `and`")
                );
            }
            let right = tighter(self)?;
            left = self.binary(operator, left, right)?;
        }
        Ok(left)
    }

    /// A sum, or `a..b`.
    fn range(&mut self) -> Read<Parsed> {
        let low = self.level(COMPARISONS + 1)?;
        if !self.cursor.eat("..") {
            return Ok(low);
        }
        if self.cursor.rest().starts_with('=') || self.cursor.touches(".") {
            return Err(self
                .cursor
                .expected("")
                .fix("a range is like `1..6`, and has both its ends"));
        }
        let high = self.level(COMPARISONS + 1)?;
        let (start, height) = (low.span.start, low.height.max(high.height));
        let ends = [self.typed(low, Type::Number)?, self.typed(high, Type::Number)?];
        self.node(
            gathered(Set::Range(ends.map(to_round))),
            Type::set_of(Type::Number),
            start,
            height,
        )
    }

    pub fn primary(&mut self) -> Read<Parsed> {
        let operand = self.operand()?;
        match FOREIGN_SIGNS.iter().find(|(sign, _)| self.cursor.rest().starts_with(sign)) {
            Some((_, wanted)) => Err(self.cursor.expected(wanted)),
            None => Ok(operand),
        }
    }

    fn operand(&mut self) -> Read<Parsed> {
        let start = self.cursor.start();
        if self.cursor.eat("(") {
            let inner = self.nested(Self::whole)?;
            self.cursor.require(")")?;
            let inner = Parsed { span: start..self.cursor.at, ..inner };
            if dice::begins_die(self.cursor.joined()) && !self.sees_name() {
                let height = inner.height;
                return self.dice(self.typed(inner, Type::Number)?, start, height);
            }
            return self.fields_of(inner);
        }
        if self.cursor.eat("[") {
            let list = self.nested(|parser| parser.list(start))?;
            return self.fields_of(list);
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
        if let Some(dice) = self.plain_dice()? {
            return Ok(dice);
        }
        let first = match literal(self.cursor)? {
            Some(number) => self.leaf(Expression::Constant(number), Type::Number, start),
            None => {
                let word = self.cursor.name("a number, a name or `(`")?;
                let is_field = self.scope.has_self() && word.keyword::<Field>().is_some();
                let is_function = FUNCTIONS.iter().any(|function| word.is(function));
                let is_formula = !is_function && self.formula_named(&word).is_some();
                match !is_field && !is_formula && self.cursor.eat("(") {
                    true => self.nested(|parser| parser.call(&word, start))?,
                    false => self.word(word, start)?,
                }
            }
        };
        self.fields_of(first)
    }

    /// Whether a name that is bound or defined comes next.
    fn sees_name(&self) -> bool {
        self.cursor.clone().name("").is_ok_and(|word| {
            self.scope.local(&word.text).is_some()
                || self.cursor.scenario.names.things.find(&word.text).is_some()
        })
    }

    pub fn nested<T>(&mut self, inner: impl FnOnce(&mut Self) -> Read<T>) -> Read<T> {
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

    pub fn node(
        &self,
        expression: Expression,
        kind: Type,
        start: usize,
        below: usize,
    ) -> Read<Parsed> {
        let fix = "each operator of a chain is a level: put parts of it in parentheses, \
            or read a whole group with `sum`, `min` or `max`";
        self.within_limit(below + 1, fix)?;
        Ok(Parsed { height: below + 1, ..self.leaf(expression, kind, start) })
    }

    fn binary(&mut self, operator: Operator, left: Parsed, right: Parsed) -> Read<Parsed> {
        let (start, height) = (left.span.start, left.height.max(right.height));
        if matches!(operator, Equal | Unequal)
            && let Some(slot) =
                self.optional_number([&left, &right]).or(self.optional_number([&right, &left]))
        {
            let exists = fold(Equal, Expression::Named(slot), Expression::Named(slot));
            let answer = if operator == Equal {
                Expression::Unary(Function::Not, exists.into())
            } else {
                exists
            };
            return self.node(answer, Type::Flag, start, height);
        }
        let (sides, result) = match operator {
            Or | And => (Type::Flag, Type::Flag),
            Equal | Unequal => (
                self.comparable(common_type(self.cursor.scenario, [&left, &right]), start)?,
                Type::Flag,
            ),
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

    /// The slot of an optional argument that is compared with `none` and, being a number, has no value instead.
    fn optional_number(&self, sides: [&Parsed; 2]) -> Option<crate::Slot> {
        match sides.map(|side| &side.operand) {
            [
                &Operand::Typed(Expression::Named(slot), Type::Number | Type::Flag),
                Operand::None,
            ] => self.scope.argument(slot)?.then_some(slot),
            _ => None,
        }
    }

    /// The type of what is compared from `start` on, unless it has no equality.
    fn comparable(&self, kind: Type, start: usize) -> Read<Type> {
        if let Type::Set(_) = kind {
            return Err(Problem::at(
                &self.cursor.place(start..self.cursor.at),
                "sets cannot be compared",
            )
            .fix("name one member, like `Guards[1]`, or ask `X in SET` or `count(SET) == 0`"));
        }
        Ok(kind)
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

pub(super) fn only_if(condition: Expression, value: Expression) -> Expression {
    Expression::If(Box::new([condition, value, NO_VALUE]))
}

/// A `value` that is read of a `player`, and so has none if they are `none`.
pub(super) fn if_exists(player: Expression, value: Expression) -> Expression {
    only_if(fold(Unequal, player, Expression::Constant(NONE)), value)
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
