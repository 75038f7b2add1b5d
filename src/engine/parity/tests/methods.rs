//! Each way to fill a table, on each back end.

use super::super::check::plain;
use super::super::plan::sets::half_widths;
use super::super::plan::{ByParity, Rectangle};
use super::super::tiles::methods;
use super::*;
use crate::engine::bits::interleave;
use crate::engine::resources::Resources;
use crate::engine::tables::Shape;
use crate::engine::watch::with_progress;
use crate::reference;
use crate::simd::on_every_backend;

/// Some tasks of a plan, and what each must give. A balance of `None` is not compared.
#[derive(Clone, Copy)]
struct Expect<'a>(&'a ParityPlan, Tuning, &'a [(Task<'a>, Counted)]);

impl OnBackend for Expect<'_> {
    type Output = ();

    fn run<B: Backend>(self, backend: B) {
        self.check(fillers(backend, self.1), B::LANES);
    }
}

impl Expect<'_> {
    fn check(self, fillers: Fillers, lanes: usize) {
        let Self(plan, tuning, tasks) = self;
        let worker = ParityWorker::tuned(plan, tuning, fillers);
        for (task, expected) in tasks {
            let found = watched(|watch| worker.count_task(task, watch)).unwrap();
            let found = Counted { balance: expected.balance.and(found.balance), ..found };
            let case = (plan.n, task.number, lanes);
            assert_eq!(found, *expected, "{case:?}, {tuning:?}");
        }
    }
}

fn by_the_plain_method(task: Task) -> (Task, Counted) {
    let counted = watched(|watch| plain::count(&task, watch)).unwrap();
    (task, counted)
}

#[test]
fn every_method_gives_the_plain_count_and_balance_of_each_task() {
    for (n, numbering) in (0..=13).flat_map(|n| Numbering::BOTH.map(|numbering| (n, numbering))) {
        let plan = &ParityPlan::whole_board(n, numbering);
        let tasks: Vec<_> = plan.select(0..plan.tasks()).map(by_the_plain_method).collect();
        assert_eq!(tasks.iter().map(|task| task.1.count).sum::<u128>(), reference::total(n));
        for tuning in [by(Method::Stars), by(Method::Search), AUDIT] {
            on_every_backend(Expect(plan, tuning, &tasks));
        }
    }
}

/// These tasks have twins, several slots and several planes, and fill the frontiers many times over.
#[test]
fn the_methods_agree_on_larger_tasks() {
    for (n, numbering) in [(16, Numbering::Stars), (17, Numbering::Stars), (18, Numbering::Stars)] {
        let plan = &ParityPlan::whole_board(n, numbering);
        let task = plan.task(plan.costs.task_at_share(0.3));
        let audited = count(plan, &task, AUDIT).unwrap();
        assert!(audited.count > 0);
        let tasks = [(task, audited)];
        Method::ALL
            .into_iter()
            .for_each(|method| on_every_backend(Expect(plan, by(method), &tasks)));
    }
}

#[test]
#[ignore = "takes minutes"]
fn parts_of_the_largest_tasks_agree_with_their_audits() {
    for (n, share) in [(27, 0.2), (28, 0.9), (29, 0.6), (30, 0.3)] {
        let plan = &ParityPlan::whole_board(n, Numbering::Stars);
        let mut task = plan.task(plan.costs.task_at_share(share));
        // A whole task would take minutes, so this keeps two steps of its walks in rows and in columns.
        task.rectangles.truncate(2);
        task.rectangles.iter_mut().for_each(|rectangle| rectangle.evens.truncate(12));
        task.cut.even_halves = &task.cut.even_halves[..2.min(task.cut.even_halves.len())];
        let counted = count(plan, &task, ROOMY).unwrap();
        assert!(counted.count > 0);
        assert_eq!(counted, count(plan, &task, AUDIT).unwrap(), "N = {n}");
    }
}

/// The first two tasks are of one layer, and have about 30 and 4 tables in a star. The light colour leads in the last.
#[test]
fn a_count_searches_only_a_crowded_colour_with_small_stars() {
    use Method::{Search, Stars};
    let plan = ParityPlan::whole_board(29, Numbering::Stars);
    let of_task = |task: u64, simd: Simd| methods(&plan.task(task), &Tuning { simd, ..ROOMY });
    assert_eq!(of_task(440_000, Simd::Avx512), [Stars, Stars]);
    assert_eq!(of_task(330_000, Simd::Avx512), [Search, Stars]);
    assert_eq!(of_task(plan.tasks() - 1, Simd::None), [Stars, Search]);
}

/// Tiles in halves, jobs in pieces, few tables on a core, and levels in parts.
#[test]
fn little_memory_changes_no_result() {
    for (n, numbering) in [(15, Numbering::Stars), (16, Numbering::Stars), (16, Numbering::Tori)] {
        let plan = &ParityPlan::whole_board(n, numbering);
        let task = plan.task(0);
        let expected = count(plan, &task, AUDIT).unwrap();
        let limits = Limits { level_bytes: 2000, counter_bytes: 10_000 };
        for method in Method::ALL {
            let cramped = Tuning { tile_bytes: 200_000, job_cells: 1000, limits, ..by(method) };
            assert_eq!(count(plan, &task, cramped).unwrap(), expected, "N = {n}, {method:?}");
        }
    }
}

