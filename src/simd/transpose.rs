//! [`Backend::transpose`] by zips and shifts, for the processors that have no instructions for it.

use super::vector::{Backend, MAX_SHORTS, Vector};

/// A `for` loop that is written out. The compiler leaves these rolled, with their vectors in memory, which
/// takes three times as long.
macro_rules! unrolled {
    ($item:pat in [$($value:expr),+] $body:block) => {$({
        let $item = $value;
        $body
    })+};
}

#[cfg(target_arch = "x86_64")]
pub(super) use unrolled;

/// # Safety
/// As for [`Backend::transpose`].
#[inline(always)]
pub unsafe fn by_zips<B: Backend>(
    backend: B,
    words: *const u32,
    starts: &[u32; MAX_SHORTS],
    clears: bool,
    to: *mut u32,
    stride: usize,
) {
    // SAFETY: the caller vouches for the words of a whole short after each start.
    let (first_four, last_four) = unsafe {
        let first_four = by_bytes(backend, words, starts);
        match B::COUNTED_BITS {
            8 => (first_four, by_bytes(backend, words.add(8), starts)),
            _ => (first_four, [[backend.zero(); 4]; 4]),
        }
    };
    unrolled!(byte in [0, 1, 2, 3] {
        let [a, b, c, d] = first_four.each_ref().map(|word| word[byte]);
        let [e, f, g, h] = last_four.each_ref().map(|word| word[byte]);
        for (bit, vector) in by_bits(backend, [a, b, c, d, e, f, g, h], clears).into_iter().enumerate() {
            // SAFETY: the caller vouches for 32 vectors.
            unsafe { vector.write(to.add((8 * byte + bit) * stride)) };
        }
    });
}

/// Reads eight words for each short, which are four for each of its bytes. It returns a vector for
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
    let mut by_word = [[backend.zero(); 4]; 4];
    unrolled!(low in [0, 1, 2, 3] {
        let mut four = [backend.zero(); 4];
        for (high, vector) in four.iter_mut().enumerate() {
            // The byte of each 128 bits that these words are for.
            let byte = 4 * high + low;
            // SAFETY: the caller vouches for the eight words, and this reads four of them.
            *vector = unsafe {
                backend.read_chunks(
                    #[inline(always)]
                    |chunk| words.add(starts[8 * chunk + byte / 2] as usize + byte % 2 * 4),
                )
            };
        }
        for (of_word, vector) in by_word.iter_mut().zip(zip_twice(four)) {
            of_word[low] = vector;
        }
    });
    let [a, b, c, d] = by_word;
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
/// zero only if it `clears` them.
#[inline(always)]
fn by_bits<B: Backend>(backend: B, mut rows: [B::Vector; 8], clears: bool) -> [B::Vector; 8] {
    unrolled!((by, mask) in [(1, 0x5555_5555), (2, 0x3333_3333), (4, 0x0f0f_0f0f)] {
        let mask = backend.splat(mask);
        for pair in 0..if by == 4 { 4 } else { B::COUNTED_BITS / 2 } {
            let at = pair / by * 2 * by + pair % by;
            let low = rows[at];
            let high = rows[at + by];
            (rows[at], rows[at + by]) = if by < B::COUNTED_BITS {
                let change = (low.shift_right(by as u32) ^ high) & mask;
                (low ^ change.shift_left(by as u32), high ^ change)
            } else if clears {
                (low & mask, low.shift_right(4) & mask)
            } else {
                (low, low.shift_right(4))
            };
        }
    });
    rows
}
