use super::colours_worker::kernel_for;
use super::kernels::Take;
use super::*;
use crate::board::board::Board;
use crate::board::piece::Piece;
use crate::board::position::Position;
use crate::engine::approach::Approach;
use crate::engine::cancel::Cancel;
use crate::engine::resources::Resources;
use crate::engine::rows::Tight;
use crate::engine::tables::Limits;
use crate::engine::watch::with_progress;
use crate::engine::worker::Worker;
use crate::error::Result;
use crate::simd::{Backend, OnBackend, Simd, on_every_backend};

const PIECES: [Piece; 2] = [Piece::Queen, Piece::Semiqueen];
const APPROACHES: [Approach; 2] = [Approach::Fastest, Approach::OtherKernel];

fn worker(plan: &ColoursPlan, approach: Approach) -> ColoursWorker<'_> {
    let resources = Resources { simd: Simd::best(), threads: 1, memory: 1 << 30 };
    ColoursWorker::new(plan, approach, resources).unwrap()
}

/// It also checks the progress of each task, whose last hundredth may go unreported.
fn counts(worker: &dyn Worker, tasks: impl Iterator<Item = u64>) -> Result<Vec<u128>> {
    let count = |task| {
        let (counted, progress) = with_progress(|watch| worker.count(task, watch));
        assert!(counted.is_err() || (0.99..1.0 + 1e-9).contains(&progress), "{progress}");
        Ok(counted?.count)
    };
    tasks.map(count).collect()
}

fn empty(n: u32, piece: Piece) -> Position {
    Board::new(n).unwrap().piece(piece).position()
}

/// It has each symmetry half of the time.
fn random_board(random: &mut fastrand::Rng, largest: u32) -> Position {
    let n = random.u32(1..=largest);
    let mut board = Board::new(n).unwrap().piece(PIECES[random.usize(..2)]);
    let [is_transposed, is_turned] = [random.bool(), random.bool()];
    let [queens, blocks] = [random.u32(..5).saturating_sub(2), random.u32(..3) * random.u32(..=n)];
    for number in 0..queens + blocks {
        let mut squares = vec![(random.u32(..n), random.u32(..n))];
        squares.extend(is_transposed.then(|| (squares[0].1, squares[0].0)));
        let turned =
            Vec::from_iter(squares.iter().map(|&(row, column)| (n - 1 - row, n - 1 - column)));
        for (row, column) in squares.into_iter().chain(turned.into_iter().filter(|_| is_turned)) {
            let change = if number < queens { Board::queen } else { Board::block };
            board = change(board.clone(), row, column).unwrap_or(board);
        }
    }
    board.position()
}

#[test]
fn the_split_agrees_with_the_search_on_random_boards() {
    let mut random = fastrand::Rng::with_seed(34);
    let empty_boards = (0..=10).flat_map(|n| PIECES.map(|piece| empty(n, piece)));
    let mut solvable = 0;
    for start in empty_boards.chain((0..400).map(|_| random_board(&mut random, 11))) {
        let plan = ColoursPlan::new(start);
        let found = counts(&worker(&plan, Approach::Fastest), 0..plan.costs.tasks()).unwrap();
        let expected = Tight::new(start.rules).count(&start, &Cancel::new()).unwrap();
        assert_eq!(found.iter().sum::<u128>(), expected, "{start:?}");
        solvable += u32::from(expected > 0);
    }
    assert!(solvable > 150, "{solvable}");
}

#[derive(Clone, Copy)]
struct EveryKernel;

impl OnBackend for EveryKernel {
    type Output = ();

    fn run<B: Backend>(self, backend: B) {
        let mut random = fastrand::Rng::with_seed(B::LANES as u64);
        let boards = (0..12).map(|_| random_board(&mut random, 10));
        for start in boards.chain(PIECES.map(|piece| empty(11, piece))) {
            let plan = ColoursPlan::new(start);
            let tasks = || 0..plan.costs.tasks();
            let expected = counts(&PlainColours(&plan), tasks()).unwrap();
            // With hardly any room, every kernel works in parts.
            for (approach, bytes) in
                APPROACHES.into_iter().flat_map(|it| [(it, 1 << 10), (it, 1 << 24)])
            {
                let mut worker = worker(&plan, approach);
                let limits = Limits { level_bytes: bytes, counter_bytes: bytes };
                worker.workshop.make_kernel =
                    kernel_for(start.rules.piece, approach).on(limits).run(backend);
                assert_eq!(counts(&worker, tasks()).unwrap(), expected, "{approach:?}, {start:?}");
            }
        }
    }
}

#[test]
fn every_kernel_agrees_with_plain_backtracking_task_by_task() {
    on_every_backend(EveryKernel);
}

/// Its lists pass a sheet, its fits a digit, and its lists the width of the lookups.
#[test]
fn the_kernels_agree_on_large_tasks() {
    for (start, step) in [(empty(18, Piece::Semiqueen), 67), (empty(18, Piece::Queen), 67)] {
        let plan = ColoursPlan::new(start);
        let tasks = || (0..plan.costs.tasks()).step_by(step);
        let [count, audit] = APPROACHES.map(|it| counts(&worker(&plan, it), tasks()).unwrap());
        assert_eq!(count, audit);
        assert!(count.iter().any(|&count| count > 1000));
    }
}

