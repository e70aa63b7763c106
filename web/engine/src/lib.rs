//! The site's front on [`sconce::api`]. Requests, replies and errors cross to JavaScript as JSON,
//! whose shapes are declared again in `web/src/engine/types.ts`.

mod failure;
mod host;
mod outline;
mod reply;
mod scenes;
mod study;

use sconce::api::{InMemory, Request};
use wasm_bindgen::prelude::*;

use crate::failure::Failure;
use crate::host::Hearing;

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

    /// Does a whole job, and gives its reply.
    pub fn answer(&self, job: &str, fields: &str) -> Result<String, Failure> {
        let request = request(job, fields)?;
        let hearing = Hearing::new(&self.0, matches!(job, "run" | "replay"));
        let answer = request.answer(&hearing.host)?;
        Ok(reply::json(&answer, &request, &hearing))
    }

    /// The errors of a scenario, the files that it reads and the names that it defines.
    pub fn outline(&self, path: &str) -> String {
        outline::of(&self.0, path).to_string()
    }
}

/// The command that makes a request. It fails if the API has no such job or field.
#[wasm_bindgen]
pub fn command(job: &str, fields: &str) -> Result<String, Failure> {
    Ok(request(job, fields)?.command())
}

fn request(job: &str, fields: &str) -> Result<Request, Failure> {
    let fields = serde_json::from_str(fields)
        .map_err(|error| sconce_scenario::Problem::new(error.to_string()))?;
    Ok(Request::from_json(job, fields)?)
}
