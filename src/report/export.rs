//! A report's page, and a copy of its checkpoint that names no host.

use std::fs;
use std::path::Path;

use super::report::Report;
use crate::checkpoint::{Checkpoint, Copier, Entry};
use crate::engine::cancel::Cancel;
use crate::error::{Error, Result};
use crate::evidence::TaskState;

impl Checkpoint {
    /// Writes a copy of the checkpoint with numbered hosts into a new or empty `folder`, and the page of its
    /// report as `report.md`. It returns that report, which has the same total, digest and verdict as this one's.
    ///
    /// ```
    /// use queens::{Cancel, Checkpoint, Count};
    ///
    /// let [private, public] = [(); 2].map(|()| tempfile::tempdir().unwrap());
    /// Count::new(12).checkpoint(private.path()).run()?;
    /// let report = Checkpoint::open(&[&private])?.export(&public, &Cancel::new())?;
    /// assert_eq!((report.count, report.hosts[0].host.as_str()), (Some(14200), "host 1"));
    /// # Ok::<(), queens::Error>(())
    /// ```
    pub fn export(&self, folder: impl AsRef<Path>, cancel: &Cancel) -> Result<Report> {
        self.export_with_progress(folder.as_ref(), cancel, &|_| {})
    }

    pub(crate) fn export_with_progress(
        &self,
        folder: &Path,
        cancel: &Cancel,
        on_progress: &(dyn Fn(f64) + Sync),
    ) -> Result<Report> {
        if fs::read_dir(folder).is_ok_and(|mut entries| entries.next().is_some()) {
            let advice = format!("{} is not empty: export into a new folder", folder.display());
            return Err(Error::Invalid(advice));
        }
        let weighing = self.weigh();
        weighing.check_records()?;
        // A copy without such a file would have the total that this one is denied.
        if let Some(unread) = weighing.describe_unread_audits() {
            return Err(Error::Checkpoint(unread));
        }
        let ledger = self.ledger.with_numbered_hosts();
        let header = |line: &Entry| ledger.header(line).clone();
        // In one folder, a repair could reach lines that it did not reach in several. So a disputed task keeps
        // only its standing lines, and no repair.
        let is_settled = |line: &Entry| {
            weighing.task(line.task).is_some_and(|it| it.state() != TaskState::Disputed)
        };
        let keeps_repair = |record: &Entry| {
            is_settled(record)
                && weighing.task(record.task).is_some_and(|it| record.agrees_with(it.counted()))
        };
        let mut records = Copier::for_records(folder);
        for (lines, copier) in
            [(&weighing.audits, &mut Copier::for_audits(folder)), (&weighing.records, &mut records)]
        {
            let void = lines.void.iter().filter(|line| is_settled(line));
            let lines = Vec::from_iter(lines.standing.iter().chain(void).copied());
            copier.copy(&ledger, &lines, &header, &keeps_repair)?;
        }
        // Headers alone keep the dates, the term and the hosts' numbers.
        let mut has_lines = vec![false; ledger.processes.len()];
        ledger
            .records
            .iter()
            .chain(&ledger.audits)
            .for_each(|line| has_lines[line.process as usize] = true);
        for (process, _) in
            ledger.processes.iter().zip(has_lines).filter(|(_, has_lines)| !has_lines)
        {
            records.copy_header(&process.header)?;
        }

        let copy = Self::open_unless_cancelled(&[folder], cancel)?;
        let report = copy.report_of(&copy.ledger, cancel, on_progress)?;
        let page = folder.join("report.md");
        fs::write(&page, report.page() + "\n").map_err(Error::file(&page))?;
        Ok(report)
    }
}
