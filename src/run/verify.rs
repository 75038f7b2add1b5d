//! Checks every engine on every instruction set against the published values.

use std::ops::RangeInclusive;
use std::time::{Duration, Instant};

use super::count::Count;
use super::limits::check_threads;
use super::pool::new_pool;
use super::sequence::Sequence;
use crate::board::{MAX_N, check_size};
use crate::engine::Engine;
use crate::engine::bitmask::tree_nodes;
use crate::engine::cancel::Cancel;
use crate::engine::parity::check::plan_test;
use crate::engine::parity::plan::ParityPlan;
use crate::error::{Error, Result};
use crate::published::{DARK_ROWS, DISTINCT, HALF_TURN, QUARTER_TURN, TOTAL, TREE_NODES};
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
/// they get in about its time. The last row is the test of the parity engine's plan, up to 12 boards
/// further. Any difference is an error.
///
/// ```
/// let mut rows = 0;
/// queens::verify(8, |_| rows += 1)?;
/// assert!(rows >= 6);
/// # Ok::<(), queens::Error>(())
/// ```
pub fn verify(up_to: u32, report: impl FnMut(&Verified)) -> Result<()> {
    verify_with(up_to, &|count| count.run()?.count().ok_or(Error::Stopped), report)
}

/// A published value, and what was computed for it.
type Comparison = (u32, u128, u128);

/// It is given the means to make a count of the row's engine and instruction set.
type Check<'a> = dyn Fn(&dyn Fn(u32) -> Count) -> Result<Vec<Comparison>> + 'a;

fn verify_with(
    up_to: u32,
    run: &dyn Fn(Count) -> Result<u128>,
    mut report: impl FnMut(&Verified),
) -> Result<()> {
    check_size(up_to)?;
    // A check that reaches `usual` by default reaches one more for each step past it.
    let boards = |usual: u32| 0..=up_to.min(usual + up_to.saturating_sub(VERIFY_UP_TO));
    let (mut wrong, pool, cancel) = (0, new_pool(check_threads(None)?)?, Cancel::new());
    let mut row = |what: &'static str, engine: Engine, simd: Simd, compare: &Check| {
        let start = Instant::now();
        let compared = compare(&|n| Count::new(n).engine(engine).simd(simd))?;
        let (Some(first), Some(last)) = (compared.first(), compared.last()) else {
            return Ok(());
        };
        let differing = compared.iter().filter(|(_, published, found)| published != found);
        let differences: Vec<String> = differing
            .map(|(n, published, found)| format!("N = {n}: {found}, not {published}"))
            .collect();
        wrong += differences.len();
        report(&Verified {
            what,
            engine,
            simd,
            boards: first.0..=last.0,
            values: compared.len(),
            differences,
            elapsed: start.elapsed(),
        });
        Ok::<(), Error>(())
    };

    for &engine in Engine::ALL {
        for simd in
            Simd::available().into_iter().filter(|&simd| engine.is_fast() || simd == Simd::None)
        {
            let usual = match (engine, simd) {
                (Engine::Parity, _) => VERIFY_UP_TO,
                (Engine::Bitmask, Simd::None) => 15,
                (Engine::Bitmask, _) => 16,
                _ => 13,
            };
            row("total", engine, simd, &|count| {
                let published = boards(usual).filter_map(|n| Some((n, TOTAL.at(n)?)));
                published.map(|(n, total)| Ok((n, total, run(count(n))?))).collect()
            })?;
        }
    }
    for simd in Simd::available() {
        row("dark rows", Engine::Parity, simd, &|count| {
            let published = DARK_ROWS.iter().filter(|(n, ..)| *n <= up_to + 8);
            published
                .map(|&(n, rows, value)| Ok((n, value, run(count(n).dark_rows(rows))?)))
                .collect()
        })?;
    }
    row("distinct, half and quarter turn", Engine::Parity, Simd::best(), &|count| {
        let mut compared = Vec::new();
        for n in boards(VERIFY_UP_TO) {
            let found = count(n).distinct(true).run()?.symmetries.ok_or(Error::Stopped)?;
            let pairs = [
                (DISTINCT, found.distinct),
                (HALF_TURN, found.half_turn),
                (QUARTER_TURN, found.quarter_turn),
            ];
            compared.extend(
                pairs
                    .into_iter()
                    .filter_map(|(published, found)| Some((n, published.at(n)?, found))),
            );
        }
        Ok(compared)
    })?;
    row("tree nodes", Engine::Bitmask, Simd::None, &|_| {
        let published = boards(14).filter_map(|n| Some((n, TREE_NODES.at(n)?)));
        published
            .map(|(n, nodes)| Ok((n, nodes, pool.install(|| tree_nodes(n, &cancel))?)))
            .collect()
    })?;
    for sequence in Sequence::all() {
        let (engine, simd) = sequence.method();
        row(sequence.name(), engine, simd, &|_| {
            let indexes =
                sequence.indexes().filter(|&index| boards(13).contains(&sequence.board(index)));
            let published = indexes.filter_map(|index| Some((index, sequence.published(index)?)));
            published
                .map(|(index, term)| {
                    Ok((sequence.board(index), term, sequence.term(index, &cancel)?))
                })
                .collect()
        })?;
    }
    let start = Instant::now();
    let plans = 0..=MAX_N.min(up_to + MAX_N - VERIFY_UP_TO);
    let test =
        |n: u32| pool.install(|| plan_test::check(&ParityPlan::whole_board(n), &cancel)).err();
    let differences: Vec<String> =
        plans.clone().filter_map(test).map(|error| error.to_string()).collect();
    wrong += differences.len();
    report(&Verified {
        what: "the plan's own test",
        engine: Engine::Parity,
        simd: Simd::None,
        values: plans.clone().count(),
        boards: plans,
        differences,
        elapsed: start.elapsed(),
    });
    match wrong {
        0 => Ok(()),
        _ => Err(Error::Check(format!(
            "{wrong} value(s) differ from the published ones: trust no count from this build on this machine"
        ))),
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
        let result = verify_with(8, &wrong_at_seven, |row| {
            failed
                .extend(row.differences.iter().map(|difference| (row.engine, difference.clone())));
        });
        assert!(matches!(result, Err(Error::Check(_))));
        assert_eq!(failed, [(Engine::Stack, "N = 7: 41, not 40".to_string())]);
    }
}
