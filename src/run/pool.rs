//! A count's own threads.

use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::error::{Error, Result};
use crate::machine::{self, MAX_THREADS};

pub fn check_threads(threads: Option<usize>) -> Result<usize> {
    match threads.unwrap_or_else(machine::usable_cpus) {
        threads @ 1..=MAX_THREADS => Ok(threads),
        threads => Err(Error::Invalid(format!(
            "{threads} threads are out of range: use 1 to {MAX_THREADS}"
        ))),
    }
}

pub fn new_pool(threads: usize) -> Result<ThreadPool> {
    ThreadPoolBuilder::new()
        .num_threads(threads)
        .build()
        .map_err(|error| Error::Threads(error.to_string()))
}
