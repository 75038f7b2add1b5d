//! Checks every engine on every instruction set against the published values.

use std::collections::btree_map::{BTreeMap, Entry};
use std::ops::RangeInclusive;
use std::time::{Duration, Instant};

use crate::board::{MAX_N, check_size};
use crate::count::Count;
use crate::engine::Engine;
use crate::engine::approach::Approach;
use crate::engine::parity::check::plan_test;
use crate::engine::parity::plan::{Numbering, ParityPlan};
use crate::engine::rows::tree_nodes;
use crate::engine::tables::Method;
use crate::error::{Error, Result};
use crate::evidence::published::{self, DARK_ROWS, DISTINCT, HALF_TURN, QUARTER_TURN, TREE_NODES};
use crate::run::run_options::RunOptions;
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
                self.compare_totals(Row::new("total", engine, simd))?;
            }
        }
        self.compare_units()?;
        self.compare_symmetric_counts()?;
        let boards = self.boards(14).filter_map(|n| Some((n, published::term(TREE_NODES, n)?, n)));
        self.compare(
            Row::new("tree nodes", Engine::Bitmask, Simd::None),
            boards,
            |verifier, n| verifier.options.spread(|stop| tree_nodes(n, stop)),
        )?;
        for sequence in Sequence::all() {
            let (engine, simd) = sequence.method();
            let boards = self.boards(13);
            let term =
                |index: u32| Some((sequence.board(index), sequence.published(index)?, index));
            let terms = sequence.indexes().filter_map(term).filter(|term| boards.contains(&term.0));
            self.compare(Row::new(sequence.name(), engine, simd), terms, |verifier, index| {
                sequence.compute(index, Some(engine), &verifier.options)
            })?;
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
                // Past N = 25, a method that does not suit a colour takes many minutes.
                let largest = method.map_or(self.up_to + 8, |_| 25.min(self.up_to + 5));
                let units = DARK_ROWS.iter().filter(|(n, ..)| *n <= largest);
                let units = units.map(|&(n, rows, published)| (n, published, (n, rows)));
                self.compare(row, units, |verifier, (n, rows)| {
                    (verifier.run_count)(verifier.count(n, row).dark_rows(rows))
                })?;
            }
        }
        Ok(())
    }

    /// Each of the `values` has its board, its published value, and what to `compute` it from. A row with
    /// nothing to compare is left out.
    fn compare<T>(
        &mut self,
        row: Row,
        values: impl Iterator<Item = (u32, u128, T)>,
        mut compute: impl FnMut(&Self, T) -> Result<u128>,
    ) -> Result<()> {
        let start = Instant::now();
        let mut boards = Vec::new();
        let mut differences = Vec::new();
        for (n, published, source) in values {
            boards.push(n);
            let found = compute(self, source)?;
            differences
                .extend((found != published).then(|| format!("N = {n}: {found}, not {published}")));
        }
        if let Some((&first, &last)) = boards.first().zip(boards.last()) {
            self.finish_row(row, first..=last, boards.len(), differences, start);
        }
        Ok(())
    }

    fn finish_row(
        &mut self,
        Row { what, engine, simd, method }: Row,
        boards: RangeInclusive<u32>,
        values: usize,
        differences: Vec<String>,
        start: Instant,
    ) {
        self.wrong += differences.len();
        let (method, elapsed) = (method.map(Method::name), start.elapsed());
        (self.report)(&Verified {
            what,
            engine,
            simd,
            method,
            boards,
            values,
            differences,
            elapsed,
        });
    }

    /// A check that reaches `usual` by default reaches one more for each step past it.
    fn boards(&self, usual: u32) -> RangeInclusive<u32> {
        0..=self.up_to.min(usual + self.up_to.saturating_sub(VERIFY_UP_TO))
    }

    fn count(&self, n: u32, row: Row) -> Count {
        let mut count = Count::new(n).engine(row.engine).simd(row.simd);
        count.approach = row.method.map_or(Approach::Fastest, Approach::Forced);
        count
    }

    fn compare_totals(&mut self, row: Row) -> Result<()> {
        let usual = match (row.engine, row.simd) {
            (Engine::Parity, _) => VERIFY_UP_TO,
            (Engine::Bitmask, Simd::None) => 15,
            (Engine::Bitmask, _) => 16,
            _ => 13,
        };
        let totals = self.boards(usual).filter_map(|n| Some((n, published::total(n)?, n)));
        self.compare(row, totals, |verifier, n| (verifier.run_count)(verifier.count(n, row)))
    }

    fn compare_symmetric_counts(&mut self) -> Result<()> {
        let row = Row::new("distinct, half and quarter turn", Engine::Parity, Simd::best());
        let of_board = |n: u32| {
            let sequences = [DISTINCT, HALF_TURN, QUARTER_TURN].into_iter().enumerate();
            sequences
                .filter_map(move |(place, name)| Some((n, published::term(name, n)?, (n, place))))
        };
        let mut counted = BTreeMap::new();
        self.compare(row, self.boards(VERIFY_UP_TO).flat_map(of_board), |verifier, (n, place)| {
            if let Entry::Vacant(entry) = counted.entry(n) {
                let all = verifier
                    .count(n, row)
                    .distinct(true)
                    .run()?
                    .symmetries
                    .ok_or(Error::Stopped)?;
                entry.insert([all.distinct, all.half_turn, all.quarter_turn]);
            }
            Ok(counted[&n][place])
        })
    }

    fn test_plans(&mut self) -> Result<()> {
        let start = Instant::now();
        let boards = 0..=MAX_N.min(self.up_to + MAX_N - VERIFY_UP_TO);
        let differences = self.options.spread(|stop| {
            let plans = boards.clone().map(|n| ParityPlan::whole_board(n, Numbering::default()));
            let failures = plans.filter_map(|plan| plan_test::check(&plan, stop, &|_| {}).err());
            Ok(failures.map(|error| error.to_string()).collect())
        })?;
        let row = Row::new("the plan's own test", Engine::Parity, Simd::None);
        self.finish_row(row, boards.clone(), boards.count(), differences, start);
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
