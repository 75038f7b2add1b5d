//! What a caller may say about any long piece of work.

use std::sync::Arc;
use std::time::Duration;

use rayon::ThreadPool;

use super::callback::Callback;
use super::limits::{self, check_threads};
use super::pool::on_new_pool;
use super::progress::Progress;
use crate::engine::cancel::Cancel;
use crate::engine::resources::Resources;
use crate::error::{Error, Result};
use crate::simd::Simd;

/// What the work may use, when it must stop, and whom it tells. `None` takes the default.
#[derive(Clone, Debug, Default)]
pub struct RunOptions {
    pub simd: Option<Simd>,
    pub threads: Option<usize>,
    pub pool: Option<Arc<ThreadPool>>,
    pub memory: Option<u64>,
    pub time_limit: Option<Duration>,
    pub cancel: Cancel,
    pub on_progress: Callback<Progress>,
    pub on_warning: Callback<str>,
}

impl RunOptions {
    /// The defaults, until `cancel` is cancelled.
    pub fn until(cancel: &Cancel) -> Self {
        Self { cancel: cancel.clone(), ..Self::default() }
    }

    /// Fills in the defaults, and refuses what the process is not allowed.
    pub fn resources(&self) -> Result<Resources> {
        limits::resources(self.simd, self.pool_size()?, self.memory)
    }

    fn pool_size(&self) -> Result<usize> {
        match (&self.pool, self.threads) {
            (Some(_), Some(_)) => Err(Error::Invalid("give threads or a pool, not both".into())),
            (Some(pool), None) => Ok(pool.current_num_threads()),
            (None, threads) => check_threads(threads),
        }
    }

    /// Runs `work` on the caller's pool, or on a new one of `threads`. It must end soon after `stop`
    /// is cancelled.
    pub fn on_pool<R: Send + Sync>(
        &self,
        threads: usize,
        stop: &Cancel,
        work: impl FnOnce() -> Result<R> + Send,
    ) -> Result<R> {
        match &self.pool {
            Some(pool) => pool.install(work),
            None => on_new_pool(threads, stop, work)?,
        }
    }

    /// The same on all the threads that it may use. `work` is given its signal to stop.
    pub fn spread<R: Send + Sync>(
        &self,
        work: impl FnOnce(&Cancel) -> Result<R> + Send,
    ) -> Result<R> {
        let stop = self.cancel.child();
        self.on_pool(self.pool_size()?, &stop, || work(&stop))
    }
}

/// The builder's methods for a request that has a field `options`.
macro_rules! run_option_setters {
    () => {
        /// By default [`Simd::best`](crate::Simd::best). One that this CPU lacks is refused.
        pub fn simd(mut self, simd: $crate::Simd) -> Self {
            self.options.simd = Some(simd);
            self
        }

        /// Runs on a pool of its own with 1 to 4096 threads: by default `RAYON_NUM_THREADS`, or else
        /// the usable CPUs.
        pub fn threads(mut self, threads: usize) -> Self {
            self.options.threads = Some(threads);
            self
        }

        /// The most bytes that the work may hold: by default, half of what is free.
        pub fn memory(mut self, bytes: u64) -> Self {
            self.options.memory = Some(bytes);
            self
        }

        /// Stops cleanly after this long.
        pub fn time_limit(mut self, limit: std::time::Duration) -> Self {
            self.options.time_limit = Some(limit);
            self
        }

        /// Stops cleanly, within a second or two, once `cancel` is cancelled.
        pub fn cancel_with(mut self, cancel: &$crate::Cancel) -> Self {
            self.options.cancel = cancel.clone();
            self
        }

        /// Is called from another thread: at the start, about ten times a second, and at the end. The
        /// work never waits for it, except for up to a second at the end. If it panics, the work stops
        /// and passes the panic on.
        pub fn on_progress(
            mut self,
            callback: impl Fn(&$crate::Progress) + Send + Sync + 'static,
        ) -> Self {
            self.options.on_progress = $crate::run::callback::Callback::new(callback);
            self
        }

        /// Is told of each line or file of the checkpoint that is passed over or cannot be saved,
        /// and of another process that is counting the same tasks. A long audit tells it of each difference at once.
        pub fn on_warning(mut self, callback: impl Fn(&str) + Send + Sync + 'static) -> Self {
            self.options.on_warning = $crate::run::callback::Callback::new(callback);
            self
        }
    };
}

pub(crate) use run_option_setters;
