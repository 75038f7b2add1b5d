//! Faults put in on purpose, and the checks that catch them. `docs/evidence.md` has the table.

use super::super::check::{plain, plan_test};
use super::super::plan::{Colour, Unit, spread};
use super::*;
use crate::engine::bits::full;

#[test]
fn the_plans_pass_their_own_test() {
    for n in 0..=26 {
        let units = plan_test::check(&ParityPlan::whole_board(n), &Cancel::new()).unwrap();
        assert!(units > 0 || n == 2, "N = {n}");
    }
}

#[test]
#[ignore = "takes half a minute"]
fn the_largest_plans_pass_their_own_test() {
    for n in 27..=30 {
        assert!(plan_test::check(&ParityPlan::whole_board(n), &Cancel::new()).unwrap() > 1_000_000);
    }
}

/// Against backtracking that does not use it: every placement keeps the bound.
#[test]
fn the_spread_bound_drops_no_placement() {
    let mut dropped_layers = 0;
    let mut dropped_cells = 0;
    for (n, colour) in (1..=14).flat_map(|n| Colour::BOTH.map(|colour| (n, colour))) {
        for rows in (0..=full(n)).filter(|rows| 2 * rows.count_ones() > n) {
            let dark_rows = if colour == Colour::Dark { rows } else { rows ^ full(n) };
            let has_room = spread::has_room(n, rows.count_ones());
            let need = spread::columns_need(rows);
            let mut keeps_the_bound =
                |columns: u32| assert!(has_room && spread::from_centre(n, columns) >= need);
            watched(|watch| {
                plain::placements(
                    Unit::alone(dark_rows).classes(n, colour),
                    full(n),
                    watch,
                    &mut keeps_the_bound,
                )
            })
            .unwrap();
            dropped_layers += usize::from(!has_room);
            dropped_cells += usize::from(
                has_room
                    && spread::from_centre(
                        n,
                        full(rows.count_ones()) << ((n - rows.count_ones()) / 2),
                    ) < need,
            );
        }
    }
    assert!(dropped_layers > 0 && dropped_cells > 0);
}

/// Which of the plan's own test, the spot checks, the balance and a full audit notice a fault.
fn caught_by(
    spoil: &(dyn Fn(&mut Task) + Sync),
    fault: Option<fn(u32, usize, u32) -> u32>,
) -> [bool; 4] {
    let plan = ParityPlan::whole_board(17);
    let n = 17;
    let spoilt = |number: u64| {
        let mut task = plan.task(number);
        spoil(&mut task);
        task
    };
    let mut spots = false;
    let mut audit = false;
    let mut balance = false;
    // One thread, so that the seed places every spot.
    rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap().install(|| {
        fastrand::seed(5);
        for (_, _, tasks) in plan.groups() {
            let mut sum = 0_u64;
            for number in tasks {
                // A task that fails a spot check is counted again until it slips through.
                let tries = (0..100)
                    .map(|_| count(&plan, spoilt(number), Settings { fault, ..settings(n, None) }));
                let counted =
                    tries.inspect(|counted| spots |= counted.is_err()).flatten().next().unwrap();
                audit |= counted
                    != count(&plan, spoilt(number), Settings::new(n, Purpose::Audit, ROOMY))
                        .unwrap();
                sum = sum.wrapping_add(counted.balance.unwrap());
            }
            balance |= sum != 0;
        }
    });
    [plan_test::check_with(&plan, &Cancel::new(), spoil).is_err(), spots, balance, audit]
}

#[test]
fn no_check_fails_without_a_fault() {
    assert_eq!(caught_by(&|_| {}, None), [false; 4]);
}

#[test]
fn a_wrong_weight_and_a_dropped_unit() {
    let wrong_weight = |task: &mut Task| task.units[7].weight += u32::from(task.number == 3);
    let in_task_3 = |spoil: fn(&mut Task)| {
        move |task: &mut Task| {
            if task.number == 3 {
                spoil(task)
            }
        }
    };
    assert_eq!(caught_by(&in_task_3(wrong_weight), None), [true, false, true, false]);
    assert_eq!(
        caught_by(&in_task_3(|task| task.units.drain(7..8).for_each(drop)), None),
        [true, false, true, false]
    );
}

#[test]
fn a_kernel_that_miscounts_one_shape() {
    let one_shape = |rows: u32, _, cell: u32| cell + u32::from(rows == 0b1_0110_1001_1011);
    assert_eq!(caught_by(&|_| {}, Some(one_shape)), [false, false, true, true]);
    let one_size = |rows: u32, _, cell: u32| {
        cell + u32::from(rows.count_ones() == 10 && rows.is_multiple_of(7))
    };
    assert_eq!(caught_by(&|_| {}, Some(one_size)), [false, true, true, true]);
}

#[test]
fn a_host_that_corrupts_one_cell_in_a_thousand() {
    let now_and_then = |rows: u32, at: usize, cell: u32| {
        cell ^ u32::from(
            super::super::check::balance::mix(u64::from(rows) << 32 | at as u64)
                .is_multiple_of(1000),
        )
    };
    let [plan, _, balance, audit] = caught_by(&|_| {}, Some(now_and_then));
    assert_eq!([plan, balance, audit], [false, true, true]);
}

#[test]
fn a_failed_spot_check_names_the_task_and_the_cell() {
    let plan = ParityPlan::whole_board(20);
    for method in Method::ALL {
        let settings =
            Settings { fault: Some(|_, _, cell| cell + 1), ..settings(20, Some(method)) };
        let error = count(&plan, plan.task(5), settings).unwrap_err().to_string();
        assert!(error.starts_with("task 5 failed a spot check: the cell with rows 0x"), "{error}");
    }
}
