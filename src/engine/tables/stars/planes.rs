//! Turns states into planes. A state has a bit for each diagonal. A plane is a vector for one diagonal
//! or one square, with a bit for each state, and each of its shorts has states of one slot.
//!
//! ```text
//!            diagonal 0 1 2 3                     short 0    short 1
//!   slot 0, state 0   1 0 0 1       plane 0       1 0 ...    0 1 ...
//!           state 1   0 0 1 1  -->  plane 1       0 0 ...    1 1 ...
//!   slot 1, state 0   0 1 0 0       plane 2       0 1 ...    0 0 ...
//!           state 1   1 1 0 0       plane 3       1 1 ...    0 0 ...
//! ```

#![allow(unsafe_code, reason = "a check of each short's place would cost more than its load")]

use super::gathered::Gathered;
use super::geometry::MAX_LINES;
use super::layout::Layout;
use crate::simd::{Backend, MAX_SHORTS, Vector};

/// Those of both directions.
pub const DIAGONALS: usize = 2 * MAX_LINES;

/// A `for` loop that is written out. The compiler leaves these rolled, with their vectors in memory, which
/// takes three times as long.
macro_rules! unrolled {
    ($item:pat in [$($value:expr),+] $body:block) => {$({
        let $item = $value;
        $body
    })+};
}

/// Which states each short of a plane takes.
#[derive(Default)]
pub struct ShortSources {
    /// Where those of the first plane start in the gathered words.
    starts: [u32; MAX_SHORTS],
    last_start: usize,
    /// They hold while the gathered slots are so far apart.
    pub stride: usize,
    /// The states of one slot that a plane has.
    pub step: usize,
}

impl ShortSources {
    pub fn new(gathered: &Gathered, layout: Layout) -> Self {
        let Layout { states_in_a_short, .. } = layout;
        let start = |short: usize| {
            let (slot, place) = layout.owner(short % layout.shorts).unwrap_or((layout.slots, 0));
            (gathered.start(slot) + place * states_in_a_short) as u32
        };
        let starts: [u32; MAX_SHORTS] = std::array::from_fn(start);
        let last_start = starts.into_iter().fold(0, u32::max) as usize;
        Self {
            starts,
            last_start,
            stride: gathered.stride(),
            step: layout.shorts_of_a_slot() * states_in_a_short,
        }
    }
}

/// Makes one `plane` of the gathered states, for the diagonals of one direction and
/// then of the other. They go to the start of `to`, a vector each.
///
/// A state that is not there must have no free square. So the first words are kept zero past the
/// states, and this clears those that it reads.
#[inline(always)]
pub fn transpose<B: Backend>(
    backend: B,
    gathered: &mut Gathered,
    sources: &ShortSources,
    plane: usize,
    to: &mut [u32],
) {
    let in_a_short = 2 * B::COUNTED_BITS;
    let to = to[..DIAGONALS * B::LANES].as_mut_ptr();
    unrolled!(direction in [0, 1] {
        let words = &mut gathered.words_mut()[direction][plane * sources.step..][..sources.last_start + in_a_short];
        // SAFETY: `words` has the states of a whole short after each start.
        let (first_four, last_four) = unsafe {
            let first_four = by_bytes(backend, words.as_ptr(), &sources.starts);
            match B::COUNTED_BITS {
                8 => (first_four, by_bytes(backend, words.as_ptr().add(8), &sources.starts)),
                _ => (first_four, [[backend.zero(); 4]; 4]),
            }
        };
        unrolled!(byte in [0, 1, 2, 3] {
            let [a, b, c, d] = first_four.each_ref().map(|state| state[byte]);
            let [e, f, g, h] = last_four.each_ref().map(|state| state[byte]);
            for (bit, plane) in by_bits(backend, [a, b, c, d, e, f, g, h], direction == 0).into_iter().enumerate() {
                // SAFETY: `to` was cut to hold a vector for the last diagonal.
                unsafe { plane.write(to.add((MAX_LINES * direction + 8 * byte + bit) * B::LANES)) };
            }
        });
        if direction == 0 {
            for &start in &sources.starts[..2 * B::LANES] {
                // SAFETY: as above.
                unsafe { words.as_mut_ptr().add(start as usize).write_bytes(0, in_a_short) };
            }
        }
    });
}

/// Reads eight states for each short, which are four for each of its bytes. It returns a vector for
/// each of those four and each byte of a word.
///
/// # Safety
/// Eight words must be readable after each start.
#[inline(always)]
unsafe fn by_bytes<B: Backend>(
    backend: B,
    words: *const u32,
    starts: &[u32; MAX_SHORTS],
) -> [[B::Vector; 4]; 4] {
    let mut by_state = [[backend.zero(); 4]; 4];
    unrolled!(low in [0, 1, 2, 3] {
        let mut four = [backend.zero(); 4];
        for (high, vector) in four.iter_mut().enumerate() {
            // The byte of each 128 bits that these states are for.
            let byte = 4 * high + low;
            // SAFETY: the caller vouches for the eight words, and this reads four of them.
            *vector = unsafe {
                backend.read_chunks(
                    #[inline(always)]
                    |chunk| words.add(starts[8 * chunk + byte / 2] as usize + byte % 2 * 4),
                )
            };
        }
        for (of_state, vector) in by_state.iter_mut().zip(zip_twice(four)) {
            of_state[low] = vector;
        }
    });
    let [a, b, c, d] = by_state;
    [zip_twice(a), zip_twice(b), zip_twice(c), zip_twice(d)]
}

/// Vector q gets the q-th quarter of each 128 bits of all four, with their bytes interleaved.
#[inline(always)]
fn zip_twice<V: Vector>([a, b, c, d]: [V; 4]) -> [V; 4] {
    let (low, high) = a.zip8(c);
    let (other_low, other_high) = b.zip8(d);
    let (first, second) = low.zip8(other_low);
    let (third, fourth) = high.zip8(other_high);
    [first, second, third, fourth]
}

/// Transposes bits within each byte. Bit b of vector s becomes bit s of vector b. The bits that are not counted are
/// cleared only if it `is_first`, since a square is the AND of both directions.
#[inline(always)]
fn by_bits<B: Backend>(backend: B, mut rows: [B::Vector; 8], is_first: bool) -> [B::Vector; 8] {
    unrolled!((by, mask) in [(1, 0x5555_5555), (2, 0x3333_3333), (4, 0x0f0f_0f0f)] {
        let mask = backend.splat(mask);
        for pair in 0..if by == 4 { 4 } else { B::COUNTED_BITS / 2 } {
            let at = pair / by * 2 * by + pair % by;
            let low = rows[at];
            let high = rows[at + by];
            (rows[at], rows[at + by]) = if by < B::COUNTED_BITS {
                let change = (low.shift_right(by as u32) ^ high) & mask;
                (low ^ change.shift_left(by as u32), high ^ change)
            } else if is_first {
                (low & mask, low.shift_right(4) & mask)
            } else {
                (low, low.shift_right(4))
            };
        }
    });
    rows
}
