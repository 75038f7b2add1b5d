//! Work on a thread of its own, which Python code waits for.
//!
//! Two rules keep that safe. Nothing here calls back into Python or releases the GIL: at exit, the
//! interpreter ends a daemon thread that wants the GIL, and doing so under a Rust frame crashes the process.
//! And the caller's thread never parks, as a channel or a scope would make it: on macOS that uses a
//! semaphore which does not survive a fork.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Condvar, Mutex, MutexGuard};

use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use queens::Cancel;

/// A search stays at most this far ahead of its reader.
const MOST_WAITING_SOLUTIONS: usize = 1024;

#[derive(IntoPyObject)]
pub enum Answer {
    Count(Option<u128>),
    Columns(Option<Vec<usize>>),
    Json(String),
}

pub fn json(text: serde_json::Result<String>) -> PyResult<Answer> {
    text.map(Answer::Json).map_err(crate::errors::invalid)
}

/// What has happened since Python last asked.
#[pyclass(frozen, get_all, module = "fastqueens._native")]
#[derive(Default)]
pub struct News {
    share: Option<f64>,
    warnings: Vec<String>,
    solutions: Vec<Vec<usize>>,
    is_over: bool,
}

#[derive(Default)]
struct State {
    news: News,
    is_over: bool,
    answer: Option<PyResult<Answer>>,
}

/// What the work and its job share.
#[derive(Default)]
pub struct Link {
    pub cancel: Cancel,
    state: Mutex<State>,
    changed: Condvar,
}

impl Link {
    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().expect("nothing panics under this lock")
    }

    pub fn report(&self, share: f64) {
        self.state().news.share = Some(share);
    }

    pub fn warn(&self, warning: &str) {
        self.state().news.warnings.push(warning.into());
    }

    /// Waits until there is room for it, or the job is stopped.
    pub fn send(&self, solution: &[usize]) {
        let is_full = |state: &mut State| {
            state.news.solutions.len() >= MOST_WAITING_SOLUTIONS && !self.cancel.is_cancelled()
        };
        let mut state = self.changed.wait_while(self.state(), is_full).expect("as in `state`");
        state.news.solutions.push(solution.into());
    }

    fn stop(&self) {
        self.cancel.cancel();
        let _held = self.state();
        self.changed.notify_all();
    }
}

#[pyclass(frozen, module = "fastqueens._native")]
pub struct Job(Arc<Link>);

impl Job {
    pub fn start(
        work: impl FnOnce(&Arc<Link>) -> PyResult<Answer> + Send + 'static,
    ) -> PyResult<Self> {
        let job = Self(Arc::default());
        let link = Arc::clone(&job.0);
        std::thread::Builder::new().spawn(move || {
            let answer = catch_unwind(AssertUnwindSafe(|| work(&link))).unwrap_or_else(|_| {
                Err(PyRuntimeError::new_err("queens met a fault of its own: please report it"))
            });
            let mut state = link.state();
            state.answer = Some(answer);
            state.is_over = true;
        })?;
        Ok(job)
    }
}

#[pymethods]
impl Job {
    /// It never waits.
    fn news(&self) -> News {
        let mut state = self.0.state();
        self.0.changed.notify_all();
        News { is_over: state.is_over, ..std::mem::take(&mut state.news) }
    }

    /// Asks it to stop cleanly.
    fn stop(&self) {
        self.0.stop();
    }

    /// Only once, when it is over.
    fn answer(&self) -> PyResult<Answer> {
        let answer = self.0.state().answer.take();
        answer.unwrap_or_else(|| Err(PyRuntimeError::new_err("the job has no answer now")))
    }
}

impl Drop for Job {
    fn drop(&mut self) {
        self.0.stop();
    }
}
