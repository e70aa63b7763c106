//! The words of an expression, and the fields that follow them.

use sconce_rules::{Keyword, StatId};

use super::{Parser, Read};
use crate::syntax::cursor::Word;
use crate::syntax::scope::Home;
use crate::syntax::types::{self, Operand, Parsed, misplaced_word};
use crate::{Expression, Field, Holder, Owner, Problem, Property, Setting, ThingKind, Type};

const BASE_MAX_HEALTH: &str = "base_max_health";

impl Parser<'_, '_> {
    /// A name or a chain of fields, as a step's WHO is.
    pub fn chain(&mut self, wanted: &str) -> Read<Parsed> {
        let start = self.cursor.start();
        let word = self.cursor.name(wanted)?;
        let first = self.word(word, start)?;
        self.fields_of(first)
    }

    /// Whether a word keeps the meaning that it had before there was a rule language: a name.
    fn stays_a_name(&self, word: &Word, has_field: bool) -> bool {
        let names = &self.cursor.scenario.names;
        let was_a_word = match (self.scope.home, has_field) {
            (Home::Policy, true) => word.is("opponent") || word.is("target"),
            (Home::Policy, false) if word.keyword::<Field>().is_some() => true,
            (_, true) => false,
            (_, false) => ["true", "false", "none", "period"].iter().any(|old| word.is(old)),
        };
        let candidates = [&names.players, &names.rooms, &names.ordinances];
        let mut candidates = candidates.into_iter().take(if has_field { 1 } else { 3 });
        let is_bound =
            self.scope.local(&word.text).is_some_and(|l| l.slot >= crate::slot::FIRST_FREE);
        !self.scope.home.words_win()
            && !was_a_word
            && !is_bound
            && self.stat(word).is_none()
            && candidates.any(|names| names.find(&word.text).is_some())
    }

    pub(super) fn word(&mut self, word: Word, start: usize) -> Read<Parsed> {
        let (scenario, has_field) = (self.cursor.scenario, self.cursor.sees(&["."]));
        let is_name = match word.quoted {
            true => {
                self.stat(&word).is_none() || types::type_of_name(scenario, &word.text).is_some()
            }
            false => self.stays_a_name(&word, has_field),
        };
        let meaning = if is_name { None } else { self.meaning(&word, has_field)? };
        if meaning.is_some() && self.scope.local(&word.text).is_none() && self.stat(&word).is_none()
        {
            for names in [&scenario.names.players, &scenario.names.rooms] {
                self.cursor.warn_if_named(&word, names);
            }
        }
        let operand = meaning.unwrap_or(Operand::Name(word));
        Ok(Parsed { operand, span: start..self.cursor.at, height: 0 })
    }

    /// What a word of the language, a bound name or a bare field stands for.
    fn meaning(&mut self, word: &Word, has_field: bool) -> Read<Option<Operand>> {
        let typed = |expression, kind| Ok(Some(Operand::Typed(expression, kind)));
        if let Some(local) = self.scope.local(&word.text) {
            // An empty cause stands for an error that has been reported already.
            return typed(
                Expression::Named(local.slot),
                local.kind.ok_or_else(|| Problem::new(""))?,
            );
        }
        if let Some(stat) = self.stat(word)
            && self.cursor.scenario.stat(stat).owner == Owner::Game
        {
            return typed(Expression::GameStat(stat), self.cursor.scenario.stat(stat).kind);
        }
        if self.scope.has_self
            && let Some((property, kind)) = self.property(word)?
        {
            return typed(Expression::ReadOwn(property), kind);
        }
        match word {
            _ if word.is("self") && self.scope.has_self => typed(Expression::Own, Type::Player),
            _ if word.is("true") => typed(Expression::Constant(1.0), Type::Flag),
            _ if word.is("false") => typed(Expression::Constant(0.0), Type::Flag),
            _ if word.is("none") => Ok(Some(Operand::None)),
            _ if word.is("period") => typed(Expression::Period, Type::Number),
            _ if word.is("ended") => typed(Expression::Ended, Type::Flag),
            _ if word.is("rules") && has_field => {
                self.cursor.require(".")?;
                let key = self.cursor.name("a setting")?;
                let setting: Setting =
                    key.keyword().ok_or_else(|| key.unknown("setting", Setting::words()))?;
                let kind = setting.kind().ok_or_else(|| {
                    Problem::at(
                        &key.place,
                        format!("`{}` is a formula, and cannot be read", key.text),
                    )
                    .fix("keep the number that you need in a stat of the game")
                })?;
                typed(Expression::Setting(setting), kind)
            }
            _ => Ok(None),
        }
    }

    fn stat(&self, word: &Word) -> Option<StatId> {
        self.cursor.scenario.names.stats.find(&word.text).map(|(ids, _)| StatId(ids.start))
    }

    /// The property of a player that `word` names, if it does.
    fn property(&self, word: &Word) -> Read<Option<(Property, Type)>> {
        if let Some(field) = word.keyword::<Field>() {
            if self.scope.home == Home::Trait && field.depends_on_formulas() {
                let cause = format!("a trait cannot read `{}`, which traits go into", word.text);
                let fix = "read a base attribute, like `base_strength`, or a stat";
                return Err(Problem::at(&word.place, cause).fix(fix));
            }
            return Ok(Some((Property::Field(field), field.kind())));
        }
        let stat = self.stat(word).map(|id| (id, self.cursor.scenario.stat(id)));
        Ok(match stat {
            _ if word.is(BASE_MAX_HEALTH) => Some((Property::BaseMaxHealth, Type::Number)),
            Some((id, stat)) if stat.owner == Owner::Player => {
                Some((Property::Stat(id), stat.kind))
            }
            _ => None,
        })
    }

