//! Gives each part of an expression its type, and a bare name its meaning.

use std::ops::Range;

use sconce_rules::Keyword;
use sconce_rules::number::Now;

use super::cursor::{Cursor, Word};
use super::scope::Scope;
use crate::problem::brief;
use crate::{
    ChoiceList, Expression, Field, NONE, Names, Owner, Problem, Scenario, SourceKind, Type, Values,
};

pub(super) enum Operand {
    Typed(Expression, Type),
    /// A player, a room, a thing or a choice. What it is compared with says which.
    Name(Word),
    None,
    /// `if(c, a, b)`, while both sides are such names.
    Either(Box<(Expression, [Parsed; 2])>),
}

pub(super) struct Parsed {
    pub operand: Operand,
    pub span: Range<usize>,
    /// How many operators deep it is.
    pub height: usize,
}

/// The names that only some events and actions bring, and where they do.
const GIVEN_NAMES: [(&str, &str); 15] = [
    ("target", "an action that has a target; a Talisman or an Ordinance needs `reach` for one"),
    ("amount", "damage, rolls, gains and losses, and things that have `amount = [LOW, HIGH]`"),
    ("destination", "`move`"),
    ("thing", "`use`, `perform`, `create`, `buy`, `gain` and `lose`"),
    ("attacker", "`attacked`"),
    ("victim", "`deal_damage` and `kill`"),
    ("dealer", "`take_damage`"),
    ("killer", "`die`"),
    ("origin", "`enter`"),
    ("before", "`change`"),
    ("exchange", "`deal_damage` and `take_damage`"),
    ("source", "`deal_damage` and `take_damage`"),
    ("attacking", "`would.roll` and the combat formulas"),
    ("opening", "`would.roll` and the combat formulas"),
    ("copies", "the rules of a law, a room, a status, an Ability or a Talisman"),
];

impl Parsed {
    /// The type that it has if nothing asks for another.
    pub fn natural_type(&self, scenario: &Scenario) -> Option<Type> {
        match &self.operand {
            Operand::Typed(_, kind) => Some(*kind),
            Operand::Name(name) => type_of_name(scenario, &name.text),
            Operand::None => None,
            Operand::Either(either) => either.1.iter().find_map(|side| side.natural_type(scenario)),
        }
    }

    pub fn stated_type(&self) -> Option<Type> {
        match self.operand {
            Operand::Typed(_, kind) => Some(kind),
            _ => None,
        }
    }
}

pub(super) fn type_of_name(scenario: &Scenario, name: &str) -> Option<Type> {
    let has = |names: &Names| names.find(name).is_some();
    let named = [Type::Player, Type::Room, Type::Ordinance, Type::Thing];
    let choice = || {
        let lists =
            (0..scenario.stats.len() as u32).map(sconce_rules::StatId).map(ChoiceList::Stat);
        lists.into_iter().find(|&list| choice_in(scenario, list, name).is_some()).map(Type::Choice)
    };
    (named.into_iter().find(|&kind| scenario.names_of(kind).is_some_and(has)))
        .or_else(|| has(&scenario.names.laws).then_some(Type::Source))
        .or_else(choice)
}

/// The type in which two parts are compared, or chosen between.
pub(super) fn common_type(scenario: &Scenario, sides: [&Parsed; 2]) -> Type {
    let stated = sides.map(Parsed::stated_type);
    let widest =
        stated.iter().flatten().find(|kind| matches!(kind, Type::Source | Type::Choice(_)));
    (widest.copied().or(stated[0]).or(stated[1]))
        .or_else(|| sides.iter().find_map(|side| side.natural_type(scenario)))
        .unwrap_or(Type::Player)
}

pub(super) fn choices(scenario: &Scenario, list: ChoiceList) -> Vec<String> {
    match list {
        ChoiceList::Setting(setting) => setting.choices().into_iter().map(Into::into).collect(),
        ChoiceList::Stat(stat) => match &scenario.stat(stat).values {
            Values::Choices(ids) => {
                ids.iter().map(|&id| scenario.names.choices.name(id as u32).into()).collect()
            }
            _ => Vec::new(),
        },
    }
}

fn choice_in(scenario: &Scenario, list: ChoiceList, word: &str) -> Option<f64> {
    let id = scenario.names.choices.find(word)?.0.start;
    let spelt = scenario.names.choices.name(id);
    choices(scenario, list).iter().any(|choice| *choice == spelt).then_some(id.into())
}

