//! All that some folders record, as data. What it proves is for `evidence` to say.

use std::collections::HashMap;
use std::fs::File;
use std::io::{BufRead, BufReader, ErrorKind};
use std::path::{Path, PathBuf};

use super::entry::Entry;
use super::files;
use super::header::Header;
use super::reader::{self, Found};
use super::record::{Record, Voided};
use super::subject::Subject;
use crate::engine::cancel::Cancel;
use crate::engine::scheme::Scheme;
use crate::engine::shard::Shard;
use crate::error::{Error, Result};

/// Past this many, warnings are only counted.
const MAX_WARNINGS: usize = 100;

/// One process that wrote.
pub struct Process {
    pub header: Header,
    pub wall_seconds: f64,
}

/// The order of its entries does not depend on the order in which the files were read.
#[derive(Default)]
pub struct Ledger {
    /// `None` if no file has a sound header.
    pub subject: Option<Subject>,
    pub processes: Vec<Process>,
    /// The lines of counts and repairs, by task and then by age. A copied line is here once.
    pub records: Vec<Entry>,
    /// The lines of audits, in the same order.
    pub audits: Vec<Entry>,
    /// What each repair's record makes void, by its task and its process.
    pub replacements: HashMap<(u64, u32), Voided>,
    pub warnings: Vec<String>,
    pub files: Vec<PathBuf>,
    /// By its writer, host, contributor and method of audit, so that nobody's lines pass for another's.
    process_numbers: HashMap<[Option<String>; 4], u32>,
    faults: usize,
}

impl Ledger {
    /// `paths` are folders or files.
    pub fn read(paths: &[impl AsRef<Path>], cancel: &Cancel) -> Result<Self> {
        Self::read_with_warnings(paths, Vec::new(), cancel)
    }

    /// The same for a folder that is to be written to. It need not exist yet.
    pub fn read_own_folder(folder: &Path, cancel: &Cancel) -> Result<Self> {
        if folder.is_file() {
            return Err(Error::Checkpoint(format!(
                "{} is a file, but a count writes files of its own: name the folder that it is in",
                folder.display()
            )));
        }
        match Self::read(&[folder], cancel) {
            Err(Error::File { path, cause })
                if cause.kind() == ErrorKind::NotFound && path == folder =>
            {
                Ok(Self::default())
            }
            ledger => ledger,
        }
    }

    /// The same for the text of one file.
    pub fn of_text(name: &Path, text: &str) -> Result<Self> {
        let mut ledger = Self::default();
        ledger.read_file(name.into(), &mut text.as_bytes(), &Cancel::new())?;
        ledger.sort();
        Ok(ledger)
    }

    /// The same, with the `warnings` of the search for the paths.
    pub fn read_with_warnings(
        paths: &[impl AsRef<Path>],
        warnings: Vec<String>,
        cancel: &Cancel,
    ) -> Result<Self> {
        let mut ledger = Self::default();
        warnings.into_iter().for_each(|warning| ledger.warn(warning));
        for given in paths {
            for path in files::to_read(given.as_ref(), &mut |warning| ledger.warn(warning))? {
                let file = File::open(&path).map_err(Error::file(&path))?;
                ledger.read_file(path, &mut BufReader::with_capacity(1 << 16, file), cancel)?;
            }
        }
        if ledger.faults > MAX_WARNINGS {
            let more = ledger.faults - MAX_WARNINGS;
            ledger.warnings.push(format!("and {more} more faults like these"));
        }
        ledger.sort();
        Ok(ledger)
    }

    fn sort(&mut self) {
        let mut oldest_first: Vec<usize> = (0..self.processes.len()).collect();
        oldest_first.sort_by_key(|&process| {
            let header = &self.processes[process].header;
            (&header.started, &header.writer, &header.host, &header.contributor, &header.audit)
        });
        let mut ranks = vec![0; oldest_first.len()];
        for (rank, process) in oldest_first.into_iter().enumerate() {
            ranks[process] = rank;
        }
        let identity =
            |entry: &Entry| (entry.task, ranks[entry.process as usize], entry.count, entry.balance);
        for entries in [&mut self.records, &mut self.audits] {
            entries.sort_unstable_by_key(|entry| (identity(entry), entry.file, entry.line));
            entries.dedup_by_key(|entry| identity(entry));
        }
    }

