//! Faults put in on purpose, and the checks that catch them. `docs/evidence.md` has the table.

use super::super::check::{plain, plan_test};
use super::super::plan::sets::mix;
use super::super::plan::{Colour, spread};
use super::*;
use crate::engine::bits::full;
use crate::engine::tables::Shape;

fn test_plans(boards: std::ops::RangeInclusive<u32>) {
    for (n, numbering) in boards.flat_map(|n| Numbering::BOTH.map(|numbering| (n, numbering))) {
        plan_test::check(&ParityPlan::whole_board(n, numbering), &Cancel::new(), &|_| {}).unwrap();
    }
}

#[test]
fn the_plans_pass_their_own_test() {
    test_plans(0..=26);
}

#[test]
#[ignore = "takes half a minute"]
fn the_largest_plans_pass_their_own_test() {
    test_plans(27..=30);
}

/// A failed balance is traced by auditing its group.
#[test]
fn no_group_of_a_large_board_has_more_than_a_few_percent_of_the_work() {
    for (n, most) in [(25, 0.02), (26, 0.03), (27, 0.01), (28, 0.02), (29, 0.01), (30, 0.01)] {
        let plan = ParityPlan::whole_board(n, Numbering::Stars);
        for group in &plan.groups {
            let cost: f64 = group.tasks.clone().map(|task| plan.costs.of(task)).sum();
            let share = cost / plan.costs.total();
            assert!(share < most, "N = {n}: {share}");
        }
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
                    alone(dark_rows).classes(n, colour),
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

/// Which of the plan's own test, the spot checks, the balance and a full audit notice a fault. It must be the
/// same in both schemes, on an even board and an odd one.
fn assert_caught_by(
    spoil: &(dyn Fn(&mut Task) + Sync),
    fault: Option<fn(Shape, usize, u32) -> u32>,
    expected: [Option<bool>; 4],
) {
    for (n, numbering) in [(15, Numbering::Tori), (13, Numbering::Stars), (14, Numbering::Stars)] {
        let found = caught_by(&ParityPlan::whole_board(n, numbering), spoil, fault);
        let is_as_expected =
            found.iter().zip(expected).all(|(&found, expected)| expected != Some(!found));
        assert!(is_as_expected, "N = {n}, {numbering:?}: {found:?}");
    }
}

fn caught_by(
    plan: &ParityPlan,
    spoil: &(dyn Fn(&mut Task) + Sync),
    fault: Option<fn(Shape, usize, u32) -> u32>,
) -> [bool; 4] {
    let mut spots = false;
    let mut audit = false;
    let mut balance = false;
    // One thread, so that the seed places every spot.
    rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap().install(|| {
        fastrand::seed(5);
        for group in &plan.groups {
            let mut sum = 0_u64;
            for mut task in plan.select(group.tasks.clone()) {
                spoil(&mut task);
                // A task that fails a spot check is counted again until it slips through.
                let tries = (0..100).map(|_| count(plan, &task, Tuning { fault, ..ROOMY }));
                let counted =
                    tries.inspect(|counted| spots |= counted.is_err()).flatten().next().unwrap();
                audit |= counted != count(plan, &task, AUDIT).unwrap();
                sum = sum.wrapping_add(counted.balance.unwrap());
            }
            balance |= sum != 0;
        }
    });
    [plan_test::check(plan, &Cancel::new(), spoil).is_err(), spots, balance, audit]
}

const CAUGHT: Option<bool> = Some(true);
const MISSED: Option<bool> = Some(false);
const BY_LUCK: Option<bool> = None;

#[test]
fn no_check_fails_without_a_fault() {
    assert_caught_by(&|_| {}, None, [MISSED; 4]);
}

/// The fault is on one even half of the rows, in one rectangle.
#[test]
fn a_wrong_weight_and_a_dropped_unit() {
    let wrong_weight = |task: &mut Task| {
        if task.number == 3 {
            task.rectangles[0].evens[0].1 += 1;
        }
    };
    let dropped = |task: &mut Task| {
        if task.number == 3 {
            task.rectangles[0].evens.remove(0);
        }
    };
    assert_caught_by(&wrong_weight, None, [CAUGHT, MISSED, BY_LUCK, MISSED]);
    assert_caught_by(&dropped, None, [CAUGHT, MISSED, BY_LUCK, MISSED]);
}

#[test]
fn a_kernel_that_miscounts_some_shapes() {
    let one_listed_set = |rows: Shape, place: usize, cell: u32| {
        let listed = rows.listed >> (rows.listed.trailing_zeros() % 32);
        cell + u32::from([0b10111, 0b11101].contains(&listed) && place % 5 == 3)
    };
    assert_caught_by(&|_| {}, Some(one_listed_set), [MISSED, BY_LUCK, CAUGHT, CAUGHT]);
    let one_in_seven = |rows: Shape, _, cell: u32| {
        cell + u32::from(
            rows.listed.count_ones() == 4
                && mix((rows.listed ^ rows.searched).into()).is_multiple_of(7),
        )
    };
    assert_caught_by(&|_| {}, Some(one_in_seven), [MISSED, CAUGHT, CAUGHT, CAUGHT]);
}

#[test]
fn a_host_that_corrupts_one_cell_in_a_thousand() {
    let now_and_then = |rows: Shape, place: usize, cell: u32| {
        let seed = u64::from(rows.searched) << 32 | u64::from(rows.listed) << 16 | place as u64;
        cell ^ u32::from(mix(seed).is_multiple_of(1000))
    };
    assert_caught_by(&|_| {}, Some(now_and_then), [MISSED, BY_LUCK, CAUGHT, CAUGHT]);
}

#[test]
fn a_failed_spot_check_names_the_task_and_the_cell() {
    for plan in Numbering::BOTH.map(|numbering| ParityPlan::whole_board(16, numbering)) {
        for method in Method::ALL {
            let tuning = Tuning { fault: Some(|_, _, cell| cell + 1), ..by(method) };
            let error = count(&plan, &plan.task(5), tuning).unwrap_err().to_string();
            assert!(
                error.starts_with("task 5 failed a spot check: the cell with rows 0x"),
                "{error}"
            );
        }
    }
}
