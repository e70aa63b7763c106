//! A game as a list of moments, for the map.

use std::sync::Arc;

use sconce_report::Viewer;
use sconce_scenario::Scenario;
use sconce_world::Game;
use serde::Serialize;

use crate::scene::{self, Room, Scene};

const MOST_SCENES: usize = 1_000;
pub const MOST_LINES: usize = 20_000;
/// The players and rooms of all scenes together.
const MOST_SIZE: usize = 160_000;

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
    /// The game's period and its rules at the last scene.
    #[serde(skip)]
    period: Option<u32>,
    #[serde(skip)]
    rules: Option<Arc<Scenario>>,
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
        let scenario = Arc::clone(game.scenario());
        let period = game.read(|view| view.period());
        if self.lines.is_empty() && self.period == Some(period) {
            return;
        }
        self.cut = scene::too_large(&scenario).or_else(|| self.too_long());
        if self.cut.is_some() {
            return;
        }
        if !self.rules.replace(Arc::clone(&scenario)).is_some_and(|it| Arc::ptr_eq(&it, &scenario))
        {
            let house = scene::house(&scenario);
            if self.houses.last() != Some(&house) {
                self.houses.push(house);
            }
        }
        let mut scene = game.read(|view| Scene::of(view, Viewer::Referee));
        scene.lines = std::mem::take(&mut self.lines);
        let heading =
            scene.lines.iter().rev().find_map(|it| it.strip_prefix("Period ")?.parse().ok());
        let before = self.period.replace(period).unwrap_or(period);
        (scene.period, scene.house) =
            (heading.unwrap_or(before).min(period), self.houses.len() - 1);
        self.scenes.push(scene);
    }

    fn too_long(&self) -> Option<String> {
        let size = self.scenes.len() * self.scenes.last().map_or(0, Scene::size);
        (self.scenes.len() >= MOST_SCENES || self.lines_told > MOST_LINES || size > MOST_SIZE)
            .then(|| "The game goes on, but the map shows only its start.".to_owned())
    }
}
