//! Sets, and the functions that go through their members (L3, M3).

use super::words::read;
use super::{Parser, Read, fold};
use crate::syntax::cursor::Word;
use crate::syntax::format2;
use crate::syntax::scope::Home;
use crate::syntax::size::bound;
use crate::syntax::types::{self, Operand, Parsed, common_type, describe};
use crate::{
    Expression, Field, Members, Operator, Problem, Property, Search, Set, Slot, Summary, ThingKind,
    Type,
};

const SETS: [&str; 7] =
    ["everyone", "here", "rooms", "exits", "talismans", "abilities", "statuses"];

fn draws(part: &Expression) -> bool {
    let rolls = |set: &Set| {
        let mut set = set;
        loop {
            match set {
                Set::Those(those) => set = &those.0.set,
                Set::Call(call) => set = &call.1,
                _ => return matches!(set, Set::Faces(_)),
            }
        }
    };
    match part {
        Expression::Roll(_) | Expression::Chance(..) => true,
        Expression::Search(search) => {
            matches!(search.summary, Summary::Random(_)) || rolls(&search.members.set)
        }
        Expression::Gather(set) => rolls(set),
        Expression::Member(member) => rolls(&member.0),
        _ => false,
    }
}

/// A set's value as a source of members. They are not kept, unless finding them takes luck.
fn streamed(value: Expression) -> Set {
    match value {
        Expression::Gather(ref set)
            if matches!(**set, Set::Those(_) | Set::List(_)) && value.any(&draws) =>
        {
            Set::Gathered(value)
        }
        Expression::Gather(set) => *set,
        Expression::Call(call) => match streamed(call.1) {
            Set::Gathered(value) => Set::Gathered(Expression::Call(Box::new((call.0, value)))),
            set => Set::Call(Box::new((call.0, set))),
        },
        value => Set::Gathered(value),
    }
}

pub(in crate::syntax) fn gathered(set: Set) -> Expression {
    Expression::Gather(Box::new(set))
}

impl Parser<'_, '_> {
    /// A value for which sets may be gathered, and then dropped.
    pub fn briefly(value: Expression, kind: Type) -> Expression {
        let gathers = |part: &Expression| matches!(part, Expression::Gather(_));
        if matches!(kind, Type::Set(_)) || !value.any(&gathers) {
            value
        } else {
            Expression::Brief(value.into())
        }
    }

    /// The same, and in a policy it is worked out once if it is the same for everyone. Its own
    /// names are those from the slot `first` on.
    fn summed_up(&mut self, value: Expression, kind: Type, first: Slot) -> Expression {
        let value = Self::briefly(value, kind);
        let is_personal = |part: &Expression| match part {
            Expression::Named(slot) => *slot < first,
            _ => matches!(part, Expression::Own | Expression::ReadOwn(_) | Expression::Chance(..)),
        };
        if self.scope.home != Home::Policy
            || matches!(kind, Type::Set(_))
            || value.any(&is_personal)
        {
            return value;
        }
        let figure = self.scope.formula(value);
        self.scope.figures.add(figure)
    }

    /// Reads on from the `[` of a list.
    pub(super) fn list(&mut self, start: usize) -> Read<Parsed> {
        let mut members = Vec::new();
        while !self.cursor.eat("]") {
            members.push(self.whole()?);
            if !self.cursor.eat(",") && !self.cursor.sees(&["]"]) {
                return Err(self.cursor.expected("`,` or `]`"));
            }
        }
        let height = 1 + members.iter().map(|member| member.height).max().unwrap_or(0);
        Ok(Parsed { operand: Operand::List(members), span: start..self.cursor.at, height })
    }

