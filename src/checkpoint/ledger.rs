//! All that some folders record.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use super::entry::{Entry, of_task};
use super::files;
use super::header::Header;
use super::reader::{self, Found};
use super::record::Record;
use super::subject::Subject;
use crate::engine::cancel::Cancel;
use crate::engine::scheme::Scheme;
use crate::engine::shard::Shard;
use crate::error::{self, Error, Result};

/// Past this many, warnings are only counted.
const MAX_WARNINGS: usize = 100;

/// One process that wrote.
pub struct Process {
    pub header: Header,
    pub wall_seconds: f64,
}

#[derive(Default)]
pub struct Ledger {
    /// `None` if no file has a sound header.
    pub subject: Option<Subject>,
    pub processes: Vec<Process>,
    /// By task, with one for each process that recorded it, less those that were replaced.
    pub entries: Vec<Entry>,
    /// What audits found, by task.
    pub audits: Vec<Entry>,
    pub warnings: Vec<String>,
    pub files: Vec<PathBuf>,
    /// One entry for each task, with a balance if any line that agrees has one.
    first_entries: Vec<Entry>,
    process_of_writer: HashMap<(String, bool), u32>,
    replaced: HashSet<(u64, String)>,
    faults: usize,
}

impl Ledger {
    /// `paths` are folders or files.
    pub fn read(paths: &[impl AsRef<Path>], cancel: &Cancel) -> Result<Self> {
        let mut ledger = Self::default();
        for given in paths {
            for path in files::to_read(given.as_ref(), &mut |warning| ledger.warn(warning))? {
                ledger.read_file(path, cancel)?;
            }
        }
        if ledger.faults > MAX_WARNINGS {
            ledger
                .warnings
                .push(format!("and {} more faults like these", ledger.faults - MAX_WARNINGS));
        }
        let Self { entries, audits, processes, replaced, .. } = &mut ledger;
        let writer = |entry: &Entry| processes[entry.process as usize].header.writer.clone();
        entries.retain(|entry| {
            replaced.is_empty() || !replaced.contains(&(entry.task, writer(entry)))
        });
        for entries in [entries, audits] {
            entries.sort_unstable_by_key(|entry| (entry.task, entry.file, entry.line));
            entries.dedup_by_key(|entry| (entry.task, entry.counted(), entry.process));
        }
        let first = |entries: &[Entry]| {
            let mut all = entries.iter().chain(of_task(&ledger.audits, entries[0].task));
            let balance =
                all.find_map(|entry| entry.balance.filter(|_| entry.count == entries[0].count));
            Entry { balance, ..entries[0] }
        };
        ledger.first_entries = ledger.by_task().map(first).collect();
        Ok(ledger)
    }

    fn warn(&mut self, warning: String) {
        self.faults += 1;
        if self.faults <= MAX_WARNINGS {
            self.warnings.push(warning);
        }
    }

    fn read_file(&mut self, path: PathBuf, cancel: &Cancel) -> Result<()> {
        let mut process = 0;
        reader::read(&path, |line, found| {
            // A short checkpoint is read whole, so that a stop can say how much of it is done.
            if self.entries.len() > 1 << 14 {
                cancel.check()?;
            }
            match found {
                Found::Header(header) => process = self.admit(*header, &path)?,
                Found::Record(record) => self.enter(record, process, (&path, line))?,
                Found::Warning(warning) => {
                    self.warn(format!("{}:{line}: {warning}", path.display()))
                }
            }
            Ok(())
        })?;
        self.files.push(path);
        Ok(())
    }

