use super::folded_worker::kernel_for;
use super::*;
use crate::board::piece::Piece;
use crate::engine::approach::Approach;
use crate::engine::cancel::Cancel;
use crate::engine::resources::Resources;
use crate::engine::tables::Limits;
use crate::engine::watch::with_progress;
use crate::engine::worker::Worker;
use crate::simd::{Backend, OnBackend, Simd, on_every_backend};

const RESOURCES: Resources = Resources { simd: Simd::None, threads: 1, memory: 1 << 30 };

/// It also checks that no task's progress passes its end.
fn counts(worker: &dyn Worker, tasks: impl Iterator<Item = u64>) -> Vec<u128> {
    let count = |task| {
        let (counted, progress) = with_progress(|watch| worker.count(task, watch));
        assert!(progress < 1.0 + 1e-9, "{progress}");
        counted.unwrap().count
    };
    tasks.map(count).collect()
}

#[derive(Clone, Copy)]
struct SmallBoards;

impl OnBackend for SmallBoards {
    type Output = ();

    fn run<B: Backend>(self, backend: B) {
        let boards = (0..=21).map(|n| (n, Turn::Half)).chain((0..=29).map(|n| (n, Turn::Quarter)));
        for (n, turn) in boards {
            let plan = FoldedPlan::new(n, turn);
            let tasks = || 0..plan.costs.tasks();
            let expected = counts(&Auditor::new(&plan, RESOURCES).unwrap(), tasks());
            // With hardly any room, every kernel works in parts.
            for (approach, bytes) in [Approach::Fastest, Approach::OtherKernel]
                .into_iter()
                .flat_map(|it| [(it, 1 << 10), (it, 1 << 20)])
            {
                let mut worker = FoldedWorker::new(&plan, approach, RESOURCES).unwrap();
                let limits = Limits { level_bytes: bytes, counter_bytes: bytes };
                worker.workshop.make_kernel = kernel_for(&plan, approach).on(limits).run(backend);
                assert_eq!(counts(&worker, tasks()), expected, "N = {n}, {turn:?}, {approach:?}");
            }
        }
    }
}

#[test]
fn every_task_of_a_small_board_agrees_with_both_its_audits() {
    on_every_backend(SmallBoards);
}

/// That includes the quarter turns which a theorem rules out.
#[test]
fn totals_agree_with_the_search_for_whole_solutions() {
    let boards = (0..=20).map(|n| (n, Turn::Half)).chain((0..=27).map(|n| (n, Turn::Quarter)));
    for (n, turn) in boards {
        let plan = FoldedPlan::new(n, turn);
        let worker = FoldedWorker::new(
            &plan,
            Approach::Fastest,
            Resources { simd: Simd::best(), ..RESOURCES },
        )
        .unwrap();
        let total: u128 = counts(&worker, 0..plan.costs.tasks()).iter().sum();
        assert_eq!(
            total,
            search_unchanged(turn, n, Piece::Queen, &Cancel::new()).unwrap(),
            "N = {n}"
        );
    }
}

/// Checkpoints hang on these.
#[test]
fn the_numbering_is_frozen() {
    let boards = [(24, Turn::Half), (29, Turn::Half), (33, Turn::Half), (37, Turn::Quarter)];
    let found = boards.map(|(n, turn)| {
        let plan = FoldedPlan::new(n, turn);
        let worker = FoldedWorker::new(
            &plan,
            Approach::Fastest,
            Resources { simd: Simd::best(), ..RESOURCES },
        )
        .unwrap();
        let counts =
            counts(&worker, (0..plan.costs.tasks()).step_by(plan.costs.tasks() as usize / 12));
        (plan.costs.tasks(), crc32fast::hash(format!("{counts:?}").as_bytes()))
    });
    assert_eq!(found, [(17, 4161378834), (112, 2134422524), (320, 4030315458), (256, 1898648498)]);
}
