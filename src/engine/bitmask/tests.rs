use super::bitmask_plan::{BitmaskPlan, SPLIT_DEPTHS};
use super::bitmask_worker::BitmaskWorker;
use super::state::State;
use super::{Recounter, recursive, sampling, tree_nodes};
use crate::engine::by_rows::InVectors;
use crate::engine::cancel::Cancel;
use crate::engine::watch::Watch;
use crate::engine::worker::{Counted, Worker};
use crate::reference;
use crate::simd::{Backend, OnBackend, on_every_backend};

/// Each small board with the recount of its tasks, and states of the largest board with their counts.
#[derive(Clone, Copy)]
struct Expect<'a> {
    boards: &'a [(BitmaskPlan, Vec<Counted>)],
    states: &'a [(State, u64)],
}

fn count_tasks(worker: &dyn Worker, plan: &BitmaskPlan) -> Vec<Counted> {
    (0..plan.tasks())
        .map(|task| worker.count(task, &Watch::new(&Cancel::new(), &())).unwrap())
        .collect()
}

impl OnBackend for Expect<'_> {
    type Output = ();

    fn run<B: Backend>(self, backend: B) {
        let worker =
            |plan| BitmaskWorker { plan, in_vectors: Some(InVectors { threads: 1 }.run(backend)) };
        for (plan, expected) in self.boards {
            assert_eq!(&count_tasks(&worker(plan), plan), expected);
        }
        let largest = BitmaskPlan::new(30, 1, true);
        for &(state, expected) in self.states {
            assert_eq!(worker(&largest).search(state), expected);
        }
    }
}

#[test]
fn vectors_of_every_width_agree_with_the_other_searches() {
    let mut boards = Vec::new();
    for n in 0..=12 {
        let plan = BitmaskPlan::new(n, 2, true);
        let recounted = count_tasks(&Recounter(&plan), &plan);
        assert_eq!(recounted.iter().map(|task| task.count).sum::<u128>(), reference::total(n));
        boards.push((plan, recounted));
    }
    // The last rows of the largest board use the top bits of each mask.
    let mut random = fastrand::Rng::with_seed(2);
    let mut states = Vec::new();
    for rows in [13; 60].into_iter().chain([17]) {
        let (state, _) = sampling::descend(State::empty(30), rows, &mut random);
        if state.rows_left() == rows {
            states.push((state, recursive::count(state)));
        }
    }
    assert!(states.iter().any(|&(_, count)| count > 0));
    on_every_backend(Expect { boards: &boards, states: &states });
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
