//! Counts the ways to fill consecutive rows: by recursion, or level by level in vectors.

use super::rows::{Attacks, Moves};
use crate::simd::{Backend, MAX_LANES, Vector};

const PASS: usize = 256;

/// A level under `PASS` gains at most `PASS`, and a vector is stored whole.
const ROOM: usize = 2 * PASS + 3 * MAX_LANES;

/// The attacks, and the safe squares not yet tried.
#[derive(Clone)]
#[repr(align(64))]
pub struct Level {
    words: [[u32; ROOM]; 5],
    len: usize,
}

/// `free` has the free squares of each row, and of at least one.
pub fn by_recursion<const SEMI: bool, const KNIGHT: bool, const TORUS: bool>(
    moves: Moves<u32, SEMI, KNIGHT, TORUS>,
    attacks: Attacks<u32>,
    mut untried: u32,
    free: &[u32],
) -> u64 {
    let [_, next, ..] = *free else {
        return untried.count_ones().into();
    };
    let mut found = 0;
    while untried != 0 {
        let (attacks, [safe, _]) =
            moves.place(attacks, untried & untried.wrapping_neg(), [next, 0]);
        if safe != 0 {
            found += by_recursion(moves, attacks, safe, &free[1..]);
        }
        untried &= untried - 1;
    }
    found
}

/// The same for at least two rows. Each has a level of states.
pub fn in_vectors<B: Backend, const SEMI: bool, const KNIGHT: bool, const TORUS: bool>(
    backend: B,
    Moves { n, all_columns }: Moves<u32, SEMI, KNIGHT, TORUS>,
    free: &[u32],
    levels: &mut Vec<Level>,
) -> u64 {
    levels.resize_with(levels.len().max(free.len()), || Level { words: [[0; ROOM]; 5], len: 0 });
    for (words, word) in levels[0].words.iter_mut().zip([0, 0, 0, 0, free[0]]) {
        words[0] = word;
    }
    levels[0].len = usize::from(free[0] != 0);
    backend.enter(
        #[inline(always)]
        || {
            let moves =
                Moves::<_, SEMI, KNIGHT, TORUS> { n, all_columns: backend.splat(all_columns) };
            let (mut top, mut row, mut found) = (0, 0, 0);
            while top + 1 < free.len() {
                let [parents, children, ..] = &mut levels[row..] else {
                    unreachable!("every row has a level")
                };
                if children.len >= PASS {
                    row += 1;
                } else if parents.len >= PASS || (row == top && parents.len > 0) {
                    let ahead = [
                        backend.splat(free[row + 1]),
                        backend.splat(free.get(row + 2).copied().unwrap_or(0)),
                    ];
                    found +=
                        pass(backend, moves, (parents, children), ahead, row + 2 == free.len());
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

/// The last states of a level each give up their lowest safe square. If the children are in the last
/// row, they are only counted: it has one column left.
#[inline(always)]
fn pass<B: Backend, const SEMI: bool, const KNIGHT: bool, const TORUS: bool>(
    backend: B,
    moves: Moves<B::Vector, SEMI, KNIGHT, TORUS>,
    (parents, children): (&mut Level, &mut Level),
    ahead: [B::Vector; 2],
    is_last: bool,
) -> u64 {
    let kept_words = Moves::<u32, SEMI, KNIGHT, TORUS>::KEPT;
    let end = parents.len.min(2 * PASS);
    let mut read = end.saturating_sub(PASS);
    let (mut kept, mut born, mut found) = (read, children.len, 0);
    // Past the end, lanes have no square to try.
    backend.store(backend.zero(), &mut parents.words[4][end..]);
    while read < end {
        let mut attacks = [backend.zero(); 4];
        for word in (0..4).filter(|&word| kept_words[word]) {
            attacks[word] = backend.load(&parents.words[word][read..]);
        }
        let untried = backend.load(&parents.words[4][read..]);
        let rest = untried & untried.wrapping_sub(backend.splat(1));
        let (child, [safe, after]) = moves.place(attacks, untried ^ rest, ahead);
        let live = safe.nonzero_lanes() & backend.first_lanes(end - read);
        if is_last {
            found += live.count_ones();
        } else {
            born = children.put(
                backend,
                born,
                (child, safe),
                kept_words,
                live & after.nonzero_lanes(),
            );
        }
        kept = parents.put(backend, kept, (attacks, rest), kept_words, rest.nonzero_lanes());
        read += B::LANES;
    }
    (parents.len, children.len) = (kept, born);
    found.into()
}

impl Level {
    /// Writes the states of some `lanes` from `at`, and returns where they end.
    #[inline(always)]
    fn put<B: Backend>(
        &mut self,
        backend: B,
        at: usize,
        (attacks, untried): (Attacks<B::Vector>, B::Vector),
        kept_words: [bool; 4],
        lanes: u32,
    ) -> usize {
        assert!(at <= ROOM - MAX_LANES);
        for word in (0..4).filter(|&word| kept_words[word]) {
            backend.store_lanes(attacks[word], lanes, &mut self.words[word][at..]);
        }
        backend.store_lanes(untried, lanes, &mut self.words[4][at..]);
        at + lanes.count_ones() as usize
    }
}