/// The expression of a part that must be of the `wanted` type.
pub(super) fn typed(
    cursor: &Cursor<'_>,
    scope: &Scope,
    parsed: Parsed,
    wanted: Type,
) -> Result<Expression, Problem> {
    let (scenario, text) = (cursor.scenario, cursor.slice(parsed.span.clone()));
    // A choice may be spelt like a word of the language, such as `period` or `none`.
    if let Type::Choice(list) = wanted
        && !matches!(parsed.stated_type(), Some(Type::Choice(_)))
        && let Some(choice) = choice_in(scenario, list, text)
    {
        return Ok(Expression::Constant(choice));
    }
    let natural = parsed.natural_type(scenario);
    let is_name = !matches!(wanted, Type::Number | Type::Flag);
    match (parsed.operand, wanted) {
        (Operand::Typed(expression, kind), _) if kind == wanted => return Ok(expression),
        (Operand::Typed(expression, Type::Choice(_)), Type::Choice(_)) => return Ok(expression),
        (Operand::Typed(expression, kind), Type::Source) if source_kind(kind).is_some() => {
            return Ok(Expression::AsSource(
                source_kind(kind).expect("checked"),
                expression.into(),
            ));
        }
        (Operand::Either(either), _) => {
            let (condition, [yes, no]) = *either;
            let side = |side| typed(cursor, scope, side, wanted);
            return Ok(Expression::If(Box::new([condition, side(yes)?, side(no)?])));
        }
        (Operand::Name(name), _) if is_name => return named(cursor, scope, &name, wanted),
        (Operand::Name(name), _) if natural.is_none() => {
            return Err(unknown_word(scenario, scope, &name));
        }
        (Operand::None, Type::Choice(_)) => {}
        (Operand::None, _) if is_name => return Ok(Expression::Constant(NONE)),
        _ => {}
    }
    let found = natural.map_or("nothing", describe);
    let cause = format!("`{}` is {found}, and {} is needed here", brief(text), describe(wanted));
    let fix = match wanted {
        Type::Flag => "make a comparison, like `Alice.health > 0`".to_owned(),
        Type::Number if natural == Some(Type::Flag) => {
            "to count it as 1 or 0, write `if(CONDITION, 1, 0)`".to_owned()
        }
        Type::Number => "use a number or a numeric field, like `Alice.health`".to_owned(),
        Type::Choice(list) => format!("use one of `{}`", choices(scenario, list).join("`, `")),
        _ => "use a name of that kind, a field that holds one, or `none`".to_owned(),
    };
    Err(Problem::at(&cursor.place(parsed.span), cause).fix(fix))
}

fn source_kind(kind: Type) -> Option<SourceKind> {
    match kind {
        Type::Thing => Some(SourceKind::Thing),
        Type::Room => Some(SourceKind::Room),
        Type::Ordinance => Some(SourceKind::Ordinance),
        _ => None,
    }
}

fn named(
    cursor: &Cursor<'_>,
    scope: &Scope,
    name: &Word,
    wanted: Type,
) -> Result<Expression, Problem> {
    let (scenario, names) = (cursor.scenario, &cursor.scenario.names);
    let found = match wanted {
        Type::Player => name.among(&names.players).map(|id| cursor.named_player(id)),
        Type::Choice(list) => choice_in(scenario, list, &name.text)
            .map(Expression::Constant)
            .ok_or_else(|| name.unknown("choice", choices(scenario, list).iter().map(|c| &**c))),
        Type::Source => {
            let kinds = [
                (SourceKind::Thing, &names.things),
                (SourceKind::Law, &names.laws),
                (SourceKind::Ordinance, &names.ordinances),
                (SourceKind::Room, &names.rooms),
            ];
            let find = |(kind, names): (SourceKind, _)| {
                Some(kind.of::<Now>(name.among(names).ok()?.into()).get() as f64)
            };
            let known = kinds.iter().flat_map(|kind| kind.1.defined());
            (kinds.into_iter().find_map(find).map(Expression::Constant))
                .ok_or_else(|| name.unknown("host or Ordinance", known))
        }
        _ => {
            let names = scenario.names_of(wanted).expect("the other types are not names");
            name.among(names).map(|id| Expression::Constant(id.into()))
        }
    };
    found.map_err(|problem| misplaced_word(scenario, scope, name).unwrap_or(problem))
}

/// The error for a word of the language that has no meaning in this scope.
pub(super) fn misplaced_word(scenario: &Scenario, scope: &Scope, word: &Word) -> Option<Problem> {
    let stat =
        scenario.names.stats.find(&word.text).map(|(ids, _)| &scenario.stats[ids.start as usize]);
    let is_field =
        word.keyword::<Field>().is_some() || stat.is_some_and(|s| s.owner == Owner::Player);
    let problem = |cause: String, fix: String| Some(Problem::at(&word.place, cause).fix(fix));
    let (text, moment) = (&word.text, &scope.moment);
    let here = if moment.is_empty() { scope.home.describe().into() } else { format!("`{moment}`") };
    if stat.is_some_and(|stat| stat.owner == Owner::Room) {
        let example = if scope.has_self { "room" } else { "Alice.room" };
        problem(
            format!("`{text}` is a stat of rooms"),
            format!("say which, like `{example}.{text}`"),
        )
    } else if is_field && !scope.has_self {
        let fix = format!("in {here} a field needs its player, like `Alice.{text}`");
        problem(format!("whose `{text}`?"), fix)
    } else if word.is("self") {
        let fix = "name a player, or go through them with `for each p in everyone: …`";
        problem(format!("there is no `self` in {here}"), fix.to_owned())
    } else {
        let (_, homes) = GIVEN_NAMES.iter().find(|(name, _)| word.is(name))?;
        problem(format!("there is no `{text}` in {here}"), format!("it comes with {homes}"))
    }
}

/// The error for a word that stands where a number or a flag should.
pub(super) fn unknown_word(scenario: &Scenario, scope: &Scope, word: &Word) -> Problem {
    misplaced_word(scenario, scope, word).unwrap_or_else(|| {
        let fields = Field::words().filter(|_| scope.has_self);
        let own = scope.local_names().chain(scenario.names.stats.defined());
        word.unknown("word", own.chain(fields).chain(["period", "true", "false"]))
    })
}

pub(super) fn describe(kind: Type) -> &'static str {
    match kind {
        Type::Number => "a number",
        Type::Flag => "true or false",
        Type::Player => "a player",
        Type::Room => "a room",
        Type::Ordinance => "an Ordinance",
        Type::Thing => "an Ability, a Talisman or a status",
        Type::Choice(_) => "a choice",
        Type::Source => "a host or an Ordinance",
    }
}
