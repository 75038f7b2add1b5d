//! The search a square at a time.

use super::moves::{Attacks, Moves};

/// The ways to fill the rows of `free`, with the first one's piece on one of the `untried` squares.
pub fn count<const PIECE: usize, const TORUS: bool>(
    moves: Moves<u32, PIECE, TORUS>,
    attacks: Attacks<u32>,
    mut untried: u32,
    free: &[u32],
) -> u64 {
    let [_, next, ..] = *free else {
        return untried.count_ones().into();
    };
    let mut found = 0;
    while untried != 0 {
        let lowest = untried & untried.wrapping_neg();
        let (attacks, [safe, _]) = moves.place(attacks, lowest, [next, 0]);
        if safe != 0 {
            found += count(moves, attacks, safe, &free[1..]);
        }
        untried &= untried - 1;
    }
    found
}
