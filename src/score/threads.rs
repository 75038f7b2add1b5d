//! Threads that each do their own work, side by side.

use std::sync::OnceLock;
use std::time::Instant;

use crate::engine::cancel::Cancel;
use crate::error::{Error, Result};
use crate::run::limits::check_threads;

/// Starts all the threads, and then gives each its number, their common start, and a handle that
/// any failure cancels.
pub fn on_each_thread<R: Send>(
    threads: usize,
    cancel: &Cancel,
    work: impl Fn(usize, Instant, &Cancel) -> Result<R> + Sync,
) -> Result<Vec<R>> {
    let threads = check_threads(Some(threads))?;
    let stop = &cancel.child();
    let start = &OnceLock::new();
    std::thread::scope(|scope| {
        let work = &work;
        let spawn = |number: usize| {
            let work = move || work(number, *start.wait(), stop).inspect_err(|_| stop.cancel());
            std::thread::Builder::new().spawn_scoped(scope, work)
        };
        let started = (0..threads)
            .map(spawn)
            .collect::<std::io::Result<Vec<_>>>()
            .inspect_err(|_| stop.cancel());
        start.get_or_init(Instant::now);
        let join = |thread: std::thread::ScopedJoinHandle<_>| {
            thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        };
        let mut results: Vec<Result<R>> =
            started.map_err(Error::threads)?.into_iter().map(join).collect();
        // The cause comes before the stops that it led to.
        results.sort_by_key(|result| matches!(result, Err(Error::Stopped)));
        results.into_iter().collect()
    })
}
