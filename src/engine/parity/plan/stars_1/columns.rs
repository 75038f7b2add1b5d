//! The even halves of the columns with one key in the scheme `stars-1`, and where tasks may part them.
//!
//! Halves whose crowded columns differ only by a slide or a reversal share that colour's lists, and many of its
//! cells. They are a *leg* of the walk. A task has whole legs, so only the cheaper colour has work done twice.

use crate::engine::bits::members;
use crate::engine::parity::plan::layer::Layer;
use crate::engine::parity::plan::sets::half_widths;

/// The weight of an average half.
pub const MEAN_WEIGHT: u64 = 256;

pub struct Columns {
    /// Leg after leg, in the order of the walk.
    pub halves: Vec<u32>,
    /// Where each leg starts, and where the last one ends, with the weight of the halves before.
    bounds: Vec<(usize, u64)>,
}

impl Columns {
    /// From the halves of each key of a layer, in the order of their walks.
    pub fn of_keys(layer: Layer, by_key: Vec<Vec<u32>>) -> Vec<Self> {
        let all = || by_key.iter().flatten().map(|&half| slowness(layer, half));
        let mean = all().sum::<u64>() / all().count().max(1) as u64;
        let of_key = |mut halves: Vec<u32>| {
            let legs: Vec<u32> = halves.iter().map(|&half| layer.leg(half)).collect();
            halves.sort_by_key(|&half| legs.iter().position(|&leg| leg == layer.leg(half)));
            let mut bounds = vec![(0, 0)];
            for leg in halves.chunk_by(|&a, &b| layer.leg(a) == layer.leg(b)) {
                let (start, before) = bounds[bounds.len() - 1];
                let time: u64 = leg.iter().map(|&half| slowness(layer, half)).sum();
                bounds.push((start + leg.len(), before + (time * MEAN_WEIGHT).div_ceil(mean)));
            }
            Self { halves, bounds }
        };
        by_key.into_iter().map(of_key).collect()
    }

    /// About how long its halves take.
    pub fn weight(&self) -> u64 {
        self.bounds[self.bounds.len() - 1].1
    }

    /// The places between legs that leave stretches with the most nearly the `wanted` weight.
    pub fn cuts(&self, wanted: u64) -> Vec<usize> {
        let misfit =
            |weight: u64| (64 * weight.max(wanted) / weight.min(wanted).max(1) - 64).pow(2);
        // For each bound, the least misfit of the stretches before it, and the bound where their last starts.
        let mut best = vec![(0, 0)];
        for &(_, end) in &self.bounds[1..] {
            let from = |start: usize| (best[start].0 + misfit(end - self.bounds[start].1), start);
            best.push((0..best.len()).map(from).min().expect("the first bound is there"));
        }
        let starts = std::iter::successors(best.last(), |&&(_, start)| Some(&best[start]));
        let starts = starts.map(|&(_, start)| self.bounds[start].0);
        let mut cuts: Vec<usize> = starts.take_while(|&place| place > 0).collect();
        cuts.reverse();
        cuts
    }
}

/// About how long the cells with this half take, in any unit. Queens on lines that lie far apart attack each
/// other less, so they have more states. That counts for more the more one colour leads. It is fitted to N = 30.
fn slowness(layer: Layer, half: u32) -> u64 {
    let odd_lines = half_widths(layer.n).odd;
    let odd_queens = layer.queens()[layer.crowded_colour()].odd;
    let lines = || members(layer.crowded_half(half)).map(|column| 2 * column);
    // The sum of the distances from these columns to each other, and to those of an average odd half.
    let mut distances = 0;
    for line in lines() {
        distances += lines().map(|other| line.saturating_sub(other)).sum::<u32>();
        let to_odd: u32 = (0..odd_lines).map(|other| line.abs_diff(2 * other + 1)).sum();
        distances += to_odd * odd_queens / odd_lines.max(1);
    }
    let lead = layer.lead();
    // The time doubles with every 16 of these.
    let steps = 200 * lead * distances / ((lead + 3) * layer.n.pow(2)).max(1);
    u64::from(16 + steps % 16) << (steps / 16)
}
