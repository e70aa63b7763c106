//! A game in which the visitor has a seat. The worker waits inside it at each of their choices.

use sconce::Error;
use sconce::api::seat::{self, Next, Rivals, Seat};
use sconce::api::{Count, Input, Playing};
use sconce::session::Story;
use sconce_report::{Viewer, result};
use sconce_scenario::Problem;
use sconce_world::Decision;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use wasm_bindgen::prelude::*;

use crate::Folder;
use crate::failure::Failure;
use crate::host::Hearing;
use crate::scene::{self, Scene};
use crate::scenes::MOST_LINES;

#[wasm_bindgen]
extern "C" {
    /// Shows a stop of the game. If it has choices, it waits, and gives the place of one.
    #[wasm_bindgen(js_name = reportStop)]
    fn report_stop(stop: &str) -> Option<usize>;
}

fn field<T: DeserializeOwned>(fields: &Value, key: &str) -> Result<Option<T>, Problem> {
    let value = &fields[key];
    serde_json::from_value(value.clone())
        .map_err(|error| Problem::new(format!("invalid value {value} for `{key}`: {error}")))
}

#[wasm_bindgen]
impl Folder {
    /// Plays the whole game.
    pub fn sit(&self, fields: &str) -> Result<(), Failure> {
        let fields = &crate::parse(fields)?;
        let (file, name): (Option<Input>, Option<String>) =
            (field(fields, "file")?, field(fields, "as")?);
        let playouts: Option<Count<0, 1_000_000>> = field(fields, "playouts")?;
        let rivals = Rivals {
            all_search: fields["rivals"] == "search",
            playouts: playouts.map(|it| it.get() as u32),
        };
        let mut playing = Playing::default();
        (playing.seed, playing.set) =
            (field(fields, "seed")?, field(fields, "set")?.unwrap_or_default());
        let hearing = Hearing::new(&self.0, None, 1);
        let Seat { scenario, player, seed } = Seat::take(
            &file.unwrap_or_default(),
            name.as_deref(),
            rivals,
            &playing,
            &hearing.host,
        )?;

        let (viewer, remarks) = (Viewer::Player(player), hearing.heard().remarks.clone());
        let (mut story, name) = (Story::to(viewer, 1), scenario.names.player(player).into_owned());
        seat::play(scenario, (seed, 1), true, move |game, events, next| {
            let (mut telling, mut scene) = (story.with(game.scenario()), Scene::of(game, viewer));
            scene.lines = events.iter().flat_map(|it| telling.tell(it)).collect();
            scene.lines.drain(..scene.lines.len().saturating_sub(MOST_LINES));
            let next = match next {
                Next::Choice(offer) => {
                    let kind = match offer.decision {
                        Decision::Business => "business",
                        Decision::Pick => "pick",
                        Decision::Answer => "answer",
                    };
                    json!({ "kind": kind, "choices": offer.choices })
                }
                Next::End { is_finished } => {
                    json!({ "isFinished": is_finished, "result": result(game).trim() })
                }
                Next::Failure(problem) => json!({ "errors": Error::from(problem).diagnostics() }),
            };
            let cut = scene::too_large(game.scenario());
            let house = if cut.is_none() { scene::house(game.scenario()) } else { Vec::new() };
            let stop = json!({
                "player": name,
                "scene": scene,
                "house": house,
                "cut": cut,
                "remarks": remarks,
                "next": next,
            });
            report_stop(&stop.to_string())
        });
        Ok(())
    }
}
