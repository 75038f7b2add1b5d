//! Counts the placements of a list that leave some diagonals free, 64 at a time.

use crate::engine::tables::stars::State;

/// So many lists lie side by side.
pub const LISTS: usize = 16;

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
    /// Sets `sheets` to those of up to [`LISTS`] lists, given the free diagonals of each placement.
    #[inline(always)]
    pub fn write(lists: &[Vec<u64>], sheets: &mut Vec<Self>) {
        let longest = lists.iter().map(Vec::len).max().unwrap_or(0);
        let empty = || Self { free: [[0; LISTS]; 64], present: [0; LISTS] };
        sheets.resize_with(longest.div_ceil(64), empty);
        for (first, sheet) in (0..).step_by(64).zip(sheets) {
            sheet.present = [0; LISTS];
            for (lane, list) in lists.iter().enumerate().filter(|(_, list)| list.len() > first) {
                sheet.free.iter_mut().zip(&list[first..]).for_each(|(to, &free)| to[lane] = free);
                sheet.present[lane] = u64::MAX >> (first + 64).saturating_sub(list.len());
            }
            transpose(&mut sheet.free);
        }
    }

    /// For each list, a bit for each placement that leaves all the `wanted` diagonals free.
    #[inline(always)]
    pub fn fitting(&self, mut wanted: u64) -> [u64; LISTS] {
        let mut fitting = self.present;
        while wanted != 0 {
            let free = &self.free[wanted.trailing_zeros() as usize];
            fitting.iter_mut().zip(free).for_each(|(fitting, free)| *fitting &= free);
            wanted &= wanted - 1;
        }
        fitting
    }

    /// Adds the numbers of those to `counts`.
    #[inline(always)]
    pub fn count(&self, wanted: u64, counts: &mut [u64; LISTS]) {
        for (count, fitting) in counts.iter_mut().zip(self.fitting(wanted)) {
            *count += u64::from(fitting.count_ones());
        }
    }
}

/// For each list, bit b of word w becomes bit w of word b.
#[inline(always)]
pub fn transpose<const LISTS: usize>(words: &mut [[u64; LISTS]; 64]) {
    let mut mask = u64::MAX;
    for by in [32, 16, 8, 4, 2, 1] {
        mask ^= mask << by;
        for first in (0..32).map(|pair| pair + (pair & !(by - 1))) {
            let [mut low, mut high] = [words[first], words[first + by]];
            for (low, high) in low.iter_mut().zip(&mut high) {
                let change = (*low >> by ^ *high) & mask;
                *low ^= change << by;
                *high ^= change;
            }
            [words[first], words[first + by]] = [low, high];
        }
    }
}
