//! The caller's side of a count on an executor. It keeps the GIL, as a job does.

use pyo3::prelude::*;
use pyo3::types::PyDict;
use queens::internal::{self, default_memory, usable_cpus};

use crate::errors::OrRaise;
use crate::options;

#[pyclass(module = "fastqueens._native")]
pub struct Dispatcher {
    inner: internal::Dispatcher,
    /// About the checkpoint as it was opened.
    #[pyo3(get)]
    warnings: Vec<String>,
}

#[pymethods]
impl Dispatcher {
    #[new]
    fn new(n: &Bound<PyAny>, options: &Bound<PyDict>) -> PyResult<Self> {
        let (sender, warnings) = std::sync::mpsc::channel();
        let request = options::request(n, options)?
            .on_warning(move |warning| drop(sender.send(warning.to_owned())));
        let inner = internal::Dispatcher::new(&request).or_raise()?;
        Ok(Self { inner, warnings: warnings.try_iter().collect() })
    }

    fn subject(&self) -> (u32, String) {
        self.inner.subject()
    }

    fn tasks(&self) -> (u64, u64) {
        self.inner.tasks()
    }

    fn share_done(&self) -> f64 {
        self.inner.share_done()
    }

    fn next_part(&mut self, threads: usize, parts_at_once: usize) -> Vec<u64> {
        self.inner.next_part(threads, parts_at_once)
    }

    fn take(&mut self, part: Vec<u64>, records: &str) -> PyResult<Vec<u64>> {
        self.inner.take(&part, records).or_raise()
    }
}

/// The share of this machine's default budget that falls to so many threads.
#[pyfunction]
pub fn memory_for(threads: usize) -> u64 {
    default_memory() / usable_cpus().div_ceil(threads.max(1)) as u64
}
