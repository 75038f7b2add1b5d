//! Counting with `array` or `stack`: a task for each pair of squares in the first two rows.

use std::ops::ControlFlow;

use super::step::{Step, Visitor};
use super::{array, stack};
use crate::engine::Engine;
use crate::engine::watch::{Stage, Watch};
use crate::engine::worker::{Counted, Worker};
use crate::error::{Error, Result};

#[derive(Clone, Copy)]
pub struct TextbookPlan {
    pub n: u32,
    pub engine: Engine,
}

pub fn search(
    engine: Engine,
    n: usize,
    positions: &mut Vec<usize>,
    visit: &mut impl Visitor,
) -> ControlFlow<()> {
    match engine {
        Engine::Stack => stack::search(n, positions, visit),
        _ => array::search(n, positions, visit),
    }
}

impl TextbookPlan {
    pub fn tasks(&self) -> u64 {
        u64::from(self.n.pow(self.n.min(2)))
    }
}

impl Worker for TextbookPlan {
    fn count(&self, task: u64, watch: &Watch) -> Result<Counted> {
        let n = self.n as usize;
        let mut positions = Vec::new();
        for column in [task as usize / n.max(1), task as usize % n.max(1)].into_iter().take(n) {
            if array::attacker(&positions, column).is_some() {
                return Ok(0.into());
            }
            positions.push(column);
        }
        let mut found = 0;
        let mut visit = |step: Step, _: &[usize]| {
            match step {
                Step::Solved => found += 1,
                Step::Placed if watch.check().is_err() => return ControlFlow::Break(()),
                _ => {}
            }
            ControlFlow::Continue(())
        };
        let end = watch.work(Stage::Search, || search(self.engine, n, &mut positions, &mut visit));
        if end.is_break() { Err(Error::Stopped) } else { Ok(found.into()) }
    }
}
