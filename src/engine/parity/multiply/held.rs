//! The tables of the colour that is filled first.

use std::ops::Range;
use std::sync::Mutex;

use crate::engine::parity::tiles::{ColourTables, Filled, ListedSets};
use crate::engine::tables::batch::{self, SLOTS, Shorts, SlotContent, padded};
use crate::simd::prefetch;

const PREFETCHED_CELLS: usize = 1536;

/// It keeps so many bytes of each cell.
const CELL_BYTES: usize = 3;

/// The rest of the buffer. Tables take their middle bytes from its start, so that tile after tile touches the same pages.
type Spare<'a> = Mutex<&'a mut [u8]>;

/// The tables that have one listed set of rows, on one listed set of columns. Each byte of the cells is kept
/// apart, and only if some cell needs it.
pub struct TableGroup<'a> {
    low: &'a mut [u8],
    /// These two are empty until a cell needs them, and so is the middle of each table. Often most tables need none.
    middle: Vec<&'a mut [u8]>,
    high: Vec<u8>,
    /// The room of a table.
    table_len: usize,
}

impl<'a> TableGroup<'a> {
    fn new(low: &'a mut [u8], table_len: usize) -> Self {
        Self { low, middle: Vec::new(), high: Vec::new(), table_len }
    }

    fn range(&self, table: usize) -> Range<usize> {
        table * self.table_len..(table + 1) * self.table_len
    }

    pub fn table_len(&self) -> usize {
        self.table_len
    }

    /// Asks for the start of a table. The CPU fetches the rest by itself.
    pub fn prefetch(&self, table: usize) {
        prefetch(self.low[self.range(table)].as_ptr(), self.table_len.min(PREFETCHED_CELLS));
    }

    /// No cell has more bytes than this.
    pub fn cell_bytes(&self) -> usize {
        if self.high.is_empty() { 1 + usize::from(!self.middle.is_empty()) } else { CELL_BYTES }
    }

    /// One byte of each cell of a table, unless they are all zero and not kept.
    pub fn bytes(&self, byte: usize, table: usize) -> Option<&[u8]> {
        match byte {
            0 => Some(&self.low[self.range(table)]),
            1 => self.middle.get(table).map(|bytes| &**bytes).filter(|bytes| !bytes.is_empty()),
            _ => self.high.get(self.range(table)),
        }
    }

    pub fn cell(&self, table: usize, place: usize) -> u32 {
        let byte = |byte: usize| Some(u32::from(self.bytes(byte, table)?[place]) << (8 * byte));
        (0..CELL_BYTES).filter_map(byte).sum()
    }

    /// Every table needs its byte 0. Its others are zero unless they are kept, which happens once at most.
    fn keep(&mut self, byte: usize, table: usize, bytes: &[u8], spare: &Spare<'a>) {
        let range = self.range(table);
        let room = match byte {
            0 => &mut self.low[range],
            1 => {
                let room =
                    spare.lock().expect("another thread panicked").split_off_mut(..self.table_len);
                self.middle.resize_with(self.low.len() / self.table_len, Default::default);
                self.middle[table] = room.expect("the buffer has two bytes for every cell");
                &mut *self.middle[table]
            }
            _ => {
                self.high.resize(self.low.len(), 0);
                &mut self.high[range]
            }
        };
        room.copy_from_slice(bytes);
    }
}

/// The tables while they are filled.
pub struct Holder<'a> {
    /// Only the pieces of one job share a lock.
    groups: Groups<Mutex<TableGroup<'a>>>,
    /// Where each group's low bytes are, so that they can be asked for before its lock is taken.
    addresses: Vec<usize>,
    spare: Spare<'a>,
}

pub type Held<'a> = Groups<TableGroup<'a>>;

pub struct Groups<S> {
    groups: Vec<S>,
    listed_columns: usize,
}

impl<S> Groups<S> {
    pub fn group(&self, rows: usize, columns: usize) -> &S {
        &self.groups[self.number(rows, columns)]
    }

    fn number(&self, rows: usize, columns: usize) -> usize {
        rows * self.listed_columns + columns
    }
}

