//! A request to count.

use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use rayon::ThreadPool;

use crate::board::board::Board;
use crate::engine::Engine;
use crate::engine::cancel::Cancel;
use crate::engine::resources::Resources;
use crate::engine::shard::Shard;
use crate::engine::symmetric::Turn;
use crate::error::Result;
use crate::run::callback::Callback;
use crate::run::progress::Progress;
use crate::run::run_options::RunOptions;
use crate::run::workers::Approach;
use crate::simd::Simd;
use crate::task_set::TaskSet;

/// A count of one board, and how to run it. Counts share no state, so any number may run at once.
///
/// ```
/// use queens::{Count, Engine, Simd};
///
/// let outcome = Count::new(10)
///     .engine(Engine::Bitmask)
///     .simd(Simd::None)
///     .threads(2)
///     .memory(64 << 20)
///     .on_progress(|progress| eprintln!("{:.0}%", 100.0 * progress.share))
///     .run()?;
/// assert_eq!(outcome.count(), Some(724));
/// # Ok::<(), queens::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Count {
    pub(crate) n: u32,
    /// Unless it is the ordinary one.
    pub(super) board: Option<Board>,
    /// If it is of only the solutions that this turn leaves unchanged.
    pub(crate) turn: Option<Turn>,
    /// The sequence and the index that it is for, if any.
    pub(crate) term: Option<(&'static str, u32)>,
    pub(super) engine: Option<Engine>,
    pub(super) scheme: Option<String>,
    pub(super) split_depth: Option<u32>,
    pub(super) mirror: Option<bool>,
    pub(super) dark_rows: Option<u32>,
    pub(super) distinct: bool,
    pub(super) checkpoint: Option<PathBuf>,
    pub(super) shard: Option<Shard>,
    pub(super) tasks: Option<TaskSet>,
    pub(crate) approach: Approach,
    pub(super) options: RunOptions,
    pub(super) on_note: Callback<str>,
}

impl Count {
    /// Counts the solutions on a board of `n`, from 0 to [`MAX_N`](crate::MAX_N).
    pub fn new(n: u32) -> Self {
        Self { n, ..Self::default() }
    }

    /// Counts the solutions of any board. Unless it is an ordinary one, that takes the bitmask engine,
    /// which picks its own search and split.
    pub fn of(board: &Board) -> Self {
        Self { board: (!board.is_ordinary()).then(|| board.clone()), ..Self::new(board.n()) }
    }

    /// By default parity, unless an option or the checkpoint belongs to another engine.
    pub fn engine(self, engine: Engine) -> Self {
        Self { engine: Some(engine), ..self }
    }

    /// The numbering of the tasks: `stars-1`, `tori-1`, `rows-1` or `board-1`. It may also be given in full,
    /// as a checkpoint names it, and then stands for the engine's options and the board.
    ///
    /// By default it is the checkpoint's. A new count takes `stars-1`, except that a shard takes `tori-1`, and
    /// so does a board under 19 with a checkpoint or chosen tasks.
    pub fn scheme(self, name: impl Into<String>) -> Self {
        Self { scheme: Some(name.into()), ..self }
    }

    /// By default [`Simd::best`]. One that this CPU lacks is refused.
    pub fn simd(mut self, simd: Simd) -> Self {
        self.options.simd = Some(simd);
        self
    }

    /// Runs on a pool of its own with 1 to 4096 threads: by default `RAYON_NUM_THREADS`, or else
    /// the usable CPUs.
    pub fn threads(mut self, threads: usize) -> Self {
        self.options.threads = Some(threads);
        self
    }

    /// Runs on the caller's pool instead of its own.
    ///
    /// ```
    /// let pool = rayon::ThreadPoolBuilder::new().num_threads(3).build().unwrap();
    /// let outcome = queens::Count::new(8).pool(pool.into()).run()?;
    /// assert_eq!((outcome.count(), outcome.threads), (Some(92), 3));
    /// # Ok::<(), queens::Error>(())
    /// ```
    pub fn pool(mut self, pool: Arc<ThreadPool>) -> Self {
        self.options.pool = Some(pool);
        self
    }

    /// The most bytes that the count may hold: by default, half of what is free.
    pub fn memory(mut self, bytes: u64) -> Self {
        self.options.memory = Some(bytes);
        self
    }

