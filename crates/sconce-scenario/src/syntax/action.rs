//! The actions that scripts and policies share.

use std::ops::RangeInclusive;

use sconce_rules::{OrdinanceId, ProposalId, ThingId, grouped, keywords, limits};

use super::cursor::{Cursor, Word};
use crate::{Action, Problem, Procedure, parse_count};

keywords! {
    pub(super) enum Verb {
        Attack = "attack",
        StandDown = "stand-down",
        Move = "move",
        Use = "use",
        Perform = "perform",
        Stop = "stop",
        Sleep = "sleep",
        Wake = "wake",
        LevelUp = "level-up",
        Create = "create",
        Spend = "spend",
        Buy = "buy",
        Vote = "vote",
    }
}

keywords! {
    enum Side {
        For = "for",
        Against = "against",
    }
}

type Reader<T> = fn(&mut Cursor<'_>) -> Result<T, Problem>;

/// Reads what follows `verb`, with the caller's ways to read a target and a room.
pub(super) fn action<T, R>(
    verb: Verb,
    cursor: &mut Cursor<'_>,
    target: Reader<T>,
    room: Reader<R>,
) -> Result<Action<T, R>, Problem> {
    let scenario = cursor.scenario;
    Ok(match verb {
        Verb::Attack => Action::Attack(target(cursor)?),
        Verb::StandDown => Action::StandDown,
        Verb::Move => Action::Move(room(cursor)?),
        Verb::Use => {
            let (name, talisman) = thing(cursor, false)?;
            let procedure =
                scenario.thing(talisman).talisman.as_ref().map(|talisman| &talisman.procedure);
            Action::Use(talisman, on(cursor, &name, procedure, target)?)
        }
        Verb::Perform => {
            let name = cursor.word("an Ordinance")?;
            let ordinance = OrdinanceId(name.among(&scenario.names.ordinances)?);
            let procedure = &scenario.ordinances[ordinance.index()].procedure;
            Action::Perform(ordinance, on(cursor, &name, Some(procedure), target)?)
        }
        Verb::Stop => Action::Stop,
        Verb::Sleep => Action::Sleep,
        Verb::Wake => Action::Wake(target(cursor)?),
        Verb::LevelUp => Action::LevelUp,
        Verb::Create => Action::Create(thing(cursor, true)?.1),
        Verb::Spend => {
            Action::Spend(count(cursor, "number of macks", 0..=limits::WEALTH as u64)? as i64)
        }
        Verb::Buy => Action::Buy(thing(cursor, false)?.1),
        Verb::Vote => {
            let proposal = ProposalId(cursor.word("a proposal")?.among(&scenario.names.proposals)?);
            Action::Vote(proposal, cursor.keyword::<Side>("vote")? == Side::For)
        }
    })
}

fn thing(cursor: &mut Cursor<'_>, is_ability: bool) -> Result<(Word, ThingId), Problem> {
    let name = cursor.word(if is_ability { "an Ability" } else { "a Talisman" })?;
    let thing = cursor.scenario.find_thing(&name.text, &name.place, is_ability)?;
    Ok((name, thing))
}

/// Reads `on TARGET`, which must be there exactly when there are effects for a target.
fn on<T>(
    cursor: &mut Cursor<'_>,
    name: &Word,
    procedure: Option<&Procedure>,
    target: Reader<T>,
) -> Result<Option<T>, Problem> {
    let needs_target = procedure.is_some_and(|procedure| procedure.target.is_some());
    let (cause, fix) = match (needs_target, cursor.eat("on")) {
        (true, true) => return target(cursor).map(Some),
        (false, false) => return Ok(None),
        (true, false) => ("needs a target", "add `on` and a player"),
        (false, true) => {
            ("has no effects for a target", "remove `on`, or give it a `target` table")
        }
    };
    Err(Problem::at(&name.place, format!("`{}` {cause}", name.text)).fix(fix))
}

pub(super) fn count(
    cursor: &mut Cursor<'_>,
    what: &str,
    allowed: RangeInclusive<u64>,
) -> Result<u64, Problem> {
    let word = cursor.word(&format!("a {what}"))?;
    parse_count(&word.text).filter(|count| allowed.contains(count)).ok_or_else(|| {
        let (least, limit) = (allowed.start(), grouped(allowed.end()));
        Problem::at(&word.place, format!("`{}` cannot be a {what}", word.text))
            .fix(format!("give a whole number from {least} up to the limit of {limit}"))
    })
}
