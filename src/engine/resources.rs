//! What a worker may use.

use crate::error::{Error, Result};
use crate::simd::Simd;

/// No task's number or count depends on it.
#[derive(Clone, Copy, Debug)]
pub struct Resources {
    pub simd: Simd,
    pub threads: usize,
    pub memory: u64,
}

impl Resources {
    /// What any count holds: code, the plan, and a stack for each thread.
    pub fn base_bytes(self) -> u64 {
        (16 << 20) + self.threads as u64 * (256 << 10)
    }

    /// The bytes left over when a worker has the `least` that it can work in.
    pub fn require(self, least: u64) -> Result<u64> {
        self.require_between(least, least)
    }

    /// The same for a worker that is slower unless it has `enough`.
    pub fn require_between(self, least: u64, enough: u64) -> Result<u64> {
        let Self { memory: budget, threads, .. } = self;
        let needed = self.base_bytes() + least;
        let full_speed = self.base_bytes() + enough;
        budget.checked_sub(needed).ok_or(Error::Memory { budget, needed, full_speed, threads })
    }
}
