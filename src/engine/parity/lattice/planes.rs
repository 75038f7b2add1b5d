//! Turns states into planes. A state is a word with a bit for each diagonal. A *plane* is a vector
//! for one diagonal, with a bit for each state, and each of its lanes has states of one slot.
//!
//! ```text
//!            diagonal 0 1 2 3                     lane 0     lane 1
//!   slot 0, state 0   1 0 0 1       plane 0       1 0 ...    0 1 ...
//!           state 1   0 0 1 1  -->  plane 1       0 0 ...    1 1 ...
//!   slot 1, state 0   0 1 0 0       plane 2       0 1 ...    0 0 ...
//!           state 1   1 1 0 0       plane 3       1 1 ...    0 0 ...
//! ```

use super::super::list::Diagonals;
use super::level::Gathered;
use crate::simd::{Backend, MAX_LANES, Vector};

pub const STATES_IN_A_LANE: usize = 32;

/// The bits that the first so many states of a lane get. State 16 h + 4 q + t has bit 8 q + 4 h + t.
const FIRST_STATES: [u32; STATES_IN_A_LANE + 1] = {
    let (mut masks, mut state) = ([0; STATES_IN_A_LANE + 1], 0);
    while state < STATES_IN_A_LANE {
        masks[state + 1] = masks[state] | 1 << (state % 16 / 4 * 8 + state / 16 * 4 + state % 4);
        state += 1;
    }
    masks
};

/// One vector's worth of states.
pub struct Planes<B: Backend> {
    /// The states that take each diagonal.
    pub taken: Diagonals<[B::Vector; 32]>,
    /// The bits that stand for a state at all. The others hold anything.
    pub present: B::Vector,
}

impl<B: Backend> Planes<B> {
    pub fn new(backend: B) -> Self {
        Self { taken: [[backend.zero(); 32]; 2], present: backend.zero() }
    }

    /// Takes the states of each slot from number `first` on, as many as its lanes hold. A slot has
    /// 2 to the power `spread` lanes. Only the first `diagonals` planes are made.
    #[inline(always)]
    pub fn fill(
        &mut self,
        backend: B,
        gathered: &Gathered,
        first: usize,
        spread: u32,
        diagonals: u32,
    ) {
        let (mut starts, mut present) = ([0; MAX_LANES], [0; MAX_LANES]);
        for lane in 0..B::LANES {
            let range = gathered.range(lane >> spread);
            let start = range.start + first + (lane & ((1 << spread) - 1)) * STATES_IN_A_LANE;
            let states = range.end.saturating_sub(start).min(STATES_IN_A_LANE);
            (starts[lane], present[lane]) = (start * usize::from(states > 0), FIRST_STATES[states]);
        }
        for (direction, taken) in self.taken.iter_mut().enumerate() {
            for half in 0..2 {
                let words = &gathered.words(direction)[16 * half..];
                let by_lane = [
                    by_lane(backend, words, &starts, 0),
                    by_lane(backend, words, &starts, 1),
                    by_lane(backend, words, &starts, 2),
                    by_lane(backend, words, &starts, 3),
                ];
                let by_byte = zip_bytes(zip_bytes(zip_bytes(zip_bytes(by_lane))));
                for (state, [first, second, third, fourth]) in (4 * half..).zip(by_byte) {
                    (taken[state], taken[8 + state]) = (first, second);
                    (taken[16 + state], taken[24 + state]) = (third, fourth);
                }
            }
            for eight in
                taken.as_chunks_mut::<8>().0.iter_mut().take(diagonals.div_ceil(8) as usize)
            {
                transpose_bits(backend, eight);
            }
        }
        self.present = backend.load(&present);
    }
}

/// Reads 16 states of each lane whose number is `word` modulo 4. In vector q, chunk c (of 128 bits)
/// gets the q-th four states of lane 4 c + `word`.
#[inline(always)]
fn by_lane<B: Backend>(
    backend: B,
    words: &[u32],
    starts: &[usize; MAX_LANES],
    word: usize,
) -> [B::Vector; 4] {
    let chunks = B::LANES / 4;
    let mut rows = [backend.zero(); 4];
    for chunk in 0..chunks {
        let states = &words[starts[4 * chunk + word]..][..16];
        for piece in 0..4 / chunks {
            rows[piece * chunks + chunk] = backend.load(&states[piece * B::LANES..]);
        }
    }
    let [a, b, c, d] = rows;
    let ((a, b), (c, d)) = match chunks {
        1 => ((a, b), (c, d)),
        2 => (a.zip128(b), c.zip128(d)),
        _ => {
            let ((a, b), (c, d)) = (a.zip128(c), b.zip128(d));
            (a.zip128(c), b.zip128(d))
        }
    };
    [a, b, c, d]
}

/// Four of these transpose 16 x 16 bytes, within each 128 bits.
#[inline(always)]
fn zip_bytes<V: Vector>([first, second, third, fourth]: [[V; 4]; 4]) -> [[V; 4]; 4] {
    let ([a, b], [c, d]) = (zip_fours(first, third), zip_fours(second, fourth));
    [a, b, c, d]
}

#[inline(always)]
fn zip_fours<V: Vector>(ours: [V; 4], theirs: [V; 4]) -> [[V; 4]; 2] {
    let ((a, b), (c, d)) = (ours[0].zip8(theirs[0]), ours[1].zip8(theirs[1]));
    let ((e, f), (g, h)) = (ours[2].zip8(theirs[2]), ours[3].zip8(theirs[3]));
    [[a, b, c, d], [e, f, g, h]]
}

/// Transposes 8 x 8 bits, within each byte.
#[inline(always)]
fn transpose_bits<B: Backend>(backend: B, eight: &mut [B::Vector; 8]) {
    let mut rows = *eight;
    for (by, mask) in [(4, 0x0f0f_0f0f), (2, 0x3333_3333), (1, 0x5555_5555)] {
        let mask = backend.splat(mask);
        for pair in 0..4 {
            let at = pair / by * 2 * by + pair % by;
            let (low, high) = (rows[at], rows[at + by]);
            rows[at] = mask.select(low, high.shift_left(by as u32));
            rows[at + by] = mask.select(low.shift_right(by as u32), high);
        }
    }
    *eight = rows;
}
