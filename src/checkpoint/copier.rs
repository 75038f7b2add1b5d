//! Writes other processes' records into a folder, as plain records under their own headers.

use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

use super::entry::Entry;
use super::files::{self, COUNT_EXTENSION};
use super::header::{Header, new_writer_name, now};
use super::ledger::Ledger;
use super::record::{Record, Voided};
use super::seal::seal;
use crate::error::{Error, Result};

/// Its one file is only appended to, so a kill leaves at worst a torn last line.
pub struct Copier {
    folder: PathBuf,
    /// `None` until there is something to write.
    file: Option<(File, PathBuf)>,
}

impl Copier {
    pub fn new(folder: &Path) -> Self {
        Self { folder: folder.into(), file: None }
    }

    /// The records are on the disk when this returns. They make nothing void, and belong to
    /// `contributor` whatever their headers said.
    pub fn copy(
        &mut self,
        ledger: &Ledger,
        records: &[Entry],
        contributor: Option<&str>,
    ) -> Result<()> {
        let mut records: Vec<&Entry> = records.iter().collect();
        records.sort_by_key(|record| record.process);
        let mut lines =
            records.chunk_by(|it, next| it.process == next.process).flat_map(|records| {
                let process = &ledger.processes[records[0].process as usize];
                let salt = process.header.salt();
                let line = move |record: &&Entry| {
                    seal(&salt, &Record::of_entry(record, process.wall_seconds, Voided::default()))
                };
                [header_line(&process.header, contributor)]
                    .into_iter()
                    .chain(records.iter().map(line))
            });
        self.append(&mut lines)
    }

    /// A header alone says what a folder is for.
    pub fn copy_header(&mut self, header: &Header, contributor: Option<&str>) -> Result<()> {
        self.append(&mut [header_line(header, contributor)].into_iter())
    }

    fn append(&mut self, lines: &mut dyn Iterator<Item = String>) -> Result<()> {
        let Some(first) = lines.next() else {
            return Ok(());
        };
        // After a failure the file is let go, so that nothing is glued to a torn line.
        let (file, path) = match self.file.take().filter(|(_, path)| path.exists()) {
            Some(open) => open,
            None => {
                let time = files::time_in_a_name(&now());
                let name = format!("{time}-taken-{}.{COUNT_EXTENSION}", new_writer_name());
                files::create(&self.folder, &name)?
            }
        };
        let mut out = BufWriter::with_capacity(1 << 16, &file);
        let written =
            [first].into_iter().chain(lines).try_for_each(|line| out.write_all(line.as_bytes()));
        written.and_then(|()| out.flush()).map_err(Error::file(&path))?;
        drop(out);
        match file.sync_data() {
            Err(cause) if !files::is_a_refusal_to_sync(&cause) => {
                return Err(Error::File { path, cause });
            }
            _ => self.file = Some((file, path)),
        }
        Ok(())
    }
}

fn header_line(header: &Header, contributor: Option<&str>) -> String {
    seal("", &Header { contributor: contributor.map(String::from), ..header.clone() })
}
