//! Keyword arguments as the library's options.

use std::path::PathBuf;
use std::str::FromStr;
use std::time::Duration;

use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::PyDict;
use queens::internal::Square;
use queens::{Board, Count, Sequence};

use crate::errors::{OrRaise, invalid};

/// The keywords that have not been used yet.
pub struct Options<'py>(Bound<'py, PyDict>);

pub fn at_most(number: &Bound<PyAny>, most: usize) -> PyResult<usize> {
    let number = number.py().import("operator")?.call_method1("index", (number,))?;
    let fitting = number.extract().ok().filter(|&number| number <= most);
    fitting.ok_or_else(|| {
        invalid(format!("{number} is out of range: it must be a whole number from 0 to {most}"))
    })
}

pub fn whole(number: &Bound<PyAny>) -> PyResult<u32> {
    at_most(number, u32::MAX as usize).map(|number| number as u32)
}

pub fn duration(seconds: f64) -> PyResult<Duration> {
    let time = Duration::try_from_secs_f64(seconds).ok().filter(|time| !time.is_zero());
    time.ok_or_else(|| invalid(format!("{seconds} is no number of seconds above 0")))
}

/// A pair of a row and a column, or a square such as "d4".
fn square(square: &Bound<PyAny>, n: u32) -> PyResult<(u32, u32)> {
    if let Ok(text) = square.extract::<String>() {
        let square: Square =
            text.parse().map_err(|why| invalid(format!("{text:?} is no square: {why}")))?;
        return square.on(n).or_raise();
    }
    let [row, column]: [Bound<PyAny>; 2] = square.extract()?;
    Ok((whole(&row)?, whole(&column)?))
}

/// Some squares, or else a column for each row, as `solve` gives.
fn squares(given: &Bound<PyAny>, n: u32) -> PyResult<Vec<(u32, u32)>> {
    if given.extract::<String>().is_ok() {
        return Ok(vec![square(given, n)?]);
    }
    let items: Vec<Bound<PyAny>> = given.try_iter()?.collect::<PyResult<_>>()?;
    match items.first().map(|first| first.len()) {
        Some(Err(_)) if items.len() == n as usize => {
            (0..).zip(&items).map(|(row, column)| Ok((row, whole(column)?))).collect()
        }
        Some(Err(_)) => Err(invalid(format!(
            "give a list of squares such as [(3, 3), 'b4'], or a column for each of the {n} rows"
        ))),
        _ => items.iter().map(|item| square(item, n)).collect(),
    }
}

/// The arguments of `count`.
pub fn request(n: &Bound<PyAny>, options: &Bound<PyDict>) -> PyResult<Count> {
    let mut options = Options::new(n.py(), Some(options))?;
    let count = options.subject(n)?;
    let mut count = options.resources(count)?;
    if let Some(rows) = options.take("dark_rows")? {
        count = count.dark_rows(rows);
    }
    if let Some(distinct) = options.take("distinct")? {
        count = count.distinct(distinct);
    }
    let count = options.share(count)?;
    options.finish()?;
    Ok(count)
}

impl<'py> Options<'py> {
    pub fn new(py: Python<'py>, keywords: Option<&Bound<'py, PyDict>>) -> PyResult<Self> {
        Ok(Self(keywords.map_or_else(|| Ok(PyDict::new(py)), |keywords| keywords.copy())?))
    }

