//! The fields and the indices that follow a value.

use sconce_rules::{Keyword, PileId, StatId};

use super::sets::gathered;
use super::words::{BASE_MAX_HEALTH, read};
use super::{Parser, Read, only_if};
use crate::syntax::cursor::Word;
use crate::syntax::secrets::pile_is_seen;
use crate::syntax::types::{Operand, Parsed, is_group};
use crate::{
    ChoiceList, Expression, Fact, Field, Holder, OfCopy, Owner, Per, Problem, Property, Set,
    StatValue, ThingKind, Type, Whose,
};

const OF_ROOMS: [&str; 7] = ["owns", "tagged", "exits", "players", "things", "x", "y"];
const OF_COPIES: [&str; 5] = ["kind", "holder", "price", "cost", "tagged"];

impl Parser<'_, '_> {
    /// Reads any `.FIELD` and `[INDEX]` that follow a value.
    pub(super) fn fields_of(&mut self, mut parsed: Parsed) -> Read<Parsed> {
        for length in 1.. {
            let (start, height, mut ahead) =
                (parsed.span.start, parsed.height, self.cursor.clone());
            let is_indexed = ahead.touches("[") && ahead.eat("[");
            if !is_indexed && (ahead.sees(&[".."]) || !ahead.eat(".")) {
                break;
            }
            let field = (!is_indexed)
                .then(|| ahead.name("a field").map(|word| ahead.without_index(word)))
                .transpose()?;
            if field.as_ref().is_some_and(|field| Self::procedure_named(field, &ahead).is_some()) {
                break;
            }
            *self.cursor = ahead;
            self.within_limit(length, "name a part of the chain with `let`")?;
            let (expression, kind) = match field {
                Some(field) => self.field_of(parsed, &field)?,
                None => self.member_of(parsed)?,
            };
            parsed = Parsed { height, ..self.leaf(expression, kind, start) };
        }
        Ok(parsed)
    }

    pub(super) fn field_of(&mut self, whose: Parsed, field: &Word) -> Read<(Expression, Type)> {
        let (scenario, start) = (self.cursor.scenario, whose.span.start);
        let (stat, pile) = (self.stat(field), self.pile(field));
        let owner =
            stat.map(|id| scenario.stat(id).owner).or(pile.map(|id| scenario.pile(id).owner));
        // A bare name may be that of a player, a room and a thing at once.
        let names_a = |names: &crate::Names| matches!(&whose.operand, Operand::Name(word) if names.find(&word.text).is_some());
        let is_one_of = |words: &[&str]| {
            owner.is_none()
                && self.formula_named(field).is_none()
                && words.iter().any(|word| field.is(word))
        };
        let kind = match owner {
            Some(Owner::Room) if names_a(&scenario.names.rooms) => Some(Type::Room),
            Some(Owner::Talisman) if names_a(&scenario.names.things) => Some(Type::Thing),
            _ if is_one_of(&["exits", "players", "x", "y"]) && names_a(&scenario.names.rooms) => {
                Some(Type::Room)
            }
            _ if is_one_of(&["price", "cost"]) && names_a(&scenario.names.things) => {
                Some(Type::Thing)
            }
            _ => whose.natural_type(scenario),
        };
        let is_many = match kind {
            Some(Type::Set(_)) => true,
            Some(Type::Pile) => !field.is("owns"),
            _ => is_group(scenario, &whose, kind),
        };
        if is_many {
            return self.field_of_each(whose, field, kind.filter(|kind| *kind == Type::Room));
        }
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
        match kind {
            Some(Type::Copy | Type::Thing) if owner != Some(Owner::Room) => {
                self.field_of_thing(whose, field)
            }
            Some(Type::Room) => self.field_of_room(whose, field),
            _ if owner == Some(Owner::Room) => self.field_of_room(whose, field),
            _ => {
                let player = self.player(whose)?;
                self.field_of_player(player, field, start)
            }
        }
    }

