//! The state of the players.

use sconce_rules::{Keyword, PlayerId};
use sconce_scenario::{Field, Scenario};
use sconce_world::{House, Reading};
use serde_json::{Map, Value};

use super::wording::Wording;
use crate::page::Table;

/// Every field of a player, and their two maps of holdings.
pub fn player_json(scenario: &Scenario, house: &House<'_>, player: PlayerId) -> Map<String, Value> {
    let fields = Field::ALL.iter().map(|&field| {
        let value = match (field, house.field(player, field)) {
            (Field::VotePower, Reading::Number(power)) => power.into(),
            (_, reading) => Wording(&scenario.names).reading(reading),
        };
        (field.word().to_owned(), value)
    });
    let holdings = [("abilities", true), ("talismans", false)].map(|(key, abilities)| {
        let held = house
            .holdings(player)
            .iter()
            .filter(|held| scenario.thing(held.0).is_ability() == abilities);
        (
            key.to_owned(),
            held.map(|(thing, copies)| (scenario.names.thing(thing), copies)).collect(),
        )
    });
    fields.chain(holdings).collect()
}

/// A map of holdings as a roster's cell would list it: `Savage x2, Diplomacy`.
pub(crate) fn listed(holdings: &Value) -> String {
    let items = holdings.as_object().into_iter().flatten();
    let item = |(name, copies): (&String, &Value)| {
        if copies == 1 { name.clone() } else { format!("{name} x{copies}") }
    };
    items.map(item).collect::<Vec<_>>().join(", ")
}

/// Every field of some players, with a column for each of them.
pub fn fields_table(scenario: &Scenario, house: &House<'_>, players: &[PlayerId]) -> Table {
    let names = players.iter().map(|&player| scenario.names.player(player));
    let mut table = Table::new("", 1, ["".into()].into_iter().chain(names));
    let columns: Vec<_> =
        players.iter().map(|&player| player_json(scenario, house, player)).collect();
    for key in columns.iter().take(1).flat_map(Map::keys) {
        let cells = columns.iter().map(|fields| match &fields[key] {
            Value::String(name) => name.clone(),
            held @ Value::Object(things) if !things.is_empty() => listed(held),
            Value::Null | Value::Object(_) => "-".to_owned(),
            other => other.to_string(),
        });
        table.rows.push([key.clone()].into_iter().chain(cells).collect());
    }
    table
}

/// A table of the first `most` players.
pub fn players_table(scenario: &Scenario, house: &House<'_>, most: usize) -> Table {
    let headings = [
        "Player", "Room", "State", "Holds", "Health", "Strength", "Level", "Points", "Macks",
        "Kills",
    ];
    let title = match scenario.players().saturating_sub(most) {
        0 => String::new(),
        more => format!(
            "The first {most} players ({} more are in --json and --csv)",
            sconce_rules::grouped(more)
        ),
    };
    let mut table = Table::new(title, 4, headings);
    for player in (0..scenario.players().min(most) as u32).map(PlayerId) {
        let fields = player_json(scenario, house, player);
        let text =
            |key: &str| fields[key].as_str().map_or_else(|| fields[key].to_string(), str::to_owned);
        let states = [
            (fields["alive"] == false).then(|| "dead".to_owned()),
            (fields["asleep"] == true).then(|| "Asleep".to_owned()),
            (fields["in_combat"] == true).then(|| format!("In Combat with {}", text("opponent"))),
            (fields["stood_down"] == true).then(|| "Stood Down".to_owned()),
            fields["activity"].as_str().map(|activity| format!("keeping up {activity}")),
        ];
        let states: Vec<_> = states.into_iter().flatten().collect();
        let holds: Vec<_> = ["abilities", "talismans"]
            .map(|key| listed(&fields[key]))
            .into_iter()
            .filter(|list| !list.is_empty())
            .collect();
        let labels = [
            scenario.names.player(player).into_owned(),
            text("room"),
            if states.is_empty() { "awake".to_owned() } else { states.join(", ") },
            if holds.is_empty() { "-".to_owned() } else { holds.join(", ") },
            format!("{}/{}", text("health"), text("max_health")),
        ];
        table.rows.push(
            labels
                .into_iter()
                .chain(["strength", "level", "points", "macks", "kills"].map(text))
                .collect(),
        );
    }
    table
}
