//! The tables of the colour that is filled first.

use std::ops::Range;
use std::sync::Mutex;

use super::side::{Cells, Side};
use crate::simd::prefetch;

const PREFETCHED_CELLS: usize = 1536;

/// The tables that have one listed set of rows, on one listed set of columns. Each byte of the cells is kept
/// apart, and only if some cell needs it: reading the tables back is a tenth of a small board's time.
pub struct Sheet<'a> {
    low: &'a mut [u8],
    /// Unless `has_middle`, its bytes are those of an earlier tile, or its pages are untouched.
    middle: &'a mut [u8],
    has_middle: bool,
    high: Vec<u8>,
    cells: usize,
    /// How far after `low` the sheet of the next listed rows starts, on the same columns, if they are in one group.
    to_next_rows: usize,
}

impl<'a> Sheet<'a> {
    fn new([low, middle]: [&'a mut [u8]; 2], cells: usize, to_next_rows: usize) -> Self {
        Self { low, middle, has_middle: false, high: Vec::new(), cells, to_next_rows }
    }

    fn range(&self, table: usize) -> Range<usize> {
        table * self.cells..(table + 1) * self.cells
    }

    /// Asks for the start of a table. The CPU fetches the rest by itself.
    pub fn prefetch(&self, table: usize) {
        prefetch(self.low[self.range(table)].as_ptr(), self.cells.min(PREFETCHED_CELLS));
    }

    /// One table's cells, if they all fit a byte.
    pub fn byte_cells(&self, table: usize) -> Option<&[u8]> {
        (!self.has_middle).then(|| &self.low[self.range(table)])
    }

    /// Adds one table's cells to `sums`, which may be empty.
    pub fn add_to(&self, table: usize, sums: &mut Vec<u32>) {
        let low = self.low[self.range(table)].iter().map(|&low| u32::from(low));
        if !self.has_middle {
            return add(sums, low);
        }
        let middle = &self.middle[self.range(table)];
        add(sums, low.zip(middle).map(|(low, &middle)| low | u32::from(middle) << 8));
        if let Some(high) = self.high.get(self.range(table)) {
            add(sums, high.iter().map(|&high| u32::from(high) << 16));
        }
    }

    /// It keeps 24 bits of each cell, and returns the OR of the whole cells.
    fn keep(&mut self, table: usize, cells: &[u32]) -> u32 {
        let range = self.range(table);
        // The next slot most likely has the next listed rows, whose sheet is behind another lock.
        let next = self.low.as_ptr().wrapping_add(self.to_next_rows + range.start);
        prefetch(next, self.cells.min(PREFETCHED_CELLS));
        let all_bits = write_byte::<0>(cells, &mut self.low[range.clone()]);
        if all_bits >> 8 > 0 {
            if !std::mem::replace(&mut self.has_middle, true) {
                self.middle.fill(0);
            }
            write_byte::<1>(cells, &mut self.middle[range.clone()]);
        }
        if all_bits >> 16 > 0 {
            self.high.resize(self.low.len(), 0);
            write_byte::<2>(cells, &mut self.high[range]);
        }
        all_bits
    }
}

fn add(sums: &mut Vec<u32>, cells: impl Iterator<Item = u32>) {
    if sums.is_empty() {
        sums.extend(cells);
    } else {
        sums.iter_mut().zip(cells).for_each(|(sum, cell)| *sum += cell);
    }
}

/// It returns the OR of the whole cells.
fn write_byte<const BYTE: u32>(cells: &[u32], to: &mut [u8]) -> u32 {
    let mut all_bits = 0;
    for (byte, cell) in to.iter_mut().zip(cells) {
        *byte = (cell >> (8 * BYTE)) as u8;
        all_bits |= cell;
    }
    all_bits
}

/// While the tables are filled, each sheet has a lock. Only the pieces of one job share it.
pub struct Held<S> {
    sheets: Vec<S>,
    listed_columns: usize,
}

impl<S> Held<S> {
    pub fn sheet(&self, rows: usize, columns: usize) -> &S {
        &self.sheets[rows * self.listed_columns + columns]
    }
}

impl<'a> Held<Mutex<Sheet<'a>>> {
    /// It keeps the low and the middle bytes in the two halves of `buffer`, which it grows if need be.
    pub fn new(side: &Side, buffer: &'a mut Vec<u8>) -> Self {
        if buffer.len() < 2 * side.cells() {
            // The old one goes first, and the new one has no pages until they are written.
            *buffer = Vec::new();
            *buffer = vec![0; 2 * side.cells()];
        }
        let half = buffer.len() / 2;
        let mut rooms: [&mut [u8]; 2] = buffer.split_at_mut(half).into();
        let mut sheets = Vec::new();
        let all_columns: usize = side.columns.lengths().sum();
        for tables in side.rows.lengths() {
            for cells in side.columns.lengths() {
                let bytes = rooms.each_mut().map(|room| {
                    room.split_off_mut(..tables * cells).expect("the buffer has every cell")
                });
                sheets.push(Mutex::new(Sheet::new(bytes, cells, tables * all_columns)));
            }
        }
        Self { sheets, listed_columns: side.columns.lengths().count() }
    }

    /// It returns the OR of the cells.
    pub fn keep(&self, Cells { rows, columns, table, cells }: Cells) -> u32 {
        self.sheet(rows, columns).lock().expect("another thread panicked").keep(table, cells)
    }

    pub fn finish(self) -> Held<Sheet<'a>> {
        let sheets =
            self.sheets.into_iter().map(|sheet| sheet.into_inner().expect("no thread panicked"));
        Held { sheets: sheets.collect(), listed_columns: self.listed_columns }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sheet_gives_back_cells_of_every_size_in_a_used_buffer() {
        let tables = [[0, 255], [7, 256], [9, 1], [65_536, 3], [65_535, (1 << 24) - 1]];
        for order in [[0, 1, 2, 3, 4], [2, 3, 0, 4, 1], [4, 3, 2, 1, 0]] {
            let [mut low, mut middle] = [[0xaa; 10]; 2];
            let mut sheet = Sheet::new([&mut low, &mut middle], 2, 10);
            for (step, &table) in order.iter().enumerate() {
                assert_eq!(sheet.keep(table, &tables[table]), tables[table][0] | tables[table][1]);
                let kept = &order[..=step];
                let fit_bytes = kept.iter().flat_map(|&table| tables[table]).all(|cell| cell < 256);
                for &table in kept {
                    let bytes = tables[table].map(|cell| cell as u8);
                    assert_eq!(sheet.byte_cells(table), fit_bytes.then_some(&bytes[..]));
                    let mut twice = Vec::new();
                    sheet.add_to(table, &mut twice);
                    sheet.add_to(table, &mut twice);
                    assert_eq!(twice, tables[table].map(|cell| 2 * cell));
                }
            }
        }
    }
}
