//! One process's file. It is only ever appended to, so nothing relies on locks or renames.
//!
//! The writer remembers all that it has written. If the file is removed, replaced or changed, it
//! writes it all again under a new name.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard};

use super::entry::Entry;
use super::files::{self, AUDIT_EXTENSION, COUNT_EXTENSION};
use super::header::Header;
use super::ledger::Ledger;
use super::process::Process;
use super::record::{Record, Voided};
use super::seal::seal;
use crate::error::{Error, Result};

/// A larger file is read back only at the end. Until then its size must do.
const READ_BACK_BYTES: usize = 4 << 20;

pub type Warn<'a> = &'a (dyn Fn(&str) + Sync);

pub struct Writer<'a> {
    folder: PathBuf,
    header: Header,
    warn: Warn<'a>,
    written: Mutex<Written>,
}

struct Written {
    /// `None` after a failed write, so that nothing is ever glued to a torn line.
    file: Option<Arc<File>>,
    path: PathBuf,
    text: Vec<u8>,
    files_made: u32,
    can_sync: bool,
    inherited: Vec<Inherited>,
}

/// Records that this process builds on, from one earlier file and header.
struct Inherited {
    source: PathBuf,
    process: Process,
    entries: Vec<Entry>,
    /// What those that are replacements make void, by task.
    voided: HashMap<u64, Voided>,
}

impl Inherited {
    /// The header and the records, as a file has them.
    fn text(&self) -> String {
        let line = |entry: &Entry| self.process.line(entry, self.voided.get(&entry.task));
        seal("", &self.process.header) + &self.entries.iter().map(line).collect::<String>()
    }
}

impl<'a> Writer<'a> {
    pub fn create(folder: &Path, header: Header, warn: Warn<'a>) -> Result<Self> {
        let text = seal("", &header).into_bytes();
        let written = Written {
            file: None,
            path: PathBuf::new(),
            text,
            files_made: 0,
            can_sync: true,
            inherited: Vec::new(),
        };
        let writer = Self { folder: folder.into(), header, warn, written: Mutex::new(written) };
        writer.save(&mut writer.written())?;
        Ok(writer)
    }

    /// Takes charge of entries that this process will not count again: if their file vanishes, they
    /// are saved again too.
    pub fn inherit<'e>(&self, ledger: &Ledger, entries: impl Iterator<Item = &'e Entry>) {
        let mut entries: Vec<Entry> = entries.copied().collect();
        entries.sort_by_key(|entry| (entry.file, entry.process));
        let inherited = |entries: &[Entry]| Inherited {
            source: ledger.file(&entries[0]).into(),
            process: ledger.process(&entries[0]).clone(),
            entries: entries.to_vec(),
            voided: entries
                .iter()
                .filter_map(|entry| Some((entry.task, ledger.voided_by(entry)?.clone())))
                .collect(),
        };
        self.written().inherited = entries
            .chunk_by(|a, b| (a.file, a.process) == (b.file, b.process))
            .map(inherited)
            .collect();
    }

    pub fn header(&self) -> &Header {
        &self.header
    }

    fn written(&self) -> MutexGuard<'_, Written> {
        self.written.lock().unwrap_or_else(|poisoned| poisoned.into_inner())
    }

    /// Hands the record to the system at once, so that it outlives a killed process.
    pub fn append(&self, record: &Record) -> Result<()> {
        let line = seal(&self.header.salt(), record);
        let mut written = self.written();
        written.text.extend(line.bytes());
        match written.file.as_deref().ok_or(Error::Stopped)?.write_all(line.as_bytes()) {
            Ok(()) => Ok(()),
            Err(cause) => self.save_again(&mut written, &format!("could not be written ({cause})")),
        }
    }

    /// Makes the records outlive the machine, and makes sure that the folder still has them.
    pub fn secure(&self, at_the_end: bool) -> Result<()> {
        // Syncing can take seconds, and must not hold up the threads that append.
        let file = self.written().file.clone().ok_or(Error::Stopped)?;
        let synced = file.sync_data();
        let mut written = self.written();
        let thorough = at_the_end || written.text.len() <= READ_BACK_BYTES;
        let is_intact = match thorough {
            true => fs::read(&written.path).is_ok_and(|text| text == written.text),
            false => fs::metadata(&written.path)
                .is_ok_and(|file| file.len() == written.text.len() as u64),
        };
        if let Err(cause) = self.tolerate_no_sync(&mut written, synced) {
            self.save_again(&mut written, &format!("could not be synced ({cause})"))?;
        } else if !is_intact {
            self.save_again(&mut written, "was removed or changed")?;
        }
        // Earlier files may be thousands, so they are looked at only when there is cause.
        if at_the_end || !is_intact { self.rescue(&mut written) } else { Ok(()) }
    }

    fn save_again(&self, written: &mut Written, why: &str) -> Result<()> {
        let old = written.path.clone();
        self.save(written)?;
        (self.warn)(&format!(
            "{} {why}; all that it had is saved again in {}",
            old.display(),
            written.path.display()
        ));
        Ok(())
    }

    fn save(&self, written: &mut Written) -> Result<()> {
        written.file = None;
        let text = std::mem::take(&mut written.text);
        let (file, path) = self.new_file(written, &text)?;
        written.file = Some(Arc::new(file));
        written.path = path;
        written.text = text;
        Ok(())
    }

    fn rescue(&self, written: &mut Written) -> Result<()> {
        let (mut lost, kept): (Vec<_>, _) =
            written.inherited.drain(..).partition(|part| !part.source.exists());
        let tasks: usize = lost.iter().map(|part| part.entries.len()).sum();
        if tasks > 0 {
            let text: String = lost.iter().map(Inherited::text).collect();
            let (_, path) = self.new_file(written, text.as_bytes())?;
            (self.warn)(&format!(
                "{tasks} tasks of earlier runs lost their files; they are saved again in {}",
                path.display()
            ));
            lost.iter_mut().for_each(|part| part.source = path.clone());
        }
        written.inherited = lost.into_iter().chain(kept).collect();
        Ok(())
    }

    fn new_file(&self, written: &mut Written, text: &[u8]) -> Result<(File, PathBuf)> {
        let Header { started, shard, shards, writer, audit, chosen_tasks, .. } = &self.header;
        let time = files::time_in_a_name(started);
        let work =
            if chosen_tasks.is_some() { "tasks".into() } else { format!("shard{shard}of{shards}") };
        let again =
            if written.files_made > 0 { format!("-{}", written.files_made) } else { String::new() };
        let extension = if audit.is_some() { AUDIT_EXTENSION } else { COUNT_EXTENSION };
        written.files_made += 1;
        let (mut file, path) =
            files::create(&self.folder, &format!("{time}-{work}-{writer}{again}.{extension}"))?;
        if let Err(cause) =
            file.write_all(text).and_then(|()| self.tolerate_no_sync(written, file.sync_data()))
        {
            // A part of a copy would only fill the disk further.
            let _ = fs::remove_file(&path);
            return Err(Error::File { path, cause });
        }
        Ok((file, path))
    }

    /// A file system that cannot sync at all gets one warning.
    fn tolerate_no_sync(&self, written: &mut Written, synced: io::Result<()>) -> io::Result<()> {
        match synced {
            Err(cause) if files::is_a_refusal_to_sync(&cause) => {
                if std::mem::replace(&mut written.can_sync, false) {
                    (self.warn)(&format!(
                        "{} cannot be synced ({cause}), so a power cut could lose recent tasks",
                        self.folder.display()
                    ));
                }
                Ok(())
            }
            synced => synced,
        }
    }
}

