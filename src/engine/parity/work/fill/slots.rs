//! Which listed sets go through the lattice together.
//!
//! Planes are as long as their fullest slot needs. Sets that are alike in how far their columns
//! spread, and to which side they lean, have about equally many states, and so waste the least.

use crate::engine::bits::members;

/// Orders halves of this `width` so that each run of `slots` has sets that are alike.
pub fn put_alike_together(halves: &mut [u32], width: u32, slots: usize) {
    let moment = |half: u32, power: u32| -> i32 {
        members(half).map(|column| (2 * column as i32 + 1 - width as i32).pow(power)).sum()
    };
    let runs_in_a_band = halves.len().div_ceil(slots).isqrt().max(1);
    halves.sort_by_key(|&half| moment(half, 2));
    for band in halves.chunks_mut(runs_in_a_band * slots) {
        band.sort_by_key(|&half| moment(half, 1));
    }
}
