//! A request to count.

use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::sync::Arc;

use rayon::ThreadPool;

use crate::board::board::Board;
use crate::engine::Engine;
use crate::engine::approach::Approach;
use crate::engine::folding::Turn;
use crate::engine::resources::Resources;
use crate::engine::shard::Shard;
use crate::error::Result;
use crate::run::callback::Callback;
use crate::run::run_options::{RunOptions, run_option_setters};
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
///
/// let cancel = queens::Cancel::new();
/// let count = Count::new(26).cancel_with(&cancel);
/// assert_eq!(count.on_progress(move |_| cancel.cancel()).run()?.count(), None);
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
    pub(crate) options: RunOptions,
    pub(super) on_note: Callback<str>,
}

impl Count {
    /// Counts the solutions on a board of `n`, from 0 to [`MAX_N`](crate::MAX_N).
    pub fn new(n: u32) -> Self {
        Self { n, ..Self::default() }
    }

    /// Counts the solutions of any board. Unless an engine is named, it takes the one that is the faster
    /// on that board.
    pub fn of(board: &Board) -> Self {
        Self { board: (!board.is_ordinary()).then(|| board.clone()), ..Self::new(board.n()) }
    }

    run_option_setters!();

    /// By default parity, unless an option, the board or the checkpoint belongs to another engine.
    pub fn engine(self, engine: Engine) -> Self {
        Self { engine: Some(engine), ..self }
    }

    /// The numbering of the tasks: `stars-1`, `tori-1`, `colours-1`, `rows-1` or `board-1`. It may also be given in full,
    /// as a checkpoint names it, and then stands for the engine's options and the board.
    ///
    /// By default it is the checkpoint's, or else the fastest.
    pub fn scheme(self, name: impl Into<String>) -> Self {
        Self { scheme: Some(name.into()), ..self }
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
    /// let outcome = queens::Count::new(7).tasks([1..=1]).run()?;
    /// assert_eq!((outcome.count(), outcome.partial_count), (None, 8));
    /// # Ok::<(), queens::Error>(())
    /// ```
    pub fn tasks(self, tasks: impl IntoIterator<Item = RangeInclusive<u64>>) -> Self {
        Self { tasks: Some(TaskSet::new(tasks)), ..self }
    }

    /// Is given advice that is no sign of a fault, such as that its checkpoint has a slower scheme.
    pub fn on_note(self, callback: impl Fn(&str) + Send + Sync + 'static) -> Self {
        Self { on_note: Callback::new(callback), ..self }
    }

    pub(crate) fn options(self, options: &RunOptions) -> Self {
        Self { options: options.clone(), ..self }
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
