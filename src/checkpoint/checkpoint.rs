//! A checkpoint as its readers see it.

use std::path::{Path, PathBuf};

use super::ledger::Ledger;
use super::loading::Loading;
use super::subject::Subject;
use crate::engine::Engine;
use crate::engine::cancel::Cancel;
use crate::error::{Error, Result};

/// The tasks that some checkpoint folders record.
///
/// ```
/// use queens::{Checkpoint, Count};
///
/// let folder = tempfile::tempdir().unwrap();
/// Count::new(12).checkpoint(folder.path()).shard(0, 2).run()?;
/// let checkpoint = Checkpoint::open(&[folder.path()])?;
/// assert_eq!((checkpoint.total()?, checkpoint.missing_shards(2)?), (None, vec![1]));
///
/// Count::new(12).checkpoint(folder.path()).shard(1, 2).run()?;
/// assert_eq!(Checkpoint::open(&[folder.path()])?.total()?, Some(14200));
/// # Ok::<(), queens::Error>(())
/// ```
pub struct Checkpoint {
    pub(crate) ledger: Ledger,
    pub(crate) subject: Subject,
    /// As they were named.
    pub(crate) paths: Vec<PathBuf>,
}

impl std::fmt::Debug for Checkpoint {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "Checkpoint({:?})", self.paths)
    }
}

impl Checkpoint {
    /// Reads the `*.jsonl` and `*.audit` files in the folders, and any file that is named itself.
    /// They must all be of one count.
    pub fn open(folders: &[impl AsRef<Path>]) -> Result<Self> {
        Self::open_unless_cancelled(folders, &Cancel::new())
    }

    /// The same, but it gives up with [`Error::Stopped`] soon after `cancel` is cancelled.
    pub fn open_unless_cancelled(folders: &[impl AsRef<Path>], cancel: &Cancel) -> Result<Self> {
        let Loading { ledger, subject, .. } = Loading::read(folders, cancel)?;
        let paths: Vec<PathBuf> = folders.iter().map(|folder| folder.as_ref().into()).collect();
        let Some(subject) = subject else {
            let warnings: String =
                ledger.warnings.iter().map(|warning| format!("\n  {warning}")).collect();
            return Err(Error::Checkpoint(format!(
                "no checkpoint in {}: name the folder that a count was given{warnings}",
                list(&paths, ", ")
            )));
        };
        Ok(Self { ledger, subject, paths })
    }

    /// The size of the board.
    pub fn n(&self) -> u32 {
        self.subject.scheme.n()
    }

    /// Whether it is of queens on an empty flat board, so that its total is Q(N).
    pub fn is_ordinary(&self) -> bool {
        self.subject.scheme.is_ordinary()
    }

    /// The engine that counted.
    pub fn engine(&self) -> Engine {
        self.subject.scheme.engine()
    }

    /// The lines and files that were passed over, each with its place.
    pub fn warnings(&self) -> &[String] {
        &self.ledger.warnings
    }

    /// The number of shards that the latest count was one of.
    pub fn shards(&self) -> u32 {
        let headers = self.ledger.counters().map(|process| &process.header);
        let headers = headers.filter(|header| header.chosen_tasks.is_none());
        let latest = headers.max_by_key(|header| (&header.started, &header.writer));
        latest.map_or(1, |header| header.shards)
    }

    /// Whether the latest count was one of several shards, and not a whole count or a part of a split.
    #[cfg(feature = "cli")]
    pub(crate) fn was_last_sharded(&self) -> bool {
        let latest = self.ledger.counters().max_by_key(|process| &process.header.started);
        latest.is_some_and(|process| process.header.shards > 1)
    }

    /// Its folders, as a command would name them.
    pub(crate) fn place(&self) -> String {
        list(&self.paths, " ")
    }
}

fn list(paths: &[PathBuf], separator: &str) -> String {
    paths.iter().map(|path| path.to_string_lossy()).collect::<Vec<_>>().join(separator)
}
