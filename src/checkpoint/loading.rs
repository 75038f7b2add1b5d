//! Reads files into a ledger, and notes what it had to leave out.

use std::collections::{BTreeSet, HashMap};
use std::fs::{self, File};
use std::io::{BufRead, BufReader, ErrorKind};
use std::path::{Path, PathBuf};

use super::entry::Entry;
use super::files;
use super::header::Header;
use super::ledger::Ledger;
use super::listing::{Listing, Whereabouts};
use super::process::Process;
use super::reader::{self, Found};
use super::record::{Record, Voided};
use super::stray::{Stray, UnreadAudit};
use super::subject::Subject;
use crate::engine::cancel::Cancel;
use crate::engine::scheme::Scheme;
use crate::engine::shard::Shard;
use crate::engine::worker::Counted;
use crate::error::{Error, Result};

/// Past this many, warnings are only counted.
const MAX_WARNINGS: usize = 100;

/// Twice a whole count of N = 30. It holds for other people's files, and for a pipe, which may never end.
pub const MAX_FILE_BYTES: usize = 512 << 20;

#[derive(Default)]
pub struct Loading {
    pub ledger: Ledger,
    /// `None` if no file has a sound header.
    pub subject: Option<Subject>,
    /// By its writer, host, contributor and kind of audit, so that nobody's lines pass for another's.
    process_numbers: HashMap<([Option<String>; 4], bool), u32>,
    folder_numbers: HashMap<PathBuf, u32>,
    repair_numbers: HashMap<Voided, u32>,
    damaged_files: Vec<PathBuf>,
    faults: usize,
    bytes: usize,
}

