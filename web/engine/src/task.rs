//! Answers a question, alone or as one of several workers.

use std::sync::Arc;

use sconce::api::{Answer, Host, InMemory, Job, Request};
use sconce_scenario::Problem;
use wasm_bindgen::prelude::*;

use crate::failure::Failure;
use crate::host::Hearing;
use crate::sequel::Sequel;
use crate::{Folder, reply, request};

#[wasm_bindgen]
extern "C" {
    pub type Task;
    #[wasm_bindgen(method, getter)]
    fn folder(this: &Task) -> Folder;
    #[wasm_bindgen(method, getter)]
    fn job(this: &Task) -> String;
    #[wasm_bindgen(method, getter)]
    fn fields(this: &Task) -> String;
    #[wasm_bindgen(method, getter)]
    fn workers(this: &Task) -> usize;
    #[wasm_bindgen(method)]
    fn resolve(this: &Task, reply: &str);
    #[wasm_bindgen(method)]
    fn reject(this: &Task, failure: JsValue);
}

/// The engine can be suspended only in an export that needs no glue, so all else goes through the `task`.
#[wasm_bindgen]
pub fn perform(task: Task) {
    match reply_to(&task) {
        Ok(reply) => task.resolve(&reply),
        Err(failure) => task.reject(failure.into()),
    }
}

fn reply_to(task: &Task) -> Result<String, Failure> {
    let (Folder(files), request) = (task.folder(), Arc::new(request(&task.job(), &task.fields())?));
    let hearing = Hearing::new(&files, Some(Arc::clone(&request)), task.workers());
    let (answer, sequel) = answer(&request, &hearing.host, &files)?;
    Ok(reply::json(&answer, &request, &hearing.heard(), &sequel))
}

/// Only the jobs that the page asks for, so that the others are no part of its download.
fn answer(request: &Request, host: &Host, files: &InMemory) -> Result<(Answer, Sequel), Failure> {
    let mut sequel = Sequel::default();
    let answer = match request {
        Request::Run(job) => job.answer(host)?.into_any(),
        Request::Replay(job) => job.answer(host)?.into_any(),
        Request::Duel(job) => job.answer(host)?.into_any(),
        Request::Sim(job) => job.answer_as_it_grows(host)?.into_any(),
        Request::Solve(job) => job.answer(host)?.into_any(),
        Request::Builds(job) => job.answer(host)?.into_any(),
        Request::Tune(job) => job.answer(host)?.into_any(),
        Request::Compare(job) => {
            let (answer, study) = job.answer_with_study(host)?;
            sequel = Sequel::of_comparison(&answer.report, &study)?;
            answer.into_any()
        }
        Request::Exploit(job) => {
            let answer = job.answer(host)?;
            sequel = Sequel::of_search(&answer.report, job, files)?;
            answer.into_any()
        }
        Request::Audit(job) => {
            let answer = job.answer(host)?;
            sequel = Sequel::of_audit(&answer.report, job, files)?;
            answer.into_any()
        }
        _ => return Err(Problem::new("the page does not do this job").into()),
    };
    Ok((answer, sequel))
}
