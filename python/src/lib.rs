//! The `fastqueens` module: the library's calls, with Python's types and exceptions.

mod board;
mod calls;
mod options;

use std::ffi::OsString;
use std::io::Write;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use pyo3::exceptions::{PyTimeoutError, PyUserWarning};
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyInt, PyTuple};
use pyo3::{IntoPyObjectExt, PyTypeInfo};
use queens::{Checkpoint, Count, Ending, Sequence};

use calls::{OrRaise, from_json, interruptible};
use options::{Options, duration};

/// The number of solutions of a board of `n`, or of a `Board`.
///
/// The keywords are the options of `queens count`: engine, simd, threads, memory, split_depth,
/// mirror, distinct, dark_rows, checkpoint, shard and time_limit (in seconds), and those of `Board`.
/// `progress` is called with the share that is done. A shard returns None, and a count that meets
/// its time limit raises TimeoutError.
#[pyfunction]
#[pyo3(signature = (n, **options))]
fn count(n: &Bound<PyAny>, options: Option<&Bound<PyDict>>) -> PyResult<Option<u128>> {
    let py = n.py();
    let mut options = Options::new(n.py(), options)?;
    let board = options.board(n)?;
    let mut count = options.resources(Count::of(&board))?;
    if let Some(rows) = options.take("dark_rows")? {
        count = count.dark_rows(rows);
    }
    if let Some(distinct) = options.take("distinct")? {
        count = count.distinct(distinct);
    }
    if let Some(folder) = options.take::<PathBuf>("checkpoint")? {
        count = count.checkpoint(folder);
    }
    if let Some((index, shards)) = options.take("shard")? {
        count = count.shard(index, shards);
    }
    if let Some(seconds) = options.take("time_limit")? {
        count = count.time_limit(duration(seconds)?);
    }
    let progress: Option<Py<PyAny>> = options.take("progress")?;
    options.finish()?;

    // Both are passed on from the caller's thread, so that an exception has somewhere to go.
    let news: Arc<Mutex<(Option<f64>, Vec<String>)>> = Arc::default();
    let shares = Arc::clone(&news);
    let warnings = Arc::clone(&news);
    let count = count
        .on_progress(move |progress| shares.lock().unwrap().0 = Some(progress.share))
        .on_warning(move |warning| warnings.lock().unwrap().1.push(warning.into()));
    let pass_on = || {
        let (share, warnings) = std::mem::take(&mut *news.lock().unwrap());
        warnings.iter().try_for_each(|warning| warn(py, warning))?;
        if let (Some(progress), Some(share)) = (&progress, share) {
            progress.call1(py, (share,))?;
        }
        Ok(())
    };
    let outcome = interruptible(py, pass_on, |cancel| {
        let outcome = count.cancel_with(cancel).run()?;
        outcome.verdict.check()?;
        Ok(outcome)
    })?;
    match outcome.ending {
        Ending::Finished => Ok(outcome.count()),
        _ => Err(PyTimeoutError::new_err(format!(
            "the count met its time limit with {} of {} tasks done",
            outcome.tasks_done, outcome.tasks_total
        ))),
    }
}

fn warn(py: Python, warning: &str) -> PyResult<()> {
    py.import("warnings")?.call_method1("warn", (warning, PyUserWarning::type_object(py))).map(drop)
}

#[pyclass(module = "fastqueens")]
struct Solutions(queens::Solutions);

#[pymethods]
impl Solutions {
    fn __iter__(this: PyRef<Self>) -> PyRef<Self> {
        this
    }

    fn __next__<'py>(&mut self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyTuple>>> {
        py.check_signals()?;
        self.0.next().map(|columns| PyTuple::new(py, columns)).transpose()
    }
}

/// Every solution of a board of `n`, lazily, in the order of their columns.
#[pyfunction]
fn solutions(n: &Bound<PyAny>) -> PyResult<Solutions> {
    queens::solutions(options::whole(n)?).map(Solutions).or_raise()
}