#[test]
fn about_a_gibibyte_a_thread_gives_the_largest_board_full_speed() {
    let plan = ParityPlan::whole_board(30, Numbering::Stars);
    for threads in [1, 2, 4, 8, 32, 128] {
        let resources = Resources { simd: Simd::best(), threads, memory: 0 };
        let Err(crate::Error::Memory { needed, full_speed, .. }) =
            Tuning::new(&plan, Approach::Fastest, resources)
        else {
            panic!("it needs some memory")
        };
        // A lone thread shares its tile with no other.
        let most = if threads == 1 { 1200 << 20 } else { (threads as u64) << 30 };
        assert!(needed < full_speed && full_speed <= most, "{threads}: {full_speed}");
    }
}

fn check_reference_units(boards: std::ops::RangeInclusive<u32>, check: &dyn Fn(Expect)) {
    for unit in reference::dark_rows().filter(|unit| boards.contains(&unit.n)) {
        let plan = &ParityPlan::one_unit(unit.n, unit.rows);
        check(Expect(plan, ROOMY, &[(plan.task(0), unit.count.into())]));
    }
}

fn by_every_method_at_every_width(Expect(plan, _, tasks): Expect) {
    Method::ALL.into_iter().for_each(|method| on_every_backend(Expect(plan, by(method), tasks)));
}

#[test]
fn reference_units_by_every_method_at_every_width() {
    check_reference_units(0..=20, &by_every_method_at_every_width);
}

#[test]
#[ignore = "takes minutes"]
fn large_reference_units() {
    check_reference_units(21..=23, &by_every_method_at_every_width);
    check_reference_units(24..=28, &|expect| Simd::best().dispatch(expect).unwrap());
}

#[test]
fn random_rows_agree_with_the_plain_method() {
    let mut random = fastrand::Rng::with_seed(8);
    for case in 0..96 {
        let n = random.u32(1..=19);
        let odd = (random.u32(..) & ((1 << (n / 2)) - 1)).count_ones();
        let sizes = ByParity { even: if case % 10 > 0 { odd + n % 2 } else { odd / 2 }, odd };
        let halves = ByParity::from_fn(|parity| -> u32 {
            let rows = random.choose_multiple(0..half_widths(n)[parity], sizes[parity] as usize);
            rows.iter().map(|row| 1 << row).sum()
        });
        let rows = interleave(halves.even, halves.odd);
        let plan = &ParityPlan::one_unit(n, rows);
        // The plan's own task has no unit if the plan holds that the rows have no solution.
        let task = Task { rectangles: vec![Rectangle::from(alone(rows))], ..plan.task(0) };
        let tasks = [(plan.task(0), by_the_plain_method(task).1)];
        on_every_backend(Expect(plan, by(Method::ALL[case % 2]), &tasks));
    }
}

/// No small board has such cells, so they are put in as a fault. A try is repeated until the spot checks miss it.
#[test]
fn held_cells_past_16_bits_keep_their_value_and_past_23_are_an_error() {
    let plan = &ParityPlan::unnumbered(14);
    let task = &plan.task(0);
    fn added(rows: Shape, place: usize, cell: u32, more: u32) -> u32 {
        if place == 0 && rows.listed.count_ones() == 4 { cell + more } else { cell }
    }
    let with = |fault: fn(Shape, usize, u32) -> u32| {
        let tries = (0..50).map(|_| count(plan, task, Tuning { fault: Some(fault), ..ROOMY }));
        tries
            .map(|result| result.map_err(|error| error.to_string()))
            .find(|result| !result.as_ref().is_err_and(|error| error.contains("spot check")))
    };
    let count_with = |fault| with(fault).unwrap().unwrap().count;
    let sound = count_with(|_, _, cell| cell);
    let one_more = count_with(|rows, place, cell| added(rows, place, cell, 1));
    let many_more = count_with(|rows, place, cell| added(rows, place, cell, 1 << 22));
    assert!(one_more > sound);
    assert_eq!(many_more - sound, (one_more - sound) << 22);
    for too_large in [
        with(|rows, place, cell| added(rows, place, cell, 1 << 23)),
        with(|rows, _, cell| if rows.listed.count_ones() == 3 { 1 << 23 } else { cell }),
    ] {
        assert!(too_large.unwrap().unwrap_err().contains("cell passed"));
    }
}

/// What a worker tells its observer must add up by itself, with nobody rounding it up at the end.
#[test]
fn the_shares_of_a_task_add_up_to_one() {
    let plan = ParityPlan::whole_board(15, Numbering::Stars);
    let tuning = Tuning { tile_bytes: 200_000, job_cells: 1000, ..ROOMY };
    let worker = ParityWorker::tuned(&plan, tuning, fillers(crate::simd::Portable::<8>, tuning));
    let (_, progress) = with_progress(|watch| worker.count_task(&plan.task(0), watch).unwrap());
    assert!((progress - 1.0).abs() < 1e-9);
}
