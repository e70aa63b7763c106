//! The words of an expression.

use sconce_rules::{Keyword, Turns, limits};

use super::{Parser, Read, fold, gathered};
use crate::names::split_index;
use crate::syntax::cursor::Word;
use crate::syntax::scope::Home;
use crate::syntax::types::{self, Operand, Parsed, misplaced_word};
use crate::{
    ChoiceList, Expression, Field, Holder, Operator, Owner, Problem, Property, Setting, Type, Whose,
};

pub(super) const BASE_MAX_HEALTH: &str = "base_max_health";

impl Parser<'_, '_> {
    /// A name or a chain of fields, as a step's WHO is.
    pub fn chain(&mut self, wanted: &str) -> Read<Parsed> {
        let start = self.cursor.start();
        if let Some(dice) = self.plain_dice()? {
            return Ok(dice);
        }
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
        !self.scope.words_win()
            && !was_a_word
            && !is_bound
            && !self.cursor.scenario.declares(&word.text)
            && candidates.any(|names| names.find(&word.text).is_some())
    }

    /// Whether the scenario or the rule gives `word`, without any index, a meaning that may be a set.
    pub(super) fn may_be_a_set(&self, word: &Word) -> bool {
        let (scenario, name) =
            (self.cursor.scenario, split_index(&word.text).map_or(&*word.text, |it| it.0));
        if let Some(local) = self.scope.local(name) {
            return !word.quoted && matches!(local.kind, None | Some(Type::Set(_) | Type::Pile));
        }
        let stat =
            scenario.names.stats.find(name).map(|(ids, _)| &scenario.stats[ids.start as usize]);
        !word.quoted && stat.map_or_else(|| scenario.declares(name), |stat| stat.per.is_some())
    }

    pub(super) fn word(&mut self, mut word: Word, start: usize) -> Read<Parsed> {
        let scenario = self.cursor.scenario;
        if let Some((stem, _)) = split_index(&word.text)
            && (self.may_be_a_set(&word) || types::members_named(scenario, stem, None).is_none())
        {
            word = self.cursor.without_index(word);
        }
        let has_field = self.cursor.sees(&["."]) && !self.cursor.sees(&[".."]);
        let is_declared = scenario.declares(&word.text);
        let is_name = match word.quoted {
            true => !is_declared || types::type_of_name(scenario, &word.text).is_some(),
            false => self.stays_a_name(&word, has_field),
        };
        let is_local = self.scope.local(&word.text).is_some();
        if let Some(formula) = self.formula_named(&word).filter(|_| !is_name && !is_local) {
            return self.read_formula(formula, &word, None, start);
        }
        let meaning = if is_name { None } else { self.meaning(&word, has_field)? };
        if meaning.is_some() && !is_local && !is_declared {
            for names in [&scenario.names.players, &scenario.names.rooms] {
                self.cursor.warn_if_named(&word, names);
            }
        }
        let operand = meaning.unwrap_or(Operand::Name(word));
        Ok(Parsed { operand, span: start..self.cursor.at, height: 0 })
    }

