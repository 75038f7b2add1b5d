//! Counts the ways to fill consecutive rows, for any piece: by recursion, or in vectors.
//!
//! The caller says which squares of each row are free, so the search need not know whether the others
//! are blocked or attacked from earlier rows.

mod moves;
mod recursion;
mod vectors;

use crate::board::piece::{Piece, Rules};
use crate::engine::scratch::Scratch;
use crate::simd::{Backend, OnBackend};
use moves::Moves;

/// The widest board whose rows fit a word.
pub const MAX_WIDTH: u32 = 32;

/// What a thread's search holds at most.
pub const BYTES: usize = MAX_WIDTH as usize * size_of::<vectors::States>();

/// Takes the rules of a board at least 3 wide, and the free squares of one or more rows. Those
/// lie in no more columns than there are rows.
pub type Search = Box<dyn Fn(Rules, &[u32]) -> u64 + Sync>;

/// Calls a kernel that is generic over the piece and the torus, with the moves of `$rules`.
macro_rules! with_moves {
    ($rules:expr, $moves:ident => $kernel:expr) => {
        match $rules.piece {
            Piece::Queen => with_moves!($rules, Queen, $moves => $kernel),
            Piece::Superqueen => with_moves!($rules, Superqueen, $moves => $kernel),
            Piece::Semiqueen => with_moves!($rules, Semiqueen, $moves => $kernel),
        }
    };
    ($rules:expr, $piece:ident, $moves:ident => $kernel:expr) => {
        if $rules.torus {
            let $moves = Moves::<u32, { Piece::$piece as usize }, true>::new($rules);
            $kernel
        } else {
            let $moves = Moves::<u32, { Piece::$piece as usize }, false>::new($rules);
            $kernel
        }
    };
}

pub fn by_recursion(rules: Rules, free: &[u32]) -> u64 {
    with_moves!(rules, moves => recursion::count(moves, [0; 4], free[0], free))
}

/// Makes the search in a back end's vectors, for a pool of so many threads.
pub struct InVectors {
    pub threads: usize,
}

impl OnBackend for InVectors {
    type Output = Search;

    fn run<B: Backend>(self, backend: B) -> Search {
        let scratch = Scratch::new(self.threads);
        Box::new(move |rules, free| match free {
            [_] | [_, _] => by_recursion(rules, free),
            _ => scratch.with(
                Vec::new,
                |states| with_moves!(rules, moves => vectors::count(backend, moves, free, states)),
            ),
        })
    }
}
