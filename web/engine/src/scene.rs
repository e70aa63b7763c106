//! One moment of a game, as far as a viewer may see it.

use sconce_report::{Viewer, Wording, game_stats_json, player_json, room_json};
use sconce_rules::{PlayerId, RoomId};
use sconce_scenario::{Owner, Scenario, SeenBy};
use sconce_world::{GameView, Keeper, PileAt};
use serde::Serialize;
use serde_json::{Map, Value, json};

const MOST_PLAYERS: usize = 120;
const MOST_ROOMS: usize = 40;
const MOST_SQUARES: usize = 400;
const SHOWN_FIELDS: [&str; 15] = [
    "room",
    "alive",
    "asleep",
    "health",
    "max_health",
    "in_combat",
    "opponent",
    "activity",
    "level",
    "points",
    "macks",
    "abilities",
    "talismans",
    "statuses",
    "won",
];

#[derive(Default, Serialize)]
pub struct Scene {
    /// The period that its story tells of. The game itself may have gone on to the next.
    pub period: u32,
    /// The place of its House among those that the game has had.
    pub house: usize,
    /// The story that led here from the scene before.
    pub lines: Vec<String>,
    players: Vec<Value>,
    rooms: Vec<Value>,
    /// The stats and piles of the game itself.
    table: Value,
}

#[derive(PartialEq, Serialize)]
pub struct Room {
    name: String,
    exits: Vec<u32>,
    /// The exits that an Ordinance opens while it is kept up, each with its name.
    openings: Vec<(u32, String)>,
    /// For a square of a grid, the number of the first square and how many are in a row.
    grid: Option<[u32; 2]>,
}

/// Why this game has no map, if it has none.
pub fn too_large(scenario: &Scenario) -> Option<String> {
    let count = |is_grid: bool| -> usize {
        let kinds = scenario.rooms.kinds.iter().filter(|it| it.row_length.is_some() == is_grid);
        kinds.map(|it| it.rooms.len()).sum()
    };
    (scenario.players() > MOST_PLAYERS || count(false) > MOST_ROOMS || count(true) > MOST_SQUARES)
        .then(|| {
            format!(
                "A map holds {MOST_PLAYERS} players, {MOST_ROOMS} rooms and {MOST_SQUARES} squares."
            )
        })
}

pub fn house(scenario: &Scenario) -> Vec<Room> {
    let (names, all) = (&scenario.names, 0..scenario.names.rooms.count());
    let room = |id: RoomId| {
        let kind = scenario.rooms.kind(id);
        let openings = kind.openers.iter().filter_map(|&opener| {
            let to = scenario.ordinances[opener.index()].opens?;
            Some((to.0, names.ordinance(opener).into_owned()))
        });
        Room {
            name: names.room(id).into_owned(),
            exits: all.clone().filter(|&to| kind.has_exit(id, RoomId(to))).collect(),
            openings: openings.collect(),
            grid: kind.row_length.map(|row| [kind.rooms.start, row]),
        }
    };
    all.clone().map(RoomId).map(room).collect()
}

impl Scene {
    /// Of a game that is [`too_large`], it has only the viewer's own player.
    pub fn of(game: &GameView<'_>, viewer: Viewer) -> Self {
        let (scenario, sight) = (game.scenario(), Sight { game, viewer });
        let fits = too_large(scenario).is_none();
        let is_own = |player| viewer == Viewer::Player(player);
        let present = scenario.present_players().filter(|&it| fits || is_own(it));
        let players: Vec<_> = present.map(|it| sight.player(it, is_own(it))).collect();
        let own_room = players.iter().find(|it| it["own"] == true).map(|it| it["room"].clone());
        let room = |number| {
            let mut all = room_json(game, RoomId(number));
            let is_own =
                own_room.as_ref().is_some_and(|it| *it == *scenario.names.room(RoomId(number)));
            let mut seen = sight.belongings(Owner::Room, number, is_own, all["stats"].take());
            seen.insert("talismans".to_owned(), all["talismans"].take());
            Value::Object(seen)
        };
        let rooms = (0..scenario.names.rooms.count()).filter(|_| fits).map(room).collect();
        let table = sight.belongings(Owner::Game, 0, false, game_stats_json(game)).into();
        Self { period: game.period(), players, rooms, table, ..Self::default() }
    }

    /// How many players and rooms it describes.
    pub fn size(&self) -> usize {
        self.players.len() + self.rooms.len()
    }
}

struct Sight<'a, 'b> {
    game: &'a GameView<'b>,
    viewer: Viewer,
}

impl Sight<'_, '_> {
    fn player(&self, player: PlayerId, is_own: bool) -> Value {
        let mut fields = player_json(self.game, player);
        let seen = self.belongings(Owner::Player, player.0, is_own, fields["stats"].take());
        fields.retain(|key, _| SHOWN_FIELDS.contains(&key.as_str()));
        fields.extend(seen);
        fields.insert("name".to_owned(), self.game.scenario().names.player(player).into());
        fields.insert("own".to_owned(), is_own.into());
        Value::Object(fields)
    }

    /// The stats and piles of one owner. A stat that is not seen is `?`, and such a pile is its size.
    fn belongings(
        &self,
        kind: Owner,
        owner: u32,
        is_own: bool,
        mut stats: Value,
    ) -> Map<String, Value> {
        let (scenario, names) = (self.game.scenario(), &self.game.scenario().names);
        let sees = |seen_by| {
            self.viewer == Viewer::Referee
                || seen_by == SeenBy::All
                || (seen_by == SeenBy::Owner && is_own)
        };
        for (stat, _) in scenario.stats_of(kind).filter(|it| !sees(it.1.seen_by)) {
            stats[&*names.stat(stat)] = "?".into();
        }
        let piles = scenario.piles_of(kind).map(|(pile, rules)| {
            let copies = self.game.copies(Keeper::Pile(PileAt { pile, owner }));
            let mut counts = json!({});
            for (thing, values) in &copies {
                let stats = scenario.stats_of(Owner::Talisman).zip(values);
                let stats = stats.filter(|((_, it), _)| sees(it.seen_by) && !it.is_quiet);
                let worded = stats.filter_map(|((stat, _), value)| {
                    let words = match Wording(scenario).stat_value(stat, value) {
                        Value::String(word) => word,
                        Value::Number(number) if number != 0.into() => number.to_string(),
                        Value::Bool(true) => "yes".to_owned(),
                        _ => return None,
                    };
                    Some(format!("{} {words}", names.stat(stat)))
                });
                let count = match Vec::from_iter(worded).join(", ").as_str() {
                    "" => &mut counts[&*names.thing(*thing)],
                    stats => &mut counts[format!("{} ({stats})", names.thing(*thing))],
                };
                *count = (count.as_u64().unwrap_or(0) + 1).into();
            }
            (names.pile(pile), if sees(rules.seen_by) { counts } else { copies.len().into() })
        });
        Map::from_iter([("stats".to_owned(), stats), ("piles".to_owned(), piles.collect())])
    }
}
