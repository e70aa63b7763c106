//! The site's front on [`sconce::api`]. Requests, replies and errors cross to JavaScript as JSON,
//! whose shapes are declared again in `web/src/engine/types.ts`.

mod crew;
mod failure;
mod host;
mod outline;
mod reply;
mod scene;
mod scenes;
mod seat;
mod sequel;
mod task;

use sconce::api::{InMemory, Request};
use sconce_scenario::{Problem, Source};
use wasm_bindgen::prelude::*;

use crate::failure::Failure;

/// The files that requests can name.
#[wasm_bindgen]
#[derive(Default)]
pub struct Folder(InMemory);

#[wasm_bindgen]
impl Folder {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    pub fn insert(&self, path: &str, bytes: &[u8]) {
        self.0.insert(path, bytes);
    }

    /// The errors of a scenario, the files that it reads and the names that it defines.
    pub fn outline(&self, path: &str) -> String {
        outline::of(&self.0, path).to_string()
    }
}

/// The text of a file, as the command would read it.
#[wasm_bindgen]
pub fn decode(path: &str, bytes: &[u8]) -> Result<String, Failure> {
    let files = InMemory::default();
    files.insert(path, bytes);
    Ok(Source::open(&files, path.as_ref())?.text.clone())
}

/// The command that makes a request. It fails if the API has no such job or field.
#[wasm_bindgen]
pub fn command(job: &str, fields: &str) -> Result<String, Failure> {
    Ok(request(job, fields)?.command())
}

fn request(job: &str, fields: &str) -> Result<Request, Failure> {
    Ok(Request::from_json(job, parse(fields)?)?)
}

fn parse(fields: &str) -> Result<serde_json::Value, Problem> {
    serde_json::from_str(fields).map_err(|error| Problem::new(error.to_string()))
}
