//! A game that Python plays a statement at a time.

use std::sync::Mutex;
use std::time::{Duration, Instant};

use pyo3::prelude::*;
use sconce::Scenario;
use sconce::api::Request;
use serde_json::Value;

use crate::answer::request;
use crate::forking::detached;
use crate::waiting::bad_input;

/// The scenario and the seed that the `fields` of a `run` give.
pub fn scenario(py: Python<'_>, fields: &str) -> PyResult<(Scenario, u64)> {
    let Request::Run(run) = request("run", fields)? else { unreachable!("`run` is a Run") };
    detached(py, || Scenario::of_request(&run)).map_err(bad_input)
}

/// Raises `InputError` unless the scenario of a `run` is sound.
#[pyfunction]
pub fn check(py: Python<'_>, fields: &str) -> PyResult<()> {
    scenario(py, fields).map(drop)
}

#[pyclass(frozen)]
pub struct Game(Mutex<sconce::Game>);

impl Game {
    fn with<R: Send>(&self, py: Python<'_>, work: impl FnOnce(&mut sconce::Game) -> R + Send) -> R {
        detached(py, || work(&mut self.0.lock().expect("play does not panic")))
    }
}

#[pymethods]
impl Game {
    /// The game before its script.
    #[new]
    fn new(py: Python<'_>, fields: &str) -> PyResult<Self> {
        let (scenario, seed) = scenario(py, fields)?;
        Ok(Self(detached(py, || sconce::Game::new(&scenario, seed)).into()))
    }

    #[staticmethod]
    fn from_bytes(py: Python<'_>, bytes: &[u8]) -> PyResult<Self> {
        Ok(Self(detached(py, || sconce::Game::from_bytes(bytes)).map_err(bad_input)?.into()))
    }

    /// Plays statements, or else the script, and returns the JSON of any events that are wanted.
    fn play(
        &self,
        py: Python<'_>,
        statements: Option<&str>,
        wants_events: bool,
    ) -> PyResult<String> {
        self.with(py, |game| {
            let (mut events, mut signal, mut looked) = (Vec::new(), Ok(()), Instant::now());
            let mut goes_on = || {
                if looked.elapsed() > Duration::from_millis(50) {
                    (signal, looked) = (Python::attach(|py| py.check_signals()), Instant::now());
                }
                signal.is_ok()
            };
            let played =
                game.play_watched(statements, wants_events.then_some(&mut events), &mut goes_on);
            signal?;
            played.map_err(bad_input)?;
            Ok(Value::from(events).to_string())
        })
    }

    fn legal_actions(&self, py: Python<'_>, player: &str) -> PyResult<Vec<String>> {
        self.with(py, |game| game.legal_actions(player)).map_err(bad_input)
    }

    fn state(&self, py: Python<'_>) -> String {
        self.with(py, |game| game.state().to_string())
    }

    fn period(&self, py: Python<'_>) -> u32 {
        self.with(py, sconce::Game::period)
    }

    fn copy(&self, py: Python<'_>) -> Self {
        Self(self.with(py, sconce::Game::copy).into())
    }

    fn save(&self, py: Python<'_>) -> Vec<u8> {
        self.with(py, sconce::Game::to_bytes)
    }
}
