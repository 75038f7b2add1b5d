//! How a class of probes lies on a tree.

use super::super::list::{Class, FALLING_OFFSET, MAX_ROWS, WINDOW};
use super::lookups::SquarePlanes;
use super::tree::Tree;
use crate::engine::bits::{full, members};
use crate::simd::Backend;

pub struct Meeting<'a, B: Backend> {
    pub tree: &'a Tree<B>,
    pub class: Class,
    pub squares: SquarePlanes,
    /// The tree's number for the first falling and rising diagonals of a tag.
    window: [i32; 2],
}

impl<'a, B: Backend> Meeting<'a, B> {
    /// The tree's first square is one column right of the probes', and an odd number of board
    /// rows below it.
    pub fn new(class: Class, tree: &'a Tree<B>, rows_below: i32) -> Self {
        let shift = [(rows_below - 1) / 2, -(rows_below + 1) / 2];
        let mut squares: SquarePlanes = [[[0; 2]; 16]; MAX_ROWS];
        for (squares, row) in squares.iter_mut().zip(members(class.rows)) {
            for (square, column) in squares.iter_mut().zip(0..class.width) {
                let diagonals = [column + FALLING_OFFSET - row, column + row];
                *square = [0, 1].map(|way| tree.plane_of(way, diagonals[way] as i32 + shift[way]));
            }
        }
        let window = [0, 1].map(|way| class.window()[way] as i32 + shift[way]);
        Self { tree, class, squares, window }
    }

    /// The tree's diagonals as bits of a tag. Those outside the window go unused.
    pub fn tag_bits(&self, diagonals: [u32; 2]) -> u32 {
        let [falling, rising] = [0, 1].map(|way| {
            (u64::from(diagonals[way]) << 24 >> (24 + self.window[way])) as u32 & full(WINDOW)
        });
        falling | rising << WINDOW
    }
}
