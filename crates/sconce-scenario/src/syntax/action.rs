//! The actions that scripts and policies share.

use sconce_rules::{Keyword, OrdinanceId, ProposalId, ThingId, keywords, limits};

use super::arguments::sees_argument;
use super::cursor::{Cursor, Word};
use super::number::count;
use super::scope::Given;
use crate::names::split_index;
use crate::{Action, Parameter, Place, Problem, Setting, ThingKind, Type, Usable, Verb, slot};

keywords! {
    enum Side {
        For = "for",
        Against = "against",
    }
}

/// The parts of an action that a script states outright, and a policy works out.
pub(super) trait Objects {
    type Target: Copy;
    type Room;

    fn target(&mut self, cursor: &mut Cursor<'_>) -> Result<Self::Target, Problem>;
    fn room(&mut self, cursor: &mut Cursor<'_>) -> Result<Self::Room, Problem>;
    fn amount(&mut self, cursor: &mut Cursor<'_>) -> Result<i32, Problem>;
    /// Hears which copy is named, as in `Wand[2]`.
    fn copy(&mut self, copy: u32, place: &Place) -> Result<(), Problem>;
    /// Hears what the action takes, before anything of it is read.
    fn expect(&mut self, parameters: &[Parameter]);
    fn arguments(
        &mut self,
        cursor: &mut Cursor<'_>,
        parameters: &[Parameter],
    ) -> Result<(), Problem>;
}

/// Reads what follows `verb`.
pub(super) fn action<O: Objects>(
    verb: Verb,
    cursor: &mut Cursor<'_>,
    objects: &mut O,
) -> Result<Action<O::Target, O::Room>, Problem> {
    let scenario = cursor.scenario;
    Ok(match verb {
        Verb::Attack => Action::Attack(objects.target(cursor)?),
        Verb::StandDown => Action::StandDown,
        Verb::Move => Action::Move(objects.room(cursor)?),
        Verb::Use => {
            let mut name = cursor.word("a Talisman")?;
            if let Some((kind, copy)) = split_index(&name.text) {
                scenario.find_thing(kind, &name.place, ThingKind::Talisman)?;
                let no_copy = || {
                    Problem::at(&name.place, format!("there is no `{}`", name.text))
                        .fix("copies count from 1")
                };
                objects.copy(
                    copy.parse().ok().filter(|&copy| copy > 0).ok_or_else(no_copy)?,
                    &name.place,
                )?;
                name.text = kind.to_owned();
            }
            let found = scenario.names.things.find(&name.text).map(|(ids, _)| ThingId(ids.start));
            let thing = match found.filter(|&thing| scenario.thing(thing).procedure.is_some()) {
                Some(thing) => thing,
                None => scenario.find_thing(&name.text, &name.place, ThingKind::Talisman)?,
            };
            usage(cursor, &name, Usable::Thing(thing), objects)?
        }
        Verb::Perform => {
            let name = cursor.word("an Ordinance")?;
            let ordinance = OrdinanceId(name.among(&scenario.names.ordinances)?);
            usage(cursor, &name, Usable::Ordinance(ordinance), objects)?
        }
        Verb::Stop => Action::Stop,
        Verb::Sleep => Action::Sleep,
        Verb::Wake => Action::Wake(objects.target(cursor)?),
        Verb::LevelUp => Action::LevelUp,
        Verb::Create => Action::Create(thing(cursor, "an Ability", ThingKind::Ability)?),
        Verb::Spend => {
            Action::Spend(count(cursor, "number of macks", 0..=limits::WEALTH as u64)? as i64)
        }
        Verb::Buy => Action::Buy(thing(cursor, "a Talisman", ThingKind::Talisman)?),
        Verb::Vote => {
            let proposal = ProposalId(cursor.word("a proposal")?.among(&scenario.names.proposals)?);
            Action::Vote(proposal, cursor.keyword::<Side>("vote")? == Side::For)
        }
    })
}

fn thing(cursor: &mut Cursor<'_>, wanted: &str, kind: ThingKind) -> Result<ThingId, Problem> {
    let name = cursor.word(wanted)?;
    cursor.scenario.find_thing(&name.text, &name.place, kind)
}

/// Reads `on TARGET` and `with N`, each of which must be there exactly when the thing takes it.
fn usage<O: Objects>(
    cursor: &mut Cursor<'_>,
    name: &Word,
    usable: Usable,
    objects: &mut O,
) -> Result<Action<O::Target, O::Room>, Problem> {
    let procedure = cursor.scenario.procedure(usable);
    let refuse = |cause: &str, fix: &str| {
        Err(Problem::at(&name.place, format!("`{}` {cause}", name.text)).fix(fix))
    };
    let (mut target, mut amount, mut has_arguments) = (None, None, false);
    objects.expect(&procedure.takes);
    loop {
        let mut ahead = cursor.clone();
        if !has_arguments
            && (ahead.eat("with") || (amount.is_some() && ahead.eat(",")))
            && sees_argument(&ahead)
        {
            if procedure.takes.is_empty() {
                return refuse(
                    "takes no arguments",
                    "remove `with`, or give it `takes = { NAME = \"SET\" }`",
                );
            }
            (*cursor, has_arguments) = (ahead, true);
            objects.arguments(cursor, &procedure.takes)?;
        } else if target.is_none() && cursor.eat("on") {
            if procedure.targets.is_none() {
                let fix = "remove `on`, or give it a `target` table or a `reach`";
                return refuse("has no effects for a target", fix);
            }
            target = Some(objects.target(cursor)?);
        } else if amount.is_none() && cursor.eat("with") {
            if let (None, Some(first)) = (&procedure.amount, procedure.takes.first()) {
                return refuse(
                    "takes no amount",
                    &format!("name the argument, like `with {} = …`", first.name),
                );
            }
            if procedure.amount.is_none() {
                return refuse(
                    "takes no amount",
                    "remove `with`, or give it `amount = [LOW, HIGH]`",
                );
            }
            amount = Some(objects.amount(cursor)?);
        } else if procedure.targets.is_some() && target.is_none() {
            return refuse("needs a target", "add `on` and a player");
        } else if procedure.amount.is_some() && amount.is_none() {
            return refuse("needs an amount", "add `with` and a whole number");
        } else {
            return Ok(Action::Use(usable, target, amount));
        }
    }
}

pub(crate) const TARGET: Given = ("target", slot::OTHER, Type::Player);
pub(crate) const AMOUNT: Given = ("amount", slot::AMOUNT, Type::Number);
pub(super) const THING: Given = ("thing", slot::DETAIL, Type::Thing);
pub(super) const DESTINATION: Given = ("destination", slot::DETAIL, Type::Room);

/// Warns of an action that the setting `actions` leaves out, whichever proposals pass.
pub(super) fn warn_if_missing(cursor: &Cursor<'_>, verb: Verb, place: &Place) {
    if !cursor.scenario.can_have(Setting::Actions, |settings| verb.exists_under(settings)) {
        let cause = format!("this game has no action `{}`", verb.word());
        cursor
            .warn(Problem::at(place, cause).fix("add it to `rules.actions`, or remove this line"));
    }
}

/// The names that an action brings to its `forbid` and its trigger.
pub(crate) fn names_of(verb: Verb) -> &'static [Given] {
    match verb {
        Verb::Attack | Verb::Wake => &[TARGET],
        Verb::Move => &[DESTINATION],
        Verb::Use => &[TARGET, AMOUNT, THING],
        Verb::Perform => &[TARGET, AMOUNT, ("thing", slot::DETAIL, Type::Ordinance)],
        Verb::Create | Verb::Buy => &[THING],
        Verb::Spend => &[AMOUNT],
        Verb::StandDown | Verb::Stop | Verb::Sleep | Verb::LevelUp | Verb::Vote => &[],
    }
}
