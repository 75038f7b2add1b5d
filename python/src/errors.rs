//! The library's errors as Python's exceptions.

use pyo3::exceptions::{PyOSError, PyRuntimeError, PyValueError};
use pyo3::prelude::*;
use queens::Error;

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
            // A Windows code goes fourth, and Python then works out `errno` from it.
            Error::File { cause, .. } if cfg!(windows) => {
                PyOSError::new_err((0, error.to_string(), None::<&str>, cause.raw_os_error()))
            }
            Error::File { cause, .. } => {
                PyOSError::new_err((cause.raw_os_error(), error.to_string()))
            }
            _ => PyRuntimeError::new_err(error.to_string()),
        })
    }
}
