//! Keyword arguments as the library's options.

use std::path::PathBuf;
use std::str::FromStr;
use std::time::Duration;

use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::PyDict;
use queens::{Board, Count};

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

/// The arguments of `count`.
pub fn request(n: &Bound<PyAny>, options: &Bound<PyDict>) -> PyResult<Count> {
    let mut options = Options::new(n.py(), Some(options))?;
    let board = options.board(n)?;
    let mut count = options.resources(Count::of(&board))?;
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

    fn named<T: FromStr<Err = queens::Error>>(&mut self, name: &str) -> PyResult<Option<T>> {
        self.take::<String>(name)?.map(|text| text.parse()).transpose().or_raise()
    }

    /// `n` is a size or a board.
    pub fn board(&mut self, n: &Bound<PyAny>) -> PyResult<Board> {
        let mut board = match n.cast::<crate::board::Board>() {
            Ok(board) => board.get().0.clone(),
            Err(_) => Board::new(whole(n)?).or_raise()?,
        };
        type Mark = fn(Board, u32, u32) -> queens::Result<Board>;
        for (name, mark) in [("queens", Board::queen as Mark), ("blocked", Board::block)] {
            for square in
                self.pop(name)?.map(|squares| squares.try_iter()).transpose()?.into_iter().flatten()
            {
                let [row, column]: [Bound<PyAny>; 2] = square?.extract()?;
                board = mark(board, whole(&row)?, whole(&column)?).or_raise()?;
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
        if let Some(size) = self.pop("memory")? {
            let written = || size.to_string().parse().map(|size: bytesize::ByteSize| size.as_u64());
            let bytes = size.extract().or_else(|_| written());
            count =
                count
                    .memory(bytes.map_err(|_| {
                        invalid("memory must be bytes, or a size such as '512MiB'")
                    })?);
        }
        Ok(count)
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
        if let Some(tasks) = self.pop("tasks")? {
            let one = |task: PyResult<Bound<PyAny>>| whole(&task?).map(u64::from).map(|it| it..=it);
            count = count.tasks(tasks.try_iter()?.map(one).collect::<PyResult<Vec<_>>>()?);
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