/// One solution, or None. With a `seed`, or on a `Board`, it is searched for, up to 64 wide.
#[pyfunction]
#[pyo3(signature = (n, *, seed = None, **options))]
fn solve<'py>(
    n: &Bound<'py, PyAny>,
    seed: Option<u64>,
    options: Option<&Bound<'py, PyDict>>,
) -> PyResult<Option<Bound<'py, PyTuple>>> {
    let columns = if n.is_instance_of::<PyInt>() && seed.is_none() && options.is_none() {
        queens::solve(options::at_most(n, queens::cli::LARGEST_SOLVED)?)
    } else {
        let mut options = Options::new(n.py(), options)?;
        let board = options.board(n)?;
        options.finish()?;
        interruptible(n.py(), || Ok(()), |cancel| board.solve(seed.unwrap_or(0), cancel))?
    };
    columns.map(|columns| PyTuple::new(n.py(), columns)).transpose()
}

/// Whether these columns are a solution. `clashes` says why not.
#[pyfunction]
fn check(columns: Vec<i64>) -> bool {
    clashes(columns).is_ok_and(|clashes| clashes.is_empty())
}

/// The queens that attack each other, in words.
#[pyfunction]
fn clashes(columns: Vec<i64>) -> PyResult<Vec<String>> {
    let columns: Vec<usize> = columns
        .into_iter()
        .map(usize::try_from)
        .collect::<Result<_, _>>()
        .map_err(|_| calls::invalid("columns count from 0"))?;
    Ok(queens::clashes(&columns).map_err(calls::invalid)?.iter().map(ToString::to_string).collect())
}

/// A term of an OEIS sequence such as "A051223", or a list of them for several indexes.
#[pyfunction]
fn sequence<'py>(name: &str, indexes: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyAny>> {
    let py = indexes.py();
    let sequence = Sequence::named(name).or_raise()?;
    let term = |index: &Bound<PyAny>| {
        let index = options::whole(index)?;
        interruptible(py, || Ok(()), |cancel| sequence.term(index, cancel))
    };
    match indexes.try_iter() {
        Ok(indexes) => indexes
            .map(|index| term(&index?))
            .collect::<PyResult<Vec<u128>>>()?
            .into_bound_py_any(py),
        Err(_) => term(indexes)?.into_bound_py_any(py),
    }
}

/// The time, memory and likely count of a board, from `seconds` of samples of its real work.
#[pyfunction]
#[pyo3(signature = (n, seconds = 10.0, **options))]
fn estimate<'py>(
    n: &Bound<'py, PyAny>,
    seconds: f64,
    options: Option<&Bound<'py, PyDict>>,
) -> PyResult<Bound<'py, PyAny>> {
    let mut options = Options::new(n.py(), options)?;
    let sampling = duration(seconds)?;
    let count = options.resources(Count::new(options::whole(n)?))?;
    options.finish()?;
    let estimate =
        interruptible(n.py(), || Ok(()), |cancel| count.cancel_with(cancel).estimate(sampling))?;
    from_json(n.py(), serde_json::to_string(&estimate))
}

fn open(py: Python, folders: &[PathBuf]) -> PyResult<Checkpoint> {
    let checkpoint =
        interruptible(py, || Ok(()), |cancel| Checkpoint::open_unless_cancelled(folders, cancel))?;
    checkpoint.warnings().iter().try_for_each(|warning| warn(py, warning))?;
    Ok(checkpoint)
}

/// How far the checkpoint in these folders has come, as `queens status` has it.
#[pyfunction]
#[pyo3(signature = (*folders))]
fn status(py: Python<'_>, folders: Vec<PathBuf>) -> PyResult<Bound<'_, PyAny>> {
    let checkpoint = open(py, &folders)?;
    from_json(py, serde_json::to_string(&interruptible(py, || Ok(()), |_| checkpoint.status())?))
}

/// The evidence for a checkpoint's total, as `queens report` has it. Its "count" is None while a task
/// is missing or a check fails.
#[pyfunction]
#[pyo3(signature = (*folders))]
fn report(py: Python<'_>, folders: Vec<PathBuf>) -> PyResult<Bound<'_, PyAny>> {
    let checkpoint = open(py, &folders)?;
    let report = interruptible(py, || Ok(()), |cancel| checkpoint.report(cancel))?;
    let object = from_json(py, serde_json::to_string(&report))?;
    object.set_item("count", report.count)?;
    Ok(object)
}

#[pyfunction]
fn run_program(words: Vec<OsString>) -> u8 {
    let code = queens::cli::run(words);
    // Python's exit knows nothing of this buffer.
    let _ = std::io::stdout().flush();
    code
}

#[pymodule]
mod _native {
    #[pymodule_export]
    use super::{
        board::Board, check, clashes, count, estimate, report, run_program, sequence, solutions,
        solve, status,
    };
}
