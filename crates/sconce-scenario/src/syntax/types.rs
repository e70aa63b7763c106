//! Gives each part of an expression its type, and a bare name its meaning.

use std::ops::Range;

use sconce_rules::Keyword;
use sconce_rules::number::Now;

use super::cursor::{Cursor, Word};
use super::expression::gathered;
use super::scope::Scope;
use super::secrets::pile_is_seen;
use crate::problem::brief;
use crate::{
    ChoiceList, Expression, Field, Holder, NONE, Names, OfCopy, Owner, Per, Problem, Scenario, Set,
    SourceKind, Type, Values,
};

pub(super) enum Operand {
    Typed(Expression, Type),
    /// A player, a room, a thing or a choice. What it is compared with says which.
    Name(Word),
    None,
    /// `if(c, a, b)`, while both sides are such names.
    Either(Box<(Expression, [Parsed; 2])>),
    /// `[a, b]`, whose members may be such names.
    List(Vec<Parsed>),
}

pub(super) struct Parsed {
    pub operand: Operand,
    pub span: Range<usize>,
    /// How many operators deep it is.
    pub height: usize,
}

/// The names that only some events and actions bring, and where they do.
const GIVEN_NAMES: [(&str, &str); 20] = [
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
    ("attacking", "damage, `would.roll` and the combat formulas"),
    (
        "this",
        "a Talisman's `requires`, `takes` and `steps`, and its traits, triggers and replacements if it has `each_copy = true`",
    ),
    ("cause", "`gain`, `lose`, `change` and `enter`"),
    ("doer", "`gain`, `lose`, `change` and `enter`"),
    ("asker", "steps, `requires`, `takes` and policies"),
    ("lost", "`on.deal_damage` and `on.take_damage`"),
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
            Operand::List(members) if members.is_empty() => Some(Type::set_of(Type::Number)),
            Operand::List(members) => {
                let member = common_type(scenario, members);
                let are_groups = members.iter().all(|it| is_group(scenario, it, Some(member)));
                Some(Type::set_of(if are_groups { Type::set_of(member) } else { member }))
            }
        }
    }

    pub fn stated_type(&self) -> Option<Type> {
        match &self.operand {
            Operand::Typed(_, kind) => Some(*kind),
            Operand::List(members) => members.iter().find_map(Self::stated_type).map(Type::set_of),
            _ => None,
        }
    }
}

pub(super) fn type_of_name(scenario: &Scenario, name: &str) -> Option<Type> {
    let has = |names: &Names| names.find(name).is_some();
    let named = [Type::Player, Type::Room, Type::Ordinance, Type::Thing];
    let choice = || {
        let stats = (0..scenario.stats.len() as u32).map(sconce_rules::StatId);
        let lists = stats.clone().map(ChoiceList::Stat).chain(stats.map(ChoiceList::Index));
        lists.into_iter().find(|&list| choice_in(scenario, list, name).is_some()).map(Type::Choice)
    };
    (named.into_iter().find(|&kind| scenario.names_of(kind).is_some_and(has)))
        .or_else(|| has(&scenario.names.laws).then_some(Type::Source))
        .or_else(choice)
}

impl Scenario {
    /// Whether a stat, a pile or a formula has this name.
    pub(crate) fn declares(&self, name: &str) -> bool {
        [&self.names.stats, &self.names.piles, &self.names.formulas]
            .iter()
            .any(|it| it.find(name).is_some())
    }

    /// Whether the scenario gives this word a meaning in expressions, which wins over the newer words.
    pub(crate) fn has_value_named(&self, name: &str) -> bool {
        self.declares(name) || type_of_name(self, name).is_some()
    }

    /// The stat that a word like `base_armour` is the base of.
    pub(crate) fn stat_with_base(&self, word: &str) -> Option<sconce_rules::StatId> {
        let (_, name) =
            word.split_at_checked("base_".len()).filter(|it| it.0.eq_ignore_ascii_case("base_"))?;
        self.names
            .stats
            .exactly(name)
            .map(sconce_rules::StatId)
            .filter(|&id| self.stat(id).can_have_traits())
    }
}

/// The players or the rooms that a name stands for. If it is both, the type that is `likely` decides.
pub(super) fn members_named(
    scenario: &Scenario,
    name: &str,
    likely: Option<Type>,
) -> Option<(Set, Type)> {
    let players = || scenario.names.players.find(name).map(|it| (Set::Group(it.0), Type::Player));
    let rooms = || scenario.names.rooms.find(name).map(|it| (Set::Rooms(it.0), Type::Room));
    if likely == Some(Type::Room) { rooms().or_else(players) } else { players().or_else(rooms) }
}

/// Whether a part is the name of a group of this `kind`.
pub(super) fn is_group(scenario: &Scenario, parsed: &Parsed, kind: Option<Type>) -> bool {
    let (Operand::Name(word), Some(names)) =
        (&parsed.operand, kind.and_then(|it| scenario.names_of(it)))
    else {
        return false;
    };
    names.find(&word.text).is_some_and(|(_, is_group)| is_group)
}

