//! Checks every engine on every instruction set against the published values.

use std::ops::RangeInclusive;
use std::time::{Duration, Instant};

use crate::board::{MAX_N, check_size};
use crate::count::Count;
use crate::engine::Engine;
use crate::engine::bitmask::tree_nodes;
use crate::engine::parity::check::plan_test;
use crate::engine::parity::fill::Method;
use crate::engine::parity::plan::{Numbering, ParityPlan};
use crate::error::{Error, Result};
use crate::evidence::published::{DARK_ROWS, DISTINCT, HALF_TURN, QUARTER_TURN, TOTAL, TREE_NODES};
use crate::run::run_options::RunOptions;
use crate::run::workers::Approach;
use crate::sequence::Sequence;
use crate::simd::Simd;

/// The largest board that [`verify`] counts by default.
pub const VERIFY_UP_TO: u32 = 18;

/// One row of [`verify`]'s table.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Verified {
    /// Which published values were compared.
    pub what: &'static str,
    /// The engine that computed them.
    pub engine: Engine,
    /// Its instruction set.
    pub simd: Simd,
    /// The method that the parity engine was made to fill its tables by, if it had no choice.
    pub method: Option<&'static str>,
    /// The smallest board and the largest.
    pub boards: RangeInclusive<u32>,
    /// How many values were compared.
    pub values: usize,
    /// Each value that differs, in words.
    pub differences: Vec<String>,
    /// How long it took.
    pub elapsed: Duration,
}

/// Checks every engine on every instruction set of this CPU against the published values, and
/// reports each row as it ends. The parity engine goes to `up_to`, and slower engines as far as
/// they get in about its time. The last row is the test of the parity engine's plans, up to 12 boards
/// further. Any difference is an error.
///
/// ```
/// let mut rows = 0;
/// queens::verify(8, |_| rows += 1)?;
/// assert!(rows >= 6);
/// # Ok::<(), queens::Error>(())
/// ```
pub fn verify(up_to: u32, mut report: impl FnMut(&Verified)) -> Result<()> {
    Verifier::new(up_to, &|count| count.run()?.answer(), &mut report).run()
}

/// What a row of the table is about.
#[derive(Clone, Copy)]
struct Row {
    what: &'static str,
    engine: Engine,
    simd: Simd,
    method: Option<Method>,
}

impl Row {
    fn new(what: &'static str, engine: Engine, simd: Simd) -> Self {
        Self { what, engine, simd, method: None }
    }
}

/// A published value, and what was computed for it.
struct Comparison {
    n: u32,
    published: u128,
    found: u128,
}

struct Verifier<'a> {
    up_to: u32,
    options: RunOptions,
    /// A test can make it go wrong.
    run_count: &'a dyn Fn(Count) -> Result<u128>,
    report: &'a mut dyn FnMut(&Verified),
    wrong: usize,
}

impl<'a> Verifier<'a> {
    fn new(
        up_to: u32,
        run_count: &'a dyn Fn(Count) -> Result<u128>,
        report: &'a mut dyn FnMut(&Verified),
    ) -> Self {
        Self { up_to, options: RunOptions::default(), run_count, report, wrong: 0 }
    }

    fn run(mut self) -> Result<()> {
        check_size(self.up_to)?;
        for &engine in Engine::ALL {
            for simd in if engine.is_fast() { Simd::available() } else { vec![Simd::None] } {
                self.compare(Row::new("total", engine, simd), &Self::totals)?;
            }
        }
        self.compare_units()?;
        let row = Row::new("distinct, half and quarter turn", Engine::Parity, Simd::best());
        self.compare(row, &Self::symmetric_counts)?;
        let row = Row::new("tree nodes", Engine::Bitmask, Simd::None);
        self.compare(row, &|verifier, _| verifier.tree_nodes())?;
        for sequence in Sequence::all() {
            let (engine, simd) = sequence.method();
            let row = Row::new(sequence.name(), engine, simd);
            self.compare(row, &|verifier, _| verifier.terms(sequence))?;
        }
        self.test_plans()?;
        match self.wrong {
            0 => Ok(()),
            wrong => Err(Error::Check(format!(
                "{wrong} value(s) differ from the published ones: trust no count from this build on this machine"
            ))),
        }
    }

    /// By the engine's own choice of method, and then by each in turn.
    fn compare_units(&mut self) -> Result<()> {
        for simd in Simd::available() {
            for method in [None].into_iter().chain(Method::ALL.map(Some)) {
                let row = Row { method, ..Row::new("dark rows", Engine::Parity, simd) };
                self.compare(row, &Self::dark_rows)?;
            }
        }
        Ok(())
    }

    /// A row with nothing to compare is left out.
    fn compare(
        &mut self,
        row: Row,
        compute: &dyn Fn(&Self, Row) -> Result<Vec<Comparison>>,
    ) -> Result<()> {
        let start = Instant::now();
        let compared = compute(self, row)?;
        let (Some(first), Some(last)) = (compared.first(), compared.last()) else {
            return Ok(());
        };
        let differences = compared
            .iter()
            .filter(|value| value.published != value.found)
            .map(|Comparison { n, published, found }| format!("N = {n}: {found}, not {published}"));
        self.finish_row(Verified {
            what: row.what,
            engine: row.engine,
            simd: row.simd,
            method: row.method.map(Method::name),
            boards: first.n..=last.n,
            values: compared.len(),
            differences: differences.collect(),
            elapsed: start.elapsed(),
        });
        Ok(())
    }

