//! The kernels on made-up lists, whose one cell passes 16 bits.

use super::super::join::{Meeting, Sieve, Tally, Tree};
use super::super::lattice::{Climber, Core, Subsets};
use super::super::list::{Class, Lister, SEARCHED_ROW_0, Words};
use super::super::search::{ColumnSets, Rows, Searcher};
use super::*;
use crate::simd::on_every_backend;

const COPIES: usize = 70_000;

/// One listed queen in the corner, many times over.
const CORNER: Class = Class { rows: 1, width: 9 };

#[derive(Clone, Copy)]
struct LargeCell;

impl LargeCell {
    fn join_is_full<B: Backend, const CARRIES: bool>(backend: B, copies: usize) -> Option<u32> {
        let lister = Lister::new(backend, CORNER);
        let mut probes = Words::default();
        let mut theirs = Words::default();
        (0..copies).for_each(|_| lister.probes(backend, 0b1, 0, &mut probes));
        lister.signatures(backend, 0b100, 0, &mut theirs);
        let mut sieve = Sieve::new(backend);
        let mut counters = [0; 128];
        let mut tally = Tally::<CARRIES>::new(1, 1, &mut counters);
        watched(|watch| {
            let tree = Tree::new(backend, CORNER, theirs, watch).unwrap();
            sieve
                .join(backend, &Meeting::new(CORNER, &tree, 1), probes.all(), &mut tally, watch)
                .unwrap();
        });
        let mut whole = [tally.parts().0[0].into()];
        tally.write_whole(&mut whole);
        (!tally.has_a_full_counter()).then_some(whole[0].into())
    }
}

impl OnBackend for LargeCell {
    type Output = ();

    fn run<B: Backend>(self, backend: B) {
        assert_eq!(
            [254, 300].map(|copies| Self::join_is_full::<B, false>(backend, copies)),
            [Some(254), None]
        );
        assert_eq!(
            [127, 128, 300, 32_000, COPIES]
                .map(|copies| Self::join_is_full::<B, true>(backend, copies)),
            [Some(127), Some(128), Some(300), Some(32_000), None]
        );

        let lister = Lister::new(backend, CORNER);
        let mut listed = Words::default();
        (0..COPIES).for_each(|_| lister.diagonals(backend, 0b1, &mut listed));
        // No two queens on these rows and columns attack each other or the corner: six orders fit.
        let rows = [0, 1, 2].map(|row| SEARCHED_ROW_0 + row);
        let columns = 0b1_0010_0100 << 1;
        let mut searcher = Searcher::new();
        let rows = Rows { backwards: rows.into(), twins: false };
        let slots = [0..COPIES, 0..1];
        watched(|watch| {
            searcher.search(
                backend,
                &rows,
                ColumnSets { width: 10, wanted: &[columns] },
                &listed,
                &slots,
                watch,
            )
        })
        .unwrap();
        assert_eq!(searcher.found(0, 10, columns), [6 * COPIES as u32, 6, 0]);

        let mut climber = Climber::new(backend, 1 << 14);
        let mut cell = [0];
        let subsets = Subsets::new(10, &[columns]);
        let core = Core::new(Vec::new(), &[0b111 << SEARCHED_ROW_0]);
        watched(|watch| {
            climber.climb((&subsets, &core), (&listed, std::slice::from_ref(&(0..COPIES))), watch)
        })
        .unwrap();
        climber.write_table(0, &mut cell, 1);
        assert_eq!(cell[0] as usize, 6 * COPIES);
    }
}

#[test]
fn a_join_sticks_when_a_counter_is_full_and_the_others_count_past_16_bits() {
    on_every_backend(LargeCell);
}
