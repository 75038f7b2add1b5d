//! A checkpoint as its readers see it: the total, and what is still missing.

use std::collections::BTreeSet;
use std::path::Path;

use super::pool::{check_threads, new_pool};
use super::shard::{Deal, Shard};
use crate::board::symmetry::Symmetries;
use crate::checkpoint::{Ledger, Subject};
use crate::engine::Engine;
use crate::engine::symmetric::symmetries;
use crate::engine::watch::Cancel;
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
    pub(super) ledger: Ledger,
    pub(super) subject: Subject,
}

impl std::fmt::Debug for Checkpoint {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "Checkpoint({})", self.subject.scheme)
    }
}

impl Checkpoint {
    /// Reads every `*.jsonl` file in the folders. They must all be of one count.
    pub fn open(folders: &[impl AsRef<Path>]) -> Result<Self> {
        let mut ledger = Ledger::read(folders)?;
        let Some(subject) = ledger.subject.take() else {
            let names: Vec<_> =
                folders.iter().map(|folder| folder.as_ref().to_string_lossy()).collect();
            let warnings: String =
                ledger.warnings.iter().map(|warning| format!("\n  {warning}")).collect();
            return Err(Error::Checkpoint(format!(
                "no checkpoint in {}: name the folder that a count was given{warnings}",
                names.join(", ")
            )));
        };
        for run in &ledger.runs {
            Shard { index: run.header.shard, of: run.header.shards }.check()?;
        }
        Ok(Self { ledger, subject })
    }

    /// The size of the board.
    pub fn n(&self) -> u32 {
        self.subject.scheme.n()
    }

    /// The engine that counted.
    pub fn engine(&self) -> Engine {
        self.subject.scheme.engine()
    }

    /// The lines and files that were passed over, each with its place.
    pub fn warnings(&self) -> &[String] {
        &self.ledger.warnings
    }

    /// The number of shards that the latest run was one of.
    pub fn shards(&self) -> u32 {
        let latest = self.ledger.runs.iter().max_by_key(|run| &run.header.started);
        latest.map_or(1, |run| run.header.shards)
    }

    /// Q(N), or `None` while a task is missing.
    pub fn total(&self) -> Result<Option<u128>> {
        let entries = self.ledger.settled()?;
        (entries.len() as u64 == self.subject.plan.tasks())
            .then(|| Ledger::sum(entries))
            .transpose()
    }

    /// The total with the symmetric counts, which are searched for now, on every usable CPU.
    pub fn symmetries(&self, cancel: &Cancel) -> Result<Option<Symmetries>> {
        let pool = new_pool(check_threads(None)?)?;
        self.total()?.map(|total| pool.install(|| symmetries(self.n(), total, cancel))).transpose()
    }

    /// Which of `shards` shards have a task missing, in order.
    pub fn missing_shards(&self, shards: u32) -> Result<Vec<u32>> {
        Shard { index: 0, of: shards }.check()?;
        let deal = Deal::new(&*self.subject.plan, shards);
        let mut recorded = self.ledger.settled()?.iter().map(|entry| entry.task).peekable();
        let mut missing = BTreeSet::new();
        for task in
            (0..self.subject.plan.tasks()).filter(|task| recorded.next_if_eq(task).is_none())
        {
            if missing.insert(deal.shard_of(task)) && missing.len() == shards as usize {
                break;
            }
        }
        Ok(missing.into_iter().collect())
    }
}