/// The type in which some parts are compared, or chosen between.
pub(super) fn common_type<'p>(
    scenario: &Scenario,
    sides: impl IntoIterator<Item = &'p Parsed> + Copy,
) -> Type {
    let stated = || sides.into_iter().filter_map(Parsed::stated_type);
    let widest = stated().find(|kind| matches!(kind, Type::Source | Type::Choice(_)));
    let kind = (widest.or_else(|| stated().next()))
        .or_else(|| sides.into_iter().find_map(|side| side.natural_type(scenario)))
        .unwrap_or(Type::Player);
    let names_a_kind = |side: &Parsed| {
        side.stated_type() == Some(Type::Thing)
            || matches!(side.operand, Operand::Name(_) | Operand::Either(_))
    };
    match kind {
        Type::Copy if sides.into_iter().any(names_a_kind) => Type::Thing,
        Type::Pile => stated().find(|kind| matches!(kind, Type::Set(_))).unwrap_or(kind),
        _ => kind,
    }
}

pub(super) fn choices(scenario: &Scenario, list: ChoiceList) -> Vec<String> {
    match list {
        ChoiceList::Setting(setting) => setting.choices().into_iter().map(Into::into).collect(),
        ChoiceList::Stat(stat) | ChoiceList::Index(stat) => {
            let ids = match (list, &scenario.stat(stat).values, &scenario.stat(stat).per) {
                (ChoiceList::Stat(_), Values::Choices(ids), _)
                | (ChoiceList::Index(_), _, Some(Per::Choices(ids))) => &ids[..],
                _ => &[],
            };
            ids.iter().map(|&id| scenario.names.choices.name(id as u32).into()).collect()
        }
    }
}

fn choice_in(scenario: &Scenario, list: ChoiceList, word: &str) -> Option<f64> {
    let id = scenario.names.choices.find(word)?.0.start;
    let spelt = scenario.names.choices.name(id);
    choices(scenario, list)
        .iter()
        .any(|choice| choice.eq_ignore_ascii_case(&spelt))
        .then_some(id.into())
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
    let is_name = wanted.is_name();
    let kind_of = |copy: Expression| Expression::OfCopy(copy.into(), OfCopy::Kind);
    match (parsed.operand, wanted) {
        (Operand::Typed(expression, kind), _) if kind == wanted => return Ok(expression),
        (Operand::Typed(expression, Type::Choice(_)), Type::Choice(_)) => return Ok(expression),
        (Operand::Typed(expression, kind), Type::Source) if source_kind(kind).is_some() => {
            return Ok(Expression::AsSource(
                source_kind(kind).expect("checked"),
                expression.into(),
            ));
        }
        (Operand::Typed(copy, Type::Copy), Type::Thing) => return Ok(kind_of(copy)),
        (Operand::Typed(copy, Type::Copy), Type::Source) => {
            return Ok(Expression::AsSource(SourceKind::Thing, kind_of(copy).into()));
        }
        (Operand::Typed(set, Type::Set(Type::Choice(_))), Type::Set(Type::Choice(_))) => {
            return Ok(set);
        }
        (Operand::Typed(pile, Type::Pile), Type::Set(Type::Copy)) => {
            let seen = pile_is_seen(cursor, scope, &pile, &cursor.place(parsed.span));
            return Ok(gathered(Set::Copies(Holder::Pile(pile), seen)));
        }
        (Operand::List(members), Type::Set(&member)) => {
            let members = members.into_iter().map(|it| typed(cursor, scope, it, member));
            return Ok(gathered(list(cursor, members.collect::<Result<_, _>>()?, member)));
        }
        (Operand::Name(name), Type::Set(&member))
            if let Some((set, found)) = members_named(scenario, &name.text, Some(member))
                && found == member =>
        {
            return Ok(gathered(set));
        }
        (Operand::Either(either), _) => {
            let (condition, [yes, no]) = *either;
            let side = |side| typed(cursor, scope, side, wanted);
            return Ok(Expression::If(Box::new([condition, side(yes)?, side(no)?])));
        }
        (Operand::Name(name), _) if is_name && !matches!(wanted, Type::Copy | Type::Pile) => {
            return named(cursor, scope, &name, wanted);
        }
        (Operand::Name(name), _) if natural.is_none() => {
            return Err(unknown_word(scenario, scope, &name));
        }
        (Operand::None, Type::Choice(_)) => {}
        (Operand::None, _) if is_name => return Ok(Expression::Constant(NONE)),
        _ => {}
    }
    let found = natural.map_or("nothing".into(), describe);
    let cause = format!("`{}` is {found}, and {} is needed here", brief(text), describe(wanted));
    let fix = match wanted {
        Type::Player if scenario.names.players.exactly(text).is_some() => {
            format!("the player has the name of something else, so put theirs in quotes, as `'{text}'`")
        }
        Type::Set(_) => "write a list like `[a, b]`, or find the members with `those(p in SET where …)`".to_owned(),
        _ if matches!(natural, Some(Type::Set(_) | Type::Pile)) => {
            "name one member with an index like `[1]`, or take `count`, `sum`, `mean`, `min` or `max`".to_owned()
        }
        Type::Copy => "name one copy, like `this`, `hand[1]` or a member of `self.things`".to_owned(),
        Type::Pile => "name a pile that `[piles]` defines".to_owned(),
        Type::Flag => "make a comparison, like `Alice.health > 0`".to_owned(),
        Type::Number if natural == Some(Type::Flag) => {
            "to count it as 1 or 0, write `if(CONDITION, 1, 0)`".to_owned()
        }
        Type::Number => "use a number or a numeric field, like `Alice.health`".to_owned(),
        Type::Choice(list) => format!("use one of `{}`", choices(scenario, list).join("`, `")),
        Type::Player if natural == Some(Type::Copy) => {
            "name its `holder`; a copy has stats and no statuses, so to time one keep a `period` in a stat with `of = \"talisman\"`".to_owned()
        }
        _ => "use a name of that kind, a field that holds one, or `none`".to_owned(),
    };
    Err(Problem::at(&cursor.place(parsed.span), cause).fix(fix))
}