    /// What a word of the language, a bound name or a bare field stands for.
    fn meaning(&mut self, word: &Word, has_field: bool) -> Read<Option<Operand>> {
        let typed = |(expression, kind)| Ok(Some(Operand::Typed(expression, kind)));
        let scenario = self.cursor.scenario;
        if let Some(local) = self.scope.local(&word.text) {
            // An empty cause stands for an error that has been reported already.
            let (named, kind) =
                (Expression::Named(local.slot), local.kind.ok_or_else(|| Problem::new(""))?);
            let is_argument = self.scope.argument(local.slot).is_some();
            return typed((
                if is_argument { self.if_copy_is_seen(named, kind) } else { named },
                kind,
            ));
        }
        if let Some(stat) = self.stat(word).filter(|&id| scenario.stat(id).owner == Owner::Game) {
            return self.stat_of(Whose::Game, stat, word).and_then(typed);
        }
        if let Some(pile) = self.pile(word).filter(|&id| scenario.pile(id).owner == Owner::Game) {
            return typed((Expression::Pile(pile, None), Type::Pile));
        }
        if word.is("opponent") && self.scope.frame.caller_names_opponent {
            let cause = "a formula or a procedure does not see the `opponent` of `on.fight_end`";
            let fix = "pass it as an argument, or write `self.opponent` for a new fight's";
            return Err(Problem::at(&word.place, cause).fix(fix));
        }
        // Only the older fields win over a name.
        let is_name = || types::type_of_name(scenario, &word.text).is_some();
        let is_older = word.keyword::<Field>().is_some() || word.is(BASE_MAX_HEALTH);
        if let Some(own) = self.scope.frame.own.clone() {
            if word.is("self") {
                return typed((own, Type::Player));
            }
            if (is_older || scenario.declares(&word.text) || !is_name())
                && let Some(found) = self.of_player(&own, word)?
            {
                return typed(found);
            }
        }
        match word {
            _ if word.is("true") => typed((Expression::Constant(1.0), Type::Flag)),
            _ if word.is("false") => typed((Expression::Constant(0.0), Type::Flag)),
            _ if word.is("none") => Ok(Some(Operand::None)),
            _ if word.is("period") => typed((Expression::Period, Type::Number)),
            _ if word.is("ended") => typed((Expression::Ended, Type::Flag)),
            _ if word.is("rules") && has_field => self.setting().and_then(typed),
            _ if is_name() || scenario.declares(&word.text) => Ok(None),
            _ if word.is("asker") && self.scope.home.may_answer() => {
                typed((Expression::Asker, Type::Player))
            }
            _ => Ok(self
                .set_word(word)?
                .map(|(set, member)| Operand::Typed(gathered(set), Type::set_of(member)))),
        }
    }

    /// Reads on from the word `rules`.
    fn setting(&mut self) -> Read<(Expression, Type)> {
        self.cursor.require(".")?;
        let key = self.cursor.name("a setting")?;
        let setting: Setting =
            key.keyword().ok_or_else(|| key.unknown("setting", Setting::words()))?;
        let is_set =
            |setting| fold(Operator::More, Expression::Setting(setting), Expression::Constant(0.0));
        let by_turns = |[together, one_by_one]: [f64; 2]| {
            let [yes, no] = [one_by_one, together].map(Expression::Constant);
            Expression::If(Box::new([is_set(Setting::Turns), yes, no]))
        };
        match (setting, setting.kind()) {
            (Setting::Turns, _) => {
                let choice = |turns: Turns| {
                    self.cursor
                        .scenario
                        .names
                        .choices
                        .exactly(turns.word())
                        .map_or(f64::NAN, f64::from)
                };
                Ok((
                    by_turns([Turns::Together, Turns::OneByOne].map(choice)),
                    Type::Choice(ChoiceList::Setting(setting)),
                ))
            }
            (Setting::Picks, _) => {
                let usual = by_turns([1.0, limits::USUAL_PICKS as f64]);
                Ok((
                    Expression::If(Box::new([
                        is_set(setting),
                        Expression::Setting(setting),
                        usual,
                    ])),
                    Type::Number,
                ))
            }
            (_, Some(kind)) => Ok((Expression::Setting(setting), kind)),
            (_, None) => {
                let what = if setting == Setting::Actions { "a list" } else { "a formula" };
                Err(Problem::at(
                    &key.place,
                    format!("`{}` is {what}, and cannot be read", key.text),
                )
                .fix("keep the number that you need in a stat of the game"))
            }
        }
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
                None if self.scope.has_self() && !name.ends_with(']') => {
                    let own = self.scope.local_names().chain(["self", "opponent"]);
                    let known = own.chain(scenario.names.stats.defined());
                    return Err(misplaced_word(scenario, self.scope, word).unwrap_or_else(|| {
                        word.unknown(
                            "player",
                            known
                                .chain(scenario.names.piles.defined())
                                .chain(scenario.names.players.defined()),
                        )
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
            Some(Type::Pile) => self.typed(parsed, Type::Pile).map(Holder::Pile),
            _ => self.player(parsed).map(Holder::Player),
        }
    }
}

pub fn read(player: Expression, property: Property) -> Expression {
    match player {
        Expression::Own => Expression::ReadOwn(property),
        other => Expression::Read(other.into(), property),
    }
}