    fn pop(&mut self, name: &str) -> PyResult<Option<Bound<'py, PyAny>>> {
        Ok(Some(self.0.call_method1("pop", (name, self.0.py().None()))?)
            .filter(|value| !value.is_none()))
    }

    pub fn take<T: FromPyObjectOwned<'py>>(&mut self, name: &str) -> PyResult<Option<T>> {
        self.pop(name)?.map(|value| value.extract().map_err(Into::into)).transpose()
    }

    pub fn named<T: FromStr<Err = queens::Error>>(&mut self, name: &str) -> PyResult<Option<T>> {
        self.take::<String>(name)?.map(|text| text.parse()).transpose().or_raise()
    }

    /// The count of a board, or with `sequence` that behind the term with the index `n`.
    pub fn subject(&mut self, n: &Bound<PyAny>) -> PyResult<Count> {
        match self.take::<String>("sequence")? {
            Some(name) => Sequence::named(&name).or_raise()?.count(whole(n)?).or_raise(),
            None => Ok(Count::of(&self.board(n)?)),
        }
    }

    /// `n` is a size, a board or the columns of a solution.
    pub fn board(&mut self, n: &Bound<PyAny>) -> PyResult<Board> {
        type Mark = fn(Board, u32, u32) -> queens::Result<Board>;
        let marked = |board: Board, given: &Bound<PyAny>, mark: Mark| {
            let mut squares = squares(given, board.n())?.into_iter();
            squares.try_fold(board, |board, (row, column)| mark(board, row, column)).or_raise()
        };
        let mut board = match (n.cast::<crate::board::Board>(), n.len()) {
            (Ok(board), _) => board.get().0.clone(),
            (_, Ok(rows)) if n.extract::<String>().is_err() => {
                let empty = Board::new(rows.try_into().unwrap_or(u32::MAX)).or_raise()?;
                let columns: Vec<u32> =
                    n.try_iter()?.map(|it| whole(&it?)).collect::<PyResult<_>>()?;
                marked(empty, &columns.into_pyobject(n.py())?, Board::queen)?
            }
            _ => Board::new(whole(n)?).or_raise()?,
        };
        for (name, mark) in [("queens", Board::queen as Mark), ("blocked", Board::block)] {
            if let Some(given) = self.pop(name)? {
                board = marked(board, &given, mark)?;
            }
        }
        if let Some(piece) = self.named("piece")? {
            board = board.piece(piece);
        }
        if let Some(torus) = self.take("torus")? {
            board = board.torus(torus);
        }
        Ok(board)
    }

    pub fn resources(&mut self, mut count: Count) -> PyResult<Count> {
        if let Some(engine) = self.named("engine")? {
            count = count.engine(engine);
        }
        if let Some(simd) = self.named("simd")? {
            count = count.simd(simd);
        }
        if let Some(threads) = self.take("threads")? {
            count = count.threads(threads);
        }
        if let Some(rows) = self.take("split_depth")? {
            count = count.split_depth(rows);
        }
        if let Some(mirror) = self.take("mirror")? {
            count = count.mirror(mirror);
        }
        if let Some(bytes) = self.memory()? {
            count = count.memory(bytes);
        }
        Ok(count)
    }

    pub fn memory(&mut self) -> PyResult<Option<u64>> {
        let Some(size) = self.pop("memory")? else { return Ok(None) };
        let written = || size.to_string().parse().map(|size: bytesize::ByteSize| size.as_u64());
        let bytes = size.extract().or_else(|_| written());
        bytes.map(Some).map_err(|_| invalid("memory must be bytes, or a size such as '512MiB'"))
    }

    pub fn tasks(&mut self) -> PyResult<Option<Vec<u64>>> {
        let all = |tasks: Bound<PyAny>| {
            tasks.try_iter()?.map(|task| whole(&task?).map(u64::from)).collect()
        };
        self.pop("tasks")?.map(all).transpose()
    }

    /// Which tasks to do, where to record them, and for how long.
    pub fn share(&mut self, mut count: Count) -> PyResult<Count> {
        if let Some(folder) = self.take::<PathBuf>("checkpoint")? {
            count = count.checkpoint(folder);
        }
        if let Some([index, shards]) = self.take::<[u32; 2]>("shard")? {
            count = count.shard(index, shards);
        }
        if let Some(seconds) = self.take("time_limit")? {
            count = count.time_limit(duration(seconds)?);
        }
        if let Some(name) = self.take::<String>("scheme")? {
            count = count.scheme(name);
        }
        if let Some(tasks) = self.tasks()? {
            count = count.tasks(tasks.into_iter().map(|task| task..=task));
        }
        Ok(count)
    }

    /// An option is never silently ignored.
    pub fn finish(self) -> PyResult<()> {
        match self.0.keys().iter().next() {
            Some(name) => {
                Err(PyTypeError::new_err(format!("unexpected keyword argument '{name}'")))
            }
            None => Ok(()),
        }
    }
}