    fn finish_row(&mut self, row: Verified) {
        self.wrong += row.differences.len();
        (self.report)(&row);
    }

    /// A check that reaches `usual` by default reaches one more for each step past it.
    fn boards(&self, usual: u32) -> RangeInclusive<u32> {
        0..=self.up_to.min(usual + self.up_to.saturating_sub(VERIFY_UP_TO))
    }

    fn count(&self, n: u32, row: Row) -> Count {
        let approach = row.method.map_or(Approach::Fastest, Approach::Forced);
        Count::new(n).options(&self.options).engine(row.engine).simd(row.simd).approach(approach)
    }

    fn totals(&self, row: Row) -> Result<Vec<Comparison>> {
        let usual = match (row.engine, row.simd) {
            (Engine::Parity, _) => VERIFY_UP_TO,
            (Engine::Bitmask, Simd::None) => 15,
            (Engine::Bitmask, _) => 16,
            _ => 13,
        };
        let mut compared = Vec::new();
        for n in self.boards(usual) {
            if let Some(published) = TOTAL.at(n) {
                let found = (self.run_count)(self.count(n, row))?;
                compared.push(Comparison { n, published, found });
            }
        }
        Ok(compared)
    }

    fn dark_rows(&self, row: Row) -> Result<Vec<Comparison>> {
        // Past N = 25, a method that does not suit a colour takes many minutes.
        let largest = if row.method.is_some() { 25.min(self.up_to + 5) } else { self.up_to + 8 };
        let mut compared = Vec::new();
        for &(n, rows, published) in DARK_ROWS.iter().filter(|(n, ..)| *n <= largest) {
            let found = (self.run_count)(self.count(n, row).dark_rows(rows))?;
            compared.push(Comparison { n, published, found });
        }
        Ok(compared)
    }

    fn symmetric_counts(&self, row: Row) -> Result<Vec<Comparison>> {
        let mut compared = Vec::new();
        for n in self.boards(VERIFY_UP_TO) {
            let all = self.count(n, row).distinct(true).run()?.symmetries.ok_or(Error::Stopped)?;
            for (terms, found) in [
                (DISTINCT, all.distinct),
                (HALF_TURN, all.half_turn),
                (QUARTER_TURN, all.quarter_turn),
            ] {
                compared.extend(terms.at(n).map(|published| Comparison { n, published, found }));
            }
        }
        Ok(compared)
    }

    fn tree_nodes(&self) -> Result<Vec<Comparison>> {
        let mut compared = Vec::new();
        for n in self.boards(14) {
            if let Some(published) = TREE_NODES.at(n) {
                let found = self.options.spread(|stop| tree_nodes(n, stop))?;
                compared.push(Comparison { n, published, found });
            }
        }
        Ok(compared)
    }

    fn terms(&self, sequence: &Sequence) -> Result<Vec<Comparison>> {
        let mut compared = Vec::new();
        for index in sequence.indexes() {
            let n = sequence.board(index);
            if let Some(published) = sequence.published(index)
                && self.boards(13).contains(&n)
            {
                let found = sequence.compute(index, &self.options)?;
                compared.push(Comparison { n, published, found });
            }
        }
        Ok(compared)
    }

    fn test_plans(&mut self) -> Result<()> {
        let start = Instant::now();
        let boards = 0..=MAX_N.min(self.up_to + MAX_N - VERIFY_UP_TO);
        let differences = self.options.spread(|stop| {
            let plans = boards
                .clone()
                .flat_map(|n| Numbering::BOTH.map(|it| ParityPlan::whole_board(n, it)));
            let failures = plans.filter_map(|plan| plan_test::check(&plan, stop).err());
            Ok(failures.map(|error| error.to_string()).collect())
        })?;
        self.finish_row(Verified {
            what: "the plan's own test",
            engine: Engine::Parity,
            simd: Simd::None,
            method: None,
            values: Numbering::BOTH.len() * boards.clone().count(),
            boards,
            differences,
            elapsed: start.elapsed(),
        });
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_wrong_engine_fails_in_its_own_rows() {
        let wrong_at_seven = |count: Count| {
            let outcome = count.run()?;
            Ok(outcome.partial_count + u128::from(outcome.engine == Engine::Stack && count.n == 7))
        };
        let mut failed = Vec::new();
        let mut note = |row: &Verified| {
            failed.extend(row.differences.iter().map(|what| (row.engine, what.clone())))
        };
        let result = Verifier::new(8, &wrong_at_seven, &mut note).run();
        assert!(matches!(result, Err(Error::Check(_))));
        assert_eq!(failed, [(Engine::Stack, "N = 7: 41, not 40".to_string())]);
    }

    #[test]
    fn every_method_has_a_row_of_its_own_on_every_instruction_set() {
        for faulty in Method::ALL {
            let run_count = |count: Count| {
                Ok(count.run()?.answer()? + u128::from(count.approach == Approach::Forced(faulty)))
            };
            let mut failed = Vec::new();
            let mut note = |row: &Verified| {
                failed.extend(row.differences.first().map(|_| (row.simd, row.method)))
            };
            Verifier::new(13, &run_count, &mut note).compare_units().unwrap();
            let of_set = |simd: Simd| (simd, Some(faulty.name()));
            assert_eq!(failed, Simd::available().into_iter().map(of_set).collect::<Vec<_>>());
        }
    }
}
