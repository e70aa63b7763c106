//! Events as JSON objects.

use sconce_rules::{Keyword, PlayerId};
use sconce_scenario::{Directory, Edit, Gauge, Order};
use sconce_world::{Cause, Event, Means, Roll};
use serde_json::{Value, json};

use super::wording::Wording;
use crate::json::number;

/// An object with the `period`, the kind of `event`, and that kind's own keys.
pub fn event_json(names: &Directory, period: u32, event: &Event) -> Value {
    let (kind, mut details) = details(names, event);
    let mut object = json!({ "period": period, "event": kind });
    if let (Some(object), Some(details)) = (object.as_object_mut(), details.as_object_mut()) {
        object.append(details);
    }
    object
}

fn details(names: &Directory, event: &Event) -> (&'static str, Value) {
    let words = Wording(names);
    let name = |player: &PlayerId| names.player(*player);
    let maybe = |player: &Option<PlayerId>| player.as_ref().map(name);
    let level = |gauge: Gauge, steps: i64| number(steps as f64 / gauge.parts() as f64);
    let roll = |roll: &Roll, total: i32| json!({ "player": name(&roll.player), "sides": roll.dice.sides, "faces": roll.faces[..], "forced": roll.forced, "total": total });
    let cause = |cause: &Cause| match *cause {
        Cause::Means(means) => words.means(means),
        Cause::Room(_) => "room".into(),
        Cause::Rest => "rest".into(),
        Cause::Sleep => "sleep".into(),
        Cause::Respawn => "respawn".into(),
        Cause::Referee => "referee".into(),
    };
    match event {
        Event::PeriodOpened(_) => ("period", json!({})),
        Event::Attacked { attacker, defender, room, again, wakes, frees } => {
            let frees: Vec<_> = frees.iter().flatten().map(name).collect();
            let (player, target, room) = (name(attacker), name(defender), names.room(*room));
            (
                "attack",
                json!({ "player": player, "target": target, "room": room, "again": again, "wakes": wakes, "frees": frees }),
            )
        }
        Event::Exchanged(exchange) => {
            let sides = [0, 1].map(|side| {
                let mut rolled = roll(&exchange.rolls[side], exchange.totals()[side]);
                rolled["damage_taken"] = number(exchange.damage[side].to_f64());
                rolled["health"] = number(exchange.after[side].to_f64());
                rolled
            });
            ("exchange", json!({ "opening_bonus": exchange.opening_bonus, "rolls": sides }))
        }
        Event::StoodDown(player) => ("stand-down", json!({ "player": name(player) })),
        Event::Disengaged { players, broken } => {
            ("disengage", json!({ "players": players.each_ref().map(name), "broken": broken }))
        }
        Event::Died { player, killer, .. } => {
            ("death", json!({ "player": name(player), "killer": maybe(killer) }))
        }
        Event::Respawned { player, health } => {
            ("respawn", json!({ "player": name(player), "health": number(health.to_f64()) }))
        }
        Event::FellAsleep(player) => ("sleep", json!({ "player": name(player) })),
        Event::Woke { player, by } => ("wake", json!({ "player": name(player), "by": maybe(by) })),
        Event::Moved { player, from, to, cause: why } => {
            let (from, to) = (names.room(*from), names.room(*to));
            (
                "move",
                json!({ "player": name(player), "from": from, "to": to, "cause": why.as_ref().map(cause) }),
            )
        }
        Event::Changed { player, gauge, before, after, cause: why } => {
            let [before, after] = [before, after].map(|steps| level(*gauge, *steps));
            (
                "effect",
                json!({ "player": name(player), "field": gauge.word(), "before": before, "after": after, "cause": cause(why) }),
            )
        }
        Event::Employed { player, means, target, paid } => {
            let (kind, key) = if matches!(means, Means::Talisman(_)) {
                ("use", "talisman")
            } else {
                ("perform", "ordinance")
            };
            (
                kind,
                json!({ "player": name(player), key: words.means(*means), "target": maybe(target), "paid": paid }),
            )
        }
        Event::Checked { roll: rolled, check, passed } => {
            let roll = roll(rolled, rolled.total());
            (
                "check",
                json!({ "attribute": check.attribute.word(), "at_least": check.at_least, "roll": roll, "passed": passed }),
            )
        }
        Event::Began { player, ordinance } => {
            ("begin", json!({ "player": name(player), "ordinance": names.ordinance(*ordinance) }))
        }
        Event::Stopped { player, ordinance, interrupted } => (
            "stop",
            json!({ "player": name(player), "ordinance": names.ordinance(*ordinance), "interrupted": interrupted }),
        ),
        Event::Consumed { player, talisman } => {
            ("consume", json!({ "player": name(player), "talisman": names.thing(*talisman) }))
        }
        Event::LevelledUp { player, level, paid } => {
            ("level-up", json!({ "player": name(player), "level": level, "paid": paid }))
        }
        Event::Created { player, ability } => {
            ("create", json!({ "player": name(player), "ability": names.thing(*ability) }))
        }
        Event::Destroyed { player, ability } => {
            ("destroy", json!({ "player": name(player), "ability": names.thing(*ability) }))
        }
        Event::Spent { player, macks, paid } => {
            ("spend", json!({ "player": name(player), "macks": macks, "paid": paid }))
        }
        Event::Bought { player, talisman, paid } => (
            "buy",
            json!({ "player": name(player), "talisman": names.thing(*talisman), "paid": paid }),
        ),
        Event::Income { points, macks } => ("income", json!({ "points": points, "macks": macks })),
        Event::Voted { player, proposal, in_favour } => (
            "vote",
            json!({ "player": name(player), "proposal": names.proposal(*proposal), "for": in_favour }),
        ),
        Event::Counted { proposal, in_favour, against, passed, rival } => {
            let [in_favour, against] = [in_favour, against].map(|tenths| *tenths as f64 / 10.0);
            let (proposal, rival) =
                (names.proposal(*proposal), rival.map(|rival| names.proposal(rival)));
            (
                "count",
                json!({ "proposal": proposal, "for": in_favour, "against": against, "passed": passed, "conflict": rival }),
            )
        }
        Event::LevelsReset => ("reset-levels", json!({})),
        Event::Set { player, edit } => {
            let (field, value) = match *edit {
                Edit::Gauge(gauge, steps) => (gauge.word(), level(gauge, steps)),
                Edit::Attribute(attribute, value) => (attribute.word(), value.into()),
                Edit::Level(level) => ("level", level.into()),
                Edit::Room(room) => ("room", names.room(room).into()),
            };
            ("set", json!({ "player": name(player), "field": field, "value": value }))
        }
        Event::Transferred { thing, from, to } => (
            "transfer",
            json!({ "thing": names.thing(*thing), "from": name(from), "to": maybe(to) }),
        ),
        Event::Refused { player, order, reason, opponent } => {
            let text = words.refusal(*player, *order, *reason, *opponent);
            ("refusal", json!({ "player": name(player), "reason": reason.word(), "text": text }))
        }
        Event::Dropped { player, action, reason, opponent } => {
            let text = words.refusal(*player, Order::Act(*action), *reason, *opponent);
            ("dropped", json!({ "player": name(player), "reason": reason.word(), "text": text }))
        }
        Event::Unsettled(periods) => ("unsettled", json!({ "periods": periods })),
    }
}
