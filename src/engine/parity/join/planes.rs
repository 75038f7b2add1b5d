//! The scan for blocks where many pairs are compatible: count a run's partners in four bit
//! planes, with carry-save adders, and flush the counts of many runs together.

use std::hint::select_unpredictable;

use super::super::columns::TILE;
use super::flush::{Nibbles, flush};
use super::list::RUN_SHIFT;
use super::tables::{NO_PROBE, Probes, Tables};
use super::target::Target;
use crate::engine::bits::members;
use crate::simd::{Backend, MAX_LANES, Vector};

pub struct Planes<B: Backend> {
    nibbles: Nibbles<B>,
    /// The last probe of each run that has any.
    lasts: [u32; TILE + 2 * MAX_LANES],
}

impl<B: Backend> Planes<B> {
    pub fn new(backend: B) -> Box<Self> {
        Box::new(Self { nibbles: Nibbles::new(backend), lasts: [0; TILE + 2 * MAX_LANES] })
    }

    #[inline(always)]
    pub fn scan<const PAIRS: usize>(
        &mut self,
        backend: B,
        tables: &Tables<B>,
        probes: Probes<PAIRS>,
        target: &mut Target<u16>,
    ) {
        let ends = self.run_ends(backend, probes);
        let group = 2 * B::LANES;
        let run_of = |at: usize| (probes.tags[at] >> RUN_SHIFT) as usize;
        let mut start = 0;
        while start < probes.len {
            let first_run = run_of(start) / group * group;
            for slot in 0..group {
                let run = first_run + slot;
                let end = start.max(ends[run] as usize).min(probes.len);
                let planes = count_run(backend, tables, probes, start, end, run as u8, target);
                self.nibbles.set(backend, slot, planes);
                start = end;
            }
            flush(backend, &mut self.nibbles, first_run, target);
        }
    }

    /// Where each run ends, or 0 for one that the sieve has emptied.
    #[inline(always)]
    fn run_ends<const PAIRS: usize>(&mut self, backend: B, probes: Probes<PAIRS>) -> [u32; TILE] {
        let (last, mut found) = (probes.len - 1, 0);
        for from in (0..last).step_by(B::LANES) {
            let change =
                backend.load(&probes.tags[from..]) ^ backend.load(&probes.tags[from + 1..]);
            let changed =
                change.shift_right(RUN_SHIFT).nonzero_lanes() & backend.first_lanes(last - from);
            let positions = backend.lane_numbers().wrapping_add(backend.splat(from as u32));
            backend.store(positions.compress(changed), &mut self.lasts[found..]);
            found += changed.count_ones() as usize;
        }
        self.lasts[found] = last as u32;
        let mut ends = [0; TILE];
        for &last in &self.lasts[..=found] {
            ends[(probes.tags[last as usize] >> RUN_SHIFT) as usize] = last + 1;
        }
        ends
    }
}

/// The ones, twos, fours and eights of each placement's partners among `start..end`.
#[inline(always)]
fn count_run<B: Backend, const PAIRS: usize>(
    backend: B,
    tables: &Tables<B>,
    probes: Probes<PAIRS>,
    start: usize,
    end: usize,
    run: u8,
    target: &mut Target<u16>,
) -> [B::Vector; 4] {
    // The odd probes go first, padded to four, while the planes are empty and adding is cheap.
    let odd = (end - start).min((end - start).wrapping_sub(1) % 4 + 1);
    let mut four = [backend.zero(); 4];
    for (place, partners) in four.iter_mut().enumerate() {
        // SAFETY: `start` is at most `len`, and the padding covers four more.
        let columns = unsafe { probes.columns(start + place) };
        *partners =
            tables.partners::<PAIRS, true>(select_unpredictable(place < odd, columns, NO_PROBE));
    }
    let (of_three, carry) = four[0].full_add(four[1], four[2]);
    let (mut ones, second_carry) = (of_three ^ four[3], of_three & four[3]);
    let (mut twos, mut fours, mut eights) =
        (carry ^ second_carry, carry & second_carry, backend.zero());

    let mut at = start + odd;
    while at < end {
        for (place, partners) in four.iter_mut().enumerate() {
            // SAFETY: `at` is under `len`, and the padding covers four more.
            *partners = tables.partners::<PAIRS, true>(unsafe { probes.columns(at + place) });
        }
        let (first_twos, second_twos, new_fours);
        (ones, first_twos) = ones.full_add(four[0], four[1]);
        (ones, second_twos) = ones.full_add(four[2], four[3]);
        (twos, new_fours) = twos.full_add(first_twos, second_twos);
        let new_eights = fours & new_fours;
        let sixteens = eights & new_eights;
        (fours, eights) = (fours ^ new_fours, eights ^ new_eights);
        if sixteens.any() {
            settle_sixteens(backend, sixteens, run, target);
        }
        at += 4;
    }
    [ones, twos, fours, eights]
}

/// A counter that passes 15 is rare, and settled a bit at a time.
#[inline(always)]
fn settle_sixteens<B: Backend>(backend: B, sixteens: B::Vector, run: u8, target: &mut Target<u16>) {
    let mut words = [0; MAX_LANES];
    backend.store(sixteens, &mut words);
    for lane in members(sixteens.nonzero_lanes()) {
        for bit in members(words[lane as usize % MAX_LANES]) {
            target.add((32 * lane + bit) as usize, run, 16);
        }
    }
}
