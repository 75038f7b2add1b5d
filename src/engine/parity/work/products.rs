//! Sums of dark cells times light cells, kept apart as far as their weights differ.

use super::super::check::balance;
use super::super::plan::{ByParity, Cut};
use super::cell::{Cell, LINE};
use super::columns::Columns;
use crate::engine::worker::Counted;
use crate::error::Result;
use crate::simd::Backend;

/// An account has under 2^9 units and a band under 2^13 lines, so a sum has under 2^22 products.
pub const MOST_UNITS_IN_AN_ACCOUNT: usize = 511;

/// Units whose products can be added before they are weighted.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Account {
    /// The place of their task in the batch.
    pub task: usize,
    pub weight: u32,
    pub minor_key: u16,
}

/// For each account and band, a sum for each even half of a tile.
pub struct Products<'a> {
    columns: &'a Columns,
    tile: &'a [u32],
    sums: Vec<u64>,
}

impl<'a> Products<'a> {
    pub fn new(columns: &'a Columns, tile: &'a [u32], accounts: usize) -> Self {
        Self {
            columns,
            tile,
            sums: vec![0; accounts * columns.bands.len() * tile.len().next_multiple_of(LINE)],
        }
    }

    /// Adds one unit's products.
    pub fn add<B: Backend, H: Cell, P: Cell>(
        &mut self,
        backend: B,
        account: usize,
        (ours, theirs): (&[H], &[P]),
    ) {
        let (bands, lines, chunks) =
            (&self.columns.bands, self.columns.odd.len(), self.tile.len().div_ceil(LINE));
        let sums = &mut self.sums.as_chunks_mut::<LINE>().0[account * bands.len() * chunks..];
        let (ours, theirs) = (ours.as_chunks::<LINE>().0, theirs.as_chunks::<LINE>().0);
        backend.enter(
            #[inline(always)]
            || {
                for chunk in 0..chunks {
                    for (number, band) in bands.iter().enumerate() {
                        let band = chunk * lines + band.start..chunk * lines + band.end;
                        add_lines(
                            &mut sums[number * chunks + chunk],
                            &ours[band.clone()],
                            &theirs[band],
                        );
                    }
                }
            },
        );
    }

    /// Adds each account, with its weights, to its task's total.
    pub fn settle(
        &self,
        (n, cut): (u32, Cut),
        accounts: &[Account],
        totals: &mut [Counted],
    ) -> Result<()> {
        let Self { columns, tile, sums } = self;
        let mut lines = sums.chunks_exact(tile.len().next_multiple_of(LINE));
        for account in accounts {
            for (band, sums) in columns.bands.iter().zip(&mut lines) {
                for (&even, &sum) in tile.iter().zip(sums) {
                    let cell = ByParity { even, odd: columns.odd[band.start] };
                    let count = u128::from(account.weight * cut.weight(n, cell)) * u128::from(sum);
                    let factor = balance::factor(cut, account.minor_key, cell);
                    totals[account.task] =
                        totals[account.task].plus(Counted::balanced(count, factor))?;
                }
            }
        }
        Ok(())
    }
}

#[inline(always)]
fn add_lines<H: Cell, P: Cell>(sums: &mut [u64; LINE], ours: &[[H; LINE]], theirs: &[[P; LINE]]) {
    // 256 products of up to 24 bits add up within 32, which is twice as fast.
    if size_of::<H>() + size_of::<P>() <= 3 {
        for (ours, theirs) in ours.chunks(256).zip(theirs.chunks(256)) {
            let mut narrow = [0_u32; LINE];
            for (ours, theirs) in ours.iter().zip(theirs) {
                for cell in 0..LINE {
                    narrow[cell] += ours[cell].into() * theirs[cell].into();
                }
            }
            sums.iter_mut().zip(narrow).for_each(|(sum, narrow)| *sum += u64::from(narrow));
        }
        return;
    }
    let mut wide = *sums;
    for (ours, theirs) in ours.iter().zip(theirs) {
        for cell in 0..LINE {
            // Cells past the tile's end hold anything, so only their sums can wrap.
            wide[cell] = wide[cell]
                .wrapping_add(u64::from(ours[cell].into()) * u64::from(theirs[cell].into()));
        }
    }
    *sums = wide;
}