/// Ten searched rows have more placements than a lookup takes at a time.
#[test]
fn the_parts_of_a_looked_up_cell_add_up_and_so_do_their_shares() {
    let plan = ColoursPlan::new(empty(20, Piece::Semiqueen));
    let class = &worker(&plan, Approach::Fastest).classes[0][0];
    let (listed, searched, all) = (class, class, &[0x3ff][..]);
    let tables =
        Tables { listed, listed_rows: &[0], listed_columns: 0, searched, rows: all, columns: all };
    for (bytes, comes_in_parts) in [(1 << 10, true), (1 << 28, false)] {
        let limits = Limits { level_bytes: bytes, counter_bytes: 0 };
        let mut kernel = Simd::best().dispatch(KernelKind::Lookup.on(limits)).unwrap()();
        let (mut parts, mut cell, mut shares) = (0, 0, 0.0);
        let mut take = |_, run: &[u32], share: f64| {
            for part in run {
                (parts, cell, shares) = (parts + 1, cell + part, shares + share);
            }
        };
        kernel.fill(&tables, &Cancel::new(), &mut take).unwrap();
        assert_eq!((cell as usize, parts > 1), (class.list(all[0], all[0]).len(), comes_in_parts));
        assert!((shares - 1.0).abs() < 1e-9, "{shares}");
    }
}

/// Adds one to each cell of its fill with this number.
struct Faulty(Box<dyn Kernel>, u32);

impl Kernel for Faulty {
    fn runs_along_lists(&self) -> bool {
        self.0.runs_along_lists()
    }

    fn fill(&mut self, tables: &Tables, cancel: &Cancel, take: Take) -> Result<()> {
        let error = u32::from(self.1 == 0);
        self.1 = self.1.wrapping_sub(1);
        self.0.fill(tables, cancel, &mut |place, run, share| {
            take(place, &Vec::from_iter(run.iter().map(|cell| cell + error)), share);
        })
    }
}

#[test]
fn a_spot_check_finds_wrong_cells_of_either_colour() {
    for (piece, colour) in PIECES.into_iter().flat_map(|piece| [(piece, 0), (piece, 1)]) {
        let plan = ColoursPlan::new(empty(10, piece));
        let mut worker = worker(&plan, Approach::Fastest);
        let sound = worker.workshop.make_kernel;
        worker.workshop.make_kernel = Box::new(move || Box::new(Faulty(sound(), colour)));
        let error = counts(&worker, 5..6).unwrap_err().to_string();
        assert!(error.contains("failed a spot check"), "{error}");
    }
}

/// Checkpoints hang on these.
#[test]
fn the_numbering_is_frozen() {
    let given = Board::new(14).unwrap().queen(0, 5).unwrap().block(3, 3).unwrap().position();
    let found = [empty(15, Piece::Semiqueen), empty(16, Piece::Semiqueen), given].map(|start| {
        let plan = ColoursPlan::new(start);
        let counts = counts(&worker(&plan, Approach::Fastest), 0..plan.costs.tasks()).unwrap();
        (plan.costs.tasks(), crc32fast::hash(format!("{counts:?}").as_bytes()))
    });
    assert_eq!(found, [(135, 2991197050), (256, 4060697444), (112, 137831474)]);
    let large = [22, 25, 30].map(|n| ColoursPlan::new(empty(n, Piece::Semiqueen)).costs.tasks());
    assert_eq!(large, [2160, 28556, 18436792]);
}

#[test]
fn the_shares_of_a_large_block_have_each_pair_of_rows_once() {
    let plan = ColoursPlan::new(empty(24, Piece::Semiqueen));
    let (_, tasks) = plan.costs.block_of(plan.costs.task_at_share(0.1));
    let mut pairs = Vec::new();
    for task in tasks.clone().map(|task| plan.task(task)) {
        assert!(task.even_rows.len() * task.odd_rows.len() * task.odd_columns.len() < 1 << 27);
        for even in &task.even_rows {
            pairs.extend(task.odd_rows.iter().map(|odd| [even.lines, odd.lines]));
        }
    }
    let sets = plan.task(tasks.start).odd_columns.len();
    assert!(tasks.end - tasks.start > 1 && pairs.len() == sets * sets);
    pairs.sort_unstable();
    assert!(pairs.windows(2).all(|two| two[0] != two[1]));
}

#[test]
fn only_large_open_boards_take_the_split() {
    let board = |n: u32| Board::new(n).unwrap();
    let diagonal_band = (0..24_u32).flat_map(|row| (0..24).map(move |column| (row, column)));
    let band = diagonal_band
        .filter(|&(row, column)| row.abs_diff(column) > 2)
        .fold(board(24).piece(Piece::Semiqueen), |board, (row, column)| {
            board.block(row, column).unwrap()
        });
    for (board, expected) in [
        (board(16).piece(Piece::Semiqueen), true),
        (board(18).block(0, 0).unwrap(), true),
        (board(22).queen(0, 5).unwrap(), true),
        (board(10).block(0, 0).unwrap(), false),
        (band, false),
        (board(20).piece(Piece::Superqueen), false),
        (board(19).torus(true), false),
        (board(31).piece(Piece::Semiqueen), false),
    ] {
        assert_eq!(beats_the_search(board.position()), expected, "{board:?}");
    }
}
