//! Events as JSON objects.

use sconce_rules::{Keyword, PlayerId};
use sconce_scenario::{Gauge, Order, Scenario, Usable, Writable};
use sconce_world::{Cause, Event, Having, Keeper, Roll, Side, Written};
use serde_json::{Value, json};

use super::wording::Wording;
use crate::json::number;

/// An object with the `period`, the kind of `event`, and that kind's own keys.
pub fn event_json(scenario: &Scenario, period: u32, event: &Event) -> Value {
    let (kind, mut details) = details(Wording(scenario), event);
    let mut object = json!({ "period": period, "event": kind });
    if let (Some(object), Some(details)) = (object.as_object_mut(), details.as_object_mut()) {
        object.append(details);
    }
    object
}

/// The dice of a roll, or of all the rolls that a formula made.
fn rolls_json(words: Wording, player: PlayerId, rolls: &[Roll], total: i64) -> Value {
    let faces: Vec<_> = rolls.iter().flat_map(|roll| &roll.faces).collect();
    let (sides, forced) =
        (rolls.first().map(|roll| roll.dice.sides), rolls.iter().any(|roll| roll.forced));
    json!({ "player": words.player(player), "sides": sides, "faces": faces, "forced": forced, "total": total })
}

fn side_json(words: Wording, side: &Side) -> Value {
    let mut rolled = rolls_json(words, side.player, &side.rolls, side.total.into());
    rolled["damage_taken"] = number(side.damage.to_f64());
    rolled["health"] = number(side.after.to_f64());
    rolled
}

/// `details` with one more key, if it has a value.
fn with(mut details: Value, key: &str, value: Option<impl Into<Value>>) -> Value {
    value.into_iter().for_each(|value| details[key] = value.into());
    details
}

