//! The functions of an expression, and the sets that some of them search.

use sconce_rules::{Keyword, LawId, ProposalId, limits};

use super::{Parser, Read, fold, to_round};
use crate::Operator::{Max, Min};
use crate::syntax::cursor::Word;
use crate::syntax::format2;
use crate::syntax::scope::Home;
use crate::syntax::types::{Operand, Parsed, common_type, describe};
use crate::{
    Expression, Function, Holder, Members, Problem, Search, Set, Summary, ThingKind, Type,
};

pub const FUNCTIONS: [&str; 16] = [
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
];

impl Parser<'_, '_> {
    /// Reads on from the opening parenthesis of `function`.
    pub(super) fn call(&mut self, function: &Word, start: usize) -> Read<Parsed> {
        let names = &self.cursor.scenario.names;
        let name = FUNCTIONS.into_iter().find(|name| function.is(name));
        let mut parsed = match name.ok_or_else(|| function.unknown("function", FUNCTIONS))? {
            "passed" => {
                let proposal = ProposalId(self.cursor.name("a proposal")?.among(&names.proposals)?);
                self.leaf(Expression::Passed(proposal), Type::Flag, start)
            }
            "in_force" => {
                let law = LawId(self.cursor.name("a law")?.among(&names.laws)?);
                self.leaf(Expression::InForce(law), Type::Flag, start)
            }
            "owns" | "remaining" if !self.scope.has_self => {
                let (text, place) = (&function.text, &function.place);
                return Err(Problem::at(place, format!("whose `{text}`?"))
                    .fix(format!("name the player, like `Alice.{text}(…)`")));
            }
            "owns" | "remaining" => {
                let held = self.held(Holder::Player(Expression::Own), function)?;
                self.leaf(held, Type::Number, start)
            }
            "if" => self.either(start)?,
            "roll" => {
                let (dice, height) = self.numbers(2..=2)?;
                self.roll(dice.try_into().expect("two were read"), start, height)?
            }
            name @ ("abs" | "floor" | "ceil") => {
                let (mut one, height) = self.numbers(1..=1)?;
                let function = Function::from_word(name).expect("these are functions");
                let expression = match (function, one.remove(0)) {
                    (_, inner) if self.cursor.is_of_format_2() => format2::unary(function, inner),
                    (Function::Abs, inner) => Expression::Unary(function, inner.into()),
                    (_, inner) => Expression::Unary(function, to_round(inner).into()),
                };
                self.node(expression, Type::Number, start, height)?
            }
            name @ ("min" | "max") if !self.sees_members() && !self.sees_group_field() => {
                let (values, height) = self.numbers(2..=limits::NESTING)?;
                let (operator, count) = (if name == "min" { Min } else { Max }, values.len());
                let chain = values.into_iter().reduce(|left, right| fold(operator, left, right));
                self.node(chain.expect("two were read"), Type::Number, start, height + count - 2)?
            }
            name => self.search(name, function, start)?,
        };
        self.cursor.require(")")?;
        parsed.span.end = self.cursor.at;
        Ok(parsed)
    }

