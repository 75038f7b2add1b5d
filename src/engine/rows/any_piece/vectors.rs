//! The search in vectors. A *state* is a partly filled board, and each row has a buffer of them. In a
//! *pass*, the last states of one row each give up their lowest safe square: live children go to the
//! next row's buffer, and parents with squares left go back.

use super::moves::{Attacks, Moves};
use crate::simd::{Backend, MAX_LANES, Vector};

/// The most states in a pass.
const PASS: usize = 256;

/// A buffer under `PASS` gains at most `PASS`, and a vector is stored whole. The odd cache line
/// keeps the arrays from sharing their low address bits.
const CAPACITY: usize = 2 * PASS + 3 * MAX_LANES;

/// The states of one row, with an array for each of their words.
#[derive(Clone)]
#[repr(align(64))]
pub struct States {
    attacks: Attacks<[u32; CAPACITY]>,
    /// The safe squares not yet tried.
    untried: [u32; CAPACITY],
    len: usize,
}

/// The ways to fill the rows of `free`, which are at least three.
pub fn count<B: Backend, const PIECE: usize, const TORUS: bool>(
    backend: B,
    moves: Moves<u32, PIECE, TORUS>,
    free: &[u32],
    states_by_row: &mut Vec<States>,
) -> u64 {
    // Each row needs a column of its own.
    let columns = free.iter().fold(0, |all, row| all | row);
    if (columns.count_ones() as usize) < free.len() {
        return 0;
    }
    start(free, columns, states_by_row);
    backend.enter(
        #[inline(always)]
        || {
            let moves = moves.in_lanes(backend);
            // The rows above `top` have no states left.
            let mut top = 0;
            let mut row = 0;
            let mut found = 0;
            while top + 2 < free.len() {
                let [parents, children, ..] = &mut states_by_row[row..] else {
                    unreachable!("every row has a buffer")
                };
                if children.len >= PASS {
                    row += 1;
                } else if parents.len >= PASS || (row == top && parents.len > 0) {
                    let ahead = [backend.splat(free[row + 1]), backend.splat(free[row + 2])];
                    found += pass(backend, moves, parents, children, ahead, row + 3 == free.len());
                } else if row > top {
                    row -= 1;
                } else {
                    top += 1;
                    row = top;
                }
            }
            found
        },
    )
}

/// Gives each row a buffer, and the first its one state. A finished search leaves them all empty.
fn start(free: &[u32], columns: u32, states_by_row: &mut Vec<States>) {
    let empty = || States { attacks: [[0; CAPACITY]; 4], untried: [0; CAPACITY], len: 0 };
    states_by_row.resize_with(states_by_row.len().max(free.len()), empty);
    let first = &mut states_by_row[0];
    for (words, word) in first.attacks.iter_mut().zip([!columns, 0, 0, 0]) {
        words[0] = word;
    }
    first.untried[0] = free[0];
    first.len = usize::from(free[0] != 0);
}

/// `ahead` has the free squares of the children's row and the one after. If those are the last two,
/// the children are only counted.
#[inline(always)]
fn pass<B: Backend, const PIECE: usize, const TORUS: bool>(
    backend: B,
    moves: Moves<B::Vector, PIECE, TORUS>,
    parents: &mut States,
    children: &mut States,
    ahead: [B::Vector; 2],
    is_last: bool,
) -> u64 {
    let is_kept = Moves::<u32, PIECE, TORUS>::IS_KEPT;
    let end = parents.len.min(2 * PASS);
    let mut read = end.saturating_sub(PASS);
    let mut parents_len = read;
    let mut children_len = children.len;
    let mut found = 0;
    // Past the end, lanes have no square to try, and their one open column is attacked in every row.
    backend.store(backend.zero(), &mut parents.untried[end..]);
    for (words, word) in parents.attacks.iter_mut().zip([!1, u32::MAX, u32::MAX]) {
        backend.store(backend.splat(word), &mut words[end..]);
    }
    while read < end {
        let mut attacks = [backend.zero(); 4];
        for word in 0..4 {
            if is_kept[word] {
                attacks[word] = backend.load(&parents.attacks[word][read..]);
            }
        }
        let untried = backend.load(&parents.untried[read..]);
        let rest = untried & untried.wrapping_sub(backend.splat(1));
        let (child, [safe, safe_after]) = moves.place(attacks, untried ^ rest, ahead);
        if is_last {
            // Two columns are left, and each row takes one.
            let open = backend.splat(u32::MAX).without(child[0]);
            let higher = open & open.wrapping_sub(backend.splat(1));
            let lower = open ^ higher;
            for [first, second] in [[lower, higher], [higher, lower]] {
                let attacked = moves.attacks_below(first) & second;
                let faults = first.without(safe) | second.without(safe_after) | attacked;
                found += faults.zero_lanes().count_ones();
            }
        } else {
            let live = safe.nonzero_lanes() & safe_after.nonzero_lanes();
            children_len = children.put(backend, children_len, child, safe, is_kept, live);
        }
        parents_len =
            parents.put(backend, parents_len, attacks, rest, is_kept, rest.nonzero_lanes());
        read += B::LANES;
    }
    parents.len = parents_len;
    children.len = children_len;
    found.into()
}

impl States {
    /// Writes the states of some `lanes` from `at`, and returns where they end.
    #[inline(always)]
    fn put<B: Backend>(
        &mut self,
        backend: B,
        at: usize,
        attacks: Attacks<B::Vector>,
        untried: B::Vector,
        is_kept: Attacks<bool>,
        lanes: u32,
    ) -> usize {
        assert!(at <= CAPACITY - MAX_LANES);
        for word in 0..4 {
            if is_kept[word] {
                backend.store_lanes(attacks[word], lanes, &mut self.attacks[word][at..]);
            }
        }
        backend.store_lanes(untried, lanes, &mut self.untried[at..]);
        at + lanes.count_ones() as usize
    }
}
