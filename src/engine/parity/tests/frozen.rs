//! What released checkpoints hang on. A change here needs a new scheme beside this one.

use super::super::plan::sets::{reverse, rotated};
use super::super::plan::{Cut, Layer};
use super::*;

/// The tasks of a board, and a checksum of the keys, units and columns of forty of them.
fn fingerprint(n: u32, numbering: Numbering) -> (u64, u32) {
    let plan = ParityPlan::whole_board(n, numbering);
    let mut crc = crc32fast::Hasher::new();
    for task in plan.select((0..plan.tasks()).step_by(plan.tasks() as usize / 40 + 1)) {
        match task.cut {
            Cut::ByColumns(_, evens) => {
                for &even in evens {
                    crc.update(
                        &[even, task.cut.top_key(even).into()].map(u32::to_le_bytes).concat(),
                    );
                }
                crc.update(&plan.frozen_cost(task.number).to_le_bytes());
            }
            cut => crc.update(&cut.top_key(0).to_le_bytes()),
        }
        let units: Vec<[u32; 2]> =
            task.units().iter().map(|unit| [unit.dark_rows, unit.weight]).collect();
        crc.update(bytemuck::cast_slice(&units));
    }
    (plan.tasks(), crc.finalize())
}

#[test]
fn the_numbering_of_tori_is_frozen() {
    assert_eq!(Vec::from_iter((0..=30).map(|n| fingerprint(n, Numbering::Tori))), TORI);
}

#[test]
fn the_numbering_of_stars_is_frozen() {
    assert_eq!(Vec::from_iter((0..=30).map(|n| fingerprint(n, Numbering::Stars))), STARS);
}

#[test]
fn no_task_of_stars_has_only_a_part_of_a_leg() {
    for n in [22, 25, 26, 29, 30] {
        let plan = ParityPlan::whole_board(n, Numbering::Stars);
        let mut stretches = 0;
        for task in plan.select((0..plan.tasks()).step_by(plan.tasks() as usize / 40)) {
            let layer = task.layer;
            let ours = task.cut.even_halves(layer);
            let turned = ours.iter().flat_map(|&half| {
                (0..n.div_ceil(2)).map(move |by| (half, rotated(half, n.div_ceil(2), by)))
            });
            let left_out = turned.filter(|&(_, other)| {
                let mirror = if n % 2 == 1 { reverse(other, n.div_ceil(2)) } else { other };
                !ours.contains(&other) && !ours.contains(&mirror)
            });
            for (half, other) in left_out {
                assert_ne!(layer.leg(half), layer.leg(other), "N = {n}, task {}", task.number);
                stretches += 1;
            }
        }
        assert!(stretches > 0, "no task of N = {n} has less than a walk");
    }
}

/// N, a task, and the count that the release 70ef2fd gave it.
fn released_tasks() -> impl Iterator<Item = (u32, u64, u128)> {
    include_str!("../../../../tests/data/tasks.tsv").lines().skip(1).map(|line| {
        let cells: Vec<&str> = line.split('\t').collect();
        (cells[0].parse().unwrap(), cells[1].parse().unwrap(), cells[2].parse().unwrap())
    })
}

fn check_released(boards: std::ops::RangeInclusive<u32>, methods: &[Option<Method>]) {
    for n in boards {
        let plan = ParityPlan::whole_board(n, Numbering::Tori);
        let mut total = 0;
        for (_, task, released) in released_tasks().filter(|task| task.0 == n) {
            for &method in methods {
                assert_eq!(
                    count(&plan, &plan.task(task), Tuning { method, ..ROOMY }).unwrap().count,
                    released,
                    "N = {n}, task {task}, {method:?}"
                );
            }
            total += released;
        }
        assert!(total > 0 || n == 2 || n == 3, "no task of N = {n} has a solution");
    }
}

#[test]
fn tasks_have_their_released_counts() {
    check_released(0..=20, &Method::ALL.map(Some));
}

#[test]
#[ignore = "takes half a minute"]
fn tasks_of_larger_boards_have_their_released_counts() {
    check_released(21..=22, &Method::ALL.map(Some));
    check_released(23..=24, &[None]);
}

#[test]
#[ignore = "takes minutes"]
fn tasks_of_the_largest_boards_have_their_released_counts() {
    check_released(25..=30, &[None]);
}

#[test]
fn no_class_has_more_rows_than_the_search_has_frontiers() {
    assert_eq!(
        (0..=30).flat_map(Layer::all).map(|layer| layer.crowded_queens().div_ceil(2)).max(),
        Some(11)
    );
}

#[rustfmt::skip]
const TORI: [(u64, u32); 31] = [(1, 1530269459), (1, 2019452083), (0, 0), (1,
    1793837917), (1, 4177297505), (2, 989442632), (1, 2512700035), (3, 2439646162), (4,
    2755421958), (5, 12385839), (3, 1593912912), (9, 3550243585), (12, 3858523988), (25,
    1943949576), (16, 1256302693), (44, 640304137), (53, 1218278001), (113, 3250666161), (93,
    1171855259), (282, 2170462974), (264, 2170813489), (726, 3588115271), (616, 4131567988), (4098,
    1463022636), (2626, 2038539902), (12110, 1283458452), (7933, 1503506530), (36661, 2115446190),
    (26566, 1253861078), (675121, 2602686572), (1652570, 1033301291), ];

#[rustfmt::skip]
const STARS: [(u64, u32); 31] = [(1, 4206440159), (1, 3073788774), (0, 0), (1, 3982748396),
    (1, 1404311429), (2, 1940572767), (1, 823555907), (2, 561201080), (2, 2477579172),
    (7, 3505220769), (6, 2762175097), (29, 1503933358), (30, 2193062483), (179, 697012945),
    (124, 4211912167), (7, 2286768368), (7, 3767995192), (19, 210559527), (17, 3285904339),
    (16, 1455700486), (19, 3358769035), (47, 328196172), (67, 1090979549), (190, 1258079586),
    (317, 2831825051), (1671, 3472728465), (5443, 102527452), (19101, 2318142395),
    (98226, 3927514752), (581127, 1392985164), (1057658, 177507197)];
