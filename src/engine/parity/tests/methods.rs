//! Each way to fill a table, on each back end.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::super::check::plain;
use super::super::plan::sets::{choose, half_widths, interleave};
use super::super::plan::{ByParity, Cut, Layer, Unit};
use super::*;
use crate::engine::resources::Resources;
use crate::reference::{self, DarkRows};
use crate::simd::on_every_backend;

/// Every task of a plan, three neighbours to a batch where they may be.
#[derive(Clone, Copy)]
struct Expect<'a>(&'a ParityPlan, Settings, &'a [Counted]);

impl OnBackend for Expect<'_> {
    type Output = ();

    fn run<B: Backend>(self, backend: B) {
        let Self(plan, settings, expected) = self;
        let tasks: Vec<Task> = plan.select(0..plan.tasks()).collect();
        let groups = tasks.chunk_by(|a, b| plan.group_of(a.number) == plan.group_of(b.number));
        let found: Vec<Counted> = groups
            .flat_map(|group| group.chunks(3))
            .flat_map(|batch| Work(plan, batch, settings).run(backend).unwrap())
            .collect();
        assert_eq!(found, expected, "N = {}, {} bits, {:?}", plan.n, B::BITS, settings.method);
    }
}

fn by_the_plain_method(plan: &ParityPlan) -> Vec<Counted> {
    plan.select(0..plan.tasks())
        .map(|task| watched(|watch| plain::count(&task, watch, 1.0)).unwrap())
        .collect()
}

#[test]
fn every_method_gives_the_plain_count_and_balance_of_each_task() {
    for n in 0..=14 {
        let plan = &ParityPlan::whole_board(n);
        let expected = &by_the_plain_method(plan);
        assert_eq!(expected.iter().map(|task| task.count).sum::<u128>(), reference::total(n));
        for method in Method::ALL.into_iter().chain([1, 2].map(|slots| Method::Lattice { slots })) {
            on_every_backend(Expect(plan, settings(n, Some(method)), expected));
        }
        on_every_backend(Expect(plan, Settings::new(n, Purpose::Audit, ROOMY), expected));
    }
}

/// These tasks have twins and several slots, and the larger ones fill the frontiers many times over.
#[test]
fn the_search_and_the_lattice_agree_with_the_join_on_whole_tasks() {
    #[derive(Clone, Copy)]
    struct ExpectTask<'a>(&'a ParityPlan, u64, Method, Counted);
    impl OnBackend for ExpectTask<'_> {
        type Output = ();

        fn run<B: Backend>(self, backend: B) {
            let Self(plan, task, method, expected) = self;
            let found = Work(plan, &[plan.task(task)], settings(plan.n, Some(method))).run(backend);
            assert_eq!(found.unwrap(), [expected], "N = {}, {method:?}, {} bits", plan.n, B::BITS);
        }
    }
    for n in [17, 18, 20, 21] {
        let plan = ParityPlan::whole_board(n);
        let task = plan.task_at_share(0.6);
        let joined = count(&plan, plan.task(task), settings(n, Some(Method::Join))).unwrap();
        assert!(joined.count > 0);
        for method in Method::ALL {
            let expect = ExpectTask(&plan, task, method, joined);
            if n <= 18 { on_every_backend(expect) } else { Simd::best().dispatch(expect).unwrap() }
        }
    }
}

/// Few units at a time, narrow tiles, sliced probes, climbs in parts, and lists that do not fit.
#[test]
fn little_memory_changes_no_result() {
    for n in [17, 18] {
        let plan = ParityPlan::whole_board(n);
        let expected = watched(|watch| plain::count(&plan.task(0), watch, 1.0)).unwrap();
        let cramped = Memory {
            held_bytes: 1,
            stand_bytes: 1,
            slice: 100,
            level_states: 2000,
            slots: 2,
            ..ROOMY
        };
        let short_of_lists = (10..21).map(|power| Memory { list_bytes: 1 << power, ..ROOMY });
        for (method, memory) in Method::ALL
            .map(|method| (method, cramped))
            .into_iter()
            .chain(short_of_lists.map(|memory| (Method::Join, memory)))
        {
            let settings = Settings { memory, ..settings(n, Some(method)) };
            assert_eq!(
                count(&plan, plan.task(0), settings).unwrap(),
                expected,
                "{method:?} {memory:?}"
            );
        }
    }
}

