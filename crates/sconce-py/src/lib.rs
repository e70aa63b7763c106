//! `sconce._native`: the API of `sconce`, callable from Python. `_native.pyi` has its types.

#![cfg(feature = "python")]

mod answer;
mod cluster;
mod environment;
mod forking;
mod game;
mod turns;
mod waiting;

use std::ffi::OsString;

use pyo3::prelude::*;

#[pyfunction]
fn main(py: Python<'_>, arguments: Vec<OsString>) -> u8 {
    py.detach(|| sconce::cli::main(arguments))
}

#[pymodule(name = "_native")]
mod native {
    use pyo3::prelude::*;

    #[pymodule_export]
    use super::answer::Answer;
    #[pymodule_export]
    use super::cluster::{Plan, Study, join};
    #[pymodule_export]
    use super::environment::Environment;
    #[pymodule_export]
    use super::game::{Game, check};
    #[pymodule_export]
    use super::main;
    #[pymodule_export]
    use super::turns::TurnEnvironment;
    #[pymodule_export]
    use super::waiting::InputError;

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    #[pymodule_init]
    fn note_the_process(_module: &Bound<'_, PyModule>) -> PyResult<()> {
        std::sync::LazyLock::force(&super::forking::FIRST_PROCESS);
        Ok(())
    }
}
