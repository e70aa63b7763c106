//! The state of the players.

use sconce_rules::{Keyword, PlayerId, RoomId, StatId};
use sconce_scenario::{Field, Holdings, Owner, Scenario, ThingKind};
use sconce_world::{GameView, Keeper, Reading, Shown};
use serde_json::{Map, Value};

use super::columns::{NUMBERS, can_change};
use super::piles::{contents, piles_json, piles_of};
use super::viewer::Viewer;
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
    let base = |stat| Wording(scenario).stat_value(stat, &game.base_stat(player, stat));
    let bases: Map<_, _> =
        with_traits(scenario).map(|it| (scenario.names.stat(it).into_owned(), base(it))).collect();
    let has_won = game.has_won(player);
    fields
        .chain(holdings)
        .chain([("stats", stats)])
        .chain((!bases.is_empty()).then(|| ("base_stats", bases.into())))
        .chain((has_won || scenario.can_be_won()).then(|| ("won", has_won.into())))
        .chain(piles_json(game, Some(Keeper::Player(player))))
        .map(|(key, value)| (key.to_owned(), value))
        .collect()
}

fn with_traits(scenario: &Scenario) -> impl Iterator<Item = StatId> {
    scenario.stats_of(Owner::Player).filter(|it| it.1.has_traits).map(|it| it.0)
}

