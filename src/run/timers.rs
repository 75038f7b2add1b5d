//! Things that happen by the clock while work goes on, each on a thread of its own, so that one
//! that blocks holds up no other.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use crate::engine::cancel::Cancel;
use crate::error::{Error, Result};

/// Calls `act` from another thread after `first`, and again after each pause that it returns.
pub fn alongside<R>(
    first: Duration,
    mut act: impl FnMut() -> Duration + Send,
    work: impl FnOnce() -> Result<R>,
) -> Result<R> {
    std::thread::scope(|threads| {
        let (_until_the_work_ends, finished) = mpsc::channel::<()>();
        let timer = move || {
            let mut pause = if first.is_zero() { act() } else { first };
            while finished.recv_timeout(pause) == Err(RecvTimeoutError::Timeout) {
                pause = act();
            }
        };
        std::thread::Builder::new().spawn_scoped(threads, timer).map_err(Error::threads)?;
        work()
    })
}

/// Cancels `stop` once `limit` has passed.
pub fn with_time_limit<R>(
    limit: Option<Duration>,
    stop: &Cancel,
    work: impl FnOnce() -> Result<R>,
) -> Result<R> {
    let cancel = || {
        stop.cancel();
        Duration::MAX
    };
    match limit {
        Some(limit) => alongside(limit, cancel, work),
        None => work(),
    }
}
