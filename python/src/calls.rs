//! Calling the library from Python: its errors, Ctrl-C and the GIL.

use std::sync::{Mutex, mpsc};
use std::time::Duration;

use pyo3::exceptions::{PyOSError, PyRuntimeError, PyValueError};
use pyo3::prelude::*;
use queens::{Cancel, Error};

const POLL: Duration = Duration::from_millis(50);

pub fn invalid(message: impl ToString) -> PyErr {
    PyValueError::new_err(message.to_string())
}

pub trait OrRaise<T> {
    fn or_raise(self) -> PyResult<T>;
}

impl<T> OrRaise<T> for queens::Result<T> {
    fn or_raise(self) -> PyResult<T> {
        self.map_err(|error| match &error {
            Error::Invalid(_) | Error::Memory { .. } => invalid(error),
            Error::File { cause, .. } => {
                PyOSError::new_err((cause.raw_os_error(), error.to_string()))
            }
            _ => PyRuntimeError::new_err(error.to_string()),
        })
    }
}

/// Does `work` on another thread, while this one waits without the GIL, looks for signals and calls
/// `poll`. An exception from either stops the work cleanly, and is then raised.
pub fn interruptible<T: Send>(
    py: Python,
    mut poll: impl FnMut() -> PyResult<()>,
    work: impl FnOnce(&Cancel) -> queens::Result<T> + Send,
) -> PyResult<T> {
    let cancel = &Cancel::new();
    let (working, ended) = mpsc::channel::<()>();
    let ended = Mutex::new(ended);
    std::thread::scope(|scope| {
        let worker = std::thread::Builder::new().spawn_scoped(scope, move || {
            let _until_it_ends = working;
            work(cancel)
        })?;
        let mut polled = Ok(());
        let mut is_over = false;
        while !is_over {
            is_over = py.detach(|| {
                ended.lock().unwrap().recv_timeout(POLL) != Err(mpsc::RecvTimeoutError::Timeout)
            });
            polled = polled
                .and_then(|()| py.check_signals())
                .and_then(|()| poll())
                .inspect_err(|_| cancel.cancel());
        }
        let result = worker.join().map_err(|_| {
            PyRuntimeError::new_err("queens met a fault of its own: please report it")
        });
        polled.and(result)?.or_raise()
    })
}

pub fn from_json(py: Python<'_>, text: serde_json::Result<String>) -> PyResult<Bound<'_, PyAny>> {
    py.import("json")?.call_method1("loads", (text.map_err(invalid)?,))
}