    /// The set that a word of the language stands for.
    pub(super) fn set_word(&self, word: &Word) -> Read<Option<(Set, Type)>> {
        let scenario = self.cursor.scenario;
        let things = |kind| (Set::Things(scenario.things_of(kind)), Type::Thing);
        let own_room = || {
            let own = self.scope.frame.own.clone().ok_or_else(|| {
                let cause = format!("`{}` needs a `self`, and there is none here", word.text);
                Problem::at(&word.place, cause)
                    .fix("say whose room, like `Alice.room.players` or `Hall.exits`")
            });
            own.map(|own| read(own, Property::Field(Field::Room)))
        };
        let Some(set) = SETS.into_iter().find(|set| word.is(set)) else { return Ok(None) };
        Ok(Some(match set {
            "everyone" => (Set::Everyone, Type::Player),
            "here" => (Set::Players(own_room()?), Type::Player),
            "rooms" => (Set::Rooms(0..scenario.names.rooms.count()), Type::Room),
            "exits" => (Set::Exits(own_room()?), Type::Room),
            "talismans" => things(ThingKind::Talisman),
            "abilities" => things(ThingKind::Ability),
            _ => things(ThingKind::Status),
        }))
    }

    /// Reads a word of the language, a player, a room or a group as a set, if `fits` what follows it.
    /// Where only a set can stand, these win over any other meaning that is no set.
    fn named_set(&mut self, fits: impl Fn(&str) -> bool) -> Read<Option<(Set, Type)>> {
        let mut ahead = self.cursor.clone();
        let Some(word) =
            ahead.name("").ok().filter(|word| fits(ahead.rest()) && !self.may_be_a_set(word))
        else {
            return Ok(None);
        };
        let is_name =
            !self.scope.words_win() && ahead.scenario.names.players.find(&word.text).is_some();
        let of_language = if is_name { None } else { self.set_word(&word)? };
        let found = of_language.or_else(|| types::members_named(ahead.scenario, &word.text, None));
        if found.is_some() {
            *self.cursor = ahead;
        }
        Ok(found)
    }

    /// Reads a set, and gives the type of its members.
    pub fn set(&mut self) -> Read<(Set, Type)> {
        if let Some(named) = self.named_set(|after| !after.starts_with(['.', '[', '(']))? {
            return Ok(named);
        }
        let parsed = self.nested(Self::range)?;
        self.as_set(parsed, None)
    }

    /// What has been read, as a set. A list of bare names takes the type that is `likely`.
    pub fn as_set(&self, parsed: Parsed, likely: Option<Type>) -> Read<(Set, Type)> {
        let scenario = self.cursor.scenario;
        let member = match (&parsed.operand, parsed.natural_type(scenario)) {
            (Operand::Name(word), _) => {
                return types::members_named(scenario, &word.text, likely).ok_or_else(|| {
                    types::misplaced_word(scenario, self.scope, word).unwrap_or_else(|| {
                        let names = &scenario.names;
                        let known = SETS
                            .into_iter()
                            .chain(names.piles.defined())
                            .chain(names.formulas.defined());
                        word.unknown("player or set", known.chain(names.players.defined()))
                    })
                });
            }
            (Operand::List(_), _) if parsed.stated_type().is_none() && likely.is_some() => {
                likely.expect("it is there")
            }
            (_, Some(Type::Set(member))) => *member,
            (_, Some(Type::Pile)) => Type::Copy,
            (_, found) => {
                let text = crate::problem::brief(self.cursor.slice(parsed.span.clone()));
                let cause = format!(
                    "`{text}` is {}, and a set is needed here",
                    found.map_or("nothing".into(), describe)
                );
                return Err(Problem::at(&self.cursor.place(parsed.span), cause)
                    .fix("use a set, like `everyone`, `1..6`, `[2, 3]` or `those(p in here where p.alive)`"));
            }
        };
        Ok((streamed(self.typed(parsed, Type::set_of(member))?), member))
    }

    /// Gives each member of a set a `name`, which stays bound until the caller closes its scope.
    pub(super) fn each_of(&mut self, set: Set, name: &str, kind: Type) -> Members {
        let size = self.size_of_members(&set);
        Members {
            set,
            slot: self.scope.bind(name, Some(kind), size),
            filter: None,
            bound: bound(kind, size),
            are_names: kind.is_name(),
        }
    }

    fn unnamed(&mut self, set: Set, kind: Type) -> Members {
        let mark = self.scope.open();
        let members = self.each_of(set, "", kind);
        self.scope.close(mark);
        members
    }

    pub(super) fn sees_members(&self) -> bool {
        let mut ahead = self.cursor.clone();
        ahead.name("").is_ok() && ahead.eat("in")
    }