    fn warn(&mut self, warning: String) {
        self.faults += 1;
        if self.faults <= MAX_WARNINGS {
            self.warnings.push(warning);
        }
    }

    fn read_file(&mut self, path: PathBuf, text: &mut dyn BufRead, cancel: &Cancel) -> Result<()> {
        let mut process = 0;
        reader::read(&path, text, |line, found| {
            // A short checkpoint is read whole, so that a stop can say how much of it is done.
            if self.records.len() > 1 << 14 {
                cancel.check()?;
            }
            match found {
                Found::Header(header) => process = self.admit(*header, &path)?,
                Found::Record(record) => self.enter(record, process, &path, line)?,
                Found::Warning(warning) => {
                    self.warn(format!("{}:{line}: {warning}", path.display()))
                }
            }
            Ok(())
        })?;
        self.files.push(path);
        Ok(())
    }

    fn enter(&mut self, record: Record, process: u32, path: &Path, line: u64) -> Result<()> {
        let Process { header, wall_seconds } = &mut self.processes[process as usize];
        let Record { task, count, balance, cpu_seconds, spot_checked, .. } = record;
        if task >= header.tasks {
            return Err(Error::Invalid(format!(
                "{}:{line}: task {task} is out of range, as the count has {} tasks: delete the line",
                path.display(),
                header.tasks
            )));
        }
        *wall_seconds = wall_seconds.max(record.wall_seconds);
        let file = self.files.len() as u32;
        let entry = Entry { count, balance, task, cpu_seconds, spot_checked, line, process, file };
        if header.audit.is_some() {
            self.audits.push(entry);
            return Ok(());
        }
        self.records.push(entry);
        if !record.replaces.is_empty() || !record.overrules.is_empty() {
            let voided = self.replacements.entry((task, process)).or_default();
            voided.records.extend(record.replaces);
            voided.audits.extend(record.overrules);
        }
        Ok(())
    }

    /// Returns the number of the header's process.
    fn admit(&mut self, header: Header, path: &Path) -> Result<u32> {
        let unknown = || {
            Error::Checkpoint(format!(
                "{} has N = {}, engine {:?} and scheme {:?} with {} tasks, which this program does not: use {:?}",
                path.display(),
                header.n,
                header.engine,
                header.scheme,
                header.tasks,
                header.program
            ))
        };
        let scheme =
            Scheme::from_name(header.n, &header.engine, &header.scheme).ok_or_else(unknown)?;
        let subject = self.subject.get_or_insert_with(|| Subject {
            scheme,
            plan: scheme.plan(),
            first_file: path.to_owned(),
        });
        subject.require(scheme, &path.display().to_string())?;
        if header.tasks != subject.plan.tasks() {
            return Err(unknown());
        }
        Shard { index: header.shard, of: header.shards }
            .check()
            .map_err(|error| Error::Invalid(format!("{}: {error}", path.display())))?;
        let next = self.processes.len() as u32;
        let name = [
            Some(&header.writer),
            Some(&header.host),
            header.contributor.as_ref(),
            header.audit.as_ref(),
        ]
        .map(Option::<&String>::cloned);
        let process = *self.process_numbers.entry(name).or_insert(next);
        if process == next {
            self.processes.push(Process { header, wall_seconds: 0.0 });
        }
        Ok(process)
    }

    /// The processes that counted, and did not audit.
    pub fn counters(&self) -> impl Iterator<Item = &Process> {
        self.processes.iter().filter(|process| process.header.audit.is_none())
    }

    pub fn header(&self, entry: &Entry) -> &Header {
        &self.processes[entry.process as usize].header
    }

    pub fn file(&self, entry: &Entry) -> &Path {
        &self.files[entry.file as usize]
    }

    /// The file and line of an entry.
    pub fn source(&self, entry: &Entry) -> String {
        format!("{}:{}", self.file(entry).display(), entry.line)
    }

    /// What a record makes void, if a repair wrote it.
    pub fn voided_by(&self, record: &Entry) -> Option<&Voided> {
        self.replacements.get(&(record.task, record.process))
    }
}
