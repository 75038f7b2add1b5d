use super::bitmask_plan::{BitmaskPlan, SPLIT_DEPTHS};
use super::bitmask_worker::InVectors;
use super::state::State;
use super::{Recounter, levels, recursive, sampling, tree_nodes};
use crate::engine::cancel::Cancel;
use crate::engine::watch::Watch;
use crate::engine::worker::Worker;
use crate::reference;
use crate::simd::{Backend, OnBackend, on_every_backend};

#[derive(Clone, Copy)]
struct AgainstTheOtherSearches;

impl OnBackend for AgainstTheOtherSearches {
    type Output = ();

    fn run<B: Backend>(self, backend: B) {
        let cancel = Cancel::new();
        let watch = Watch::new(&cancel, &());
        for n in 0..=12 {
            let plan = BitmaskPlan::new(n, 2, true);
            let (worker, mut total) = (InVectors { plan: &plan, threads: 1 }.run(backend), 0);
            for task in 0..plan.tasks() {
                let count = worker.count(&[task], &watch).unwrap()[0].count;
                assert_eq!(count, Recounter(&plan).count(&[task], &watch).unwrap()[0].count);
                total += count;
            }
            assert_eq!(total, reference::total(n));
        }
        // The last rows of the largest board use the top bits of each mask.
        let (mut random, mut levels, mut found) =
            (fastrand::Rng::with_seed(2), levels::Levels::new(), 0);
        for rows in [13; 60].into_iter().chain([levels::MAX_ROWS as u32]) {
            let (state, _) = sampling::descend(State::empty(30), rows, &mut random);
            if state.rows_left() == rows {
                let count = levels.count(backend, state);
                assert_eq!(count, recursive::count(state));
                found += count;
            }
        }
        assert!(found > 0);
    }
}

#[test]
fn vectors_of_every_width_agree_with_the_other_searches() {
    on_every_backend(AgainstTheOtherSearches);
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
