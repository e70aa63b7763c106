//! A game as a list of moments, for the map.

use sconce_report::{game_stats_json, player_json, room_json};
use sconce_rules::RoomId;
use sconce_scenario::Scenario;
use sconce_world::Game;
use serde::Serialize;
use serde_json::Value;

const MOST_PLAYERS: usize = 120;
const MOST_ROOMS: u32 = 40;
const MOST_SCENES: usize = 1_000;
const MOST_LINES: usize = 20_000;
const SHOWN_FIELDS: [&str; 11] = [
    "stats",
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
];

#[derive(Default, Serialize)]
pub struct Scenes {
    scenes: Vec<Scene>,
    /// Each form that the House has had, since amendments can change it.
    houses: Vec<Vec<Room>>,
    /// Why there are no more scenes, if the game went on.
    cut: Option<String>,
    /// The story since the last scene.
    #[serde(skip)]
    lines: Vec<String>,
    #[serde(skip)]
    lines_told: usize,
    /// The game's period at the last scene.
    #[serde(skip)]
    period: Option<u32>,
}

#[derive(Serialize)]
struct Scene {
    /// The period that its story tells of. The game itself may have gone on to the next.
    period: u32,
    /// Its place in `houses`.
    house: usize,
    /// The story that led here from the scene before.
    lines: Vec<String>,
    players: Vec<Value>,
    /// Those of the game.
    stats: Value,
    /// The stats of each room.
    rooms: Vec<Value>,
}

#[derive(PartialEq, Serialize)]
struct Room {
    name: String,
    exits: Vec<u32>,
    /// The exits that an Ordinance opens while it is kept up, each with its name.
    openings: Vec<(u32, String)>,
}

impl Scenes {
    pub fn tell(&mut self, line: &str) {
        // The title comes before the first scene, and is the report's heading already.
        let is_title = self.scenes.is_empty() && line.ends_with('\n');
        if self.cut.is_none() && !line.is_empty() && !is_title {
            self.lines.push(line.to_owned());
            self.lines_told += 1;
        }
    }

    pub fn add(&mut self, game: &mut Game) {
        if self.cut.is_some() {
            return;
        }
        let scenario = &game.scenario().clone();
        let period = game.read(|view| view.period());
        if self.lines.is_empty() && self.period == Some(period) {
            return;
        }
        self.cut = self.reason_to_end(scenario);
        if self.cut.is_some() {
            return;
        }
        let house = rooms(scenario);
        if self.houses.last() != Some(&house) {
            self.houses.push(house);
        }
        let players = game.read(|view| {
            let player = |id| {
                let mut fields = player_json(view, id);
                fields.retain(|key, _| SHOWN_FIELDS.contains(&key.as_str()));
                fields.insert("name".to_owned(), scenario.names.player(id).into());
                Value::Object(fields)
            };
            scenario.present_players().map(player).collect()
        });
        let lines = std::mem::take(&mut self.lines);
        let heading = lines.iter().rev().find_map(|it| it.strip_prefix("Period ")?.parse().ok());
        let before = self.period.replace(period).unwrap_or(period);
        let (stats, rooms) = game.read(|view| {
            let stats_of = |room| room_json(view, RoomId(room))["stats"].take();
            (game_stats_json(view), (0..scenario.names.rooms.count()).map(stats_of).collect())
        });
        let (period, house) = (heading.unwrap_or(before).min(period), self.houses.len() - 1);
        self.scenes.push(Scene { period, house, lines, players, stats, rooms });
    }

    fn reason_to_end(&self, scenario: &Scenario) -> Option<String> {
        if scenario.players() > MOST_PLAYERS || scenario.names.rooms.count() > MOST_ROOMS {
            return Some(format!("A map holds {MOST_PLAYERS} players and {MOST_ROOMS} rooms."));
        }
        (self.scenes.len() >= MOST_SCENES || self.lines_told > MOST_LINES)
            .then(|| "The game goes on, but the map shows only its start.".to_owned())
    }
}

fn rooms(scenario: &Scenario) -> Vec<Room> {
    let (names, all) = (&scenario.names, 0..scenario.names.rooms.count());
    let room = |id: RoomId| {
        let kind = scenario.rooms.kind(id);
        let (ring, in_ring) = kind.neighbours(id);
        let is_exit =
            |&to: &u32| kind.lists_exit(RoomId(to)) || ring[..in_ring].contains(&RoomId(to));
        let openings = kind.openers.iter().filter_map(|&opener| {
            let to = scenario.ordinances[opener.index()].opens?;
            Some((to.0, names.ordinance(opener).into_owned()))
        });
        Room {
            name: names.room(id).into_owned(),
            exits: all.clone().filter(is_exit).collect(),
            openings: openings.collect(),
        }
    };
    all.clone().map(RoomId).map(room).collect()
}