    /// Reads any `.FIELD` that follow a value.
    pub(super) fn fields_of(&mut self, mut parsed: Parsed) -> Read<Parsed> {
        for length in 1.. {
            if !self.cursor.eat(".") {
                break;
            }
            self.within_limit(length, "name a part of the chain with `let`")?;
            let (start, height, field) =
                (parsed.span.start, parsed.height, self.cursor.name("a field")?);
            let (expression, kind) = self.field_of(parsed, &field)?;
            parsed = Parsed { height, ..self.leaf(expression, kind, start) };
        }
        Ok(parsed)
    }

    fn field_of(&mut self, whose: Parsed, field: &Word) -> Read<(Expression, Type)> {
        let scenario = self.cursor.scenario;
        let stat = self.stat(field).map(|id| (id, scenario.stat(id)));
        if field.is("tagged") {
            let source = self.typed(whose, Type::Source)?;
            self.cursor.require("(")?;
            let tag = self.cursor.name("a tag")?.among(&scenario.names.tags)?;
            self.cursor.require(")")?;
            return Ok((Expression::Tagged(source.into(), tag), Type::Flag));
        }
        if field.is("owns") || field.is("remaining") {
            let holder = self.holder(whose)?;
            self.cursor.require("(")?;
            let held = self.nested(|parser| parser.held(holder, field))?;
            self.cursor.require(")")?;
            return Ok((held, Type::Number));
        }
        if let Some((id, stat)) = stat.filter(|(_, stat)| stat.owner == Owner::Room) {
            return Ok((
                Expression::RoomStat(self.typed(whose, Type::Room)?.into(), id),
                stat.kind,
            ));
        }
        if whose.natural_type(scenario) == Some(Type::Room) {
            let stats =
                scenario.stats_of(Owner::Room).map(|(id, _)| scenario.names.stats.name(id.0));
            let stats: Vec<_> = stats.collect();
            let known = stats.iter().map(|name| &**name).chain(["owns", "tagged"]);
            return Err(field.unknown("field of a room:", known));
        }
        let player = self.player(whose)?;
        let (property, kind) = self.property(field)?.ok_or_else(|| match stat {
            Some(_) => Problem::at(&field.place, format!("`{}` is a stat of the game", field.text))
                .fix("write its name alone, or give it `of = \"player\"`"),
            None => {
                let known = Field::words().chain(["owns", "remaining", BASE_MAX_HEALTH]);
                field.unknown("field", known.chain(scenario.names.stats.defined()))
            }
        })?;
        Ok((read(player, property), kind))
    }

    pub fn player(&self, parsed: Parsed) -> Read<Expression> {
        let scenario = self.cursor.scenario;
        if let Operand::Name(word) = &parsed.operand {
            let name = &word.text;
            match scenario.names.players.find(name) {
                Some((_, true)) => {
                    return Err(Problem::at(&word.place, format!("`{name}` is a group")).fix(format!(
                        "name one member, like `{name}[1]`, or take `sum`, `mean`, `min` or `max`"
                    )));
                }
                None if self.scope.has_self && !name.ends_with(']') => {
                    let own = self.scope.local_names().chain(["self", "opponent"]);
                    let known = own.chain(scenario.names.stats.defined());
                    return Err(misplaced_word(scenario, self.scope, word).unwrap_or_else(|| {
                        word.unknown("player", known.chain(scenario.names.players.defined()))
                    }));
                }
                _ => {}
            }
        }
        self.typed(parsed, Type::Player)
    }

    pub fn holder(&self, parsed: Parsed) -> Read<Holder> {
        match parsed.natural_type(self.cursor.scenario) {
            Some(Type::Room) => self.typed(parsed, Type::Room).map(Holder::Room),
            _ => self.player(parsed).map(Holder::Player),
        }
    }

    /// What stands between the parentheses of `owns` or `remaining`.
    pub(super) fn held(&mut self, holder: Holder, function: &Word) -> Read<Expression> {
        // A thing may be called like a field or a number, so its name is tried first.
        let (mut ahead, scenario, start) =
            (self.cursor.clone(), self.cursor.scenario, self.cursor.start());
        let name = ahead.name("").ok().filter(|name| {
            ahead.sees(&[")"])
                && self.scope.local(&name.text).is_none()
                && self.stat(name).is_none()
        });
        let thing = match name.and_then(|name| name.among(&scenario.names.things).ok()) {
            Some(thing) => {
                *self.cursor = ahead;
                Expression::Constant(thing.into())
            }
            None => self.expression(Type::Thing)?,
        };
        let is_timed = !matches!(thing, Expression::Constant(id)
            if scenario.things.get(id as usize).is_some_and(|thing| thing.kind != ThingKind::Status));
        match holder {
            _ if function.is("owns") => Ok(Expression::Owns(Box::new((holder, thing)))),
            Holder::Player(player) if is_timed => {
                Ok(Expression::Remaining(Box::new([player, thing])))
            }
            _ => Err(Problem::at(
                &self.cursor.place(start..self.cursor.at),
                "only a player's status has time remaining",
            )
            .fix("count copies with `owns`")),
        }
    }
}

pub fn read(player: Expression, property: Property) -> Expression {
    match player {
        Expression::Own => Expression::ReadOwn(property),
        other => Expression::Read(other.into(), property),
    }
}
