//! Counts the placements of a list that leave some diagonals free, 64 at a time.

use crate::engine::tables::stars::State;

/// So many lists lie side by side.
pub const LISTS: usize = 16;

/// So many sheets fit the first cache.
pub const SHEETS_TOGETHER: usize = 4;

/// Up to 64 placements of each list.
#[repr(align(64))]
pub struct Sheet {
    /// For each diagonal and each list, a bit for each placement that leaves it free.
    free: [[u64; LISTS]; 64],
    /// For each list, a bit for each placement that it has here.
    present: [u64; LISTS],
}

/// The diagonals of both directions, as one word.
#[inline(always)]
pub fn joined([first, second]: State) -> u64 {
    u64::from(second) << 32 | u64::from(first)
}

impl Sheet {
    /// Up to [`LISTS`] lists, given the free diagonals of each placement.
    pub fn all_of(lists: &[Vec<u64>]) -> Vec<Self> {
        let longest = lists.iter().map(Vec::len).max().unwrap_or(0);
        let sheet = |first: usize| {
            let mut sheet = Self { free: [[0; LISTS]; 64], present: [0; LISTS] };
            for (lane, list) in lists.iter().enumerate().filter(|(_, list)| list.len() > first) {
                let placements = &list[first..list.len().min(first + 64)];
                let mut words = [0; 64];
                words[..placements.len()].copy_from_slice(placements);
                transpose(&mut words);
                sheet.free.iter_mut().zip(words).for_each(|(free, word)| free[lane] = word);
                sheet.present[lane] = u64::MAX >> (64 - placements.len());
            }
            sheet
        };
        (0..longest).step_by(64).map(sheet).collect()
    }

    /// Adds to each list's count its placements that leave all the `wanted` diagonals free.
    #[inline(always)]
    pub fn count(&self, mut wanted: u64, counts: &mut [u64; LISTS]) {
        let mut fitting = self.present;
        while wanted != 0 {
            let free = &self.free[wanted.trailing_zeros() as usize];
            fitting.iter_mut().zip(free).for_each(|(fitting, free)| *fitting &= free);
            wanted &= wanted - 1;
        }
        for (count, fitting) in counts.iter_mut().zip(fitting) {
            *count += u64::from(fitting.count_ones());
        }
    }
}

/// Bit b of word w becomes bit w of word b.
fn transpose(words: &mut [u64; 64]) {
    let mut mask = u64::MAX;
    for by in [32, 16, 8, 4, 2, 1] {
        mask ^= mask << by;
        for block in words.chunks_exact_mut(2 * by) {
            let (low, high) = block.split_at_mut(by);
            for (low, high) in low.iter_mut().zip(high) {
                let change = (*low >> by ^ *high) & mask;
                *low ^= change << by;
                *high ^= change;
            }
        }
    }
}
