//! The native part of `fastqueens`. Whatever takes long is a [`Job`], which the package waits for.

mod board;
mod checkpoints;
mod dispatcher;
mod errors;
mod job;
mod options;

use std::ffi::OsString;
use std::io::Write;
use std::ops::ControlFlow;
use std::sync::Arc;

use pyo3::exceptions::PyTimeoutError;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyTuple};
use queens::internal::{Clashes, Content, MAX_POSITIONS, Reading, Wanted};
use queens::{Count, Ending, Error, Outcome, Piece, Sequence};

use errors::{OrRaise, invalid};
use job::{Answer, Job, Link, json};
use options::{Options, duration};

#[pyfunction]
fn count(n: &Bound<PyAny>, options: &Bound<PyDict>) -> PyResult<Job> {
    let count = options::request(n, options)?;
    Job::start(move |link| Ok(Answer::Count(run(count, link)?.count())))
}

/// The outcome of a count that has finished, and passed its checks.
fn run(count: Count, link: &Arc<Link>) -> PyResult<Outcome> {
    let for_progress = Arc::clone(link);
    let [for_notes, for_warnings] = [(); 2].map(|()| Arc::clone(link));
    let count = count
        .cancel_with(&link.cancel)
        .on_progress(move |progress| for_progress.report(progress.share))
        .on_note(move |note| for_notes.warn(note))
        .on_warning(move |warning| for_warnings.warn(warning));
    let outcome = count.run().or_raise()?;
    outcome.verdict.check().or_raise()?;
    match outcome.ending {
        Ending::Finished => Ok(outcome),
        _ => Err(PyTimeoutError::new_err(format!(
            "the count met its time limit with {} of {} tasks done",
            outcome.tasks_done, outcome.tasks_total
        ))),
    }
}

/// The solutions of an ordinary board, which come fast enough to need no job.
#[pyclass(module = "fastqueens")]
struct Solutions(queens::Solutions);

#[pymethods]
impl Solutions {
    #[new]
    fn new(n: &Bound<PyAny>) -> PyResult<Self> {
        queens::solutions(options::whole(n)?).map(Self).or_raise()
    }

    fn __iter__(this: PyRef<Self>) -> PyRef<Self> {
        this
    }

    fn __next__<'py>(&mut self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyTuple>>> {
        py.check_signals()?;
        self.0.next().map(|columns| PyTuple::new(py, columns)).transpose()
    }
}

/// Its news has the solutions.
#[pyfunction]
fn visit(board: &board::Board, distinct: bool) -> PyResult<Job> {
    let board = board.0.clone();
    Job::start(move |link| {
        let send = |columns: &[usize]| {
            link.send(columns);
            ControlFlow::Continue(())
        };
        let visited = match distinct {
            true => board.visit_distinct(&link.cancel, send),
            false => board.visit(&link.cancel, send),
        };
        visited.or_raise().map(|()| Answer::Columns(None))
    })
}

#[pyfunction]
fn construct(n: &Bound<PyAny>) -> PyResult<Option<Vec<usize>>> {
    Ok(queens::solve(options::at_most(n, MAX_POSITIONS)?))
}

#[pyfunction]
fn solve(n: &Bound<PyAny>, seed: u64, options: &Bound<PyDict>) -> PyResult<Job> {
    let mut options = Options::new(n.py(), Some(options))?;
    let board = options.board(n)?;
    options.finish()?;
    Job::start(move |link| board.solve(seed, &link.cancel).or_raise().map(Answer::Columns))
}

#[pyfunction]
fn clashes(columns: Vec<i64>) -> PyResult<Vec<String>> {
    let columns: Vec<usize> = columns
        .into_iter()
        .map(usize::try_from)
        .collect::<Result<_, _>>()
        .map_err(|_| invalid("columns count from 0"))?;
    Ok(queens::clashes(&columns).map_err(invalid)?.iter().map(ToString::to_string).collect())
}

/// Whether a text is a solution, and the notes on how it was read.
#[pyfunction]
fn check_text(text: &str) -> PyResult<(bool, Vec<String>)> {
    let Reading { content, notes } = match Reading::new(text, Wanted::Answer) {
        Err(Error::Check(_)) => return Ok((false, Vec::new())),
        reading => reading.or_raise()?,
    };
    // With no clash, no row has two queens.
    let is_a_solution = match content {
        Content::Queens { n, squares } => {
            squares.len() == n && Clashes::find(n, &squares, Piece::Queen, false, 0).pairs == 0
        }
        Content::Board(board) => {
            board.given().len() == board.n() as usize && board.clashes().is_empty()
        }
    };
    Ok((is_a_solution, notes))
}

/// The board in a text, and the notes on how it was read.
#[pyfunction]
fn read_board(text: &str) -> PyResult<(board::Board, Vec<String>)> {
    let reading = Reading::new(text, Wanted::Board).or_raise()?;
    Ok((board::Board(reading.board().or_raise()?), reading.notes))
}

#[pyfunction]
fn check_sequence(name: &str) -> PyResult<()> {
    Sequence::named(name).map(drop).or_raise()
}

#[pyfunction]
fn term(name: &str, index: &Bound<PyAny>, options: &Bound<PyDict>) -> PyResult<Job> {
    let sequence = Sequence::named(name).or_raise()?;
    let mut options = Options::new(index.py(), Some(options))?;
    let index = options::whole(index)?;
    if !sequence.has_tasks() {
        let threads = options.take("threads")?;
        options.finish()?;
        let term =
            move |link: &Arc<Link>| sequence.term_on(index, threads, &link.cancel).or_raise();
        return Job::start(move |link| Ok(Answer::Count(Some(term(link)?))));
    }
    let count = options.resources(sequence.count(index).or_raise()?)?;
    let count = options.share(count)?;
    options.finish()?;
    Job::start(move |link| {
        let outcome = run(count, link)?;
        let term = outcome.count().map(|_| sequence.term_from(index, &outcome, &link.cancel));
        Ok(Answer::Count(term.transpose().or_raise()?))
    })
}

#[pyfunction]
fn estimate(n: &Bound<PyAny>, seconds: f64, options: &Bound<PyDict>) -> PyResult<Job> {
    let mut options = Options::new(n.py(), Some(options))?;
    let sampling = duration(seconds)?;
    let count = options.subject(n)?;
    let mut count = options.resources(count)?;
    if let Some(name) = options.take::<String>("scheme")? {
        count = count.scheme(name);
    }
    options.finish()?;
    Job::start(move |link| {
        let estimate = count.cancel_with(&link.cancel).estimate(sampling).or_raise()?;
        json(serde_json::to_string(&estimate))
    })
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
        Solutions, board::Board, check_sequence, check_text, checkpoints::audit,
        checkpoints::merge, checkpoints::report, checkpoints::status, clashes, construct, count,
        dispatcher::Dispatcher, dispatcher::memory_for, estimate, job::Job, job::News, read_board,
        run_program, solve, term, visit,
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
