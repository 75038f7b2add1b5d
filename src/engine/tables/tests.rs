//! The kernels on made-up lists.

use super::batch::{Batch, SlotContent};
use super::list::{Searched, placements};
use super::search::{ListedStates, SearchedRows, Searcher, Window};
use super::stars::{Cores, Geometry, Lattice, StarFiller, StarKernels, State};
use crate::engine::bits::{members, of_size};
use crate::engine::cancel::Cancel;
use crate::engine::watch::Watch;
use crate::error::Result;
use crate::simd::{Backend, OnBackend, also_with_a_double};

const COPIES: usize = 70_000;

/// No two queens on these rows and columns attack each other, so all 24 orders fit.
const ROWS: u32 = 0b1111;
const COLUMNS: u32 = 0b1_0001_0001_0001;

/// Notes the first cell of each list that a batch has.
fn note_first_cells(batch: &Batch, cells: &mut [u32; 2]) {
    batch.contents().for_each(|at| cells[at.list] = batch.of_slot(at.slot).next().unwrap());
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
            let take = &mut |batch: &Batch| note_first_cells(batch, &mut cells);
            filler.fill(&*kernels, cores.piece(0..1), &lattice, &lists, &cancel, take)?;
            Ok(cells)
        };
        assert_eq!(by_stars(1 << 30, u32::MAX).unwrap(), expected);
        assert_eq!(by_stars(1 << 16, expected[0]).unwrap(), expected);
        // With little room, only the sum of the portions is too large.
        for room in [1 << 30, 1 << 16] {
            assert!(by_stars(room, expected[0] - 1).unwrap_err().to_string().contains("too large"));
        }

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
            let mut cells = [0; 2];
            note_first_cells(&batch[0], &mut cells);
            Ok(cells)
        };
        assert_eq!(by_search(u32::MAX).unwrap(), [24 * 20, 24]);
        assert!(by_search(24 * 20).unwrap_err().to_string().contains("too large"));
    }
}

#[test]
fn stars_count_past_16_bits_and_a_cell_that_could_pass_its_counter_is_an_error() {
    also_with_a_double(LargeCell);
}

const MANY_COPIES: usize = 4000;

/// The ways to give a state a queen in each of some rows and columns.
fn plain_cell(state: State, rows: u32, columns: u32) -> u32 {
    let Some(row) = members(rows).next() else { return 1 };
    let with_queen = |column: u32| {
        let [a, b] = Searched.diagonals(row, column).map(|diagonal| 1 << diagonal);
        let fits = state[0] & a != 0 && state[1] & b != 0;
        fits.then(|| {
            plain_cell([state[0] ^ a, state[1] ^ b], rows ^ 1 << row, columns ^ 1 << column)
        })
    };
    members(columns).filter_map(with_queen).sum()
}

/// Lists, and the true cells of each for each of the rows.
#[derive(Clone, Copy)]
struct InSlotsAndParts<'a> {
    rows: &'a [u32],
    columns: &'a [u32],
    lists: &'a [Vec<State>],
    cells: &'a [Vec<Vec<u32>>],
}

impl OnBackend for InSlotsAndParts<'_> {
    type Output = ();

    fn run<B: Backend>(self, backend: B) {
        let kernels = StarKernels.run(backend);
        let cores = Cores::new(self.rows, &[0.5; 32], self.rows.len(), &Searched);
        let lattice = Lattice::new(self.columns, &Searched);
        // Each number of lists has its own loop for emptying the counters. The levels of short lists are read set by
        // set, and those of long ones bucket by bucket. The longest need carries.
        let short = (1..=kernels.most_slots()).map(|slots| (slots, 1));
        let long = [(1, 60), (2, 60), (3, 60), (4, 60), (8, 60), (1, MANY_COPIES)];
        for (slots, copies) in short.chain(long) {
            let lists = Vec::from_iter(self.lists[..slots].iter().map(|list| list.repeat(copies)));
            // With less and less room, it makes bands, takes fewer lists, and takes stretches of one.
            let rooms = [1 << 30, (slots * copies) << 13, (slots * copies) << 9];
            for room in rooms.into_iter().take(if slots <= 4 { 3 } else { 2 }) {
                let mut tables = 0;
                let take = &mut |batch: &Batch| {
                    for SlotContent { slot, table, list } in batch.contents() {
                        let expected =
                            self.cells[list][table].iter().map(|cell| cell * copies as u32);
                        assert!(
                            batch.of_slot(slot).eq(expected),
                            "{slots} lists, {copies} copies, {room} bytes"
                        );
                        tables += 1;
                    }
                };
                let (all, mut filler) = (cores.piece(0..cores.len()), StarFiller::new(room));
                filler.fill(&*kernels, all, &lattice, &lists, &Cancel::new(), take).unwrap();
                assert_eq!(tables, slots * self.rows.len());
            }
        }
    }
}

#[test]
fn stars_agree_with_backtracking_in_any_slots_and_with_any_room() {
    let rows = &Vec::from_iter(of_size(7, 5).map(|rows| rows + (rows & !7)));
    let columns = &Vec::from_iter(of_size(9, 5).filter(|columns| columns % 7 != 0));
    let lists =
        &Vec::from_iter(of_size(9, 3).step_by(2).map(|rows| placements(rows, 0b1_0001_0010)));
    let of_list = |list: &Vec<State>| {
        let cell = |rows: u32, columns: u32| {
            list.iter().map(|&state| plain_cell(state, rows, columns)).sum()
        };
        Vec::from_iter(
            rows.iter()
                .map(|&rows| Vec::from_iter(columns.iter().map(|&columns| cell(rows, columns)))),
        )
    };
    let cells = &Vec::from_iter(lists.iter().map(of_list));
    assert!(cells[0].iter().flatten().any(|&cell| cell * MANY_COPIES as u32 > 1 << 16));
    also_with_a_double(InSlotsAndParts { rows, columns, lists, cells });
}

/// Only the columns of its first queens can cut a list of one state into portions.
#[derive(Clone, Copy)]
struct FromTheEmptyBoard;

impl OnBackend for FromTheEmptyBoard {
    type Output = ();

    fn run<B: Backend>(self, backend: B) {
        const EMPTY: State = [u32::MAX; 2];
        let (rows, columns) = ([0x0ff, 0x1fe, 0x3fc, 0x36f], [0x2df, 0x3bd]);
        let cores = Cores::new(&rows, &[0.5; 32], rows.len(), &Searched);
        let (lattice, mut cells) = (Lattice::new(&columns, &Searched), [[0; 2]; 4]);
        let take = &mut |batch: &Batch| {
            for SlotContent { slot, table, .. } in batch.contents() {
                cells[table]
                    .iter_mut()
                    .zip(batch.of_slot(slot))
                    .for_each(|(sum, cell)| *sum += cell);
            }
        };
        let (kernels, all) = (StarKernels.run(backend), cores.piece(0..cores.len()));
        StarFiller::new(0)
            .fill(&*kernels, all, &lattice, &[vec![EMPTY]], &Cancel::new(), take)
            .unwrap();
        assert_eq!(cells, rows.map(|rows| columns.map(|columns| plain_cell(EMPTY, rows, columns))));
    }
}

#[test]
fn stars_with_no_room_agree_with_backtracking_from_one_state() {
    also_with_a_double(FromTheEmptyBoard);
}
