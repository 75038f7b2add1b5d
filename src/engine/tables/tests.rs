//! The kernels on made-up lists.

use super::batch::{Batch, SlotContent};
use super::list::{Searched, placements};
use super::search::{ListedStates, SearchedRows, Searcher, Window};
use super::stars::{Cores, Lattice, StarFiller, StarKernels, State};
use crate::engine::bits::of_size;
use crate::engine::cancel::Cancel;
use crate::engine::watch::Watch;
use crate::error::Result;
use crate::simd::{Backend, OnBackend, on_every_backend};

const COPIES: usize = 70_000;

/// No two queens on these rows and columns attack each other, so all 24 orders fit.
const ROWS: u32 = 0b1111;
const COLUMNS: u32 = 0b1_0001_0001_0001;

fn first_cells(batch: &Batch) -> [u32; 2] {
    [0, 1].map(|slot| batch.of_slot(slot).next().unwrap())
}

#[derive(Clone, Copy)]
struct LargeCell;

impl OnBackend for LargeCell {
    type Output = ();

    fn run<B: Backend>(self, backend: B) {
        let lists = [vec![[u32::MAX; 2]; COPIES], vec![[u32::MAX; 2]]];
        let expected = [24 * COPIES as u32, 24];
        let cancel = Cancel::new();

        let kernels = StarKernels.run(backend);
        let by_stars = |level_bytes: usize, largest_cell: u32| -> Result<[u32; 2]> {
            let cores = Cores::new(&[ROWS], &[0.5; 32], 1, &Searched);
            let lattice = Lattice::new(&[COLUMNS], &Searched);
            let mut filler = StarFiller::new(level_bytes);
            filler.largest_cell = largest_cell;
            let mut cells = [0; 2];
            let take = &mut |batch: &Batch| cells = first_cells(batch);
            filler.fill(&*kernels, cores.piece(0..1), &lattice, &lists, &cancel, take)?;
            Ok(cells)
        };
        assert_eq!(by_stars(1 << 30, u32::MAX).unwrap(), expected);
        assert_eq!(by_stars(1 << 16, expected[0]).unwrap(), expected);
        assert!(by_stars(1 << 30, expected[0] - 1).unwrap_err().to_string().contains("too large"));

        let kernels = super::search::kernels_on(backend);
        let by_search = |most_placements: u32| -> Result<[u32; 2]> {
            let rows = SearchedRows { backwards: (0..4).collect(), tables: vec![0] };
            let window = &Window::cover(&[COLUMNS], 13)[0];
            let mut searcher = Searcher::new();
            searcher.most_placements = most_placements.into();
            // The search also fills every other set of columns, so it gets fewer copies.
            let lists = [&lists[0][..20], &lists[1]].map(Vec::from);
            searcher.search(
                &*kernels,
                &rows,
                window,
                &ListedStates::new(&lists, &Searched),
                &Watch::new(&cancel, &()),
            )?;
            let mut batch = [Batch::default()];
            batch[0].start([0], 0..2, 1);
            searcher.write(&*kernels, window, &mut batch);
            Ok(first_cells(&batch[0]))
        };
        assert_eq!(by_search(u32::MAX).unwrap(), [24 * 20, 24]);
        assert!(by_search(24 * 20).unwrap_err().to_string().contains("too large"));
    }
}

#[test]
fn stars_count_past_16_bits_and_a_cell_that_could_pass_its_counter_is_an_error() {
    on_every_backend(LargeCell);
}

#[derive(Clone, Copy)]
struct InSlotsAndParts;

impl OnBackend for InSlotsAndParts {
    type Output = ();

    fn run<B: Backend>(self, backend: B) {
        let kernels = StarKernels.run(backend);
        let rows = [0b1_1010_0101, 0b1_1010_0110, 0b1_1100_0011];
        let cores = Cores::new(&rows, &[0.5; 32], rows.len(), &Searched);
        let lattice = Lattice::new(&Vec::from_iter(of_size(9, 5)), &Searched);
        let cells_of = |lists: &[Vec<State>], level_bytes: usize| {
            let mut cells = vec![vec![Vec::new(); rows.len()]; lists.len()];
            let take = &mut |batch: &Batch| {
                for SlotContent { slot, table, list } in batch.contents() {
                    cells[list][table] = batch.of_slot(slot).collect();
                }
            };
            let all = cores.piece(0..cores.len());
            StarFiller::new(level_bytes)
                .fill(&*kernels, all, &lattice, lists, &Cancel::new(), take)
                .unwrap();
            cells
        };
        // The levels of short lists are read set by set, and those of long ones bucket by bucket.
        for (copies, most) in [(1, kernels.most_slots()), (60, 7)] {
            let list = |rows: u32| placements(rows, 0b1_0001_0010).repeat(copies);
            let lists: Vec<_> = of_size(9, 3).step_by(2).take(most).map(list).collect();
            let alone: Vec<_> = lists.chunks(1).flat_map(|list| cells_of(list, 1 << 30)).collect();
            assert!(alone.iter().flatten().flatten().any(|&cell| cell > 0));
            // Each number of lists has its own loop for emptying the counters.
            for slots in 2..=most {
                assert_eq!(cells_of(&lists[..slots], 1 << 30), alone[..slots]);
                assert_eq!(cells_of(&lists[..slots], copies << 12), alone[..slots]);
            }
        }
    }
}

#[test]
fn lists_have_the_same_cells_alone_and_in_slots_and_whole_and_in_parts() {
    on_every_backend(InSlotsAndParts);
}
