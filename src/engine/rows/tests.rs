//! Every search against a brute force that shares nothing with them, on seeded random boards.

use std::ops::ControlFlow;

use super::any_piece::{InVectors, by_recursion};
use super::rows_worker::{Kernel, RowsWorker};
use super::{BoardAuditor, BoardPlan};
use crate::engine::cancel::Cancel;
use crate::engine::watch::Watch;
use crate::engine::worker::Worker;
use crate::simd::{Backend, OnBackend, on_every_backend};
use crate::{Board, Piece};

fn brute_force(board: &Board, columns: &mut Vec<usize>, found: &mut Vec<Vec<usize>>) {
    let (piece, torus) = board.moves();
    let n = board.n() as i32;
    let row = columns.len() as i32;
    if row == n {
        return found.push(columns.clone());
    }
    let is_same = |a: i32, b: i32| if torus { (a - b) % n == 0 } else { a == b };
    let attacks = |down: i32, across: i32| {
        let jumps =
            [(1, 2), (2, 1)].into_iter().flat_map(|(a, b)| [(a, b), (a, -b), (-a, b), (-a, -b)]);
        across == 0
            || is_same(down, -across)
            || (piece != Piece::Semiqueen && is_same(down, across))
            || (piece == Piece::Superqueen
                && jumps.into_iter().any(|(a, b)| is_same(down, a) && is_same(across, b)))
    };
    for column in 0..n {
        let is_allowed =
            (0..n).all(|other| other == column || !board.is_given(row as u32, other as u32));
        let is_attacked = (0..)
            .zip(&*columns)
            .any(|(above, &theirs)| attacks(row - above, column - theirs as i32));
        if is_allowed && !is_attacked && !board.is_blocked(row as u32, column as u32) {
            columns.push(column as usize);
            brute_force(board, columns, found);
            columns.pop();
        }
    }
}

fn total(worker: &dyn Worker, plan: &BoardPlan) -> usize {
    let count = |task: u64| worker.count(task, &Watch::new(&Cancel::new(), &())).unwrap().count;
    (0..plan.tasks()).map(count).sum::<u128>() as usize
}

fn total_by(kernel: Kernel, plan: &BoardPlan) -> usize {
    total(&RowsWorker { task: |task| plan.task(task), kernel }, plan)
}

#[derive(Clone, Copy)]
struct Expect<'a>(&'a BoardPlan, usize);

impl OnBackend for Expect<'_> {
    type Output = ();

    fn run<B: Backend>(self, backend: B) {
        let Self(plan, expected) = self;
        let kernel = Kernel::AnyPiece(InVectors { threads: 1 }.run(backend));
        assert_eq!(total_by(kernel, plan), expected, "{} bits, {:?}", 32 * B::LANES, plan.start);
    }
}

#[test]
fn every_search_agrees_with_a_brute_force() {
    let mut random = fastrand::Rng::with_seed(14);
    let cancel = Cancel::new();
    let mut solved = 0;
    for case in 0..420 {
        let piece = Piece::ALL[case % 3];
        let torus = case % 6 >= 3;
        let n = if case < 84 { case as u32 / 6 } else { random.u32(4..=11) };
        let n = if piece == Piece::Semiqueen { n.min(9) } else { n };
        let mut board = Board::new(n).unwrap().piece(piece).torus(torus);
        for _ in 0..if case < 84 { 0 } else { random.u32(..n * n / 4) } {
            let row = random.u32(..n);
            let column = random.u32(..n);
            let changed = match (random.u8(..12), case % 5) {
                (_, 0) => board
                    .clone()
                    .block(row, column)
                    .and_then(|board| board.block(row, n - 1 - column)),
                (0, _) => board.clone().queen(row, column),
                _ => board.clone().block(row, column),
            };
            board = changed.unwrap_or(board);
        }
        let mut expected = Vec::new();
        let mut listed = Vec::new();
        brute_force(&board, &mut Vec::new(), &mut expected);
        let plan = BoardPlan::new(board.position());
        if n >= 3 {
            on_every_backend(Expect(&plan, expected.len()));
            assert_eq!(total_by(Kernel::AnyPiece(Box::new(by_recursion)), &plan), expected.len());
        }
        assert_eq!(total_by(Kernel::Tight, &plan), expected.len());
        assert_eq!(total(&BoardAuditor(&plan), &plan), expected.len());
        let list = |columns: &[usize]| {
            listed.push(columns.to_vec());
            ControlFlow::Continue(())
        };
        board.visit(&cancel, list).unwrap();
        assert_eq!(listed, expected);
        assert_eq!(
            board.solve(case as u64, &cancel).unwrap().map(|one| expected.contains(&one)),
            (!expected.is_empty()).then_some(true)
        );
        solved += usize::from(!expected.is_empty());
    }
    assert!((100..380).contains(&solved), "{solved}");
}

/// Checkpoints hang on these numbers.
#[test]
fn the_numbering_of_tasks_is_frozen() {
    let tasks = |n: u32, piece: Piece, torus: bool| {
        BoardPlan::new(Board::new(n).unwrap().piece(piece).torus(torus).position()).tasks()
    };
    let found = [(12, false), (13, true), (20, false)].map(|(n, torus)| {
        [Piece::Superqueen, Piece::Semiqueen].map(|piece| tasks(n, piece, torus))
    });
    assert_eq!(found, [[168, 71], [65, 99], [15210, 48165]]);
}