impl Loading {
    /// `paths` are folders or files. The folder of the first gets the number 0.
    pub fn read(paths: &[impl AsRef<Path>], cancel: &Cancel) -> Result<Self> {
        let mut loading = Self::default();
        if let Some(first) = paths.first().map(AsRef::as_ref) {
            loading.folder_number(if first.is_dir() { first } else { files::folder_of(first) });
        }
        loading.with_listing(Listing::new(paths, cancel)?, cancel)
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
            loaded => loaded,
        }
    }

    /// The same for the text of one file.
    pub fn of_text(name: &Path, text: &str) -> Result<Self> {
        let mut loading = Self::default();
        loading.read_text(name, &mut text.as_bytes(), &Cancel::new())?;
        loading.sort();
        Ok(loading)
    }

    pub(super) fn with_listing(self, listing: Listing, cancel: &Cancel) -> Result<Self> {
        let Listing { to_read, mut others, warnings, .. } = listing;
        let mut loading = self;
        warnings.into_iter().for_each(|warning| loading.warn(warning));
        to_read.iter().try_for_each(|path| loading.read_file(path, cancel))?;

        let ours = loading.ledger.processes.first().map(|process| process.header.clone());
        let examine = |path: &Path| Stray::examine(path, ours.as_ref(), cancel);
        let beside = Vec::from_iter(others.extract_if(.., |other| other.1 == Whereabouts::Beside));
        for (path, whereabouts) in beside {
            let stray = examine(&path)?;
            match stray.audits.is_empty() || stray.is_of_another_count || stray.has_records {
                true => others.push((path, whereabouts)),
                false => loading.read_file(&path, cancel)?,
            }
        }
        loading.sort();

        let mut warnings = BTreeSet::new();
        let damaged =
            std::mem::take(&mut loading.damaged_files).into_iter().map(|path| (path, None));
        for (path, whereabouts) in damaged.chain(others.into_iter().map(|it| (it.0, Some(it.1)))) {
            let stray = examine(&path)?;
            let ledger = &mut loading.ledger;
            let is_known = |(writer, line): &(String, Record)| {
                let counted = Counted { count: line.count, balance: line.balance };
                ledger.has(&ledger.audits, writer, line.task, counted)
            };
            if stray.is_damaged_audit || !stray.audits.iter().all(is_known) {
                ledger.unread_audits.push(UnreadAudit::new(&path));
            } else {
                warnings
                    .extend(whereabouts.and_then(|it| warning_of(&path, it, stray.has_records)));
            }
        }
        warnings.into_iter().for_each(|warning| loading.warn(warning));
        if loading.faults > MAX_WARNINGS {
            let more = loading.faults - MAX_WARNINGS;
            loading.ledger.warnings.push(format!("and {more} more faults like these"));
        }
        Ok(loading)
    }

    fn sort(&mut self) {
        let mut ranks = vec![0; self.ledger.processes.len()];
        for (rank, process) in self.ledger.oldest_first().into_iter().enumerate() {
            ranks[process] = rank;
        }
        let Ledger { records, audits, folders, .. } = &mut self.ledger;
        let identity = |entry: &Entry| {
            let Entry { task, process, count, balance, repair, file, .. } = *entry;
            (task, ranks[process as usize], count, balance, repair, folders[file as usize])
        };
        for entries in [records, audits] {
            entries.sort_unstable_by_key(|entry| (identity(entry), entry.file, entry.line));
            entries.dedup_by_key(|entry| identity(entry));
        }
    }

    fn warn(&mut self, warning: String) {
        self.faults += 1;
        if self.faults <= MAX_WARNINGS {
            self.ledger.warnings.push(warning);
        }
    }

    fn folder_number(&mut self, folder: &Path) -> u32 {
        let next = self.folder_numbers.len() as u32;
        *self.folder_numbers.entry(fs::canonicalize(folder).unwrap_or_default()).or_insert(next)
    }

    fn read_file(&mut self, path: &Path, cancel: &Cancel) -> Result<()> {
        let file = File::open(path).map_err(Error::file(path))?;
        self.read_text(path, &mut BufReader::with_capacity(1 << 16, file), cancel)
    }

    fn read_text(&mut self, path: &Path, text: &mut dyn BufRead, cancel: &Cancel) -> Result<()> {
        let folder = self.folder_number(files::folder_of(path));
        self.ledger.folders.push(folder);
        self.ledger.files.push(path.into());

        let most_bytes = if path.is_file() { usize::MAX } else { self.bytes + MAX_FILE_BYTES };
        let mut bytes = self.bytes;
        let on_bytes = &mut |more: usize| {
            bytes += more;
            match bytes {
                ..=reader::UNSTOPPED_BYTES => Ok(()),
                _ if bytes > most_bytes => Err(too_large(path)),
                _ => cancel.check(),
            }
        };
        let mut process = 0;
        let mut is_damaged = false;
        reader::read(path, text, on_bytes, |line, found| {
            match found {
                Found::Header(header) => process = self.admit(*header, path, folder)?,
                Found::Record(record) => self.enter(record, process, path, line)?,
                Found::Damage { warning, .. } => {
                    is_damaged = true;
                    warning
                        .into_iter()
                        .for_each(|it| self.warn(format!("{}:{line}: {it}", path.display())));
                }
            }
            Ok(())
        })?;
        self.bytes = bytes;
        self.damaged_files.extend(is_damaged.then(|| path.into()));
        Ok(())
    }

    fn enter(&mut self, record: Record, process: u32, path: &Path, line: u64) -> Result<()> {
        let Ledger { processes, records, audits, files, repairs, .. } = &mut self.ledger;
        let Process { header, wall_seconds, paused_seconds, makes_spot_checks, .. } =
            &mut processes[process as usize];
        let Record { task, count, balance, cpu_seconds, spot_checked, methods, .. } = record;
        if task >= header.tasks {
            return Err(Error::Invalid(format!(
                "{}:{line}: task {task} is out of range, as the count has {} tasks: delete the line",
                path.display(),
                header.tasks
            )));
        }
        *wall_seconds = wall_seconds.max(record.wall_seconds);
        *paused_seconds = paused_seconds.max(record.paused_seconds);
        *makes_spot_checks |= spot_checked;
        let voided = Voided { records: record.replaces, audits: record.overrules };
        let repair = (header.audit.is_none() && voided != Voided::default()).then(|| {
            *self.repair_numbers.entry(voided).or_insert_with_key(|voided| {
                repairs.push(voided.clone());
                repairs.len() as u32 - 1
            })
        });
        let lines = if header.audit.is_some() { audits } else { records };
        let (file, is_taken) = (files.len() as u32 - 1, header.taken_from.is_some());
        lines.push(Entry {
            count,
            balance,
            task,
            cpu_seconds,
            spot_checked,
            methods,
            is_taken,
            repair,
            line,
            process,
            file,
        });
        Ok(())
    }

    /// Returns the number of the header's process.
    fn admit(&mut self, header: Header, path: &Path, folder: u32) -> Result<u32> {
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
        let next = self.ledger.processes.len() as u32;
        let name = [
            Some(&header.writer),
            Some(&header.host),
            header.contributor.as_ref(),
            header.audit.as_ref(),
        ]
        .map(Option::<&String>::cloned);
        let process =
            *self.process_numbers.entry((name, header.taken_from.is_some())).or_insert(next);
        if process == next {
            self.ledger.processes.push(Process {
                header,
                wall_seconds: 0.0,
                paused_seconds: 0.0,
                makes_spot_checks: false,
                folder,
            });
        }
        Ok(process)
    }
}

pub fn too_large(file: &Path) -> Error {
    Error::Invalid(format!(
        "{} is no plain file of up to {} MiB, so it is no checkpoint: leave it out",
        file.display(),
        MAX_FILE_BYTES >> 20
    ))
}

/// What to say of a file that is not read, if it may have records.
fn warning_of(path: &Path, whereabouts: Whereabouts, has_records: bool) -> Option<String> {
    let name = path.display();
    let is_packed_records = files::is_packed(path) && files::is_ours(&files::unpacked(path));
    Some(match whereabouts {
        Whereabouts::Below if has_records || is_packed_records => format!(
            "{} holds records too, which are not read: name it as well, or move them up",
            files::folder_of(path).display()
        ),
        Whereabouts::Below | Whereabouts::Beside => return None,
        _ if is_packed_records => {
            format!("{name} is compressed, so its tasks count as not done: unpack it")
        }
        _ if has_records => {
            format!("{name} holds records, which are not read: give it a name that ends in .jsonl")
        }
        _ => match files::check_link(path) {
            Err(error) if files::is_ours(path) || path.extension().is_none() => error.to_string(),
            _ if files::is_ours(path) => format!("{name} is not a plain file; skipped"),
            _ => return None,
        },
    })
}
