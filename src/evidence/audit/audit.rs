//! A request to audit.

use super::selection::{Selection, Size};
use crate::engine::shard::Shard;
use crate::run::run_options::{RunOptions, run_option_setters};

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
    pub(super) plain: bool,
    pub(super) repair: bool,
    pub(super) again: bool,
    pub(crate) options: RunOptions,
}

impl Audit {
    fn new(selection: Selection) -> Self {
        let options = RunOptions::default();
        Self { selection, shard: Shard::WHOLE, plain: false, repair: false, again: false, options }
    }

    /// Every recorded task.
    pub fn all() -> Self {
        Self::new(Selection::All)
    }

    /// `size` recorded tasks chosen by `seed` and spread over contributors, hosts and layers, and any that has
    /// two results.
    pub fn sample(size: usize, seed: u64) -> Self {
        Self::new(Selection::Sample { size: Size::Tasks(size), seed: Some(seed) })
    }

    /// A sample of this share of the recorded tasks: above 0, up to 1.
    pub fn share(share: f64, seed: u64) -> Self {
        Self::new(Selection::Sample { size: Size::Share(share), seed: Some(seed) })
    }

    /// As [`sample`](Self::sample), with a seed that nobody can foresee. If the last such audit of the same
    /// records is unfinished, it goes on with that one's seed. It takes no shard.
    pub fn random_sample(size: usize) -> Self {
        Self::new(Selection::Sample { size: Size::Tasks(size), seed: None })
    }

    /// The same for a share.
    pub fn random_share(share: f64) -> Self {
        Self::new(Selection::Sample { size: Size::Share(share), seed: None })
    }

    /// These tasks, even if an earlier audit has confirmed them.
    pub fn tasks(tasks: impl IntoIterator<Item = u64>) -> Self {
        Self::new(Selection::Tasks(tasks.into_iter().collect()))
    }

    /// Does only share `index` of `shards` of the chosen tasks, from 0. A task's number alone
    /// decides its shard.
    pub fn shard(self, index: u32, shards: u32) -> Self {
        Self { shard: Shard { index, of: shards }, ..self }
    }

    run_option_setters!();

    /// Whether to use plain backtracking, which shares only the plan with the parity engine and is over
    /// a hundred times slower. The bitmask engine's audits always do.
    pub fn plain(self, plain: bool) -> Self {
        Self { plain, ..self }
    }

    /// Whether to do the chosen tasks even if an earlier audit has confirmed them.
    pub fn again(self, again: bool) -> Self {
        Self { again, ..self }
    }

    /// Whether to count each contradicted task once more, and to record that if it agrees with the
    /// audit. No file is edited: each folder with a wrong record or audit gets a new record that makes it void.
    pub fn repair(self, repair: bool) -> Self {
        Self { repair, ..self }
    }
}
