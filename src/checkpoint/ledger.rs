//! All that some folders record, as data. What it proves is for `evidence` to say.

use std::path::{Path, PathBuf};

use super::entry::{Entry, of_task};
use super::files;
use super::header::Header;
use super::process::Process;
use super::record::Voided;
use super::stray::UnreadAudit;
use crate::engine::worker::Counted;

/// The order of its entries does not depend on the order in which the files were read.
#[derive(Clone, Default)]
pub struct Ledger {
    pub processes: Vec<Process>,
    /// The lines of counts and repairs, by task and then by age. A copied line is here once for each folder.
    pub records: Vec<Entry>,
    /// The lines of audits, in the same order.
    pub audits: Vec<Entry>,
    pub unread_audits: Vec<UnreadAudit>,
    pub warnings: Vec<String>,
    pub files: Vec<PathBuf>,
    /// For each file, the number of its folder.
    pub(super) folders: Vec<u32>,
    /// What the records of repairs would make void.
    pub(super) repairs: Vec<Voided>,
}

impl Ledger {
    /// The processes that counted, and did not audit.
    pub fn counters(&self) -> impl Iterator<Item = &Process> {
        self.processes.iter().filter(|process| process.header.audit.is_none())
    }

    pub fn process(&self, entry: &Entry) -> &Process {
        &self.processes[entry.process as usize]
    }

    pub fn header(&self, entry: &Entry) -> &Header {
        &self.process(entry).header
    }

    /// The number of an entry's folder.
    pub fn folder(&self, entry: &Entry) -> u32 {
        self.folders[entry.file as usize]
    }

    pub fn folder_path(&self, entry: &Entry) -> &Path {
        files::folder_of(self.file(entry))
    }

    pub fn file(&self, entry: &Entry) -> &Path {
        &self.files[entry.file as usize]
    }

    /// The file and line of an entry.
    pub fn source(&self, entry: &Entry) -> String {
        format!("{}:{}", self.file(entry).display(), entry.line)
    }

    /// What a record would make void, if a repair wrote it.
    pub fn voided_by(&self, record: &Entry) -> Option<&Voided> {
        Some(&self.repairs[record.repair? as usize])
    }

    /// Whether `lines` has this writer's line with this result.
    pub(super) fn has(&self, lines: &[Entry], writer: &str, task: u64, counted: Counted) -> bool {
        let is_it = |line: &Entry| line.counted() == counted && self.header(line).writer == writer;
        of_task(lines, task).iter().any(is_it)
    }

    /// The numbers of the processes, from the one that started first.
    pub fn oldest_first(&self) -> Vec<usize> {
        let mut numbers: Vec<usize> = (0..self.processes.len()).collect();
        numbers.sort_by_key(|&process| {
            let header = &self.processes[process].header;
            let Header { started, writer, host, contributor, audit, taken_from, .. } = header;
            (started, writer, host, contributor, audit, taken_from.is_some())
        });
        numbers
    }

    /// The same with "host 1", "host 2" and so on for the hosts' names, in the order that they began. It
    /// also leaves out the paths that audits were taken from.
    pub fn with_numbered_hosts(&self) -> Self {
        let mut ledger = self.clone();
        let mut numbers = std::collections::HashMap::new();
        for process in self.oldest_first() {
            let next = numbers.len() + 1;
            let number = *numbers.entry(&self.processes[process].header.host).or_insert(next);
            let header = &mut ledger.processes[process].header;
            header.host = format!("host {number}");
            header.taken_from.iter_mut().for_each(String::clear);
        }
        ledger
    }
}
