//! The site's front on [`sconce::api`]. Requests, replies and errors cross to JavaScript as JSON,
//! whose shapes are declared again in `web/src/engine/types.ts`.

mod failure;
mod host;
mod outline;
mod reply;
mod scene;
mod scenes;
mod seat;
mod sequel;
mod study;

use sconce::api::{Answer, Host, InMemory, Job, Request};
use sconce_scenario::{Problem, Source};
use wasm_bindgen::prelude::*;

use crate::failure::Failure;
use crate::host::Hearing;
use crate::sequel::Sequel;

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
        let (answer, sequel) = match &request {
            Request::Exploit(search) => {
                let answer = search.answer(&hearing.host)?;
                let sequel = Sequel::of_search(&answer.report, search, &self.0)?;
                (answer.into_any(), sequel)
            }
            Request::Audit(audit) => {
                let answer = audit.answer(&hearing.host)?;
                let sequel = Sequel::of_audit(&answer.report, audit, &self.0)?;
                (answer.into_any(), sequel)
            }
            request => (answer(request, &hearing.host)?, Sequel::default()),
        };
        Ok(reply::json(&answer, &request, &hearing, &sequel))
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

/// Only the jobs that the page asks for whole, so that the others are no part of its download.
fn answer(request: &Request, host: &Host) -> Result<Answer, Failure> {
    Ok(match request {
        Request::Run(job) => job.answer(host)?.into_any(),
        Request::Replay(job) => job.answer(host)?.into_any(),
        Request::Duel(job) => job.answer(host)?.into_any(),
        Request::Solve(job) => job.answer(host)?.into_any(),
        Request::Builds(job) => job.answer(host)?.into_any(),
        Request::Tune(job) => job.answer(host)?.into_any(),
        _ => return Err(Problem::new("the page does not do this job in one piece").into()),
    })
}

fn request(job: &str, fields: &str) -> Result<Request, Failure> {
    Ok(Request::from_json(job, parse(fields)?)?)
}

fn parse(fields: &str) -> Result<serde_json::Value, Problem> {
    serde_json::from_str(fields).map_err(|error| Problem::new(error.to_string()))
}
