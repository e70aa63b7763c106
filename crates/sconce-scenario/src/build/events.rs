//! The events that rules can be filed under, and the names and powers that each brings (L6, L7, M9).

use sconce_rules::{Keyword, StatId};

use crate::keys::{REPLACEMENTS, TRIGGERS, verb_key};
use crate::names::fold;
use crate::place::Text;
use crate::syntax::{AMOUNT, Given, Powers, names_of};
use crate::{Gauge, Hook, Host, Owner, Problem, Scenario, ThingKind, Type, Verb, Watched, slot};

pub(super) const ATTACKING: Given = ("attacking", slot::FLAG, Type::Flag);
pub(super) const OPENING: Given = ("opening", slot::DETAIL, Type::Flag);

pub(super) fn verb(key: &str) -> Option<Verb> {
    Verb::from_word(&key.replace('_', "-"))
}

pub(super) fn trigger(scenario: &Scenario, host: Host, event: &Text) -> Result<Hook, Problem> {
    const HOOKS: [Hook; TRIGGERS.len()] = [
        Hook::Start,
        Hook::Attacked,
        Hook::DealDamage,
        Hook::TakeDamage,
        Hook::Die,
        Hook::Kill,
        Hook::Enter,
        Hook::Respawn,
        Hook::FallAsleep,
        Hook::Awaken,
        Hook::Gain,
        Hook::Lose,
        Hook::PeriodEnd,
        Hook::Expire,
        Hook::PeriodStart,
        Hook::TurnStart,
        Hook::TurnEnd,
        Hook::FightEnd,
    ];
    let name = fold(&event.text);
    let is_timed = matches!(host, Host::Thing(id) if scenario.thing(id).kind == ThingKind::Status);
    match (name.split_once('.'), TRIGGERS.iter().position(|known| *known == name), verb(&name)) {
        (Some(("change", field)), ..) => watched(scenario, field, event, true).map(Hook::Change),
        (_, Some(at), _) if HOOKS[at] == Hook::Expire && !is_timed => {
            Err(Problem::at(&event.place, "only a status can expire")
                .fix("put this in a status that has `lasts`"))
        }
        (_, Some(at), _) => Ok(HOOKS[at]),
        (.., Some(verb)) => Ok(Hook::Action(verb)),
        _ => {
            let verbs: Vec<_> = Verb::ALL.iter().map(|&verb| verb_key(verb)).collect();
            let known =
                TRIGGERS.into_iter().chain(["change.health"]).chain(verbs.iter().map(|v| &**v));
            let problem = Problem::unknown(&event.place, "event", &event.text, known);
            Err(
                match REPLACEMENTS.contains(&&*name)
                    || name.starts_with("gain.")
                    || name.starts_with("lose.")
                {
                    true => problem.fix(format!(
                        "write `would.{name}`; or, to act afterwards, `on.change.FIELD`"
                    )),
                    false if name == "fight_start" => {
                        problem.fix("a fight begins with `on.attack` and `on.attacked`")
                    }
                    false => problem,
                },
            )
        }
    }
}

pub(super) fn replacement(scenario: &Scenario, event: &Text) -> Result<Hook, Problem> {
    const HEALTH: Watched = Watched::Gauge(Gauge::Health);
    const HOOKS: [Hook; REPLACEMENTS.len()] = [
        Hook::WouldRoll,
        Hook::WouldDealDamage,
        Hook::WouldTakeDamage,
        Hook::WouldGain(HEALTH),
        Hook::WouldLose(HEALTH),
        Hook::WouldDie,
    ];
    let name = fold(&event.text);
    match (name.split_once('.'), REPLACEMENTS.iter().position(|known| *known == name)) {
        (Some(("gain", field)), _) => watched(scenario, field, event, false).map(Hook::WouldGain),
        (Some(("lose", field)), _) => watched(scenario, field, event, false).map(Hook::WouldLose),
        (_, Some(at)) => Ok(HOOKS[at]),
        _ => {
            let known = REPLACEMENTS.into_iter().chain(["gain.FIELD", "lose.FIELD"]);
            let problem = Problem::unknown(&event.place, "event to replace:", &event.text, known);
            Err(match verb(&name) {
                Some(_) => problem.fix(format!(
                    "to bar an action write `forbid.{name}`, and to act on one `on.{name}`"
                )),
                None if TRIGGERS.contains(&&*name) => problem.fix(format!(
                    "this cannot be replaced: act afterwards with `on.{name}`, or `forbid` the action"
                )),
                None => problem,
            })
        }
    }
}