    /// `p in SET where C`. The name stays bound until the caller closes its scope.
    pub fn members(&mut self) -> Read<(Members, Type)> {
        let name = self.cursor.name("a name for each member, like `p`,")?;
        self.cursor.require("in")?;
        let (set, kind) = self.set()?;
        let mut members = self.each_of(set, &name.text, kind);
        members.filter =
            self.cursor.eat("where").then(|| self.expression(Type::Flag)).transpose()?;
        Ok((self.as_meant(members), kind))
    }

    fn as_meant(&self, members: Members) -> Members {
        if self.cursor.is_of_format_2() { format2::members(members) } else { members }
    }

    /// What stands between the parentheses of `those`.
    pub(super) fn those(&mut self, start: usize) -> Read<Parsed> {
        let mark = self.scope.open();
        let read = self.members().and_then(|(members, member)| {
            let (value, kind) = self.cursor.eat("of").then(|| self.any()).transpose()?.unzip();
            Ok((Set::Those(Box::new((members, value))), kind.unwrap_or(member)))
        });
        self.scope.close(mark);
        read.map(|(set, kind)| self.leaf(gathered(set), Type::set_of(kind), start))
    }

    /// A `field` of each member of a set.
    pub(super) fn field_of_each(
        &mut self,
        whose: Parsed,
        field: &Word,
        likely: Option<Type>,
    ) -> Read<(Expression, Type)> {
        let span = whose.span.clone();
        let (set, member) = self.as_set(whose, likely)?;
        let members = self.unnamed(set, member);
        let each = Parsed {
            operand: Operand::Typed(Expression::Named(members.slot), member),
            span,
            height: 0,
        };
        let (value, kind) = self.nested(|parser| parser.field_of(each, field))?;
        Ok((gathered(Set::Those(Box::new((members, Some(value))))), Type::set_of(kind)))
    }

    /// Reads on from the `[` of `SET[i]`.
    pub(super) fn member_of(&mut self, set: Parsed) -> Read<(Expression, Type)> {
        let (set, kind) = self.as_set(set, None)?;
        let start = self.cursor.start();
        let index = self.nested(|parser| parser.amount(1))?;
        if matches!(index, Expression::Constant(index) if index < 1.0) {
            let place = self.cursor.place(start..self.cursor.at);
            self.cursor.warn(
                Problem::at(&place, "this member never has a value")
                    .fix("the first member is `[1]`"),
            );
        }
        self.cursor.require("]")?;
        let bound = bound(kind, self.size_of_members(&set));
        Ok((Self::briefly(Expression::Member(Box::new((set, index, bound))), kind), kind))
    }

    /// Reads on from the `in` of `X in SET`. The names in `sought` begin at the slot `first`.
    pub(super) fn contains(&mut self, sought: Parsed, first: Slot) -> Read<Expression> {
        let start = self.cursor.start();
        let (set, member) = match self.named_set(|after| !after.starts_with(['.', '[', '(']))? {
            Some(named) => named,
            None => {
                let parsed = self.nested(Self::range)?;
                let likely = sought
                    .stated_type()
                    .map(|kind| if kind == Type::Copy { Type::Thing } else { kind });
                self.as_set(parsed, likely)?
            }
        };
        let mut members = self.unnamed(set, member);
        let each = self.leaf(Expression::Named(members.slot), member, start);
        let kind = self.comparable(common_type(self.cursor.scenario, [&each, &sought]), start)?;
        let (mut sought, mut bindings) = (self.typed(sought, kind)?, Vec::new());
        if !sought.parts().is_empty() {
            let slot = self.scope.new_slot(self.size(&sought));
            bindings.push((slot, std::mem::replace(&mut sought, Expression::Named(slot))));
        }
        members.filter = Some(fold(Operator::Equal, self.typed(each, kind)?, sought));
        let search = Search { members, summary: Summary::Any, value: Expression::Constant(1.0) };
        let mut found = Expression::Search(Box::new(search));
        if !bindings.is_empty() {
            found = Expression::Call(Box::new((bindings, found)));
        }
        Ok(self.summed_up(found, Type::Flag, first))
    }

