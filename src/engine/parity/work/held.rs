//! The tables of the colour that is filled first.

use std::sync::Mutex;

use super::side::{Cells, Side};
use crate::simd::prefetch;

const PREFETCHED_CELLS: usize = 768;

/// The tables that have one listed set of rows, on one listed set of columns. Nearly every cell fits 16
/// bits, so the upper 16 are kept apart, and only if any is set.
pub struct Sheet<'a> {
    low: &'a mut [u16],
    high: Vec<u16>,
    cells: usize,
}

impl Sheet<'_> {
    /// Asks for the start of a table. The CPU fetches the rest by itself.
    pub fn prefetch(&self, table: usize) {
        prefetch(&self.low[table * self.cells..][..self.cells.min(PREFETCHED_CELLS)]);
    }

    /// One table's cells, if they all fit 16 bits.
    pub fn short_cells(&self, table: usize) -> Option<&[u16]> {
        self.high.is_empty().then(|| &self.low[table * self.cells..][..self.cells])
    }

    /// Adds one table's cells to `sums`, which may be empty.
    pub fn add_to(&self, table: usize, sums: &mut Vec<u32>) {
        let cells = table * self.cells..(table + 1) * self.cells;
        let low = self.low[cells.clone()].iter().map(|&low| u32::from(low));
        if sums.is_empty() {
            sums.extend(low);
        } else {
            sums.iter_mut().zip(low).for_each(|(sum, low)| *sum += low);
        }
        let high = self.high.get(cells).unwrap_or_default();
        sums.iter_mut().zip(high).for_each(|(sum, &high)| *sum += u32::from(high) << 16);
    }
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
    /// It keeps the low bits in `buffer`, which it grows if need be.
    pub fn new(side: &Side, buffer: &'a mut Vec<u16>) -> Self {
        if buffer.len() < side.cells() {
            // The old one goes first, and the new one has no pages until they are written.
            *buffer = Vec::new();
            *buffer = vec![0; side.cells()];
        }
        let mut room = &mut buffer[..];
        let mut sheets = Vec::new();
        for tables in side.rows.lengths() {
            for cells in side.columns.lengths() {
                let low = room.split_off_mut(..tables * cells).expect("the buffer has every cell");
                sheets.push(Mutex::new(Sheet { low, high: Vec::new(), cells }));
            }
        }
        Self { sheets, listed_columns: side.columns.lengths().count() }
    }

    /// It returns the OR of the cells.
    pub fn keep(&self, Cells { rows, columns, table, cells }: Cells) -> u32 {
        let sheet = &mut *self.sheet(rows, columns).lock().expect("another thread panicked");
        let mut all_bits = 0;
        for (low, &cell) in sheet.low[table * cells.len()..].iter_mut().zip(cells) {
            *low = cell as u16;
            all_bits |= cell;
        }
        if all_bits > u16::MAX.into() {
            sheet.high.resize(sheet.low.len(), 0);
            for (high, &cell) in sheet.high[table * cells.len()..].iter_mut().zip(cells) {
                *high = (cell >> 16) as u16;
            }
        }
        all_bits
    }

    pub fn finish(self) -> Held<Sheet<'a>> {
        let sheets =
            self.sheets.into_iter().map(|sheet| sheet.into_inner().expect("no thread panicked"));
        Held { sheets: sheets.collect(), listed_columns: self.listed_columns }
    }
}
