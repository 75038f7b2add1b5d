//! Writes other processes' lines into a folder, under their own headers.

use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

use super::entry::Entry;
use super::files::{self, AUDIT_EXTENSION, COUNT_EXTENSION};
use super::header::{Header, new_writer_name, now};
use super::ledger::Ledger;
use super::seal::seal;
use crate::error::{Error, Result};

/// Its one file is only appended to, so a kill leaves at worst a torn last line.
pub struct Copier {
    folder: PathBuf,
    extension: &'static str,
    /// `None` until there is something to write.
    file: Option<(File, PathBuf)>,
}

impl Copier {
    pub fn for_records(folder: &Path) -> Self {
        Self { folder: folder.into(), extension: COUNT_EXTENSION, file: None }
    }

    pub fn for_audits(folder: &Path) -> Self {
        Self { extension: AUDIT_EXTENSION, ..Self::for_records(folder) }
    }

    /// The lines are on the disk when this returns. Each process's come under the `header` that is made for its
    /// first. A repair becomes a plain record, unless it is one to keep.
    pub fn copy(
        &mut self,
        ledger: &Ledger,
        lines: &[Entry],
        header: &dyn Fn(&Entry) -> Header,
        keeps_repair: &dyn Fn(&Entry) -> bool,
    ) -> Result<()> {
        let mut lines: Vec<&Entry> = lines.iter().collect();
        lines.sort_by_key(|line| line.process);
        let mut text = lines.chunk_by(|it, next| it.process == next.process).flat_map(|lines| {
            let text = lines.iter().map(|line| {
                ledger
                    .process(line)
                    .line(line, ledger.voided_by(line).filter(|_| keeps_repair(line)))
            });
            [seal("", &header(lines[0]))].into_iter().chain(text)
        });
        self.append(&mut text)
    }

    /// A header alone says what a folder is for.
    pub fn copy_header(&mut self, header: &Header) -> Result<()> {
        self.append(&mut [seal("", header)].into_iter())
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
                let name = format!("{time}-taken-{}.{}", new_writer_name(), self.extension);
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