    fn field_of_player(
        &mut self,
        player: Expression,
        field: &Word,
        start: usize,
    ) -> Read<(Expression, Type)> {
        let scenario = self.cursor.scenario;
        let parts = |parsed: Parsed| match parsed.operand {
            Operand::Typed(expression, kind) => (expression, kind),
            _ => unreachable!("formulas and rolls have types"),
        };
        let formula = self.formula_named(field);
        if field.is("roll") && self.cursor.touches("(") && self.cursor.eat("(") {
            let roller = Some(player).filter(|player| *player != Expression::Own);
            let roll = self.nested(|parser| parser.roll_of(roller, start))?;
            return self.cursor.require(")").map(|()| parts(roll));
        }
        if let Some(formula) = formula {
            return self.read_formula(formula, field, Some(player), start).map(parts);
        }
        if let Some(found) = self.of_player(&player, field)? {
            return Ok(found);
        }
        let owner = self.stat(field).map(|id| ("stat", scenario.stat(id).owner));
        match owner.or(self.pile(field).map(|id| ("pile", scenario.pile(id).owner))) {
            Some((what, owner)) => {
                let (whose, fix) = match owner {
                    Owner::Talisman => ("Talismans", "read it of a copy or of a kind"),
                    _ => ("the game", "write its name alone"),
                };
                Err(Problem::at(&field.place, format!("`{}` is a {what} of {whose}", field.text))
                    .fix(format!("{fix}, or give it `of = \"player\"`")))
            }
            None => {
                let names = &scenario.names;
                let known =
                    Field::words().chain(["owns", "remaining", BASE_MAX_HEALTH, "won", "things"]);
                let declared = names
                    .stats
                    .defined()
                    .chain(names.piles.defined())
                    .chain(names.formulas.defined());
                Err(field.unknown("field", known.chain(declared)))
            }
        }
    }

    /// What a `word` reads of a player, if it is a field, a stat or a pile of theirs.
    pub(super) fn of_player(
        &mut self,
        player: &Expression,
        word: &Word,
    ) -> Read<Option<(Expression, Type)>> {
        let scenario = self.cursor.scenario;
        let property = |property, kind| Ok(Some((read(player.clone(), property), kind)));
        let refuse_in_a_trait = |has_traits: bool, base: &str| {
            if has_traits && self.scope.home == crate::syntax::Home::Trait {
                let cause = format!("a trait cannot read `{}`, which traits go into", word.text);
                return Err(Problem::at(&word.place, cause)
                    .fix(format!("read a base attribute, like `{base}`, or a stat")));
            }
            Ok(())
        };
        if let Some(field) = word.keyword::<Field>() {
            refuse_in_a_trait(field.depends_on_formulas(), "base_strength")?;
            return property(Property::Field(field), field.kind());
        }
        if let Some(id) = self.stat(word) {
            refuse_in_a_trait(scenario.stat(id).has_traits, &format!("base_{}", word.text))?;
            let is_theirs = scenario.stat(id).owner == Owner::Player;
            return is_theirs
                .then(|| self.stat_of(Whose::Player(player.clone()), id, word))
                .transpose();
        }
        if let Some(id) = self.pile(word) {
            let is_theirs = scenario.pile(id).owner == Owner::Player;
            return Ok(
                is_theirs.then(|| (Expression::Pile(id, Some(player.clone().into())), Type::Pile))
            );
        }
        if word.is(BASE_MAX_HEALTH) {
            return property(Property::BaseMaxHealth, Type::Number);
        }
        if word.is("won") {
            return property(Property::Won, Type::Flag);
        }
        if word.is("things") {
            return Ok(Some(copies_of(Holder::Player(player.clone()))));
        }
        Ok(scenario.stat_with_base(&word.text).map(|id| {
            let base = if scenario.stat(id).has_traits {
                Property::BaseStat(id)
            } else {
                Property::Stat(id)
            };
            let value = (read(player.clone(), base), Type::Number);
            self.if_stat_is_seen(value, id, Whose::Player(player.clone()), &word.place)
        }))
    }

    fn field_of_room(&mut self, whose: Parsed, field: &Word) -> Read<(Expression, Type)> {
        let (scenario, room) = (self.cursor.scenario, self.typed(whose, Type::Room)?);
        if let Some(id) = self.stat(field).filter(|&id| scenario.stat(id).owner == Owner::Room) {
            return self.stat_of(Whose::Room(room), id, field);
        }
        if let Some(id) = self.pile(field).filter(|&id| scenario.pile(id).owner == Owner::Room) {
            return Ok((Expression::Pile(id, Some(room.into())), Type::Pile));
        }
        Ok(match field {
            _ if field.is("exits") => (gathered(Set::Exits(room)), Type::set_of(Type::Room)),
            _ if field.is("players") => (gathered(Set::Players(room)), Type::set_of(Type::Player)),
            _ if field.is("things") => copies_of(Holder::Room(room)),
            _ if field.is("x") => (Expression::Fact(room.into(), Fact::X), Type::Number),
            _ if field.is("y") => (Expression::Fact(room.into(), Fact::Y), Type::Number),
            _ => return Err(self.unknown_field(field, Owner::Room, "field of a room:", &OF_ROOMS)),
        })
    }

