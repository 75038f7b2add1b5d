//! From a packed table to a spread one, which has every cell of its tile.

use super::super::cell::{Cell, LINE};
use super::super::columns::Columns;
use super::originals::Originals;
use crate::engine::parity::plan::{ByParity, Parity};
use crate::simd::Backend;

/// The cells that are moved together.
const PIECE: usize = 8;

/// A packed table is laid out as a spread one is, but it has only original halves, and its chunks
/// may be narrower.
pub struct Layout {
    /// Whether the packed table is the spread one already.
    is_the_same: bool,
    /// Spread pieces that lie side by side in the packed table too, and where they start there.
    straight: Vec<[u32; 2]>,
    /// The other pieces, and where each of their cells is.
    scattered: Vec<(u32, [u32; PIECE])>,
}

impl Layout {
    pub fn new(
        originals: &Originals,
        columns: &Columns,
        (number, tile): (usize, &[u32]),
        chunk: usize,
    ) -> Self {
        let (lines, copies) = (originals.odd.len(), originals.copies);
        let is_the_same = copies.width.is_none() && chunk == LINE;
        let mut layout = Self { is_the_same, straight: Vec::new(), scattered: Vec::new() };
        if is_the_same {
            return layout;
        }
        let offsets = ByParity::from_fn(|parity| {
            let mut offsets = vec![0; 1 << columns.widths[parity]];
            let halves =
                if parity == Parity::Even { &originals.even[number] } else { &originals.odd };
            for (at, &half) in halves.iter().enumerate() {
                offsets[half as usize] = match parity {
                    Parity::Even => at / chunk * chunk * lines + at % chunk,
                    Parity::Odd => at * chunk,
                } as u32;
            }
            offsets
        });
        let taken = |parity: Parity, half: u32| columns.taken(originals.colour, parity, half);
        let odd_moves: Vec<_> = columns
            .odd
            .iter()
            .map(|&half| copies.moves(Parity::Odd, taken(Parity::Odd, half)))
            .collect();
        for (number, evens) in tile.chunks(LINE).enumerate() {
            let even_moves: Vec<_> = evens
                .iter()
                .map(|&half| copies.moves(Parity::Even, taken(Parity::Even, half)))
                .collect();
            for (line, odd) in (number * odd_moves.len()..).zip(&odd_moves) {
                for (piece, evens) in (line * LINE / PIECE..).zip(even_moves.chunks(PIECE)) {
                    let mut places = [0; PIECE];
                    for (place, even) in places.iter_mut().zip(evens) {
                        let original = even.original(odd);
                        *place = offsets.even[original.even as usize]
                            + offsets.odd[original.odd as usize];
                    }
                    match places == std::array::from_fn(|at| places[0] + at as u32) {
                        true => layout.straight.push([piece as u32, places[0]]),
                        false => layout.scattered.push((piece as u32, places)),
                    }
                }
            }
        }
        layout
    }

    pub fn is_the_same(&self) -> bool {
        self.is_the_same
    }

    /// Every packed number must fit a cell. Cells past the tile's last even half get anything.
    pub fn spread<B: Backend, P: Cell, C: Cell>(&self, backend: B, packed: &[P], to: &mut [C]) {
        backend.enter(
            #[inline(always)]
            move || {
                // With locals, the compiler sees that a store changes no length.
                let (packed, to) = (packed, to);
                if self.is_the_same {
                    for (to, &count) in to.iter_mut().zip(packed) {
                        *to = C::of(count.into());
                    }
                }
                let pieces = to.as_chunks_mut::<PIECE>().0;
                for &[piece, start] in &self.straight {
                    let counts: [P; PIECE] =
                        *packed[start as usize..].first_chunk().expect("a piece is whole");
                    pieces[piece as usize] = counts.map(|count| C::of(count.into()));
                }
                for (piece, places) in &self.scattered {
                    let to = &mut pieces[*piece as usize];
                    for (to, &place) in to.iter_mut().zip(places) {
                        *to = C::of(packed[place as usize].into());
                    }
                }
            },
        );
    }
}
