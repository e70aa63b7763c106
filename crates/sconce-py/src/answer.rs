//! A job that is done on this machine.

use std::sync::{Arc, Mutex};

use pyo3::prelude::*;
use sconce::api::{self, Host, Listener, Report, Request};
use sconce_scenario::printable;

use crate::waiting::{self, bad_input, wait_for};

pub fn request(job: &str, fields: &str) -> PyResult<Request> {
    Request::from_json(job, serde_json::from_str(fields).map_err(bad_input)?).map_err(bad_input)
}

#[derive(Default)]
struct Remarks(Mutex<Vec<String>>);

impl Listener for Remarks {
    fn remark(&self, remark: &str) {
        self.0.lock().expect("no remark panics").push(remark.to_owned());
    }
}

/// A report, to be rendered on demand.
#[pyclass(frozen)]
pub struct Answer {
    answer: Mutex<api::Answer>,
    command: String,
    /// What the command would have said on standard error.
    remarks: String,
}

impl Answer {
    pub fn of(answer: api::Answer, request: &Request, mut remarks: Vec<String>) -> Self {
        remarks.extend(answer.report.warnings().iter().map(|it| printable(it).into_owned()));
        remarks.extend(answer.faults.iter().map(ToString::to_string));
        Self { answer: answer.into(), command: request.command(), remarks: remarks.join("\n") }
    }

    fn render<R: Send>(&self, py: Python<'_>, render: impl FnOnce(&api::Answer) -> R + Send) -> R {
        py.detach(|| render(&self.answer.lock().expect("rendering does not panic")))
    }
}

#[pymethods]
impl Answer {
    #[new]
    fn new(
        py: Python<'_>,
        job: &str,
        fields: &str,
        threads: Option<&str>,
        quiet: bool,
    ) -> PyResult<Self> {
        let (request, threads) =
            (request(job, fields)?, threads.map(waiting::threads).transpose()?);
        let (mut host, remarks) = (Host::native(), Arc::new(Remarks::default()));
        if !quiet {
            host.listener = remarks.clone();
        }
        wait_for(py, host, threads, None, move |host| {
            let work = || request.answer(host);
            let answer = if quiet { work() } else { sconce::cli::with_bar(&host.control, work) }?;
            Ok(Self::of(answer, &request, remarks.0.lock().expect("no remark panics").clone()))
        })
    }

    fn json(&self, py: Python<'_>) -> Vec<u8> {
        self.render(py, api::Answer::json)
    }

    /// The rows of the CSV, headings first, as a JSON list of lists.
    fn rows(&self, py: Python<'_>) -> String {
        self.render(py, |answer| serde_json::Value::from(answer.rows()).to_string())
    }

    fn text(&self, py: Python<'_>) -> String {
        self.render(py, api::Answer::text)
    }

    fn html(&self, py: Python<'_>) -> String {
        self.render(py, |answer| answer.html(&self.command))
    }

    fn remarks(&self) -> &str {
        &self.remarks
    }
}
