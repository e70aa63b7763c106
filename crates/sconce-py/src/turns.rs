//! The native half of `env`.

use std::sync::Mutex;

use pyo3::prelude::*;

use crate::forking::detached;
use crate::game::scenario;
use crate::waiting::bad_input;

/// Whose choice it is, their legal actions, each agent's goal, and whether a bound ended the game.
type Standing = (Option<usize>, Vec<usize>, Vec<f64>, bool);

#[pyclass(frozen)]
pub struct TurnEnvironment {
    inner: Mutex<sconce::TurnEnvironment>,
    /// The request's seed, or the file's, or a fresh one.
    #[pyo3(get)]
    seed: u64,
    #[pyo3(get)]
    agents: Vec<String>,
    #[pyo3(get)]
    features: Vec<String>,
    #[pyo3(get)]
    most_actions: usize,
}

impl TurnEnvironment {
    fn with<R: Send>(
        &self,
        py: Python<'_>,
        work: impl FnOnce(&mut sconce::TurnEnvironment) -> R + Send,
    ) -> R {
        detached(py, || work(&mut self.inner.lock().expect("play does not panic")))
    }
}

fn standing(inner: &sconce::TurnEnvironment) -> Standing {
    (inner.agent(), inner.legal_actions(), inner.goals(), inner.is_truncated())
}

#[pymethods]
impl TurnEnvironment {
    #[new]
    fn new(py: Python<'_>, fields: &str, agents: Vec<String>) -> PyResult<Self> {
        let (scenario, seed) = scenario(py, fields)?;
        let inner =
            detached(py, || sconce::TurnEnvironment::new(&scenario, &agents)).map_err(bad_input)?;
        let (agents, features) = (inner.agents().to_vec(), inner.features().to_vec());
        Ok(Self { most_actions: inner.most_actions(), inner: inner.into(), seed, agents, features })
    }

    fn reset(&self, py: Python<'_>, seed: u64, trial: u64) -> PyResult<Standing> {
        self.with(py, |inner| inner.reset(seed, trial).map(|()| standing(inner))).map_err(bad_input)
    }

    fn step(&self, py: Python<'_>, action: usize) -> PyResult<Standing> {
        self.with(py, |inner| inner.step(action).map(|()| standing(inner))).map_err(bad_input)
    }

    fn observe(&self, py: Python<'_>, agent: usize) -> Vec<f64> {
        self.with(py, |inner| inner.observe(agent).to_vec())
    }

    fn actions(&self, py: Python<'_>) -> Vec<String> {
        self.with(py, |inner| inner.actions().map(str::to_owned).collect())
    }
}