impl<'a> Holder<'a> {
    /// What it needs, unless a cell passes 16 bits.
    pub fn bytes(colour: &ColourTables) -> usize {
        2 * colour.rows.lengths().sum::<usize>()
            * colour.columns.lengths().map(padded).sum::<usize>()
    }

    /// It keeps the low and the middle bytes in `buffer`, which it grows if need be.
    pub fn new(colour: &ColourTables, buffer: &'a mut Vec<u8>) -> Self {
        if buffer.len() < Self::bytes(colour) {
            // The old one goes first, and the new one has no pages until they are written.
            *buffer = Vec::new();
            *buffer = vec![0; Self::bytes(colour)];
        }
        let mut spare = &mut buffer[..];
        let mut groups = Vec::new();
        let mut addresses = Vec::new();
        for tables in colour.rows.lengths() {
            for table_len in colour.columns.lengths().map(padded) {
                let low =
                    spare.split_off_mut(..tables * table_len).expect("the buffer has every cell");
                addresses.push(low.as_ptr().addr());
                groups.push(Mutex::new(TableGroup::new(low, table_len)));
            }
        }
        let groups = Groups { groups, listed_columns: colour.columns.lengths().count() };
        Self { groups, addresses, spare: Mutex::new(spare) }
    }

    /// It keeps 24 bits of each cell.
    pub fn keep(&self, kernels: &dyn batch::Kernels, filled: Filled, scratch: &mut Vec<u8>) {
        let Filled { listed, batch } = filled;
        let table_len = padded(batch.cells());
        for SlotContent { table, list, .. } in batch.contents() {
            let ListedSets { rows, columns } = listed[list];
            let address = self.addresses[self.groups.number(rows, columns)] + table * table_len;
            prefetch(address as *const u8, table_len.min(PREFETCHED_CELLS));
        }
        scratch.resize(SLOTS * table_len, 0);
        // It returns whether any of these digits passes a byte.
        let mut keep_byte = |digits: &[Shorts], byte: usize| {
            let shift = 8 * (byte as u32 % 2);
            let bits = &kernels.to_bytes(digits, shift, scratch).0[..batch.slots()];
            batch.contents().for_each(|SlotContent { slot, table, list }| {
                if byte == 0 || bits[slot] >> shift != 0 {
                    let group = self.groups.group(listed[list].rows, listed[list].columns);
                    let bytes = &scratch[slot * table_len..][..table_len];
                    group.lock().expect("another thread panicked").keep(
                        byte,
                        table,
                        bytes,
                        &self.spare,
                    );
                }
            });
            bits.iter().any(|bits| bits >> 8 != 0)
        };
        for (digits, shift) in batch.digits() {
            let byte = shift as usize / 8;
            if keep_byte(digits, byte) && byte + 1 < CELL_BYTES {
                keep_byte(digits, byte + 1);
            }
        }
    }

    pub fn finish(self) -> Held<'a> {
        let Groups { groups, listed_columns } = self.groups;
        let groups =
            groups.into_iter().map(|group| group.into_inner().expect("no thread panicked"));
        Held { groups: groups.collect(), listed_columns }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_group_gives_back_cells_of_every_size_in_a_used_buffer() {
        let tables: [[u32; 2]; 5] =
            [[0, 255], [7, 256], [9, 1], [65_536, 3], [65_535, (1 << 24) - 1]];
        for order in [[0, 1, 2, 3, 4], [2, 3, 0, 4, 1], [3, 4, 2, 1, 0]] {
            let [mut low, mut middle] = [[0xaa; 10]; 2];
            let (mut group, spare) = (TableGroup::new(&mut low, 2), Mutex::new(&mut middle[..]));
            for (step, &table) in order.iter().enumerate() {
                for byte in 0..CELL_BYTES {
                    let bytes = tables[table].map(|cell| (cell >> (8 * byte)) as u8);
                    if byte == 0 || bytes != [0; 2] {
                        group.keep(byte, table, &bytes, &spare);
                    }
                }
                let kept = &order[..=step];
                let largest = kept.iter().flat_map(|&table| tables[table]).fold(0, u32::max);
                assert_eq!(group.cell_bytes(), largest.ilog2() as usize / 8 + 1);
                for &table in kept {
                    assert_eq!([0, 1].map(|place| group.cell(table, place)), tables[table]);
                }
            }
        }
    }
}
