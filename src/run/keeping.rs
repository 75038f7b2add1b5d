//! Keeps a writer's file safe while work goes on.

use std::time::Duration;

use super::timers::alongside;
use crate::checkpoint::Writer;
use crate::engine::cancel::Cancel;
use crate::error::Result;

const SECURE_EVERY: Duration = Duration::from_secs(2);

/// Secures the writer's file during `work`, calling `also` each time, and at the end. If the file
/// cannot be kept, this cancels `stop` and fails.
pub fn keeping<R>(
    writer: &Writer,
    stop: &Cancel,
    mut also: impl FnMut() + Send,
    work: impl FnOnce() -> Result<R>,
) -> Result<R> {
    let mut kept = Ok(());
    let secure = || {
        kept = writer.secure(false).inspect_err(|_| stop.cancel());
        also();
        if kept.is_ok() { SECURE_EVERY } else { Duration::MAX }
    };
    let result = alongside(SECURE_EVERY, secure, work);
    let secured = kept.and_then(|()| writer.secure(true));
    result.and_then(|result| secured.map(|()| result))
}