    /// `count`, `any`, `sum`, `mean`, `min`, `max`, `best` or `random`, over the members of a set.
    /// That may have been read already, from the slot that comes with it.
    pub(super) fn search(
        &mut self,
        name: &str,
        function: &Word,
        set: Option<(Parsed, Slot)>,
        start: usize,
    ) -> Read<Parsed> {
        let summary = match name {
            "mean" => Summary::Mean,
            "min" => Summary::Min,
            "max" => Summary::Max,
            "best" => Summary::Best,
            "any" => Summary::Any,
            "random" if matches!(self.scope.home, Home::Steps | Home::Timing) => {
                Summary::Random(self.scope.next_draw())
            }
            "random" => {
                let cause = format!("{} cannot draw a lot", self.scope.home.describe());
                return Err(Problem::at(&function.place, cause)
                    .fix("draw in a step, keep the result in a stat, and read that"));
            }
            _ => Summary::Sum,
        };
        let (mark, first) =
            (self.scope.open(), set.as_ref().map_or(self.scope.slots(), |set| set.1));
        let searched = match set {
            Some((set, _)) => self.whole_set(name, set),
            None => self.members_and_value(name),
        };
        self.scope.close(mark);
        let (mut members, member, value) = searched?;
        // Everyone sees how many copies a pile has (M11.1).
        if let (Set::Copies(_, seen), None, "count" | "any") =
            (&mut members.set, &members.filter, name)
        {
            self.forget_warning_of(&seen.take());
        }
        let kind = match summary {
            Summary::Best | Summary::Random(_) => member,
            Summary::Any => Type::Flag,
            _ => Type::Number,
        };
        let search = Expression::Search(Box::new(Search { members, summary, value }));
        let search = self.summed_up(search, kind, first);
        Ok(self.leaf(search, kind, start))
    }

    fn members_and_value(&mut self, function: &str) -> Read<(Members, Type, Expression)> {
        let takes_no_value = matches!(function, "count" | "any" | "random");
        if self.sees_members() || function == "best" {
            let (members, kind) = self.members()?;
            let value = match takes_no_value {
                true => Expression::Constant(1.0),
                false if function != "best" && self.cursor.sees(&[")"]) && kind == Type::Number => {
                    Expression::Named(members.slot)
                }
                false => {
                    self.cursor.require(if function == "best" { "by" } else { "of" })?;
                    self.score()?
                }
            };
            return Ok((members, kind, value));
        }
        // One player or room counts as a group in `sum(Alice.health)`.
        let (before, mark) = (self.cursor.clone(), self.scope.open());
        if !takes_no_value
            && let Some((set, kind)) = self.named_set(|after| after.starts_with('.'))?
        {
            let members = self.each_of(set, "", kind);
            let field =
                self.fields_of(self.leaf(Expression::Named(members.slot), kind, before.start()))?;
            if !matches!(field.stated_type(), Some(Type::Set(_) | Type::Pile)) {
                return Ok((self.as_meant(members), kind, self.countable(field)?));
            }
            *self.cursor = before;
            self.scope.close(mark);
        }
        let set = self.whole()?;
        self.whole_set(function, set)
    }

    /// The members and the value of a search like `sum(SET)`.
    fn whole_set(&mut self, function: &str, set: Parsed) -> Read<(Members, Type, Expression)> {
        let span = set.span.clone();
        let (set, kind) = self.as_set(set, None)?;
        let is_counted = matches!(function, "count" | "any" | "random");
        if !is_counted && !matches!(kind, Type::Number | Type::Flag) {
            let text = crate::problem::brief(self.cursor.slice(span.clone()));
            let cause = format!("`{text}` is {}, not of numbers", describe(Type::set_of(kind)));
            return Err(Problem::at(&self.cursor.place(span), cause).fix(format!(
                "say what to take of each, like `{function}(p in everyone of p.health)`"
            )));
        }
        let (mut members, value) = match set {
            Set::Those(those) if those.1.is_none() || !is_counted => *those,
            set => (self.unnamed(set, kind), None),
        };
        let each = Expression::Named(members.slot);
        if function == "any" && kind == Type::Flag {
            members.filter = members
                .filter
                .into_iter()
                .chain([each.clone()])
                .reduce(|a, b| fold(Operator::And, a, b));
        }
        Ok((
            members,
            kind,
            if is_counted { Expression::Constant(1.0) } else { value.unwrap_or(each) },
        ))
    }
}
