//! Policies that are tables, and the two that are built in.

use sconce_rules::{Keyword, PolicyId};

use crate::keys::{MindKeys, Named, PolicyKeys};
use crate::place::Text;
use crate::syntax::{Home, Reader, Scope};
use crate::{Ban, Mind, Place, Problem, Problems, Source, Type, Verb};

/// Adds `random` and `search`, unless the file has policies of those names.
pub(super) fn with_built_in(mut policies: Named<PolicyKeys>) -> Named<PolicyKeys> {
    for (name, playouts) in Mind::BUILT_IN {
        if !policies.0.iter().any(|(own, _)| own.text.eq_ignore_ascii_case(name)) {
            let keys = MindKeys {
                search: Some(crate::keys::Stepped(playouts.into())),
                ..MindKeys::default()
            };
            let name =
                Text { text: name.to_owned(), place: Place::whole(&Source::new("built-in", name)) };
            policies.0.push((name, PolicyKeys::Mind(keys)));
        }
    }
    policies
}

pub(super) fn read(reader: Reader<'_>, keys: &MindKeys, problems: &mut Problems) -> Mind {
    let playout = keys
        .playout
        .as_ref()
        .map(|name| reader.scenario.names.policies.one(&name.text, &name.place));
    let goal = keys
        .goal
        .as_ref()
        .map(|goal| reader.formula(&goal.0, Scope::own(Home::Goal, &[]), Type::Number));
    let never = keys.never.iter().flat_map(|never| &never.0);
    Mind {
        playouts: keys.search.map_or(Mind::USUAL_PLAYOUTS, Into::into),
        goal: goal.and_then(|goal| problems.note(goal)),
        never: never.filter_map(|text| problems.note(ban(reader, text))).collect(),
        playout: playout.and_then(|policy| problems.note(policy)).map(PolicyId),
        is_outside: false,
        horizon: keys.horizon.map(Into::into),
    }
}

/// A verb, or a verb and its thing.
fn ban(reader: Reader<'_>, Text { text, place }: &Text) -> Result<Ban, Problem> {
    let (word, thing) = text.trim().split_once(char::is_whitespace).unwrap_or((text.trim(), ""));
    let verb = Verb::from_word(&word.replace('_', "-"))
        .ok_or_else(|| Problem::unknown(place, "action", word, Verb::words()))?;
    let (names, thing) = (&reader.scenario.names, thing.trim().trim_matches(['\'', '"']));
    let names = match verb {
        _ if thing.is_empty() => return Ok(Ban(verb, None)),
        Verb::Use | Verb::Create | Verb::Buy => &names.things,
        Verb::Perform => &names.ordinances,
        Verb::Vote => &names.proposals,
        _ => {
            return Err(Problem::at(place, format!("`{word}` has no thing to name"))
                .fix(format!("write `{word}` alone, or bar a part of it with a law's `forbid`")));
        }
    };
    names.one(thing, place).map(|thing| Ban(verb, Some(thing)))
}
