//! The frozen workload of `queens score`. It is a copy of the bitmask search that nobody tunes, so
//! that scores compare across releases. Any change to its steps needs a new name.

use crate::error::{Error, Result};
use crate::evidence::published::{self, TREE_NODES};
use crate::simd::{Backend, MAX_LANES, OnBackend, Simd, Vector};

#[cfg(any(feature = "cli", test))]
pub const WORKLOAD: &str = "bitmask-13-v1";

const N: usize = 13;
const ALL: u32 = (1 << N) - 1;
const PASS: usize = 256;
const CAPACITY: usize = 2 * PASS + 3 * MAX_LANES;

/// The open columns, the two diagonals, and the safe squares not yet tried.
#[derive(Clone)]
#[repr(align(64))]
struct RowBuffer([[u32; CAPACITY]; 4], usize);

/// One thread's buffers for the workload.
pub struct Workload {
    simd: Simd,
    buffers: Vec<RowBuffer>,
}

impl Workload {
    pub fn new(simd: Simd) -> Self {
        Self { simd, buffers: vec![RowBuffer([[0; CAPACITY]; 4], 0); N + 1] }
    }

    /// Searches the whole tree once, checks it, and returns its nodes.
    pub fn round(&mut self) -> Result<u64> {
        let (solutions, steps) = self.search()?;
        if (Some(solutions.into()), Some(u128::from(steps) + 1))
            == (published::total(N as u32), published::term(TREE_NODES, N as u32))
        {
            return Ok(steps + 1);
        }
        Err(Error::Check(format!(
            "the workload found {solutions} solutions in {steps} steps, which is wrong: run `queens stress`"
        )))
    }

    /// The solutions, and the steps: each places one queen.
    fn search(&mut self) -> Result<(u64, u64)> {
        match self.simd {
            Simd::None => Ok(by_recursion(std::hint::black_box(ALL), 0, 0)),
            simd => simd
                .dispatch(InVectors(&mut self.buffers))
                .map(|(solutions, steps, _)| (solutions, steps)),
        }
    }
}

fn by_recursion(open: u32, left: u32, right: u32) -> (u64, u64) {
    let mut safe = open & !(left | right);
    let mut solutions = u64::from(open == 0);
    let mut steps = 0;
    while safe != 0 {
        let queen = safe & safe.wrapping_neg();
        let under = by_recursion(open ^ queen, (left | queen) << 1, (right | queen) >> 1);
        safe ^= queen;
        solutions += under.0;
        steps += under.1 + 1;
    }
    (solutions, steps)
}

struct InVectors<'a>(&'a mut [RowBuffer]);

impl OnBackend for InVectors<'_> {
    /// The solutions, the steps and the passes.
    type Output = (u64, u64, u64);

    fn run<B: Backend>(self, backend: B) -> Self::Output {
        let buffers = self.0;
        buffers[0].0.iter_mut().zip([ALL, 0, 0, ALL]).for_each(|(words, word)| words[0] = word);
        buffers[0].1 = 1;
        backend.enter(
            #[inline(always)]
            move || {
                let mut top = 0;
                let mut row = 0;
                let mut solutions = 0;
                let mut steps = 0;
                let mut passes = 0;
                while top < N {
                    let [parents, children, ..] = &mut buffers[row..] else {
                        unreachable!("every row has a buffer")
                    };
                    if children.1 >= PASS {
                        row += 1;
                    } else if parents.1 >= PASS || (row == top && parents.1 > 0) {
                        let placed = pass(backend, parents, children);
                        solutions += if row == N - 1 { placed } else { 0 };
                        steps += placed;
                        passes += 1;
                    } else if row > top {
                        row -= 1;
                    } else {
                        top += 1;
                        row = top;
                    }
                }
                (solutions, steps, passes)
            },
        )
    }
}

/// The last states of a buffer each place a queen on their lowest safe square.
#[inline(always)]
fn pass<B: Backend>(backend: B, parents: &mut RowBuffer, children: &mut RowBuffer) -> u64 {
    let end = parents.1.min(2 * PASS);
    let start = end.saturating_sub(PASS);
    let mut read = start;
    let mut kept = start;
    let mut born = children.1;
    while read < end {
        let [open, left, right, untried] = &parents.0;
        let open = backend.load(&open[read..]);
        let untried = backend.load(&untried[read..]);
        let left = backend.load(&left[read..]);
        let right = backend.load(&right[read..]);
        let rest = untried & untried.wrapping_sub(backend.splat(1));
        let real = backend.first_lanes(end - read);
        let queen = untried ^ rest;
        let child = [open ^ queen, (left | queen).shift_left(1), (right | queen).shift_right(1)];
        let safe = child[0].without(child[1] | child[2]);
        born = put(backend, children, born, [child[0], child[1], child[2], safe], real);
        kept = put(backend, parents, kept, [open, left, right, rest], real);
        read += B::LANES;
    }
    parents.1 = kept;
    children.1 = born;
    (end - start) as u64
}

/// Writes those of the `real` states that have a square to try, and returns where they end.
#[inline(always)]
fn put<B: Backend>(
    backend: B,
    buffer: &mut RowBuffer,
    at: usize,
    state: [B::Vector; 4],
    real: u32,
) -> usize {
    assert!(at <= CAPACITY - MAX_LANES);
    let lanes = state[3].nonzero_lanes() & real;
    for (word, words) in state.into_iter().zip(&mut buffer.0) {
        backend.store_lanes(word, lanes, &mut words[at..]);
    }
    at + lanes.count_ones() as usize
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_steps_of_the_workload_are_frozen() {
        assert_eq!(WORKLOAD, "bitmask-13-v1");
        for simd in Simd::available() {
            let mut workload = Workload::new(simd);
            assert_eq!(workload.search().unwrap(), (73_712, 4_674_889));
            assert_eq!(
                simd.dispatch(InVectors(&mut workload.buffers)).unwrap(),
                (73_712, 4_674_889, 18_313)
            );
        }
    }
}