pub fn room_json(game: &GameView<'_>, room: RoomId) -> Value {
    let stats = stats_json(game.scenario(), Owner::Room, |stat| game.room_stat(room, stat));
    let talismans = holdings_json(game.scenario(), &game.lying_in(room), ThingKind::Talisman);
    let keys = [("stats", stats), ("talismans", talismans)].into_iter();
    keys.chain(piles_json(game, Some(Keeper::Room(room)))).collect()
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

/// The columns of a player's row in a CSV.
pub(crate) fn flat_keys(scenario: &Scenario) -> Vec<String> {
    let statuses = (!scenario.things_of(ThingKind::Status).is_empty()).then_some("statuses");
    let keys = Field::words().chain(["abilities", "talismans"]).chain(statuses);
    let keys = keys.chain(scenario.can_be_won().then_some("won")).map(str::to_owned);
    let names = &scenario.names;
    keys.chain(scenario.stats_of(Owner::Player).map(|(stat, _)| names.stat(stat).into()))
        .chain(with_traits(scenario).map(|stat| format!("base_{}", names.stat(stat))))
        .chain(scenario.piles_of(Owner::Player).map(|(pile, _)| names.pile(pile).into()))
        .collect()
}

/// A player's value for each of the [`flat_keys`]. Only holdings are still maps.
pub(crate) fn flattened(game: &GameView<'_>, player: PlayerId) -> Vec<Value> {
    let (scenario, mut fields) = (game.scenario(), player_json(game, player));
    let mut values_of = |key| match fields.shift_remove(key) {
        Some(Value::Object(values)) => Vec::from_iter(values.into_values()),
        _ => Vec::new(),
    };
    let [stats, bases, piles] = ["stats", "base_stats", "piles"].map(&mut values_of);
    let stats = stats.into_iter().map(|it| if it.is_object() { plain(it).into() } else { it });
    let kinds = |pile: Value| {
        let copies = pile.as_array().into_iter().flatten();
        Vec::from_iter(copies.filter_map(|copy| copy["kind"].as_str())).join(", ").into()
    };
    fields.retain(|key, _| match key.as_str() {
        "statuses" => !scenario.things_of(ThingKind::Status).is_empty(),
        "won" => scenario.can_be_won(),
        key => key != "things",
    });
    fields.into_values().chain(stats).chain(bases).chain(piles.into_iter().map(kinds)).collect()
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
    for (row, key) in flat_keys(game.scenario()).into_iter().enumerate() {
        let cells = columns.iter().map(|fields| match &fields[row] {
            Value::String(name) => name.clone(),
            held @ Value::Object(things) if !things.is_empty() => listed(held),
            Value::Null | Value::Object(_) => "-".to_owned(),
            other => other.to_string(),
        });
        table.rows.push([key].into_iter().chain(cells).collect());
    }
    table
}

/// A pile of more kinds than this is only counted in a table.
const MOST_KINDS: usize = 3;

fn state(fields: &Map<String, Value>) -> String {
    let states = [
        fields.get("won").filter(|won| **won == true).map(|_| "won".to_owned()),
        (fields["alive"] == false).then(|| "dead".to_owned()),
        (fields["asleep"] == true).then(|| "Asleep".to_owned()),
        fields["opponent"].as_str().map(|opponent| format!("In Combat with {opponent}")),
        (fields["stood_down"] == true).then(|| "Stood Down".to_owned()),
        fields["activity"].as_str().map(|activity| format!("keeping up {activity}")),
        Some(listed(&fields["statuses"])).filter(|list| !list.is_empty()),
    ];
    Vec::from_iter(states.into_iter().flatten()).join(", ")
}

fn holds(fields: &Map<String, Value>) -> String {
    let lists = ["abilities", "talismans"].map(|key| listed(&fields[key]));
    Vec::from_iter(lists.into_iter().filter(|list| !list.is_empty())).join(", ")
}

/// A table of the first `most` players, with a `?` for what the `viewer` does not see.
pub fn players_table(game: &GameView<'_>, most: usize, viewer: Viewer) -> Table {
    let (scenario, is_usual) = (game.scenario(), !game.scenario().is_another_game());
    let players: Vec<_> = scenario.present_players().take(most).collect();
    let all: Vec<_> = players.iter().map(|&player| player_json(game, player)).collect();
    let cells = |cell: &dyn Fn(PlayerId, &Map<String, Value>) -> String| -> Vec<String> {
        players.iter().zip(&all).map(|(&player, fields)| cell(player, fields)).collect()
    };
    let mut columns = vec![("Player".to_owned(), cells(&|it, _| scenario.names.player(it).into()))];
    if is_usual || scenario.names.rooms.count() > 1 {
        columns.push(("Room".to_owned(), cells(&|_, it| plain(it["room"].clone()))));
    }
    let lists = [
        ("State", cells(&|_, it| state(it)), if is_usual { "awake" } else { "-" }),
        ("Holds", cells(&|_, it| holds(it)), "-"),
    ];
    for (heading, lists, if_empty) in lists {
        if is_usual || lists.iter().any(|list| !list.is_empty()) {
            let cell = |list: String| if list.is_empty() { if_empty.to_owned() } else { list };
            columns.push((heading.to_owned(), lists.into_iter().map(cell).collect()));
        }
    }
    for (at, (pile, _)) in scenario.piles_of(Owner::Player).enumerate() {
        let cell = |player: PlayerId, _: &_| {
            let pile = piles_of(game, Owner::Player, player.0).nth(at);
            pile.map(|(_, pile)| contents(game, viewer, pile, MOST_KINDS)).unwrap_or_default()
        };
        columns.push((scenario.names.pile(pile).into(), cells(&cell)));
    }
    let labels = columns.len();
    for (heading, field) in NUMBERS {
        let cell = |_, it: &Map<_, _>| match field {
            Field::Health => format!("{}/{}", it["health"], it["max_health"]),
            _ => it[field.word()].to_string(),
        };
        if is_usual || can_change(game, &players, field) {
            columns.push((heading.to_owned(), cells(&cell)));
        }
    }
    for (id, stat) in scenario.stats_of(Owner::Player) {
        let name = scenario.names.stat(id);
        let cell = |player, it: &Map<_, Value>| match viewer.sees(stat.seen_by, Some(player)) {
            true => plain(it["stats"][&*name].clone()),
            false => "?".to_owned(),
        };
        columns.push((name.to_string(), cells(&cell)));
    }
    let title = match scenario.players_present().saturating_sub(most) {
        0 => String::new(),
        more => format!(
            "The first {most} players ({} more are in --json and --csv)",
            sconce_rules::grouped(more)
        ),
    };
    let row = |at: usize| columns.iter().map(|column| column.1[at].clone()).collect();
    let rows = (0..players.len()).map(row).collect();
    Table { rows, ..Table::new(title, labels, columns.iter().map(|column| column.0.clone())) }
}
