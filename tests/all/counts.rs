//! The library's counts against the published values.

use std::sync::Arc;
use std::time::Duration;

use crate::common::reference::{dark_rows, sequence, total};
use queens::{Cancel, Count, Ending, Engine, Error, Simd};

fn answer(count: Count) -> u128 {
    count.run().unwrap().count().unwrap()
}

#[test]
fn both_engines_on_every_back_end_and_thread_count() {
    for (engine, largest) in [(Engine::Parity, 15), (Engine::Bitmask, 12)] {
        for (simd, threads) in Simd::available()
            .into_iter()
            .flat_map(|simd| [1, 2, 3, 64].map(|threads| (simd, threads)))
        {
            let pool =
                Arc::new(rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap());
            for n in 0..=largest {
                let count = Count::new(n).engine(engine).simd(simd).pool(Arc::clone(&pool));
                assert_eq!(answer(count), total(n), "{engine} {simd} {threads}");
            }
        }
    }
}

#[test]
fn every_split_depth_with_and_without_the_mirror() {
    for (n, depth) in (0..=11).flat_map(|n| (1..=6).map(move |depth| (n, depth))) {
        for (simd, mirror) in
            Simd::available().into_iter().flat_map(|simd| [(simd, true), (simd, false)])
        {
            assert_eq!(
                answer(Count::new(n).split_depth(depth).mirror(mirror).simd(simd)),
                total(n)
            );
        }
    }
}

#[test]
fn tasks_that_are_split_again() {
    assert_eq!(answer(Count::new(15).split_depth(1).simd(Simd::None)), total(15));
    assert_eq!(answer(Count::new(16).split_depth(1)), total(16));
}

#[test]
fn the_textbook_engines() {
    for (n, engine) in (0..=10).flat_map(|n| [(n, Engine::Array), (n, Engine::Stack)]) {
        let outcome = Count::new(n).engine(engine).run().unwrap();
        assert_eq!((outcome.count(), outcome.simd), (Some(total(n)), Simd::None));
    }
}

#[test]
fn a_count_past_32_bits() {
    assert_eq!(queens::count(19).unwrap(), 4_968_057_848);
}

#[test]
fn distinct_and_symmetric_counts() {
    let found: Vec<_> =
        (0..=17).map(|n| Count::new(n).distinct(true).run().unwrap().symmetries.unwrap()).collect();
    for (column, name) in ["total", "distinct", "half_turn", "quarter_turn"].into_iter().enumerate()
    {
        for (n, published) in sequence(name).into_iter().filter(|(n, _)| *n <= 17) {
            let all = found[n as usize];
            assert_eq!(
                [all.total, all.distinct, all.half_turn, all.quarter_turn][column],
                published,
                "{name} {n}"
            );
        }
    }
    assert_eq!(found[0].distinct, 1);
}

/// The refusal names a size, which must then do.
fn in_the_least_memory(count: Count) -> u128 {
    let Err(Error::Memory { needed, .. }) = count.clone().memory(1).run() else {
        panic!("one byte was enough");
    };
    assert!(matches!(count.clone().memory(needed - 1).check(), Err(Error::Memory { .. })));
    answer(count.memory(needed))
}

#[test]
fn the_smallest_budget_gives_the_same_counts() {
    check_in_the_least_memory(&[0, 1, 8, 15, 16], 0..=21);
}

#[test]
#[ignore = "takes ten seconds"]
fn the_smallest_budget_gives_the_same_larger_counts() {
    check_in_the_least_memory(&[17, 18], 22..=25);
}

fn check_in_the_least_memory(whole: &[u32], units: std::ops::RangeInclusive<u32>) {
    for &n in whole {
        assert_eq!(in_the_least_memory(Count::new(n).threads(2)), total(n));
    }
    for unit in dark_rows().filter(|unit| units.contains(&unit.n)) {
        assert_eq!(in_the_least_memory(Count::new(unit.n).dark_rows(unit.rows)), unit.count);
    }
}

#[test]
fn rows_with_no_solution_count_zero_at_once() {
    for rows in [0, 1, 0x3fff_ffff, 0x1555_5555, 0x00ff_ffff] {
        assert_eq!(answer(Count::new(30).dark_rows(rows)), 0);
    }
}

#[test]
fn counts_at_once_do_not_affect_each_other() {
    let cancel = Cancel::new();
    std::thread::scope(|scope| {
        let endless = scope.spawn(|| Count::new(25).threads(1).cancel_with(&cancel).run().unwrap());
        let others = [15, 16].map(|n| scope.spawn(move || (n, queens::count(n).unwrap())));
        let results = others.map(|other| other.join());
        cancel.cancel();
        assert!(results.into_iter().flatten().filter(|&(n, count)| count == total(n)).count() == 2);
        let stopped = endless.join().unwrap();
        assert_eq!((stopped.ending, stopped.count()), (Ending::Cancelled, None));
    });
    assert_eq!(queens::count(12).unwrap(), total(12));
}

#[test]
fn a_count_from_inside_its_own_pool() {
    let pool = Arc::new(rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap());
    assert_eq!(pool.install(|| answer(Count::new(13).pool(Arc::clone(&pool)))), total(13));
}

#[test]
fn a_time_limit_stops_every_engine_and_leaves_the_handle_alone() {
    let cancel = Cancel::new();
    for &engine in Engine::ALL {
        let count = Count::new(30).engine(engine).threads(2).cancel_with(&cancel);
        let outcome = count.time_limit(Duration::from_millis(300)).run().unwrap();
        assert_eq!(
            (outcome.ending, outcome.count(), cancel.is_cancelled()),
            (Ending::TimeLimit, None, false)
        );
    }
}

#[test]
fn estimates_of_the_count_and_their_intervals() {
    for (n, engine) in
        [(2, Engine::Parity), (16, Engine::Parity), (16, Engine::Bitmask), (20, Engine::Parity)]
    {
        let estimate = Count::new(n).engine(engine).estimate(Duration::from_millis(500)).unwrap();
        let count = estimate.count;
        let published = total(n) as f64;
        // Four times the interval, so that chance does not fail the test.
        assert!(
            (count.likely - published).abs() <= 4.0 * (count.high - count.likely),
            "{estimate:?}"
        );
        assert!(count.high - count.likely <= 0.5 * published, "{estimate:?}");
        assert_eq!(estimate.core_seconds.likely > 0.0, n > 2);
    }
}