/// A list of `members` of one type. If all are constants, it is kept with the rules.
fn list(cursor: &Cursor<'_>, members: Vec<Expression>, kind: Type) -> Set {
    let is_nested = matches!(kind, Type::Set(_));
    let constant = |member: &Expression| match member {
        Expression::Constant(value) if !is_nested && !value.is_nan() => Some(*value),
        Expression::Gather(set) if let Set::Constant(start) = **set => Some(start.into()),
        _ => None,
    };
    match cursor.reader.lists.zip(members.iter().map(constant).collect::<Option<Vec<_>>>()) {
        Some((lists, values)) => Set::Constant(lists.borrow_mut().add(&values, is_nested)),
        None => Set::List(members),
    }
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
    let stat = scenario
        .names
        .stats
        .find(&word.text)
        .map(|(ids, _)| ("stat", scenario.stats[ids.start as usize].owner));
    let pile = || {
        scenario
            .names
            .piles
            .find(&word.text)
            .map(|(ids, _)| ("pile", scenario.piles[ids.start as usize].owner))
    };
    let declared = stat.or_else(pile);
    let is_field = word.keyword::<Field>().is_some()
        || word.is("won")
        || matches!(declared, Some((_, Owner::Player)));
    let problem = |cause: String, fix: String| Some(Problem::at(&word.place, cause).fix(fix));
    let (text, moment) = (&word.text, &scope.moment);
    let here = if moment.is_empty() { scope.home.describe().into() } else { format!("`{moment}`") };
    if let Some((what, Owner::Room)) = declared {
        let example = if scope.has_self() { "room" } else { "Alice.room" };
        problem(
            format!("`{text}` is a {what} of rooms"),
            format!("say which, like `{example}.{text}`"),
        )
    } else if let Some((_, Owner::Talisman)) = declared {
        problem(
            format!("`{text}` is a stat of Talismans"),
            format!("say of which copy, like `this.{text}`"),
        )
    } else if is_field && !scope.has_self() {
        let fix = format!("in {here} a field needs its player, like `Alice.{text}`");
        problem(format!("whose `{text}`?"), fix)
    } else if word.is("self") {
        let fix = "name a player, or go through them with `for each p in everyone: …`";
        problem(format!("there is no `self` in {here}"), fix.to_owned())
    } else {
        let (_, homes) = GIVEN_NAMES.iter().find(|(name, _)| word.is(name))?;
        match scope.callees.last() {
            Some(callee) => problem(
                format!("there is no `{text}` in `{callee}`"),
                "a formula or a procedure sees no name of its caller: pass it as an argument"
                    .to_owned(),
            ),
            None => {
                problem(format!("there is no `{text}` in {here}"), format!("it comes with {homes}"))
            }
        }
    }
}

/// The error for a word that stands where a number or a flag should.
pub(super) fn unknown_word(scenario: &Scenario, scope: &Scope, word: &Word) -> Problem {
    misplaced_word(scenario, scope, word).unwrap_or_else(|| {
        let fields = Field::words().filter(|_| scope.has_self());
        let own = scope.local_names().chain(scenario.names.stats.defined());
        let own =
            own.chain(scenario.names.formulas.defined()).chain(scenario.names.piles.defined());
        word.unknown("word", own.chain(fields).chain(["period", "true", "false"]))
    })
}

pub(super) fn describe(kind: Type) -> String {
    let words = |kind| match kind {
        Type::Number => ["a number", "numbers"],
        Type::Flag => ["true or false", "values that are true or false"],
        Type::Player => ["a player", "players"],
        Type::Room => ["a room", "rooms"],
        Type::Ordinance => ["an Ordinance", "Ordinances"],
        Type::Thing => ["an Ability, a Talisman or a status", "kinds of thing"],
        Type::Choice(_) => ["a choice", "choices"],
        Type::Source => ["a host or an Ordinance", "hosts and Ordinances"],
        Type::Copy => ["a copy", "copies"],
        Type::Pile => ["a pile", "piles"],
        Type::Set(_) => ["a set", "sets"],
    };
    match kind {
        Type::Set(&member) => format!("a set of {}", words(member)[1]),
        _ => words(kind)[0].to_owned(),
    }
}
