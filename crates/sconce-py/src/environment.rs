//! The native half of `parallel_env`.

use std::sync::Mutex;

use pyo3::prelude::*;
use pyo3::types::PyByteArray;

use crate::forking::detached;
use crate::game::scenario;
use crate::waiting::bad_input;

/// A reward, whether the agent is terminated and truncated, and a refusal.
type Outcome = (f64, bool, bool, Option<&'static str>);

#[pyclass(frozen)]
pub struct Environment {
    inner: Mutex<sconce::Environment>,
    /// The request's seed, or the file's, or a fresh one.
    #[pyo3(get)]
    seed: u64,
    #[pyo3(get)]
    agents: Vec<String>,
    #[pyo3(get)]
    actions: Vec<String>,
    #[pyo3(get)]
    features: Vec<String>,
}

impl Environment {
    fn with<R: Send>(
        &self,
        py: Python<'_>,
        work: impl FnOnce(&mut sconce::Environment) -> R + Send,
    ) -> R {
        detached(py, || work(&mut self.inner.lock().expect("play does not panic")))
    }
}

#[pymethods]
impl Environment {
    #[new]
    fn new(
        py: Python<'_>,
        fields: &str,
        agents: Vec<String>,
        reward: &str,
        periods: u32,
        features: Option<Vec<String>>,
    ) -> PyResult<Self> {
        let (scenario, seed) = scenario(py, fields)?;
        let made = detached(py, || {
            let usual = sconce::Environment::new(&scenario, &agents, reward, periods)?;
            if let Some(features) = features { usual.observing(&features) } else { Ok(usual) }
        });
        let inner = made.map_err(bad_input)?;
        let [agents, actions, features] =
            [inner.agents(), inner.actions(), inner.features()].map(<[_]>::to_vec);
        Ok(Self { inner: inner.into(), seed, agents, actions, features })
    }

    fn reset(&self, py: Python<'_>, seed: u64, trial: u64) -> PyResult<()> {
        self.with(py, |inner| inner.reset(seed, trial)).map_err(bad_input)
    }

    fn step(&self, py: Python<'_>, actions: Vec<Vec<usize>>) -> PyResult<Vec<Outcome>> {
        let actions: Vec<_> = actions.iter().map(Vec::as_slice).collect();
        let outcomes = self.with(py, |inner| inner.step(&actions)).map_err(bad_input)?;
        Ok(outcomes
            .iter()
            .map(|it| (it.reward, it.is_terminated, it.is_truncated, it.refusal))
            .collect())
    }

    /// The bytes of an array of `float32`, and of a mask of `int8`.
    fn observe<'py>(
        &self,
        py: Python<'py>,
        agent: usize,
    ) -> PyResult<(Bound<'py, PyByteArray>, Bound<'py, PyByteArray>)> {
        let (values, legal) =
            self.with(py, |inner| (inner.observe(agent), inner.legal_actions(agent)));
        let values: Vec<_> =
            values.iter().flat_map(|&value| (value as f32).to_ne_bytes()).collect();
        let mask = PyByteArray::new_with(py, self.actions.len(), |mask| {
            legal.iter().for_each(|&action| mask[action] = 1);
            Ok(())
        })?;
        Ok((PyByteArray::new(py, &values), mask))
    }

    fn state(&self, py: Python<'_>) -> String {
        self.with(py, |inner| inner.state().to_string())
    }
}