/// The FIELD of `change.FIELD`, or else of `gain.FIELD` or `lose.FIELD`, which must be a number.
fn watched(
    scenario: &Scenario,
    field: &str,
    event: &Text,
    is_change: bool,
) -> Result<Watched, Problem> {
    let fits = |id: &StatId| {
        let stat = scenario.stat(*id);
        stat.owner == Owner::Player
            && stat.per.is_none()
            && (is_change || stat.kind == Type::Number)
    };
    let stat = scenario.names.stats.exactly(field).map(StatId).filter(fits).map(Watched::Stat);
    let level = (is_change && field == "level").then_some(Watched::Level);
    Gauge::from_word(field).map(Watched::Gauge).or(level).or(stat).ok_or_else(|| {
        let stats =
            (0..).map(StatId).zip(scenario.names.stats.defined()).filter(|(id, _)| fits(id));
        let known =
            Gauge::words().chain(is_change.then_some("level")).chain(stats.map(|stat| stat.1));
        Problem::unknown(&event.place, "field of a player to watch:", field, known)
    })
}

/// The names that an event brings to its steps (L6, L7).
pub(super) fn names_at(scenario: &Scenario, hook: Hook) -> Vec<Given> {
    let other = |name| (name, slot::OTHER, Type::Player);
    let damage = |name| {
        let (exchange, source) =
            (("exchange", slot::FLAG, Type::Flag), ("source", slot::DETAIL, Type::Source));
        vec![other(name), AMOUNT, exchange, source]
    };
    match hook {
        Hook::Action(verb) => names_of(verb).to_vec(),
        Hook::Attacked => vec![other("attacker")],
        Hook::DealDamage | Hook::WouldDealDamage => damage("victim"),
        Hook::TakeDamage | Hook::WouldTakeDamage => damage("dealer"),
        Hook::Die | Hook::WouldDie => vec![other("killer")],
        Hook::FightEnd => vec![other("opponent")],
        Hook::Kill => vec![other("victim")],
        Hook::Enter => vec![("origin", slot::DETAIL, Type::Room)],
        Hook::Gain | Hook::Lose => vec![("thing", slot::DETAIL, Type::Thing)],
        Hook::Change(Watched::Stat(stat)) => {
            vec![("before", slot::AMOUNT, scenario.stat(stat).kind)]
        }
        Hook::Change(_) => vec![("before", slot::AMOUNT, Type::Number)],
        Hook::WouldRoll => vec![AMOUNT, ATTACKING, OPENING],
        Hook::WouldGain(_) | Hook::WouldLose(_) => vec![AMOUNT],
        Hook::Start
        | Hook::Respawn
        | Hook::FallAsleep
        | Hook::Awaken
        | Hook::PeriodEnd
        | Hook::PeriodStart
        | Hook::TurnStart
        | Hook::TurnEnd
        | Hook::Expire => Vec::new(),
    }
}

/// What a replacement may do to its event (L7).
pub(super) fn powers_at(hook: Hook) -> Powers {
    let changes = |parts| Powers { amount: Some(parts), cancel: true, redirect: false };
    match hook {
        Hook::WouldRoll => Powers { cancel: false, ..changes(1) },
        Hook::WouldDealDamage => changes(Gauge::Health.parts()),
        Hook::WouldTakeDamage => Powers { redirect: true, ..changes(Gauge::Health.parts()) },
        Hook::WouldGain(Watched::Gauge(gauge)) | Hook::WouldLose(Watched::Gauge(gauge)) => {
            changes(gauge.parts())
        }
        Hook::WouldGain(_) | Hook::WouldLose(_) => changes(1),
        Hook::WouldDie => Powers { cancel: true, ..Powers::default() },
        _ => Powers::default(),
    }
}

/// The names that an event brings unless the scenario has a meaning for them (M9).
pub(super) fn newer_names_at(hook: Hook) -> &'static [Given] {
    const ATTACKING: Given = ("attacking", slot::ATTACKING, Type::Flag);
    match hook {
        Hook::DealDamage | Hook::TakeDamage => &[ATTACKING, ("lost", slot::EXTRA, Type::Number)],
        Hook::WouldDealDamage | Hook::WouldTakeDamage => &[ATTACKING],
        Hook::Gain
        | Hook::Lose
        | Hook::Change(_)
        | Hook::Enter
        | Hook::WouldGain(_)
        | Hook::WouldLose(_) => {
            &[("cause", slot::EXTRA, Type::Source), ("doer", slot::OTHER, Type::Player)]
        }
        _ => &[],
    }
}
