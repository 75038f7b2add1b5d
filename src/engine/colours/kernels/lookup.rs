//! Cells of semi-queens, which have diagonals in one direction only.
//!
//! A placement is then just a set of diagonals, and there are far fewer sets than placements. So this counts once, for
//! each set and each list, the listed placements that leave the set free. A cell is the sum of those *fits* over its
//! searched placements, and one vector adds them for many lists.
//!
//! The numbers of a placement's diagonals add up to those of its rows and columns. So the cells with one such sum need
//! only the sets with that sum, whose fits stay in the caches.

use std::ops::Range;

use foldhash::HashMap;

use super::placer::Placer;
use super::planes::{LISTS, Sheet};
use super::{Kernel, Take, narrowed};
use crate::engine::bits::members;
use crate::engine::cancel::Cancel;
use crate::engine::colours::class::Tables;
use crate::error::Result;
use crate::simd::Backend;

/// The fits of so many lists are added up together.
const WIDTH: usize = 4 * LISTS;

/// So many fit the first cache.
const SHEETS_TOGETHER: usize = 4;

/// Fits are added up in 16 bits, so larger ones are cut into *digits* of so many.
const DIGIT_BITS: u32 = 12;

pub struct Lookup<B> {
    backend: B,
    /// What each of the sheets, the terms, the fits and the halves may hold.
    room: usize,
    terms: Terms,
    fits: Vec<[u32; WIDTH]>,
    digits: Vec<Digit>,
}

/// Up to [`LISTS`] lists, with each set of diagonals once. Entry b has the sets whose number of placements has bit b.
type Merged = Vec<Vec<Sheet>>;

/// The searched placements of some cells.
#[derive(Default)]
struct Terms {
    sets: Vec<u32>,
    /// Where each set is in `sets`.
    places: HashMap<u32, u32>,
    /// The place of each placement's set.
    placements: Vec<u32>,
    cells: Vec<CellTerms>,
}

/// Where the placements of one cell are among the terms, and their share of all that it has.
struct CellTerms {
    /// The numbers of its table and of its columns.
    place: [usize; 2],
    placements: Range<usize>,
    share: f64,
}

/// One digit of each set's fits.
#[derive(Default)]
struct Digit {
    of_sets: Vec<Shorts>,
    /// So many can be added in 16 bits.
    safe_terms: usize,
}

#[derive(Clone, Copy)]
#[repr(align(64))]
struct Shorts([u16; WIDTH]);

impl<B: Backend> Kernel for Lookup<B> {
    fn runs_along_lists(&self) -> bool {
        true
    }

    fn fill(&mut self, tables: &Tables, cancel: &Cancel, take: Take) -> Result<()> {
        let lists = tables.listed_rows.len();
        let mut listed = Placer::new(tables.listed, self.room);
        let (mut first, mut groups) = (0, Vec::new());
        for (number, rows) in tables.listed_rows.chunks(LISTS).enumerate() {
            groups.push(merged(&mut listed, rows, tables.listed_columns, cancel)?);
            let end = lists.min((number + 1) * LISTS);
            let sheets: usize = groups.iter().flatten().map(Vec::len).sum();
            if sheets * size_of::<Sheet>() >= self.room || end == lists {
                if first == 0 {
                    take([0; 3], &[], 1.0);
                }
                self.fill_lists(&std::mem::take(&mut groups), first..end, tables, cancel, take)?;
                first = end;
            }
        }
        Ok(())
    }
}

impl<B: Backend> Lookup<B> {
    pub fn new(backend: B, bytes: usize) -> Self {
        let room = bytes / 8;
        Self { backend, room, terms: Terms::default(), fits: Vec::new(), digits: Vec::new() }
    }

    /// Fills every cell of the `lists`, which are in `groups`.
    fn fill_lists(
        &mut self,
        groups: &[Merged],
        lists: Range<usize>,
        tables: &Tables,
        cancel: &Cancel,
        take: Take,
    ) -> Result<()> {
        let mut searched = Placer::new(tables.searched, self.room);
        let mut add_up = |this: &mut Self| {
            for (first, groups) in lists.clone().step_by(WIDTH).zip(groups.chunks(WIDTH / LISTS)) {
                this.find_fits(groups, cancel)?;
                this.add_up(first..lists.end.min(first + WIDTH), take)?;
            }
            this.terms.clear();
            Ok(())
        };
        self.terms.clear();
        for cells in cells_by_sum(tables) {
            for place @ [table, cell] in cells {
                searched.visit(tables.rows[table], tables.columns[cell], &mut |sets, share| {
                    self.terms.add(place, sets, share);
                    if self.terms.bytes() >= self.room { add_up(self) } else { cancel.check() }
                })?;
            }
            add_up(self)?;
        }
        Ok(())
    }

    /// Works out the fits of the terms' sets, and their digits.
    fn find_fits(&mut self, groups: &[Merged], cancel: &Cancel) -> Result<()> {
        let (sets, fits) = (&self.terms.sets, &mut self.fits);
        fits.clear();
        fits.resize(sets.len(), [0; WIDTH]);
        for (number, group) in groups.iter().enumerate() {
            for (bit, sheets) in group.iter().enumerate() {
                for sheets in sheets.chunks(SHEETS_TOGETHER) {
                    cancel.check()?;
                    self.backend.enter(
                        #[inline(always)]
                        || add_fits(sheets, sets, fits, number, bit),
                    );
                }
            }
        }
        let digits = &mut self.digits;
        self.backend.enter(
            #[inline(always)]
            || cut_into_digits(fits, digits),
        );
        Ok(())
    }

