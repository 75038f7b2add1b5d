//! Fits a request's threads and memory to what the process is allowed.

use bytesize::ByteSize;

use crate::engine::resources::Resources;
use crate::error::{Error, Result};
use crate::machine::{self, MAX_THREADS};
use crate::simd::Simd;

/// The address space of a thread: its stack, and its guard and signal pages.
const THREAD_BYTES: u64 = (2 << 20) + (128 << 10);

/// The threads beside the pool: for the time limit, progress, its callback and syncing.
const OTHER_THREADS: u64 = 4;

/// By default `RAYON_NUM_THREADS`, or else the usable CPUs as far as the address space allows.
pub fn check_threads(threads: Option<usize>) -> Result<usize> {
    let from_rayon =
        || std::env::var("RAYON_NUM_THREADS").ok()?.parse().ok().filter(|&threads| threads > 0);
    let fitting = machine::address_space_left()
        .map_or(u64::MAX, |left| (left / THREAD_BYTES).saturating_sub(OTHER_THREADS + 1));
    let by_default =
        || machine::usable_cpus().min(usize::try_from(fitting / 4).unwrap_or(usize::MAX)).max(1);
    match threads.or_else(from_rayon).unwrap_or_else(by_default) {
        threads @ 1..=MAX_THREADS if threads as u64 <= fitting => Ok(threads),
        threads @ 1..=MAX_THREADS => Err(Error::Invalid(format!(
            "the limit on address space (`ulimit -v` or `-d`) leaves room for {fitting} threads, not {threads}: ask for fewer, or raise it"
        ))),
        threads => Err(Error::Invalid(format!(
            "{threads} threads are out of range: use 1 to {MAX_THREADS}"
        ))),
    }
}

/// The memory is the budget that was asked for, or the default, as far as the address space allows.
pub fn resources(simd: Option<Simd>, threads: usize, memory: Option<u64>) -> Result<Resources> {
    let simd = simd.map_or_else(|| Ok(Simd::best()), Simd::require)?;
    let resources =
        Resources { simd, threads, memory: memory.unwrap_or_else(machine::default_memory) };
    Ok(Resources { memory: resources.memory.min(ceiling(resources)), ..resources })
}

/// A buffer that grows may reserve twice the address space that it uses.
fn ceiling(resources: Resources) -> u64 {
    let stacks = (resources.threads as u64 + OTHER_THREADS) * THREAD_BYTES;
    machine::address_space_left()
        .map_or(u64::MAX, |left| resources.base_bytes() + left.saturating_sub(stacks) / 2)
}

/// Blames the address space for a refusal that no budget would cure.
pub fn explain(error: Error, resources: Resources) -> Error {
    match error {
        Error::Memory { needed, threads, .. } if needed > ceiling(resources) => {
            Error::Invalid(format!(
                "the limit on address space (`ulimit -v` or `-d`) is too low for this count on {threads} thread(s): raise it by {}",
                ByteSize((2 * (needed - ceiling(resources))).next_multiple_of(1 << 20) + (2 << 20))
            ))
        }
        error => error,
    }
}