#[cfg(test)]
mod tests {
    use std::io::ErrorKind;

    use super::*;
    use crate::engine::parity::plan::Numbering;
    use crate::engine::resources::Resources;
    use crate::engine::scheme::Scheme;
    use crate::engine::shard::Shard;

    #[test]
    fn a_file_system_that_cannot_sync_gets_one_warning() {
        let folder = tempfile::tempdir().unwrap();
        let warnings = Mutex::new(Vec::new());
        let warn = |warning: &str| warnings.lock().unwrap().push(warning.to_owned());
        let resources = Resources { simd: crate::Simd::None, threads: 1, memory: 0 };
        let header = Header::new(
            Scheme::Parity { n: 8, numbering: Numbering::Stars },
            1,
            Shard::WHOLE,
            resources,
        );
        let writer = Writer::create(folder.path(), header, &warn).unwrap();
        let outcome = |kind: ErrorKind| {
            writer.tolerate_no_sync(&mut writer.written(), Err(kind.into())).is_ok()
        };
        let kinds = [ErrorKind::Unsupported, ErrorKind::InvalidInput, ErrorKind::StorageFull];
        assert_eq!(kinds.map(outcome), [true, true, false]);
        assert_eq!(warnings.lock().unwrap().len(), 1);
    }

    #[test]
    fn a_replacement_that_is_saved_again_still_makes_the_same_lines_void() {
        let folder = tempfile::tempdir().unwrap();
        let scheme = Scheme::Parity { n: 8, numbering: Numbering::Stars };
        let resources = Resources { simd: crate::Simd::None, threads: 1, memory: 0 };
        let create = || {
            let header = Header::new(scheme, scheme.plan().tasks(), Shard::WHOLE, resources);
            Writer::create(folder.path(), header, &|_| {}).unwrap()
        };
        let read =
            || super::super::Loading::read(&[&folder], &crate::Cancel::new()).unwrap().ledger;
        let mut record = Record::new(0, 8.into(), Default::default());
        record.replaces.push("a".into());
        record.overrules.push("b".into());
        record.spot_checked = true;
        create().append(&record).unwrap();

        let before = read();
        let heir = create();
        heir.inherit(&before, before.records.iter());
        fs::remove_file(&before.files[0]).unwrap();
        heir.secure(true).unwrap();
        let after = read();
        let voided = after.voided_by(&after.records[0]).unwrap();
        assert_eq!([&voided.records, &voided.audits], [&record.replaces, &record.overrules]);
        assert!(after.records[0].spot_checked);
    }
}
