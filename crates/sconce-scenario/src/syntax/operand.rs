//! The leaves of an expression: numbers, names, fields and functions.

use sconce_rules::{Keyword, PlayerId, ProposalId, ThingId};

use super::cursor::{Word, index_at, is_name_part};
use super::expression::{Operand, Parser, Scope};
use crate::{Aggregate, Expression, Field, Names, Problem, Property, Subject, Type};

const OWNS: &str = "owns";
const PASSED: &str = "passed";
const EVERYONE: &str = "everyone";

impl<'a> Parser<'_, 'a> {
    pub(super) fn operand(&mut self) -> Result<Operand, Problem> {
        let digits = self.cursor.rest().strip_prefix('.').unwrap_or(self.cursor.rest());
        if digits.starts_with(|c: char| c.is_ascii_digit()) {
            return Ok(Operand::Typed(Expression::Constant(self.number()?), Type::Number));
        }
        let word = self.name("a number, a name or `(`")?;
        if self.cursor.eat(".") {
            let subject = self.subject(&word)?;
            let field = self.name("a field")?;
            return self.read(subject, &field);
        }
        let in_policy = self.scope != Scope::Game;
        if in_policy && (word.is(OWNS) || word.keyword::<Field>().is_some()) {
            return self.read(Subject::Own, &word);
        }
        if self.cursor.eat("(") {
            let call = self.call(&word)?;
            self.cursor.require(")")?;
            return Ok(call);
        }
        Ok(match word {
            _ if word.is("true") => Operand::Typed(Expression::Constant(1.0), Type::Flag),
            _ if word.is("false") => Operand::Typed(Expression::Constant(0.0), Type::Flag),
            _ if word.is("none") => Operand::None,
            _ if word.is("period") => Operand::Typed(Expression::Period, Type::Number),
            name => Operand::Name(name),
        })
    }

    fn number(&mut self) -> Result<f64, Problem> {
        let (rest, mut previous) = (self.cursor.rest(), ' ');
        let end = rest.find(|c: char| {
            let signs_exponent =
                matches!((std::mem::replace(&mut previous, c), c), ('e' | 'E', '+' | '-'));
            !(c.is_alphanumeric() || matches!(c, '.' | '_') || signs_exponent)
        });
        let word = self.cursor.take(end.unwrap_or(rest.len()));
        let counted = || crate::parse_count(&word.text).map(|count| count as f64);
        let number = word.text.replace('_', "").parse::<f64>().ok().or_else(counted);
        number.filter(|number| number.is_finite()).ok_or_else(|| {
            Problem::at(
                &word.place,
                format!("`{}` is not a finite number", crate::problem::brief(&word.text)),
            )
            .fix("write it like 7 or 7.5; a name that starts with a digit needs quotes")
        })
    }

    /// A keyword or a name. A hyphen is a minus unless the whole is a name, like Mary-Jane.
    fn name(&mut self, wanted: &str) -> Result<Word, Problem> {
        if let Some(word) = self.cursor.quoted_word()? {
            return Ok(word);
        }
        const LONGEST_JOINED: usize = 200;
        let (rest, names) = (self.cursor.rest(), &self.cursor.scenario.names);
        let plain = rest.find(|c| !is_name_part(c)).unwrap_or(rest.len());
        if plain == 0 {
            return Err(self.cursor.expected(wanted));
        }
        let near = &rest[..rest.floor_char_boundary(LONGEST_JOINED)];
        let joined = near.find(|c| !is_name_part(c) && c != '-' && c != '\'').unwrap_or(near.len());
        let all =
            [&names.players, &names.rooms, &names.things, &names.ordinances, &names.proposals];
        let is_name =
            joined > plain && all.iter().any(|names| names.find(&rest[..joined]).is_some());
        let length = if is_name { joined } else { plain };
        Ok(self.cursor.take(length + index_at(&rest[length..]).len()))
    }

    fn subject(&self, word: &Word) -> Result<Subject, Problem> {
        let players = &self.cursor.scenario.names.players;
        match self.scope {
            Scope::Policy { .. } if word.is("opponent") => Ok(Subject::Opponent),
            Scope::Policy { has_target: true } if word.is("target") => Ok(Subject::Target),
            Scope::Policy { .. } if word.is("target") => {
                Err(Problem::at(&word.place, "this action has no target")
                    .fix("read `opponent` or a named player"))
            }
            _ if players.find(&word.text).is_some_and(|(_, is_group)| is_group) => {
                let name = &word.text;
                Err(Problem::at(&word.place, format!("`{name}` is a group")).fix(format!(
                    "name one member, like `{name}[1]`, or take `sum`, `mean`, `min` or `max`"
                )))
            }
            Scope::Policy { .. }
                if players.find(&word.text).is_none() && !word.text.ends_with(']') =>
            {
                Err(word
                    .unknown("player", ["opponent", "target"].into_iter().chain(players.defined())))
            }
            _ => word.among(players).map(|player| Subject::Player(PlayerId(player))),
        }
    }

    fn read(&mut self, subject: Subject, field: &Word) -> Result<Operand, Problem> {
        let (property, kind) = self.property(field)?;
        Ok(Operand::Typed(Expression::Read(subject, property), kind))
    }

    fn property(&mut self, word: &Word) -> Result<(Property, Type), Problem> {
        if word.is(OWNS) {
            self.cursor.require("(")?;
            let thing =
                self.name("an Ability or a Talisman")?.among(&self.cursor.scenario.names.things)?;
            self.cursor.require(")")?;
            return Ok((Property::Owns(ThingId(thing)), Type::Number));
        }
        let field: Field =
            word.keyword().ok_or_else(|| word.unknown("field", Field::words().chain([OWNS])))?;
        Ok((Property::Field(field), field.kind()))
    }

    /// What stands between the parentheses of `function`.
    fn call(&mut self, function: &Word) -> Result<Operand, Problem> {
        let names = &self.cursor.scenario.names;
        if function.is(PASSED) {
            let proposal = ProposalId(self.name("a proposal")?.among(&names.proposals)?);
            return Ok(Operand::Typed(Expression::Passed(proposal), Type::Flag));
        }
        let unknown = || function.unknown("function", Aggregate::words().chain([PASSED]));
        let aggregate = function.keyword().ok_or_else(unknown)?;
        let group = self.name("a group of players")?;
        let players = match names.players.find(&group.text) {
            None if group.is(EVERYONE) => 0..names.players.count(),
            _ => names.players.all(&group.text, &group.place)?,
        };
        self.cursor.require(".")?;
        let field = self.name("a field")?;
        match self.property(&field)? {
            (property, Type::Number | Type::Flag) => Ok(Operand::Typed(
                Expression::Aggregate(aggregate, players, property),
                Type::Number,
            )),
            _ => {
                Err(Problem::at(&field.place, format!("`{}` is a name, not a number", field.text))
                    .fix("use a field that is a number, or true or false"))
            }
        }
    }

    pub(super) fn names_of(&self, kind: Type) -> Option<&'a Names> {
        let names = &self.cursor.scenario.names;
        match kind {
            Type::Player => Some(&names.players),
            Type::Room => Some(&names.rooms),
            Type::Ordinance => Some(&names.ordinances),
            Type::Number | Type::Flag => None,
        }
    }

    /// The error for a word that stands where a number or a flag should.
    pub(super) fn unknown_word(&self, word: &Word) -> Problem {
        let in_policy = self.scope != Scope::Game;
        if word.keyword::<Field>().is_some() {
            return Problem::at(&word.place, format!("whose `{}`?", word.text)).fix(format!(
                "outside a policy a field needs its player, like `Alice.{}`",
                word.text
            ));
        }
        let fields = Field::words().filter(|_| in_policy);
        word.unknown("word", fields.chain(["period", "true", "false"]))
    }
}
