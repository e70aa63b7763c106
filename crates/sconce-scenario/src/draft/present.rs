//! The value that a key has now, whether or not a file states it.

use sconce_rules::{PlayerId, RoomId, StatId, ThingId};
use serde_json::Value as Json;

use super::Draft;
use crate::build::default_setting;
use crate::document::{Node, Value, counted, lookup};
use crate::{Override, Owner, Scenario, Setting, Type};

impl Draft {
    /// The present value of the key of `set`, if it has one. `scenario` is this draft, checked.
    pub fn present_value(&self, scenario: &Scenario, set: &Override) -> Option<Json> {
        let path = self.in_full(set).ok()?.folded();
        let path: Vec<&str> = path.iter().map(String::as_str).collect();
        if let Some(value) = of_stat(scenario, &path) {
            return Some(value);
        }
        match path[..] {
            ["rules", key @ ("order" | "picks")] => self.stated(&path).or_else(|| {
                let setting = if key == "order" { Setting::Order } else { Setting::Picks };
                scenario.setting_as_toml(setting, &scenario.settings).parse().ok()
            }),
            ["players", player, ref key @ ..] => of_player(scenario, player, key)
                .or_else(|| self.stated(&path))
                .or_else(|| self.stated(&[&["defaults"], key].concat())),
            ["defaults", "abilities" | "talismans" | "statuses", thing]
            | ["rooms" | "piles", _, "talismans", thing] => {
                let listed = lookup(&self.document, &path[..path.len() - 1]).and_then(counted);
                let listed = listed.and_then(|counts| Some(counts.get(thing)?.node.to_json()));
                listed.or(Some(0.into()))
            }
            ["defaults", meter @ ("health" | "calm" | "alertness")] => {
                match lookup(&self.document, &path)?.value {
                    Value::Text(_) => self.stated(&["defaults", &format!("max_{meter}")]),
                    _ => self.stated(&path),
                }
            }
            ["defaults", key] => {
                self.stated(&path).or_else(|| of_stat(scenario, &["stats", key, "start"]))
            }
            _ => self.stated(&path).or_else(|| unstated(&path)),
        }
    }

    fn stated(&self, path: &[&str]) -> Option<Json> {
        lookup(&self.document, path).map(Node::as_typed)
    }
}

/// What a stat starts at: in general, for a player or in a room.
fn of_stat(scenario: &Scenario, path: &[&str]) -> Option<Json> {
    let (["stats", name, "start"] | ["players" | "rooms" | "talismans", _, name]) = *path else {
        return None;
    };
    let (names, stat) =
        (&scenario.names, scenario.stat(StatId(scenario.names.stats.exactly(name)?)));
    let value = match (path[0], stat.owner) {
        _ if stat.width != 1 && (path[0] != "stats" || !stat.starts.is_empty()) => return None,
        ("talismans", Owner::Talisman) => {
            *scenario.thing(ThingId(names.things.find(path[1])?.0.start)).stats.get(stat.column)?
        }
        ("stats", _) => stat.start,
        ("players", Owner::Player) => {
            let player = names.players.find(path[1])?.0.next()?;
            scenario.cohort_of(PlayerId(player)).stats[stat.column]
        }
        ("rooms", Owner::Room) => {
            scenario.rooms.kind(RoomId(names.rooms.find(path[1])?.0.start)).stats[stat.column]
        }
        _ => return None,
    };
    Some(match scenario.names_of(stat.kind) {
        Some(names) => u32::try_from(value).map_or("none".into(), |id| names.name(id).into()),
        None if stat.kind == Type::Flag => (value == 1).into(),
        None => value.into(),
    })
}

/// A player's numbers, once defaults, lists, `max` and the roster have had their say.
fn of_player(scenario: &Scenario, name: &str, key: &[&str]) -> Option<Json> {
    let (players, _) = scenario.names.players.find(name)?;
    let cohort = scenario.cohorts.iter().find(|cohort| cohort.players == players)?;
    match *key {
        ["abilities" | "talismans" | "statuses", thing] => {
            let (things, _) = scenario.names.things.find(thing)?;
            Some(cohort.holdings.copies(ThingId(things.start)).into())
        }
        ["level"] => Some(cohort.level.into()),
        ["points"] => Some(cohort.points.into()),
        ["macks"] => Some(cohort.macks.into()),
        [key] => {
            let (_, value) = cohort.attributes_and_meters().find(|known| known.0 == key)?;
            Some(if value.fract() == 0.0 { (value as i64).into() } else { value.into() })
        }
        _ => None,
    }
}

fn unstated(path: &[&str]) -> Option<Json> {
    match *path {
        ["rules", key] => default_setting(key),
        [.., "permits" | "move"] => None,
        [_, .., "traits" | "user" | "target" | "each_period", _] | [_, _, "cost"] => Some(0.into()),
        [
            _,
            _,
            "consumed" | "in_combat" | "ongoing" | "reset_levels" | "anywhere" | "must" | "asked"
            | "each_copy" | "quiet" | "usable" | "shuffled",
        ] => Some(false.into()),
        [_, _, "forbid", _] => Some(false.into()),
        ["stats" | "piles", _, "seen_by"] => Some("all".into()),
        [_, _, "open_to"] => Some("the awake".into()),
        ["laws", _, "in_force"] => Some(true.into()),
        [_, _, "stacks" | "uses"] => Some(1.into()),
        _ => None,
    }
}