fn details(words: Wording, event: &Event) -> (&'static str, Value) {
    let names = &words.0.names;
    let name = |player: &PlayerId| words.player(*player);
    let maybe = |player: &Option<PlayerId>| player.as_ref().map(name);
    let level = |gauge: Gauge, steps: i64| number(steps as f64 / gauge.parts() as f64);
    let roll =
        |roll: &Roll| rolls_json(words, roll.player, std::slice::from_ref(roll), roll.total());
    let cause = |cause: &Cause| words.cause(*cause);
    let keeper = |keeper: &Option<Keeper>| keeper.map(|keeper| words.keeper(keeper));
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
            let sides = exchange.sides.each_ref().map(|side| side_json(words, side));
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
        Event::FellAsleep { player, cause: why } => {
            ("sleep", with(json!({ "player": name(player) }), "cause", why.as_ref().map(cause)))
        }
        Event::Woke { player, by, cause: why } => (
            "wake",
            with(
                json!({ "player": name(player), "by": maybe(by) }),
                "cause",
                why.as_ref().map(cause),
            ),
        ),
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
        Event::Used { player, usable, target, amount, arguments, paid } => {
            let (kind, key) = match *usable {
                Usable::Thing(thing) if words.0.thing(thing).is_ability() => ("use", "ability"),
                Usable::Thing(_) => ("use", "talisman"),
                Usable::Ordinance(_) => ("perform", "ordinance"),
            };
            let used = json!({ "player": name(player), key: words.usable(*usable), "target": maybe(target), "paid": paid });
            let given = words
                .0
                .procedure(*usable)
                .takes
                .iter()
                .zip(arguments)
                .map(|(it, value)| (&it.name, words.shown(value)));
            (
                kind,
                with(
                    with(used, "amount", *amount),
                    "arguments",
                    (!arguments.is_empty()).then(|| Value::from_iter(given)),
                ),
            )
        }
        Event::Checked { roll: rolled, check, passed } => {
            let roll = roll(rolled);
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
        Event::Set { player, field, value } => {
            let value = words.field_value(*field, *value);
            ("set", json!({ "player": name(player), "field": words.key(*field), "value": value }))
        }
        Event::Transferred { thing, from, to } => (
            "transfer",
            json!({ "thing": names.thing(*thing), "from": name(from), "to": maybe(to) }),
        ),
        Event::Refused { player, order, reason } => {
            let text = words.refusal(*player, *order, *reason);
            (
                "refusal",
                json!({ "player": name(player), "reason": reason.refusal.word(), "text": text }),
            )
        }
        Event::Dropped { player, action, reason } => {
            let text = words.refusal(*player, Order::Act(*action), *reason);
            (
                "dropped",
                json!({ "player": name(player), "reason": reason.refusal.word(), "text": text }),
            )
        }
        Event::Unsettled { periods, until } => {
            ("unsettled", with(json!({ "periods": periods }), "until", until.then_some(true)))
        }
        Event::Parted { players, now, cause: why } => (
            "part",
            json!({ "players": players.each_ref().map(name), "now": now, "cause": cause(why) }),
        ),
        Event::Written {
            variable: Written::Remaining(player, status),
            before,
            after,
            cause: why,
        } => (
            "time",
            json!({ "player": name(player), "status": names.thing(*status), "before": before, "after": after, "cause": cause(why) }),
        ),
        Event::Written { variable, before, after, cause: why } => {
            let (having, field, index) = match *variable {
                Written::Player(player, field) => (Having::Player(player), field, None),
                Written::Stat(having, stat, place) => {
                    (having, Writable::Stat(stat), place.map(|it| words.index(stat, it)))
                }
                Written::Remaining(..) => unreachable!("it has an event of its own"),
            };
            let (player, room, copy) = match having {
                Having::Game => (None, None, None),
                Having::Player(player) => (Some(name(&player)), None, None),
                Having::Room(room) => (None, Some(names.room(room)), None),
                Having::Copy(kind, at) => {
                    (None, None, Some(json!({ "kind": names.thing(kind), "in": keeper(&at) })))
                }
            };
            let [before, after] = [before, after].map(|value| words.field_value(field, *value));
            let written = json!({ "player": player, "room": room, "field": words.key(field), "before": before, "after": after, "cause": cause(why) });
            ("write", with(with(written, "index", index), "copy", copy))
        }
        Event::Dealt { kinds, from, to, under, cause: why } => {
            let things: Vec<_> = kinds.iter().map(|&kind| names.thing(kind)).collect();
            (
                "deal",
                json!({ "things": things, "from": keeper(from), "to": keeper(to), "under": under, "cause": cause(why) }),
            )
        }
        Event::Shuffled { pile, cause: why } => {
            ("shuffle", json!({ "pile": words.keeper(Keeper::Pile(*pile)), "cause": cause(why) }))
        }
        Event::TurnBegan(player) => ("turn", json!({ "player": name(player) })),
        Event::Asked { player, ordinance, passes } => (
            "ask",
            json!({ "player": name(player), "ordinance": names.ordinance(*ordinance), "passes": passes }),
        ),
        Event::Compelled(player) => ("compelled", json!({ "player": name(player) })),
        Event::Said { text, to, cause: why } => {
            ("say", json!({ "text": text, "to": maybe(to), "cause": cause(why) }))
        }
        Event::Won { players, cause: why } => (
            "win",
            json!({ "players": Vec::from_iter(players.iter().map(name)), "cause": cause(why) }),
        ),
        Event::Rolled { roll: rolled, cause: why } => {
            ("roll", with(roll(rolled), "cause", Some(cause(why))))
        }
        Event::Handed { thing, copies, from, to, cause: why } => {
            let kind = if from.is_none() { "give" } else { "take" };
            (
                kind,
                json!({ "thing": names.thing(*thing), "copies": copies, "from": keeper(from), "to": keeper(to), "cause": cause(why) }),
            )
        }
        Event::Expired { player, status } => {
            ("expire", json!({ "player": name(player), "status": names.thing(*status) }))
        }
        Event::Replaced { player, hook, before, after, cause: why } => {
            let (would, [before, after]) = (
                super::rules::replaced_event(words, *hook),
                [Some(*before), *after].map(|amount| amount.map(number)),
            );
            (
                "replace",
                json!({ "player": name(player), "would": would, "before": before, "after": after, "cause": cause(why) }),
            )
        }
        Event::Redirected { from, to, amount, cause: why } => (
            "redirect",
            json!({ "player": name(from), "to": name(to), "amount": number(*amount), "cause": cause(why) }),
        ),
        Event::Enforced { law, in_force, cause: why } => (
            if *in_force { "enact" } else { "repeal" },
            json!({ "law": names.law(*law), "cause": cause(why) }),
        ),
        Event::Ended(why) => ("end", json!({ "cause": cause(why) })),
        Event::Joined { player, room } => {
            ("join", json!({ "player": name(player), "room": names.room(*room) }))
        }
        Event::Left { player, frees } => {
            ("leave", json!({ "player": name(player), "frees": maybe(frees) }))
        }
        Event::Amended(changes) => {
            let changes = changes
                .iter()
                .map(|it| json!({ "key": it.key(), "before": it.before, "after": it.after }));
            ("amend", json!({ "changes": changes.collect::<Vec<_>>() }))
        }
    }
}
