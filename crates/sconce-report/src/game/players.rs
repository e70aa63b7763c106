//! The state of the players.

use sconce_rules::{Keyword, PlayerId, RoomId, StatId};
use sconce_scenario::{Field, Holdings, Owner, Scenario, ThingKind};
use sconce_world::{GameView, Reading, Shown};
use serde_json::{Map, Value, json};

use super::wording::{Wording, plain};
use crate::page::Table;

/// Every field of a player, their holdings and their stats.
pub fn player_json(game: &GameView<'_>, player: PlayerId) -> Map<String, Value> {
    let scenario = game.scenario();
    let fields = Field::ALL.iter().map(|&field| {
        let value = match (field, game.field(player, field)) {
            (Field::VotePower, Reading::Number(power)) => power.into(),
            (_, reading) => Wording(scenario).reading(reading),
        };
        (field.word(), value)
    });
    let kinds = [
        ("abilities", ThingKind::Ability),
        ("talismans", ThingKind::Talisman),
        ("statuses", ThingKind::Status),
    ];
    let holdings =
        kinds.map(|(key, kind)| (key, holdings_json(scenario, &game.holdings(player), kind)));
    let stats = stats_json(scenario, Owner::Player, |stat| game.stat(player, stat));
    fields
        .chain(holdings)
        .chain([("stats", stats)])
        .map(|(key, value)| (key.to_owned(), value))
        .collect()
}

pub fn room_json(game: &GameView<'_>, room: RoomId) -> Value {
    let stats = stats_json(game.scenario(), Owner::Room, |stat| game.room_stat(room, stat));
    json!({ "stats": stats, "talismans": holdings_json(game.scenario(), &game.lying_in(room), ThingKind::Talisman) })
}

pub fn game_stats_json(game: &GameView<'_>) -> Value {
    stats_json(game.scenario(), Owner::Game, |stat| game.game_stat(stat))
}

fn holdings_json(scenario: &Scenario, holdings: &Holdings, kind: ThingKind) -> Value {
    let held = holdings.iter().filter(|held| scenario.thing(held.0).kind == kind);
    held.map(|(thing, copies)| (scenario.names.thing(thing), copies)).collect()
}

fn stats_json(scenario: &Scenario, owner: Owner, read: impl Fn(StatId) -> Shown) -> Value {
    let entry =
        |(stat, _)| (scenario.names.stat(stat), Wording(scenario).stat_value(stat, &read(stat)));
    scenario.stats_of(owner).map(entry).collect()
}

/// A map of stats as a sentence would list it: `rage 3, team red`.
pub(crate) fn listed_stats(stats: &Value) -> String {
    let items = stats.as_object().into_iter().flatten();
    items
        .map(|(name, value)| format!("{name} {}", plain(value.clone())))
        .collect::<Vec<_>>()
        .join(", ")
}

/// A player's JSON with a key for each stat, and without `statuses` in a game that has none.
pub(crate) fn flattened(game: &GameView<'_>, player: PlayerId) -> Vec<(String, Value)> {
    let mut fields = player_json(game, player);
    let Some(Value::Object(stats)) = fields.shift_remove("stats") else {
        unreachable!("a player has stats")
    };
    if game.scenario().things_of(ThingKind::Status).is_empty() {
        fields.shift_remove("statuses");
    }
    fields.into_iter().chain(stats).collect()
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
pub fn fields_table(game: &GameView<'_>, players: &[PlayerId]) -> Table {
    let names = players.iter().map(|&player| game.scenario().names.player(player));
    let mut table = Table::new("", 1, ["".into()].into_iter().chain(names));
    let columns: Vec<_> = players.iter().map(|&player| flattened(game, player)).collect();
    for (row, (key, _)) in columns.iter().take(1).flatten().enumerate() {
        let cells = columns.iter().map(|fields| match &fields[row].1 {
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
pub fn players_table(game: &GameView<'_>, most: usize) -> Table {
    let scenario = game.scenario();
    let headings = [
        "Player", "Room", "State", "Holds", "Health", "Strength", "Level", "Points", "Macks",
        "Kills",
    ];
    let title = match scenario.players_present().saturating_sub(most) {
        0 => String::new(),
        more => format!(
            "The first {most} players ({} more are in --json and --csv)",
            sconce_rules::grouped(more)
        ),
    };
    let stats = scenario.stats_of(Owner::Player).map(|(stat, _)| scenario.names.stat(stat));
    let mut table = Table::new(title, 4, headings.map(Into::into).into_iter().chain(stats));
    for player in scenario.present_players().take(most) {
        let fields = player_json(game, player);
        let text =
            |key: &str| fields[key].as_str().map_or_else(|| fields[key].to_string(), str::to_owned);
        let states = [
            (fields["alive"] == false).then(|| "dead".to_owned()),
            (fields["asleep"] == true).then(|| "Asleep".to_owned()),
            (fields["in_combat"] == true).then(|| format!("In Combat with {}", text("opponent"))),
            (fields["stood_down"] == true).then(|| "Stood Down".to_owned()),
            fields["activity"].as_str().map(|activity| format!("keeping up {activity}")),
        ];
        let statuses = Some(listed(&fields["statuses"])).filter(|list| !list.is_empty());
        let states: Vec<_> = states.into_iter().flatten().chain(statuses).collect();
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
                .chain(
                    fields["stats"]
                        .as_object()
                        .into_iter()
                        .flat_map(Map::values)
                        .cloned()
                        .map(plain),
                )
                .collect(),
        );
    }
    table
}
