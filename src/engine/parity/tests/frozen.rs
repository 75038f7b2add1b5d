//! What released checkpoints hang on. A change here needs a new scheme beside this one.

use super::super::plan::Layer;
use super::*;

#[test]
fn the_numbering_of_tasks_is_frozen() {
    let fingerprint = |n: u32| {
        let plan = ParityPlan::whole_board(n);
        let mut crc = crc32fast::Hasher::new();
        for task in plan.select((0..plan.tasks()).step_by(plan.tasks() as usize / 40 + 1)) {
            crc.update(&task.cut.key().unwrap().to_le_bytes());
            task.units.iter().for_each(|unit| {
                crc.update(&[unit.dark_rows, unit.weight].map(u32::to_le_bytes).concat())
            });
        }
        (plan.tasks(), crc.finalize())
    };
    assert_eq!((0..=30).map(fingerprint).collect::<Vec<_>>(), FINGERPRINTS);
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
        let plan = ParityPlan::whole_board(n);
        let mut total = 0;
        for (_, task, released) in released_tasks().filter(|task| task.0 == n) {
            for &method in methods {
                assert_eq!(
                    count(&plan, plan.task(task), settings(n, method)).unwrap().count,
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

/// From N = 22, some of them have several tiles.
#[test]
#[ignore = "takes half a minute"]
fn tasks_with_several_tiles_have_their_released_counts() {
    check_released(21..=22, &Method::ALL.map(Some));
    check_released(23..=24, &[None, Some(Method::Join)]);
}

#[test]
#[ignore = "takes a minute"]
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
/// For each N: the tasks, and a checksum of the keys and units of forty of them.
#[rustfmt::skip]
const FINGERPRINTS: [(u64, u32); 31] = [(1, 1530269459), (1, 2019452083), (0, 0), (1,
    1793837917), (1, 4177297505), (2, 989442632), (1, 2512700035), (3, 2439646162), (4,
    2755421958), (5, 12385839), (3, 1593912912), (9, 3550243585), (12, 3858523988), (25,
    1943949576), (16, 1256302693), (44, 640304137), (53, 1218278001), (113, 3250666161), (93,
    1171855259), (282, 2170462974), (264, 2170813489), (726, 3588115271), (616, 4131567988), (4098,
    1463022636), (2626, 2038539902), (12110, 1283458452), (7933, 1503506530), (36661, 2115446190),
    (26566, 1253861078), (675121, 2602686572), (1652570, 1033301291), ];
