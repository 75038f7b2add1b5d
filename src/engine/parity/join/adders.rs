//! The scan of a block: it counts a run's partners in four bit planes, with carry-save adders, and
//! flushes the counts of many runs together.

#![allow(unsafe_code, reason = "this is an inner loop of the join")]

use super::super::list::RUN_SHIFT;
use super::flush::{Nibbles, flush, group};
use super::lookups::Lookups;
use super::probes::{Decoder, Offsets, Probes};
use super::tally::MAX_RUNS;
use super::target::Target;
use crate::engine::bits::members;
use crate::simd::{Backend, MAX_LANES, Vector};

pub struct Adders<B: Backend> {
    nibbles: Nibbles<B>,
    decoder: Decoder<B>,
    /// The last probe of each run that has any.
    lasts: [u32; MAX_RUNS + 2 * MAX_LANES],
}

impl<B: Backend> Adders<B> {
    pub fn new(backend: B) -> Box<Self> {
        let nibbles = Nibbles::new(backend);
        Box::new(Self { nibbles, decoder: Decoder::new(), lasts: [0; MAX_RUNS + 2 * MAX_LANES] })
    }

    pub fn scan<const CARRIES: bool, const PAIRS: usize>(
        &mut self,
        backend: B,
        lookups: &Lookups<B>,
        probes: Probes<PAIRS>,
        target: &mut Target<CARRIES>,
    ) {
        let mut lengths = [0; MAX_RUNS];
        backend.enter(
            #[inline(always)]
            || self.measure_runs(backend, probes, &mut lengths),
        );
        let mut start = 0;
        for (number, lengths) in lengths.chunks_exact(group::<B>()).enumerate() {
            let end = start + lengths.iter().sum::<u32>() as usize;
            if start == end {
                continue;
            }
            let (Self { nibbles, decoder, .. }, first_run) = (&mut *self, number * group::<B>());
            backend.enter(
                #[inline(always)]
                || {
                    let mut run = decoder.decode(backend, probes, start..end);
                    for (slot, &len) in lengths.iter().enumerate().take(group::<B>()) {
                        // SAFETY: the lengths add up to the probes that were decoded.
                        unsafe {
                            nibbles.set(
                                backend,
                                slot,
                                count_run(
                                    backend,
                                    lookups,
                                    run,
                                    len as usize,
                                    (target, first_run + slot),
                                ),
                            );
                            run = run.ahead(len as usize);
                        }
                    }
                },
            );
            backend.enter(
                #[inline(always)]
                || flush(backend, nibbles, first_run, target),
            );
            start = end;
        }
    }

    #[inline(always)]
    fn measure_runs<const PAIRS: usize>(
        &mut self,
        backend: B,
        probes: Probes<PAIRS>,
        lengths: &mut [u32; MAX_RUNS],
    ) {
        let (last, mut found, mut from) = (probes.len() - 1, 0, 0);
        let mut positions = backend.lane_numbers();
        while from < last {
            let tags = &probes.tags()[from..=from + B::LANES];
            let change = backend.load(tags) ^ backend.load(&tags[1..]);
            let changed =
                change.shift_right(RUN_SHIFT).nonzero_lanes() & backend.first_lanes(last - from);
            backend.store_lanes(positions, changed, &mut self.lasts[found.min(MAX_RUNS)..]);
            found += changed.count_ones() as usize;
            positions = positions.wrapping_add(backend.splat(B::LANES as u32));
            from += B::LANES;
        }
        self.lasts[found] = last as u32;
        let mut start = 0;
        for &last in &self.lasts[..=found] {
            lengths[probes.run(last as usize)] = last + 1 - start;
            start = last + 1;
        }
    }
}

/// The ones, twos, fours and eights of each placement's partners in a run.
///
/// # Safety
/// `len` decoded probes must follow `run`.
#[inline(always)]
unsafe fn count_run<B: Backend, const CARRIES: bool, const PAIRS: usize>(
    backend: B,
    lookups: &Lookups<B>,
    mut run: Offsets<B, PAIRS>,
    len: usize,
    (target, number): (&mut Target<CARRIES>, usize),
) -> [B::Vector; 4] {
    // The odd probes go first, padded to three, while the planes are empty and adding is cheap.
    let odd = len % 4;
    let mut three = [backend.zero(); 3];
    for (place, partners) in three.iter_mut().enumerate() {
        // SAFETY: this is less than three past the run.
        *partners = lookups.partners(unsafe { run.ahead(place) }, place < odd);
    }
    let (mut ones, mut twos) = three[0].full_add(three[1], three[2]);
    let (mut fours, mut eights) = (backend.zero(), backend.zero());
    // SAFETY: this is within the run.
    run = unsafe { run.ahead(odd) };
    for _ in 0..len / 4 {
        let mut four = [backend.zero(); 4];
        for partners in &mut four {
            *partners = lookups.partners(run, true);
            // SAFETY: this is within the run.
            run = unsafe { run.ahead(1) };
        }
        let (first_twos, second_twos, new_fours);
        (ones, first_twos) = ones.full_add(four[0], four[1]);
        (ones, second_twos) = ones.full_add(four[2], four[3]);
        (twos, new_fours) = twos.full_add(first_twos, second_twos);
        let new_eights = fours & new_fours;
        let sixteens = eights & new_eights;
        (fours, eights) = (fours ^ new_fours, eights ^ new_eights);
        if sixteens.any() {
            settle(backend, sixteens, number, target);
        }
    }
    [ones, twos, fours, eights]
}

/// A counter that passes 15 is rare, and settled a bit at a time.
#[inline(always)]
fn settle<B: Backend, const CARRIES: bool>(
    backend: B,
    sixteens: B::Vector,
    run: usize,
    target: &mut Target<CARRIES>,
) {
    let mut words = [0; MAX_LANES];
    backend.store(sixteens, &mut words);
    for lane in members(sixteens.nonzero_lanes()) {
        for bit in members(words[lane as usize % MAX_LANES]) {
            target.add((32 * lane + bit) as usize, run as u8, 16);
        }
    }
}
