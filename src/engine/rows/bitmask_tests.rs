use super::any_piece::InVectors;
use super::bitmask_plan::{BitmaskPlan, SPLIT_DEPTHS};
use super::rows_worker::{Kernel, RowsWorker};
use super::{BitmaskAuditor, tree_nodes};
use crate::board::position::{Position, lines};
use crate::engine::cancel::Cancel;
use crate::engine::watch::Watch;
use crate::engine::worker::{Counted, Worker};
use crate::reference;
use crate::simd::{Backend, OnBackend, on_every_backend};

/// Where some tasks start, each with its weight and its count.
#[derive(Clone, Copy)]
struct Expect<'a>(&'a [((Position, u32), Counted)]);

fn count(worker: &dyn Worker, task: u64) -> Counted {
    worker.count(task, &Watch::new(&Cancel::new(), &())).unwrap()
}

impl OnBackend for Expect<'_> {
    type Output = ();

    fn run<B: Backend>(self, backend: B) {
        for kernel in [Kernel::AnyPiece(InVectors { threads: 1 }.run(backend)), Kernel::Recursive] {
            let worker = RowsWorker { task: |task| self.0[task as usize].0, kernel };
            for (task, (_, expected)) in (0..).zip(self.0) {
                assert_eq!(count(&worker, task), *expected);
            }
        }
    }
}

#[test]
fn vectors_of_every_width_agree_with_the_other_searches() {
    let mut tasks = Vec::new();
    for n in 3..=12 {
        let plan = BitmaskPlan::new(n, 2, true);
        let audited = (0..plan.tasks()).map(|task| count(&BitmaskAuditor(&plan), task));
        assert_eq!(audited.clone().map(|task| task.count).sum::<u128>(), reference::total(n));
        tasks.extend((0..plan.tasks()).map(|task| plan.task(task)).zip(audited));
    }
    // The last rows of the largest board use the top bits of each mask.
    let mut random = fastrand::Rng::with_seed(2);
    for filled in [17; 60].into_iter().chain([13]) {
        let place = |board: Position, row: u32| {
            Some(board.with(row, random.choice(Vec::from_iter(lines(board.free[row as usize])))?))
        };
        let start = (1..filled).try_fold(BitmaskPlan::new(30, 1, true).task(9).0, place);
        let by_tight =
            |start| count(&RowsWorker { task: |_| (start, 1), kernel: Kernel::Tight }, 0);
        tasks.extend(start.map(|start| ((start, 1), by_tight(start))));
    }
    assert!(tasks.iter().any(|((start, _), counted)| start.rules.n == 30 && counted.count > 0));
    on_every_backend(Expect(&tasks));
}

#[test]
fn tasks_are_in_column_order_and_stand_for_every_prefix() {
    for (n, depth) in (1..=9).flat_map(|n| SPLIT_DEPTHS.map(move |depth| (n, depth))) {
        let [halved, whole] = [true, false].map(|mirror| {
            let plan = BitmaskPlan::new(n, depth, mirror);
            (0..plan.tasks()).map(|task| plan.prefix(task)).collect::<Vec<_>>()
        });
        assert!(
            [&halved, &whole]
                .iter()
                .all(|plan| plan.is_sorted_by(|a, b| a.columns() < b.columns()))
        );
        assert_eq!(
            halved.iter().map(|prefix| usize::from(prefix.weight)).sum::<usize>(),
            whole.len()
        );
    }
    assert_eq!(BitmaskPlan::new(18, 2, true).tasks(), 136);
}

#[test]
fn the_last_task_of_the_largest_board_is_found_from_its_number() {
    let plan = BitmaskPlan::new(30, 6, true);
    assert_eq!(plan.prefix(0).columns(), [0, 2, 4, 1, 3, 8]);
    assert_eq!(plan.prefix(plan.tasks() - 1).columns(), [14, 29, 27, 25, 28, 26]);
}

#[test]
fn the_search_tree_has_the_published_size() {
    for (n, nodes) in reference::sequence("tree_nodes").into_iter().take(13) {
        assert_eq!(tree_nodes(n, &Cancel::new()).unwrap(), nodes);
    }
}
