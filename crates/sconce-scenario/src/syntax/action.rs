//! The actions that scripts and policies share.

use sconce_rules::{OrdinanceId, ProposalId, ThingId, keywords, limits};

use super::cursor::{Cursor, Word};
use super::number::count;
use super::scope::Given;
use crate::{Action, Problem, ThingKind, Type, Usable, Verb, slot};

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
            let name = cursor.word("a Talisman")?;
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
    let (mut target, mut amount) = (None, None);
    loop {
        if target.is_none() && cursor.eat("on") {
            if procedure.targets.is_none() {
                let fix = "remove `on`, or give it a `target` table or a `reach`";
                return refuse("has no effects for a target", fix);
            }
            target = Some(objects.target(cursor)?);
        } else if amount.is_none() && cursor.eat("with") {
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
pub(super) const DESTINATION: Given = ("destination", slot::DETAIL, Type::Room);

/// The names that an action brings to its `forbid` and its trigger.
pub(crate) fn names_of(verb: Verb) -> &'static [Given] {
    const THING: Given = ("thing", slot::DETAIL, Type::Thing);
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