    /// Numbers between commas, and the height of the highest.
    fn numbers(
        &mut self,
        count: std::ops::RangeInclusive<usize>,
    ) -> Read<(Vec<Expression>, usize)> {
        let (mut numbers, mut height) = (Vec::new(), 0);
        loop {
            let parsed = self.whole()?;
            height = height.max(parsed.height);
            numbers.push(self.typed(parsed, Type::Number)?);
            if numbers.len() < *count.start() {
                self.cursor.require(",")?;
            } else if numbers.len() == *count.end() || !self.cursor.eat(",") {
                return Ok((numbers, height));
            }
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

    pub(super) fn roll(
        &mut self,
        dice: [Expression; 2],
        start: usize,
        height: usize,
    ) -> Read<Parsed> {
        let place = self.cursor.place(start..self.cursor.at);
        if !self.scope.home.may_roll() {
            return Err(Problem::at(
                &place,
                format!("{} cannot roll dice", self.scope.home.describe()),
            )
            .fix("roll in a step, keep the result in a stat, and read that"));
        }
        let limits =
            [("dice in one roll", limits::RULE_DICE), ("sides on a die", limits::RULE_SIDES)];
        for (part, (what, limit)) in dice.iter().zip(limits) {
            if matches!(*part, Expression::Constant(value) if value >= (limit + 1) as f64) {
                return Err(Problem::past_limit(what, limit).placed(&place).fix("roll fewer"));
            }
        }
        let roll =
            Expression::Roll(Box::new(dice.map(|part| self.cut(part, 1))), self.scope.next_draw());
        self.node(roll, Type::Number, start, height)
    }

    fn sees_members(&self) -> bool {
        let mut ahead = self.cursor.clone();
        ahead.name("").is_ok() && ahead.eat("in")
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

    /// `p in SET where C`. The name stays bound until the caller closes its scope.
    pub fn members(&mut self) -> Read<(Members, Type)> {
        let name = self.cursor.name("a name for each member, like `p`,")?;
        self.cursor.require("in")?;
        let (set, kind) = self.set()?;
        let slot = self.scope.bind(&name.text, Some(kind));
        let filter = self.cursor.eat("where").then(|| self.expression(Type::Flag)).transpose()?;
        Ok((self.as_meant(Members { set, slot, filter }), kind))
    }

    fn as_meant(&self, members: Members) -> Members {
        if self.cursor.is_of_format_2() { format2::members(members) } else { members }
    }

    fn set(&mut self) -> Read<(Set, Type)> {
        const SETS: [&str; 7] =
            ["everyone", "here", "rooms", "exits", "talismans", "abilities", "statuses"];
        let (scenario, word) = (self.cursor.scenario, self.cursor.name("a set, like `everyone`,")?);
        let names = &scenario.names;
        let is_name = !self.scope.home.words_win() && names.players.find(&word.text).is_some();
        let things = |kind| (Set::Things(scenario.things_of(kind)), Type::Thing);
        Ok(match SETS.into_iter().find(|set| word.is(set) && !is_name) {
            Some("here" | "exits") if !self.scope.has_self => {
                let cause = format!("`{}` needs a `self`, and there is none here", word.text);
                return Err(Problem::at(&word.place, cause)
                    .fix("write it like `p in everyone where p.room == Alice.room`"));
            }
            Some("everyone") => (Set::Everyone, Type::Player),
            Some("here") => (Set::Here, Type::Player),
            Some("rooms") => (Set::Rooms(0..names.rooms.count()), Type::Room),
            Some("exits") => (Set::Exits, Type::Room),
            Some("talismans") => things(ThingKind::Talisman),
            Some("abilities") => things(ThingKind::Ability),
            Some(_) => things(ThingKind::Status),
            None => match (names.players.find(&word.text), names.rooms.find(&word.text)) {
                (Some((players, _)), _) => (Set::Group(players), Type::Player),
                (None, Some((rooms, _))) => (Set::Rooms(rooms), Type::Room),
                _ => {
                    return Err(word.unknown(
                        "player or set",
                        SETS.into_iter().chain(names.players.defined()),
                    ));
                }
            },
        })
    }

    /// `count`, `sum`, `mean`, `min`, `max`, `best` or `random`, over the members of a set.
    fn search(&mut self, name: &str, function: &Word, start: usize) -> Read<Parsed> {
        let summary = match name {
            "mean" => Summary::Mean,
            "min" => Summary::Min,
            "max" => Summary::Max,
            "best" => Summary::Best,
            "random" if self.scope.home == Home::Steps => Summary::Random(self.scope.next_draw()),
            "random" => {
                let cause = format!("{} cannot draw a lot", self.scope.home.describe());
                return Err(Problem::at(&function.place, cause)
                    .fix("draw in a step, keep the result in a stat, and read that"));
            }
            _ => Summary::Sum,
        };
        let mark = self.scope.open();
        let searched = self.members_and_value(name);
        self.scope.close(mark);
        let (members, member, value) = searched?;
        let kind = if matches!(name, "best" | "random") { member } else { Type::Number };
        let mut search = Expression::Search(Box::new(Search { members, summary, value }));
        let is_personal = |part: &Expression| match part {
            Expression::Named(slot) => *slot < mark.1,
            Expression::Search(search) => matches!(search.members.set, Set::Here | Set::Exits),
            _ => matches!(part, Expression::Own | Expression::ReadOwn(_)),
        };
        if self.scope.home == Home::Policy && !search.any(&is_personal) {
            let figure = self.scope.formula(search);
            search = self.scope.figures.add(figure);
        }
        Ok(self.leaf(search, kind, start))
    }

    fn members_and_value(&mut self, function: &str) -> Read<(Members, Type, Expression)> {
        let start = self.cursor.start();
        if !self.sees_members() && !matches!(function, "count" | "best" | "random") {
            let (set, kind) = self.set()?;
            let slot = self.scope.bind("", Some(kind));
            self.cursor.sees(&["."]).then_some(()).ok_or_else(|| self.cursor.expected("`.`"))?;
            let field = self.fields_of(self.leaf(Expression::Named(slot), kind, start))?;
            return Ok((
                self.as_meant(Members { set, slot, filter: None }),
                kind,
                self.countable(field)?,
            ));
        }
        let (members, kind) = self.members()?;
        let value = match function {
            "count" | "random" => Expression::Constant(1.0),
            _ => {
                self.cursor.require(if function == "best" { "by" } else { "of" })?;
                let value = self.whole()?;
                self.countable(value)?
            }
        };
        Ok((members, kind, value))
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
