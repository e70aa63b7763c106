//! This worker's link to the others that answer the same question. The page deals the pieces.

use std::time::Duration;

use sconce_lab::{Crew, Finished, Turn};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_name = askForTurn)]
    fn ask_for_turn(pieces: usize, result: Option<Vec<u8>>, steps: f64);
    #[wasm_bindgen(js_name = givenTurn)]
    fn given_turn() -> Given;
    #[wasm_bindgen(js_name = givenResult)]
    fn given_result(piece: usize) -> Option<Vec<u8>>;

    type Given;
    #[wasm_bindgen(method, getter)]
    fn piece(this: &Given) -> Option<usize>;
    #[wasm_bindgen(method, getter)]
    fn steps(this: &Given) -> f64;
    #[wasm_bindgen(method, getter)]
    fn time(this: &Given) -> f64;
    #[wasm_bindgen(method, getter, js_name = isStopped)]
    fn is_stopped(this: &Given) -> bool;
}

// The engine can be suspended only in an import that has no glue, so this takes and gives nothing.
#[wasm_bindgen(raw_module = "../src/engine/turns")]
extern "C" {
    #[wasm_bindgen(js_name = awaitTurn)]
    fn await_turn();
}

/// So many workers.
#[derive(Debug)]
pub struct Workers(pub usize);

impl Crew for Workers {
    fn size(&self) -> usize {
        self.0
    }

    fn take_turn(&self, pieces: usize, finished: Option<Finished>) -> Turn {
        let (result, steps) = finished.map_or((None, 0), |it| (it.result, it.steps));
        ask_for_turn(pieces, result, steps as f64);
        await_turn();
        let given = given_turn();
        let steps = given.steps() as u64;
        match given.piece() {
            Some(piece) => Turn::Play { piece, steps },
            None => Turn::Gather {
                results: (0..pieces).map(given_result).collect(),
                steps,
                time: Duration::from_secs_f64(given.time() / 1e3),
                is_stopped: given.is_stopped(),
            },
        }
    }
}
