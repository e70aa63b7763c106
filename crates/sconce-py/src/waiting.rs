//! Long work, done without the GIL while Python stays able to stop it.

use std::fmt::Display;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use pyo3::exceptions::{PyRuntimeError, PyValueError};
use pyo3::prelude::*;
use sconce::Error;
use sconce::api::Host;
use sconce::native::{Threads, on_threads};

pyo3::create_exception!(
    sconce,
    InputError,
    PyValueError,
    "Bad input, with the command line's message."
);

pub fn bad_input(message: impl Display) -> PyErr {
    InputError::new_err(message.to_string())
}

pub fn threads(count: &str) -> PyResult<Threads> {
    count
        .parse()
        .map_err(|why| bad_input(format!("error: invalid value {count} for `threads`: {why}")))
}

/// Does `work` on threads of its own. Meanwhile this one answers Ctrl-C, and asks the work to stop
/// once it is no longer wanted.
pub fn wait_for<R: Send + 'static>(
    py: Python<'_>,
    host: Host,
    threads: Option<Threads>,
    is_wanted: Option<Py<PyAny>>,
    work: impl FnOnce(&Host) -> Result<R, Error> + Send + 'static,
) -> PyResult<R> {
    let (control, (sender, receiver)) = (host.control.clone(), mpsc::channel());
    std::thread::Builder::new()
        .spawn(move || sender.send(on_threads(threads, || work(&host))).is_ok())?;
    let goes_on = move |py: Python<'_>| {
        py.check_signals()?;
        is_wanted.as_ref().map_or(Ok(true), |is_wanted| is_wanted.call0(py)?.is_truthy(py))
    };
    py.detach(|| {
        let receiver = receiver;
        loop {
            match receiver.recv_timeout(Duration::from_millis(50)) {
                Ok(result) => return result.map_err(bad_input),
                Err(RecvTimeoutError::Timeout) => {
                    let goes_on = Python::attach(&goes_on);
                    if !matches!(goes_on, Ok(true)) {
                        control.stop();
                    }
                    goes_on?;
                }
                Err(RecvTimeoutError::Disconnected) => {
                    return Err(PyRuntimeError::new_err("Sconce stopped on a fault of its own"));
                }
            }
        }
    })
}
