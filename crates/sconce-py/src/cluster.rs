//! A study whose trials are played on other machines.

use std::sync::Arc;

use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use sconce::api::{self, Host, Request, Status};
use sconce_lab::Goal;
use sconce_lab::sim::{self, Findings};
use sconce_report::SimReport;

use crate::answer::{Answer, request};
use crate::waiting::{self, bad_input, wait_for};

/// The client's side.
#[pyclass]
pub struct Plan {
    request: Request,
    study: sim::Study,
    goal: Goal,
    findings: Findings,
}

#[pymethods]
impl Plan {
    #[new]
    fn new(py: Python<'_>, fields: &str) -> PyResult<Self> {
        let request = request("sim", fields)?;
        wait_for(py, Host::native(), None, None, move |host| {
            let Request::Sim(sim) = &request else { unreachable!("the job is `sim`") };
            let (study, goal) = sim.plan(host)?;
            Ok(Self { findings: study.blank(1, 0..study.cells()), request, study, goal })
        })
    }

    fn study(&self, py: Python<'_>) -> Vec<u8> {
        py.detach(|| self.study.to_bytes())
    }

    fn cells(&self) -> usize {
        self.study.cells()
    }

    /// The first trial that is wanted next, and the one after the last.
    fn wanted(&self) -> PyResult<Option<(u64, u64)>> {
        let mark = self.findings.next_mark(self.goal).map_err(bad_input)?;
        Ok(mark.map(|mark| (self.findings.sampled.trials + 1, mark + 1)))
    }

    fn add(&mut self, py: Python<'_>, part: &[u8]) -> PyResult<()> {
        py.detach(|| self.findings.join(Findings::from_bytes(part)?)).map_err(bad_input)
    }

    fn answer(&self) -> PyResult<Answer> {
        let report = SimReport::of(self.findings.clone()).map_err(bad_input)?;
        Ok(Answer::of(api::Answer::new(report, Status::Done).into_any(), &self.request, Vec::new()))
    }
}

/// A worker's side.
#[pyclass(frozen)]
pub struct Study(Arc<sim::Study>);

#[pymethods]
impl Study {
    #[new]
    fn new(py: Python<'_>, bytes: PyBackedBytes) -> PyResult<Self> {
        wait_for(py, Host::native(), Some(waiting::threads("1")?), None, move |host| {
            Ok(Self(Arc::new(sim::Study::from_bytes(&bytes, &host.control)?)))
        })
    }

    /// The findings of a shard, or `None` if it stopped because it was no longer wanted.
    fn play(
        &self,
        py: Python<'_>,
        trials: (u64, u64),
        cells: (usize, usize),
        threads: u64,
        is_wanted: Py<PyAny>,
    ) -> PyResult<Option<Vec<u8>>> {
        let (study, threads) = (Arc::clone(&self.0), waiting::threads(&threads.to_string())?);
        wait_for(py, Host::native(), Some(threads), Some(is_wanted), move |host| {
            let mut findings = study.blank(trials.0, cells.0..cells.1);
            let finished =
                study.play_on(&mut findings, Goal::Trials(trials.1 - trials.0), &host.control)?;
            Ok(finished.then(|| findings.to_bytes()))
        })
    }
}

/// Joins parts of a study, each of which follows on from the one before.
#[pyfunction]
pub fn join(py: Python<'_>, first: &[u8], rest: Vec<PyBackedBytes>) -> PyResult<Vec<u8>> {
    let joined = py.detach(|| {
        let mut findings = Findings::from_bytes(first)?;
        rest.iter()
            .try_for_each(|part| findings.join(Findings::from_bytes(part)?))
            .map(|()| findings.to_bytes())
    });
    joined.map_err(bad_input)
}
