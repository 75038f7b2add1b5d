//! Transposes bits by GFNI, which takes each eight bytes as a square of bits, and VBMI, which brings those bytes together.

use std::arch::x86_64::*;

use super::transpose::unrolled;

/// For the first eight words of two shorts, and then for their last eight. Each eight bytes of the result get the same byte
/// of each word. The first short has chunks 0 and 2, and the low halves of the words go to chunks 0 and 1.
const BYTES_TOGETHER: [[u8; 64]; 2] = {
    let mut orders = [[0; 64]; 2];
    let mut place = 0;
    while place < 128 {
        let (half, chunk) = (place / 64, place / 16 % 4);
        let (word, byte) = (8 * half + place % 8, chunk / 2 * 2 + place / 8 % 2);
        orders[half][place % 64] = (64 * (chunk % 2) + 4 * word + byte) as u8;
        place += 1;
    }
    orders
};

/// Byte b has bit b, so it picks that bit of each of eight bytes.
const EACH_BIT: u64 = 0x8040_2010_0804_0201;

/// It is [`Backend::transpose`](super::Backend::transpose) for vectors of 16 shorts.
///
/// # Safety
/// The features must be present, 16 words readable after each start, and 32 such vectors writable.
#[inline(always)]
pub unsafe fn transpose(words: *const u32, starts: &[u32], to: *mut u32, stride: usize) {
    // SAFETY: the caller vouches for all three.
    unsafe {
        let mut vectors = [_mm512_setzero_si512(); 16];
        unrolled!(short in [0, 1, 2, 3, 4, 5, 6, 7] {
            let first = _mm512_loadu_si512(words.add(starts[short] as usize).cast());
            let second = _mm512_loadu_si512(words.add(starts[short + 8] as usize).cast());
            unrolled!(half in [0, 1] {
                let order = _mm512_loadu_si512(BYTES_TOGETHER[half].as_ptr().cast());
                let squares = _mm512_permutex2var_epi8(first, order, second);
                vectors[2 * short + half] =
                    _mm512_gf2p8affine_epi64_epi8::<0>(_mm512_set1_epi64(EACH_BIT as i64), squares);
            });
        });
        // Each chunk of the 16 vectors is now a square of bytes, which four rounds of zips transpose.
        unrolled!(apart in [8, 4, 2, 1] {
            unrolled!(pair in [0, 1, 2, 3, 4, 5, 6, 7] {
                let at = pair / apart * 2 * apart + pair % apart;
                let (first, second) = (vectors[at], vectors[at + apart]);
                vectors[at] = _mm512_unpacklo_epi8(first, second);
                vectors[at + apart] = _mm512_unpackhi_epi8(first, second);
            });
        });
        for (bit, vector) in vectors.into_iter().enumerate() {
            _mm256_storeu_si256(to.add(bit * stride).cast(), _mm512_castsi512_si256(vector));
            let high = _mm512_extracti64x4_epi64::<1>(vector);
            _mm256_storeu_si256(to.add((bit + 16) * stride).cast(), high);
        }
    }
}

/// Each eight bytes of the result get the same byte of eight words. A row has those of the low halves of 32 words, or
/// of the high halves.
const BYTES_OF_WORDS: [[u8; 64]; 2] = {
    let mut orders = [[0; 64]; 2];
    let mut place = 0;
    while place < 128 {
        orders[place / 64][place % 64] = (4 * (place % 32) + place / 32) as u8;
        place += 1;
    }
    orders
};

/// Each lane of the result gets the same byte of four squares.
const BYTES_OF_SQUARES: [u8; 64] = {
    let mut order = [0; 64];
    let mut place = 0;
    while place < 64 {
        order[place] = (place / 32 * 32 + place % 4 * 8 + place / 4 % 8) as u8;
        place += 1;
    }
    order
};

/// Lane b of the result has bit b of each of 32 words.
///
/// # Safety
/// The features must be present.
#[inline(always)]
pub unsafe fn transpose_words(words: &[u32; 32]) -> [__m512i; 2] {
    // SAFETY: the caller vouches for the features, and each load lies in its array.
    unsafe {
        let first = _mm512_loadu_si512(words.as_ptr().cast());
        let second = _mm512_loadu_si512(words[16..].as_ptr().cast());
        let mut halves = [_mm512_setzero_si512(); 2];
        unrolled!(half in [0, 1] {
            let order = _mm512_loadu_si512(BYTES_OF_WORDS[half].as_ptr().cast());
            let squares = _mm512_permutex2var_epi8(first, order, second);
            let squares = _mm512_gf2p8affine_epi64_epi8::<0>(_mm512_set1_epi64(EACH_BIT as i64), squares);
            halves[half] = _mm512_permutexvar_epi8(_mm512_loadu_si512(BYTES_OF_SQUARES.as_ptr().cast()), squares);
        });
        halves
    }
}
