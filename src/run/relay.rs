//! Passes progress to a caller's callback, on a thread that nothing waits for.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::Mutex;
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::time::{Duration, Instant};

use super::callback::Callback;
use super::pauses::Pauses;
use super::progress::Progress;
use super::runner::lock;
use crate::engine::cancel::Cancel;
use crate::error::{Error, Result};

/// How long the end of a count waits for a callback that is still busy.
const PATIENCE: Duration = Duration::from_secs(1);

/// How the callback's thread ended.
type End = Mutex<Receiver<std::thread::Result<()>>>;

pub struct Relay {
    /// `None` if there is no callback.
    thread: Option<(SyncSender<Progress>, End)>,
    pauses: Mutex<Pauses>,
}

impl Relay {
    /// If the callback panics, this cancels `stop`.
    pub fn start(callback: &Callback<Progress>, stop: &Cancel) -> Result<Self> {
        if !callback.is_set() {
            return Ok(Self { thread: None, pauses: Mutex::default() });
        }
        let (sender, reports) = mpsc::sync_channel(1);
        let (ended, end) = mpsc::channel();
        let callback = callback.clone();
        let stop = stop.clone();
        let relay = move || {
            let calls = AssertUnwindSafe(move || {
                reports.iter().for_each(|progress| callback.call(&progress))
            });
            drop(ended.send(catch_unwind(calls).inspect_err(|_| stop.cancel())));
        };
        std::thread::Builder::new().spawn(relay).map_err(Error::threads)?;
        Ok(Self { thread: Some((sender, Mutex::new(end))), pauses: Mutex::default() })
    }

    /// A report that the callback has no time for is dropped.
    pub fn send(&self, progress: Progress) {
        if let Some((sender, _)) = &self.thread {
            let paused = lock(&self.pauses).tick(progress.elapsed);
            let _ = sender.try_send(Progress { paused, ..progress });
        }
    }

    /// Delivers the `last` report, and passes on a panic of the callback.
    pub fn finish(self, last: Option<Progress>) {
        let Some((sender, end)) = self.thread else {
            return;
        };
        let start = Instant::now();
        let is_full =
            |progress| matches!(sender.try_send(progress), Err(mpsc::TrySendError::Full(_)));
        while last.is_some_and(is_full) && start.elapsed() < PATIENCE {
            std::thread::sleep(Duration::from_micros(50));
        }
        drop(sender);
        if let Ok(Err(panic)) = lock(&end).recv_timeout(PATIENCE.saturating_sub(start.elapsed())) {
            resume_unwind(panic);
        }
    }
}
