//! `sconce._native`: the commands of `sconce`, callable from Python. `_native.pyi` has its types.

#![cfg(feature = "python")]

use std::ffi::OsString;
use std::fmt::Display;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use pyo3::exceptions::{PyRuntimeError, PyValueError};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use sconce::cli::embedded;
use sconce_lab::sim::{self, Findings};
use sconce_lab::{Control, Goal};

pyo3::create_exception!(
    sconce,
    InputError,
    PyValueError,
    "Bad input, with the command line's message."
);

fn bad_input(message: impl Display) -> PyErr {
    InputError::new_err(message.to_string())
}

/// Does `work` on a thread of its own, without the GIL, while this one answers Ctrl-C.
fn interruptibly<R: Send + 'static>(
    py: Python<'_>,
    work: impl FnOnce(Arc<Control>) -> Result<R, String> + Send + 'static,
) -> PyResult<R> {
    let (control, (sender, receiver)) = (Arc::new(Control::default()), mpsc::channel());
    let shared = Arc::clone(&control);
    std::thread::Builder::new()
        .stack_size(8 << 20)
        .spawn(move || sender.send(work(shared)).is_ok())?;
    py.detach(move || {
        loop {
            match receiver.recv_timeout(Duration::from_millis(50)) {
                Ok(result) => return result.map_err(bad_input),
                Err(RecvTimeoutError::Timeout) => {
                    Python::attach(|py| py.check_signals()).inspect_err(|_| _ = control.stop())?;
                }
                Err(RecvTimeoutError::Disconnected) => {
                    return Err(PyRuntimeError::new_err("Sconce stopped on a fault of its own"));
                }
            }
        }
    })
}

#[pyclass(frozen)]
struct Answer(Mutex<embedded::Answer>);

impl Answer {
    fn render<R: Send>(&self, py: Python<'_>, render: fn(&embedded::Answer) -> R) -> R {
        py.detach(|| render(&self.0.lock().expect("rendering does not panic")))
    }
}

#[pymethods]
impl Answer {
    #[new]
    fn new(py: Python<'_>, arguments: Vec<OsString>) -> PyResult<Self> {
        interruptibly(py, move |control| embedded::answer(&arguments, control))
            .map(Mutex::new)
            .map(Self)
    }

    fn json(&self, py: Python<'_>) -> Vec<u8> {
        self.render(py, embedded::Answer::json)
    }

    fn rows(&self, py: Python<'_>) -> String {
        self.render(py, embedded::Answer::rows)
    }

    fn text(&self, py: Python<'_>) -> String {
        self.render(py, embedded::Answer::text)
    }

    fn html(&self, py: Python<'_>) -> String {
        self.render(py, embedded::Answer::html)
    }

    fn remarks(&self, py: Python<'_>) -> String {
        self.render(py, |answer| answer.remarks.clone())
    }
}

/// The client's side of a distributed study.
#[pyclass]
struct Plan {
    plan: embedded::Plan,
    findings: Findings,
}

#[pymethods]
impl Plan {
    #[new]
    fn new(py: Python<'_>, arguments: Vec<OsString>) -> PyResult<Self> {
        let plan = interruptibly(py, move |control| embedded::Plan::new(&arguments, &control))?;
        Ok(Self { findings: plan.study.blank(1, 0..plan.study.cells()), plan })
    }

    fn study(&self, py: Python<'_>) -> Vec<u8> {
        py.detach(|| self.plan.study.to_bytes())
    }

    fn cells(&self) -> usize {
        self.plan.study.cells()
    }

    /// The first trial that is wanted next, and the one after the last.
    fn wanted(&self) -> PyResult<Option<(u64, u64)>> {
        let mark = self.plan.next_mark(&self.findings).map_err(bad_input)?;
        Ok(mark.map(|mark| (self.findings.sampled.trials + 1, mark + 1)))
    }

    fn add(&mut self, py: Python<'_>, part: &[u8]) -> PyResult<()> {
        py.detach(|| self.findings.join(Findings::from_bytes(part)?)).map_err(bad_input)
    }

    fn answer(&self) -> PyResult<Answer> {
        self.plan.answer(self.findings.clone()).map(Mutex::new).map(Answer).map_err(bad_input)
    }
}

/// A worker's side of it.
#[pyclass(frozen)]
struct Study(sim::Study);

#[pymethods]
impl Study {
    #[new]
    fn new(py: Python<'_>, bytes: &[u8]) -> PyResult<Self> {
        on_threads(py, 1, || sim::Study::from_bytes(bytes, &Control::default())).map(Self)
    }

    fn play(
        &self,
        py: Python<'_>,
        trials: (u64, u64),
        cells: (usize, usize),
        threads: usize,
    ) -> PyResult<Vec<u8>> {
        on_threads(py, threads, || {
            let mut findings = self.0.blank(trials.0, cells.0..cells.1);
            let goal = Goal::Trials(trials.1 - trials.0);
            self.0.play_on(&mut findings, goal, &Control::default()).map(|_| findings.to_bytes())
        })
    }
}

fn on_threads<R: Send, E: Display + Send>(
    py: Python<'_>,
    threads: usize,
    work: impl FnOnce() -> Result<R, E> + Send,
) -> PyResult<R> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).stack_size(8 << 20).build();
    let pool = pool.map_err(|error| PyRuntimeError::new_err(error.to_string()))?;
    py.detach(|| pool.install(work)).map_err(bad_input)
}

/// Joins parts of a study, each of which follows on from the one before.
#[pyfunction]
fn join(py: Python<'_>, first: &[u8], rest: Vec<PyBackedBytes>) -> PyResult<Vec<u8>> {
    let joined = py.detach(|| {
        let mut findings = Findings::from_bytes(first)?;
        rest.iter()
            .try_for_each(|part| findings.join(Findings::from_bytes(part)?))
            .map(|()| findings.to_bytes())
    });
    joined.map_err(bad_input)
}

#[pyfunction]
fn main(py: Python<'_>, arguments: Vec<OsString>) -> u8 {
    py.detach(|| sconce::cli::main(arguments))
}

#[pymodule(name = "_native")]
mod native {
    #[pymodule_export]
    use super::{Answer, InputError, Plan, Study, join, main};

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
