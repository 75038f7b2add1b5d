//! Looking at solutions one by one, and at the search that finds them.

use std::ops::ControlFlow;

use crate::board::check_size;
use crate::board::symmetry::if_first_of_its_kind;
use crate::engine::Engine;
use crate::engine::rows::Solutions;
use crate::engine::textbook::{self, Step, array};
use crate::error::Result;

/// Every solution, lazily, as the queens' columns from the first row down and in their order.
///
/// ```
/// let solutions: Vec<Vec<usize>> = queens::solutions(4)?.collect();
/// assert_eq!(solutions, [[1, 3, 0, 2], [2, 0, 3, 1]]);
/// # Ok::<(), queens::Error>(())
/// ```
pub fn solutions(n: u32) -> Result<Solutions> {
    Ok(Solutions::new(check_size(n)?))
}

/// Shows the solutions to a visitor, in the order of [`solutions`] from every engine.
///
/// ```
/// use std::ops::ControlFlow;
///
/// let mut found = Vec::new();
/// queens::List::new(5).engine(queens::Engine::Array).distinct(true).visit(|columns| {
///     found.push(columns.to_vec());
///     ControlFlow::Continue(())
/// })?;
/// assert_eq!(found, [[0, 2, 4, 1, 3], [1, 4, 2, 0, 3]]);
/// # Ok::<(), queens::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct List {
    n: u32,
    engine: Engine,
    distinct: bool,
}

impl List {
    /// Lists a board of `n`, from 0 to [`MAX_N`](crate::MAX_N).
    pub fn new(n: u32) -> Self {
        Self { n, engine: Engine::Bitmask, distinct: false }
    }

    /// Bitmask by default. Parity never sees a whole solution, so it is refused.
    pub fn engine(self, engine: Engine) -> Self {
        Self { engine, ..self }
    }

    /// Whether to show only the first of the solutions that differ by a rotation or a mirror.
    pub fn distinct(self, distinct: bool) -> Self {
        Self { distinct, ..self }
    }

    /// Searches until the solutions end or the visitor breaks.
    pub fn visit(self, mut visitor: impl FnMut(&[usize]) -> ControlFlow<()>) -> Result<()> {
        let mut search = solutions(self.n)?;
        let mut show = |columns: &[usize]| match self.distinct {
            true => if_first_of_its_kind(columns, &mut visitor),
            false => visitor(columns),
        };
        match self.engine {
            Engine::Parity => return Err(self.engine.lacks("list", "bitmask, array or stack")),
            Engine::Bitmask => {
                while search.advance().is_some_and(|columns| show(columns).is_continue()) {}
            }
            engine => {
                let mut solved = |step: Step, columns: &[usize]| match step {
                    Step::Solved => show(columns),
                    _ => ControlFlow::Continue(()),
                };
                let _ = textbook::search(engine, self.n as usize, &mut Vec::new(), &mut solved);
            }
        }
        Ok(())
    }
}

/// Shows each step of the `array` engine, with the columns of the queens then standing, until
/// the search ends or the visitor breaks.
///
/// ```
/// use std::ops::ControlFlow;
///
/// let mut placed = 0;
/// queens::trace(4, |step, _| {
///     placed += usize::from(step == queens::Step::Placed);
///     ControlFlow::Continue(())
/// })?;
/// assert_eq!(placed, 16);
/// # Ok::<(), queens::Error>(())
/// ```
pub fn trace(n: u32, mut visitor: impl FnMut(Step, &[usize]) -> ControlFlow<()>) -> Result<()> {
    let _ = array::search(check_size(n)? as usize, &mut Vec::new(), &mut visitor);
    Ok(())
}
