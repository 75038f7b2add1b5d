//! `fastqueens.Board`

use pyo3::prelude::*;
use pyo3::types::PyDict;
use queens::internal::sheet;

use crate::options::Options;

/// A board of `n`, up to 64, or a solution's, or a copy of another with more on it. It prints as a grid, and
/// draws itself in a notebook.
///
/// `queens` and `blocked` are squares: pairs of a row and a column, or such as "d4". `piece` is "queen", "superqueen" or
/// "semiqueen", and with `torus` the board wraps round.
#[pyclass(frozen, eq, hash, module = "fastqueens")]
#[derive(PartialEq, Hash)]
pub struct Board(pub queens::Board);

#[pymethods]
impl Board {
    #[new]
    #[pyo3(signature = (n, **options))]
    fn new(n: &Bound<PyAny>, options: Option<&Bound<PyDict>>) -> PyResult<Self> {
        let mut options = Options::new(n.py(), options)?;
        let board = options.board(n)?;
        options.finish().map(|()| Self(board))
    }

    #[getter]
    fn n(&self) -> u32 {
        self.0.n()
    }

    /// The rows and columns of the given queens.
    #[getter]
    fn queens(&self) -> Vec<(u32, u32)> {
        self.0.given()
    }

    /// The rows and columns of the blocked squares.
    #[getter]
    fn blocked(&self) -> Vec<(u32, u32)> {
        self.0.blocked()
    }

    fn __str__(&self) -> String {
        let mark = |row: u32, column: u32| match self.0.is_given(row, column) {
            true => "Q",
            false if self.0.is_blocked(row, column) => "x",
            false => ".",
        };
        let line = |row| Vec::from_iter((0..self.n()).map(|column| mark(row, column))).join(" ");
        Vec::from_iter((0..self.n()).map(line)).join("\n")
    }

    /// It lets `pickle` and `multiprocessing` make the board again.
    fn __getnewargs_ex__<'py>(&self, py: Python<'py>) -> PyResult<((u32,), Bound<'py, PyDict>)> {
        let options = PyDict::new(py);
        let (piece, torus) = self.0.moves();
        options.set_item("queens", self.0.given())?;
        options.set_item("blocked", self.0.blocked())?;
        options.set_item("piece", piece.name())?;
        options.set_item("torus", torus)?;
        Ok(((self.0.n(),), options))
    }

    fn __repr__(&self, py: Python) -> PyResult<String> {
        let ((n,), options) = self.__getnewargs_ex__(py)?;
        Ok(format!("Board({n}, **{options})"))
    }

    fn _repr_svg_(&self) -> String {
        let queens =
            self.0.given().into_iter().map(|(row, column)| (row as usize, column as usize));
        sheet(self.0.n() as usize, &[queens.collect()], Some(&self.0), &self.0.clashes())
    }
}
