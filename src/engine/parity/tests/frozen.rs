//! What released checkpoints hang on. A change here needs a new scheme beside this one.

use super::*;
use std::ops::RangeInclusive;

use super::super::plan::Layer;

/// The tasks of a board, and a checksum of the keys, units and columns of forty of them.
fn fingerprint(n: u32, numbering: Numbering) -> (u64, u32) {
    let plan = ParityPlan::whole_board(n, numbering);
    let mut crc = crc32fast::Hasher::new();
    for task in (0..plan.tasks()).step_by(plan.tasks() as usize / 40 + 1).map(|it| plan.task(it)) {
        if numbering == Numbering::Tori {
            crc.update(&task.cut.top_key(0).to_le_bytes());
        } else {
            for &even in task.cut.even_halves {
                crc.update(&[even, task.cut.top_key(even).into()].map(u32::to_le_bytes).concat());
            }
            crc.update(&plan.costs.of(task.number).to_le_bytes());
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

/// Each line of `released` has N, a task, its count and perhaps its balance.
fn check_released(numbering: Numbering, boards: RangeInclusive<u32>, tunings: &[Tuning]) {
    let released = match numbering {
        Numbering::Tori => include_str!("../../../../tests/data/tori-tasks.tsv"),
        Numbering::Stars => include_str!("../../../../tests/data/stars-tasks.tsv"),
    };
    let mut total = 0;
    for line in released.lines().skip(1) {
        let mut cells = line.split('\t');
        let [n, task] = [(); 2].map(|()| cells.next().unwrap().parse::<u32>().unwrap());
        if boards.contains(&n) {
            let plan = ParityPlan::whole_board(n, numbering);
            for &tuning in tunings {
                let counted = count(&plan, &plan.task(task.into()), tuning).unwrap();
                let found =
                    format!("{n}\t{task}\t{}\t{:016x}\t", counted.count, counted.balance.unwrap());
                assert!(found.starts_with(&format!("{line}\t")), "{found} for {line}, {tuning:?}");
                total += counted.count;
            }
        }
    }
    assert!(total > 0);
}

#[test]
fn tasks_have_their_released_counts() {
    check_released(Numbering::Stars, 0..=19, &Method::ALL.map(by));
    check_released(Numbering::Tori, 0..=20, &[ROOMY]);
}

#[test]
#[ignore = "takes minutes"]
fn tasks_of_larger_boards_have_their_released_counts() {
    check_released(Numbering::Stars, 20..=28, &[ROOMY]);
}

#[test]
#[ignore = "takes minutes"]
fn tasks_of_larger_boards_have_their_released_counts_in_the_older_scheme() {
    check_released(Numbering::Tori, 21..=22, &[ROOMY]);
    check_released(Numbering::Tori, 29..=30, &[ROOMY]);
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