    fn add_up(&self, lists: Range<usize>, take: Take) -> Result<()> {
        for CellTerms { place: [table, cell], placements, share } in &self.terms.cells {
            let placements = &self.terms.placements[placements.clone()];
            let sums = self.backend.enter(
                #[inline(always)]
                || narrowed(sums(&self.digits, placements)),
            );
            take([lists.start, *table, *cell], &sums?[..lists.len()], *share);
        }
        Ok(())
    }
}

/// The sheets are of the group with this `number`, and each of their sets stands for 2^`bit` placements.
#[inline(always)]
fn add_fits(sheets: &[Sheet], sets: &[u32], fits: &mut [[u32; WIDTH]], number: usize, bit: usize) {
    for (&set, fits) in sets.iter().zip(fits) {
        let mut counts = [0; LISTS];
        sheets.iter().for_each(|sheet| sheet.count(set.into(), &mut counts));
        // No fit passes the length of its list, which `merged` has checked.
        for (fit, count) in fits[number * LISTS..][..LISTS].iter_mut().zip(counts) {
            *fit += (count as u32) << bit;
        }
    }
}

#[inline(always)]
fn cut_into_digits(fits: &[[u32; WIDTH]], digits: &mut Vec<Digit>) {
    let largest = fits.as_flattened().iter().fold(0, |largest, &fit| fit.max(largest));
    digits
        .resize_with((32 - largest.leading_zeros()).div_ceil(DIGIT_BITS) as usize, Digit::default);
    let most = (1 << DIGIT_BITS) - 1;
    for (shift, digit) in (0..).step_by(DIGIT_BITS as usize).zip(digits) {
        digit.safe_terms = usize::from(u16::MAX) / (largest >> shift).min(most) as usize;
        digit.of_sets.resize(fits.len(), Shorts([0; WIDTH]));
        for (shorts, fits) in digit.of_sets.iter_mut().zip(fits) {
            for (short, fit) in shorts.0.iter_mut().zip(fits) {
                *short = (fit >> shift & most) as u16;
            }
        }
    }
}

/// For each list, the sum of the fits of the sets at these places.
#[inline(always)]
fn sums(digits: &[Digit], places: &[u32]) -> [u64; WIDTH] {
    let mut sums = [0; WIDTH];
    for (shift, digit) in (0..).step_by(DIGIT_BITS as usize).zip(digits) {
        for places in places.chunks(digit.safe_terms) {
            let mut shorts = [0_u16; WIDTH];
            for &place in places {
                let fits = &digit.of_sets[place as usize].0;
                shorts.iter_mut().zip(fits).for_each(|(sum, fit)| *sum = sum.wrapping_add(*fit));
            }
            sums.iter_mut().zip(shorts).for_each(|(sum, more)| *sum += u64::from(more) << shift);
        }
    }
    sums
}

impl Terms {
    fn clear(&mut self) {
        self.sets.clear();
        self.places.clear();
        self.placements.clear();
        self.cells.clear();
    }

    /// With the fits that its sets will need.
    fn bytes(&self) -> usize {
        4 * self.placements.len() + 8 * WIDTH * self.sets.len()
    }

    fn add(&mut self, place: [usize; 2], sets: &[u32], share: f64) {
        let start = self.placements.len();
        self.placements.extend(sets.iter().map(|&set| {
            *self.places.entry(set).or_insert_with(|| {
                self.sets.push(set);
                self.sets.len() as u32 - 1
            })
        }));
        let placements = start..self.placements.len();
        match self.cells.last_mut() {
            Some(last) if last.place == place => {
                last.placements.end = placements.end;
                last.share += share;
            }
            _ => self.cells.push(CellTerms { place, placements, share }),
        }
    }
}

/// The tables and columns of the cells with each sum. The commonest sums come first, so that a sample of the work is fair.
fn cells_by_sum(tables: &Tables) -> Vec<Vec<[usize; 2]>> {
    let sum = |lines: &u32| members(*lines).sum::<u32>() as usize;
    let of_rows: Vec<usize> = tables.rows.iter().map(sum).collect();
    let mut by_sum = vec![Vec::new(); 2 * sum(&0xffff) + 1];
    for (cell, of_columns) in tables.columns.iter().map(sum).enumerate() {
        for (table, of_rows) in of_rows.iter().enumerate() {
            by_sum[of_rows + of_columns].push([table, cell]);
        }
    }
    by_sum.retain(|cells| !cells.is_empty());
    by_sum.sort_by_key(|cells| std::cmp::Reverse(cells.len()));
    by_sum
}

fn merged(placer: &mut Placer, rows: &[u32], columns: u32, cancel: &Cancel) -> Result<Merged> {
    let mut by_bit: Vec<Vec<Vec<u64>>> = Vec::new();
    let mut placements: HashMap<u32, u32> = HashMap::default();
    for (list, &of_list) in rows.iter().enumerate() {
        let mut length = 0;
        placer.visit(of_list, columns, &mut |sets, _| {
            length += sets.len() as u64;
            narrowed([length])?;
            sets.iter().for_each(|&set| *placements.entry(set).or_default() += 1);
            cancel.check()
        })?;
        for (set, times) in placements.drain() {
            for bit in members(times).map(|bit| bit as usize) {
                by_bit.resize_with(by_bit.len().max(bit + 1), || vec![Vec::new(); rows.len()]);
                by_bit[bit][list].push(u64::from(!set));
            }
        }
    }
    let mut merged = Merged::from_iter(by_bit.iter().map(|_| Vec::new()));
    by_bit.iter().zip(&mut merged).for_each(|(lists, sheets)| Sheet::write(lists, sheets));
    Ok(merged)
}