    /// The rows that the bitmask engine places before it splits, 1 to 6.
    pub fn split_depth(self, rows: u32) -> Self {
        Self { split_depth: Some(rows), ..self }
    }

    /// Whether the bitmask engine searches only one of each mirror pair, as it does by default.
    pub fn mirror(self, mirror: bool) -> Self {
        Self { mirror: Some(mirror), ..self }
    }

    /// Counts only the solutions whose dark queens stand in exactly these rows: bit r for row r.
    pub fn dark_rows(self, rows: u32) -> Self {
        Self { dark_rows: Some(rows), ..self }
    }

    /// Whether solutions that differ by a rotation or a mirror count once.
    ///
    /// ```
    /// assert_eq!(queens::Count::new(8).distinct(true).run()?.count(), Some(12));
    /// # Ok::<(), queens::Error>(())
    /// ```
    pub fn distinct(self, distinct: bool) -> Self {
        Self { distinct, ..self }
    }

    /// Records finished tasks in this folder, and skips those already there.
    pub fn checkpoint(self, folder: impl Into<PathBuf>) -> Self {
        Self { checkpoint: Some(folder.into()), ..self }
    }

    /// Does only share `index` of `shards`, from 0. It needs a checkpoint, and gives no count:
    /// [`Checkpoint::total`](crate::Checkpoint::total) adds up the shards.
    pub fn shard(self, index: u32, shards: u32) -> Self {
        Self { shard: Some(Shard { index, of: shards }), ..self }
    }

    /// Does only these tasks. As with a shard, there is no count.
    ///
    /// ```
    /// let outcome = queens::Count::new(8).tasks([1..=1]).run()?;
    /// assert_eq!((outcome.count(), outcome.partial_count), (None, 68));
    /// # Ok::<(), queens::Error>(())
    /// ```
    pub fn tasks(self, tasks: impl IntoIterator<Item = RangeInclusive<u64>>) -> Self {
        Self { tasks: Some(TaskSet::new(tasks)), ..self }
    }

    /// Stops cleanly after this long.
    pub fn time_limit(mut self, limit: Duration) -> Self {
        self.options.time_limit = Some(limit);
        self
    }

    /// Stops cleanly, within a second or two, once `cancel` is cancelled.
    ///
    /// ```
    /// let cancel = queens::Cancel::new();
    /// let count = queens::Count::new(26).cancel_with(&cancel);
    /// let outcome = count.on_progress(move |_| cancel.cancel()).run()?;
    /// assert_eq!(outcome.count(), None);
    /// # Ok::<(), queens::Error>(())
    /// ```
    pub fn cancel_with(mut self, cancel: &Cancel) -> Self {
        self.options.cancel = cancel.clone();
        self
    }

    /// Is called from another thread: at the start, about ten times a second, and at the end. The
    /// count never waits for it, except for up to a second at the end. If it panics, the count stops
    /// and passes the panic on.
    pub fn on_progress(mut self, callback: impl Fn(&Progress) + Send + Sync + 'static) -> Self {
        self.options.on_progress = Callback::new(callback);
        self
    }

    /// Is told of each line or file of the checkpoint that is passed over or had to be saved again,
    /// and of another process that is counting the same tasks.
    pub fn on_warning(mut self, callback: impl Fn(&str) + Send + Sync + 'static) -> Self {
        self.options.on_warning = Callback::new(callback);
        self
    }

    /// Is given advice on the request itself, which is no sign of a fault.
    #[doc(hidden)]
    pub fn on_note(self, callback: impl Fn(&str) + Send + Sync + 'static) -> Self {
        Self { on_note: Callback::new(callback), ..self }
    }

    pub(crate) fn options(self, options: &RunOptions) -> Self {
        Self { options: options.clone(), ..self }
    }

    pub(crate) fn approach(self, approach: Approach) -> Self {
        Self { approach, ..self }
    }

    /// Whether it is for only some of the tasks.
    pub(super) fn is_partial(&self) -> bool {
        self.shard.is_some() || self.tasks.is_some()
    }

    pub(super) fn resources(&self, engine: Engine) -> Result<Resources> {
        let resources = self.options.resources()?;
        Ok(if engine.is_fast() { resources } else { Resources { simd: Simd::None, ..resources } })
    }
}
