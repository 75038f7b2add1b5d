//! The numbers of a table while it waits to be multiplied. Narrow ones take less memory and time,
//! and work with a number that does not fit is done again in wider ones.

/// A table has the even halves of its tile in chunks of this many. Within a chunk, it has a line of
/// that many cells for each odd half.
pub const LINE: usize = super::super::join::CHUNK;

pub trait Cell: bytemuck::Pod + Into<u32> + Send + Sync {
    const LARGEST: u32;

    /// It keeps only the low bits of a `count` that is too large.
    fn of(count: u32) -> Self;

    fn widened(self) -> u32 {
        self.into()
    }
}

macro_rules! cell {
    ($cell:ty, $largest:expr) => {
        impl Cell for $cell {
            const LARGEST: u32 = $largest;

            #[inline(always)]
            fn of(count: u32) -> Self {
                count as Self
            }
        }
    };
}

cell!(u8, 0xff);
cell!(u16, 0xffff);
// Then 2^22 products add up within 64 bits. The largest cell reported for N = 29 is 30140.
cell!(u32, (1 << 21) - 1);

/// Cells of any one size.
#[derive(Clone, Copy)]
pub enum Cells<'a> {
    Bytes(&'a [u8]),
    Shorts(&'a [u16]),
    Words(&'a [u32]),
}

/// Runs `$body` with the slice inside `$cells`, whatever its type.
macro_rules! with_cells {
    ($cells:expr, $slice:ident => $body:expr) => {
        match $cells {
            Cells::Bytes($slice) => $body,
            Cells::Shorts($slice) => $body,
            Cells::Words($slice) => $body,
        }
    };
}
pub(super) use with_cells;

impl<'a> Cells<'a> {
    pub fn new<C: Cell>(cells: &'a [C]) -> Self {
        match size_of::<C>() {
            1 => Self::Bytes(bytemuck::cast_slice(cells)),
            2 => Self::Shorts(bytemuck::cast_slice(cells)),
            _ => Self::Words(bytemuck::cast_slice(cells)),
        }
    }

    pub fn at(self, place: usize) -> u32 {
        with_cells!(self, cells => Cell::widened(cells[place]))
    }

    /// Part `number` of parts of `len` cells.
    pub fn part(self, number: usize, len: usize) -> Self {
        with_cells!(self, cells => Self::new(&cells[number * len..][..len]))
    }

    /// Whether every number fits a `C`.
    pub fn fit<C: Cell>(self) -> bool {
        fn fit<P: Cell>(cells: &[P], largest: u32) -> bool {
            largest.count_ones() as usize >= 8 * size_of::<P>()
                || cells.iter().fold(0, |all, &cell| all | cell.into()) <= largest
        }
        with_cells!(self, cells => fit(cells, C::LARGEST))
    }
}