    fn enter(&mut self, record: Record, process: u32, (path, line): (&Path, u64)) -> Result<()> {
        let Process { header, wall_seconds } = &mut self.processes[process as usize];
        let Record { task, count, balance, cpu_seconds, .. } = record;
        if task >= header.tasks {
            return Err(Error::Invalid(format!(
                "{}:{line}: task {task} is out of range, as the count has {} tasks: delete the line",
                path.display(),
                header.tasks
            )));
        }
        *wall_seconds = wall_seconds.max(record.wall_seconds);
        let entry = Entry {
            count,
            balance,
            task,
            cpu_seconds,
            line,
            process,
            file: self.files.len() as u32,
        };
        if header.audit.is_some() {
            self.audits.push(entry);
        } else {
            self.entries.push(entry);
            self.replaced.extend(record.replaces.into_iter().map(|writer| (task, writer)));
        }
        Ok(())
    }

    /// Returns the place of the header's process.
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
        Shard { index: header.shard, of: header.shards }.check()?;
        let (next, name) =
            (self.processes.len() as u32, (header.writer.clone(), header.audit.is_some()));
        let process = *self.process_of_writer.entry(name).or_insert(next);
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

    /// The entries of each task.
    pub fn by_task(&self) -> impl Iterator<Item = &[Entry]> {
        self.entries.chunk_by(|entry, next| entry.task == next.task)
    }

    pub fn entries_of(&self, task: u64) -> &[Entry] {
        of_task(&self.entries, task)
    }

    /// The audits that agree with every one of a task's entries.
    pub fn confirmations<'a>(&'a self, entries: &'a [Entry]) -> impl Iterator<Item = &'a Entry> {
        let audits = of_task(&self.audits, entries[0].task).iter();
        audits.filter(|audit| entries.iter().all(|entry| entry.agrees_with(audit.counted())))
    }

    /// Two of a task's entries that disagree.
    fn two_results<'a>(
        entries: &'a [Entry],
        others: &'a [Entry],
    ) -> Option<(&'a Entry, &'a Entry)> {
        let mut pairs =
            entries.iter().flat_map(|ours| others.iter().map(move |theirs| (ours, theirs)));
        pairs.find(|(ours, theirs)| !ours.agrees_with(theirs.counted()))
    }

    /// One of a task's entries and an audit that contradicts it, unless another audit confirms it.
    fn contradiction<'a>(&'a self, entries: &'a [Entry]) -> Option<(&'a Entry, &'a Entry)> {
        Self::two_results(entries, of_task(&self.audits, entries[0].task))
            .filter(|_| self.confirmations(entries).next().is_none())
    }

    pub fn is_in_dispute(&self, entries: &[Entry]) -> bool {
        Self::two_results(entries, entries).or(self.contradiction(entries)).is_some()
    }

    /// One entry for each finished task, or an error if counts gave a task two results.
    pub fn settled(&self) -> Result<&[Entry]> {
        self.refuse(self.by_task().find_map(|entries| Self::two_results(entries, entries)))?;
        Ok(&self.first_entries)
    }

    /// An error if an audit contradicts a task's record.
    pub fn check_audits(&self) -> Result<()> {
        self.refuse(self.by_task().find_map(|entries| self.contradiction(entries)))
    }

    fn refuse(&self, dispute: Option<(&Entry, &Entry)>) -> Result<()> {
        let Some((ours, theirs)) = dispute else {
            return Ok(());
        };
        let (what, show): (_, fn(&Entry) -> String) = match ours.count == theirs.count {
            true => ("balances", |entry| format!("{:016x}", entry.balance.unwrap_or(0))),
            false => ("counts", |entry| entry.count.to_string()),
        };
        Err(Error::Checkpoint(format!(
            "task {task} has two {what}: {} in {}, and {} in {}. `queens audit` on the same folders, \
             with `--task {task} --repair`, finds the wrong one and replaces it",
            show(ours),
            self.source(ours),
            show(theirs),
            self.source(theirs),
            task = ours.task
        )))
    }

    pub fn sum<'a>(entries: impl IntoIterator<Item = &'a Entry>) -> Result<u128> {
        entries.into_iter().try_fold(0, |sum, entry| error::add(sum, entry.count))
    }
}