    fn field_of_thing(&mut self, whose: Parsed, field: &Word) -> Read<(Expression, Type)> {
        let (scenario, is_copy) = (self.cursor.scenario, whose.stated_type() == Some(Type::Copy));
        if let Some(id) = self.stat(field).filter(|&id| scenario.stat(id).owner == Owner::Talisman)
        {
            let place = self.cursor.place(whose.span.clone());
            let whose = match self.typed(whose, if is_copy { Type::Copy } else { Type::Thing })? {
                copy if is_copy => Whose::Copy(copy),
                Expression::Constant(kind)
                    if kind >= 0.0
                        && scenario
                            .things
                            .get(kind as usize)
                            .is_some_and(|it| it.kind != ThingKind::Talisman) =>
                {
                    return Err(Problem::at(
                        &place,
                        format!("only a Talisman has `{}`", field.text),
                    )
                    .fix("name a Talisman, or one of its copies"));
                }
                kind => Whose::Kind(kind),
            };
            return self.stat_of(whose, id, field);
        }
        Ok(match field {
            _ if field.is("kind") => (self.typed(whose, Type::Thing)?, Type::Thing),
            _ if field.is("holder") => (
                Expression::OfCopy(self.typed(whose, Type::Copy)?.into(), OfCopy::Holder),
                Type::Player,
            ),
            _ if field.is("price") || field.is("cost") => {
                let fact = if field.is("price") { Fact::Price } else { Fact::Cost };
                (Expression::Fact(self.typed(whose, Type::Thing)?.into(), fact), Type::Number)
            }
            _ => {
                return Err(self.unknown_field(
                    field,
                    Owner::Talisman,
                    "field of a Talisman:",
                    &OF_COPIES,
                ));
            }
        })
    }

    fn unknown_field(&self, field: &Word, owner: Owner, what: &str, words: &[&str]) -> Problem {
        let scenario = self.cursor.scenario;
        let stats = scenario.stats_of(owner).map(|(id, _)| scenario.names.stat(id));
        let names: Vec<_> =
            stats.chain(scenario.piles_of(owner).map(|(id, _)| scenario.names.pile(id))).collect();
        let problem =
            field.unknown(what, names.iter().map(|name| &**name).chain(words.iter().copied()));
        match scenario.names.formulas.as_defined(&field.text) {
            Some(name) => problem.fix(format!(
                "a formula is a field only of players: give it an argument, like `{name}(x)`"
            )),
            None => problem,
        }
    }

    /// Reads on from the name of a stat, which may have an index.
    pub(super) fn stat_of(
        &mut self,
        whose: Whose,
        id: StatId,
        word: &Word,
    ) -> Read<(Expression, Type)> {
        let (stat, is_indexed) = (self.cursor.scenario.stat(id), self.cursor.touches("["));
        let one = |index| {
            (
                Expression::Stat(Box::new(StatValue { whose: whose.clone(), stat: id, index })),
                stat.kind,
            )
        };
        let value = match (&stat.per, &whose) {
            (None, _) if is_indexed => {
                return Err(Problem::at(
                    &word.place,
                    format!("`{}` has one value, and takes no index", word.text),
                )
                .fix("give the stat `per`, like `per = \"player\"` or `per = \"1..9\"`"));
            }
            (None, Whose::Player(player)) => (read(player.clone(), Property::Stat(id)), stat.kind),
            (None, _) => one(None),
            (Some(_), _) if !is_indexed => {
                (gathered(Set::Values(whose.clone(), id)), Type::set_of(stat.kind))
            }
            (Some(per), _) => {
                self.cursor.require("[")?;
                let index = self.nested(|parser| match per {
                    Per::Player => parser.expression(Type::Player),
                    Per::Room => parser.expression(Type::Room),
                    Per::Talisman => parser.expression(Type::Thing),
                    Per::Range(_) => parser.amount(1),
                    Per::Choices(_) => parser.expression(Type::Choice(ChoiceList::Index(id))),
                })?;
                self.cursor.require("]")?;
                one(Some(index))
            }
        };
        Ok(self.if_stat_is_seen(value, id, whose, &word.place))
    }

    pub fn stat(&self, word: &Word) -> Option<StatId> {
        self.cursor.scenario.names.stats.find(&word.text).map(|(ids, _)| StatId(ids.start))
    }

    pub(super) fn pile(&self, word: &Word) -> Option<PileId> {
        self.cursor.scenario.names.piles.find(&word.text).map(|(ids, _)| PileId(ids.start))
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
            if id >= 0.0 && scenario.things.get(id as usize).is_some_and(|thing| thing.kind != ThingKind::Status));
        match holder {
            Holder::Pile(ref pile) if function.is("owns") => {
                let seen = pile_is_seen(self.cursor, self.scope, pile, &function.place);
                let owns = Expression::Owns(Box::new((holder, thing)));
                Ok(seen.into_iter().fold(owns, |owns, seen| only_if(seen, owns)))
            }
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

fn copies_of(holder: Holder) -> (Expression, Type) {
    (gathered(Set::Copies(holder, None)), Type::set_of(Type::Copy))
}