/// Clusters give a core about 2 GiB. With less room than this, N = 30 takes up to 40% longer.
#[test]
fn a_gibibyte_a_thread_leaves_the_largest_board_wide_tiles_and_large_levels() {
    let plan = ParityPlan::whole_board(30);
    for threads in [1, 2, 4, 8, 32, 128] {
        let resources = Resources { simd: Simd::best(), threads, memory: (threads as u64) << 30 };
        let memory = Memory::share_out(30, &plan.layers(), false, resources).unwrap();
        let tables = 16 * memory.tasks_in_a_batch;
        let lines = choose(15, 8) as usize;
        assert!(memory.tile_width(30, (tables, tables), lines) >= 64, "{memory:?}");
        assert!(memory.level_states >= 20_000_000, "{memory:?}");
    }
}

#[derive(Clone, Copy)]
struct ExpectUnit(DarkRows, Option<Method>);

impl OnBackend for ExpectUnit {
    type Output = ();

    fn run<B: Backend>(self, backend: B) {
        let Self(unit, method) = self;
        for (key_cut, expected) in [(false, unit.count), (true, unit.key_cut)] {
            let plan = ParityPlan::dark_rows(unit.n, unit.rows, key_cut);
            let found = Work(&plan, &[plan.task(0)], settings(unit.n, method)).run(backend);
            assert_eq!(
                found.unwrap()[0].count,
                expected,
                "{unit:x?} by {method:?} in {} bits",
                B::BITS
            );
        }
    }
}

#[test]
fn reference_units_by_every_method_at_every_width() {
    for unit in reference::dark_rows().filter(|unit| unit.n <= 21) {
        Method::ALL.into_iter().for_each(|method| on_every_backend(ExpectUnit(unit, Some(method))));
    }
}

#[test]
#[ignore = "takes minutes"]
fn large_reference_units() {
    for unit in reference::dark_rows().filter(|unit| unit.n > 21) {
        Simd::best().dispatch(ExpectUnit(unit, None)).unwrap();
        // Portable vectors are slow past N = 23, and past N = 25 so is a method that does not suit.
        for method in Method::ALL {
            let expect = ExpectUnit(unit, Some(method));
            match unit.n {
                ..=23 => on_every_backend(expect),
                24..=25 => {
                    let in_hardware = Simd::available().into_iter().filter(|&it| it != Simd::None);
                    in_hardware.for_each(|simd| simd.dispatch(expect).unwrap());
                }
                _ => {}
            }
        }
    }
}

#[test]
fn random_rows_agree_with_the_plain_method() {
    let mut random = fastrand::Rng::with_seed(8);
    for case in 0..96 {
        let n = random.u32(1..=19);
        let odd = (random.u32(..) & ((1 << (n / 2)) - 1)).count_ones();
        let sizes = ByParity { even: if case % 10 > 0 { odd + n % 2 } else { odd / 2 }, odd };
        let halves = ByParity::from_fn(|parity| -> u32 {
            random
                .choose_multiple(0..half_widths(n)[parity], sizes[parity] as usize)
                .iter()
                .map(|row| 1 << row)
                .sum()
        });
        let rows = interleave(halves.even, halves.odd);
        // Not the plan's own task, which has no unit if the plan holds that the rows have no solution.
        let task = Task {
            number: 0,
            layer: Layer::of_rows(n, rows),
            units: vec![Unit::alone(rows)],
            cut: Cut::Whole,
        };
        let expected = [watched(|watch| plain::count(&task, watch, 1.0)).unwrap()];
        on_every_backend(Expect(
            &ParityPlan::dark_rows(n, rows, false),
            settings(n, Some(Method::ALL[case % Method::ALL.len()])),
            &expected,
        ));
    }
}

