//! A request to audit, and what an audit finds.

use std::time::Duration;

use super::callback::Callback;
use super::progress::Progress;
use super::selection::Selection;
use crate::engine::cancel::Cancel;
use crate::engine::shard::Shard;
use crate::simd::Simd;

/// Does recorded tasks again, by a method that repeats none of the count's steps. It records what
/// it finds in the checkpoint's first folder, so that it can be resumed and spread as a count can.
///
/// ```
/// use queens::{Audit, Checkpoint, Count};
///
/// let folder = tempfile::tempdir().unwrap();
/// Count::new(12).checkpoint(folder.path()).run()?;
/// let report = Audit::sample(3, 7).run(&Checkpoint::open(&[folder.path()])?)?;
/// assert_eq!((report.tasks.len(), report.differences.len()), (3, 0));
/// assert_eq!(Checkpoint::open(&[folder.path()])?.status()?.tasks_audited, 3);
/// # Ok::<(), queens::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Audit {
    pub(super) selection: Selection,
    pub(super) shard: Shard,
    pub(super) threads: Option<usize>,
    pub(super) simd: Option<Simd>,
    pub(super) memory: Option<u64>,
    pub(super) time_limit: Option<Duration>,
    pub(super) plain: bool,
    pub(super) repair: bool,
    pub(super) cancel: Cancel,
    pub(super) on_progress: Callback<Progress>,
    pub(super) on_warning: Callback<str>,
}

/// What an audit found.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct AuditReport {
    /// The chosen tasks that have been done again, in order.
    pub tasks: Vec<u64>,
    /// How many of them an earlier audit had confirmed, so that this one passed over them.
    pub confirmed_before: usize,
    /// How many tasks were chosen.
    pub tasks_total: usize,
    /// The records that they contradict.
    pub differences: Vec<Difference>,
    /// False if the audit was cancelled first, or met its time limit.
    pub finished: bool,
}

/// A record that an audit contradicts, in its count or else in its balance.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Difference {
    /// The task's number.
    pub task: u64,
    /// The count in the record.
    pub recorded: u128,
    /// The count by the independent method.
    pub recounted: u128,
    /// The record's file and line.
    pub source: String,
    /// The host that wrote the record.
    pub host: String,
    /// Whether [`Audit::repair`] has replaced it.
    pub replaced: bool,
}

impl Audit {
    fn new(selection: Selection) -> Self {
        Self {
            selection,
            shard: Shard::WHOLE,
            threads: None,
            simd: None,
            memory: None,
            time_limit: None,
            plain: false,
            repair: false,
            cancel: Cancel::new(),
            on_progress: Callback::default(),
            on_warning: Callback::default(),
        }
    }

    /// Every recorded task.
    pub fn all() -> Self {
        Self::sample(usize::MAX, 0)
    }

    /// `size` recorded tasks chosen by `seed` and spread over hosts and layers, and any that has
    /// two results.
    pub fn sample(size: usize, seed: u64) -> Self {
        Self::new(Selection::Sample { size, seed })
    }

    /// A sample of this share of the recorded tasks: above 0, up to 1.
    pub fn share(share: f64, seed: u64) -> Self {
        Self::new(Selection::Share { share, seed })
    }

    /// These tasks, even if an earlier audit has confirmed them.
    pub fn tasks(tasks: impl IntoIterator<Item = u64>) -> Self {
        Self::new(Selection::Tasks(tasks.into_iter().collect()))
    }

    /// Does only share `index` of `shards` of the chosen tasks, from 0.
    pub fn shard(self, index: u32, shards: u32) -> Self {
        Self { shard: Shard { index, of: shards }, ..self }
    }

    /// As [`Count::threads`](crate::Count::threads).
    pub fn threads(self, threads: usize) -> Self {
        Self { threads: Some(threads), ..self }
    }

    /// As [`Count::simd`](crate::Count::simd).
    pub fn simd(self, simd: Simd) -> Self {
        Self { simd: Some(simd), ..self }
    }

    /// As [`Count::memory`](crate::Count::memory).
    pub fn memory(self, bytes: u64) -> Self {
        Self { memory: Some(bytes), ..self }
    }

    /// As [`Count::time_limit`](crate::Count::time_limit).
    pub fn time_limit(self, limit: Duration) -> Self {
        Self { time_limit: Some(limit), ..self }
    }

    /// Whether to use plain backtracking, which shares no kernel with the parity engine and is over
    /// a hundred times slower. The bitmask engine's audits always do.
    pub fn plain(self, plain: bool) -> Self {
        Self { plain, ..self }
    }

    /// Whether to count each contradicted task once more, and to replace its record if that agrees
    /// with the audit. No file is edited: a new record makes the wrong one void.
    pub fn repair(self, repair: bool) -> Self {
        Self { repair, ..self }
    }

    /// As [`Count::cancel_with`](crate::Count::cancel_with).
    pub fn cancel_with(self, cancel: &Cancel) -> Self {
        Self { cancel: cancel.clone(), ..self }
    }

    /// As [`Count::on_progress`](crate::Count::on_progress).
    pub fn on_progress(self, callback: impl Fn(&Progress) + Send + Sync + 'static) -> Self {
        Self { on_progress: Callback::new(callback), ..self }
    }

    /// Is told if what the audit finds cannot be recorded, or had to be saved again.
    pub fn on_warning(self, callback: impl Fn(&str) + Send + Sync + 'static) -> Self {
        Self { on_warning: Callback::new(callback), ..self }
    }
}
