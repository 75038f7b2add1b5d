//! A count's own threads.

use std::sync::OnceLock;

use rayon::{ThreadBuilder, ThreadPool, ThreadPoolBuilder};

use crate::engine::cancel::Cancel;
use crate::error::{Error, Result};

pub fn new_pool(threads: usize) -> Result<ThreadPool> {
    ThreadPoolBuilder::new().num_threads(threads).build().map_err(Error::threads)
}

/// Runs `work` on a new pool. Starting 128 threads takes milliseconds, so it begins on the first,
/// and no more start once it is done. If one cannot start, this sets `stop` and fails.
pub fn on_new_pool<R: Send + Sync>(
    threads: usize,
    stop: &Cancel,
    work: impl FnOnce() -> R + Send,
) -> Result<R> {
    let start =
        |thread: ThreadBuilder| std::thread::Builder::new().spawn(|| thread.run()).map(drop);
    on_growing_pool(threads, &start, stop, work)
}

fn on_growing_pool<R: Send + Sync>(
    threads: usize,
    start: &dyn Fn(ThreadBuilder) -> std::io::Result<()>,
    stop: &Cancel,
    work: impl FnOnce() -> R + Send,
) -> Result<R> {
    let mut unstarted = Vec::new();
    let start_the_first = |thread: ThreadBuilder| {
        if thread.index() == 0 {
            return start(thread);
        }
        unstarted.push(thread);
        Ok(())
    };
    let builder = ThreadPoolBuilder::new().num_threads(threads).spawn_handler(start_the_first);
    let pool = builder.build().map_err(Error::threads)?;
    let result = OnceLock::new();
    pool.in_place_scope(|scope| {
        scope.spawn(|_| drop(result.set(work())));
        let mut wanted = unstarted.into_iter().take_while(|_| result.get().is_none());
        wanted.try_for_each(start).inspect_err(|_| stop.cancel()).map_err(Error::threads)
    })?;
    Ok(result.into_inner().expect("the scope waits for the work"))
}

#[cfg(test)]
mod tests {
    use std::sync::Barrier;

    use super::*;

    #[test]
    fn long_work_gets_every_thread() {
        let all = Barrier::new(9);
        let meet = || rayon::broadcast(|_| all.wait()).len();
        assert_eq!(on_new_pool(9, &Cancel::new(), meet).unwrap(), 9);
    }

    #[test]
    fn a_thread_that_cannot_start_stops_the_work_with_an_error() {
        for refused in 0..3 {
            let start = |thread: ThreadBuilder| {
                if thread.index() == refused {
                    return Err(std::io::Error::other("no room"));
                }
                std::thread::spawn(|| thread.run());
                Ok(())
            };
            let stop = Cancel::new();
            let until_stopped = || {
                while !stop.is_cancelled() {
                    std::thread::yield_now();
                }
            };
            let error = on_growing_pool(3, &start, &stop, until_stopped).unwrap_err();
            assert_eq!(error.to_string(), "cannot start the threads (no room): ask for fewer");
        }
    }
}