static SAW_TOO_LARGE: AtomicBool = AtomicBool::new(false);

/// A unit whose held colour, with 14 queens, has numbers past 255.
#[derive(Clone, Copy)]
struct HeldInBytes(Method);

impl OnBackend for HeldInBytes {
    type Output = ();

    fn run<B: Backend>(self, backend: B) {
        let unit = reference::dark_rows().find(|unit| unit.rows == 0x2a2_57cd).unwrap();
        let plan = ParityPlan::dark_rows(unit.n, unit.rows, false);
        let note = |rows: u32, _, cell: u32| {
            SAW_TOO_LARGE.fetch_or(cell > 255 && rows.count_ones() == 14, Relaxed);
            cell
        };
        let settings =
            Settings { cell_bytes: 1, fault: Some(note), ..settings(unit.n, Some(self.0)) };
        assert_eq!(
            Work(&plan, &[plan.task(0)], settings).run(backend).unwrap()[0].count,
            unit.count
        );
        assert!(SAW_TOO_LARGE.swap(false, Relaxed));
    }
}

#[test]
fn a_tile_with_a_number_too_large_for_its_cells_is_done_again_wider() {
    for method in Method::ALL {
        Simd::best().dispatch(HeldInBytes(method)).unwrap();
    }
}

#[test]
fn a_number_too_large_for_the_widest_cell_is_an_error() {
    let plan = ParityPlan::whole_board(16);
    for method in Method::ALL {
        let settings = Settings {
            fault: Some(|_, at, cell| if at == 0 { 1 << 21 } else { cell }),
            ..settings(16, Some(method))
        };
        assert!(
            count(&plan, plan.task(0), settings).unwrap_err().to_string().contains("cell passed")
        );
    }
}

/// What a worker tells its observer must add up by itself, with nobody rounding it up at the end.
#[test]
fn the_shares_of_a_batch_add_up_to_one() {
    struct Sum(std::sync::Mutex<f64>);
    impl crate::engine::watch::Observer for Sum {
        fn advanced(&self, share: f64) {
            *self.0.lock().unwrap() += share;
        }
    }
    let plan = ParityPlan::whole_board(18);
    let cancel = Cancel::new();
    for method in Method::ALL {
        let settings = Settings {
            memory: Memory { held_bytes: 100_000, ..ROOMY },
            ..settings(18, Some(method))
        };
        let worker = ParityWorker::new(crate::simd::Portable::<8>, &plan, settings, 1);
        let sum = Sum(0.0.into());
        worker.count_tasks(&[plan.task(0)], &Watch::new(&cancel, &sum)).unwrap();
        assert!((sum.0.into_inner().unwrap() - 1.0).abs() < 1e-9, "{method:?}");
    }
}

/// The first, narrow try is spoilt so that it cannot fit.
#[test]
fn a_batch_with_a_number_past_16_bits_is_done_again_in_the_widest_cells() {
    static IS_FIRST: AtomicBool = AtomicBool::new(true);
    let plan = ParityPlan::whole_board(16);
    for method in Method::ALL {
        let once = |_, _, cell: u32| if IS_FIRST.swap(false, Relaxed) { 1 << 16 } else { cell };
        let settings = Settings { cell_bytes: 2, ..settings(16, Some(method)) };
        let spoilt = count(&plan, plan.task(0), Settings { fault: Some(once), ..settings });
        assert_eq!(spoilt.unwrap(), count(&plan, plan.task(0), settings).unwrap());
        assert!(!IS_FIRST.swap(true, Relaxed));
    }
}
